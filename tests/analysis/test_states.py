import numpy as np
import pytest

import life_engine as life
from life_viewer import library
from reference import cells_of, drawn

GLIDER = ".O. ..O OOO"
BRAIN_SHIP = [[1, 1], [2, 2]]


def under(rule, name):
    return library.find(name).pattern().with_rule(rule)


def first_return(pattern, most):
    """The period and move, from arrays of states."""
    start, later = pattern.to_array(), pattern
    for time in range(1, most + 1):
        later = later.advance(1)
        if np.array_equal(later.to_array(), start) and time % pattern.rule.background_period == 0:
            return time, later.bounds.x - pattern.bounds.x, later.bounds.y - pattern.bounds.y
    return None, None, None


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper"])
@pytest.mark.parametrize("name", ["glider", "pulsar", "R-pentomino", "Gosper glider gun"])
def test_markers_change_no_answer(rule, name):
    label = life.filled(life.Rect(-9, -9, 7, 30))
    marked = under(rule, name).painted(label - under("Life", name), 4).advance(9)
    expected = life.identify(under("Life", name).advance(9)).as_dict()
    assert life.identify(marked).as_dict() == expected | {"rule": rule}


def test_markers_alone_are_empty():
    trail = under("LifeHistory", "diehard").advance(200)
    assert trail
    assert (life.identify(trail).kind, life.census(trail)) == ("empty", {})
    assert life.pick(trail, *trail.cells()[0]) is None


def test_a_glider_is_picked_with_its_states_and_without_its_trail():
    field = life.from_cells(drawn(GLIDER), "LifeSuper")
    field = field.painted(field, 9).advance(40)
    picked = life.pick(field, 8, 9)
    assert (picked.identity.name, picked.pattern.state_counts()) == ("glider", {9: 5})
    assert cells_of(picked.pattern) == cells_of(field.alive())
    assert picked.found_in(field.advance(21)) == field.advance(21).masked(field.advance(21).alive())
    assert picked.found_in(field.painted(field.alive(), 2)) is None


def test_a_boundary_cell_is_not_ignored():
    glider = life.from_cells(drawn(GLIDER), "LifeHistory")
    walled = glider.painted(life.filled(life.Rect(0, 20, 40, 1)), 6)
    found = life.identify(walled)
    assert (found.kind, found.period) == ("soup", None)
    before, after = (walled.advance(found.settles_at + t) for t in (-1, 0))
    assert after.advance(2).alive() == after.alive()
    assert before.advance(2).alive() != before.alive()
    blinker = life.from_cells(drawn("OOO"), "LifeHistory").painted(life.from_cells([(9, 9)]), 6)
    found = life.identify(blinker)
    assert (found.kind, found.period, found.heat) == ("oscillator", 2, 4)
    assert "state 6" in found.limit_reached


@pytest.mark.parametrize("grid", ["", ":T12,10"])
def test_a_ship_of_brians_brain(grid):
    ship = life.from_array(BRAIN_SHIP, 0, 0, f"/2/3{grid}")
    for generation in range(12):
        later = ship.advance(generation)
        found, picked = life.identify(later), life.pick(later, *later.cells()[0])
        for each in (found, picked.identity):
            assert (each.kind, each.period, each.dx, each.dy) == ("spaceship", 1, 0, -1)
            assert (each.name, each.apgcode, each.census) == ("unknown", None, None)
            assert "Generations" in each.limit_reached
        assert picked.pattern == later
        assert picked.stepped(7).pattern == later.advance(7)
    with pytest.raises(life.LimitError, match="Generations"):
        life.census(ship)


def test_a_wireworld_clock():
    clock = life.from_array([[0, 2, 1, 3, 0], [3, 0, 0, 0, 3], [0, 3, 3, 3, 0]], 5, 5, "WireWorld")
    found = life.identify(clock)
    assert (found.kind, found.period, found.mod) == ("oscillator", 8, 4)
    assert (found.heat, found.volatility, found.cells_by_period()) == (3, 1, {8: 8})
    wired = life.identify(clock | life.from_array([[3] * 9], 10, 6, "WireWorld"))
    assert wired.kind == "soup"
    assert wired.limit_reached.startswith("it ends with period 8, but")
    assert life.pick(clock | clock.shift(9, 0), 5, 6).pattern == clock


@pytest.mark.parametrize(
    "rule", ["345/2/4", "23/3/3", "12/34/3", "LifeInvestigator", "R2,C0,M1,S5..9,B6..7,NM"]
)
def test_periods_agree_with_brute_force(rule):
    periodic = 0
    for seed in range(25):
        ash = life.random_fill(life.Rect(0, 0, 5, 5), 0.5, seed, rule).advance(60)
        if 0 < ash.population < 60:
            found, expected = life.identify(ash, limit=64), first_return(ash, 64)
            if expected[0] or (found.repeats and found.period <= 64):
                assert (found.period, found.dx, found.dy) == expected
                periodic += 1
    assert periodic


def test_ships_that_part_ways_are_unknown_for_a_reason():
    ship = life.from_array(BRAIN_SHIP, 0, 0, "/2/3")
    found = life.identify(ship | ship.rotate(180).shift(0, 20), limit=500)
    assert found.kind == "unknown"
    assert "not told apart" in found.limit_reached


def test_a_rake_of_brians_brain():
    rake = life.from_array([[1, 1, 2, 2], [0, 0, 2, 2], [0, 0, 2, 1], [0, 2, 0, 1]], 0, 0, "/2/3")
    found = life.identify(rake)
    assert (found.kind, found.period, found.dx, found.dy) == ("rake", 8, 8, 0)
    assert [(each.number, each.apgcode, each.direction) for each in found.emits] == [
        (1, None, "north")
    ]
    gained = rake.advance(880).population - rake.advance(80).population
    assert found.coefficient * 800 == gained
