"""Building and many states, worked through the editor's actions and pointer."""

import pytest

import life_engine as life
from life_viewer import library
from life_viewer.editor.editing import commands
from life_viewer.ui.floating.context_bar import caption
from reference import cells_of, drawn, step

GLIDER = ".O. ..O OOO"
POST = """#N Marked eater
#O A. Builder
#C The glider comes in along the trail.
#C [[ ZOOM 8 ]]
x = 9, y = 7, rule = LifeHistory
$.2C2.F$.ABA$3.E.D$2B.2A!"""


def answer(desk, action, *texts):
    desk.do(action)
    question = desk.question
    question.accept(*texts)
    desk.session.questions.close(question)
    desk.settle()


def picture(desk, *rect):
    rows = desk.session.pattern.to_array(life.Rect(*rect))
    return " ".join("".join(map(str, row)) for row in rows).replace("0", ".")


def history(rows, rule="LifeHistory"):
    return life.from_array(
        [[int(c) for c in row] for row in rows.replace(".", "0").split()], 0, 0, rule
    )


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (["line"], "O.... .OO.. ...OO"),
        (["rectangle"], "OOOOO O...O OOOOO"),
        (["rectangle", "solid"], "OOOOO OOOOO OOOOO"),
        (["ellipse"], ".OOO. O...O .OOO."),
    ],
)
def test_a_shape_is_one_undo_step(desk, actions, expected):
    desk.do(*actions)
    desk.drag((0, 0), (9, 9), (4, 2))
    assert desk.cells == drawn(expected)
    desk.do("undo")
    assert not desk.cells


def test_shift_keeps_a_line_on_a_diagonal_and_esc_drops_it(desk):
    pointer, view = desk.editor.pointer, desk.editor.camera.view
    desk.do("line")
    for finish in ("stop", "line"):
        assert not desk.cells
        pointer.press(view.pixel_of(0, 0))
        pointer.shift = True
        pointer.move(view.pixel_of(5, 3))
        desk.settle()
        assert cells_of(pointer.drag.mask) == {(n, n) for n in range(5)}
        desk.do(finish)
    assert desk.cells == {(n, n) for n in range(5)}


def test_flood_invert_and_tile(desk):
    desk.open(life.from_cells(drawn("OOOO O..O OOOO")))
    desk.do("flood")
    desk.drag((1, 1))
    assert desk.cells == drawn("OOOO OOOO OOOO")
    desk.editor.selection.select(life.Rect(1, 1, 4, 2))
    desk.do("invert")
    assert desk.cells == drawn("OOOO. O...O O...O")
    desk.editor.selection.select(life.Rect(1, 1, 7, 4))
    answer(desk, "tile", "2, 1")
    assert desk.cells == drawn("OOOO.... OO..O..O OO..O..O ........ .O..O..O")


def test_tiling_with_the_clipboard_keeps_its_margins(desk):
    desk.clipboard.text = "x = 3, y = 2\n2o!"
    desk.editor.selection.select(life.Rect(0, 0, 7, 3))
    desk.do("tile_with_clipboard")
    assert desk.cells == drawn("OO.OO.O ....... OO.OO.O")


def test_drawing_with_symmetry_about_the_selection(desk):
    desk.editor.selection.select(life.Rect(0, 0, 6, 5))
    desk.do("symmetry")
    desk.choose("Two mirrors")
    desk.drag((0, 0), (1, 1))
    assert desk.cells == drawn("O....O .O..O. ...... .O..O. O....O")
    desk.drag((5, 4))
    assert desk.cells == drawn("...... .O..O. ...... .O..O.")


def test_a_selection_extends_resizes_shrinks_and_counts(desk):
    desk.open(life.from_cells(drawn(GLIDER)))
    selection, pointer, view = desk.editor.selection, desk.editor.pointer, desk.editor.camera.view
    desk.drag((1, 1), (6, 6), shift=True)
    assert caption(desk.editor)[0] == "6 × 6 · 3 cells"
    desk.drag((-3, 8), shift=True)
    assert selection.frame == (-3, 1, 10, 8)
    pointer.press(view.pixel_of(7, 1))
    pointer.move(view.pixel_of(9, -2))
    pointer.release()
    desk.settle()
    assert (selection.frame, selection.population) == ((-3, -2, 12, 11), 5)
    desk.do("shrink")
    assert selection.frame == (0, 0, 3, 3)
    assert desk.runner.snapshot.undo_label is None


