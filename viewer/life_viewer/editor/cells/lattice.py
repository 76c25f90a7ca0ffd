"""Moves that leave cells behaving as they did, be they squares, hexagons or triangles."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

import life_engine as life
from life_viewer.editor.cells import shapes
from life_viewer.editor.cells.shapes import Cell

# The tree has no turns for hexagons, so each is moved by itself.
MOST_HEXAGONS_TURNED = 1_000_000


class CellShape(Enum):
    SQUARE = auto()
    HEXAGON = auto()  # which also touches the cells north-west and south-east
    TRIANGLE = auto()  # which points up or down as the sum of its coordinates is even or odd

    @classmethod
    def of(cls, rule: life.Rule) -> "CellShape":
        if rule.ranged and rule.ranged.flips:
            return cls.TRIANGLE
        return cls.HEXAGON if rule.is_hexagonal else cls.SQUARE


class Motion(NamedTuple):
    """A turn or a mirror about the cell (0, 0): where the cells east and south of it go."""

    east: Cell
    south: Cell

    def of(self, x: int, y: int) -> Cell:
        return x * self.east[0] + y * self.south[0], x * self.east[1] + y * self.south[1]

    def then(self, other: "Motion") -> "Motion":
        return Motion(other.of(*self.east), other.of(*self.south))

    @property
    def mirror(self) -> Cell | None:
        """The direction of its line, if it is a mirror."""
        (a, b), (c, d) = self
        if a * d > b * c:
            return None
        return (a + 1, b) if (a + 1, b) != (0, 0) else (c, d + 1)

    def moved(self, cells: life.Pattern, centre: Cell = (0, 0)) -> life.Pattern:
        """The cells' images, as if `centre` were (0, 0)."""
        local = cells.shift(-centre[0], -centre[1])
        (a, b), (c, d) = self
        if not (b or c) or not (a or d):
            local = local if a else local.rotate(90).flip("x")
            local = local.flip("x") if a + c < 0 else local
            return local.flip("y") if b + d < 0 else local
        if local.occupied().population > MOST_HEXAGONS_TURNED:
            raise life.PatternError(
                f"at most {MOST_HEXAGONS_TURNED:,} hexagons can be turned or mirrored at once"
            )
        result = local - local
        for state in local.state_counts():
            places = local.where(state).cells() @ np.array(self)
            result = result.painted(life.from_cells(places), state)
        return result


# By the degrees or the axis of the command that they answer to: a sixth of a turn, or as drawn.
HEXAGON_MOTIONS: Mapping[int | str, Motion] = {
    90: Motion((1, 1), (-1, 0)),
    -90: Motion((0, -1), (1, 1)),
    "x": Motion((-1, 0), (1, 1)),
    "y": Motion((1, 0), (-1, -1)),
}


def has_triangles(rule: life.Rule) -> bool:
    return CellShape.of(rule) is CellShape.TRIANGLE


def aligned(rule: life.Rule, dx: int, dy: int) -> Cell:
    """This shift, made one cell longer if it would turn triangles over."""
    if not (has_triangles(rule) and (dx + dy) % 2):
        return dx, dy
    if abs(dx) > abs(dy):
        return dx + (1 if dx > 0 else -1), dy
    return dx, dy + (1 if dy > 0 else -1)


def moved_on_hexagons(cells: life.Pattern, motion: int | str) -> life.Pattern:
    """By one of HEXAGON_MOTIONS. The middle of their box stays."""
    if not (box := cells.bounds):
        return cells
    return shapes.centred(HEXAGON_MOTIONS[motion].moved(cells, (box.x, box.y)), box)


def tiled(cells: life.Pattern, tile: life.Rect, area: life.Rect) -> life.Pattern:
    """The area covered with copies of the cells, which lie in `tile`. One stays where it is."""
    width, _ = aligned(cells.rule, tile.width, 0)
    _, height = aligned(cells.rule, 0, tile.height)
    left = -((tile.x - area.x) % life.FIELD_SIDE) % width
    top = -((tile.y - area.y) % life.FIELD_SIDE) % height
    wider = life.Rect(area.x - left, area.y - top, area.width + left, area.height + top)
    return shapes.tiled(cells, life.Rect(tile.x, tile.y, width, height), wider).crop(area)
