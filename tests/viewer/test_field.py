"""Views and pictures of the field."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import life_engine as life
from life_viewer.field import MAX_ZOOM, PALETTES, Activity, View, draw_field, export_image
from life_viewer.field.palettes import ALIVE, BORDER, FRESH_TRAIL, GRID, NEWBORN, SEAM, SPARSEST
from reference import drawn, step

GLIDER = drawn(".O. ..O OOO")
EDGE = 2**31

coordinates = st.sampled_from([0, -EDGE, EDGE - 1]) | st.integers(-EDGE, EDGE - 1)
pixels = st.tuples(st.integers(0, 69), st.integers(0, 64))


@st.composite
def views(draw, farthest=-26):
    zooms = st.integers(farthest, MAX_ZOOM) | st.integers(-2, MAX_ZOOM)
    view = View(70, 65, draw(zooms)).centre_on(draw(coordinates), draw(coordinates))
    return view.pan(draw(st.integers(-30, 30)), draw(st.integers(-30, 30)))


@given(views(), pixels, st.integers(-40, 40))
def test_zooming_keeps_the_cell_under_the_cursor(view, pixel, levels):
    zoomed = view.zoom_by(levels, pixel)
    assert zoomed.cell_at(*pixel) == view.cell_at(*pixel)
    assert zoomed.zoom_by(view.zoom - zoomed.zoom, pixel) == view


@given(views(farthest=-25), pixels)
def test_a_cell_is_drawn_where_the_view_says(view, pixel):
    cell = view.cell_at(*pixel)
    left, top, width, height = view.pixel_rect(life.Rect(*cell, 1, 1))
    expected = np.zeros((view.height, view.width), bool)
    expected[max(top, 0) : top + height, max(left, 0) : left + width] = True
    picture = draw_field(life.from_cells([cell]), view)
    assert expected[pixel[::-1]]
    assert np.array_equal(picture >= SPARSEST, expected)
    assert picture.flags.c_contiguous


@given(views(), pixels)
def test_panning_slides_the_picture(view, by):
    pattern = life.from_cells(view.cell_at(x, x * x % 65) for x in range(70))
    (dx, dy), options = by, {"grid": True, "marks": True}
    before = draw_field(pattern, view, **options)
    after = draw_field(pattern, view.pan(dx, dy), **options)
    assert np.array_equal(before[dy:, dx:], after[: 65 - dy, : 70 - dx])


@given(coordinates, coordinates, st.integers(1, 2**32), st.integers(1, 2**32))
def test_fit_shows_the_whole_rectangle_closely(x, y, width, height):
    rect = life.Rect(x, y, width, height)
    view = View(800, 600).fit(rect)
    left, top, across, down = view.pixel_rect(rect)
    assert 0 <= left <= 800 - across
    assert 0 <= top <= 600 - down
    assert view.zoom == 5 or across > 800 * 0.45 or down > 600 * 0.45


def test_zooming_out_stops_at_the_whole_torus():
    view = View(800, 600).zoom_by(-99)
    assert (view.field_pixels, view.zoom_text) == (512, "1:2^23")
    assert view.resize(1000, 700).centre == view.centre


@pytest.mark.parametrize("theme", PALETTES)
def test_a_lone_glider_stands_out_at_every_zoom(theme):
    palette = np.array(PALETTES[theme])
    for zoom in range(-24, MAX_ZOOM + 1):
        picture = draw_field(life.from_cells(GLIDER), View(300, 300, zoom).centre_on(1, 1))
        assert abs(palette[picture.max()] - palette[0]).max() > 120


def test_denser_parts_are_brighter_and_edges_stand_out():
    sparse = life.random_fill(life.Rect(0, 1, 2048, 2048), 0.004, seed=1)
    dense = life.random_fill(life.Rect(1024, 1, 1024, 2048), 0.3, seed=1)
    row = draw_field(sparse | dense, View(34, 32, -6).centre_on(1024, 1025))[16]
    assert row[0] == 0 < row[2:17].max() < row[1] < row[17:33].min()


def test_the_sparsest_interior_is_still_a_density():
    view = View(5, 5, -20)
    cells = [view.cell_at(x, y) for x in (1, 2, 3) for y in (1, 2, 3)]
    assert draw_field(life.from_cells(cells), view)[2, 2] == SPARSEST


def test_the_grid_seam_and_border():
    view = View(32, 32, 3).centre_on(-EDGE, -EDGE).pan(-4, -4)
    picture = draw_field(life.from_cells([(-EDGE, -EDGE)]), view, grid=True, marks=True)
    assert picture[16].tolist() == [*[0] * 7, GRID, *[0] * 7, SEAM, *[ALIVE] * 7, GRID] + [
        0
    ] * 7 + [GRID]
    view = View(9, 8, 0).centre_on(0, 0)
    picture = draw_field(life.empty("B3/S23:T5,4"), view, marks=True)
    marked = {view.cell_at(x, y) for y, x in np.argwhere(picture == BORDER).tolist()}
    assert marked == drawn("OOOOOOO " + "O.....O " * 4 + "OOOOOOO", -3, -3)


@given(st.lists(st.tuples(pixels, st.integers(-1, 1), st.booleans()), min_size=4, max_size=25))
def test_activity_is_right_under_panning_and_zooming(moves):
    frames = [drawn(".OO OO. .O.", EDGE - 2, EDGE - 2)]
    view, activity = View(20, 16, 0).centre_on(EDGE, EDGE), Activity()
    timeline = [life.from_cells(frames[0])]
    draw_field(timeline[0], view, activity=activity)
    for (dx, dy), levels, advance in moves:
        view = view.pan(dx % 9 - 4, dy % 9 - 4).zoom_by(levels)
        frames += [step(frames[-1])] if advance else []
        pattern = life.from_cells(frames[-1]).with_generation(len(frames) - 1)
        timeline.append(pattern)
        *earlier, expected = (draw_field(life.from_cells(cells), view) for cells in frames)
        if earlier:
            expected[(expected > 0) & (earlier[-1] == 0)] = NEWBORN
        for age, picture in enumerate(earlier[::-1][:12]):
            expected[(expected == 0) & (picture > 0)] = FRESH_TRAIL - 2 * age
        assert np.array_equal(draw_field(pattern, view, activity=activity), expected)


@pytest.mark.parametrize(("name", "frames"), [("a.png", 1), ("a.GIF", 1), ("a.gif", 6)])
def test_export_gives_what_the_window_draws(tmp_path, name, frames):
    view = View(90, 70, 3).centre_on(2, 2)
    export_image(
        life.from_cells(GLIDER), view, tmp_path / name, frames=frames, step=2, theme="light"
    )
    with Image.open(tmp_path / name) as image:
        pictures = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
        assert frames == 1 or (image.info["loop"], image.info["duration"]) == (0, 50)
    assert len(pictures) == frames
    for index, picture in enumerate(pictures):
        drawing = draw_field(life.from_cells(step(GLIDER, 2 * index)), view, grid=True)
        assert np.array_equal(picture, np.array(PALETTES["light"])[drawing])


def test_a_failed_export_names_the_file(tmp_path):
    with pytest.raises(life.PatternError, match=r"missing.a\.png: No such file"):
        export_image(life.empty(), View(40, 40), tmp_path / "missing" / "a.png")


def test_a_cancelled_export_leaves_the_old_file(tmp_path):
    def cancel(fraction):
        if fraction and fraction > 0.5:
            raise life.Cancelled

    path = tmp_path / "a.gif"
    path.write_text("old")
    with pytest.raises(life.Cancelled), life.watching(cancel):
        export_image(life.from_cells(GLIDER), View(40, 40), path, frames=10)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
