import json
from collections import defaultdict
from itertools import pairwise

import pytest

import life_engine as life
from life_engine.analysis.names import life_names
from life_viewer import library
from reference import cells_of, drawn, step_table

SQUARE = [(a, 0, 0, d) for a in (1, -1) for d in (1, -1)]
SQUARE += [(0, b, c, 0) for b in (1, -1) for c in (1, -1)]
SMALL = [code for code in life_names() if life.parse(code).population < 24]


def at_corner(cells):
    left, top = map(min, zip(*cells, strict=True))
    return {(x - left, y - top) for x, y in cells}


def check_by_brute_force(pattern, turns=SQUARE):
    found = life.identify(pattern)
    period, frames = found.period, [cells_of(pattern)]
    for time in range(period):
        frames.append(step_table(frames[-1], pattern.rule.table, 1, pattern.generation + time))
    assert found.heat == sum(len(a ^ b) for a, b in pairwise(frames)) / period
    assert found.min_population == min(map(len, frames))
    assert found.max_population == max(map(len, frames))
    images = [
        at_corner({(a * x + b * y, c * x + d * y) for x, y in frames[0]}) for a, b, c, d in turns
    ]
    assert found.mod == next(t for t in range(1, period + 1) if at_corner(frames[t]) in images)
    if found.kind == "spaceship":
        assert found.volatility is found.strict_volatility is found.cell_periods is None
        return found
    by_period, everywhere = defaultdict(set), set().union(*frames)
    for cell in everywhere:
        life_story = [cell in frame for frame in frames[:-1]]
        own = next(p for p in range(1, period + 1) if life_story[p:] + life_story[:p] == life_story)
        by_period[own].add(cell)
    assert {own: cells_of(mask) for own, mask in found.cell_periods.items()} == by_period
    rotor = everywhere - by_period[1]
    assert (cells_of(found.stator), cells_of(found.rotor)) == (by_period[1], rotor)
    assert found.volatility == len(rotor) / len(everywhere)
    assert found.strict_volatility == len(by_period[period] & rotor) / len(everywhere)
    return found


def test_every_small_named_object_agrees_with_brute_force():
    assert len(SMALL) > 100
    for number, code in enumerate(SMALL):
        check_by_brute_force(life.parse(code).advance(number).shift(-number, 3 * number))


@pytest.mark.parametrize(
    ("name", "heat", "volatility", "strict", "mod", "populations"),
    [
        ("blinker", 4, 0.8, 0.8, 1, (3, 3)),
        ("pulsar", 42.67, 0.73, 0.73, 3, (48, 72)),
        ("pentadecathlon", 22.4, 1, 1, 15, (12, 40)),
        ("glider", 4, None, None, 2, (5, 5)),
        ("LWSS", 11, None, None, 2, (9, 12)),
    ],
)
def test_the_well_known_figures(name, heat, volatility, strict, mod, populations):
    facts = json.loads(json.dumps(life.identify(library.find(name).pattern()).as_dict()))
    figures = facts["heat"], facts["volatility"], facts["strict_volatility"], facts["mod"]
    assert figures == pytest.approx((heat, volatility, strict, mod), abs=0.005)
    assert (facts["min_population"], facts["max_population"]) == populations


def test_a_collection_has_cells_of_many_periods():
    field = life.empty()
    for place, name in enumerate(["pulsar", "figure eight", "mold", "unix", "block", "toad"]):
        field |= library.find(name).pattern().shift(30 * place, 0)
    found = check_by_brute_force(field)
    assert (found.period, found.strict_volatility) == (24, 0)
    assert list(found.cell_periods) == [1, 2, 3, 4, 6, 8]


def test_a_hexagonal_mod_counts_sixths_of_a_turn():
    turns, (a, b, c, d) = [], (1, 0, 0, 1)
    for _ in range(6):
        a, b, c, d = a - c, b - d, a, b
        turns += [(a, b, c, d), (c, d, a, b)]
    ratios = set()
    for seed in range(60):
        ash = life.random_fill(life.Rect(0, 0, 3, 3), 0.5, seed, "B2/S34H").advance(200)
        if ash and life.identify(ash, 100).repeats:
            found = check_by_brute_force(ash, turns)
            ratios.add(found.period // found.mod)
    assert ratios & {3, 6}


def test_a_vast_field_of_blinkers_is_measured_on_the_tree():
    field = life.from_cells(drawn("OOO"))
    for doubling in range(18):
        field |= field.shift(8 << doubling, 0)
        field |= field.shift(0, 8 << doubling)
    found = life.identify(field)
    assert (found.heat, found.volatility, found.mod) == (4 * 4**18, 0.8, 1)
