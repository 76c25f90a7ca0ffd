"""Moving whole patterns, and comparing them wherever they lie."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from life_engine.analysis.cells import Cells, listed, wrapped
from life_engine.analysis.edges import folded
from life_engine.building import from_cells
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.rules import Rule

_SIXTH_OF_A_TURN = np.array([[1, 1], [-1, 0]])


def box_of(pattern: Pattern) -> Rect:
    return pattern.bounds or Rect(0, 0, 0, 0)


def remapped(pattern: Pattern, move: Callable[[Cells], Cells], rule: Rule) -> Pattern:
    """The pattern with each cell, in its state, where `move` puts it."""
    planes = [
        from_cells(move(wrapped(listed(each)))) if each else each for each in pattern.planes()
    ]
    return Pattern.from_planes(planes, rule).with_generation(pattern.generation)


def at_origin(pattern: Pattern) -> Pattern:
    """Its shape: the pattern off any grid, with its box starting at (0, 0)."""
    x, y, _, _ = box_of(pattern)
    free = pattern.with_rule(pattern.rule.unbounded()) if pattern.rule.grid else pattern
    return free.shift(-x, -y)


def turns(pattern: Pattern) -> Iterator[Pattern]:
    """Each turn and flip of a pattern that is off any grid."""
    if not pattern.rule.is_hexagonal:
        for side, degrees in product((pattern, pattern.flip("x")), range(0, 360, 90)):
            yield side.rotate(degrees)
        return
    for _ in range(6):
        pattern = remapped(pattern, lambda cells: cells @ _SIXTH_OF_A_TURN, pattern.rule)
        yield from (pattern, pattern.rotate(90).flip("x"))


def holds_cells(pattern: Pattern, part: Pattern) -> bool:
    """Whether each cell of the part is in the pattern, in the same state."""
    return not pattern.masked(part).differences(part)


def moved(pattern: Pattern, dx: int, dy: int) -> Pattern:
    """The pattern shifted, with what leaves a bounded grid over a join coming back in."""
    shifted = pattern.shift(dx, dy)
    grid = pattern.rule.grid
    if not grid or shifted.occupied().population == pattern.occupied().population:
        return shifted
    return remapped(pattern, lambda cells: folded(np.add(cells, (dx, dy)), grid), pattern.rule)
