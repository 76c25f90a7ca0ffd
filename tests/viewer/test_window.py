"""The whole app, driven through pygame's events with SDL's dummy driver."""

import threading

import pygame
import pytest

import life_engine as life
from life_viewer.app import open_window
from life_viewer.editor.actions import ACTIONS
from reference import cells_of, drawn, step

GLIDER = ".O. ..O OOO"
GLIDER_RLE = "bo$2bo$3o!"


def test_it_opens_on_something_alive_with_a_hint(launch):
    app = launch()
    app.until(lambda: app.session.pattern.generation > 1)
    assert app.editor.is_welcoming
    assert "Infinite Life" in app.display.window.title


def test_a_file_opens_paused_and_fitted(launch, tmp_path):
    (tmp_path / "far.rle").write_text(f"#CXRLE Pos=2000000000,-5\nx = 3, y = 3\n{GLIDER_RLE}")
    app = launch("far.rle")
    assert not app.runner.running
    assert app.editor.camera.view.centre == (2_000_000_001, -4)
    alive, dead = (app.display.surface.get_at(app.at((2_000_000_000, y))) for y in (-3, -4))
    assert (alive, dead) == tuple(map(pygame.Color, ("#6ee7b7", "#0d0f14")))


def test_a_bad_dropped_file_is_named_and_changes_nothing(app, tmp_path):
    app.drag((0, 0))
    (tmp_path / "bad.rle").write_text("x = 1, y = 1, rule = NoSuchRule\nA!")
    app.post(pygame.DROPFILE, file=str(tmp_path / "bad.rle"))
    app.settle()
    assert "bad.rle" in app.notices
    assert app.cells == {(0, 0)} and app.question is None


def test_a_stroke_has_no_gaps_and_is_one_undo_entry(app):
    app.drag((-4, 0), (4, 0), (4, 3))
    whole = {(x, 0) for x in range(-4, 5)} | {(4, y) for y in range(4)}
    assert app.cells == whole
    app.drag((0, 0), (0, -2), (0, 0), (-9, 0))
    assert app.cells == {(x, y) for x, y in whole if x > 0}
    app.press("Ctrl+Z")
    assert app.cells == whole
    app.press("Ctrl+Z")
    assert app.cells == set()
    app.press("Ctrl+Y")
    assert app.cells == whole


def test_the_wheel_zooms_about_the_cursor_and_never_paints(app):
    spot = app.at((11, -7))
    app.post_drag(spot, button=4)
    for _ in range(2):  # all that pygame delivers of two notches on a touchpad, in fifteenths
        app.post(pygame.MOUSEWHEEL, x=0, y=1, precise_x=0.0, precise_y=1 / 15)
    app.settle()
    assert app.editor.camera.view.zoom == 5
    assert app.editor.pointer.cell == (11, -7)
    assert app.cells == set()


def test_dragging_pans_with_the_right_button_or_below_a_pixel_a_cell(app):
    app.drag((0, 0), (5, 2), button=pygame.BUTTON_RIGHT)
    assert app.editor.camera.view.centre == (-5, -2)
    app.press(*"[[[[[")
    app.post_drag((600, 300), (610, 300))
    app.settle()
    assert app.editor.camera.view.centre == (-25, -2)
    assert app.cells == set()


def test_paste_turn_move_and_undo_across_the_seam(app):
    seam = 2**31
    app.answer("Ctrl+J", "2^31, -2^31")
    pygame.scrap.put_text(GLIDER_RLE)
    app.press("Ctrl+V", ">")
    app.drag((seam, seam))
    turned = drawn("O.. O.O OO.", seam - 1, seam - 1)
    assert app.cells == turned
    app.drag((seam - 1, seam - 1), (seam + 1, seam + 1), shift=True)
    app.drag((seam, seam), (seam - 6, seam + 2))
    assert app.cells == drawn("O.. O.O OO.", seam - 7, seam + 1)
    app.press("Ctrl+Z")
    assert app.cells == turned
    assert app.editor.selection.frame == (seam - 1, seam - 1, 3, 3)


