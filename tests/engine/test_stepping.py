from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from reference import cells_of, drawn, step, step_table
from strategies import clusters

GLIDER = drawn(".O. ..O OOO")
RULES = ["B36/S23", "B2/S", "B3678/S34678", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B13/S012V"]
RULES += ["B0123478/S01234678", "B03/S23", "B01e2a/S1c3", "B/S012345678", "B/S"]


@given(clusters(), st.integers(0, 150))
def test_life_matches_the_reference(cells, generations):
    assert cells_of(life.from_cells(cells).advance(generations)) == step(cells, generations)


@given(clusters(side=8, most=2), st.sampled_from(RULES), st.integers(0, 1), st.integers(0, 36))
def test_other_rules_match_the_reference(cells, rule, start, generations):
    pattern = life.from_cells(cells, rule).with_generation(start)
    expected = step_table(cells, pattern.rule.table, generations, start)
    assert cells_of(pattern.advance(generations)) == expected


@pytest.mark.parametrize("seed", range(8))
def test_random_tables_match_the_reference(seed):
    random = Random(seed)
    rule = life.Rule(bytes(random.getrandbits(1) for _ in range(512)), "random")
    assert cells_of(life.from_cells(GLIDER, rule).advance(21)) == step_table(GLIDER, rule.table, 21)


@pytest.mark.parametrize(
    "generations", [2**31, 2**32, 2**33, 2**34, 10**30, 3**200 * 4, 2**4095], ids=int.bit_length
)
def test_a_glider_goes_round_the_torus(generations):
    glider = life.from_cells(GLIDER)
    assert glider.advance(generations) == glider.shift(generations // 4, generations // 4)
