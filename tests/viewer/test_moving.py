"""The camera, and the ways not to get lost."""

import math
from itertools import pairwise

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_viewer.editor.moving.camera import Camera
from life_viewer.editor.moving.navigator import Navigator, envelope
from life_viewer.editor.moving.ruler import Ruler, glider_reading
from life_viewer.editor.moving.signs import Signs
from life_viewer.field import View
from life_viewer.field.marks import Box, Dot, Plate, Polyline
from life_viewer.field.nearest import nearest_cell
from life_viewer.ui.docked.status_bar import figures
from life_viewer.ui.kit.look import Look
from life_viewer.ui.surface.mark_pen import MarkPen
from reference import drawn, step

EDGE = 2**31
FRAME = 1 / 60
GLIDER_RLE = "x = 3, y = 3\nbo$2bo$3o!"

coordinates = st.integers(-EDGE, EDGE - 1) | st.integers(-300, 300)


def moving_camera(x=0, y=0):
    camera = Camera(800, 600)
    camera.centre_on(x, y)
    camera.advance(0, is_animated=True)
    return camera


def frames_of(camera):
    views = [camera.view]
    while camera.is_moving:
        camera.advance(FRAME, is_animated=True)
        views.append(camera.view)
        assert len(views) < 80
    return views


def test_a_notch_eases_to_whole_pixels_about_the_cursor():
    camera = moving_camera(EDGE - 1, -EDGE)
    cell, scales = camera.view.cell_at(700, 33), []
    for notch in (1, 1, 1, -1, -1, -1, -1, -1):
        camera.zoom(notch, (700, 33))
        views = frames_of(camera)
        assert {view.cell_at(700, 33) for view in views} == {cell}
        assert all(0 < (b.zoom - a.zoom) * notch < 0.2 for a, b in pairwise(views))
        scales.append(camera.view.scale)
    assert scales == [11, 16, 23, 16, 11, 8, 6, 4]


@pytest.mark.parametrize("is_animated", [False, True])
def test_fractions_of_a_notch_add_up(is_animated):
    camera = Camera(800, 600)
    for _ in range(60):
        camera.advance(FRAME, is_animated)
        camera.zoom(-2 / 15)
    frames_of(camera)
    assert camera.view.zoom == -1


@given(coordinates, coordinates, st.integers(-20, 6))
def test_a_flight_is_smooth_and_ends_exactly(x, y, zoom):
    camera = moving_camera(EDGE - 9, 5)
    goal = camera.view.zoom_to(zoom).centre_on(x, y)
    camera.fly_to(goal)
    views = frames_of(camera)
    assert views[-1] == goal
    distances = [math.hypot(*view.way_to(goal)) for view in views]
    assert all(b <= a * 1.001 + 1e-3 for a, b in pairwise(distances))
    for a, b in pairwise(views):
        assert math.hypot(*a.way_to(b)) * min(a.scale, b.scale) < 800 and abs(a.zoom - b.zoom) < 2


def test_a_pan_stops_a_flight_at_a_resting_zoom():
    camera = moving_camera()
    camera.centre_on(10**6, 0)
    for _ in range(12):
        camera.advance(FRAME, is_animated=True)
    camera.pan(1, 0)
    view = frames_of(camera)[-1]
    assert view.zoom == view.resting_zoom(view.zoom) < 3 and view.centre[0] < 10**5


def test_motion_can_be_switched_off(desk):
    for motion in (True, False):
        desk.session.settings.change(motion=motion)
        desk.settle()
        desk.editor.camera.centre_on(500 + motion, 0)
        assert (desk.editor.camera.view.centre == (500 + motion, 0)) != motion


def test_fit_allows_for_every_phase_of_an_oscillator(desk):
    cells = drawn("OOOOOOOOOO")
    cells = min((step(cells, n) for n in range(20, 35)), key=lambda c: len({x for x, _ in c}))
    desk.editor.camera.resize(300, 400)
    desk.open(life.from_cells(cells))
    desk.do("fit")
    view = desk.editor.camera.view
    lefts = [view.pixel_of(*cell)[0] for n in range(15) for cell in step(cells, n)]
    assert 0 <= min(lefts) < 20 and 280 < max(lefts) + view.scale <= 300