def test_a_paste_that_fails_says_why(app):
    pygame.scrap.put_text("Dear all, here is my gun")
    app.press("Ctrl+V")
    assert "Cannot read the clipboard" in app.notices
    assert not app.editor.ghost.active


def test_the_clipboard_loses_no_bounded_grid_in_silence(app):
    pygame.scrap.put_text(f"x = 3, y = 3, rule = B3/S23:T20,20\n{GLIDER_RLE}")
    app.press("Ctrl+V")
    assert "B3/S23:T20,20" in app.notices
    app.press("Esc", "Esc", "Ctrl+Shift+O", "Ctrl+C", "Ctrl+Shift+O", "Ctrl+V")
    assert str(app.session.pattern.rule) == "B3/S23:T20,20"
    assert "bounded" not in app.notices


def test_a_refitted_toolbar_looks_like_a_new_one(launch):
    def toolbar_pixels(app):
        return pygame.image.tobytes(app.display.surface.subsurface(app.screen.toolbar.rect), "RGB")

    app = launch("block", window_size=(820, 600))
    first = toolbar_pixels(app)
    app.press("D")
    for size in ((1000, 700), (820, 600)):
        app.resize(size)
        app.press("D")
    app.press("D")
    app.until(lambda: toolbar_pixels(app) == first)
    app.click(app.screen.toolbar.buttons["help"].rect.center)
    assert app.question


def test_the_library_opens_and_stamps(app):
    app.answer("Ctrl+F", "pulsar")
    assert app.session.pattern.name == "Pulsar"
    app.press("[", "/")
    app.type("block")
    app.press("Shift+Enter")
    pulsar = app.cells
    app.drag((-4, 5))
    assert app.cells - pulsar == drawn("OO OO", -5, 4)


def test_toolbar_buttons_and_slider(app):
    app.paste(GLIDER_RLE, (1, 1))
    app.click(app.screen.toolbar.buttons["next"].rect.center)
    assert app.cells == step(drawn(GLIDER))
    track = app.screen.toolbar.slider.rect
    app.click((track.right - 1, track.centery))
    assert app.runner.speed.step == 2**64


def test_go_to_step_back_and_scrub(app):
    app.paste("b2o$2o$bo!", (1, 1))
    start = app.cells
    app.answer("Ctrl+G", "soon")
    assert "not a whole number" in app.question.problem
    app.press("Esc")
    app.answer("Ctrl+G", "1e2")
    app.press("B")
    assert app.cells == step(start, 99)
    timeline = app.screen.timeline
    plot = timeline.plot_area.move(timeline.rect.topleft)
    app.post_drag(plot.midright, plot.midleft, plot.center)
    app.settle()
    assert app.cells == step(start, 50)
    app.press("Ctrl+Z")
    assert app.session.pattern.generation == 99


def test_pick_name_rephase_and_follow_a_glider(app):
    app.paste(GLIDER_RLE, (1, 1))
    app.paste("2o$2o!", (-6, 1))
    block = drawn("OO OO", -7, 0)
    app.press("F3")
    app.drag((1, 2))
    assert app.editor.selection.picked.identity.speed == "c/4 diagonal"
    app.press(",", ",", ",", ",", ",")
    assert step(app.cells - block, 5) == drawn(GLIDER)
    app.press("C")
    app.answer("Ctrl+G", "4000005")
    assert app.editor.camera.view.centre == pytest.approx((1_000_001, 1_000_001), abs=1)
    app.press("Delete")
    assert app.cells == block


