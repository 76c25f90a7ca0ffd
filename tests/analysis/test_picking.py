import pytest

import life_engine as life
from life_viewer import library
from reference import cells_of, drawn, step

HALF = 2**31
GLIDER = ".O. ..O OOO"


def picture(rows, x=0, y=0, rule="B3/S23"):
    return life.from_cells(drawn(rows, x, y), rule)


@pytest.mark.parametrize(
    "name",
    ["eater 1", "aircraft carrier", "beacon", "pulsar", "pentadecathlon", "figure eight", "HWSS"],
)
def test_any_cell_of_any_phase_picks_the_whole_object(name):
    entry = library.find(name)
    for phase in range(15):
        thing = entry.pattern().advance(phase)
        box = thing.bounds
        field = thing | picture("OO OO", box.x - 14, box.y) | picture(".OO OO. .O.", 0, 60)
        for x, y in sorted(cells_of(thing))[::5]:
            picked = life.pick(field, x, y)
            assert picked.pattern == thing
            assert entry.answers_to(picked.identity.name)


def test_a_click_near_an_object_is_enough():
    field = picture("OO OO") | picture("OO OO", 3, 0)
    assert life.pick(field, 6, 0).pattern == picture("OO OO", 3, 0)
    assert life.pick(field, -1, -1).pattern == picture("OO OO")
    assert life.pick(field, 8, 0) is None
    assert life.pick(field, 8, 0, reach=4).identity.name == "block"


def test_what_is_not_periodic_is_picked_without_a_name():
    acorn = library.find("acorn").pattern()
    picked = life.pick(acorn | picture("OO OO", 0, 50), *min(cells_of(acorn)))
    assert (picked.pattern, picked.identity.kind) == (acorn, "unknown")
    assert cells_of(picked.stepped(3).pattern) == step(cells_of(acorn), 3)
    assert picked.found_in(acorn.advance(1)) is None
    with pytest.raises(life.PatternError, match="period"):
        picked.stepped(-1)


def test_an_end_block_picks_the_whole_shuttle_in_every_phase():
    shuttle = life.parse("xp30_w33z8kqrqk8zzzx33")
    corner = min(cells_of(shuttle), key=lambda cell: cell[1])
    for phase in range(30):
        thing = shuttle.advance(phase)
        picked = life.pick(thing | picture("OO OO", 14, 3), *corner)
        assert (picked.pattern, picked.identity.name) == (thing, "queen bee shuttle")


@pytest.mark.parametrize("phase", range(0, 30, 4))
def test_a_gun_is_picked_whole_and_without_its_stream(phase):
    gun = library.find("Gosper glider gun").pattern()
    field = gun.advance(600 + phase)
    body = field.crop(gun.bounds)
    for x, y in sorted(cells_of(gun.advance(phase).crop(gun.bounds._replace(height=6))))[::13]:
        picked = life.pick(field | picture("OO OO", gun.bounds.x, gun.bounds.y - 9), x, y)
        found = picked.identity
        assert (found.kind, found.period, found.law) == ("gun", 30, "t/6")
        assert not picked.pattern - field
        # At most the glider that is just leaving is in doubt.
        assert (picked.pattern ^ body).population <= 5
        assert set(life.census(field - picked.pattern)) == {"xq4_153"}
    assert picked.found_in(field.advance(3000)) == picked.pattern
    assert picked.found_in(field.advance(3000).clear(gun.bounds._replace(width=2))) is None
    farthest = max(cells_of(field))
    assert life.pick(field, *farthest).identity.name == "glider"


@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [
        ("Simkin glider gun", "gun", 120),
        ("new gun", "gun", 46),
        ("period-60 glider gun", "gun", 60),
        ("space rake", "rake", 20),
        ("pufferfish", "puffer", 12),
        ("puffer train", "puffer", 140),
    ],
)
def test_either_end_of_a_source_picks_all_of_it(name, kind, period):
    source = library.find(name).pattern()
    for cell in (min(cells_of(source)), max(cells_of(source))):
        picked = life.pick(source, *cell)
        assert (picked.identity.kind, picked.identity.period) == (kind, period)
        assert picked.pattern == source
        assert picked.found_in(source.advance(500))


