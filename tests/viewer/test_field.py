"""Views and pictures of the field."""

import io
import json
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import life_engine as life
from life_viewer.field import (
    MAX_ZOOM,
    PALETTES,
    Activity,
    View,
    export_image,
    paint_field,
    paint_thumbnail,
    state_colours,
)
from life_viewer.field.gif import write_gif
from life_viewer.field.marks import Stencil, Values
from life_viewer.field.palettes import (
    ALIVE,
    BOLD_LINE,
    BORDER,
    EMPTY,
    FRESH_TRAIL,
    GRID_LINE,
    NEWBORN,
    SEAM,
    SPARSEST,
)
from life_viewer.field.shading import shade
from reference import drawn, step

GLIDER = drawn(".O. ..O OOO")
EDGE = 2**31
DARK = np.array(PALETTES["dark"])
RED, BLUE = (255, 0, 0), (0, 0, 255)

coordinates = st.sampled_from([0, -EDGE, EDGE - 1]) | st.integers(-EDGE, EDGE - 1)
pixels = st.tuples(st.integers(0, 69), st.integers(0, 64))
crisp_zooms = st.integers(-25, 0) | st.integers(1, 64).map(math.log2)
any_zooms = crisp_zooms | st.floats(-25, MAX_ZOOM) | st.floats(-2, MAX_ZOOM)


@st.composite
def views(draw, zooms=any_zooms, hexagonal=False):
    view = View(70, 65, draw(zooms), hexagonal=hexagonal)
    view = view.centre_on(draw(coordinates), draw(coordinates))
    return view.pan(draw(st.integers(-30, 30)), draw(st.integers(-30, 30)))


def painted(pattern, view, theme="dark", **options):
    """[y, x, (red, green, blue)]"""
    canvas = paint_field(pattern, view, theme, **options)
    return canvas.view(np.uint8).reshape(*canvas.shape, 4)[..., 2::-1].astype(int)


def showing(picture, colour):
    return (picture == colour).all(axis=-1)


def ink(picture):
    """Each pixel's share of a live cell's colour."""
    return (picture[..., 1] - DARK[EMPTY, 1]) / (DARK[ALIVE, 1] - DARK[EMPTY, 1])


@given(views(), pixels, st.floats(-40, 40))
def test_zooming_keeps_the_cell_under_the_cursor(view, pixel, doublings):
    zoomed = view.zoom_by(doublings, pixel)
    assert zoomed.cell_at(*pixel) == view.cell_at(*pixel)
    assert zoomed.zoom_to(view.zoom, pixel) == view


@given(views(crisp_zooms), pixels)
def test_at_rest_a_cell_is_drawn_crisply_where_the_view_says(view, pixel):
    cell = view.cell_at(*pixel)
    left, top, width, height = view.pixel_rect(life.Rect(*cell, 1, 1))
    expected = np.zeros((view.height, view.width), bool)
    expected[max(top, 0) : top + height, max(left, 0) : left + width] = True
    picture = painted(life.from_cells([cell]), view, boldness=0)
    assert expected[pixel[::-1]] and width == height == view.square_pixels
    assert np.array_equal(~showing(picture, DARK[EMPTY]), expected)
    assert len(np.unique(picture[expected], axis=0)) == 1


@given(st.booleans().flatmap(lambda shape: views(st.floats(1, MAX_ZOOM), shape)), pixels)
def test_at_any_zoom_a_click_takes_the_cell_that_shows_there(view, pixel):
    cell = view.cell_at(*pixel)
    shares = ink(painted(life.from_cells([cell]), view))
    assert shares[pixel[::-1]] > 0.2  # three or four cells may share a pixel
    for y, x in np.argwhere(shares > 0.6)[::7].tolist():
        assert view.cell_at(x, y) == cell
    assert view.cell_at(*view.pixel_of(*cell)) == cell


@given(views(st.floats(0, 4)))
def test_a_cell_has_the_same_weight_wherever_it_falls_among_pixels(view):
    weight = ink(painted(life.from_cells([view.centre]), view)).sum()
    assert weight == pytest.approx(view.scale**2, rel=0.04)


