"""What a kill leaves, and what the next launch makes of it."""

import json
import random
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

import life_engine as life
from desk import Desk
from life_viewer import recovery
from life_viewer.settings import Settings
from reference import cells_of, drawn, step

GLIDER = drawn(".O. ..O OOO")
STORED = Path(__file__).parent / "stored"

WINDOW = """
import time
import life_engine as life
from desk import Desk

desk = Desk()
desk.workspace.start("mine.rle")
desk.settle()
desk.drag((9, 9))
while True:
    desk.workspace.update(0)
    time.sleep(0.01)
"""


@pytest.fixture(autouse=True)
def home(own_folders, tmp_path, monkeypatch):
    for pause in ("SECONDS_BETWEEN_WRITES", "REST_PER_SECOND_OF_WRITING"):
        monkeypatch.setattr(recovery, pause, 0)
    monkeypatch.setattr(recovery, "SECONDS_FOR_EARLIER_EDITS", 60)
    return tmp_path / ".home"


@pytest.fixture
def relaunch(home, monkeypatch):
    """Gives a new window what a kill at this moment would leave, and restores it."""
    desks = []

    def relaunch(source=home):
        elsewhere = home.with_name(f"home{len(desks)}")
        shutil.copytree(source, elsewhere, ignore=shutil.ignore_patterns("*.lock", ".*"))
        with monkeypatch.context() as patch:
            patch.setenv("INFINITE_LIFE_HOME", str(elsewhere))
            desks.append(desk := Desk())
            desk.workspace.start()
            desk.settle()
            if desk.question:
                desk.choose("Restore")
        return desk

    yield relaunch
    for desk in desks:
        desk.workspace.close()


def rest(desk):
    """Until the copies are up to date."""
    for _ in range(3):
        desk.settle()
        assert all(tab.files.recovery._jobs.wait(30) for tab in desk.workspace.tabs)


def cells_at(desk, generation):
    desk.runner.go_to(generation)
    desk.settle()
    assert desk.session.pattern.generation == generation
    return desk.cells


def test_an_undone_edit_is_not_kept_in_place_of_a_later_one(desk, home, relaunch):
    block = drawn("OO OO")
    desk.open(life.from_cells(block))
    cells_at(desk, 100)
    desk.drag((5, 0), (9, 0))
    cells_at(desk, 50)
    desk.drag((0, 9))
    rest(desk)
    desk.do("undo")
    rest(desk)
    [copy] = home.glob("recovery/*/pattern.mc")
    assert cells_of(life.load(copy)) == block | drawn("OOOOO", 5, 0)
    restored = relaunch()
    assert restored.cells == block | drawn("OOOOO", 5, 0)
    assert cells_at(restored, 50) == block


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_after_any_history_leaves_the_whole_timeline(desk, home, relaunch, seed):
    """The model is a list of (edits by generation, generation shown), with a place in it."""
    choose = random.Random(seed)
    desk.open(life.from_cells(GLIDER))
    history, place = [({0: GLIDER}, 0)], 0

    def expected(edits, generation):
        last = max(each for each in edits if each <= generation)
        return step(edits[last], generation - last)

    for _ in range(25):
        edits, now = history[place]
        kind = choose.choice(["edit", "edit", "jump", "jump", "undo", "undo", "redo", "reset"])
        if kind == "edit":
            block = drawn("OO OO", choose.randrange(10**6) * 8, -50)
            desk.runner.edit(lambda pattern, block=block: pattern | life.from_cells(block))
            earlier = {generation: cells for generation, cells in edits.items() if generation < now}
            state = earlier | {now: expected(edits, now) | block}, now
        elif kind == "jump":
            state = edits, choose.choice([each for each in range(12) if each != now])
            desk.runner.go_to(state[1])
        elif kind == "reset" and now:
            desk.runner.reset()
            state = {0: edits[0]}, 0
        else:
            desk.runner.redo() if kind == "redo" else desk.runner.undo()
            place = min(place + 1, len(history) - 1) if kind == "redo" else max(place - 1, 0)
            state = None
        if state:
            history[place + 1 :], place = [state], place + 1
        desk.settle()
        if choose.random() < 0.5:  # otherwise the next change comes before the copy is whole
            continue
        rest(desk)
        edits, now = history[place]
        if edits == {0: GLIDER}:
            assert not list(home.glob("recovery/*"))
            continue
        restored = relaunch()
        assert restored.session.pattern.generation == max(now, *edits)
        for generation in (max(now, *edits), now, *edits):
            assert cells_at(restored, generation) == expected(edits, generation)