def test_what_a_machine_is_about_to_destroy_is_picked_alone():
    gun = library.find("Gosper glider gun").pattern()
    block = picture("OO OO", *max(cells_of(gun.advance(120)), key=lambda cell: cell[1]))
    assert life.pick(gun | block, *block.bounds[:2]).pattern == block
    assert life.pick(gun | block, *min(cells_of(gun))).pattern == gun


def test_given_cells_are_one_object_under_a_given_name():
    pair = picture("OOO") | picture("OO OO", 20, 0)
    picked = life.PickedObject.of(pair, "odd couple")
    assert picked.identity.summary() == "odd couple: oscillator, period 2"
    assert picked.found_in(pair.advance(7) | picture(GLIDER, 9, 9)) == pair.advance(1)


def test_picking_in_a_huge_field():
    field = picture(GLIDER)
    for doubling in range(20):
        field |= field.shift(8 << doubling, 0)
        field |= field.shift(0, 8 << doubling)
    assert life.pick(field, 8001, 8000).pattern == picture(GLIDER, 8000, 8000)


def test_an_endless_object_is_refused():
    with pytest.raises(life.LimitError, match="cells away"):
        life.pick(life.filled(life.Rect(0, 0, 10**6, 10**6)), 50, 50)


def test_phases_go_both_ways_across_the_seam():
    glider = picture(GLIDER, HALF - 1, HALF - 2).with_generation(7)
    picked = life.pick(glider, HALF, HALF)
    assert picked.pattern == glider
    for steps in range(1, 10):
        assert cells_of(picked.stepped(steps).pattern) == step(cells_of(glider), steps)
        assert step(cells_of(picked.stepped(-steps).pattern), steps) == cells_of(glider)
    assert picked.stepped(1).stepped(-1).pattern == glider
    assert picked.stepped(1).pattern.generation == 7


@pytest.mark.parametrize("grid", ["T10,12", "T10+3,12", "K10*,12", "K10,12*", "C20,12", "S20"])
def test_a_glider_is_picked_as_it_crosses_a_join(grid):
    glider = picture(GLIDER, -5, 1, f"B3/S23:{grid}")
    for _ in range(12):
        picked = life.pick(glider, *glider.cells()[0])
        assert (picked.pattern, picked.identity.name) == (glider, "glider")
        glider = glider.advance(3)
        assert picked.stepped(3).pattern == glider


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T30,20"])
def test_the_centre_follows_a_ship(rule):
    glider = picture(GLIDER, rule=rule).with_generation(100)
    picked = life.pick(glider, 1, 0)
    assert picked.centre_at(102) == (2.0, 2.0)
    for generations in (0, 4000, 10**30 if rule == "B3/S23" else 400):
        box = glider.advance(generations).bounds
        assert picked.centre_at(100 + generations) == (box.x + 1.5, box.y + 1.5)


@pytest.mark.parametrize(
    ("name", "period", "age", "cell"),
    [
        ("Gosper glider gun", 30, 69, (35, 3)),
        ("Period-60 glider gun", 60, 92, (3, 4)),
        ("B-52 bomber", 104, 220, (36, 20)),
        ("Period-246 glider gun", 246, 922, (1, 11)),
        ("Period-256 glider gun", 512, 231, (5, 41)),
        ("Period-256 glider gun", 512, 347, (20, 7)),
    ],
)
def test_an_idle_piece_picks_the_whole_of_a_running_gun(name, period, age, cell):
    running = library.find(name).pattern().advance(age)
    picked = life.pick(running, *cell)
    assert (picked.identity.kind, picked.identity.period) == ("gun", period)
    cells = cells_of(picked.pattern)
    assert cells <= step(cells, period)
    assert set(life.census(running - picked.pattern)) <= {"xq4_153"}
