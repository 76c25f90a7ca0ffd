"""Collisions, against running every nearby start."""

from collections import Counter
from functools import cache

import pytest

import life_engine as life
from machines import BLINKER, BLOCK_PART, GLIDER, TURNS, moved, turned
from reference import cells_of, step


def frozen(census):
    return frozenset(census.items())


@cache
def census_of(cells):
    return frozen(life.census(life.from_cells(cells)))


def brute_force(target, period):
    """A glider on every lane and at every timing, run by the plain stepper until it touches."""
    found = set()
    for pose in {frozenset(turned(cells_of(target), turn)) for turn in TURNS}:
        for lane in range(-9, 10):
            for delay in range(period):
                ship, rest = moved(step(cells_of(GLIDER), delay), lane - 12, -12), set(pose)
                for _ in range(100):
                    both, ship, rest = step(ship | rest), step(ship), step(rest)
                    if both != ship | rest:
                        found.add(census_of(frozenset(both)))
                        break
    return found


@pytest.mark.parametrize(("target", "period", "count"), [(BLOCK_PART, 1, 4), (BLINKER, 2, None)])
def test_a_glider_and_a_target(target, period, count):
    outcomes = life.collisions(GLIDER, target)
    assert {frozen(outcome.census) for outcome in outcomes} == brute_force(target, period)
    assert len(outcomes) == (count or len(brute_force(target, period)))


def test_two_gliders_give_the_known_71_collisions_and_22_censuses():
    outcomes = life.collisions(GLIDER, GLIDER)
    assert len({frozen(outcome.census) for outcome in outcomes}) == len(outcomes) == 22
    assert sum(outcome.count for outcome in outcomes) == 71
    assert [outcome.name for outcome in outcomes[:3]] == ["nothing", "beehive", "blinker"]
    for outcome in outcomes:
        assert life.find(outcome.pattern, GLIDER).count == 2
        assert life.census(outcome.pattern) == outcome.census


def test_the_target_stays_where_it_is_and_may_come_first():
    target = BLINKER.shift(2**31 - 1, 40).with_generation(7)
    for outcome in life.collisions(target, GLIDER):
        assert life.find(outcome.pattern - target, GLIDER).count == 1
        assert outcome.pattern.population == 8


def test_what_does_not_settle_in_time_is_unknown():
    *known, last = life.collisions(GLIDER, BLOCK_PART, limit=1)
    assert (last.census, last.name) == (None, "unknown")
    assert all(outcome.census is not None for outcome in known)


def test_with_no_census_outcomes_are_told_apart_by_their_look():
    ship = life.parse("x = 2, y = 2, rule = B2/S/C3\n2A$2B!")
    outcomes = life.collisions(ship, ship, limit=200)
    assert outcomes[0].name == "nothing" and not outcomes[0].pattern.advance(50)
    assert len(outcomes) > 2 and len({each.pattern.advance(100) for each in outcomes}) == len(
        outcomes
    )


def test_a_sheet_of_outcomes_gives_each_of_them():
    outcomes = life.collisions(GLIDER, BLOCK_PART)
    total = sum((outcome.census for outcome in outcomes), Counter())
    assert life.census(life.laid_out(outcomes)) == total


@pytest.mark.parametrize(
    ("ship", "target", "cause"),
    [
        (BLOCK_PART, BLINKER, "neither"),
        (GLIDER, life.parse("b2o$2o$bo!"), "target does not repeat"),
        (GLIDER, life.empty(), "no cells"),
        (GLIDER, BLOCK_PART.with_rule("B36/S23"), "B36/S23"),
    ],
)
def test_refusals(ship, target, cause):
    with pytest.raises(life.PatternError, match=cause):
        life.collisions(ship, target)
