import json
import pickle
from functools import reduce
from math import lcm
from operator import or_

import pytest

import life_engine as life
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.names import life_names
from life_viewer import library
from reference import cells_of, drawn, step, step_table

HALF = 2**31


def named(name):
    return library.find(name).pattern()


def picture(rows, rule="B3/S23", x=0, y=0):
    return life.from_cells(drawn(rows, x, y), rule)


GLIDER = ".O. ..O OOO"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("block", "xs4_33"),
        ("eater 1", "xs7_178c"),
        ("beacon", "xp2_318c"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("glider", "xq4_153"),
        ("lightweight spaceship", "xq4_6frc"),
        ("heavyweight spaceship", "xq4_27deee6"),
    ],
)
def test_the_apgcode_is_the_same_in_every_phase_and_heading(name, code):
    for phase in range(15):
        pattern = named(name).advance(phase).rotate(90 * phase)
        identity = life.identify(pattern.flip("x") if phase % 3 else pattern)
        assert (identity.apgcode, identity.name, identity.census) == (code, name, {code: 1})


def test_every_name_has_a_canonical_code():
    assert len(life_names()) > 200
    for code, name in life_names().items():
        identity = life.identify(life.parse(code).rotate(90))
        assert (identity.apgcode, identity.name) == (code, name)


@pytest.mark.parametrize("gap", [1, 2, 3, 4, 38, 39, 40, 41, 42, 43, 78, 79])
def test_codes_with_gaps_read_back(gap):
    pair = picture("OO OO") | picture("OO OO", x=2 + gap)
    back = life.parse(life.identify(pair).apgcode)
    assert (back.population, sorted(back.bounds[2:])) == (8, [2, 4 + gap])


def test_a_wide_pattern_has_an_oversized_code():
    identity = life.identify(picture("OOO") | picture("OO OO", x=10**9, y=-(10**9)))
    assert (identity.apgcode, identity.name) == ("ov_p2", "unknown")
    assert identity.census == {"xp2_7": 1, "xs4_33": 1}


@pytest.mark.parametrize("x", [0, HALF - 2, HALF - 4])
def test_a_glider_anywhere(x):
    identity = life.identify(picture(GLIDER, x=x, y=x))
    assert (identity.kind, identity.period, identity.dx, identity.dy) == ("spaceship", 4, 1, 1)
    assert identity.describe().splitlines() == [
        "glider: spaceship, period 4, speed c/4 diagonal",
        "moves by (1, 1) each period",
        "apgcode xq4_153",
        "population 5, heat 4, mod 2",
    ]


def test_the_period_of_many_objects_is_their_common_multiple():
    names = ["pulsar", "pentadecathlon", "twin bees shuttle", "Gabriel's p138", "tumbler", "unix"]
    field = life.empty()
    for place, name in enumerate(names):
        field |= named(name).shift(100 * place, 0)
    identity = life.identify(field)
    assert (identity.kind, identity.period, identity.census.total()) == ("oscillator", 4830, 6)


def test_a_crowded_collection_with_a_vast_period():
    names = ["twin bees shuttle", "queen bee shuttle", "Gabriel's p138", "tumbler", "figure eight"]
    names += ["xp37", "xp51", "xp144"]
    field, x = life.empty(), 0
    for name in names:
        code = next((code for code in life_names() if code.startswith(f"{name}_")), None)
        thing = life.parse(code) if code else named(name)
        reach = reduce(or_, (thing.advance(time) for time in range(144))).bounds
        field |= thing.shift(x - reach.x, -reach.y).advance(5)
        x += reach.width + 2
    identity = life.identify(field)
    assert (identity.period, identity.census.total()) == (lcm(46, 30, 138, 14, 8, 37, 51, 144), 8)
    by_descent = take_apart(field.advance(150), 16, merge_meetings=True, earlier=field)
    assert by_descent.census() == identity.census