@pytest.mark.parametrize("choose", ["select_all", "pick"])
def test_nudges_typed_moves_and_rewinds_add_up(desk, choose):
    desk.open(life.from_cells(drawn(GLIDER)))
    desk.do(choose)
    if choose == "pick":
        desk.drag((1, 2))
    desk.do("nudge_right", "nudge_right", "nudge_up_by_ten")
    answer(desk, "move_by", "5, 3")
    answer(desk, "retime", "-41")
    desk.do("phase_on")
    assert desk.cells == drawn(GLIDER, 7 - 10, -7 - 10)
    assert caption(desk.editor)[1] == "dx 7, dy -7 · 40 ticks back"
    desk.do("undo", "undo")
    assert desk.cells == drawn(GLIDER, 7, -7)


def test_a_nudged_ghost_waits_for_enter_until_the_pointer_leaves(desk):
    pointer, view = desk.editor.pointer, desk.editor.camera.view
    desk.clipboard.text = "3o!"
    pointer.move(view.pixel_of(1, 0))
    desk.do("paste", "nudge_down")
    pointer.move(view.pixel_of(21, 0))
    assert pointer.placement.rect == (20, 0, 3, 1)
    desk.do("nudge_down_by_ten", "nudge_left", "run")
    assert desk.cells == drawn("OOO", 19, 10) and not desk.runner.running


def test_repeating_a_picked_glider_makes_a_stream(desk):
    desk.open(life.from_cells(drawn(GLIDER)))
    desk.do("pick")
    desk.drag((1, 2))
    answer(desk, "repeat", "3", "0", "", "30")
    assert desk.cells == drawn(GLIDER) | step(drawn(GLIDER), 30) | step(drawn(GLIDER), 60)
    desk.do("clear")
    assert not desk.cells


def test_a_soup_is_one_undo_step_and_its_seed_makes_it_again(desk):
    desk.open(life.from_cells(drawn(GLIDER)).with_notes("Mine").with_generation(9))
    answer(desk, "soup_with", "16x16", "50", "", "Quarter turn")
    first = desk.session.pattern
    assert first.generation == 0 and first == first.rotate(90).shift(-1, 0)
    desk.do("soup")
    assert desk.session.pattern != first and not desk.session.pattern.clear((-8, -8, 16, 16))
    answer(desk, "soup_with", "16", "50%", first.name.split()[1], "Quarter turn")
    assert desk.session.pattern == first
    desk.do("undo", "undo", "undo")
    assert (desk.cells, desk.session.pattern.name) == (drawn(GLIDER), "Mine")
    with pytest.raises(life.PatternError, match="square"):
        answer(desk, "soup_with", "16 × 8", "50", "", "Diagonal")


def test_the_step_the_start_and_the_generation(desk):
    desk.open(life.from_cells(drawn(GLIDER)))
    answer(desk, "set_step", "46")
    desk.do("faster", "step")
    desk.do("make_start")
    desk.do("next")
    desk.do("reset")
    assert (desk.session.pattern.generation, desk.cells) == (92, step(drawn(GLIDER), 92))
    answer(desk, "set_generation", "0")
    assert (desk.session.pattern.generation, desk.cells) == (0, step(drawn(GLIDER), 92))
    desk.do("undo")
    assert desk.runner.snapshot.start == 92


def test_the_brush_paints_toggles_and_samples_states(desk):
    desk.open(history("1..6"))
    desk.do("next_state", "next_state", "next_state")
    desk.drag((0, 0), (2, 0))
    desk.drag((1, 0))
    desk.do("eyedropper")
    desk.drag((3, 0))
    desk.drag((4, 0))
    assert picture(desk, 0, 0, 5, 1) == "4.466"
    desk.do("history")
    desk.drag((0, 0))
    assert picture(desk, 0, 0, 5, 1) == "1...."


def test_one_key_shows_the_envelope_and_goes_back(desk):
    desk.open(life.from_cells(drawn("OOO", 0, 1), "B36/S23"))
    desk.do("history", "next")
    assert picture(desk, 0, 0, 3, 3) == ".1. 212 .1."
    desk.do("history")
    assert desk.session.pattern == life.from_cells(drawn("O O O", 1, 0), "B36/S23")
    assert "dropped 2 “history”" in desk.notices


