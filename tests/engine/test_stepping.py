import gc
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_engine.stepping.rule_code import code_for
from life_viewer import library
from reference import cells_of, drawn, step, step_table
from strategies import clusters

GLIDER = drawn(".O. ..O OOO")
RULES = ["B36/S23", "B2/S", "B3678/S34678", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B13/S012V"]
RULES += ["B0123478/S01234678", "B03/S23", "B01e2a/S1c3", "B/S012345678", "B/S", "B01/S2H"]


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


def test_an_r_pentomino_on_the_corner_of_the_seam():
    r_pentomino = life.from_cells(drawn(".OO OO. .O.", -1, -1))
    on_the_seam = r_pentomino.shift(2**31, 2**31)
    assert cells_of(on_the_seam.advance(200)) == step(cells_of(on_the_seam), 200)
    for generations in (1103, 10**6, 2**40):
        later = r_pentomino.advance(generations)
        assert on_the_seam.advance(generations) == later.shift(2**31, 2**31)


def test_the_virus_is_counted_to_the_last_digit():
    t = 2**30
    assert library.find("virus").pattern().advance(t).population == t * t // 4 + 19 * t // 2 + 206


def test_a_step_reports_progress_and_can_be_cancelled():
    soup, fractions = life.random_fill((0, 0, 1500, 1500), 0.4, seed=9), []

    def watcher(fraction):
        fractions.extend([fraction] if fraction else [])
        if fraction and fraction > 0.5:
            raise life.Cancelled

    with pytest.raises(life.Cancelled), life.watching(watcher):
        soup.advance(1000)
    assert len(fractions) > 5
    assert fractions[-1] < 0.7
    corner = life.Rect(-8, -8, 20, 20)
    expected = step(cells_of(soup.crop((0, 0, 20, 20))), 8)
    assert cells_of(soup.advance(8).crop(corner)) == {c for c in expected if corner.contains(*c)}


def test_a_rule_outlives_the_cache_of_its_machine_code():
    glider = life.from_cells(GLIDER, "B38/S23")
    assert glider.advance(4) == glider.shift(1, 1)
    code_for.cache_clear()
    gc.collect()
    assert cells_of(glider.advance(41)) == step_table(GLIDER, glider.rule.table, 41)
