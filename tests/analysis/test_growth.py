import json
import pickle
from fractions import Fraction
from math import factorial

import numpy as np
import pytest

import life_engine as life
from life_engine.analysis import laws
from life_engine.analysis.patience import Patience
from life_viewer import library
from reference import cells_of, drawn, step

GLIDER = "xq4_153"
LWSS_GUN = """21bo$21b2o$22b2o$21b2o$34b3o14b2o$34bo16b2o$34bo$21b2o12bo$4b2o16b2o$4b2o15b2o12bo$
21bo12bo$34bo$34b3o4$4b2o$4b2o16$3b2obo3bob2o$3bo2bo3bo2bo$4b3o3b3o5$2o13b2o$2o2b2o5b2o2b2o$
4b2o5b2o!"""


def named(name):
    return library.find(name).pattern()


def picture(rows, x=0, y=0):
    return life.from_cells(drawn(rows, x, y))


def gun_at_origin():
    gun = named("Gosper glider gun")
    return gun.shift(-gun.bounds.x, -gun.bounds.y)


def eater_for_the_gun():
    eaters = (picture("OO.. O.O. ..O. ..OO", 70 + dx, 56) for dx in range(-4, 5))
    return next(e for e in eaters if (m := (gun_at_origin() | e).advance(900)).advance(30) == m)


def leading_coefficient(cells, degree, period):
    """By brute force, from generations a period apart."""
    populations = [len(cells)]
    for _ in range(degree):
        populations.append(len(cells := step(cells, period)))
    return Fraction(int(np.diff(populations, degree)[0]), factorial(degree) * period**degree)


def test_the_gosper_gun():
    found = life.identify(named("Gosper glider gun"))
    assert found.describe().splitlines() == [
        "Gosper glider gun: gun, period 30, grows as t/6",
        f"checked from generation {found.checked_from} to {found.checked_to}, not proved",
        "emits each period",
        "  1  glider  xq4_153  south-east at c/4 diagonal",
    ]
    assert found.checked_to > 2**32
    assert not found.repeats
    assert pickle.loads(pickle.dumps(found)) == found
    facts = json.loads(json.dumps(found.as_dict()))
    assert (facts["kind"], facts["degree"], facts["coefficient"]) == ("gun", 1, "1/6")
    assert facts["emits"][0]["velocity"] == ["1/4", "1/4"]
    with pytest.raises(life.LimitError, match="keeps growing, as t/6"):
        life.census(named("Gosper glider gun"))


@pytest.mark.parametrize(
    ("name", "kind", "period", "speed", "coefficient"),
    [
        ("Simkin glider gun", "gun", 120, None, "1/24"),
        ("B-52 bomber", "gun", 104, None, "5/52"),
        ("space rake", "rake", 20, "c/2 orthogonal", "1/4"),
        ("backrake", "rake", 8, "c/2 orthogonal", "5/8"),
        ("blinker puffer", "puffer", 8, "c/2 orthogonal", "3/8"),
        ("pufferfish", "puffer", 12, "c/2 orthogonal", "2/3"),
        ("block-laying switch engine", "puffer", 288, "c/12 diagonal", "1/9"),
    ],
)
def test_sources_agree_with_brute_force(name, kind, period, speed, coefficient):
    found = life.identify(named(name))
    assert (found.kind, found.period, found.speed) == (kind, period, speed)
    assert (found.degree, found.coefficient) == (1, Fraction(coefficient))
    early = cells_of(named(name).advance(4 * period + 1000))
    assert leading_coefficient(early, 1, period) == found.coefficient
    emitted = sum(each.number * life.parse(each.apgcode).population for each in found.emits)
    assert emitted == found.coefficient * period


def test_a_boat_that_comes_and_goes_doubles_the_period():
    gun = named("p256 gun")
    found = life.identify(gun)
    assert (found.kind, found.period, found.emits[0].number) == ("gun", 512, 2)
    first, second, third = (gun.advance(1024 + 256 * laps).crop(gun.bounds) for laps in range(3))
    assert first == third != second