def test_marks_move_turn_and_copy_with_their_cells(desk):
    desk.open(history("134 256"))
    desk.do("select_all", "turn_right", "nudge_right", "copy", "paste", "flip_y")
    desk.drag((4, 1))
    assert picture(desk, 0, 0, 5, 3) == ".2164 .5353 .6421"


def test_a_picked_object_is_its_live_cells_and_keeps_their_marks(desk):
    desk.open(history("2222 2332 2134 2222"))
    desk.do("pick")
    desk.drag((1, 1), (5, 1))
    assert desk.editor.selection.picked.identity.name == "block"
    assert picture(desk, 0, 0, 7, 3) == "2222... 2..2.33 2..4.13"


def test_a_marked_glider_is_rephased_with_no_trail(desk):
    desk.open(history(GLIDER.replace("O", "5")))
    desk.do("select_all", "phase_on", *["phase_back"] * 5)
    assert desk.session.pattern == history(GLIDER.replace("O", "5")).shift(-1, -1)


@pytest.mark.parametrize(
    ("field", "presses", "expected"),
    [("134.6", 0, "13321"), ("134.6", 1, "13321"), ("..1.4", 1, "24.23"), ("134.6", 2, "24121")],
)
def test_pasted_markers_never_kill_what_is_beneath(desk, field, presses, expected):
    desk.open(history(field))
    desk.clipboard.text = "x = 5, y = 1, rule = LifeHistory\nBDABA!"
    desk.do("paste", *["paste_mode"] * presses)
    desk.drag((2, 0))
    assert picture(desk, 0, 0, 5, 1) == expected


@pytest.mark.parametrize(
    ("rule", "expected", "words"),
    [
        ("Life", "1.1.1.", "made plain live cells of 1 “marked alive”"),
        ("LifeHistory", "12341.", "dropped 1 “second mark, dead”"),
        ("LifeSuper", "123478", ""),
    ],
)
def test_a_paste_is_converted_and_says_what_it_drops(desk, rule, expected, words):
    desk.open(life.from_cells([(0, 9)], rule))
    desk.clipboard.text = "x = 6, y = 1, rule = LifeSuper\nABCDGH!"
    desk.do("paste")
    desk.drag((3, 0))
    assert picture(desk, 0, 0, 6, 1) == expected
    assert words in desk.notices and bool(words) == bool(desk.notices)


def test_life_pasted_on_an_empty_history_field_leaves_it_so(desk):
    desk.open(life.empty("LifeHistory"))
    desk.clipboard.text = "x = 3, y = 1, rule = B3/S23\n3o!"
    desk.do("paste")
    desk.drag((1, 0))
    assert desk.session.pattern == history("111") and not desk.notices


def test_a_forum_post_goes_in_and_comes_out_whole(desk):
    desk.clipboard.text = f"[code]{POST}[/code]"
    desk.do("paste")
    desk.drag((13, -7))
    desk.do("copy")
    given, back = life.read(POST.encode()), life.read(desk.clipboard.text.encode())
    assert (back.pattern, back.frame) == (given.pattern, given.frame)
    assert len(back.pattern.state_counts()) == 6
    notes = [(p.name, p.author, p.comments) for p in (back.pattern, given.pattern)]
    assert notes[0] == notes[1]


@pytest.mark.parametrize(("field", "survivors"), [("2222", 4), ("6666", 2)])
def test_the_preview_shows_live_cells(desk, field, survivors):
    desk.open(history(field))
    desk.clipboard.text = "2o$2o!"
    desk.editor.pointer.move(desk.editor.camera.view.pixel_of(2, 2))
    desk.session.settings.change(preview_generations=1)
    desk.do("paste")
    assert desk.editor.preview.pattern.population == survivors


def test_a_nudged_selection_is_previewed(desk):
    desk.open(life.from_cells(drawn(GLIDER)))
    desk.do("select_all", "nudge_left")
    assert cells_of(desk.editor.preview.pattern) == drawn(GLIDER, 15, 16)


