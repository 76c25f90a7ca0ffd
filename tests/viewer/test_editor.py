"""The editor's model, with no window."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.actions import ACTIONS
from life_viewer.editor.cells.piece import Piece
from life_viewer.editor.editing import clipboard
from life_viewer.editor.editing.tools import Tool
from life_viewer.editor.moving.graph import Graph
from reference import cells_of, drawn, step, wrap

GLIDER = ".O. ..O OOO"


def pattern_of(cells, rule="B3/S23"):
    return life.from_cells(sorted(cells)).with_rule(rule)


def test_the_model_does_not_import_pygame():
    check = "import sys, life_viewer.editor.actions; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@given(
    st.sampled_from([0, -3, 2**31 - 2]),
    st.integers(1, 6),
    st.integers(1, 6),
    st.randoms(use_true_random=False),
)
def test_a_piece_turns_and_flips_inside_its_frame(corner, width, height, random):
    local = {(x, y) for x in range(width) for y in range(height) if random.random() < 0.5}

    def placed(cells, rect):
        return {(wrap(rect.x + x), wrap(rect.y + y)) for x, y in cells}

    rect = life.Rect(corner, corner, width, height)
    piece = Piece.of(pattern_of(placed(local, rect)), rect)
    turned = piece.turned(90)
    assert cells_of(turned.cells) == placed({(height - 1 - y, x) for x, y in local}, turned.rect)
    assert turned.turned(-90) == piece == turned.turned(90).turned(90).turned(90)
    assert cells_of(piece.flipped("x").cells) == placed(
        {(width - 1 - x, y) for x, y in local}, rect
    )
    assert cells_of(piece.flipped("y").cells) == placed(
        {(x, height - 1 - y) for x, y in local}, rect
    )


def test_advancing_a_tight_selection_does_not_clip_it(desk):
    blinker = drawn("OOO", -10, 0)
    desk.open(pattern_of(drawn(GLIDER) | blinker))
    desk.drag((0, 0), (2, 2), shift=True)
    desk.do(*["phase_on"] * 9)
    assert desk.cells == step(drawn(GLIDER), 9) | blinker
    assert desk.session.pattern.generation == 0


def test_a_selection_passes_over_other_cells_without_taking_them(desk):
    block = drawn("OO OO", 10, 0)
    desk.open(pattern_of(drawn(GLIDER) | block))
    desk.drag((0, 0), (2, 2), shift=True)
    desk.drag((1, 1), (11, 1))
    desk.drag((11, 1), (21, 1))
    assert desk.cells == drawn(GLIDER, 20, 0) | block


def test_esc_puts_a_dragged_selection_back(desk):
    desk.open(pattern_of(drawn(GLIDER)))
    desk.do("select_all")
    pointer, view = desk.editor.pointer, desk.editor.camera.view
    pointer.press(view.pixel_of(1, 1))
    pointer.move(view.pixel_of(9, 9))
    desk.do("stop")
    assert desk.cells == drawn(GLIDER) and pointer.placement is None


def test_a_selection_can_be_wider_than_half_the_torus(desk):
    camera = desk.editor.camera
    camera.zoom(-80)
    side = camera.view.field_pixels
    desk.editor.pointer.press((10, 10), shift=True)
    desk.editor.pointer.move((10 + side * 3 // 4, 20))
    assert desk.editor.selection.frame.width == 3 * 2**30 + 1


@pytest.mark.parametrize(
    ("presses", "expected"), [(0, "OOOO .O.."), (1, ".OOO .O.."), (2, "O.OO .O..")]
)
def test_paste_modes(desk, presses, expected):
    desk.open(pattern_of(drawn("OO.O")))
    desk.clipboard.text = "obo$bo!"
    desk.do("paste", *["paste_mode"] * presses)
    desk.drag((1, 1))
    assert desk.cells == drawn(expected)


def test_cut_gives_other_programs_plain_rle_and_pastes_back(desk):
    desk.open(pattern_of(drawn(GLIDER, 5, 5) | {(0, 0)}))
    desk.drag((4, 4), (8, 8), shift=True)
    desk.do("cut", "paste")
    assert desk.clipboard.text.split() == "x = 5, y = 5, rule = B3/S23 $2bo$3bo$b3o!".split()  # noqa: SIM905
    assert desk.cells == {(0, 0)}
    desk.drag((21, 21))
    assert desk.cells == drawn(GLIDER, 20, 20) | {(0, 0)}


def test_a_huge_copy_stays_inside_and_still_pastes(desk):
    huge = life.filled(life.Rect(0, 0, 10**6, 10**6))
    desk.open(huge)
    desk.do("select_all", "cut")
    assert len(desk.clipboard.text) < clipboard.MOST_BYTES
    assert "too many for other programs" in desk.notices
    desk.do("paste", "turn_left")
    desk.drag((0, 0))
    assert desk.session.pattern == huge.shift(-500_000, -500_000)


def test_a_paste_brings_its_rule_only_to_an_empty_field(desk):
    desk.clipboard.text = "x = 3, y = 1, rule = B36/S23\n3o!"
    desk.do("paste")
    desk.drag((0, 0))
    assert str(desk.session.pattern.rule) == "B36/S23"
    desk.clipboard.text = "x = 3, y = 1, rule = B2/S\n3o!"
    desk.do("paste")
    desk.drag((0, 5))
    assert str(desk.session.pattern.rule) == "B36/S23"
    assert "B2/S" in desk.notices


@pytest.mark.parametrize(("header", "rule"), [(", rule = B3/S23", "B3/S23"), ("", "B2/S34H")])
def test_a_stated_rule_counts_even_if_it_is_life(desk, header, rule):
    desk.open(life.empty("B2/S34H"))
    desk.clipboard.text = f"x = 3, y = 1{header}\n3o!"
    desk.do("paste")
    desk.drag((0, 0))
    assert str(desk.session.pattern.rule) == rule


def test_margins_survive_the_clipboards_text(desk):
    desk.open(pattern_of(drawn("OO OO")))
    desk.drag((-5, -6), (7, 7), shift=True)
    desk.do("copy")
    assert "x = 13, y = 14" in desk.clipboard.text
    desk.clipboard.text = "x = 10, y = 10\n4$4b2o$4b2o!"
    desk.do("paste")
    assert desk.editor.pointer.placement.rect[2:] == (10, 10)


def test_reading_the_field_leaves_a_jump_going(desk):
    desk.open(life.random_fill(life.Rect(0, 0, 64, 64), 0.3, seed=1, rule="B2/S"))
    jump = desk.runner.go_to(10**9)
    for name in ("select_all", "copy", "paste", "turn_left"):
        ACTIONS[name].perform(desk.editor)
    assert desk.editor.selection.read("look").result(60)
    assert desk.editor.pointer.placement and not jump.done()


def test_undo_and_redo_bring_the_selection_along(desk):
    desk.open(pattern_of(drawn(GLIDER)))
    desk.do("select_all")
    desk.drag((1, 1), (11, 1))
    desk.do("select_none", "undo")
    assert desk.editor.selection.frame == (0, 0, 3, 3)
    desk.do("redo")
    assert desk.editor.selection.frame == (10, 0, 3, 3)


def test_a_cut_is_not_lost_when_another_program_holds_the_clipboard(desk):
    def refuse(text):
        raise OSError("another program is using the clipboard")

    desk.open(pattern_of(drawn(GLIDER)))
    desk.clipboard.put_text = refuse
    desk.do("select_all", "cut")
    assert not desk.cells and "this window only" in desk.notices
    desk.do("paste")
    desk.drag((1, 1))
    assert desk.cells == drawn(GLIDER)


def test_the_pencil_draws_in_a_selection(desk):
    desk.drag((0, 0), (9, 9), shift=True)
    desk.drag((4, 4))
    assert desk.cells == {(4, 4)}
    desk.drag((4, 4), (5, 4))
    assert desk.cells == {(5, 4)}
    desk.do("draw")
    desk.drag((3, 6), (5, 6))
    assert desk.cells == {(5, 4)} | drawn("OOO", 3, 6)
    assert desk.editor.selection.frame == (1, 0, 10, 10)


def test_cells_pasted_outside_a_bounded_grid_are_counted(desk):
    desk.open(life.empty().with_rule("B3/S23:P10,10"))
    desk.clipboard.text = "14o!"
    desk.do("paste")
    desk.drag((0, 0))
    assert desk.cells == drawn("O" * 10, -5, 0)
    assert "Dropped 4 cells" in desk.notices


def test_clear_outside_and_random_fill(desk):
    desk.open(pattern_of(drawn(GLIDER) | {(-20, 0)}))
    desk.drag((0, 0), (39, 24), shift=True)
    desk.do("clear_outside")
    assert desk.cells == drawn(GLIDER)
    desk.do("fill_with")
    desk.question.accept("80%")
    desk.settle()
    assert desk.cells <= drawn(f"{'O' * 40} " * 25)
    assert 700 < len(desk.cells) < 900


def test_an_object_that_is_destroyed_is_let_go(desk):
    desk.open(pattern_of(drawn(GLIDER) | drawn("OO OO", 8, 8)))
    desk.editor.pointer.tool = Tool.PICK
    desk.drag((1, 2))
    desk.do("lock")
    desk.runner.go_to(200)
    desk.settle()
    assert desk.editor.selection.selected is None and not desk.editor.camera.locked


@pytest.mark.parametrize(
    ("text", "cell"),
    [("3,-4", (3, -4)), ("(1,000, −2e3)", (1000, -2000)), ("2^32 7", (0, 7)), ("5 , 6", (5, 6))],
)
def test_coordinates_as_people_type_them(desk, text, cell):
    desk.do("jump")
    desk.question.accept(text)
    assert desk.editor.camera.view.centre == cell


def test_keep_fitting_follows_a_ship(desk):
    desk.open(pattern_of(drawn(GLIDER)))
    desk.do("keep_fitting")
    desk.runner.go_to(4000)
    desk.settle()
    assert desk.editor.camera.view.centre == (1001, 1001)


def test_the_graph_is_exact_at_any_length(desk):
    desk.open(pattern_of(drawn(GLIDER)))
    desk.runner.go_to(10**400)
    desk.settle()
    graph = Graph(desk.runner.snapshot, 501, 40, logarithmic=True)
    assert [graph.generation_at(x) for x in (-5, 250, 500)] == [0, 10**400 // 2, 10**400]
    assert graph.sample_near(500) == (10**400, 5)


@pytest.mark.parametrize(
    ("number", "text"), [(1204, "1,204"), (10**30, "1e30"), (10**400 - 1, "9.999e399")]
)
def test_large_numbers_are_shortened(number, text):
    assert wording.count(number) == text


@pytest.mark.parametrize("action", ["flip_x", "clear"])
def test_comments_written_while_an_object_is_held_outlast_its_next_edit(desk, action):
    desk.open(pattern_of(drawn(GLIDER)))
    desk.do("pick")
    desk.drag((1, 2))
    desk.runner.edit(lambda pattern: pattern.with_notes("Mine", "Me", "New"))
    desk.do(action)
    pattern = desk.session.pattern
    assert desk.cells != drawn(GLIDER)
    assert (pattern.name, pattern.author, pattern.comments) == ("Mine", "Me", ("New",))


@pytest.mark.parametrize(("grid", "steps"), [("T10,10", 40), ("P30,30", 12), ("K300*,301", 12)])
def test_a_ship_goes_back_in_phase_whole_on_a_bounded_grid(desk, grid, steps):
    desk.open(pattern_of(drawn(GLIDER), f"B3/S23:{grid}"))
    desk.do("select_all")
    for back in range(1, steps + 1):
        desk.do("phase_back")
        assert len(desk.cells) == 5
        assert cells_of(desk.session.pattern.advance(back)) == drawn(GLIDER)


def test_a_ship_is_not_moved_back_through_a_wall(desk):
    desk.open(pattern_of(drawn(GLIDER), "B3/S23:P8,8"))
    desk.do("select_all", *["phase_back"] * 24)
    assert len(desk.cells) == 5 and "edge" in desk.notices


def test_reset_says_when_it_drops_edits(desk):
    desk.drag((0, 0), (2, 0))
    desk.do("next")
    desk.do("reset")
    assert not desk.notices
    desk.do("next")
    desk.drag((9, 9))
    desk.do("reset")
    assert desk.cells == drawn("OOO") and "undo" in desk.notices
