"""Opening, saving and leaving a pattern in the editor, with no window."""

import threading

import life_engine as life
from life_viewer.editor.session import FILES
from reference import cells_of, drawn

GLIDER = ".O. ..O OOO"


def test_a_file_whose_cells_were_dropped_is_not_overwritten_unasked(desk, tmp_path):
    text = "#CXRLE Pos=0,0\nx = 5, y = 1, rule = B3/S23:P4,4\n5o!"
    (tmp_path / "wide.rle").write_text(text)
    desk.workspace.start("wide.rle")
    desk.settle()
    assert "dropped" in desk.notices
    desk.do("save")
    assert (tmp_path / "wide.rle").read_text() == text
    desk.choose("Overwrite")
    assert cells_of(life.load(tmp_path / "wide.rle")) == desk.cells
    assert not life.read(tmp_path / "wide.rle").lossy


def test_new_waits_for_a_save_that_works(desk, tmp_path):
    (tmp_path / "gone").mkdir()
    (tmp_path / "gone" / "a.rle").write_text("o!")
    desk.workspace.start("gone/a.rle")
    desk.settle()
    desk.drag((2, 0))
    (tmp_path / "gone").rename(tmp_path / "away")
    desk.do("new")
    desk.choose("Save")
    assert desk.cells == {(0, 0), (2, 0)} and "a.rle" in desk.notices
    (tmp_path / "away").rename(tmp_path / "gone")
    desk.do("new")
    desk.choose("Save")
    assert desk.cells == set()
    assert cells_of(life.load(tmp_path / "gone" / "a.rle")) == {(0, 0), (2, 0)}


def test_saving_as_a_file_opens_does_not_write_it_over_the_last_one(desk, tmp_path):
    (tmp_path / "last.rle").write_text("o!")
    (tmp_path / "next.rle").write_text("3o!")
    desk.workspace.start("last.rle")
    desk.settle()
    desk.editor.files.open_path(tmp_path / "next.rle")
    assert desk.session.jobs.wait(30)
    desk.workspace.update(0)
    assert desk.runner.wait(30) and desk.cells == drawn("OOO")
    desk.do("save")
    assert (tmp_path / "last.rle").read_text() == "o!"


def test_the_question_says_when_saving_would_miss_later_edits(desk):
    desk.open(life.from_cells(drawn(GLIDER)))
    desk.do("next")
    desk.drag((9, 9))
    desk.do("quit")
    assert "later" not in desk.question.message
    desk.choose("Cancel")
    desk.do("back")
    desk.do("quit")
    assert "later on the timeline, at generation 1" in desk.question.message


def test_saving_during_a_slow_save_as_leaves_the_first_file_alone(desk, tmp_path):
    (tmp_path / "first.rle").write_text("o!")
    desk.workspace.start("first.rle")
    desk.settle()
    desk.drag((1, 0))
    desk.do("save_as")
    may_end = threading.Event()
    desk.session.jobs.start("a slow disk", lambda: may_end.wait(30), lane=FILES)
    desk.question.type("second.rle")
    desk.question.submit()
    desk.editor.files.save()
    may_end.set()
    desk.settle()
    assert (tmp_path / "first.rle").read_text() == "o!"
    assert desk.editor.files.path == tmp_path / "second.rle"
    assert cells_of(life.load(tmp_path / "second.rle")) == drawn("OO")


def test_what_another_window_has_saved_is_not_overwritten_unasked(desk, tmp_path):
    shared = tmp_path / "shared.rle"
    shared.write_text("o!")
    desk.workspace.start("shared.rle")
    desk.settle()
    for cell in ((1, 0), (2, 0)):
        desk.drag(cell)
        desk.do("save")
        assert desk.question is None
    shared.write_text("9o!")
    desk.do("save")
    assert "changed" in desk.question.message and shared.read_text() == "9o!"
    desk.choose("Overwrite")
    assert cells_of(life.load(shared)) == drawn("OOO")


def test_the_question_says_when_saving_would_keep_only_what_a_drawing_became(desk):
    desk.drag((0, 0), (9, 0))
    desk.do("quit")
    assert "run on" not in desk.question.message
    desk.choose("Cancel")
    desk.do("next")
    desk.do("quit")
    assert "run on" in desk.question.message and "generation 0" in desk.question.message


def test_leaving_a_pattern_rewound_to_before_its_save_asks_first(desk, tmp_path):
    (tmp_path / "design.rle").write_text("5o!")
    desk.workspace.start("design.rle")
    desk.settle()
    for action in ("next", "save", "reset", "new"):
        desk.do(action)
    assert "saved at generation 1" in desk.question.message
    desk.choose("Save")
    assert cells_of(life.load(tmp_path / "design.rle")) == drawn("OOOOO")
    assert (desk.question, desk.cells) == (None, set())
