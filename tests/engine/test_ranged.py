import random
from itertools import product

import numpy as np
import pytest

import life_engine as life
import reference_states as plain
from reference_states import states_of

BUGS = "R5,C0,M1,S34..58,B34..45,NM"
# Where a soup's corner goes: at the origin, and across the field's seam.
CORNERS = [(-7, -5), (2**31 - 6, 2**31 - 5)]


def listed(totals):
    return ",".join(map(str, sorted(totals)))


def soup(chance, rule, corner, width=14, height=11):
    rule = life.parse_rule(rule)
    choices = [0, 0, 1, 1, 1, rule.states - 1]
    cells = [[chance.choice([*choices, chance.randrange(rule.states)]) for _ in range(width)]]
    cells += [[chance.choice(choices) for _ in range(width)] for _ in range(height - 1)]
    return life.from_array(cells, *corner, rule)


def agrees(pattern, law, steps=(1, 2), **grid):
    cells = states_of(pattern)
    assert cells
    for count in steps:
        pattern, cells = pattern.advance(count), plain.step(cells, law, count, **grid)
        assert states_of(pattern) == cells


def random_totals(chance, most):
    """Sets with gaps, which keep a soup busy."""
    birth = {chance.randint(most // 6 + 1, most // 2 + 1) for _ in range(most // 5 + 2)}
    return birth, {chance.randint(0, most) for _ in range(most // 2 + 1)}


@pytest.mark.parametrize("letter", "MNC2+X*#BDHA3LG")
def test_every_neighbourhood_on_the_field_and_on_grids(letter):
    chance = random.Random(letter)
    for reach, where in ((1, 0), (2, 1), (3, 0), (2, "torus"), (3, "torus"), (2, "plane")):
        weights, states = plain.neighbourhood(letter, reach), chance.choice([2, 2, 3, 4, 7, 256])
        birth, survival = random_totals(chance, sum(weights.values()))
        rule = f"R{reach},C{states},S{listed(survival)},B{listed(birth)},N{letter}"
        law = plain.ranged(weights, birth, survival, states, flips=letter == "L")
        if where in (0, 1):
            agrees(soup(chance, rule, CORNERS[where], 9, 8), law)
        else:
            size = chance.choice([2 * reach, 9, 37]), chance.choice([2 * reach, 7, 10])
            rule += f":{where[0].upper()}{size[0]},{size[1]}"
            agrees(soup(chance, rule, (-20, -5), 30), law, **{where: size})


@pytest.mark.parametrize("seed", range(12))
def test_custom_and_weighted_neighbourhoods(seed):
    chance = random.Random(seed)
    reach, states, flips = 1 + seed % 2, chance.choice([2, 3, 5]), seed % 3 == 0
    offsets = [(x, y) for y, x in product(range(-reach, reach + 1), repeat=2)]
    worth = (0, 1)
    if seed < 4:
        weights = {offset: chance.getrandbits(1) for offset in offsets if any(offset)}
        shape = f"@{int(''.join(map(str, weights.values())), 2):0{len(weights) // 4}x}"
    else:
        sign, digits = (8, 1) if seed < 8 else (128, 2)
        weights = {offset: chance.randint(-sign // 3, sign - 1) for offset in offsets}
        shape = "W" + "".join(f"{w if w >= 0 else sign - w:0{digits}x}" for w in weights.values())
        if seed % 4 > 1:
            worth = (0, *(chance.randint(1, 15) for _ in range(states - 1)))
            shape += "," + "".join(f"{weight:x}" for weight in worth)
    birth, survival = random_totals(chance, sum(w for w in weights.values() if w > 0) * max(worth))
    rule = f"R{reach},C{states},S{listed(survival)},B{listed(birth)},N{shape}{'L' * flips}"
    law = plain.ranged(weights, birth, survival, states, worth, flips)
    agrees(soup(chance, rule, chance.choice(CORNERS)), law)


def test_empty_cells_can_have_a_weight():
    rule = "R2,C3,S30-40,B38-43,NW" + "1" * 25 + ",203"
    weights = dict.fromkeys(product(range(-2, 3), repeat=2), 1)
    law = plain.ranged(weights, range(38, 44), range(30, 41), 3, (2, 0, 3))
    agrees(soup(random.Random(1), rule, CORNERS[0]), law)


def on_torus(cells, weights, birth, survival):
    """A dense two-state generation, by the convolution theorem."""
    kernel = np.zeros(cells.shape)
    for (x, y), weight in weights.items():
        kernel[-y % len(cells), -x % cells.shape[1]] += weight
    totals = np.fft.irfft2(np.fft.rfft2(cells) * np.fft.rfft2(kernel), cells.shape).round()
    return np.where(cells, np.isin(totals, survival), np.isin(totals, birth))


@pytest.mark.parametrize(
    ("letter", "reach", "width", "height", "steps"),
    [
        ("M", 5, 701, 650, 12),
        ("M", 8, 300, 200, 8),
        ("N", 12, 290, 333, 6),
        ("H", 40, 600, 131, 4),
        ("G", 16, 150, 270, 4),
        ("M", 130, 2300, 300, 3),
    ],
)
def test_many_blocks_and_wide_totals(letter, reach, width, height, steps):
    weights = plain.neighbourhood(letter, reach)
    total = sum(weights.values())
    birth = range(total * 15 // 100, total * 22 // 100)
    survival = range(total * 18 // 100, total * 45 // 100)
    rule = f"R{reach},C0,S{survival[0]}-{survival[-1]},B{birth[0]}-{birth[-1]},N{letter}"
    rule = life.parse_rule(f"{rule}:T{width},{height}")
    cells = np.random.default_rng(reach).random((height, width)) < 0.3
    cells[:, width // 2 :] = False
    pattern = life.from_array(cells, *rule.grid.rect[:2], rule)
    for _ in range(steps):
        cells = on_torus(cells, weights, birth, survival)
    assert cells.any()
    assert np.array_equal(pattern.advance(steps).to_array(rule.grid.rect), cells)
    for _ in range(steps):
        pattern = pattern.advance(1)
    assert np.array_equal(pattern.to_array(rule.grid.rect), cells)


@pytest.mark.parametrize(("letter", "reach"), [("M", 40), ("M", 131), ("C", 45), ("+", 70)])
def test_long_ranges_across_empty_space(letter, reach):
    weights, chance = plain.neighbourhood(letter, reach), np.random.default_rng(reach)
    birth, survival = range(len(weights) // 30, len(weights) // 9), range(len(weights) // 5)
    rule = f"R{reach},C0,S0-{survival[-1]},B{birth[0]}-{birth[-1]},N{letter}"
    cells, border = np.zeros((1536, 1536), bool), 3 * reach + 2
    for x, y in chance.integers(border, 1536 - border - reach, (7, 2)):
        cells[y : y + reach, x : x + reach] = chance.random((reach, reach)) < 0.4
    corners = [(-300, 77), (2**31 - 700, 2**31 - 800)]
    patterns = [life.from_array(cells, *corner, rule).advance(3) for corner in corners]
    for _ in range(3):
        cells = on_torus(cells, weights, birth, survival)
    assert cells.any()
    assert patterns == [life.from_array(cells, *corner, rule) for corner in corners]


@pytest.mark.parametrize("middle", [0, 1])
@pytest.mark.parametrize("stays_on", [False, True])
def test_b0_stores_what_differs_from_the_background(middle, stays_on):
    survival, birth = range(12, 25 + middle if stays_on else 17), range(11)
    rule = f"R2,C0,M{middle},S12..{survival[-1]},B0..10,NM:T24,20"
    weights = plain.neighbourhood("M", 2) | {(0, 0): middle}
    for start in (0, 1):
        pattern = soup(random.Random(start), rule, CORNERS[0]).with_generation(start)
        rect = pattern.rule.grid.rect
        cells = pattern.to_array(rect) != (stays_on or start)
        for generation in range(start + 1, 6):
            cells, pattern = on_torus(cells, weights, birth, survival), pattern.advance(1)
            assert np.array_equal(pattern.to_array(rect), cells != (stays_on or generation % 2))


def moving_bug():
    """A spaceship that a soup leaves, with its period and its shift."""
    for seed in range(200):
        bug = life.random_fill(life.Rect(0, 0, 12, 12), 0.5, seed, BUGS).advance(120)
        for period in range(1, 20) if bug else ():
            later = bug.advance(period)
            dx, dy = (later.bounds[n] - bug.bounds[n] if later else 0 for n in range(2))
            if (dx or dy) and later == bug.shift(dx, dy):
                return bug, period, dx, dy
    raise AssertionError


def test_a_spaceship_skips_whole_cycles_round_the_field():
    bug, period, dx, dy = moving_bug()
    cycles = 10**30 + 7
    assert bug.advance(period * cycles + 1) == bug.advance(1).shift(dx * cycles, dy * cycles)
    looping = bug.with_rule(BUGS + ":T400,400")
    assert looping.advance(400 * period * 10**20 + 3) == looping.advance(3)


def test_parts_far_apart_leave_no_trail():
    bug, period, dx, dy = moving_bug()
    other = bug.rotate(180).shift(2**31, 10**9)
    cycles = 9000
    expected = bug.shift(dx * cycles, dy * cycles) | other.shift(-dx * cycles, -dy * cycles)
    assert (bug | other).advance(period * cycles) == expected


def test_a_cancelled_run_spoils_nothing():
    pattern = life.random_fill(life.Rect(0, 0, 2000, 1500), 0.5, 1, BUGS)
    expected, calls = pattern.advance(1).advance(3), []

    def cancel(fraction):
        calls.append(fraction)
        if sum(each is not None for each in calls) == 2:
            raise life.Cancelled

    middle = pattern.advance(1)
    with pytest.raises(life.Cancelled), life.watching(cancel):
        middle.advance(50)
    assert middle.advance(3) == expected


def test_a_pattern_beyond_the_budget_is_refused():
    with pytest.raises(life.MemoryBudgetError):
        life.filled(life.Rect(0, 0, 10**6, 10**6), BUGS).advance(1)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("5,34,45,34,58", BUGS),
        ("Bosco's Rule", BUGS),
        ("r2,c2,s7,3-5,6,b,nm", "R2,C0,S3-7,B"),
        ("R2,C3,S,B4-4,N@50aa93H", "R2,C3,S,B4,N@50AA93H"),
        ("R5,C1,S3,B4:T0,7", "R5,C0,S3,B4:T10,10"),
        ("R1,C4,S3-5,B2:p30", "R1,C4,S3-5,B2:P30,30"),
    ],
)
def test_canonical_spelling(text, canonical):
    assert str(life.parse_rule(text)) == canonical


def test_rules_that_do_the_same_are_equal():
    assert life.parse_rule(BUGS) == life.parse_rule("R5,C2,S33-57,B34-45")
    assert life.parse_rule("R2,C0,S3,B4") == life.parse_rule("R2,C0,S3,B4,N@ffffff")
    assert life.parse_rule("R2,C0,S3,B4") != life.parse_rule("R2,C0,S3,B4,NN")
    assert life.parse_rule("R1,C0,M1,S3..4,B3..3,NM") == life.LIFE
    assert life.parse_rule("R1,C4,S3-5,B2") == life.parse_rule("345/2/4")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R501,C0,S1,B1", "1 to 500"),
        ("R51,C0,S1,B1,NG", "1 to 50"),
        ("R2,C257,S1,B1", "256 states"),
        ("R2,C0,S25,B1", "the most is 24"),
        ("R2,C0,S5-3,B1", "backward"),
        ("R2,C0,M1,S0..3,B1..2,NM", "S0"),
        ("R2,C3,S1,B0", "two states"),
        ("R2,C0,S1,B1,NQ", "unknown neighbourhood"),
        ("R2,C0,S1,B1,N@ff", "6 hexadecimal"),
        ("R1,C3,S1,B1,NW111101111,01", "3 states"),
        ("R2,C0,S1,B1:K20,20", "plain torus"),
        ("R2,C0,S1-,B1", "'1-' where a count"),
        ("R2,S1,B1", "form like"),
        pytest.param("R2,C0,S" + "1," * 10**6, "form like", id="a long list"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(life.PatternError, match=cause):
        life.parse_rule(text)


def test_a_range_of_zero_is_refused():
    with pytest.raises(life.PatternError, match="range from 1 to 500"):
        life.parse_rule("R0,C0,S2,B")
