"""Settings."""

import json
import time

import pytest

from life_viewer.settings import Settings, SettingsFile


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("INFINITE_LIFE_HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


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


def test_a_folder_that_cannot_be_written_gives_a_notice(home):
    home.rmdir()
    home.write_text("a file, not a folder")
    settings = SettingsFile()
    settings.change(grid=False)
    assert "Settings cannot be kept" in until(settings.poll)[0].text
    settings.close()
