"""The whole app, driven through pygame's events with SDL's dummy driver."""

import os
import sys
import threading

import pygame
import pytest
from PIL import Image

import life_engine as life
from driver import Driver
from life_viewer.editor.actions import ACTIONS
from life_viewer.editor.questions import Confirm
from life_viewer.ui import keyboard
from reference import cells_of, drawn, step

GLIDER = ".O. ..O OOO"
GLIDER_RLE = "bo$2bo$3o!"


@pytest.fixture
def launch(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("INFINITE_LIFE_HOME", str(tmp_path / ".home"))
    monkeypatch.chdir(tmp_path)
    drivers = []

    def launch(source=None, **settings):
        drivers.append(Driver(source, **{"window_size": (1000, 700)} | settings))
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.close()


@pytest.fixture
def app(launch):
    """An empty field round the origin."""
    driver = launch()
    driver.press("Ctrl+N")
    return driver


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
    (tmp_path / "bad.rle").write_text("x = 1, y = 1, rule = WireWorld\nA!")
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
    for _ in range(4):
        app.post_wheel(0.5)
    app.settle()
    assert app.editor.camera.view.zoom == 6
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


def test_save_asks_before_replacing_and_the_file_reopens(app, tmp_path):
    app.paste(GLIDER_RLE, (1, 1))
    (tmp_path / "mine.rle").write_text("o!")
    app.answer("Ctrl+S", "mine")
    assert isinstance(app.question, Confirm)
    app.press("Esc")
    assert (tmp_path / "mine.rle").read_text() == "o!"
    app.press("Enter")
    app.choose("Replace")
    assert cells_of(life.load(tmp_path / "mine.rle")) == drawn(GLIDER)
    app.press("Ctrl+N", "Ctrl+O")
    assert app.question.rows[0].is_recent
    app.press("Down", "Enter")
    assert app.cells == drawn(GLIDER)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_the_file_dialog_survives_odd_names_and_a_crowd(app, tmp_path):
    for number in range(10_000):
        (tmp_path / f"{number}.rle").touch()
    for name in (b"!\xff\xfe.rle", b"!<b>\n" + b"w" * 240, "!\u200d".encode()):
        (tmp_path / os.fsdecode(name)).write_text("3o!")
    app.press("Ctrl+O", "PageDown", "PageDown")
    assert len(app.question.rows) == 10_003
    app.type("y" * 300)
    app.press("Enter")
    assert "too long" in app.question.problem
    app.press("Ctrl+A")
    app.type("!")
    app.press("Down", "Down", "Down", "Enter")
    assert app.editor.files.path.name == os.fsdecode(b"!\xff\xfe.rle")
    assert len(app.cells) == 3


def test_quitting_asks_only_after_an_edit(app):
    app.drag((0, 0))
    app.post(pygame.QUIT)
    app.settle()
    app.choose("Cancel")
    assert not app.editor.files.has_quit
    app.press("Ctrl+Z", "Space")
    app.post(pygame.QUIT)
    app.settle()
    assert app.editor.files.has_quit


def test_the_rule_field_takes_keys_away_from_the_field(app):
    app.drag((-9, 0), (9, 0))
    app.answer("R", "b36/s23:P10,10")
    assert str(app.session.pattern.rule) == "B36/S23:P10,10"
    assert "Dropped 9 cells" in app.notices
    app.answer("R", "nonsense")
    app.press("Space", "Esc", "Ctrl+Z")
    assert (app.session.pattern.rule, len(app.cells)) == (life.LIFE, 19)
    app.press("Shift+R", "Down", "Down", "Enter")
    assert app.screen.toolbar.rule.text == "B36/S23"


def test_comments_stay_text_and_long_ones_stay_whole(launch, tmp_path):
    lines = ("<b>a &amp; b</b> %{x}", *(f"line\t{number}" for number in range(500)), "o" * 9000)
    life.save(life.parse("o!").with_notes(comments=lines), tmp_path / "notes.rle")
    app = launch("notes.rle")
    lines = app.session.pattern.comments
    app.press("I", "PageDown", "PageUp", "Ctrl+Enter")
    assert not app.runner.snapshot.unsaved
    app.press("I")
    app.type("<i>")
    app.choose("Apply")
    comments = app.session.pattern.comments
    assert comments[0] == "<i><b>a &amp; b</b> %{x}"
    assert comments[1:] == lines[1:]


def test_esc_asks_before_dropping_typed_comments(app):
    app.press("I", "Esc")
    assert app.question is None
    app.press("I")
    app.type("found by me")
    app.press("Esc", "Enter")
    assert app.question.comments == "found by me"
    app.press("Esc")
    app.choose("Discard")
    assert (app.question, app.session.pattern.comments) == (None, ())


def test_a_long_paste_into_the_comments_is_kept_whole(app):
    lines = tuple(f"line {number} of a long story" for number in range(2000))
    app.press("I")
    app.type("[]")
    pygame.scrap.put_text("\r\n".join(lines))
    app.press("Left", "Ctrl+V")
    app.choose("Next")
    assert app.question.page == 1
    app.choose("Apply")
    assert app.session.pattern.comments == ("[" + lines[0], *lines[1:-1], lines[-1] + "]")


def test_a_name_too_long_to_show_survives_the_dialog(launch, tmp_path):
    life.save(life.parse("o!").with_notes("n" * 1500, "a" * 1500), tmp_path / "notes.rle")
    app = launch("notes.rle")
    app.press("I", "Ctrl+Enter")
    assert (app.session.pattern.name, app.session.pattern.author) == ("n" * 1500, "a" * 1500)


def test_the_clipboard_loses_no_bounded_grid_in_silence(app):
    pygame.scrap.put_text(f"x = 3, y = 3, rule = B3/S23:T20,20\n{GLIDER_RLE}")
    app.press("Ctrl+V")
    assert "B3/S23:T20,20" in app.notices
    app.press("Esc", "Esc", "Ctrl+Shift+O", "Ctrl+C", "Ctrl+Shift+O", "Ctrl+V")
    assert str(app.session.pattern.rule) == "B3/S23:T20,20"
    assert "bounded" not in app.notices


def test_a_huge_pattern_is_offered_a_format_that_holds_it(launch, tmp_path):
    square = life.filled(life.Rect(0, 0, 2**30, 2**30))
    life.save(square, tmp_path / "square.mc")
    app = launch("square.mc")
    app.press("Ctrl+C", "Ctrl+Shift+O", "Ctrl+S")
    assert not app.notices  # which would cover the dialog's buttons
    app.press("Enter")
    assert life.load(tmp_path / "untitled.mc") == square


def test_a_cyrillic_shortcut_types_nothing_into_a_text_field(app):
    app.press("I")
    app.type("жизнь")
    key = {"key": ord("ф"), "unicode": "ф", "scancode": pygame.KSCAN_A}
    app.post(pygame.KEYDOWN, mod=pygame.KMOD_LCTRL, **key)
    app.post(pygame.TEXTINPUT, text="ф")
    app.post(pygame.KEYUP, mod=0, **key)
    app.press("Ctrl+C")
    assert pygame.scrap.get_text() == "жизнь"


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


@pytest.mark.parametrize("name", ["work.rle", "work.mc", "work.rle.gz"])
def test_a_name_typed_with_its_ending_gets_no_second_one(app, tmp_path, name):
    app.drag((0, 0))
    app.answer("Ctrl+S", name)
    assert [path.name for path in tmp_path.glob("work*")] == [name]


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


def test_identify_counts_the_ash(app):
    app.paste("b2o$2o$bo!", (1, 1))
    app.press("F6")
    assert app.editor.findings.identity.objects()[0][:2] == (8, "block")
    app.choose("Go there")
    assert app.session.pattern.generation == 1103


def test_export_writes_the_view(app, tmp_path):
    app.paste(GLIDER_RLE, (1, 1))
    app.answer("Ctrl+E", "still")
    field = app.screen.field.rect
    x, y = app.at((1, 0))
    with Image.open(tmp_path / "still.png") as picture:
        assert picture.size == field.size
        assert picture.convert("RGB").getpixel((x - field.x, y - field.y)) == (0x6E, 0xE7, 0xB7)
    app.answer("Ctrl+Shift+E", "4")
    app.press("Enter")
    with Image.open(tmp_path / "untitled.gif") as animation:
        assert animation.n_frames == 4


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
        sprites = app.screen.gui.get_sprite_group().sprites()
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


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "text", "chord"),
    [
        (ord("я"), pygame.KSCAN_Z, pygame.KMOD_LCTRL, "", "Ctrl+Z"),  # Russian
        (ord("ю"), pygame.KSCAN_PERIOD, pygame.KMOD_LSHIFT, "Ю", ">"),
        (ord("ъ"), pygame.KSCAN_RIGHTBRACKET, 0, "ъ", "]"),
        (ord("z"), pygame.KSCAN_Y, pygame.KMOD_LCTRL, "", "Ctrl+Z"),  # German
        (ord("9"), pygame.KSCAN_9, pygame.KMOD_RALT | pygame.KMOD_LCTRL, "]", "]"),
        (ord("z"), pygame.KSCAN_Z, pygame.KMOD_LGUI | pygame.KMOD_LSHIFT, "z", "Ctrl+Shift+Z"),
        (ord("f"), pygame.KSCAN_F, pygame.KMOD_CAPS, "F", "F"),
        (ord("f"), pygame.KSCAN_F, pygame.KMOD_LALT, "f", None),
    ],
)
def test_keys_work_on_any_layout(key, scancode, mod, text, chord):
    event = pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=text)
    assert keyboard.chord(event) == chord


def test_every_icon_draws_something(app):
    for icon in {action.icon for action in ACTIONS.values()} - {None}:
        assert app.screen.look.icon(icon).get_bounding_rect().width > 5