def test_only_a_killed_windows_work_is_offered_back(desk, home, tmp_path):
    pattern = life.from_cells(GLIDER, "B36/S23").with_generation(10**30).with_notes(name="Mine")
    life.save(pattern, tmp_path / "mine.rle")
    desk.drag((0, 0))
    rest(desk)
    code = f"import sys; sys.path.append({str(STORED.parents[1])!r})\n{WINDOW}"
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as window:
        try:
            deadline = time.monotonic() + 120
            while not any("mine" in file.read_text() for file in home.glob("*/*/state.json")):
                assert time.monotonic() < deadline and window.poll() is None
                time.sleep(0.02)
            assert recovery.abandoned() == []
        finally:
            window.kill()
    desk.workspace.start("glider")
    desk.settle()
    assert "mine.rle" in desk.question.message and recovery.abandoned() == []
    desk.choose("Later")
    desk.do("restore")
    desk.choose("Restore")
    desk.workspace.show(desk.workspace.tab_of(tmp_path / "mine.rle"))
    pattern = desk.session.pattern
    assert desk.cells == GLIDER | {(9, 9)}
    assert (pattern.generation, str(pattern.rule), pattern.name) == (10**30, "B36/S23", "Mine")
    rest(desk)
    assert len(list(home.glob("recovery/*/pattern.mc"))) == 2


def test_every_tab_comes_back_with_its_view(desk, relaunch):
    views = {}
    for length in (1, 2, 3):
        desk.do("new_tab")
        desk.drag((1, 0), (length, 0))
        desk.editor.camera.show(desk.editor.camera.view.centre_on(100 * length, 0))
        desk.do("next", "back")
        desk.drag((100 * length, 0))
        views[length + 1] = desk.editor.camera.view
    rest(desk)
    tabs = relaunch().workspace.tabs
    assert {tab.session.pattern.population: tab.camera.view for tab in tabs} == views
    assert all(tab.files.holds_work for tab in tabs)
    assert {tab.files.name for tab in tabs} == {"Untitled 2", "Untitled 3", "Untitled 4"}


@pytest.mark.parametrize(
    ("damaged", "start", "end"), [("later.mc", 0, 4), ("pattern.mc", 8, 8), ("earlier/*", 4, 8)]
)
def test_what_is_intact_is_restored_and_the_copy_stays(desk, home, relaunch, damaged, start, end):
    desk.open(life.from_cells(GLIDER))
    cells_at(desk, 4)
    desk.drag((9, 0), (9, 2))
    cells_at(desk, 8)
    rest(desk)
    [file] = home.glob(f"recovery/*/{damaged}")
    file.write_text("[M2]\n9 9 9")
    restored = relaunch()
    assert restored.cells == step(GLIDER, end) | drawn("O O O", 9, 0)
    assert restored.runner.snapshot.start == start and "Only a part" in restored.notices
    rest(restored)
    assert len(list(home.parent.glob("home0/recovery/*/pattern.mc"))) == 2


@pytest.mark.parametrize("rule", ["LifeHistory", "345/2/4", "WireWorld", "Mine"])
def test_many_states_come_back_with_their_rule(desk, relaunch, tmp_path, rule):
    table = "n_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,3\n3,0,0,0,0,2"
    (tmp_path / "Mine.rule").write_text(f"@RULE Mine\n@TABLE\n{table}\n")
    (tmp_path / "states.rle").write_text(f"x = 7, y = 1, rule = {rule}\nA.B.3C!")
    desk.workspace.start("states.rle")
    desk.settle()
    desk.runner.edit(lambda pattern: pattern | pattern.shift(0, 5))
    desk.settle()
    edited = desk.session.pattern
    assert edited.state_counts() == {1: 2, 2: 2, 3: 6}
    desk.do("next")
    rest(desk)
    (tmp_path / "Mine.rule").unlink()
    restored = relaunch()
    assert restored.session.pattern == desk.session.pattern != edited
    restored.do("reset")
    assert restored.session.pattern == edited