def test_the_rule_that_came_with_a_pattern_can_be_typed_and_pasted(desk):
    table = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"
    desk.open(history("12", life.parse_rule("Mine", sources=[table])))
    commands.set_rule(desk.editor, "Mine:T8,8")
    commands.set_rule(desk.editor, "Yours")
    desk.settle()
    assert (str(desk.session.pattern.rule), picture(desk, 0, 0, 2, 1)) == ("Mine:T8,8", "12")
    assert "unknown rule Yours" in desk.notices
    desk.clipboard.text = "x = 1, y = 1, rule = Mine\nB!"
    desk.do("paste")
    desk.drag((2, 0))
    assert picture(desk, 0, 0, 3, 1) == "122"


@pytest.mark.parametrize("others", [[], [(-20, -20)]])
def test_a_label_lands_with_its_cell(desk, others):
    desk.open(life.from_cells(others))
    desk.clipboard.text = '#C [[ LABEL 2 0 8 "end" ]]\nx = 3, y = 1, rule = B3/S23\n3o!'
    desk.do("paste")
    desk.drag((11, 7))
    [sign] = life.directions(desk.session.pattern).signs
    assert (sign.text, round(sign.x), round(sign.y)) == ("end", 12, 7)


def test_the_palette_offers_every_one_of_256_states(app):
    assert "palette" not in app.screen.panels
    app.answer("R", "23/3/256")
    palette = app.screen.panels["palette"]
    assert app.screen.field.rect.contains(palette.rect)
    app.post_drag((int(palette.rect.right) - 12, int(palette.rect.bottom) - 12))
    app.drag((5, 5))
    assert app.session.pattern.state_counts() == {255: 1}


def test_a_form_is_filled_in_from_the_keyboard(app):
    app.drag((0, 0))
    app.press("Ctrl+A", "Ctrl+D")
    for text in ("3", "2", "no"):
        app.post_text(text)
        app.press("Tab")
    app.press("Enter")
    assert "'no' is not a whole number" in app.question.problem
    app.press("Shift+Tab")
    app.post_text("-1")
    app.press("Enter")
    assert app.cells == {(0, 0), (2, -1), (4, -2)} and not app.question


def test_a_copy_of_any_size_goes_to_another_tab(desk):
    huge = history("1").painted(life.filled((0, 1, 10**9, 10**9)), 4)
    desk.open(huge)
    desk.do("copy", "new_tab", "paste")
    desk.editor.ghost.pinned = (5 * 10**8, 5 * 10**8)
    desk.do("run")
    assert len(desk.workspace.tabs) == 2 and desk.session.pattern == huge


def test_a_picked_gun_stays_whole_and_named_as_it_is_moved_and_run(desk):
    gun = library.find("gosper-glider-gun").pattern()
    desk.open(gun)
    desk.do("pick")
    desk.drag(min(cells_of(gun)))
    title = caption(desk.editor)[0]
    desk.do("nudge_down", "nudge_down")
    assert desk.session.pattern == gun.shift(0, 2)
    desk.runner.go_to(600)
    desk.settle()
    assert "gun" in title.lower() and caption(desk.editor)[0] == title


def test_a_post_among_other_cells_adds_its_words_once_and_not_its_view(desk):
    desk.open(history("11 11").with_notes("Mine", "", ["A block."]))
    desk.clipboard.text = POST
    for place in ((13, -7), (13, 9)):
        desk.do("paste")
        desk.drag(place)
    pattern = desk.session.pattern
    assert (pattern.name, life.directions(pattern).zoom) == ("Mine", None)
    assert pattern.comments == (
        "A block.",
        "Pasted: Marked eater, by A. Builder",
        "The glider comes in along the trail.",
    )


def history_of(pattern):
    return [pattern.advance(generations).population for generations in range(12)]


@pytest.mark.parametrize("rule", ["B2/S34H", "B2/S34/3H"])
def test_hexagons_turn_by_sixths_and_flip_without_changing_what_they_do(desk, rule):
    soup = life.random_fill(life.Rect(-3, 2, 9, 6), 0.5, 1).with_rule(rule).advance(1)
    desk.open(soup)
    desk.do("select_all")
    for there, back in (("turn_right", "turn_left"), ("flip_x",) * 2, ("flip_y",) * 2):
        desk.do(there)
        assert desk.session.pattern != soup
        assert history_of(desk.session.pattern) == history_of(soup)
        desk.do(back)
        assert desk.session.pattern == soup
    desk.do(*["turn_right"] * 3)
    half_turn = desk.session.pattern
    assert (half_turn.to_array() == soup.to_array()[::-1, ::-1]).all()