def test_hexagons_touch_the_six_neighbours_of_a_hexagonal_rule():
    view = View(200, 200, 5, hexagonal=True).centre_on(0, 0)
    cells = np.array([[view.cell_at(x, y) for x in range(70, 130)] for y in range(70, 130)])
    own = showing(cells, (0, 0))
    beside = np.roll(own, 1, 0) | np.roll(own, -1, 0) | np.roll(own, 1, 1) | np.roll(own, -1, 1)
    assert set(map(tuple, cells[beside].tolist())) == drawn("OO. OOO .OO", -1, -1)
    assert (own.any(axis=0).sum(), own.any(axis=1).sum()) == pytest.approx((32, 37), abs=1)


@given(views() | views(hexagonal=True), pixels)
def test_panning_slides_the_picture(view, by):
    pattern = life.from_cells(view.cell_at(x, x * x % 65) for x in range(0, 70, 7))
    dx, dy = by
    before, after = (painted(pattern, each) for each in (view, view.pan(dx, dy)))
    change = abs(before[dy:, dx:] - after[: 65 - dy, : 70 - dx])[1:-1, 1:-1]
    assert change.max(initial=0) <= 3


def test_nothing_pops_between_scales():
    soup = life.random_fill(life.Rect(-400, -400, 800, 800), 0.3, seed=1).advance(200)
    view = View(48, 48).centre_on(0, 0)
    for zoom in (-3, -2.25, -2, -1, -0.25, 0, 1, 2, 3):
        closer, further = (
            painted(soup, view.zoom_to(zoom + nudge), grid_lines=True) for nudge in (1e-3, -1e-3)
        )
        assert abs(closer - further).max() < 20


@given(coordinates, coordinates, st.integers(1, 2**32), st.integers(1, 2**32), st.booleans())
def test_fit_fills_the_view_with_the_whole_rectangle(x, y, width, height, hexagonal):
    rect = life.Rect(x, y, width, height)
    view = View(800, 600, hexagonal=hexagonal).fit(rect)
    left, top, across, down = view.pixel_rect(rect)
    assert 0 <= left <= 800 - across
    assert 0 <= top <= 600 - down
    least = 0.81
    assert view.zoom == 5 or across > 800 * least or down > 600 * least
    assert view.scale < 6 or view.is_crisp or hexagonal
    crisp = view.fit(rect, crisp=True)
    assert crisp.is_crisp and view.zoom - 1 < crisp.zoom <= view.zoom


def test_a_fit_fills_four_fifths_of_the_view_at_a_few_pixels_a_cell():
    for height in range(20, 400):
        assert 0.81 < View(800, 600).fit(life.Rect(0, 0, 1, height)).scale * height / 600 < 1


def test_zooming_out_stops_at_the_whole_torus():
    view = View(800, 600).zoom_by(-99)
    assert (view.field_pixels, view.zoom_text) == (512, "1:2^23")
    assert view.resize(1000, 700).centre == view.centre
    texts = [view.zoom_to(zoom).zoom_text for zoom in (math.log2(11), 0.5, -1.5, -6, -12.5)]
    assert texts == ["11:1", "1.4:1", "1:2.8", "1:64", "1:2^12.5"]


@given(views() | views(hexagonal=True))
def test_a_view_is_stored_exactly(view):
    assert View.from_record(json.loads(json.dumps(view.as_record()))) == view


def test_the_first_stored_form_of_a_view_is_read_and_a_damaged_one_is_not():
    record = {"width": 640, "height": 480, "zoom": -3, "left": 626272, "top": 274877783456}
    assert View.from_record(record) == View(640, 480, -3).centre_on(12345, -9)
    for damage in ({"zoom": 7}, {"zoom": math.nan}, {"left": "0"}, {"points_per_cell": 0}):
        assert View.from_record(record | damage) is None


@pytest.mark.parametrize("theme", PALETTES)
def test_a_lone_glider_stands_out_at_every_zoom(theme):
    for zoom in np.arange(-23, 2, 0.4):
        picture = painted(life.from_cells(GLIDER), View(300, 300, zoom).centre_on(1, 1), theme)
        assert (abs(picture - PALETTES[theme][EMPTY]).max(axis=-1) > 120).sum() >= 4


def test_denser_parts_are_brighter_and_edges_stand_out():
    sparse = life.random_fill(life.Rect(0, 1, 2048, 2048), 0.004, seed=1)
    dense = life.random_fill(life.Rect(1024, 1, 1024, 2048), 0.3, seed=1)
    row = ink(painted(sparse | dense, View(34, 32, -6).centre_on(1024, 1025)))[16]
    assert row[0] == 0 < row[2:17].max() < row[1] < row[17:33].min()