def test_a_huge_fleet_is_identified_on_the_tree():
    fleet = named("Cordership")
    for doubling in range(16):
        fleet |= fleet.shift(128 << doubling, 0)
        fleet |= fleet.shift(0, 128 << doubling)
    assert fleet.population > 10**11
    identity = life.identify(fleet)
    assert (identity.period, identity.speed, identity.apgcode) == (96, "c/12 diagonal", "ov_q96")
    assert identity.census is None
    assert "past the limit" in identity.limit_reached


@pytest.mark.parametrize("rule", ["B36/S23", "B38/S238", "B3/S238", "B3/S12", "B2/S34H"])
def test_a_name_is_kept_where_the_object_behaves_as_in_life(rule):
    table, kept = life.parse_rule(rule).table, 0
    for code, name in life_names().items():
        cells = cells_of(life.parse(code))
        if len(cells) < 20:
            times = range(1, life.identify(life.parse(code)).period + 1)
            alike = all(step(cells, t) == step_table(cells, table, t) for t in times[:8])
            if len(times) <= 8:
                assert life.common_name(code, rule) == (name if alike else "unknown")
                kept += alike
    assert kept or rule in ("B3/S12", "B2/S34H")


def test_names_under_highlife():
    assert life.identify(picture("OO OO", "B36/S23")).name == "block"
    assert life.identify(picture(GLIDER, "B36/S23")).name == "glider"
    assert life.common_name("xs6_356", "B36/S23") == "unknown"  # the ship
    assert life.common_name("xq4_153", "23/3") == "glider"
    assert life.common_name("xp30_w33z8kqrqk8zzzx33") == "queen bee shuttle"


@pytest.mark.parametrize(
    "rule",
    ["B36/S125", "B2-a/S12", "B2/S34H", "B2/S013V", "B026/S1", "B017/S1", "B0123478/S01234678"],
)
def test_other_rules_agree_with_brute_force(rule):
    """The first return of a small pattern is its period; its code reads back as the same object."""
    periodic = 0
    for seed in range(12):
        soup = life.random_fill(life.Rect(0, 0, 4, 4), 0.4, seed, rule)
        settled = life.identify(soup, limit=200).settles_at
        pattern = soup.advance((settled or 0) + seed % 2)
        if settled is None or not (identity := life.identify(pattern)).period:
            continue
        periodic += 1
        cells = start = cells_of(pattern)
        for time in range(1, identity.period + 1):
            cells = step_table(cells, soup.rule.table, 1, pattern.generation + time - 1)
            (x0, y0), (x1, y1) = min(start), min(cells)
            returned = cells == {(x + x1 - x0, y + y1 - y0) for x, y in start}
            assert (returned and time % soup.rule.background_period == 0) == (
                time == identity.period
            )
        assert (x1 - x0, y1 - y0) == (identity.dx, identity.dy)
        for code in identity.census:
            assert life.census(life.parse(code).with_rule(rule)) == {code: 1}
    assert periodic


def test_a_code_turns_an_object_only_as_its_rule_allows():
    # A cell survives only beside another in its row, so a row is not a column.
    keeps_pairs = bytes(block >> 4 & 1 and bool(block & 0b101000) for block in range(512))
    rule = life.Rule(keeps_pairs, "pairs in a row")
    assert life.identify(picture("OO", rule)).apgcode == "xs2_11"
    assert life.identify(picture("OO")).apgcode is None


def test_a_hexagonal_code_is_the_same_after_a_sixth_of_a_turn():
    cells = drawn("OO .O .O")
    codes = set()
    for _ in range(6):
        cells = {(x - y, x) for x, y in cells}
        codes.add(life.identify(life.from_cells(cells, "B/S123H")).apgcode)
    assert len(codes) == 1


@pytest.mark.parametrize("grid", ["T8,8", "T20,13", "T20+3,13", "T9,0", "T1000000,999999"])
def test_a_glider_on_a_torus_is_a_glider(grid):
    for generation in (0, 9, 17, 30):
        identity = life.identify(picture(GLIDER, f"B3/S23:{grid}").advance(generation))
        assert (identity.name, identity.period, identity.dx, identity.dy) == ("glider", 4, 1, 1)


