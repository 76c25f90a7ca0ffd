"""Several patterns in one window."""

import gc
import weakref

import pygame

import life_engine as life
from desk import Desk
from life_viewer.recovery import abandoned
from reference import cells_of, drawn, step
from small_budget import in_16_megabytes

GLIDER = drawn(".O. ..O OOO")


def rows(folder, *lengths):
    """A file for each length, holding a row of so many cells."""
    for length in lengths:
        (folder / f"{length}.rle").write_text(f"{length}o!")
    return [f"{length}.rle" for length in lengths]


def names(user):
    return [tab.files.name for tab in user.workspace.tabs]


def test_each_tab_has_its_own_pattern_rule_view_selection_and_undo(desk):
    desk.drag((0, 0), (2, 0))
    desk.do("next", "select_all")
    view = desk.editor.camera.view
    desk.do("new_tab")
    assert (desk.cells, desk.editor.selection.frame) == (set(), None)
    desk.runner.set_rule("B36/S23")
    desk.drag((5, 5))
    desk.do("zoom_out", "undo", "undo", "redo", "next_tab")
    assert (desk.cells, desk.session.pattern.rule) == (drawn("O O O", 1, -1), life.LIFE)
    assert (desk.editor.camera.view, desk.editor.selection.frame) == (view, (1, -1, 1, 3))
    desk.do("undo", "previous_tab")
    first, second = (tab.session.pattern for tab in desk.workspace.tabs)
    assert (cells_of(first), str(second.rule)) == (drawn("OOO"), "B36/S23")


def test_several_sources_open_in_tabs_and_a_bad_one_stops_none(desk, tmp_path):
    desk.workspace.start("glider", "missing.rle", *rows(tmp_path, 1, 2))
    desk.settle()
    assert names(desk) == ["Glider", "1.rle", "2.rle"]
    assert "missing.rle" in desk.notices and desk.cells == drawn("OO")


def test_a_file_that_is_open_comes_to_the_front_and_keeps_its_edits(desk, tmp_path):
    desk.workspace.start(*rows(tmp_path, 1, 2))
    desk.settle()
    desk.drag((2, 0))
    for length in (1, 2):
        (tmp_path / f"{length}.rle").write_text("10o!")
        desk.editor.files.open_path(tmp_path / f"{length}.rle")
        desk.settle()
        assert len(desk.cells) == {1: 10, 2: 3}[length]
    assert names(desk) == ["1.rle", "2.rle"]


def test_browsing_reuses_a_tab_unless_it_holds_work(desk):
    for text in ("o!", "2o!"):
        desk.clipboard.text = text
        desk.do("open_clipboard")
    desk.drag((2, 0))
    desk.do("open_clipboard")
    assert desk.question is None
    assert [tab.session.pattern.population for tab in desk.workspace.tabs] == [3, 2]


def test_a_duplicate_has_the_timeline_but_not_the_file(desk, tmp_path):
    life.save(life.from_cells(GLIDER), tmp_path / "ship.rle")
    desk.workspace.start("ship.rle")
    desk.settle()
    desk.do("next")
    desk.drag((9, 9))
    desk.do("next", "duplicate_tab")
    assert (names(desk), desk.editor.files.path) == (["ship.rle", "ship.rle (copy)"], None)
    desk.do("back")
    assert desk.cells == step(GLIDER) | {(9, 9)}
    desk.do("back", "next_tab")
    assert desk.cells == step(GLIDER, 2)


def test_closing_asks_about_work_and_the_last_tab_leaves_an_empty_one(desk, tmp_path):
    desk.workspace.start(*rows(tmp_path, 1, 2))
    desk.settle()
    desk.drag((2, 0))
    desk.do("close_tab")
    desk.choose("Cancel")
    desk.do("close_tab")
    desk.choose("Save")
    assert names(desk) == ["1.rle"] and life.load(tmp_path / "2.rle").population == 3
    desk.drag((2, 0))
    desk.do("close_tab")
    desk.choose("Don’t save")
    assert (names(desk), desk.cells, abandoned()) == (["Untitled"], set(), [])


def test_quitting_asks_about_each_tab_with_work_and_cancel_keeps_all(desk, tmp_path):
    desk.workspace.start(*rows(tmp_path, 1, 2, 3))
    desk.settle()
    for _ in range(2):
        desk.drag((0, 1))
        desk.do("next_tab")
    desk.do("quit")
    for name, answer in (("1.rle", "Don’t save"), ("3.rle", "Cancel")):
        assert desk.editor.files.name == name and name in desk.question.message
        desk.choose(answer)
    assert [tab.files.holds_work for tab in desk.workspace.tabs] == [True, False, True]
    desk.do("quit")
    desk.choose("Save")
    assert not desk.workspace.has_quit
    desk.choose("Don’t save")
    assert desk.workspace.has_quit
    assert [life.load(tmp_path / name).population for name in names(desk)] == [2, 2, 3]


