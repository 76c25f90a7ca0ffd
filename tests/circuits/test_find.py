"""Find and the parts list, against brute force."""

import random
import subprocess
import sys

import numpy as np
import pytest

import life_engine as life
from life_engine.circuits import matches, survey
from life_viewer import library
from machines import (
    BLINKER,
    BLOCK_PART,
    EATER,
    GLIDER,
    GUN,
    SNARK,
    TURNS,
    copies,
    halo,
    moved,
    turned,
)
from reference import cells_of, drawn, step, wrap

SEAM = 2**31
# Wider than one picture, in several pieces, and not periodic.
SPRAWL = life.from_cells(drawn("OO OO") | drawn("OO .O", 45, 3) | drawn("O.OO", 20, 70))


def scattered(part, period, seed, x=0, y=0, count=24):
    """Copies at random, some of them spoilt by a cell too many or too few."""
    chance, field = random.Random(seed), set()
    side = 4 * max(part.bounds[2:]) + 50
    for _ in range(count):
        cells = turned(step(cells_of(part), chance.randrange(period)), chance.choice(TURNS))
        cells = moved(cells, x + chance.randrange(-side, side), y + chance.randrange(-side, side))
        if chance.random() < 0.4:
            cells ^= {chance.choice(sorted(cells | halo(cells)))}
        field |= cells
    return field


def cells_of_match(match, part):
    """Rebuilt from nothing but its place, orientation and phase."""
    _, xx, xy, yx, yy = match.orientation
    pose = {(xx * x + xy * y, yx * x + yy * y) for x, y in step(cells_of(part), match.phase)}
    left, top = (min(axis) for axis in zip(*pose, strict=True))
    return frozenset(moved(pose, match.place.x - left, match.place.y - top))


@pytest.mark.parametrize("centre", [(0, 0), (SEAM, SEAM), (-12345, SEAM)])
@pytest.mark.parametrize(
    ("part", "period"), [(BLOCK_PART, 1), (GLIDER, 4), (BLINKER, 2), (SNARK, 1), (SPRAWL, 1)]
)
def test_every_copy_is_found_and_nothing_else(part, period, centre):
    field = scattered(part, period, sum(centre), *centre)
    expected = copies(field, cells_of(part), period)
    found = life.find(life.from_cells(field), part)
    assert found.count == len(expected) > 3
    assert {cells_of_match(match, part) for match in found} == expected
    assert cells_of(found.mask) == set().union(*expected)


def test_the_ash_of_a_soup():
    ash = life.random_fill(life.Rect(-70, -70, 150, 150), 0.4, 1).advance(300)
    for part, period in ((BLOCK_PART, 1), (BLINKER, 2), (life.from_cells([(0, 0)]), 1)):
        expected = copies(cells_of(ash), cells_of(part), period)
        assert {cells_of_match(match, part) for match in life.find(ash, part)} == expected != set()


def test_a_large_part_is_narrowed_on_the_tree_alike(monkeypatch):
    field = scattered(SPRAWL, 1, 5)
    monkeypatch.setattr(survey, "_FEW_PLACES", 0)
    found = life.find(life.from_cells(field), SPRAWL)
    assert {cells_of_match(match, SPRAWL) for match in found} == copies(field, cells_of(SPRAWL))


def tiled(part, spacing, doublings):
    for step_log2 in range(doublings):
        part |= part.shift(spacing << step_log2, 0)
        part |= part.shift(0, spacing << step_log2)
    return part


def test_counts_are_exact_on_a_full_torus():
    dots = tiled(life.from_cells([(0, 0)]), 2, 31)
    assert life.find(dots, life.from_cells([(7, 7)])).count == 2**62
    assert life.find(tiled(BLOCK_PART, 4, 30), BLOCK_PART).count == 2**60


def test_a_vast_number_are_visited_and_replaced():
    found = life.find(tiled(GLIDER, 12, 20), GLIDER)
    assert found.count == 2**40
    for number in (0, 5, 2**20, 2**39 + 77, -1):
        row, column = divmod(number % 2**40, 2**20)
        assert found[number].place == (12 * column, 12 * row, 3, 3)
    assert found.within(life.Rect(0, 0, 120, 13)).count == 20
    assert found.replaced(EATER.shift(1, 2)) == tiled(EATER.shift(1, 2), 12, 20)
    with pytest.raises(IndexError):
        found[2**40]


