"""Every figure that a description claims is read from it here, and checked."""

import re

import pytest

import life_engine as life
from life_viewer import library
from reference import cells_of, step

LATE = 20_000


def claims(expression):
    found = [(entry, re.search(expression, entry.description)) for entry in library.entries()]
    return [pytest.param(entry, *match.groups(), id=entry.name) for entry, match in found if match]


def at_corner(cells):
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return {(x - left, y - top) for x, y in cells}


def test_every_entry_is_consistent_and_makes_a_checked_claim():
    openings = {
        "oscillators": "Period",
        "spaceships": "Period",
        "guns": "Fires",
        "puffers": "Gains",
        "methuselahs": "Settles",
        "growth": ("Has t^2", "Grows with", "Gains"),
    }
    assert len(library.entries()) >= 40
    assert {entry.kind for entry in library.entries()} == set(library.KINDS)
    for entry in library.entries():
        pattern = entry.pattern()
        assert (pattern.name, pattern.author) == (entry.name, entry.author)
        assert pattern.bounds[2:] == (entry.width, entry.height)
        assert all(library.find(name) is entry for name in (entry.name, *entry.aliases))
        if entry.kind == "still lifes":
            assert step(cells_of(pattern)) == cells_of(pattern)
        else:
            assert entry.description.startswith(openings[entry.kind])


@pytest.mark.parametrize(("entry", "period", "speed"), claims(r"^Period (\d+)(?:, speed (.*?))?\."))
def test_period_and_speed(entry, period, speed):
    start = cells_of(entry.pattern())
    cells, generation = step(start), 1
    while at_corner(cells) != at_corner(start) and generation <= int(period):
        cells, generation = step(cells), generation + 1
    assert generation == int(period)
    identity = life.identify(entry.pattern())
    assert cells == {(x + identity.dx, y + identity.dy) for x, y in start}
    assert (identity.period, identity.speed) == (int(period), speed)
    assert identity.name == "unknown" or entry.answers_to(identity.name)


@pytest.mark.parametrize(("entry", "interval"), claims(r"^Fires a glider every (\d+) gen"))
def test_guns(entry, interval):
    gun = entry.pattern()
    home = gun.bounds.grow(20)
    early, late = gun.advance(10 * int(interval)), gun.advance(30 * int(interval))
    assert late.crop(home) == early.crop(home)
    assert life.census(late - early) == {"xq4_153": 20}


@pytest.mark.parametrize(
    ("entry", "cells", "period", "slowness", "heading"),
    claims(r"^Gains (\d+) cells every (\d+) generations(?:, at speed c/(\d+) (\w+))?"),
)
def test_linear_growth(entry, cells, period, slowness, heading):
    early = entry.pattern().advance(LATE)
    for laps in (1, 2, 7):
        assert early.advance(laps * int(period)).population == early.population + laps * int(cells)
    if slowness:
        # The front travels: most of what one period adds, the next adds again farther on.
        distance = int(period) // int(slowness)
        added = early.advance(int(period)) - early
        added_next = early.advance(2 * int(period)) - early.advance(int(period))
        steps = [(1, 0), (0, 1)] if heading == "orthogonal" else [(1, 1), (1, -1)]
        assert any(
            (added.shift(dx * d, dy * d) & added_next).population >= int(cells)
            for dx, dy in steps
            for d in (distance, -distance)
        )


@pytest.mark.parametrize(("entry", "end", "cells"), claims(r"at generation (\d+) with (\d+) cells"))
def test_lifespans(entry, end, cells):
    assert life.identify(entry.pattern()).settles_at == int(end)
    assert entry.pattern().advance(int(end)).population == int(cells)


@pytest.mark.parametrize(("entry", "constant"), claims(r"^Has t\^2/4 \+ 9\.5t \+ (\d+) cells"))
def test_spacefillers(entry, constant):
    for t in (4, 8, 100, 2**20):
        assert entry.pattern().advance(t).population == t * t // 4 + 19 * t // 2 + int(constant)


@pytest.mark.parametrize(("entry", "_"), claims("^Grows with the (square) of time"))
def test_breeders(entry, _):
    early = entry.pattern().advance(2**15)
    assert early.advance(2**15).population / early.population == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("glider", "Glider"),
        ("Gosper glider gun", "Gosper glider gun"),
        ("gosper-glider-gun", "Gosper glider gun"),
        ("koks_galaxy", "Kok's galaxy"),
        ("locomotive", "Puffer train"),
        (" VIRUS ", "Spacefiller"),
    ],
)
def test_names_are_forgiving(typed, name):
    assert library.find(typed).name == name


@pytest.mark.parametrize("typed", ["", "-", "glider.rle", "glide"])
def test_other_text_is_not_a_name(typed):
    assert library.find(typed) is None


def test_search():
    assert library.search("") == list(library.entries())
    assert library.search("glider")[0].name == "Glider"
    assert [entry.name for entry in library.search("simkin GUN")] == ["Simkin glider gun"]
    assert {entry.kind for entry in library.search("gosper", "puffers")} == {"puffers"}
    assert library.search("[no such (thing") == []


def test_the_opening_pattern_is_alive():
    pattern = library.opening().pattern()
    assert pattern.advance(1000).population > pattern.population