def test_a_closed_tab_lets_go_of_its_patterns_at_once(desk):
    desk.do("new_tab", "new_tab")
    assert names(desk) == ["Untitled", "Untitled 2", "Untitled 3"]
    desk.open(life.from_cells(GLIDER))
    start = weakref.ref(desk.session.pattern)
    desk.do("next")
    gc.disable()
    try:
        desk.do("close_tab")
        assert start() is None
    finally:
        gc.enable()


def test_a_run_waits_while_its_tab_is_out_of_sight(desk):
    desk.open(life.from_cells(GLIDER))
    first = desk.runner
    desk.do("run", "new_tab")
    assert not first.running
    desk.do("close_tab")
    assert first.running


def test_a_copy_too_large_for_text_pastes_in_another_tab(desk):
    square = life.filled(life.Rect(0, 0, 2**28, 2**28))
    desk.open(square)
    desk.do("copy")
    desk.do("new_tab")
    desk.do("paste")
    desk.drag((0, 0))
    assert desk.session.pattern.population == 2**56


def test_the_last_launchs_files_reopen_where_they_were(own_folders, tmp_path):
    life.save(life.from_cells(GLIDER), tmp_path / "ship.rle")
    last = Desk()
    last.workspace.start("ship.rle", *rows(tmp_path, 1, 2))
    last.settle()
    last.do("next_tab")
    last.runner.go_to(400)
    last.editor.camera.show(view := last.editor.camera.view.centre_on(100, 2**31 - 1))
    last.settle()
    last.workspace.close()
    Desk().workspace.close()  # a launch with no files
    (tmp_path / "1.rle").unlink()
    desk = Desk()
    desk.do("reopen")
    assert names(desk) == ["ship.rle", "2.rle"] and "1.rle" in desk.notices
    assert (desk.cells, desk.editor.camera.view) == (step(GLIDER, 400), view)
    desk.workspace.close()


def test_the_strip_shows_only_with_several_tabs_and_takes_clicks(app, tmp_path):
    def point(index, side="center"):
        strip = app.screen.panels["tabs"]
        rect = strip.places()[app.workspace.tabs[index]].move(strip.rect.topleft)
        return getattr(rect.inflate(-20, 0), side)

    alone = app.screen.field.rect
    for name in rows(tmp_path, 1, 2, 3):
        app.post(pygame.DROPFILE, file=str(tmp_path / name))
    app.settle()
    app.post_drag(point(0), point(2))
    app.settle()
    assert (names(app), app.cells) == (["2.rle", "3.rle", "1.rle"], {(0, 0)})
    app.drag((1, 0))
    app.click(app.screen.toolbar.buttons["undo"].rect.center)
    assert app.cells == {(0, 0)}
    app.click(point(1, "midright"))
    app.post_drag(point(1), button=pygame.BUTTON_MIDDLE)
    app.settle()
    assert names(app) == ["2.rle"]
    assert "tabs" not in app.screen.panels and app.screen.field.rect == alone


def test_the_tab_in_front_shows_among_twenty(launch, tmp_path):
    app = launch(rows(tmp_path, *range(1, 21)))
    for chord in ("Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+Shift+Tab"):
        app.press(chord)
        assert app.editor in app.screen.panels["tabs"].places()
    assert len(app.workspace.tabs) == 20 and len(app.cells) == 19


def fill_twenty_tabs():
    desk = Desk()
    try:
        for number in range(20):
            desk.do(*["new_tab"] * bool(number))
            desk.open(life.from_cells([(number, -5)]))
        # Each fill takes about a tenth of the heap, and stays in the undo history.
        for seed in range(15):
            soup = life.random_fill(life.Rect(0, 0, 2200, 2200), 0.5, seed)
            desk.runner.edit(lambda _, soup=soup: soup)
            desk.settle()
            assert desk.session.pattern == soup
            if not seed:
                for tab in desk.workspace.tabs[:-1]:
                    tab.session.runner.edit(lambda pattern: pattern.shift(0, 1))
        assert "the oldest undo steps were dropped" in desk.notices
        for number, tab in enumerate(desk.workspace.tabs[:-1]):
            desk.workspace.show(tab)
            assert desk.cells == {(number, -4)}
            desk.do("undo")
            assert desk.cells == {(number, -5)}
    finally:
        desk.workspace.close()


def test_a_greedy_tab_gives_up_its_own_undo_and_not_that_of_nineteen_others(own_folders):
    in_16_megabytes(fill_twenty_tabs)


def test_a_fit_makes_way_for_the_row_of_tabs(launch, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.rle").write_text("2o$2o23$2o$2o!")
    app = launch(["a.rle", "b.rle"])
    for _ in "ab":
        app.press("Ctrl+Tab")
        view = app.editor.camera.view
        assert view.zoom == view.fit(app.session.pattern.bounds).zoom
