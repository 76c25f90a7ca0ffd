"""Patterns on a bounded grid, with what lies across its joins."""

import numpy as np

from life_engine.analysis.edges import folded, images, replicas
from life_engine.building import from_cells
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.rules import Grid


def unrolled(pattern: Pattern, margin: int) -> Pattern:
    """On the plane, with what is seen across the joins laid `margin` cells deep round the grid."""
    grid, result = pattern.rule.grid, pattern.with_rule(pattern.rule.unbounded())
    if not grid or not grid.joins:
        return result
    x, y, width, height = rect = grid.rect
    across, down = (margin if side else 0 for side in (grid.width, grid.height))
    inner = Rect(x + across, y + down, max(width - 2 * across, 0), max(height - 2 * down, 0))
    border = pattern.clear(inner)
    for state in border.state_counts():
        cells = border.where(state).cells()
        for replica in replicas(grid):
            result = result.painted(from_cells(images(cells, replica, grid)), state)
    return result.crop(rect.grow(margin))


def folded_in(mask: Pattern, grid: Grid | None) -> Pattern:
    """The mask with what lies beyond a join brought back in."""
    if not grid or not (beyond := mask.clear(grid.rect)):
        return mask
    return (mask | from_cells(np.asarray(folded(beyond.cells(), grid)))).crop(grid.rect)