def test_the_puffer_train():
    train = named("puffer train")
    found = life.identify(train)
    assert found.summary() == "puffer, period 140, speed c/2 orthogonal, grows as 22t/7"
    # Ten periods of its trail, well behind the engine, hold ten times what it emits.
    late = train.advance(40_000)
    x, y = (40_000 * each // 280 for each in (found.dx, found.dy))
    width, height = (abs(10 * each) or 2000 for each in (found.dx, found.dy))
    slices = (late.crop(life.Rect(x - 1000 + n, y - 1000 + n, width, height)) for n in range(70))
    trail = next(s for s in slices if s.population == 4400 and s.advance(2) == s)
    assert life.census(trail) == {each.apgcode: 10 * each.number for each in found.emits}


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("corner", [0, 2**31 - 9])
def test_the_direction_is_where_the_gliders_go(degrees, corner):
    gun = gun_at_origin().rotate(degrees)
    [emission] = life.identify(gun.advance(7).shift(corner, corner)).emits
    x, y = max(step(cells_of(gun), 400), key=lambda cell: abs(cell[1]))
    assert emission.direction == f"{'south' if y > 0 else 'north'}-{'east' if x > 0 else 'west'}"
    assert emission.velocity == (Fraction(int(np.sign(x)), 4), Fraction(int(np.sign(y)), 4))


@pytest.mark.parametrize(
    ("name", "degree", "coefficient", "period"),
    [("spacefiller", 2, "1/4", 4), ("max", 2, "1/4", 4), ("tubstretcher", 1, "1/2", 4)],
)
def test_growth_with_no_engine_agrees_with_brute_force(name, degree, coefficient, period):
    found = life.identify(named(name))
    assert (found.kind, found.degree, found.period) == ("growth", degree, None)
    early = step(cells_of(named(name)), 40)
    assert found.coefficient == Fraction(coefficient) == leading_coefficient(early, degree, period)


def test_gospers_breeder():
    breeder = named("Gosper's breeder")
    found = life.identify(breeder)
    assert found.summary() == "quadratic growth, as t^2/768"
    assert breeder.advance(10**9).population * 768 / 10**18 == pytest.approx(1, abs=1e-4)


def test_engines_that_part_ways_are_only_growth():
    found = life.identify(gun_at_origin() | named("blinker puffer").shift(-5000, 9000))
    assert (found.kind, found.coefficient) == ("growth", Fraction(1, 6) + Fraction(3, 8))


def test_a_coefficient_that_varies_by_phase_is_the_mean():
    """Each ship has 9 or 12 cells, and all are in step."""
    gun = life.parse(LWSS_GUN)
    found = life.identify(gun)
    assert [(each.number, each.name) for each in found.emits] == [(1, "lightweight spaceship")]
    early = cells_of(gun.advance(600))
    by_phase = [leading_coefficient(step(early, t), 1, 2 * found.period) for t in range(4)]
    assert found.coefficient_range == (min(by_phase), max(by_phase))
    assert min(by_phase) < found.coefficient == sum(by_phase) / 4
    assert "that is the mean" in found.describe()


@pytest.mark.parametrize("distance", [3_000, 20_000, 10**7, 2 * 10**9])
def test_a_gun_with_an_eater_far_away_gets_no_law(distance):
    distance -= distance % 15
    found = life.identify(gun_at_origin() | eater_for_the_gun().shift(distance, distance))
    assert found.degree is found.coefficient is found.emits is None
    if distance < 10**6:
        assert found.kind == "soup"
        assert found.settles_at == pytest.approx(4 * distance, abs=300)
    else:
        assert found.kind == "unknown"
        assert "but has left that law" in found.limit_reached


def test_a_law_that_sets_in_late_is_checked_from_then_on():
    blocks = (picture("OO OO", 5010 + dx, 5000) for dx in range(-4, 14))
    guns = (gun_at_origin() | block for block in blocks)
    expected = gun_at_origin().advance(30_000).population - 5
    gun = next(gun for gun in guns if gun.advance(30_000).population == expected)
    found = life.identify(gun)
    assert (found.kind, found.law) == ("gun", "t/6")
    assert 19_000 < found.checked_from < 25_000


def test_what_is_far_away_and_out_of_the_way_changes_nothing():
    found = life.identify(gun_at_origin() | picture("OOO", -(10**9), 10**8))
    assert (found.kind, found.period, found.emits[0].apgcode) == ("gun", 30, GLIDER)


def test_a_replicator_obeys_no_polynomial():
    replicator = life.parse("x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!")
    assert life.identify(replicator, limit=5000).kind == "unknown"


@pytest.mark.parametrize("lag", [1, 3, 35])
@pytest.mark.parametrize("degree", [1, 2])
def test_a_fit_finds_the_lag_after_a_transient(degree, lag):
    def population(sample):
        return 7 * sample**degree + (sample % lag) ** 3 + (sample < 11) * 1000

    populations = [population(sample) for sample in range(200)]
    assert laws._fit(populations, {1000: population(1000) + 1}) is None
    fit, since = laws._fit(populations, {1000: population(1000)})
    assert (fit.degree, fit.lag, since) == (degree, lag, 11)
    assert fit.predict(10**9 + 4) == population(10**9 + 4)


def test_patience_ends_only_its_own_block_and_passes_a_cancel_on():
    def spin():
        while True:
            life.report()

    with Patience(0.01) as outer:
        with Patience(60):
            spin()
        pytest.fail("the inner block swallowed the outer one's end")
    assert outer.spent > 0.01

    def cancel(fraction):
        raise life.Cancelled

    with pytest.raises(life.Cancelled), life.watching(cancel), Patience(60):
        spin()


@pytest.mark.parametrize("name", ["Gosper glider gun", "Simkin glider gun", "new gun", "AK-94"])
def test_a_known_gun_has_its_name_in_any_phase_and_orientation(name):
    gun = named(name).advance(77).rotate(90).flip("x").shift(2**31, 3)
    assert life.identify(gun).name == name


def test_a_gun_with_something_else_has_no_name():
    for other in (picture("OO OO", 0, -40), picture("OOO", 0, -40), gun_at_origin().shift(90, 0)):
        found = life.identify(gun_at_origin() | other)
        assert (found.kind, found.name) == ("gun", "unknown")


@pytest.mark.parametrize("limit", [256, 1024, 4096])
def test_a_slow_gun_has_its_period_after_a_short_run(limit):
    assert life.identify(named("Period-184 glider gun"), limit).period == 184
