"""The user's scripts, each really run in its process. The examples are those of the docs."""

import re
import textwrap
import time
from pathlib import Path

import pytest
from filelock import FileLock

import life_engine as life
from life_viewer.editor.filing.scripts import script_choices
from life_viewer.storage import scripts_folder
from reference import cells_of, drawn, step

GLIDER = drawn(".O. ..O OOO", 5, 7)
PAGE = (Path(__file__).parents[2] / "docs/scripts.md").read_text(encoding="utf-8")
EXAMPLES = {code.split('"""')[1]: code for code in re.findall(r"```python\n(.*?)```", PAGE, re.S)}


@pytest.fixture
def desk(desk):
    scripts_folder().mkdir(parents=True)
    desk.open(life.from_cells(GLIDER))
    desk.do("select_all")
    return desk


def start(desk, code):
    (scripts_folder() / "copy.py").write_text(code, encoding="utf-8")
    [choice] = script_choices(desk.editor)
    choice.act()


def body(text):
    return "def run(tab):\n" + textwrap.indent(textwrap.dedent(text).strip(), "    ")


def until(desk, condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, desk.notices
        time.sleep(0.005)
        desk.workspace.update(0)


def test_each_example_has_a_test():
    assert all(Path(__file__).read_text(encoding="utf-8").count(name) for name in EXAMPLES)


def test_a_script_is_one_undo_step_and_is_read_afresh(desk):
    start(desk, EXAMPLES["Copy the selection to the right"])
    desk.settle()
    assert desk.cells == GLIDER | drawn(".O. ..O OOO", 8, 7)
    (scripts_folder() / "copy.py").write_text(EXAMPLES["Move the pattern to the origin"])
    desk.do("undo", "script_again")
    assert (desk.cells, desk.editor.selection.frame) == (drawn(".O. ..O OOO"), (0, 0, 3, 3))
    desk.do("undo")
    assert (desk.cells, desk.editor.selection.frame) == (GLIDER, (5, 7, 3, 3))


@pytest.mark.parametrize("answer", ["31", None])
def test_a_script_asks_and_cancelling_stops_it(desk, answer):
    start(desk, EXAMPLES["Make a stream of the selected ship"])
    until(desk, lambda: desk.question)
    assert desk.question.text == "30"
    if answer:
        desk.question.accept(answer)
    desk.session.questions.close(desk.question)
    until(desk, lambda: not desk.runner.busy)
    assert desk.cells == set().union(*(step(GLIDER, 31 * n) for n in range(10 if answer else 1)))


def test_a_script_opens_a_tab(desk):
    start(desk, EXAMPLES["Open the most fertile of 50 soups"])
    desk.settle()
    first, second = desk.workspace.tabs
    assert (cells_of(first.session.pattern), first.files.holds_work) == (GLIDER, False)
    assert (second.files.name, second.files.holds_work) == ("Fertile soup", True)
    assert f"It has {len(step(desk.cells, 100))} cells" in desk.notices


@pytest.mark.parametrize(
    ("last_line", "notice"),
    [
        ("print('noise'); input()", "copy.py, line 4: EOFError"),
        ("tab.pattern.rotate(45)", "copy.py, line 4: a pattern turns by multiples of 90"),
        ("tab.patern = None", "copy.py, line 4: AttributeError"),
        ("import _shared; _shared.fail()", "_shared.py, line 2: ZeroDivisionError"),
        ("if", "copy.py, line 4: SyntaxError"),
        ("import os; os._exit(3)", "copy.py crashed"),
    ],
)
def test_an_error_names_its_place_and_changes_nothing(desk, last_line, notice):
    (scripts_folder() / "_shared.py").write_text("def fail():\n    1 / 0")
    start(desk, body(f"tab.pattern = tab.pattern.shift(1, 1)\ntab.open(tab.pattern)\n{last_line}"))
    desk.settle()
    assert notice in desk.notices
    assert (desk.cells, desk.runner.snapshot.undo_label) == (GLIDER, None)
    assert len(desk.workspace.tabs) == 1


def test_esc_ends_a_script_that_heeds_nothing(desk):
    stubborn = """
        import filelock
        with filelock.FileLock("alive.lock"):
            tab.say("begun")
            while True:
                try:
                    sum(range(10**12))
                except BaseException:
                    pass
    """
    start(desk, body(stubborn))
    until(desk, lambda: "begun" in desk.notices)
    desk.do("stop")
    assert "Cancelled" in desk.notices
    with FileLock(scripts_folder() / "alive.lock", timeout=10):
        desk.drag((0, 0))
    assert desk.cells == GLIDER | {(0, 0)}


def test_a_script_keeps_states_and_finds_the_windows_rules(desk, tmp_path, monkeypatch):
    monkeypatch.setattr("life_engine.rules.folders._added", [])
    table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2"
    (tmp_path / "Mine.rule").write_text(f"@RULE Mine\n@TABLE\n{table}\n")
    life.add_rule_folder(tmp_path)
    desk.open(life.from_cells([(0, 0)]))
    start(desk, body("tab.pattern = tab.pattern.with_rule('Mine').advance(1)"))
    desk.settle()
    pattern = desk.session.pattern
    assert (str(pattern.rule), pattern.state_counts(), pattern.generation) == ("Mine", {2: 1}, 1)


def test_nothing_runs_but_the_script_chosen(desk, tmp_path):
    telltale = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for name in ("numpy.py", "pickle.py", "ship.py"):
        (tmp_path / name).write_text(telltale)
    (scripts_folder() / "b.py").write_text(f'"""Another\n\nMore words"""\n{telltale}')
    (scripts_folder() / "a.py").write_text(
        body("import life_engine\ntab.say(life_engine.memory_budget())")
    )
    choices = script_choices(desk.editor)
    assert [choice.label for choice in choices] == ["a", "Another"]
    choices[0].act()
    desk.settle()
    assert desk.notices == str(life.memory_budget()) and not (tmp_path / "ran").exists()


def test_quitting_offers_to_stop_a_script_that_never_ends(desk):
    start(desk, body("import time\ntab.say('begun')\ntime.sleep(600)"))
    until(desk, lambda: "begun" in desk.notices and desk.session.slow_job)
    desk.workspace.quit()
    assert "“copy” is still at work" in desk.question.message
    desk.choose("Quit anyway")
    assert desk.workspace.has_quit
