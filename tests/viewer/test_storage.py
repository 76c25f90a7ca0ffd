"""Settings and crash recovery."""

import json
import shutil
import subprocess
import sys
import time

import pytest

import life_engine as life
from life_viewer.field import View
from life_viewer.recovery import Recovery, abandoned
from life_viewer.settings import Settings, SettingsFile
from reference import cells_of, drawn, step

GLIDER = drawn(".O. ..O OOO", 2**31 - 2, 7)
VIEW = View(640, 480, -3).centre_on(12345, -9)

WINDOW = f"""
import pathlib, time
import life_engine as life
from life_viewer.field import View
from life_viewer.recovery import Recovery

pattern = life.from_cells({GLIDER}, "B36/S23").with_generation(10**30).with_notes(name="Mine")
runner, recovery = life.Runner(life.empty()), Recovery()
runner.replace(pattern, unsaved=True)
while True:
    recovery.update(runner.snapshot, pathlib.Path("mine.rle"), {VIEW})
    time.sleep(0.01)
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("INFINITE_LIFE_HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def edited():
    runner = life.Runner(life.empty())
    runner.edit(lambda _: life.from_cells(GLIDER))
    runner.wait()
    yield runner
    runner.close()


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def copies(home):
    return [path for path in home.glob("recovery/*/state.json") if "view" in path.read_text()]


def copied_generation(home):
    return [life.load(path).generation for path in home.glob("recovery/*/later.mc")]


def test_two_windows_keep_each_others_settings(tmp_path):
    first, second = SettingsFile(), SettingsFile()
    odd_name = tmp_path / "caf\udce9.rle"
    first.change(theme="light", window_size=(900, 700))
    first.remember(tmp_path / "a.rle")
    first.close()
    second.change(grid=False)
    second.remember(odd_name)
    second.close()
    assert SettingsFile().values == Settings(
        theme="light",
        window_size=(900, 700),
        grid=False,
        folder=str(tmp_path),
        recent=(str(odd_name), str(tmp_path / "a.rle")),
    )


@pytest.mark.parametrize(
    "damage", [b"", b"\xff\xfe\0", b"[1]", b'{"version": 1, "th', b"[" * 10**5], ids=len
)
def test_damaged_settings_give_the_defaults_and_are_mended(home, damage):
    (home / "settings.json").write_bytes(damage)
    settings = SettingsFile()
    assert settings.values == Settings()
    settings.change(grid=False)
    settings.close()
    assert SettingsFile().values == Settings(grid=False)


def test_an_unusable_field_does_not_spoil_the_others(home):
    unusable = {"theme": "pink", "window_size": [0], "recent": [3], "folder": "\0", "activity": 1}
    record = unusable | {"version": 1, "grid": False, "fill_density": float("nan")}
    (home / "settings.json").write_text(json.dumps(record))
    assert SettingsFile().values == Settings(grid=False)


def test_settings_from_a_later_version_are_left_alone(home):
    (home / "settings.json").write_text(text := '{"version": 2, "grid": false}')
    settings = SettingsFile()
    settings.change(theme="light")
    settings.close()
    assert settings.values == Settings(theme="light")
    assert (home / "settings.json").read_text() == text


def test_a_folder_that_cannot_be_written_gives_a_notice(home, edited):
    home.rmdir()
    home.write_text("a file, not a folder")
    settings, recovery = SettingsFile(), Recovery()
    settings.change(grid=False)
    assert "Settings cannot be kept" in until(settings.poll)[0].text
    assert until(lambda: recovery.update(edited.snapshot, None, VIEW))[0].is_error
    assert abandoned() == []
    settings.close()
    recovery.close()


def test_only_a_killed_windows_work_is_offered_back(home, tmp_path, edited):
    living = Recovery()
    with subprocess.Popen([sys.executable, "-c", WINDOW], cwd=tmp_path) as window:
        try:
            until(lambda: living.update(edited.snapshot, None, VIEW) or len(copies(home)) == 2)
            assert abandoned() == []
        finally:
            window.kill()
    [work] = abandoned()
    assert abandoned() == []
    pattern = work.load()
    assert cells_of(pattern) == GLIDER
    assert (pattern.generation, str(pattern.rule), pattern.name) == (10**30, "B36/S23", "Mine")
    assert (work.path, work.view) == (tmp_path / "mine.rle", VIEW)
    living.adopt(work)
    assert len(copies(home)) == 2
    until(lambda: living.update(edited.snapshot, None, VIEW) or len(copies(home)) == 1)
    living.close()
    assert list((home / "recovery").iterdir()) == []


def test_a_drawing_that_was_run_can_be_rewound_after_recovery(home, edited):
    recovery = Recovery()
    for generation in (8, 40):
        edited.go_to(generation)
        edited.wait()
        until(
            lambda: (
                recovery.update(edited.snapshot, None, VIEW)
                or (
                    copied_generation(home) == [edited.snapshot.pattern.generation] and copies(home)
                )
            )
        )
    shutil.copytree(next(home.glob("recovery/*/later.mc")).parent, home / "recovery/killed")
    [work] = abandoned()
    edited.replace(work.load(), origin=work.load_origin(), unsaved=True)
    edited.wait()
    assert cells_of(edited.snapshot.pattern) == step(GLIDER, 40)
    edited.reset()
    edited.wait()
    assert (cells_of(edited.snapshot.pattern), edited.snapshot.unsaved) == (GLIDER, True)
    recovery.close()


def test_rewinding_past_an_unsaved_edit_keeps_its_copy(home, edited, monkeypatch):
    monkeypatch.setattr("life_viewer.recovery.SECONDS_BETWEEN_WRITES", 0)
    monkeypatch.setattr("life_viewer.recovery.REST_PER_SECOND_OF_WRITING", 0)
    recovery = Recovery()
    edited.go_to(8)
    edited.wait()
    edited.edit(lambda pattern: pattern | life.from_cells([(0, 0)]))
    edited.wait()
    until(lambda: recovery.update(edited.snapshot, None, VIEW) or copies(home))
    edited.step_back()
    edited.wait()
    for _ in range(30):
        recovery.update(edited.snapshot, None, VIEW)
        time.sleep(0.01)
    [copy] = home.glob("recovery/*/pattern.mc")
    assert cells_of(life.load(copy)) == step(GLIDER, 8) | {(0, 0)}
    recovery.close()


def test_an_edit_is_copied_even_if_the_window_is_rewound_at_once(home, edited):
    recovery = Recovery()
    recovery.update(edited.snapshot, None, VIEW)
    edited.go_to(8)
    edited.wait()
    edited.edit(lambda pattern: pattern | life.from_cells([(0, 0)]))
    edited.wait()
    recovery.update(edited.snapshot, None, VIEW)  # too soon after the first copy for another
    edited.step_back()
    edited.wait()

    def has_the_edit():
        recovery.update(edited.snapshot, None, VIEW)
        copied = [cells_of(life.load(copy)) for copy in home.glob("recovery/*/pattern.mc")]
        return copied == [step(GLIDER, 8) | {(0, 0)}]

    until(has_the_edit)
    recovery.close()


def test_saving_removes_the_copy(home, edited):
    recovery = Recovery()
    until(lambda: recovery.update(edited.snapshot, None, VIEW) or copies(home))
    edited.mark_saved(edited.snapshot)
    until(lambda: recovery.update(edited.snapshot, None, VIEW) or not any(home.glob("*/*")))
    recovery.close()


def test_damaged_recovery_files_do_not_stop_a_launch(home):
    for name in ("empty", "damaged"):
        (home / "recovery" / name).mkdir(parents=True)
    (home / "recovery/damaged/state.json").write_text('{"version": 1, "view": 3, "path": []}')
    (home / "recovery/damaged/pattern.mc").write_text("[M2]\n9 9 9")
    [work] = abandoned()
    assert (work.path, work.view) == (None, None)
    with pytest.raises(life.PatternError):
        work.load()
    work.discard()
    assert list((home / "recovery").iterdir()) == []
