"""Patterns with many states, against dictionaries of cells."""

import pickle
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import life_engine as life
from reference import cells_of, wrap
from strategies import clusters

RULES = ["LifeHistory", "LifeSuper", "/2/3", "345/2/256"]


def pattern_of(states, rule):
    pattern = life.empty(rule)
    for state in set(states.values()):
        cells = [cell for cell in states if states[cell] == state]
        pattern = pattern.painted(life.from_cells(cells), state)
    return pattern


def states_of(pattern):
    return {cell: pattern.state_at(*cell) for cell in cells_of(pattern)}


def coloured(cells, rule, seed):
    random = Random(seed)
    choices = [random.randrange(1, life.parse_rule(rule).states) for _ in range(5)]
    return {cell: random.choice(choices) for cell in sorted(cells)}


@settings(max_examples=20)
@given(clusters(side=6), st.sampled_from(RULES))
def test_edits_carry_states(cells, rule):
    a = coloured(cells, rule, 1)
    b = coloured({(wrap(x + 1), y) for x, y in cells}, rule, 2)
    first, second = pattern_of(a, rule), pattern_of(b, rule)
    assert states_of(first) == a
    assert first.state_counts() == Counter(a.values())
    assert states_of(first | second) == a | b
    assert states_of(first & second) == {cell: a[cell] for cell in a.keys() & b.keys()}
    assert states_of(first - second) == {cell: a[cell] for cell in a.keys() - b.keys()}
    assert states_of(first ^ second) == {cell: (a | b)[cell] for cell in a.keys() ^ b.keys()}
    assert cells_of(first.differences(second)) == {c for c in a | b if a.get(c) != b.get(c)}
    turned = {(wrap(5 - y), wrap(x - 3)): state for (x, y), state in a.items()}
    assert states_of(first.rotate(90).shift(5, -3)) == turned
    assert cells_of(first.where(1, 2, 200)) == {cell for cell in a if a[cell] in (1, 2, 200)}
    assert pickle.loads(pickle.dumps(first)) == first
    assert life.Pattern.from_planes(first.planes(), rule) == first


def test_markers_are_not_population_but_are_within_bounds():
    pattern = life.from_array([[1, 2, 3, 4, 5, 6]], 10, 20, "LifeHistory")
    assert (pattern.population, pattern.bounds) == (3, (10, 20, 6, 1))
    assert pattern.alive() == life.from_cells([(10, 20), (12, 20), (14, 20)])
    assert pattern.with_rule("23/3/7").population == 3


@pytest.mark.parametrize(
    ("old", "new", "row", "lost"),
    [
        ("LifeSuper", "LifeHistory", [1, 2, 6, 1, 0, 1], {7: 1, 8: 1, 25: 1}),
        ("LifeSuper", "Life", [1, 0, 0, 1, 0, 1], {2: 1, 6: 1, 7: 1, 8: 1, 25: 1}),
        ("/2/26", "/2/8", [1, 2, 6, 7, 0, 0], {8: 1, 25: 1}),
        ("/2/26", "/2/256", [1, 2, 6, 7, 8, 25], {}),
    ],
)
def test_a_change_of_rule_converts_states(old, new, row, lost):
    pattern = life.from_array([[1, 2, 6, 7, 8, 25]], rule=old)
    assert pattern.with_rule(new) == life.from_array([row], rule=new)
    assert pattern.lost_under(new) == lost


@pytest.mark.parametrize("state", [7, -1, 1.5, 256])
def test_a_state_that_the_rule_lacks_is_refused(state):
    with pytest.raises(life.PatternError, match=f"no state {state}"):
        life.from_array([[1, state]], rule="LifeHistory")


def test_planes_that_spell_a_missing_state_are_refused():
    with pytest.raises(life.PatternError, match="no state 7"):
        life.Pattern.from_planes([life.from_cells([(0, 0)])] * 3, "LifeHistory")


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("scale_log2", range(8))
def test_a_pixel_shows_the_first_state_of_its_square(rule, scale_log2):
    rule, side = life.parse_rule(rule), 1 << scale_log2
    random = np.random.default_rng(scale_log2)
    cells = random.integers(rule.states, size=(256, 256)) * (
        random.random((256, 256)) < 2 / side**2
    )
    cells = np.tile(cells, (2, 3))
    x, y = 2**31 - 256, 2**31 - 255
    pattern = life.from_array(cells, x, y, rule)
    pixels = pattern.shade_states(x, y, 768 // side, 512 // side, scale_log2)
    squares = cells.reshape(512 // side, side, 768 // side, side).swapaxes(1, 2)
    ranks = np.where(squares, squares + 256 * (rule.has_markers & (squares % 2 == 0)), 1024)
    if side <= 32:
        assert np.array_equal(pixels, ranks.min(axis=(2, 3)) % 256)
    assert np.array_equal(pixels != 0, squares.any(axis=(2, 3)))
    assert (squares == pixels[..., None, None]).any(axis=(2, 3)).all()