@pytest.mark.parametrize("corner", [(0, 0, 7, 6), (1, 0, 8, 7)])
def test_triangles_do_the_same_after_every_move_flip_and_paste(desk, corner):
    soup = life.random_fill(life.Rect(*corner), 0.6, 2).with_rule("R1,C2,S3-5,B4,NL")
    expected = history_of(soup)
    assert history_of(soup.shift(1, 0)) != expected
    desk.open(soup)
    desk.do("select_all")
    for action in ("nudge_left", "flip_x", "nudge_down", "flip_y", "turn_right"):
        desk.do(action)
        assert history_of(desk.session.pattern) == expected, action
    x, y, _, _ = before = desk.editor.selection.frame
    desk.drag((x + 3, y + 3), (x + 5, y + 4))
    assert desk.editor.selection.frame != before
    assert history_of(desk.session.pattern) == expected
    for place in ((4, 4), (4, 5)):
        desk.do("select_all", "cut", "paste")
        desk.drag(place)
        assert history_of(desk.session.pattern) == expected


@pytest.mark.parametrize("rule", ["B2/S34H", "R1,C2,S3-5,B4,NL"])
@pytest.mark.parametrize("corner", [-1, 0])
def test_each_tile_of_hexagons_or_triangles_does_what_the_first_does(desk, rule, corner):
    soup = life.random_fill(life.Rect(0, 0, 7, 5), 0.6, 2).with_rule(rule)
    desk.open(soup)
    desk.do("copy")
    area = life.Rect(corner, 0, 130, 130)
    desk.editor.selection.select(area)
    answer(desk, "tile", "60")
    assert history_of(desk.session.pattern) == [4 * count for count in history_of(soup)]
    desk.clipboard.text = life.to_text(soup, frame=life.Rect(0, 0, 67, 65))
    desk.do("tile_with_clipboard")
    assert history_of(desk.session.pattern) == [4 * count for count in history_of(soup)]


def test_the_symmetries_offered_are_those_of_the_rules_cells(desk):
    desk.open(life.empty("B2/S34H"))
    desk.do("symmetry")
    assert "Quarter turn" not in [choice.label for choice in desk.question.choices]
    desk.choose("Sixth of a turn")
    desk.drag((1, 0))
    assert desk.cells == {(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)}
    commands.set_rule(desk.editor, "Life")
    desk.settle()
    assert desk.editor.pointer.brush.kaleidoscope is None


def test_escape_puts_the_eyedropper_away(desk):
    desk.open(life.empty("WireWorld"))
    desk.do("eyedropper", "stop")
    desk.drag((1, 0))
    assert desk.cells == {(1, 0)}


@pytest.mark.parametrize(("scale", "handle"), [(1, None), (2, (1, 1))])
def test_a_handle_is_reached_from_further_in_a_larger_interface(launch, scale, handle):
    app = launch(interface_scale=scale)
    app.resize((1700, 1300))
    app.press("Ctrl+N")
    app.drag((-4, -4), (3, 3), shift=True)
    x, y = app.at((3.5, 3.5))
    app.post_move((x + 10, y + 10))
    app.settle()
    assert app.editor.pointer.handle == handle


def test_a_ghost_keeps_its_words_when_it_snaps(desk):
    desk.open(history("11 11"))
    desk.clipboard.text = POST
    desk.do("paste")
    desk.editor.ghost.pin(history("111").shift(20, 20))
    desk.drag((0, 0))
    assert "The glider comes in along the trail." in desk.session.pattern.comments


@pytest.mark.parametrize("is_empty", [True, False])
def test_only_an_empty_field_zooms_out_for_a_large_ghost(desk, is_empty):
    desk.open(life.from_cells([] if is_empty else [(0, 0)]))
    desk.clipboard.text = "o3000bo!"
    desk.do("paste")
    view = desk.editor.camera.view
    assert (3002 * view.scale <= view.width) == is_empty