@given(coordinates, coordinates)
def test_a_view_wider_than_the_torus_shows_each_repeat(x, y):
    picture = painted(life.from_cells([(x, y)]), View(192, 128, -26), boldness=0)
    assert (ink(picture) > 0).sum() == 6


def test_the_sparsest_interior_is_still_a_density():
    view = View(5, 5, -20)
    cells = [view.cell_at(x, y) for x in (1, 2, 3) for y in (1, 2, 3)]
    assert shade(life.from_cells(cells), view.squares)[2, 2] == SPARSEST


def test_the_grid_seam_and_border():
    view = View(32, 32, 3).centre_on(-EDGE, -EDGE).pan(-4, -4)
    picture = painted(life.from_cells([(-EDGE, -EDGE)]), view, grid_lines=True, edges=True)
    gap = [EMPTY] * 7
    assert np.array_equal(
        picture[16], DARK[[*gap, GRID_LINE, *gap, SEAM, *[ALIVE] * 7, GRID_LINE, *gap, GRID_LINE]]
    )
    view = View(9, 8, 0).centre_on(0, 0)
    picture = painted(life.empty("B3/S23:T5,4"), view, edges=True)
    marked = {view.cell_at(x, y) for y, x in np.argwhere(showing(picture, DARK[BORDER])).tolist()}
    assert marked == drawn("OOOOOOO " + "O.....O " * 4 + "OOOOOOO", -3, -3)


@pytest.mark.parametrize("middle", [0, -2_000_000_000])
def test_every_tenth_line_is_bolder(middle):
    view = View(240, 240, 3).centre_on(middle, middle).pan(3, 3)
    bold = showing(painted(life.empty(), view, grid_lines=True), DARK[BOLD_LINE])
    tenths = [middle - 10, middle, middle + 10]
    assert [view.cell_at(x + 1, 0)[0] for x in np.flatnonzero(bold.all(axis=0)).tolist()] == tenths
    assert [view.cell_at(0, y + 1)[1] for y in np.flatnonzero(bold.all(axis=1)).tolist()] == tenths
    assert bold.sum() == 6 * 240 - 9


@pytest.mark.parametrize("theme", PALETTES)
def test_every_one_of_256_states_has_its_colour_beside_the_grid(theme):
    states = np.arange(256, dtype=np.uint8).reshape(16, 16)
    pattern = life.from_array(states, EDGE - 8, -8, "/2/256")
    view = View(128, 128, 3).centre_on(EDGE - 0.5, -0.5)
    picture = painted(pattern, view, theme, grid_lines=True)
    assert np.array_equal(picture[::8, ::8], np.array(state_colours(pattern.rule, theme))[states])
    assert showing(picture[7], PALETTES[theme][GRID_LINE]).mean() > 0.9


@pytest.mark.parametrize("theme", PALETTES)
@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "LifeInvestigator", "345/2/4"])
def test_states_can_be_told_from_the_field_and_each_other(theme, rule):
    colours = np.array(state_colours(life.parse_rule(rule), theme))
    assert abs(colours[1:] - colours[0]).max(axis=1).min() > 25
    assert min(abs(a - b).max() for a, b in combinations(colours[:7], 2)) > 25


@pytest.mark.parametrize("theme", PALETTES)
def test_the_thumbnail_of_a_long_wire_shows_it_plainly(theme):
    wire = life.empty("WireWorld").painted(life.filled(life.Rect(0, 0, 100_000, 1)), 3)
    picture = paint_thumbnail(wire, 36, 36, theme).view(np.uint8).reshape(36, 36, 4)[..., 2::-1]
    assert (abs(picture - np.array(PALETTES[theme][EMPTY])).max(axis=(0, 2)) > 100).sum() > 25


def test_far_out_hue_tells_the_state_and_strength_the_density():
    def part(x, density, state):
        mask = life.random_fill(life.Rect(x, 1, 512, 512), density, seed=1)
        return life.empty("LifeHistory").painted(mask, state)

    pattern = part(0, 0.5, 4) | part(512, 0.02, 4) | part(1024, 0.5, 1)
    dense, sparse, live = painted(pattern, View(48, 16, -5).centre_on(768, 257))[8, 8::16]
    assert dense[0] > 1.5 * sparse[0] > 3 * sparse[1] and live[1] > live[0]


