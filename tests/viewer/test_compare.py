"""Comparing a tab with another, or with its own past."""

import pygame
import pytest

import life_engine as life
from life_viewer.editor.analysis.compare import Comparison
from reference import cells_of, drawn, step

SEED = drawn(".OO OO. .O.")


def coloured(user):
    found = Comparison.of(user.editor).differences
    assert found.here is user.session.pattern
    return cells_of(found.only_here), cells_of(found.only_there)


def apart(here, there):
    return here - there, there - here


def go_to(desk, generation):
    desk.runner.go_to(generation)
    desk.settle()


def test_an_edit_is_compared_with_its_absence_forward_and_back(desk):
    desk.open(life.from_cells(SEED))
    desk.do("compare_past")
    assert "no edit" in desk.notices
    go_to(desk, 10)
    desk.drag((3, 0), (4, 0), (5, 0))
    go_to(desk, 15)
    desk.do("compare_past")
    edited = step(SEED, 10) | drawn("OOO", 3, 0)
    for generation in (15, 40, 39, 10):
        go_to(desk, generation)
        assert coloured(desk) == apart(step(edited, generation - 10), step(SEED, generation))
    go_to(desk, 3)
    assert coloured(desk) == (set(), set())
    desk.drag((20, 20))
    assert coloured(desk) == ({(20, 20)}, set())


def test_another_tab_runs_under_its_own_rule_with_its_own_edits(desk):
    desk.open(life.from_cells(SEED))
    desk.do("duplicate_tab")
    go_to(desk, 5)
    desk.runner.set_rule("B2/S")
    desk.do("next_tab", "compare_tab")
    assert coloured(desk) == (set(), set())
    go_to(desk, 8)
    there = cells_of(life.from_cells(step(SEED, 5), "B2/S").advance(3))
    assert coloured(desk) == apart(step(SEED, 8), there)
    other = desk.workspace.tabs[1]
    assert other.session.pattern.generation == 5
    desk.workspace.close_tab(other)
    desk.settle()
    desk.choose("Don’t save")
    assert Comparison.of(desk.editor).other is None and "has ended" in desk.notices


def test_a_tab_that_starts_later_is_compared_from_its_start(desk):
    desk.open(life.from_cells(SEED).with_generation(10**20))
    desk.do("new_tab")
    desk.open(life.from_cells(SEED | {(9, 9)}))
    desk.do("compare_tab")
    assert coloured(desk) == ({(9, 9)}, set())
    go_to(desk, 7)
    assert coloured(desk) == (set(), set())


@pytest.mark.parametrize(
    ("rule", "only_here"), [("WireWorld", {(1, 0), (2, 0), (4, 0)}), ("LifeHistory", {(4, 0)})]
)
def test_states_are_compared_but_markers_are_not(desk, rule, only_here):
    desk.open(life.parse(f"x = 5, y = 1, rule = {rule}\nA.AC!"))
    desk.do("new_tab")
    desk.open(life.parse(f"x = 5, y = 1, rule = {rule}\nABC.A!"))
    desk.do("compare_tab")
    assert coloured(desk) == (only_here, {(3, 0)})


def test_the_window_colours_the_differences_and_the_card_ends_it(app):
    def colour_at(cell):
        return app.display.surface.get_at(app.at(cell))

    app.drag((0, 0), (2, 0))
    app.press("Ctrl+Shift+D")
    for cell in ((0, 0), (4, 0)):
        app.drag(cell)
    app.post_move((0, 0))
    plain = [colour_at((x, 0)) for x in (0, 1, 4)]
    app.press("Shift+D")
    app.until(lambda: Comparison.of(app.editor).differences)
    app.settle()
    inks = {name: pygame.Color(code) for name, code in app.screen.look.colours.items()}
    assert [colour_at((x, 0)) for x in (0, 1, 4)] == [inks["selection"], plain[1], inks["preview"]]
    app.click(app.screen.panels["compare"].buttons["stop_comparing"].rect.center)
    assert [colour_at((x, 0)) for x in (0, 1, 4)] == plain and "compare" not in app.screen.panels