def test_they_come_in_reading_order_however_they_are_listed(monkeypatch):
    found = life.find(life.from_cells(scattered(GLIDER, 4, 3)), GLIDER)
    listed = list(found)
    assert listed == sorted(listed, key=lambda match: (match.place.y, match.place.x))
    monkeypatch.setattr(matches, "_LISTED_AT_ONCE", 2)
    assert list(found) == listed
    assert [found[number] for number in (0, 3, -1)] == [listed[0], listed[3], listed[-1]]


def test_a_replacement_is_run_turned_and_moved_with_each_copy():
    before, after = set(), set()
    other = cells_of(GLIDER.shift(9, 0) | BLINKER.shift(0, 20))
    for number, turn in enumerate(TURNS):
        place, phase = (SEAM - 200 + 60 * number, 7 * number), number % 2
        before |= moved(turned(step(cells_of(GLIDER), phase), turn), *place)
        after |= moved(turned(step(other, phase), turn), *place)
    bystander = drawn("OO OO", 5, 500)
    found = life.find(life.from_cells(before | bystander), GLIDER)
    assert cells_of(found.replaced(life.from_cells(other))) == after | bystander
    assert cells_of(found.replaced(life.empty())) == bystander


def test_a_gun_is_found_in_any_phase():
    for generation in (0, 17, 1000):
        [match] = life.find(GUN.rotate(90).advance(generation), GUN)
        assert (str(match.orientation), match.phase) == ("turned 90", generation % 30)


def test_states_must_agree():
    rule, part = "B2/S/C5", np.array([[1, 2, 4], [1, 3, 0]])
    cells = np.zeros((12, 70), np.uint8)
    cells[1:3, 1:4], cells[5:8, 30:32], cells[1:3, 40:43] = part, np.rot90(part), part.clip(0, 3)
    cells[1:3, 60:63], cells[3, 63] = part, 0
    cells[8:10, 50:53], cells[7, 53] = part, 4
    found = life.find(life.from_array(cells, 0, 0, rule), life.from_array(part, 0, 0, rule))
    assert [match.place for match in found] == [(1, 1, 3, 2), (60, 1, 3, 2), (30, 5, 2, 3)]
    cells[1:3, 1:4] = cells[1:3, 60:63] = cells[5:8, 30:32] = 0
    cells[1, 1] = cells[1, 60] = cells[7, 30] = 3
    dot = life.from_array([[3]], 0, 0, rule)
    assert found.replaced(dot) == life.from_array(cells, 0, 0, rule)


def test_markers_are_ignored_unless_they_are_all_that_is_sought():
    field = life.parse("x = 9, y = 2, rule = LifeHistory\nCAB2.2A.D$2AB2.2A!")
    assert life.find(field, BLOCK_PART).count == 2
    [mark] = life.find(field, life.parse("x = 1, y = 1, rule = LifeHistory\nD!"))
    assert mark.place == field.where(4).bounds


def test_hexagons_turn_by_sixths():
    rule = "B2/S34H"
    lines = drawn("OOO") | drawn("O O O", 10) | drawn("O.. .O. ..O", 20) | drawn("..O .O. O..", 30)
    lines |= {(3, -1)}  # which is no neighbour of (2, 0)
    found = life.find(life.from_cells(lines, rule), life.from_cells(drawn("OOO"), rule))
    assert [match.place.x for match in found] == [0, 10, 20]


@pytest.mark.parametrize("grid", ["T20,16", "K20*,16", "T20+3,16", "T0,16"])
def test_a_ship_is_one_copy_all_the_way_across_a_join(grid):
    field = GLIDER.with_rule(f"B3/S23:{grid}")
    for _ in range(90):
        found = life.find(field := field.advance(1), GLIDER)
        assert (found.count, cells_of(found.mask)) == (1, cells_of(field))


def test_a_neighbour_across_a_join_spoils_a_copy():
    cells = drawn("OO OO", -10, 0) | {(9, 1)}
    assert life.find(life.from_cells(cells, "B3/S23:P20,20"), BLOCK_PART).count == 1
    assert life.find(life.from_cells(cells, "B3/S23:T20,20"), BLOCK_PART).count == 0


def test_it_can_be_cancelled_and_refuses_what_it_cannot_do():
    def cancel(fraction):
        if fraction and fraction > 0.2:
            raise life.Cancelled

    with pytest.raises(life.Cancelled), life.watching(cancel):
        life.find(life.random_fill(life.Rect(0, 0, 500, 500), 0.2, 1), BLOCK_PART)
    with pytest.raises(life.PatternError, match="no cells"):
        life.find(GLIDER, life.empty())
    with pytest.raises(life.PatternError, match="262,144"):
        life.find(GLIDER, life.filled(life.Rect(0, 0, 10**6, 10**6)))
    assert life.find(life.empty(), GLIDER).count == 0


