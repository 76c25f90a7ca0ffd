"""Dialogs and text boxes, driven through pygame's events with SDL's dummy driver."""

import os
import sys
import threading
from pathlib import Path

import pygame
import pytest
from PIL import Image

import life_engine as life
from life_viewer.editor.asking.questions import Confirm
from life_viewer.sources import Opened
from reference import cells_of, drawn

GLIDER = ".O. ..O OOO"
GLIDER_RLE = "bo$2bo$3o!"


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
    assert not app.workspace.has_quit
    app.press("Ctrl+Z", "Space")
    app.post(pygame.QUIT)
    app.settle()
    assert app.workspace.has_quit


def test_the_rule_field_takes_keys_away_from_the_field(app):
    app.drag((-9, 0), (9, 0))
    app.answer("R", "b36/s23:P10,10")
    assert str(app.session.pattern.rule) == "B36/S23:P10,10"
    assert "Dropped 9 cells" in app.notices
    app.answer("R", "nonsense")
    assert app.screen.gui.text_box.text == "nonsense"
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


def test_a_huge_pattern_is_offered_a_format_that_holds_it(launch, tmp_path):
    square = life.filled(life.Rect(0, 0, 2**30, 2**30))
    life.save(square, tmp_path / "square.mc")
    app = launch("square.mc")
    app.press("Ctrl+C", "Ctrl+Shift+O", "Ctrl+S")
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


@pytest.mark.parametrize("name", ["work.rle", "work.mc", "work.rle.gz"])
def test_a_name_typed_with_its_ending_gets_no_second_one(app, tmp_path, name):
    app.drag((0, 0))
    app.answer("Ctrl+S", name)
    assert [path.name for path in tmp_path.glob("work*")] == [name]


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


def test_a_highlighted_file_lends_only_its_name(app, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "old.rle").write_text("3o!")
    app.drag((0, 0))
    app.answer("Ctrl+S", "inner/")
    app.press("Down", "Ctrl+Up", "Enter")
    assert cells_of(life.load(tmp_path / "old.rle")) == {(0, 0)}
    app.press("Ctrl+Shift+S", "Down", "Down")
    app.choose("macrocell")
    app.press("Enter")
    assert cells_of(life.load(tmp_path / "old.mc")) == {(0, 0)}


@pytest.mark.parametrize("typed", ["inner/", "..", "~", "~/"])
def test_a_folder_typed_over_the_suggested_name_is_entered(app, tmp_path, monkeypatch, typed):
    (tmp_path / "inner").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "inner"))
    app.answer("Ctrl+S", typed)
    assert app.question.folder.samefile(Path(typed).expanduser())


def test_files_are_listed_with_their_numbers_in_order(app, tmp_path):
    names = ["guns", "2c5.rle", "10c.rle", "p.rle", "p2.rle", "P03.rle", "p10.rle", "q1.rle"]
    (tmp_path / names[0]).mkdir()
    for name in names[1:]:
        (tmp_path / name).touch()
    app.press("Ctrl+O")
    assert [row.name for row in app.question.rows] == names


def test_the_file_dialog_starts_above_a_folder_that_has_gone(launch, tmp_path):
    app = launch(folder=str(tmp_path / "gone" / "too"))
    app.press("Ctrl+O")
    assert (app.question.folder, app.question.problem) == (tmp_path, "")


def test_the_save_dialog_stays_open_in_a_read_only_folder(app, tmp_path, make_read_only):
    make_read_only(tmp_path)
    app.answer("Ctrl+S", "mine")
    assert "read-only" in app.question.problem and not (tmp_path / "mine.rle").exists()


def test_a_slow_load_does_not_change_the_pattern_under_a_dialog(launch, tmp_path):
    (tmp_path / "mine.rle").write_text("o!")
    app, may_end = launch("mine.rle"), threading.Event()
    app.editor.files.load("open", lambda: may_end.wait(30) and Opened(life.parse("3o!")))
    app.post_key("Ctrl+Shift+S")
    app.until(lambda: app.question)
    may_end.set()
    app.settle()
    app.press("Enter", "Enter")
    assert cells_of(life.load(tmp_path / "mine.rle")) == {(0, 0)}
    assert (app.cells, app.editor.files.path) == (drawn("OOO"), None)


def test_clearing_the_name_with_backspace_stays_in_the_folder(app, tmp_path):
    app.press("Ctrl+S", *["Backspace"] * 3, *["Delete"] * 4, *["Backspace"] * 2)
    assert (app.question.text, app.question.folder) == ("", tmp_path)


def test_a_held_space_does_not_answer_a_question_that_comes_up(launch, tmp_path):
    (tmp_path / "mine.rle").write_text("2o$2o!")
    app = launch("mine.rle")
    app.drag((5, 5))
    space = {"key": pygame.K_SPACE, "mod": 0, "unicode": " ", "scancode": 0}
    app.post(pygame.KEYDOWN, **space)
    app.editor.files.new()
    app.settle()
    app.post(pygame.KEYDOWN, **space)
    app.settle()
    assert isinstance(app.question, Confirm)
    assert (tmp_path / "mine.rle").read_text() == "2o$2o!"


def test_a_load_that_waits_for_the_open_dialog_gives_way_to_the_file_chosen(app, tmp_path):
    (tmp_path / "chosen.rle").write_text("2o!")
    app.drag((5, 5))
    app.press("Ctrl+O")
    app.editor.files.load("open", lambda: Opened(life.parse("3o!")))
    app.type("chosen")
    app.question.submit()
    assert app.session.jobs.wait(30)
    app.settle()
    app.settle()
    assert (app.cells, app.question) == (drawn("OO"), None)
    assert [tab.session.pattern.population for tab in app.workspace.tabs] == [1, 2]


def test_a_half_typed_rule_outlasts_a_resize(app):
    app.press("R")
    app.type("B36/")
    app.resize((1300, 700))
    app.type("S23")
    app.press("Enter")
    assert str(app.session.pattern.rule) == "B36/S23"


@pytest.mark.parametrize("chord", ["I", "Ctrl+Shift+P"])
def test_text_that_a_locked_clipboard_refuses_is_not_cut(app, monkeypatch, chord):
    def refuse(text):
        raise pygame.error("Couldn't open clipboard")

    app.press(chord)
    app.type("my words")
    field = app.screen.gui.text_box
    with monkeypatch.context() as locked:
        locked.setattr(pygame.scrap, "put_text", refuse)
        app.press("Ctrl+A", "Ctrl+C", "Ctrl+X")
    assert field.text == "my words"
    app.press("Ctrl+X")
    assert (field.text, pygame.scrap.get_text()) == ("", "my words")