def test_the_preview_shows_the_collision_and_changes_nothing(app):
    app.paste("2o$2o!", (6, 6))
    block = app.cells
    pygame.scrap.put_text(GLIDER_RLE)
    app.press("Ctrl+V")
    app.post_move(app.at((1, 1)))
    app.until(lambda: not app.session.jobs.active("preview"))
    future = step(block | drawn(GLIDER), app.editor.preview.generations)
    assert cells_of(app.editor.preview.pattern) == future
    assert app.cells == block
    assert app.display.surface.get_at(app.at((1, 0))) == pygame.Color("#7cb8ff")
    app.press("Esc")
    assert app.editor.preview.pattern is None


def test_the_guides_tour(app):
    for cell in drawn(".OO OO. .O."):
        app.drag(cell)
    app.answer("Ctrl+G", "1103")
    assert app.session.pattern.population == 116
    app.answer("Ctrl+G", "1e9")
    assert app.session.pattern.bounds.width == pytest.approx(2 * 250e6, rel=1e-5)
    app.press("Ctrl+R")
    assert app.cells == drawn(".OO OO. .O.")
    for rule, states in (("HighLife", 2), ("WireWorld", 4), ("B3/S23:T100,100", 2)):
        app.answer("R", rule)
        assert app.screen.gui.text_box is None and app.session.pattern.rule.states == states


def test_slow_work_shows_progress_and_can_be_cancelled(app):
    def endless():
        while True:
            life.report(0.5)
            threading.Event().wait(0.002)

    app.drag((0, 0))
    app.editor.files.load("open a large file", endless)
    app.until(lambda: app.session.slow_job)
    app.app.frame()
    app.choose("Cancel")
    assert "Cancelled" in app.notices and app.cells == {(0, 0)}


def test_an_idle_window_stops_drawing(app):
    app.until(lambda: not app.app.frame() and not app.session.jobs.active())
    app.app.frame()
    assert not any(app.app.frame() for _ in range(20))


@pytest.mark.parametrize(("size", "scale"), [((800, 600), 1), ((1920, 1080), 1), ((1600, 1200), 2)])
def test_every_control_fits(launch, size, scale):
    app = launch(interface_scale=scale, theme="light")
    app.resize(size)
    assert app.screen.look.scale == scale
    window = pygame.Rect((0, 0), size)
    for chord in ("Ctrl+A", "H", "F10", "I", "Ctrl+Shift+S"):
        app.press(chord)
        sprites = app.screen.gui.controls
        assert all(window.contains(sprite.rect) for sprite in sprites)
        app.press("Esc")
    bar = app.screen.toolbar
    rects = [control.rect for control in (*bar.buttons.values(), bar.rule, bar.slider)]
    assert all(len(rect.collidelistall(rects)) == 1 for rect in rects)


def test_the_windows_thread_never_writes(app, monkeypatch):
    callers = set()

    def spy_on(name):
        original = getattr(life.Pattern, name)

        def spy(*arguments):
            callers.add(threading.current_thread())
            return original(*arguments)

        monkeypatch.setattr(life.Pattern, name, spy)

    for name in ("advance", "shift", "rotate", "flip", "crop", "cells", "__or__", "__sub__"):
        spy_on(name)
    app.paste(GLIDER_RLE, (1, 1))
    app.press("Ctrl+A", ">", "X", ".", ",", "Ctrl+C", "F6", "Ctrl+5", "Ctrl+V", "Y", "Space")
    app.drag((5, 5))
    assert callers and threading.main_thread() not in callers


def test_every_icon_draws_something(app):
    for icon in {action.icon for action in ACTIONS.values()} - {None}:
        assert app.screen.look.icon(icon).get_bounding_rect().width > 5


def test_closing_the_splash_waits_for_the_compiler(launch, monkeypatch):
    """A process that exits while a kernel is being compiled may crash."""
    compiled = []

    def warm_up(background=False):
        pygame.event.post(pygame.Event(pygame.QUIT))
        while True:
            threading.Event().wait(0.3)
            compiled.append("a kernel")
            life.report()

    monkeypatch.setattr(life, "warm_up", warm_up)
    monkeypatch.setattr("life_viewer.app.favour_frames", lambda: None)
    assert open_window(None) == 0 and compiled
