"""Seeing across the joined edges of a bounded grid, as if replicas of it were laid all around."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from life_engine.analysis.cells import Cells, inside, keys
from life_engine.geometry import Rect
from life_engine.rules import Grid, Join
from life_engine.rules.grid import TORUS


class Replica(NamedTuple):
    """The grid as it appears beyond one join. `ring` is the join's run of ghost cells."""

    turn: Cells
    offset: Cells
    ring: Rect

    def image(self, cells: Cells) -> Cells:
        return cells @ self.turn + self.offset

    def source(self, cells: Cells) -> Cells:
        return (cells - self.offset) @ self.turn.T


def _replica(join: Join, rect: Rect) -> Replica:
    along = (join.ghost_dx, join.ghost_dy)
    if join.ghost_dx:
        outward = np.array([0, -1 if join.ghost_y < rect.y else 1])
    else:
        outward = np.array([-1 if join.ghost_x < rect.x else 1, 0])
    # Going into the grid from the join's source is going outward from its ghost.
    if join.vertical:
        turn = np.array([outward if join.x == rect.x else -outward, along])
    else:
        turn = np.array([along, outward if join.y == rect.y else -outward])
    first = np.array([join.ghost_x, join.ghost_y])
    last = first + np.multiply(along, join.length - 1)
    ring = Rect(*np.minimum(first, last).tolist(), *(abs(last - first) + 1).tolist())
    return Replica(turn, first - np.array([join.x, join.y]) @ turn, ring)


@lru_cache(maxsize=16)
def replicas(grid: Grid | None) -> list[Replica]:
    return [_replica(join, grid.rect) for join in grid.joins] if grid else []


def folded(cells: Cells, grid: Grid) -> Cells:
    """The cells, with those beyond a join brought back in. Those beyond a wall stay outside."""
    x, y, width, height = grid.rect
    cells = cells.copy()
    while True:
        nearest = np.clip(cells, (x - 1, y - 1), (x + width, y + height))
        beyond = [(replica, inside(replica.ring, nearest)) for replica in replicas(grid)]
        if not any(chosen.any() for _, chosen in beyond):
            return cells
        for replica, chosen in beyond:
            cells[chosen] = replica.source(cells[chosen])


def images(cells: Cells, replica: Replica, grid: Grid) -> Cells:
    """Replicas disagree round the corners of a sphere or a cross-surface, and folding decides."""
    shown = replica.image(cells)
    return np.asarray(shown[keys(folded(shown, grid)) == keys(cells)])


def gathered(cells: Cells, grid: Grid) -> Cells:
    """Each cell, or that image of it which lies nearest to the first cell."""
    choices = np.array([cells, *(replica.image(cells) for replica in replicas(grid))])
    nearest = np.abs(choices - cells[0]).sum(axis=2).argmin(axis=0)
    return np.asarray(choices[nearest, np.arange(len(cells))])


def slides(grid: Grid | None, dx: int, dy: int) -> bool:
    """Whether everything on the grid behaves the same when moved by (dx, dy)."""
    if grid is None or grid.topology == TORUS:
        return True
    return not (dx and grid.width) and not (dy and grid.height)