@pytest.mark.parametrize("rule", ["B3/S23", "LifeHistory", "B3/S23:T20,20"])
def test_only_an_oscillator_has_an_envelope(rule):
    assert envelope(life.from_cells(drawn("OOO"), rule)) == (0, -1, 3, 3)
    assert envelope(life.from_cells(drawn("OO"), rule)) is None


@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=8), coordinates)
def test_the_nearest_cell_is_found_round_the_torus(cells, x):
    def distance(cell):
        return math.hypot(life.wrap(cell[0] - x), cell[1])

    found = nearest_cell(life.from_cells(cells), x, 0)
    assert found in cells and distance(found) <= 1.15 * min(map(distance, cells))


def test_an_empty_view_points_to_the_nearest_cells(app):
    app.drag((0, 0))
    assert "signpost" not in app.screen.panels
    app.answer("Ctrl+J", "10^9, 0")
    signpost, field = app.screen.panels["signpost"].rect, app.screen.field.rect
    assert signpost.left < field.left + 30 and abs(signpost.centery - field.centery) < 2
    app.click(signpost.center)
    assert app.editor.camera.view.centre == (0, 0) and app.cells == {(0, 0)}
    assert "signpost" not in app.screen.panels


def test_the_overview_comes_up_in_a_large_pattern_and_a_click_goes_there(app):
    app.runner.replace(life.random_fill(life.Rect(0, 0, 3000, 2000), 0.01, seed=1))
    app.settle()
    app.press("F")
    assert "overview" not in app.screen.panels
    app.press(*"]]]]]")
    overview, before = app.screen.panels["overview"].rect, app.session.pattern
    app.click((overview.centerx + 20, overview.centery - 20))
    x, y = app.editor.camera.view.centre
    assert 1800 < x < 2200 and 1000 - y == pytest.approx(x - 1500, abs=60)
    assert app.session.pattern == before
    app.press("O")
    assert "overview" not in app.screen.panels


def test_the_ruler_measures_and_draws_nothing(app):
    app.press("Z")
    app.drag((-6, -3), (6, 4))
    [text] = [mark.text for mark in Ruler.of(app.editor).marks() if isinstance(mark, Plate)]
    assert text == "dx 12   dy 7\nGlider going SE: 5 lanes to its left, 38 ticks"
    assert app.cells == set()
    app.press("Esc")
    app.drag((0, 0))
    assert app.cells == {(0, 0)} and not list(Ruler.of(app.editor).marks())


def test_the_rulers_ticks_are_a_gliders():
    glider = life.parse(GLIDER_RLE).rotate(180)
    assert glider.advance(36) == glider.shift(-9, -9)
    assert glider_reading(-9, -9) == "Glider going NW: same lane, 36 ticks"
    assert glider_reading(3, -4) == "Glider going NE: 1 lane to its left, 14 ticks"


def shown_labels(app):
    return [(m.text, m.place) for m in Signs.of(app.editor).marks() if isinstance(m, Plate)]


def test_a_label_is_added_changed_removed_and_undone(app):
    app.drag((0, 0))
    for text, expected in (('"In" ]]', ['"In" ]]']), ("Out", ["Out"])):
        app.press("Shift+T")
        app.drag((4, -2))
        app.type(text)
        app.press("Enter")
        assert shown_labels(app) == [(each, (4, -2)) for each in expected]
    assert app.cells == {(0, 0)}
    assert app.session.pattern.comments == ('[[ LABEL 4 -2 16 FIXED "Out" ]]',)
    app.press("Shift+T")
    app.drag((4, -2))
    app.press("Backspace", "Enter")
    assert app.session.pattern.comments == ()
    app.press("Ctrl+Z")
    assert shown_labels(app) == [("Out", (4, -2))]


