"""Bounded grids: where they lie, and how their edges join."""

from dataclasses import dataclass
from typing import NamedTuple

from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect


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


@dataclass(frozen=True)
class Grid:
    """A plane of this size. A side of 0 is open: it spans the whole field."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"P{self.width},{self.height}"

    @property
    def rect(self) -> Rect:
        x, y = (-(side // 2) if side else -HALF_FIELD for side in (self.width, self.height))
        return Rect(x, y, self.width or FIELD_SIDE, self.height or FIELD_SIDE)

    @property
    def joins(self) -> tuple[Join, ...]:
        """The ring of cells around the grid, each in at most one join. The others stay dead."""
        return ()
