"""Moves that leave cells behaving as they did, under rules of hexagons and of triangles."""

from collections.abc import Mapping

import numpy as np

import life_engine as life
from life_viewer.editor.cells.shapes import Cell

# The tree has no such turns, so each cell is moved by itself.
MOST_HEXAGONS_TURNED = 1_000_000
# Where a cell to the east and one to the south go. Hexagons touch north-west and south-east.
_HEXAGON_MOTIONS: Mapping[int | str, tuple[Cell, Cell]] = {
    90: ((1, 1), (-1, 0)),
    -90: ((0, -1), (1, 1)),
    "x": ((-1, 0), (1, 1)),
    "y": ((1, 0), (-1, -1)),
}


def has_triangles(rule: life.Rule) -> bool:
    """Then a cell points up or down as the sum of its coordinates is even or odd."""
    return bool(rule.ranged and rule.ranged.flips)


def aligned(rule: life.Rule, dx: int, dy: int) -> Cell:
    """This shift, made one cell longer if it would turn triangles over."""
    if not (has_triangles(rule) and (dx + dy) % 2):
        return dx, dy
    if abs(dx) > abs(dy):
        return dx + (1 if dx > 0 else -1), dy
    return dx, dy + (1 if dy > 0 else -1)


def moved_on_hexagons(cells: life.Pattern, motion: int | str) -> life.Pattern:
    """Turned by a sixth, right for 90 and left for -90, or mirrored as drawn, in "x" or "y".

    The middle of their box stays. Rounding toward zero makes opposite motions cancel exactly.
    """
    if not (before := cells.bounds):
        return cells
    if cells.occupied().population > MOST_HEXAGONS_TURNED:
        raise life.PatternError(f"at most {MOST_HEXAGONS_TURNED:,} hexagons can be turned at once")
    local, result = cells.shift(-before.x, -before.y), cells - cells
    for state in local.state_counts():
        places = local.where(state).cells() % life.FIELD_SIDE @ np.array(_HEXAGON_MOTIONS[motion])
        result = result.painted(life.from_cells(places), state)
    after = result.bounds
    assert after
    return result.shift(
        before.x - after.x + int((before.width - after.width) / 2),
        before.y - after.y + int((before.height - after.height) / 2),
    )