@given(views(st.integers(-20, 3)), coordinates, coordinates)
def test_marked_cells_and_values_lie_exactly_on_the_fields(view, dx, dy):
    x, y = view.centre
    glider = life.from_cells(GLIDER).shift(x, y)
    expected = ~showing(painted(glider, view, boldness=0), DARK[EMPTY])
    dx, dy = (way >> view.squares.scale_log2 << view.squares.scale_log2 for way in (dx, dy))
    for mark in (
        Stencil(glider.shift(-dx, -dy), RED, offset=(dx, dy)),
        Values(x, y, glider.to_array() * 2, [BLUE, RED]),
    ):
        picture = painted(life.empty(), view, marks=[mark], boldness=0)
        assert np.array_equal(showing(picture, RED), expected)


def test_marked_cells_can_be_kept_to_a_part_and_be_translucent():
    row, left = (life.filled(life.Rect(0, 0, width, 1)) for width in (4, 2))
    view = View(4, 1, 0).centre_on(2, 0)

    def reds(opacity=1, **part):
        marks = [Stencil(row, BLUE), Stencil(row, RED, opacity, **part)]
        return painted(row, view, marks=marks)[0, :, 0].tolist()

    assert reds(over=left) == [255, 255, 0, 0]
    assert reds(under=left) == [0, 0, 255, 255]
    assert reds(within=life.Rect(1, 0, 2, 1)) == [0, 255, 255, 0]
    assert reds(0.4) == [102] * 4


@given(st.lists(st.tuples(pixels, st.integers(-1, 1), st.booleans()), min_size=4, max_size=25))
def test_activity_is_right_under_panning_and_zooming(moves):
    frames = [drawn(".OO OO. .O.", EDGE - 2, EDGE - 2)]
    view, activity = View(20, 16, 0).centre_on(EDGE, EDGE), Activity()
    timeline = [life.from_cells(frames[0])]
    activity.colour(timeline[0], view.squares)
    for (dx, dy), levels, advance in moves:
        view = view.pan(dx % 9 - 4, dy % 9 - 4).zoom_by(levels)
        frames += [step(frames[-1])] if advance else []
        pattern = life.from_cells(frames[-1]).with_generation(len(frames) - 1)
        timeline.append(pattern)
        *earlier, expected = (shade(life.from_cells(cells), view.squares) for cells in frames)
        if earlier:
            expected[(expected > 0) & (earlier[-1] == 0)] = NEWBORN
        for age, picture in enumerate(earlier[::-1][:12]):
            expected[(expected == 0) & (picture > 0)] = FRESH_TRAIL - 2 * age
        assert np.array_equal(activity.colour(pattern, view.squares), expected)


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
        glider = life.from_cells(step(GLIDER, 2 * index))
        assert np.array_equal(picture, painted(glider, view, "light", grid_lines=True))


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_export_keeps_many_states(tmp_path, name):
    pattern = life.from_array(np.arange(200, dtype=np.uint8).reshape(10, 20), 0, 0, "/2/200")
    view = View(200, 100).fit(pattern.bounds)
    export_image(pattern, view, tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert np.array_equal(image.convert("RGB"), painted(pattern, view, grid_lines=True))


@pytest.mark.parametrize(
    ("rule", "zoom", "tolerance"), [("B3/S23", 0, 0), ("B3/S23", -0.75, 16), ("/2/256", -2.5, 32)]
)
def test_each_frame_of_an_animation_is_its_picture(tmp_path, rule, zoom, tolerance):
    soup = life.random_fill(life.Rect(0, 0, 60, 60), 0.4, seed=1, rule=rule)
    view, path = View(120, 90, zoom).centre_on(30, 30), tmp_path / "a.gif"
    export_image(soup, view, path, frames=12, step=20)
    with Image.open(path) as image:
        for index, frame in enumerate(ImageSequence.Iterator(image)):
            expected = painted(soup.advance(20 * index), view)
            assert abs(np.array(frame.convert("RGB")) - expected).max() <= tolerance
        assert index == 11


def test_an_animation_may_have_more_colours_than_a_frame_and_stand_still():
    reds = np.arange(200, dtype=np.uint32).reshape(10, 20) << 16
    pictures, file = [reds, reds, reds >> 8, reds >> 16], io.BytesIO()
    write_gif(file, pictures, tolerance=0)
    with Image.open(file) as image:
        frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(image)]
    for frame, picture in zip(frames, pictures, strict=True):
        assert abs(frame - (picture[..., None] >> [16, 8, 0] & 255)).max() <= 32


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
