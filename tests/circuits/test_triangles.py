"""Under a rule of triangles, the same cells act differently one cell farther on."""

from itertools import product

import pytest

import life_engine as life
import reference_states as plain
from machines import TURNS, moved, turned
from reference import cells_of

RULE = "R1,C0,S3-4,B4-5,NL"
LAW = plain.ranged(plain.neighbourhood("L", 1), {4, 5}, {3, 4}, flips=True)
SOUP = cells_of(life.random_fill(life.Rect(0, 0, 8, 8), 0.4, 1))


def step(cells, generations, **grid):
    return set(plain.step(dict.fromkeys(cells, 1), LAW, generations, **grid))


def remains(rule, seeds):
    soups = (life.random_fill(life.Rect(-3, -2, 6, 4), 0.5, seed, rule) for seed in seeds)
    return [left for soup in soups if 0 < (left := soup.advance(60)).population < 16]


def cornered(cells):
    return frozenset(moved(cells, *(-min(axis) for axis in zip(*cells, strict=True))))


@pytest.mark.parametrize("grid", ["", ":P2001,202", ":P2002,202"])
def test_find_gives_only_copies_that_act_alike(grid):
    odd = sum(life.parse_rule(RULE + grid).grid.rect[:2]) % 2 if grid else 0
    parts = remains(RULE, range(60))[:5]
    assert len(parts) == 5
    for part in map(cells_of, parts):
        # The turns of the square that keep rows level, each in an even and an odd place.
        level = [turn for turn in TURNS if abs(min(turned({(1, 0)}, turn))[0])]
        everything, true = set(), set()
        for number, (turn, dx) in enumerate(product(TURNS, (0, 1))):
            place = 40 * number - 300 + dx, 0
            cells = moved(turned(part, turn), *place)
            everything |= moved(cells, odd, 0)
            alike = [
                other
                for other in level
                if cornered(turned(part, other)) == cornered(cells) and acts_as(cells, part, other)
            ]
            true |= moved(cells, odd, 0) if alike else set()
        found = life.find(
            life.from_cells(everything, RULE + grid), life.from_cells(moved(part, odd, 0), RULE)
        )
        assert true == cells_of(found.mask) != everything
        for match in found:
            cells = moved(cells_of(found.mask.crop(match.place)), -odd, 0)
            _, xx, xy, yx, yy = match.orientation
            for time in range(4):
                later = step(part, match.phase + time)
                image = {(xx * x + xy * y, yx * x + yy * y) for x, y in later}
                assert cornered(step(cells, time)) == cornered(image)


def acts_as(cells, part, turn):
    """Whether a soup that goes along with the part evolves alike, as it does for a true copy."""
    (x, y), (u, v) = min(cells), min(turned(part, turn))
    here = moved(turned(SOUP, turn), x - u, y - v)
    return step(here, 1) == moved(turned(step(SOUP, 1), turn), x - u, y - v)


@pytest.mark.parametrize("side", [0, 60, 62])
def test_a_picked_object_has_its_true_period(side):
    rule, grid = (f"{RULE}:P{side},60", {"plane": (side, 60)}) if side else (RULE, {})
    checked = 0
    for left in remains(rule, range(60)):
        whole = life.identify(left, 64)
        for x, y in sorted(cells_of(left))[:3]:
            picked = life.pick(left, x, y)
            found, cells = picked.identity, cells_of(picked.pattern)
            assert found.repeats or not whole.repeats
            if found.repeats:
                checked += 1
                assert step(cells, found.period, **grid) == moved(cells, found.dx, found.dy)
                assert cells_of(picked.stepped(1).pattern) == step(cells, 1, **grid)
    assert checked > 10


def test_cells_that_are_back_one_cell_on_are_no_ship():
    # Even cells copy the one above, and odd cells the one below.
    found = life.identify(life.from_cells([(0, 1)], "R1,C0,S,B1,NW010000000L"))
    assert (found.kind, found.period) == ("oscillator", 2)


def test_ships_are_not_aimed():
    [part] = remains(RULE, range(60))[:1]
    with pytest.raises(life.PatternError, match="triangles"):
        life.collisions(part, part)