def test_a_search_that_does_not_fit_the_budget_is_refused():
    script = """
import life_engine as life, pytest
life.set_memory_budget(32)
soup, dot = life.random_fill(life.Rect(0, 0, 5000, 5000), 0.1, 1), life.parse("o!")
with pytest.raises(life.MemoryBudgetError, match="the search"):
    life.find(soup, dot)
assert life.find(soup.crop(life.Rect(0, 0, 500, 500)), dot).count > 10_000
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)


KNOWN = [BLOCK_PART, EATER, GLIDER, SNARK]
MACHINE = (
    SNARK
    | SNARK.rotate(90).shift(SEAM + 5, 0)
    | SNARK.flip("x").shift(0, 100)
    | EATER.shift(50, 0)
    | EATER.rotate(180).shift(50, 50)
    | BLOCK_PART.shift(70, 0)
    | BLINKER.shift(80, 0)
)


def test_a_parts_list_does_not_count_the_pieces_of_a_part():
    assert life.find(MACHINE, BLOCK_PART).count == 7
    parts, rest = life.parts_list(MACHINE, [*KNOWN, BLINKER.with_rule("B36/S23")])
    counts = [(name, found.count) for name, found in parts.items()]
    assert counts == [("Snark", 3), ("Eater", 2), ("Block", 1)]
    assert parts["Block"][0].place == (70, 0, 2, 2)
    assert rest == BLINKER.shift(80, 0)


def test_a_busy_snark_is_still_a_snark():
    field = GLIDER | life.snap(GLIDER, SNARK.shift(10, 10))[0].pattern
    moments = [field.advance(generation) for generation in range(40, 110, 5)]
    busy = [moment for moment in moments if not life.find(moment, SNARK)]
    assert len(busy) > 3
    for moment in busy:
        parts = life.parts_list(moment, KNOWN).parts
        assert parts["Snark"].mask == field - GLIDER and "Eater" not in parts


def test_two_parts_may_share_a_piece():
    left = (EATER | BLOCK_PART.shift(10, 0)).with_notes("Left")
    right = (BLOCK_PART.shift(10, 0) | SNARK.shift(20, 0)).with_notes("Right")
    parts, rest = life.parts_list(left | right, [left, right, *KNOWN])
    assert ({name: each.count for name, each in parts.items()}, bool(rest)) == (
        {"Left": 1, "Right": 1},
        False,
    )


def test_any_cell_of_a_snark_gives_the_snark():
    snark = SNARK.rotate(90).shift(SEAM + 5, 0)
    for x, y in sorted(cells_of(snark))[::6]:
        part = life.part_at(MACHINE, wrap(x), y, KNOWN)
        assert (part.name, part) == ("Snark", snark)
    assert life.part_at(MACHINE, 70, 0, KNOWN).name == "Block"
    assert life.part_at(MACHINE, 80, 0, KNOWN) is None


def test_a_large_part_is_found_in_all_twelve_turns_of_hexagons():
    rule, chance = "B2/S34H", random.Random(1)
    part = {(chance.randrange(40), chance.randrange(40)) for _ in range(200)}
    field, cells = set(), part
    for number in range(12):
        cells = {(y, x) if number == 6 else (x - y, x) for x, y in cells}
        field |= moved(cells, 200 * number, 0)
    assert life.find(life.from_cells(field, rule), life.from_cells(part, rule)).count == 12


@pytest.mark.parametrize(
    ("name", "age"),
    [
        ("Period-60 glider gun", 600),
        ("Period-44 glider gun", 607),
        ("Period-184 glider gun", 470),
        ("B-52 bomber", 448),
    ],
)
def test_a_running_gun_is_one_copy_with_all_its_sparks(name, age):
    gun = library.find(name).pattern()
    running = life.from_cells(step(cells_of(gun), age)).rotate(90)
    assert life.find(running, gun).count == 1
    listed = life.parts_list(running, [gun, GLIDER.with_notes("glider"), EATER.with_notes("eater")])
    assert (set(listed.parts), listed.parts[name].count) == ({name, "glider"}, 1)
    assert not listed.rest
    assert life.part_at(running, *min(cells_of(running.masked(gun.rotate(90)))), [gun]).name == name