def test_a_wave_round_a_torus_is_no_faster_than_light():
    soup = life.random_fill(life.Rect(-7, -7, 14, 14), 0.4, 909547, "B35678/S5678:T16,4")
    for generation in range(50, 66):
        wave = life.identify(soup.advance(generation))
        assert (wave.period, wave.speed, wave.census) == (2, "c orthogonal", {"ov_q2": 1})


def test_a_glider_hits_the_wall_of_a_plane():
    glider = picture(GLIDER, "B3/S23:P20,20")
    identity = life.identify(glider)
    assert (identity.kind, identity.census) == ("soup", {"xs4_33": 1})
    block = glider.advance(100)
    assert glider.advance(identity.settles_at) == block != glider.advance(identity.settles_at - 1)


def test_a_glider_on_a_klein_bottle_comes_back_as_an_oscillator_does():
    glider = picture(GLIDER, "B3/S23:K10*,12")
    identity = life.identify(glider)
    returns = [time for time in range(1, 500) if glider.advance(time) == glider]
    assert (identity.kind, identity.period) == ("oscillator", returns[0])
    assert identity.census == {"xq4_153": 1}


@pytest.mark.parametrize(
    ("grid", "cells", "census"),
    [
        ("T10,10", [(-5, -5), (4, -5), (-5, 4), (4, 4)], {"xs4_33": 1}),
        ("K10*,10", [(1, -5), (2, -5), (-2, 4), (-3, 4)], {"xs4_33": 1}),
        ("S10", [(1, -5), (2, -5), (-5, 1), (-5, 2)], {"xs4_33": 1}),
        ("C10,10", [(-5, 2), (-4, 2), (4, -3)], {"xp2_7": 1}),
        (
            "T20,20",
            drawn("OO. O.O .OO", 7, 0) | drawn("OO. O.O .OO", -10, 3),
            {"xs12_g8o653z11": 1},
        ),
        # Stripes that go right round exist on no plane.
        ("T4,2", [(-2, 0), (-1, 0), (0, 0), (1, 0)], {"ov_s4": 1}),
    ],
)
def test_objects_across_joins(grid, cells, census):
    assert life.census(life.from_cells(cells, f"B3/S23:{grid}")) == census


def test_the_limit_is_reported():
    identity = life.identify(named("R-pentomino"), limit=1000)
    assert (identity.kind, identity.name, identity.census) == ("unknown", "unknown", None)
    assert identity.summary() == (
        "unknown: no period or settling was found within 1000 generations, "
        "in which it went from 5 cells to 156"
    )
    assert life.identify(named("R-pentomino"), limit=1103).settles_at == 1103
    with pytest.raises(life.LimitError, match="keeps growing"):
        life.census(named("spacefiller"))


@pytest.mark.parametrize("limit", [0, -1, 2.5, "9"])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(life.PatternError, match="limit"):
        life.identify(named("glider"), limit)


def test_it_can_be_cancelled():
    calls = []

    def watcher(fraction):
        calls.append(fraction)
        if len(calls) == 20:
            raise life.Cancelled

    with pytest.raises(life.Cancelled), life.watching(watcher):
        life.identify(named("Gosper glider gun"))


def test_nothing():
    assert life.identify(life.empty()).kind == "empty"
    assert life.census(life.empty()) == {}
    assert life.identify(named("diehard")).summary() == "dies out at generation 130"


def test_an_identity_travels_as_json_and_as_a_pickle():
    identity = life.identify(named("B-heptomino"))
    assert pickle.loads(pickle.dumps(identity)) == identity
    facts = json.loads(json.dumps(identity.as_dict()))
    assert (facts["settles_at"], facts["census"]["xq4_153"], facts["period"]) == (148, 2, None)


@pytest.mark.parametrize(
    ("dx", "dy", "direction"), [(-1, -2, "north"), (1, 0, "east"), (1, 1, "south-south-east")]
)
def test_a_direction_on_hexagons_is_as_it_is_drawn(dx, dy, direction):
    ship = life.Identity("spaceship", life.parse_rule("B2/S34H"), period=4, dx=dx, dy=dy)
    assert ship.direction == direction
