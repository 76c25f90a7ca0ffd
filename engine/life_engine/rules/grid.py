"""Bounded grids: where they lie, how their edges join, and how they are spelled."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from life_engine.errors import PatternError
from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect, wrap

MAX_SIDE = 2_000_000_000
PLANE, TORUS, KLEIN_BOTTLE, CROSS_SURFACE, SPHERE = "PTKCS"

_SIDE = r"([0-9]{1,20})(\*?)([+-][0-9]{1,20})?"
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?,?")


class Join(NamedTuple):
    """A straight run of cells just outside a grid, which mirror a run of cells inside it.

    For i below `length`, the cell (ghost_x + i * ghost_dx, ghost_y + i * ghost_dy) shows the cell
    i places from (x, y): downward if `vertical`, otherwise rightward.
    """

    x: int
    y: int
    vertical: bool
    length: int
    ghost_x: int
    ghost_y: int
    ghost_dx: int
    ghost_dy: int

    def transposed(self) -> "Join":
        x, y, vertical, length, ghost_x, ghost_y, ghost_dx, ghost_dy = self
        return Join(y, x, not vertical, length, ghost_y, ghost_x, ghost_dy, ghost_dx)


@dataclass(frozen=True)
class Grid:
    """A bounded grid. A side of 0 is open: it spans the whole field.

    `shift`, and a Klein bottle's twist, belong to the top and bottom edges, or to the left and
    right ones if `sideways`.
    """

    width: int
    height: int
    topology: str = PLANE
    shift: int = 0
    sideways: bool = False

    def __str__(self) -> str:
        if self.topology == SPHERE:
            return f"S{self.width}"
        marks = "*" * (self.topology == KLEIN_BOTTLE) + (f"{self.shift:+}" if self.shift else "")
        if self.sideways:
            return f"{self.topology}{self.width},{self.height}{marks}"
        return f"{self.topology}{self.width}{marks},{self.height}"

    @property
    def rect(self) -> Rect:
        x, y = (-(side // 2) if side else -HALF_FIELD for side in (self.width, self.height))
        return Rect(x, y, self.width or FIELD_SIDE, self.height or FIELD_SIDE)

    def holds(self, box: Rect) -> bool:
        x, y, width, height = box
        return self.rect.contains(x, y) and self.rect.contains(x + width - 1, y + height - 1)

    @property
    def joins(self) -> tuple[Join, ...]:
        """The ring of cells around the grid, each in at most one join. The others stay dead."""
        if self.topology == PLANE:
            return ()
        if self.sideways or not self.height:
            turned = Grid(self.height, self.width, self.topology, self.shift)
            return tuple(join.transposed() for join in turned.joins)
        if self.topology == SPHERE:
            return (*self._folded_edges(), *self._own_corners())
        if self.topology == CROSS_SURFACE:
            edges = self._top_and_bottom(twisted=True)
            return (*edges, *self._sides(twisted=True), *self._own_corners())
        edges = self._top_and_bottom(twisted=self.topology == KLEIN_BOTTLE)
        if not self.width:
            return tuple(edges)
        return (*edges, *self._sides(twisted=False), *self._wrapped_corners(edges))

    def _top_and_bottom(self, twisted: bool) -> list[Join]:
        left, top, width, height = self.rect
        bottom = top + height - 1
        joins = []
        for y, ghost_y, shift in ((bottom, top - 1, self.shift), (top, bottom + 1, -self.shift)):
            # The first cell shows at column `start`; the first `fit` cells reach the edge's end.
            start = (-1 - self.shift if twisted else shift) % width
            fit, step = (start + 1, -1) if twisted else (width - start, 1)
            for first, length in ((0, fit), (fit, width - fit)):
                ghost_x = left + (start + step * first) % width
                joins.append(Join(wrap(left + first), y, False, length, ghost_x, ghost_y, step, 0))
        return [join for join in joins if join.length]

    def _sides(self, twisted: bool) -> list[Join]:
        turned = Grid(self.height, self.width)
        return [join.transposed() for join in turned._top_and_bottom(twisted)]

    def _wrapped_corners(self, edges: list[Join]) -> list[Join]:
        """Each corner repeats the far end of its own row of the ring."""
        left, _, width, _ = self.rect
        corners = []
        for corner_x, far_x in ((left - 1, left + width - 1), (left + width, left)):
            for edge in edges:
                along = (far_x - edge.ghost_x) * edge.ghost_dx
                if 0 <= along < edge.length:
                    corners.append(edge._replace(x=edge.x + along, length=1, ghost_x=corner_x))
        return corners

    def _own_corners(self) -> list[Join]:
        """Each corner cell is its own diagonal neighbour."""
        left, top, width, height = self.rect
        return [
            Join(x, y, False, 1, x + dx, y + dy, 1, 0)
            for x, dx in ((left, -1), (left + width - 1, 1))
            for y, dy in ((top, -1), (top + height - 1, 1))
        ]

    def _folded_edges(self) -> list[Join]:
        """The top edge meets the left one, and the bottom edge the right one."""
        low, _, side, _ = self.rect
        rows = [
            Join(low, y, False, side, y + outward, low, 0, 1)
            for y, outward in ((low, -1), (low + side - 1, 1))
        ]
        return rows + [join.transposed() for join in rows]


def parse_grid(suffix: str) -> Grid | None:
    """The grid that follows a rule's colon, or None if it is open both ways."""

    def refusal(cause: str) -> PatternError:
        return PatternError(f"bounded grid :{suffix} {cause}")

    match = _SUFFIX.fullmatch(suffix.upper())
    if not match:
        raise refusal("is not of a form like :T30,20 (P, T, K, C or S, then the size)")
    topology = match[1]
    width, height = int(match[2]), int(match[5] or match[2])
    twists = bool(match[3]), bool(match[6])
    shifts = int(match[4] or 0), int(match[7] or 0)
    if max(width, height) > MAX_SIDE:
        raise refusal(f"has a side above {MAX_SIDE:,}")
    if sum(twists) > (topology == KLEIN_BOTTLE):
        raise refusal("is wrong: only a Klein bottle has a *, on one side (:K30*,20)")
    if topology == SPHERE and width != height:
        raise refusal("is a sphere, which must be square")
    if not (width and height) and (topology not in (PLANE, TORUS) or any(shifts)):
        raise refusal("has an open side, which only a plane or an unshifted torus can have")
    if any(shifts) and topology not in (TORUS, KLEIN_BOTTLE):
        raise refusal("has a shift, which only a torus or a Klein bottle can have")
    if all(shifts):
        raise refusal("has a shift on both sides")

    sideways = not twists[0] if topology == KLEIN_BOTTLE else bool(shifts[1])
    shift, side = shifts[sideways], (width, height)[sideways]
    if topology == KLEIN_BOTTLE:
        if shifts[not sideways]:
            raise refusal("has a shift on the side that is not twisted")
        # As in Golly, every shift of a twisted edge counts as 1, or as 0 if its length is odd.
        return Grid(width, height, topology, int(bool(shift % side) and side % 2 == 0), sideways)
    if shift and shift % side:
        return Grid(width, height, topology, shift % (side if shift > 0 else -side), sideways)
    return Grid(width, height, topology) if width or height else None
