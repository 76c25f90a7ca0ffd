import random
from itertools import combinations

import numpy as np
import pytest

import life_engine as life
from life_engine.analysis import cells as arrays
from life_engine.analysis import settling, splitting
from life_engine.analysis.names import life_names
from life_viewer import library
from reference import cells_of, drawn, step

BLOCK, BLINKER, GLIDER = "xs4_33", "xp2_7", "xq4_153"
SOUTH_EAST = ".O. ..O OOO"


def named(name):
    return library.find(name).pattern()


def picture(rows, x=0, y=0):
    return life.from_cells(drawn(rows, x, y))


def shifted(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def clusters(cells):
    left = set(cells)
    while left:
        cluster = [left.pop()]
        for x, y in cluster:
            near = left & {(x + i, y + j) for i in range(-2, 3) for j in range(-2, 3)}
            left -= near
            cluster += near
        yield set(cluster)


def settling_by_brute_force(cells, end):
    """Take the last generation's objects back in time for as long as they explain everything."""
    history = [cells]
    for _ in range(end):
        history.append(step(history[-1]))
    ships = []
    for cluster in clusters(history[-1]):
        (x0, y0), (x1, y1) = min(cluster), min(step(cluster, 4), default=min(cluster))
        if (x0, y0) != (x1, y1) and step(cluster, 4) == shifted(cluster, x1 - x0, y1 - y0):
            ships.append((cluster, x1 - x0, y1 - y0))
    fixed = [history[-1].difference(*(ship for ship, _, _ in ships))]
    fixed += [step(fixed[0], phase) for phase in range(1, 6)]
    assert step(fixed[-1]) == fixed[0]
    for time in range(end, -1, -1):
        laps, phase = divmod(time - end, 4)
        flying = (shifted(step(ship, phase), laps * dx, laps * dy) for ship, dx, dy in ships)
        if history[time] != fixed[(time - end) % 6].union(*flying):
            return time + 1
    return 0


@pytest.mark.parametrize("corner", [0, 2**31 - 1])
def test_the_r_pentomino(corner):
    identity = life.identify(picture(".OO OO. .O.", corner, corner))
    assert identity.describe().splitlines() == [
        "settles at generation 1103, as 25 objects",
        "  8  block    xs4_33",
        "  6  glider   xq4_153",
        "  4  blinker  xp2_7",
        "  4  beehive  xs6_696",
        "  1  boat     xs5_253",
        "  1  ship     xs6_356",
        "  1  loaf     xs7_2596",
    ]


@pytest.mark.parametrize("generation", [500, 1102, 1103, 1104, 10**9])
def test_a_census_is_of_what_is_left_in_the_end(generation):
    later = named("R-pentomino").advance(generation)
    assert life.census(later) == life.census(named("R-pentomino"))
    assert life.identify(later).settles_at == max(generation, 1103)


@pytest.mark.parametrize("seed", range(30))
def test_soups_settle_when_brute_force_says(seed):
    soup = life.random_fill(life.Rect(-3, -3, 7, 7), 0.5, seed)
    settles_at = life.identify(soup).settles_at
    lead = max(settles_at - 60, 0)
    assert lead + settling_by_brute_force(cells_of(soup.advance(lead)), 260) == settles_at


@pytest.mark.parametrize(
    ("name", "objects"),
    [
        ("bi-block", {"block": 2}),
        ("traffic light", {"blinker": 4}),
        ("honey farm", {"beehive": 4}),
        ("bakery", {"half-bakery": 2}),
        ("fleet", {"ship-tie": 2}),
        ("pond on pond", {"pond": 2}),
    ],
)
def test_pseudo_objects_are_split(name, objects):
    code = next(code for code, known in life_names().items() if known == name)
    identity = life.identify(life.parse(code))
    assert (identity.name, {name: count for count, name, _ in identity.objects()}) == (
        name,
        objects,
    )


@pytest.mark.parametrize(
    "name",
    ["aircraft carrier", "figure eight", "queen bee shuttle", "Schick engine", "Cordership"],
)
def test_objects_in_several_pieces_stay_whole(name):
    code = life.identify(named(name)).apgcode
    company = picture("OO OO", 300, -20) | picture("OOO O.. .O.", -500, 900).flip("y")
    for phase in range(0, 30, 4):
        counts = life.census(named(name).advance(phase) | company)
        assert counts == {code: 1, BLOCK: 1, GLIDER: 1}


def test_close_still_lifes_are_split_exactly_when_each_is_stable_alone():
    table, block = drawn("OOOO O..O"), drawn("OO OO")
    tried = set()
    for first, second in [(table, block), (block, block), (table, drawn("O..O OOOO"))]:
        for dx in range(-4, 6):
            cells = first | shifted(second, dx, -3)
            if step(cells) == cells:
                apart = step(first) == first and step(second) == second
                assert life.census(life.from_cells(cells)).total() == 1 + apart
                tried.add(apart)
    assert tried == {True, False}


def test_a_gun_and_its_distant_eater_are_one_oscillator():
    gun = named("Gosper glider gun")
    gun = gun.shift(-gun.bounds.x, -gun.bounds.y)
    eaters = (picture("OO.. O.O. ..O. ..OO", 70 + dx, 56) for dx in range(-4, 5))
    machine = next(m for e in eaters if (m := (gun | e).advance(900)).advance(30) == m)
    counts = life.census(machine | picture("OOO O.. .O.", -50, -50))
    assert sorted(code.split("_")[0] for code in counts.elements()) == ["xp30", "xq4"]


def test_a_glider_that_is_passed_to_and_fro_has_settled():
    bat = "..O....O.. OO.OOOO.OO ..O....O.."
    shuttle = picture(bat, 0, 4) | picture(bat, 25, 0) | picture("OO. .OO O..", 16, 1)
    assert shuttle.advance(60) == shuttle
    identity = life.identify(shuttle | picture(SOUTH_EAST, 100, 100))
    assert identity.settles_at == 0
    assert sorted(code.split("_")[0] for code in identity.census.elements()) == ["xp60", "xq4"]


@pytest.mark.parametrize("target", ["OO OO", "OOO", "OO. O.O O..", ".OOOO O...O ....O O..O."])
def test_ships_meet_or_miss_as_brute_force_says(target):
    for offset in range(-9, 10):
        cells = drawn(SOUTH_EAST, -12, -12) | drawn(target, offset, 0)
        settles_at = life.identify(life.from_cells(cells)).settles_at
        if settles_at < 200:
            assert settles_at == settling_by_brute_force(cells, 300)


@pytest.mark.parametrize("offset", range(-8, 9))
def test_a_collision_is_the_same_however_late_it_comes(offset):
    distance = 10**8
    near = life.identify(picture(SOUTH_EAST, -10, -10) | picture("OO OO", offset, 0))
    far = life.identify(
        picture(SOUTH_EAST, -10, -10) | picture("OO OO", offset + distance, distance)
    )
    assert far.census == near.census
    assert far.settles_at == (near.settles_at and near.settles_at + 4 * distance)


@pytest.mark.parametrize("distance", [0, 40, 100, 300])
def test_a_passing_spark_counts_as_a_meeting(distance):
    """Both ships come through unharmed, but for a moment they make a cell between them."""
    east = drawn(".OOO.. OOOOO. OOO.OO ...OO.", -5, -3)
    west = drawn("...O.. .O...O O..... O....O OOOOO.", 24 + distance, 3)
    assert step(east | west, 400) == step(east, 400) | step(west, 400)
    settles_at = life.identify(life.from_cells(east | west)).settles_at
    assert settles_at == settling_by_brute_force(east | west, 400) > distance


def test_a_machine_that_lets_ships_go_settles_as_its_ash_does():
    start = picture(".OO OO. .O.") | picture("OO OO", 900, 0) | picture("OO OO", -900, 300)
    start |= picture("OO OO", 0, -400)
    settled = settling._Course(start, 20_000).ended()
    assert (settled.pattern.generation, settled.state.cycle.period) == (1103, 2)
    assert settled.state.ships.census() == {GLIDER: 6}


def test_a_spark_between_a_ship_and_such_a_machine_counts():
    ship, machine = drawn("O..O. ....O O...O .OOOO"), drawn("OOOOOOOO O.OOOO.O OOOOOOOO", 20, -7)
    sparks = [t for t in range(70) if step(ship | machine, t) != step(ship, t) | step(machine, t)]
    assert sparks == [49]
    assert (
        settling._Course(life.from_cells(ship | machine), 20_000).ended().pattern.generation == 50
    )


def test_a_large_pattern_with_ships_that_escape():
    corners = [(x, y) for x in range(0, 260, 5) for y in range(0, 260, 5)]
    blocks = life.from_cells(cell for corner in corners for cell in drawn("OO OO", *corner))
    r_pentomino = picture(".OO OO. .O.", -400, 130)
    found = life.identify(blocks | r_pentomino)
    assert found.settles_at == 1103
    assert found.census == life.census(r_pentomino) + life.census(blocks)


@pytest.mark.parametrize(("count", "interval"), [(50, 400_000), (200, 9000)])
def test_waiting_for_foreseen_collisions_does_not_count(count, interval):
    glider = picture(SOUTH_EAST)
    eaters = (picture("OO.. O.O. ..O. ..OO", 10 + dx, 10) for dx in range(-3, 4))
    eater = next(eater for eater in eaters if (glider | eater).advance(99) == eater)
    field = life.empty()
    for number in range(1, count + 1):
        way = number * interval // 4
        field |= (glider | eater.shift(way, way)).shift(40 * number, 0)
    identity = life.identify(field)
    assert identity.census == {"xs7_178c": count}
    assert identity.settles_at == count * interval + life.identify(glider | eater).settles_at


def test_a_large_soup_is_accounted_for_cell_by_cell():
    soup = life.random_fill(life.Rect(0, 0, 200, 200), 0.4, 1)
    identity = life.identify(soup)
    ash = soup.advance(identity.settles_at + 10_000)
    still = ash & ash.advance(60)
    gliders = (ash - still).population // 5
    assert identity.census[GLIDER] == gliders
    assert identity.census[BLOCK] >= sum(
        len(cluster) == 4 and step(cluster) == cluster == shifted(drawn("OO OO"), *min(cluster))
        for cluster in clusters(cells_of(still))
    )
    cells = sum(life.parse(code).population * n for code, n in identity.census.items())
    assert cells == pytest.approx(ash.population, abs=40)


@pytest.mark.parametrize("grid", ["T24,20", "P24,20", "K24*,20", "C24,20", "S20", "T24,20+5"])
def test_a_soup_on_a_grid_settles_when_it_first_comes_round_again(grid):
    for seed in range(4):
        soup = life.random_fill(life.Rect(-9, -9, 18, 18), 0.4, seed, f"B3/S23:{grid}")
        seen, pattern = {}, soup
        while pattern not in seen:
            seen[pattern] = pattern.generation
            pattern = pattern.advance(1)
        identity = life.identify(soup)
        assert identity.settles_at == seen[pattern]
        assert bool(identity.census) == bool(pattern)


@pytest.mark.parametrize("density", [0.03, 0.1, 0.15])
def test_clusters_are_the_chains_of_near_cells(density):
    soup = life.random_fill(life.Rect(-30, -30, 60, 60), density, 1)
    cells = arrays.flattened(soup.cells())
    found = [
        sorted(map(tuple, part.tolist())) for part in arrays.by_label(cells, arrays.clusters(cells))
    ]
    assert sorted(found) == sorted(map(sorted, clusters(cells_of(soup))))


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T50,40"])
def test_descent_is_the_same_when_it_is_followed_in_slices(rule, monkeypatch):
    cells = life.random_fill(life.Rect(-25, -20, 50, 40), 0.12, 3, rule).advance(3).cells()

    def parts():
        lineage = splitting.Lineage(cells, life.parse_rule(rule), 0).run(6)
        return lineage.parts().tolist(), lineage.latest_parts().tolist()

    whole = parts()
    monkeypatch.setattr(splitting, "_ROWS_A_SLICE", 16)
    assert parts() == whole
    assert len(set(whole[0])) > 5


def test_overlapping_boxes_are_all_found():
    chance = random.Random(1)
    lows = np.array([[chance.randrange(-90, 90) for _ in "xy"] for _ in range(150)])
    sizes = np.array([[chance.choice([0, 3, 9, 70]) for _ in "xy"] for _ in range(150)])
    boxes = np.stack([lows, lows + sizes], axis=1)
    found = {(i, j) for i, j in zip(*arrays.overlapping_boxes(boxes, boxes), strict=True) if i < j}
    assert found == {
        (i, j)
        for i, j in combinations(range(150), 2)
        if (boxes[i, 0] <= boxes[j, 1]).all() and (boxes[j, 0] <= boxes[i, 1]).all()
    }
