"""Find, the parts list, collisions, snap and trace, as the editor offers them."""

import pytest

import life_engine as life
from life_viewer import library
from life_viewer.editor.cells.shapes import first_cell
from life_viewer.editor.circuits.finder import Finder
from life_viewer.editor.circuits.lists import Lister
from life_viewer.editor.circuits.snapper import Snapper
from life_viewer.editor.circuits.tracer import SignalTracer
from life_viewer.field.marks import Box, Plate
from machines import BLOCK_PART, EATER, GLIDER, SNARK
from reference import cells_of, drawn

EATERS = [EATER, EATER.rotate(90).shift(300, 0), EATER.flip("x").shift(0, 500)]
FIELD = EATERS[0] | EATERS[1] | EATERS[2] | BLOCK_PART.shift(20, 0) | GLIDER.shift(40, 40)
AROUND_EATER = life.Rect(-2, -2, 12, 8)


def select(desk, rect):
    desk.editor.selection.select(rect)
    desk.settle()


def centre(desk):
    view = desk.editor.camera.view
    return view.cell_at(view.width // 2, view.height // 2)


@pytest.fixture
def finder(desk):
    desk.open(FIELD)
    select(desk, AROUND_EATER)
    desk.do("find_copies")
    return Finder.of(desk.editor)


def test_copies_are_counted_marked_and_visited_in_turn(desk, finder):
    assert finder.found.count == 3
    assert finder.found.mask == EATERS[0] | EATERS[1] | EATERS[2]
    for action, number in (("next_copy", 0), ("next_copy", 1), ("previous_copy", 0)):
        desk.do(action)
        assert EATERS[number].bounds.contains(*centre(desk))
    desk.do("previous_copy")
    assert {mark.rect for mark in finder.marks() if isinstance(mark, Box)} == {EATERS[2].bounds}


def test_the_count_follows_edits_until_esc(desk, finder):
    desk.do("clear")
    assert (finder.found.count, finder.is_current) == (2, True)
    desk.do("undo")
    assert finder.found.count == 3
    desk.do("stop")
    assert (finder.found, list(finder.marks())) == (None, [])


def test_a_change_to_one_copy_is_made_to_all_and_undone_at_once(desk, finder):
    extra = BLOCK_PART.shift(7, 1)
    desk.runner.edit(lambda pattern: pattern | extra, "draw")
    desk.do("replace_with_selection")
    others = extra.rotate(90).shift(300, 0) | extra.flip("x").shift(0, 500)
    assert desk.session.pattern == FIELD | extra | others
    desk.do("undo")
    assert desk.session.pattern == FIELD | extra


def test_the_clipboard_is_centred_on_each_copy(desk, finder):
    desk.clipboard.text = "2o$2o!"
    desk.do("replace_with_clipboard")
    blocks = drawn("OO OO", 1, 1) | drawn("OO OO", 298, 1) | drawn("OO OO", -2, 501)
    assert desk.cells == blocks | cells_of(BLOCK_PART.shift(20, 0) | GLIDER.shift(40, 40))
    assert "Replaced 3 copies" in desk.notices


def test_deleting_leaves_the_rest(desk, finder):
    desk.do("delete_copies")
    assert desk.session.pattern == BLOCK_PART.shift(20, 0) | GLIDER.shift(40, 40)


def test_a_click_on_a_part_visits_its_copies(desk):
    desk.open(FIELD)
    desk.do("list_parts")
    lister = Lister.of(desk.editor)
    rows = lister.listing.rows
    assert [(row.title, row.figure) for row in rows] == [
        ("Eater 1", "3"),
        ("Block", "1"),
        ("Glider", "1"),
    ]
    for eater in EATERS:
        rows[0].choose()
        desk.settle()
        assert eater.bounds.contains(*centre(desk))
    select(desk, life.Rect(-5, -5, 30, 30))
    desk.do("list_parts")
    assert lister.listing.text == "1  Block\n1  Eater 1"
    desk.do("clear")
    assert lister.is_stale


@pytest.mark.parametrize(
    ("field", "outcomes"), [(BLOCK_PART, 4), (GLIDER, 22), (GLIDER | BLOCK_PART.shift(20, 0), 4)]
)
def test_an_outcome_can_be_placed(desk, field, outcomes):
    desk.open(field)
    desk.do("select_all", "collide")
    rows = Lister.of(desk.editor).listing.rows
    assert len(rows) == outcomes
    desk.open(life.empty())
    next(row for row in rows if row.title == "4 × beehive").choose()
    desk.settle()
    desk.editor.ghost.land((500, 500))
    desk.settle()
    assert life.census(desk.session.pattern) == {"xs6_696": 4}


def test_picking_a_piece_of_a_snark_takes_the_snark(desk, monkeypatch):
    monkeypatch.setattr(library, "parts", lambda: (SNARK, BLOCK_PART))
    snark = SNARK.rotate(90)
    desk.open(snark | BLOCK_PART.shift(40, 0))
    selection = desk.editor.selection
    for match in life.find(snark, BLOCK_PART):
        selection.pick(match.place.x, match.place.y, 3)
        desk.settle()
        assert (selection.picked.identity.name, selection.picked.pattern) == ("Snark", snark)
    selection.pick(40, 0, 3)
    desk.settle()
    assert selection.picked.identity.name == "block"


def hold(desk, part, cell):
    desk.editor.camera.centre_on(*cell, fly=False)
    desk.editor.pointer.move(desk.editor.camera.view.pixel_of(*cell))
    desk.editor.ghost.stamp(part.name, lambda: part)
    desk.settle()


def test_snap_steps_through_the_places_and_lands_the_one_shown(desk):
    desk.open(GLIDER)
    hold(desk, SNARK, (40, 44))
    snapper, shown = Snapper.of(desk.editor), []
    for action in ("snap", "snap", "snap_back"):
        desk.do(action)
        shown.append(snapper.fit.pattern)
    assert shown[0] == shown[2] != shown[1]
    [label] = snapper.marks()
    assert label.text.startswith("It sends the glider")
    desk.editor.ghost.land(desk.editor.pointer.cell)
    desk.settle()
    assert desk.session.pattern == GLIDER | shown[0]
    assert (desk.session.pattern.advance(600) - shown[0]).population == 5
    assert not list(snapper.marks())


def test_snap_says_when_no_ship_comes(desk):
    desk.open(GLIDER)
    hold(desk, EATER, (-40, -44))
    desk.do("snap")
    assert "no ship passes" in desk.notices.lower()


def test_the_camera_stays_with_a_traced_glider_until_it_is_taken(desk):
    shuttle = life.parse("2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!")
    desk.open(shuttle)
    desk.editor.selection.pick(17, 4, 3)
    desk.do("trace")
    tracer = SignalTracer.of(desk.editor)
    desk.editor.camera.zoom(4)
    desk.settle()
    assert [mark.text for mark in tracer.marks() if isinstance(mark, Plate)] == ["30", "30"]
    for generation in (6000, 6030):
        desk.runner.go_to(generation)
        desk.settle()
        [glider] = life.find(desk.session.pattern, GLIDER)
        assert glider.place.contains(*centre(desk))
    desk.editor.camera.pan(300, 0)
    desk.settle()
    assert not tracer.is_following
    desk.runner.edit(lambda pattern: pattern | BLOCK_PART.shift(90, 90), "draw")
    desk.settle()
    assert tracer.is_stale


def test_the_cards_show_together_and_go_with_esc(app):
    app.runner.replace(FIELD)
    app.settle()
    app.editor.selection.pick(41, 41, 3)
    app.settle()
    app.press("Ctrl+Shift+F", "W", "Shift+F9")
    cards = [app.screen.panels[role] for role in ("copies", "trace", "listing")]
    assert all(card.rect.collideobjects(cards, key=lambda c: c.rect) is card for card in cards)
    rows = cards[2].list
    app.click(rows.row_rect(1).move(rows.rect.topleft).center)
    assert app.editor.ghost.label == "Beehive"
    app.press("Esc", "Esc")
    assert not {"copies", "trace", "listing"} & app.screen.panels.keys()


@pytest.mark.parametrize("generation", [0, 20, 100, 115])
def test_a_picked_gun_has_its_name_from_the_library(desk, generation):
    desk.open(library.opening().pattern().advance(generation))
    desk.editor.selection.pick(*first_cell(desk.session.pattern), 2)
    desk.settle()
    found = desk.editor.selection.picked.identity
    assert (found.name, found.period) == ("Gosper glider gun", 30)