def test_a_named_place_is_found_again_in_the_saved_file(app, launch, tmp_path):
    app.paste(GLIDER_RLE, (0, 0))
    app.answer("Ctrl+J", "1000, -70")
    app.press("[")
    app.answer("Ctrl+B", "Far")
    app.runner.go_to(402)
    app.settle()
    life.save(app.session.pattern, tmp_path / "named.rle")
    app.editor.files.open_path(tmp_path / "named.rle")
    app.settle()
    app.press("Ctrl+Shift+J")
    [choice] = app.question.choices
    app.session.questions.choose(app.question, choice)
    view = app.editor.camera.view
    assert (choice.label, view.centre, view.scale) == ("Far", (1000, -70), 8)


SCRIPT = '#C [[ X 20 Y -10 ZOOM 5 STEP 4 GPS 15 TRACK 1/4 1/4 LABEL 0 -2 5 FIXED "Start" ]]\n'


@pytest.mark.parametrize("is_pasted", [False, True])
def test_commands_in_a_file_or_a_paste_are_heeded(launch, tmp_path, is_pasted):
    (tmp_path / "post.rle").write_text(SCRIPT + GLIDER_RLE)
    app = launch(None if is_pasted else "post.rle")
    if is_pasted:
        app.press("Ctrl+N")
        app.paste(SCRIPT + GLIDER_RLE, (1, 1))
    camera, speed = app.editor.camera, app.runner.speed
    assert (camera.view.centre, camera.view.scale) == ((21, -9), 5)
    assert (speed.step, speed.steps_per_second) == (4, 15)
    assert shown_labels(app) == [("Start", (0, -2))]
    app.runner.go_to(4 * 2**70 + 400)
    app.settle()
    assert camera.view.centre == (121, 91) and Navigator.of(app.editor).is_tracking


def test_a_paste_among_other_cells_brings_its_labels_and_leaves_the_view(app):
    app.drag((-9, -9))
    view = app.editor.camera.view
    app.paste(SCRIPT + GLIDER_RLE, (6, 6))
    assert shown_labels(app) == [("Start", (5, 3))] and app.editor.camera.view == view


def test_a_hexagonal_rule_slants_the_view_and_clicks_follow(app):
    app.runner.set_rule("B2/S34H")
    app.settle()
    assert app.editor.camera.view.hexagonal
    for cell in ((3, 9), (-7, -8)):
        app.drag(cell)
        assert app.display.surface.get_at(app.at(cell)) == pygame.Color("#6ee7b7")
    assert app.cells == {(3, 9), (-7, -8)}


def test_the_status_bar_names_the_state_under_the_cursor(app):
    app.runner.replace(life.parse("x = 2, y = 1, rule = WireWorld\nAC!"))
    app.settle()
    app.post_move(app.at((1, 0)))
    app.settle()
    name = app.session.pattern.rule.state_names[3]
    assert name and figures(app.editor, 9)[-1] == ("State", f"3  {name}")


@pytest.mark.parametrize("hexagonal", [False, True])
def test_marks_that_reach_far_outside_the_view_are_cut_where_they_cross_it(launch, hexagonal):
    launch()  # for its fonts
    view = View(200, 200, 6, hexagonal=hexagonal).centre_on(EDGE, 0)
    surface, far = pygame.Surface((200, 200)), 10**9
    pen = MarkPen(surface, view, Look("dark", 1))
    pen.draw(Box(life.Rect(EDGE - far, 1, 2 * far, far), (0, 0, 255), fill=1))
    pen.draw(Polyline([(EDGE - far, -1), (EDGE + far, -1)], (255, 0, 0), 3, has_arrow=True))
    pen.draw(Dot((far, far)))
    pen.draw(Plate("Far", (far, far)))
    colours = [surface.get_at(tuple(map(int, view.position_of(EDGE, y))))[:3] for y in (-1, 0, 1)]
    assert colours == [(255, 0, 0), (0, 0, 0), (0, 0, 255)]


@pytest.mark.parametrize("key", ["F", "Shift+F"])
def test_a_fit_keeps_a_selection_clear_of_its_bar(app, key):
    app.runner.replace(life.parse("2o$2o31$2o$2o!"))
    app.press("Ctrl+A", key)
    x, y, _, height = app.editor.selection.frame
    for cell in ((x, y - 0.5), (x, y + height - 0.5)):
        assert app.screen.is_field(app.at(cell))
