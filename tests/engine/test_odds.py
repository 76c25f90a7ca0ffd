"""The choice of stepper, told made-up times so that no test depends on a clock."""

import itertools

import numpy as np

import life_engine as life
from life_engine.stepping.odds import Odds, State
from life_engine.stepping.policy import Method, Milestone, Policy, Task
from life_engine.stepping.stepper import Stepper
from reference import drawn

GLIDER = drawn(".O. ..O OOO")
FAR = 10**6


def odds_for(count, stride):
    return Odds(Task(life.LIFE, count, stride))


def gives_up(odds, place, generations, seconds):
    odds.still_jumping(place, generations, seconds)
    return odds.method is Method.TILES


def gliders(across, remaining=FAR):
    cells = np.zeros((32, 32))
    cells[8:11, 8:11] = life.from_cells(GLIDER).to_array()
    return Milestone(life.from_array(np.tile(cells, (across, across)))._planes, remaining)


def test_a_large_soup_goes_to_tiles_at_once():
    soup = life.random_fill((0, 0, 1024, 1024), 0.4, seed=1)._planes
    assert gives_up(odds_for(FAR, 8), Milestone(soup, FAR), 512, 0.0005)


def test_a_slow_start_is_not_hopeless_but_a_very_slow_one_is():
    odds, fleet = odds_for(1000, 8), gliders(30, 1000)
    assert not gives_up(odds, fleet, 1000, 0.04)
    assert gives_up(odds, fleet, 1000, 1.0)


def test_a_pattern_that_has_grown_is_measured_before_it_is_unpacked():
    odds = odds_for(FAR, 8)
    odds.jumped(gliders(3), 512, 0.0005)
    for _ in range(8):
        odds.jumped(gliders(200), 2**15, 0.005)
    assert odds.state is State.ON_CREDIT


def test_jumps_grow_only_while_they_win():
    losing, winning, fleet = odds_for(FAR, 8), odds_for(FAR, 8), gliders(10)
    first = losing.jump_log2
    for _ in range(4):
        losing.jumped(fleet, 512, 0.0018)
        winning.jumped(fleet, 512, 0.0004)
    assert losing.state is State.ON_CREDIT
    assert losing.jump_log2 == first < winning.jump_log2


def test_hashlife_that_keeps_losing_gives_way_and_is_tried_again_later():
    odds, fleet = odds_for(FAR, 8), gliders(10)
    for _ in range(3):
        odds.jumped(fleet, 512, 0.005)
    assert odds.state is State.SAVING_UP
    odds.tiled(0, 512, 0.001)
    assert not odds.tiles_should_pause
    odds.tiled(0, 51200, 0.1)
    odds.tiles_paused(fleet)
    assert odds.state is State.ON_CREDIT


def test_hashlife_that_has_long_won_outlasts_a_collection():
    odds, fleet = odds_for(1, 1), gliders(100, 1)
    for _ in range(2000):
        odds.jumped(fleet, 1, 0.0002)
    odds.jumped(fleet, 1, 0.05)
    assert odds.state is State.ON_CREDIT


def test_a_stepper_follows_the_clock_that_it_is_given():
    def seconds_on_tiles(seconds_a_reading):
        made, readings = [], itertools.count(step=seconds_a_reading)
        policy = Policy(lambda task: made.append(Odds(task)) or made[0], lambda: next(readings))
        soup = life.random_fill((0, 0, 64, 64), 0.4, seed=2)
        [root] = Stepper(policy).advance(soup._planes, life.LIFE, 0, 5000)
        assert root.id == soup.advance(5000)._root.id
        return made[0]._tiles.seconds_measured

    assert seconds_on_tiles(0) == 0
    assert seconds_on_tiles(1.0) > 0
