"""The region that a flood fill covers: cells of one state, joined by their sides."""

import numpy as np

import life_engine as life
from life_viewer.editor.cells.shapes import Cell

# A small region may be a maze, so it is followed row by row, in windows of these radii.
WINDOW_RADII = (64, 1024)
_FREE, _REACHED = 1, 2


def region(pattern: life.Pattern, cell: Cell, limit: life.Rect | None) -> life.Pattern:
    """A mask of the region round a cell, inside `limit`. With none, it must be enclosed."""
    state, has_six_sides = pattern.state_at(*cell), pattern.rule.is_hexagonal
    area = limit or (pattern.bounds or life.Rect(*cell, 1, 1)).grow(1)
    whole = life.filled(area)
    free = whole & pattern.where(state) if state else whole - pattern.occupied()
    outside = life.empty() if limit else whole.clear(area.grow(-1))

    def check(reached: life.Pattern) -> life.Pattern:
        if not reached or reached & outside:
            raise life.PatternError("this area is not enclosed; select a rectangle to fill inside")
        return reached

    for radius in WINDOW_RADII:
        window = life.Rect(*cell, 1, 1).grow(radius)
        reached = check(_followed(free, window, has_six_sides))
        if not reached.clear(window.grow(-1)):
            return reached
    sides = [(1, 0), (0, 1), (-1, 0), (0, -1)] + [(1, 1), (-1, -1)] * has_six_sides
    runs = [_runs(free, dx, dy) for dx, dy in sides]
    while True:
        before = reached
        for direction in runs:
            for dx, dy, ends in direction:
                reached |= reached.shift(dx, dy) & ends
        if check(reached) == before:
            return reached


def _runs(free: life.Pattern, dx: int, dy: int) -> list[tuple[int, int, life.Pattern]]:
    """For leaps of 1, 2, 4... in one direction, the cells that end so long a free run."""
    leaps = []
    while free and max(abs(dx), abs(dy)) < life.FIELD_SIDE:
        leaps.append((dx, dy, free))
        free, dx, dy = free & free.shift(dx, dy), 2 * dx, 2 * dy
    return leaps


def _followed(free: life.Pattern, window: life.Rect, has_six_sides: bool) -> life.Pattern:
    """What can be reached from the middle of a square window without leaving it."""
    side = window.width + 2
    cells = bytearray(np.pad(free.to_array(window), 1).tobytes())
    seeds = [len(cells) // 2]
    while seeds:
        life.report()
        if cells[at := seeds.pop()] != _FREE:
            continue
        start, end = cells.rfind(0, 0, at) + 1, cells.find(0, at)
        cells[start:end] = bytes([_REACHED]) * (end - start)
        above = start - side - has_six_sides, end - side
        for at, last in (above, (start + side, end + side + has_six_sides)):
            while (at := cells.find(_FREE, at, last)) >= 0:
                seeds.append(at)
                at = cells.find(0, at)
    reached = np.frombuffer(cells, np.uint8).reshape(side, side) == _REACHED
    return life.from_array(reached, window.x - 1, window.y - 1)
