"""HashLife on two layers, against the reference, and the choice of it."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import life_engine as life
from life_engine.kernels.jit import require
from life_engine.kernels.streams import resume_streams
from life_engine.stepping.policy import Method, Milestone, Task, always
from life_engine.stepping.stepper import Stepper, _idle_streams, use_policy
from life_engine.stepping.stream_odds import StreamOdds
from reference import cells_of, step, step_table
from small_budget import count_collections, in_16_megabytes
from strategies import clusters

# A ship, where it is 4 generations on, and a step across its path.
SHIPS = {"glider": ("bo$2bo$3o!", (1, 1), (1, 0)), "lwss": ("o2bo$4bo$o3bo$b4o!", (2, 0), (0, 1))}


def advanced(stepper, pattern, generations):
    planes = stepper.advance(pattern._planes, pattern.rule, pattern.generation, generations)
    return pattern._with_planes(planes, generations)


def stream(ship, count, random):
    text, (dx, dy), _ = SHIPS[ship]
    pattern = life.empty()
    for n in range(-count // 2, count // 2):
        pattern |= life.parse(text).advance(random.randrange(24)).shift(24 * n * dx, 24 * n * dy)
    return pattern


def opposed(ship, gap, count, seed=1):
    random, across = Random(seed), SHIPS[ship][2]
    back = stream(ship, count, random).rotate(180)
    return stream(ship, count, random) | back.shift(gap * across[0], gap * across[1])


@pytest.mark.parametrize("gap", range(2, 17))
@pytest.mark.parametrize("ship", SHIPS)
def test_streams_that_just_hit_or_just_miss(ship, gap):
    pattern, stepper = opposed(ship, gap, 4, gap).rotate(90 * gap), Stepper(always(Method.STREAMS))
    cells = cells_of(pattern)
    for generations in (3, 16, 128):
        pattern, cells = advanced(stepper, pattern, generations), step(cells, generations)
        assert cells_of(pattern) == cells


@pytest.mark.parametrize("gap", range(4, 20))
@pytest.mark.parametrize("ship", SHIPS)
def test_parted_streams_that_meet_later(ship, gap):
    (_, (dx, dy), across), random = SHIPS[ship], Random(gap)
    back = stream(ship, 6, random).rotate(180).shift(400 * dx, 400 * dy)
    pattern = stream(ship, 6, random) | back.shift(gap * across[0], gap * across[1])
    stepper = Stepper(always(Method.STREAMS))
    later = advanced(stepper, advanced(stepper, pattern, 64), 2048)
    assert later == advanced(Stepper(always(Method.TILES)), pattern, 2112)


@settings(max_examples=25)
@given(clusters(), st.sampled_from(["B3/S23", "B36/S23", "B3/S2-i34q"]), st.integers(0, 70))
def test_soups_anywhere_match_the_reference(cells, rule, generations):
    pattern = advanced(Stepper(always(Method.STREAMS)), life.from_cells(cells, rule), generations)
    assert cells_of(pattern) == step_table(cells, pattern.rule.table, generations)


def test_streams_are_parted_and_go_round_the_torus():
    pattern, stepper = opposed("glider", 65, 40), Stepper(always(Method.STREAMS))
    later = advanced(stepper, pattern, 2**36 + 64)
    assert later == pattern.advance(64)
    layers = _idle_streams[stepper]._layers[later._planes[0]]
    assert [life.Pattern((layer,)).population for layer in layers] == [200, 200]


def streams_through_collections():
    pattern = opposed("glider", 30, 200) | life.random_fill((900, 0, 1000, 1000), 0.4, seed=2)
    expected, collections = pattern.advance(1024), count_collections()
    use_policy(always(Method.STREAMS))
    assert pattern.advance(1024) == expected
    assert len(collections) >= 2


def test_in_a_small_budget():
    in_16_megabytes(streams_through_collections)


def odds_after_steady_jumps(pattern, remaining):
    require(resume_streams)
    odds, place = StreamOdds(Task(life.LIFE, 10**6, 8)), Milestone(pattern._planes, remaining)
    odds.tiles_do_not_fit()
    for _ in range(3):
        odds.jumped(place, 1000, 0.1)
    return odds, place


def test_streams_are_tried_only_on_a_sparse_pattern_with_far_to_go():
    sparse, soup = opposed("glider", 65, 200), life.random_fill((0, 0, 600, 600), 0.4, seed=1)
    assert odds_after_steady_jumps(sparse, 10**6)[0].method is Method.STREAMS
    assert odds_after_steady_jumps(sparse, 10**4)[0].method is Method.HASHLIFE
    assert odds_after_steady_jumps(soup, 10**6)[0].method is Method.HASHLIFE


@pytest.mark.parametrize(("seconds", "method"), [(0.05, Method.STREAMS), (0.3, Method.HASHLIFE)])
def test_streams_stay_only_while_they_win(seconds, method):
    odds, place = odds_after_steady_jumps(opposed("glider", 65, 200), 10**6)
    for _ in range(2):
        odds.jumped(place, 1000, seconds)
    assert odds.method is method
