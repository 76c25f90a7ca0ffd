"""Every figure that a description claims is read from it here, and checked."""

import re

import pytest

import life_engine as life
from life_viewer import library
from life_viewer.storage import stamps_folder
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
        "circuitry": ("Eats a", "Turns a", "Turns every second", "Passes a", "Makes a Herschel"),
        "syntheses": "Builds the",
        "other rules": ("Repeats", "Fires", "Gains", "Each row", "Makes a copy", "Keeps the six"),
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


@pytest.mark.parametrize(
    ("entry", "gliders", "interval"), claims(r"^Fires (a|\d+) gliders? every (\d+) gen")
)
def test_guns(entry, gliders, interval):
    gun = entry.pattern()
    home = gun.bounds.grow(20)
    early, late = gun.advance(10 * int(interval)), gun.advance(30 * int(interval))
    early, late = early.alive(), late.alive()
    assert late.crop(home) == early.crop(home)
    assert life.census(late - early) == {"xq4_153": 20 * int(gliders.replace("a", "1"))}


@pytest.mark.parametrize(
    ("entry", "cells", "period", "slowness", "heading"),
    claims(r"^Gains (\d+) cells? every (\d+) generations(?:, at speed c/(\d+) (\w+))?"),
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


def turnings(cells):
    """The eight orientations, each as its matrix's columns and its cells."""
    units = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    return {
        (i, j): {(x * i[0] + y * j[0], x * i[1] + y * j[1]) for x, y in cells}
        for i in units
        for j in units
        if i[0] * j[0] + i[1] * j[1] == 0
    }


def heading(glider):
    before, after = glider.bounds, glider.advance(4).bounds
    return after.x - before.x, after.y - before.y


def earlier(glider, generations):
    laps, (dx, dy) = generations // 4 + 1, heading(glider)
    return glider.advance(4 * laps - generations).shift(-laps * dx, -laps * dy).with_generation(0)


def what_leaves(entry, *delays):
    """All but the part itself, long after its input and these followers; None if it is harmed."""
    idle = entry.idle()
    field, glider = entry.pattern(), entry.pattern() - idle
    assert life.census(glider) == {"xq4_153": 1}
    for delay in delays:
        field |= earlier(glider, delay)
    field = field.advance(1200)
    is_whole = cells_of(field.crop(idle.bounds.grow(10))) == cells_of(idle)
    return field - idle if is_whole else None


@pytest.mark.parametrize(("entry", "_"), claims("^(Eats) a glider"))
def test_eaters(entry, _):
    assert what_leaves(entry).population == 0


@pytest.mark.parametrize(
    ("entry", "which", "angle", "repeat"),
    claims(r"^Turns (a|every second) glider by (\d+) degrees(?:, and takes the next (\d+))?"),
)
def test_reflectors(entry, which, angle, repeat):
    output = what_leaves(entry) if which == "a" else what_leaves(entry, 200)
    assert life.census(output) == {"xq4_153": 1}
    (a, b), (c, d) = heading(entry.pattern() - entry.idle()), heading(output)
    assert a * c + b * d == {"90": 0, "180": -2}[angle]
    claimed = re.search(r"oscillates with period (\d+)", entry.description)
    period = int(claimed[1]) if claimed else 1
    assert life.identify(entry.idle()).period == period
    if repeat:
        assert life.census(what_leaves(entry, int(repeat))) == {"xq4_153": 2}
        hasty = what_leaves(entry, int(repeat) - period)
        assert hasty is None or hasty.population != 10


HERSCHEL = {(0, 0), (0, 1), (1, 2), (2, 1), (0, 2), (2, 2), (2, 3)}  # on its way east
WAYS = {"straight on": (1, 0), "to the right": (0, 1), "to the left": (0, -1), "back": (-1, 0)}


def herschels(cells):
    """Each that touches no other cell, with its orientation."""
    for matrix, shape in turnings(HERSCHEL).items():
        left, top = min(shape)
        for x, y in cells:
            there = {(u - left + x, v - top + y) for u, v in shape}
            if there <= cells:
                near = {(u + i, v + j) for u, v in there for i in (-1, 0, 1) for j in (-1, 0, 1)}
                if near & cells == there:
                    yield matrix, there


@pytest.mark.parametrize(
    ("entry", "way", "generations"), claims(r"^(?:Passes|Makes) a Herschel (.*) in (\d+) gen")
)
def test_conduits(entry, way, generations):
    idle = cells_of(entry.idle())
    assert step(idle) == idle
    cells = cells_of(entry.pattern().advance(int(generations)))
    [((forward, side), output)] = herschels(cells)
    if way != "from a glider":
        assert at_corner(cells_of(entry.pattern()) - idle) == HERSCHEL
        assert [forward] == [WAYS[words] for words in WAYS if way.startswith(words)]
        assert (forward[0] * side[1] - forward[1] * side[0] < 0) == ("mirrored" in way)
    # With the output taken away, the conduit mends itself.
    after = life.from_cells(sorted(cells - output)).advance(400)
    assert cells_of(after.crop(entry.idle().bounds.grow(10))) == idle


@pytest.mark.parametrize(
    ("entry", "name", "gliders", "generations"),
    claims(r"^Builds the (.*) from (\d+) gliders, in (\d+) gen"),
)
def test_syntheses(entry, name, gliders, generations):
    start, target = entry.pattern(), library.find(name).pattern()
    assert start.population == 5 * int(gliders)
    shapes = [at_corner(shape) for shape in turnings(cells_of(target)).values()]
    product = start.advance(int(generations))
    assert any(at_corner(cells_of(product.advance(t))) in shapes for t in range(15))


@pytest.mark.parametrize(
    ("entry", "period", "dx", "dy"),
    claims(r"^Repeats every (\d*) ?generations?(?:, moved by \((-?\d+), (-?\d+)\))?"),
)
def test_periods_under_other_rules(entry, period, dx, dy):
    def seen(pattern):
        cells = pattern.alive() if pattern.rule.has_markers else pattern
        return cells.bounds[:2], cells.to_array(cells.bounds).tolist()

    (x, y), first = seen(pattern := entry.pattern())
    *between, last = (seen(pattern := pattern.advance(1)) for _ in range(int(period or 1)))
    assert last == ((x + int(dx or 0), y + int(dy or 0)), first)
    assert all(picture != first for _, picture in between)


@pytest.mark.parametrize(
    ("entry", "period", "pulses"), claims(r"(\d+) gen.* that time (\d+) pulse")
)
def test_wires(entry, period, pulses):
    wire = entry.pattern()
    end = max(cells_of(wire))
    assert sum(wire.advance(t).state_at(*end) == 1 for t in range(int(period))) == int(pulses)


def test_the_diode_stops_pulses_when_turned_round():
    wire = library.find("WireWorld diode").pattern()
    box = life.Rect(wire.bounds.x + 12, wire.bounds.y, 4, 3)
    mirrored = life.from_array(wire.to_array(box)[:, ::-1], rule=wire.rule)
    turned = wire.clear(box) | mirrored.shift(box.x - mirrored.bounds.x, box.y - mirrored.bounds.y)
    assert turned.population == wire.population
    end = max(cells_of(wire))
    assert {turned.advance(t).state_at(*end) for t in range(30, 60)} == {3}


@pytest.mark.parametrize(("entry", "number"), claims(r"Wolfram's rule (\d+)"))
def test_rows(entry, number):
    [(left, top)] = cells_of(entry.pattern())
    row, expected = {left}, set()
    for y in range(top, top + 31):
        expected |= {(x, y) for x in row}
        above = {x: 4 * (x - 1 in row) + 2 * (x in row) + (x + 1 in row) for x in range(-40, 40)}
        row = {x for x in above if int(number) >> above[x] & 1}
    assert cells_of(entry.pattern().advance(30)) == expected


@pytest.mark.parametrize(("entry", "generations"), claims(r"^Makes a copy of itself in (\d+)"))
def test_loops(entry, generations):
    loop = entry.pattern()
    later = loop.advance(int(generations))
    assert any(later.shift(-dx, 0).crop(loop.bounds) == loop for dx in range(1, 20))


@pytest.mark.parametrize(("entry", "_"), claims("^Keeps the (six)-fold"))
def test_snowflakes(entry, _):
    [(left, top)] = cells_of(entry.pattern())
    cells = {(x - left, y - top) for x, y in cells_of(entry.pattern().advance(21))}
    assert len(cells) > 100
    assert {(x - y, x) for x, y in cells} == cells


def test_parts_are_idle_and_follow_the_stamps(own_folders):
    bundled = library.parts()
    assert library.parts() is bundled
    snarks = [part for part in bundled if part.name == "Snark"]
    assert len({frozenset(cells_of(snark)) for snark in snarks}) == 4
    assert all(step(cells_of(snark)) == cells_of(snark) for snark in snarks)
    assert "Acorn" not in [part.name for part in bundled]
    stamps_folder().mkdir(parents=True)
    (stamps_folder() / "Pair.rle").write_text("2ob2o$2ob2o!")
    (stamps_folder() / "broken.rle").write_text("x = 1, y = 1, rule = Nonesuch\no!")
    assert [part.name for part in library.parts()[len(bundled) :]] == ["Pair"]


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