def test_work_that_fills_a_small_budget_is_restored_under_it():
    def in_a_process(*lines):
        start = (
            f"import os, sys; sys.path.append({str(STORED.parents[1])!r})",
            "import life_engine as life; life.set_memory_budget(32)",
            "from desk import Desk; desk = Desk()",
        )
        end = "print(desk.session.pattern.population, desk.notices, flush=True); os._exit(0)"
        command = [sys.executable, "-c", "\n".join((*start, *lines, end))]
        return subprocess.check_output(command, text=True, timeout=300).splitlines()[-1]

    lost = in_a_process(
        "desk.runner.edit(lambda _: life.random_fill(life.Rect(0, 0, 3500, 3500), 0.5, seed=1))",
        "desk.settle()",
        "while not desk.editor.files.recovery._copied: desk.settle()",
    )
    restored = in_a_process("desk.workspace.start()", "desk.settle()", "desk.choose('Restore')")
    assert restored == lost and int(restored) > 6_000_000


def test_saving_removes_the_copy_and_rewinding_before_the_save_makes_one(desk, home, tmp_path):
    (tmp_path / "design.rle").write_text("4o!")
    desk.workspace.start("design.rle")
    desk.settle()
    desk.drag((4, 0))
    rest(desk)
    assert list(home.glob("recovery/*/pattern.mc"))
    desk.do("save")
    rest(desk)
    assert not list(home.glob("recovery/*"))
    for action in ("next", "save", "reset"):
        desk.do(action)
    rest(desk)
    [copy] = home.glob("recovery/*/*.mc")
    assert cells_of(life.load(copy)) == drawn("OOOOO")


def test_damaged_recovery_files_do_not_stop_a_launch(desk, home):
    for name in ("empty", "damaged"):
        (home / "recovery" / name).mkdir(parents=True)
    state = {"version": 1, "view": 3, "path": [], "earlier": ["../x", 7]}
    (home / "recovery/damaged/state.json").write_text(json.dumps(state))
    (home / "recovery/damaged/pattern.mc").write_text("[M2]\n9 9 9")
    [work] = recovery.abandoned()
    assert (work.path, work.view) == (None, None)
    with pytest.raises(life.PatternError, match=r"pattern\.mc"):
        work.load()
    work.discard()
    assert list((home / "recovery").iterdir()) == []


def test_a_folder_that_cannot_be_written_gives_a_notice(desk, home):
    home.mkdir(exist_ok=True)
    (home / "recovery").write_text("a file, not a folder")
    desk.drag((0, 0))
    rest(desk)
    assert "cannot be kept safe" in desk.notices and recovery.abandoned() == []


def test_what_version_0_1_0_stored_opens_whole(relaunch):
    desk = relaunch(STORED / "0.1.0")
    file = "/tmp/patterns/replicator.rle"
    assert replace(desk.editor.settings, last_tabs=()) == Settings(
        theme="light",
        activity=True,
        grid=False,
        motion=False,  # as the tests set it
        library_open=False,
        timeline_open=False,
        log_graph=True,
        interface_scale=1.25,
        window_size=(1100, 800),
        fill_density=0.25,
        preview_generations=256,
        folder="/tmp/patterns",
        recent=(file,),
    )
    pattern, view = desk.session.pattern, desk.editor.camera.view
    edited = life.parse("2b3o$bo2bo$o3bo$o2bo$3o!").with_rule("B36/S23").advance(12)
    edited |= life.from_cells(drawn("OOO", 20, 0), edited.rule)
    assert (pattern, pattern.generation) == (edited.advance(8), 20)
    assert (pattern.name, pattern.author) == ("Replicator", "Nathan Thompson")
    assert pattern.comments == ("Café notes",)
    assert (desk.editor.files.path, view.centre, view.zoom) == (Path(file).absolute(), (2, 2), 2)
    desk.do("reset")
    assert (desk.session.pattern, desk.session.pattern.generation) == (edited, 12)
