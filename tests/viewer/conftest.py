"""Fixtures for the tests that drive the whole app."""

import pytest

from driver import Driver


@pytest.fixture
def launch(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("INFINITE_LIFE_HOME", str(tmp_path / ".home"))
    monkeypatch.chdir(tmp_path)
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
