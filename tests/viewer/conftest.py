"""Fixtures for the tests of the window and the command line."""

import os
from pathlib import Path

import pytest

from desk import Desk
from driver import Driver


@pytest.fixture
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("INFINITE_LIFE_HOME", str(tmp_path / ".home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def desk(own_folders):
    desk = Desk()
    yield desk
    desk.workspace.close()


@pytest.fixture
def launch(own_folders, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    drivers = []

    def launch(source=None, **settings):
        drivers.append(Driver(source, **{"window_size": (1000, 700)} | settings))
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.close()


@pytest.fixture
def app(launch):
    """An empty field round the origin."""
    driver = launch()
    driver.press("Ctrl+N")
    return driver


@pytest.fixture
def make_read_only(monkeypatch):
    """Permissions do not bind root, whom the tests may run as, so the answer is put in instead."""

    def make_read_only(path):
        access = os.access
        monkeypatch.setattr(
            os, "access", lambda at, how: Path(at).resolve() != path and access(at, how)
        )

    return make_read_only
