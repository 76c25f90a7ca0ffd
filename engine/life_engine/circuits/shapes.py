"""Small patterns as lists of cells, and the ways in which they can be turned."""

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import Cells
from life_engine.analysis.scope import has_triangles
from life_engine.building import empty, from_cells
from life_engine.errors import PatternError
from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.rules import Rule

MAX_PART_CELLS = 1 << 18
_STAMPED_AT_ONCE = 1 << 18


class Orientation(NamedTuple):
    """A turn or a flip, which sends (x, y) to (xx * x + xy * y, yx * x + yy * y)."""

    name: str
    xx: int
    xy: int
    yx: int
    yy: int

    def __str__(self) -> str:
        return self.name

    def of_cells(self, cells: Cells) -> Cells:
        return np.asarray(cells @ np.array([[self.xx, self.yx], [self.xy, self.yy]]))


def _turns(degrees: int, turn: list[list[int]], flip: list[list[int]]) -> tuple[Orientation, ...]:
    found = []
    for flipped, matrix in (("", np.eye(2, dtype=np.int64)), ("flipped", np.array(flip))):
        for angle in range(0, 360, degrees):
            name = " and ".join(filter(None, (flipped, f"turned {angle}" * bool(angle))))
            found.append(Orientation(name or "as given", *matrix.ravel().tolist()))
            matrix = np.array(turn) @ matrix
    return tuple(found)


# A flip comes first, and a turn is clockwise. Hexagons touch north-west and south-east.
SQUARE = _turns(90, [[0, -1], [1, 0]], [[-1, 0], [0, 1]])
HEXAGONAL = _turns(60, [[1, -1], [1, 0]], [[-1, 1], [0, 1]])
TRIANGULAR = _turns(180, [[-1, 0], [0, -1]], [[-1, 0], [0, 1]])


def orientations(rule: Rule) -> tuple[Orientation, ...]:
    if has_triangles(rule):
        return TRIANGULAR
    return HEXAGONAL if rule.is_hexagonal else SQUARE


class Shape(NamedTuple):
    """Cells on the plane, in reading order, with their states."""

    cells: Cells
    states: NDArray[np.uint8]

    @classmethod
    def of(cls, pattern: Pattern) -> "Shape":
        """In one piece, even where the pattern lies across the seam."""
        if (count := pattern.occupied().population) > MAX_PART_CELLS:
            raise PatternError(f"a part can have {MAX_PART_CELLS:,} cells, and this has {count:,}")
        corner = np.array((pattern.bounds or (0, 0))[:2])
        if pattern.rule.states == 2:
            by_state = {1: pattern.cells()}
        else:
            by_state = {state: pattern.where(state).cells() for state in pattern.state_counts()}
        cells = np.concatenate([np.empty((0, 2), np.int64), *by_state.values()])
        states = np.repeat(np.array([*by_state], np.uint8), [*map(len, by_state.values())])
        return cls._sorted((cells - corner) % FIELD_SIDE + corner, states)

    @classmethod
    def _sorted(cls, cells: Cells, states: NDArray[np.uint8]) -> "Shape":
        order = np.lexsort(cells.T)
        return cls(cells[order], states[order])

    @property
    def box(self) -> Rect:
        low = self.cells.min(axis=0)
        return Rect(*low.tolist(), *(self.cells.max(axis=0) - low + 1).tolist())

    @property
    def centre(self) -> NDArray[np.float64]:
        return np.asarray((self.cells.min(axis=0) + self.cells.max(axis=0)) / 2)

    @property
    def form(self) -> bytes:
        """Equal for equal shapes, wherever they lie."""
        return (self.cells - self.cells[:1]).tobytes() + self.states.tobytes()

    @property
    def key(self) -> bytes:
        """Equal for equal shapes in the same place."""
        return self.cells.tobytes() + self.states.tobytes()

    def shift(self, offset: Cells | tuple[int, int]) -> "Shape":
        return Shape(np.add(self.cells, offset), self.states)

    def beside(self, other: "Shape") -> "Shape":
        """The same cells of the torus, on the other's side of the seam."""
        laps = (other.cells[:1] - self.cells[:1] + HALF_FIELD) // FIELD_SIDE
        return self.shift(laps * FIELD_SIDE) if len(self.cells) else self

    def joined(self, other: "Shape") -> "Shape":
        """With the cells of another, none of which it has."""
        return self._sorted(
            np.vstack([self.cells, other.cells]), np.append(self.states, other.states)
        )

    def turned(self, orientation: Orientation) -> "Shape":
        return self._sorted(orientation.of_cells(self.cells), self.states)

    def first_cells(self) -> Cells:
        """Those that touch no earlier cell. Every connected piece has at least one."""
        own = set(map(tuple, self.cells.tolist()))
        earlier = ((-1, -1), (0, -1), (1, -1), (-1, 0))
        first = [(x, y) for x, y in own if own.isdisjoint((x + i, y + j) for i, j in earlier)]
        return np.array(sorted(first))

    def by_state(self) -> dict[int, Cells]:
        return {state: self.cells[self.states == state] for state in set(self.states.tolist())}

    def pattern(self, rule: Rule, generation: int = 0) -> Pattern:
        if rule.states == 2:
            return from_cells(self.cells, rule).with_generation(generation)
        pattern = empty(rule).with_generation(generation)
        for state, cells in self.by_state().items():
            pattern = pattern.painted(from_cells(cells), state)
        return pattern


def square(reach: int) -> Cells:
    """The offsets of the cells up to so far from one, in reading order."""
    return np.indices((2 * reach + 1,) * 2).reshape(2, -1).T[:, ::-1] - reach


def stamped(mask: Pattern, offsets: Cells) -> Pattern:
    """The mask of every cell that is at one of the offsets from a cell of this mask."""
    if not (mask and len(offsets)):
        return empty()
    if mask.population * len(offsets) <= _STAMPED_AT_ONCE:
        return from_cells((mask.cells()[:, None] + offsets).reshape(-1, 2))
    if mask.population < len(offsets):
        mask, offsets = from_cells(offsets), mask.cells()
    # Rows of offsets that are alike are made once.
    made: dict[bytes, Pattern] = {}
    result, offsets = empty(), offsets[np.lexsort(offsets.T)]
    for row in np.split(offsets, np.flatnonzero(np.diff(offsets[:, 1])) + 1):
        report()
        steps = row[:, 0] - row[0, 0]
        if (key := steps.tobytes()) not in made:
            made[key] = reduce(or_, (mask.shift(step, 0) for step in steps.tolist()))
        result |= made[key].shift(*row[0].tolist())
    return result


def on_plane(pattern: Pattern) -> Pattern:
    """The cells that act, with no markers and no grid round them."""
    if has_triangles(pattern.rule):
        raise PatternError("ships are not aimed or followed under a rule of triangles")
    return pattern.alive().with_rule(pattern.rule.base.unbounded())
