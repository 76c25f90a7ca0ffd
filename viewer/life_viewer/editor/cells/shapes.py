"""Lines, rectangles, ellipses and repeats, made on the tree. The shapes are masks."""

import math
from typing import NamedTuple

import numpy as np

import life_engine as life

Cell = tuple[int, int]

MOST_CELLS_TO_LIST = 1024  # a shorter line is quicker cell by cell
# No two stretches are alike of a curve, or of a line until its steps repeat: each costs a node.
LONGEST_UNLIKE = 1 << 20


class _Path(NamedTuple):
    """Cells drawn by a pen that starts at (0, 0) and ends at (dx, dy)."""

    cells: life.Pattern
    dx: int
    dy: int

    def then(self, other: "_Path") -> "_Path":
        cells = self.cells | other.cells.shift(self.dx, self.dy) if other.cells else self.cells
        return _Path(cells, self.dx + other.dx, self.dy + other.dy)

    def times(self, count: int) -> "_Path":
        return _Path(
            repeated(self.cells, count, self.dx, self.dy), count * self.dx, count * self.dy
        )


def repeated(cells: life.Pattern, count: int, dx: int, dy: int) -> life.Pattern:
    """So many copies, each (dx, dy) from the last, by doubling."""
    if count <= 1:
        return cells if count else life.empty(cells.rule)
    half = count // 2
    copies = repeated(cells, half, dx, dy)
    copies |= copies.shift(half * dx, half * dy)
    return copies | cells.shift((count - 1) * dx, (count - 1) * dy) if count % 2 else copies


def tiled(cells: life.Pattern, tile: life.Rect, area: life.Rect) -> life.Pattern:
    """The area covered from its corner with copies of the cells, which lie in `tile`."""
    row = repeated(cells.shift(-tile.x, -tile.y), -(-area.width // tile.width), tile.width, 0)
    sheet = repeated(row, -(-area.height // tile.height), 0, tile.height)
    return sheet.shift(area.x, area.y).crop(area)


def _staircase(rise: int, run: int, lead: int, count: int, up: _Path, along: _Path) -> _Path:
    """`count` steps along, the nth after (rise * n + lead) // run steps up in all.

    A staircase is made of a shorter one with the two steps swapped, as in Euclid's algorithm.
    """
    along, rise = up.times(rise // run).then(along), rise % run
    ups = (rise * count + lead) // run
    if not ups:
        return along.times(count)
    first, rest = divmod(run - lead - 1, rise)
    middle = _staircase(run, rise, rest, ups - 1, along, up)
    last = count - (run * ups - lead - 1) // rise
    return along.times(first).then(up).then(middle).then(along.times(last))


def line(start: Cell, dx: int, dy: int) -> life.Pattern:
    """The cells from `start` to the one (dx, dy) away, each touching the one before."""
    across, down = (int(math.copysign(1, dx)), 0), (0, int(math.copysign(1, dy)))
    along, up = (across, down) if abs(dx) >= abs(dy) else (down, across)
    short, long = sorted((abs(dx), abs(dy)))
    if long <= MOST_CELLS_TO_LIST:
        steps = np.arange(long + 1)
        ups = (2 * short * steps + long) // max(2 * long, 1)
        return life.from_cells(np.outer(steps, along) + np.outer(ups, up) + start)
    if long // math.gcd(short, long) > LONGEST_UNLIKE:
        raise life.PatternError(
            f"a line of over {LONGEST_UNLIKE:,} cells needs a simple slope; Shift gives one"
        )
    steps_of_pen = _Path(life.empty(), *up), _Path(life.from_cells([along]), *along)
    path = _staircase(2 * short, 2 * long, long, long, *steps_of_pen)
    return (path.cells | life.from_cells([(0, 0)])).shift(*start)


def rectangle(rect: life.Rect, is_solid: bool) -> life.Pattern:
    solid = life.filled(rect)
    return solid if is_solid or min(rect.width, rect.height) <= 2 else solid.clear(rect.grow(-1))


def ellipse(rect: life.Rect, is_solid: bool) -> life.Pattern:
    """The ellipse that touches all four sides of the rectangle."""
    x, y, width, height = rect
    if max(width, height) > LONGEST_UNLIKE:
        raise life.PatternError(f"an ellipse can be at most {LONGEST_UNLIKE:,} cells across")
    rows, tops = _arc(height, width), _arc(width, height)
    edge = life.from_cells(np.concatenate([rows[:, ::-1], tops]))
    quarter = life.Rect(0, 0, (width + 1) // 2, (height + 1) // 2)
    # The middle row and column are always whole, however thin the ellipse.
    edge |= life.from_cells([(0, quarter.height - 1), (quarter.width - 1, 0)])
    solid = repeated(repeated(edge, quarter.width, 1, 0), quarter.height, 0, 1).crop(quarter)
    cells = solid if is_solid else solid - (solid.shift(1, 0) & solid.shift(0, 1))
    cells |= cells.flip("x").shift(width - 1, 0)
    return (cells | cells.flip("y").shift(0, height - 1)).shift(x, y)


def _arc(side: int, depth: int) -> np.typing.NDArray[np.int64]:
    """Along the first half of a side: (place, the first cell whose middle is in the ellipse)."""
    places = np.arange((side + 1) // 2)
    reach = np.sqrt(1 - (1 - (2 * places + 1) / side) ** 2)
    return np.column_stack([places, np.ceil((depth * (1 - reach) - 1) / 2).astype(np.int64)])


def first_cell(pattern: life.Pattern) -> Cell:
    """In reading order, of a pattern that has one."""
    box = pattern.bounds
    row = box and pattern.crop(box._replace(height=1)).bounds
    assert row
    return row.x, row.y


def centred(cells: life.Pattern, on: life.Rect) -> life.Pattern:
    """Moved to the middle of a rectangle. Rounding toward zero lets the way back cancel it."""
    if not (own := cells.bounds):
        return cells
    dx = on.x - own.x + int((on.width - own.width) / 2)
    dy = on.y - own.y + int((on.height - own.height) / 2)
    return cells.shift(dx, dy)
