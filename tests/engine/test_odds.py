"""The choice of stepper, told made-up times so that no test depends on a clock."""

import numpy as np

import life_engine as life
from life_engine.stepping.odds import Odds
from reference import drawn

GLIDER = drawn(".O. ..O OOO")
FAR = 10**6


def gliders(across):
    cells = np.zeros((32, 32))
    cells[8:11, 8:11] = life.from_cells(GLIDER).to_array()
    return life.from_array(np.tile(cells, (across, across)))._root


def test_a_large_soup_goes_to_tiles_at_once():
    soup = life.random_fill((0, 0, 1024, 1024), 0.4, seed=1)._root
    assert Odds(FAR, 8).is_hopeless(soup, FAR, 512, 0.0005)


def test_a_slow_start_is_not_hopeless_but_a_very_slow_one_is():
    odds, fleet = Odds(1000, 8), gliders(30)
    assert not odds.is_hopeless(fleet, 1000, 1000, 0.04)
    assert odds.is_hopeless(fleet, 1000, 1000, 1.0)


def test_a_pattern_that_has_grown_is_measured_before_it_is_unpacked():
    odds = Odds(FAR, 8)
    odds.jumped(gliders(3), FAR, 512, 0.0005)
    for _ in range(8):
        odds.jumped(gliders(200), FAR, 2**15, 0.005)
    assert odds.jumping


def test_jumps_grow_only_while_they_win():
    losing, winning, fleet = Odds(FAR, 8), Odds(FAR, 8), gliders(10)
    first = losing.jump_log2
    for _ in range(4):
        losing.jumped(fleet, FAR, 512, 0.0018)
        winning.jumped(fleet, FAR, 512, 0.0004)
    assert losing.jumping
    assert losing.jump_log2 == first < winning.jump_log2


def test_hashlife_that_keeps_losing_gives_way_and_is_tried_again_later():
    odds, fleet = Odds(FAR, 8), gliders(10)
    for _ in range(3):
        odds.jumped(fleet, FAR, 512, 0.005)
    assert not odds.jumping
    odds.tiled(0, 512, 0.001)
    assert not odds.jump_is_due
    odds.tiled(0, 51200, 0.1)
    odds.try_jumping(fleet, FAR)
    assert odds.jumping


def test_hashlife_that_has_long_won_outlasts_a_collection():
    odds, fleet = Odds(1, 1), gliders(100)
    for _ in range(1000):
        odds.jumped(fleet, 1, 1, 0.0004)
    odds.jumped(fleet, 1, 1, 0.05)
    assert odds.jumping
