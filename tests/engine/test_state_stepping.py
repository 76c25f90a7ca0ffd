"""Each stepper by itself under many states, against the rule's diagram applied to an array."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import life_engine as life
from life_engine.stepping.policy import Method, always
from life_engine.stepping.stepper import Stepper
from life_engine.stepping.tiler import Tiler

RULES = ["/2/3", "345/2/4", "23/3/256", "B2-a/S12/5", "12/2/4H", "LifeHistory", "B2/S34HHistory"]
RULES += ["B3/S2-i34qHistory", "B13/S012VSuper", "LifeSuper", "LifeInvestigator"]
MARGIN = 40


def step_array(cells, rule, generations, edges="constant"):
    for _ in range(generations):
        cells = rule.diagram.results(sliding_window_view(np.pad(cells, 1, edges), (3, 3)))
    return cells


def soup(rule, shape, seed):
    """Mostly state 1, with low states on the left and any state in the right third."""
    random = np.random.default_rng(seed)
    states = random.integers(rule.states, size=shape)
    states[:, : 2 * shape[1] // 3] %= 7
    return np.where(random.random(shape) < 0.1, states, random.random(shape) < 0.35)


def advanced(stepper, pattern, generations):
    planes = stepper.advance(pattern._planes, pattern.rule, pattern.generation, generations)
    return pattern._with_planes(planes, generations)


@pytest.mark.parametrize("method", [Method.HASHLIFE, Method.TILES])
@pytest.mark.parametrize("rule", RULES)
def test_steps_and_edits_across_the_seam(rule, method):
    rule, stepper, corner = life.parse_rule(rule), Stepper(always(method)), 2**31 - 90
    cells = np.pad(soup(rule, (50, 130), 1), MARGIN)
    pattern = life.from_array(cells, corner, corner, rule)
    for generations in (1, 2, 13, 1, 20):
        cells, pattern = (
            step_array(cells, rule, generations),
            advanced(stepper, pattern, generations),
        )
        assert pattern == life.from_array(cells, corner, corner, rule)
        cells[57:60, 56 + generations : 60 + generations] = generations % rule.states
        pattern = life.from_array(cells, corner, corner, rule)


@pytest.mark.parametrize("rule", ["345/2/4", "LifeHistory", "LifeSuper", "LifeInvestigator"])
@pytest.mark.parametrize(
    ("grid", "edges"), [("T70,45", "wrap"), ("T64,64", "wrap"), ("P33,9", "constant")]
)
def test_bounded_grids(rule, grid, edges):
    rule = life.parse_rule(f"{rule}:{grid}")
    x, y, width, height = rule.grid.rect
    cells = soup(rule, (height, width), 2)
    later = life.from_array(cells, x, y, rule).advance(60)
    assert np.array_equal(later.to_array(rule.grid.rect), step_array(cells, rule, 60, edges))


def test_a_pass_that_is_cut_short_can_be_edited_and_resumed():
    rule = life.parse_rule("LifeInvestigator")
    cells = np.pad(soup(rule, (150, 150), 3), MARGIN)
    tiler = Tiler(rule)
    tiler.load(life.from_array(cells, rule=rule)._planes, 0, 1)
    done = tiler.run_passes(9, 230)
    cells = step_array(cells, rule, done)
    cells[60:170:32, 50:180] = 0
    edited = life.from_array(cells, rule=rule)
    tiler.load(edited._planes, done, 1)
    left = 9
    while left:
        left -= tiler.step(left, 1)
    assert 2 < done < 9
    assert edited._with_planes(tiler.publish()) == life.from_array(
        step_array(cells, rule, 9), rule=rule
    )


def test_a_ship_with_many_states_goes_round_the_torus():
    ship = life.from_array([[2, 1], [2, 1]], rule="/2/3")
    assert ship.advance(10**30 + 7) == ship.shift(10**30 + 7, 0)
