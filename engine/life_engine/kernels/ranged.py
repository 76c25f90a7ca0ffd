"""The Larger than Life stepper: running sums over the boxes in which something may change.

Cells lie in squares, the size of leaves, that a hash table finds by place. Each has two buffers,
so a generation overwrites the one before the last, and only needs to where a cell within reach
differs from two generations ago. Such places are gathered into one box for each *block* of a coarse
lattice. Coordinates are the tree's, and a box is (left, top, right, bottom), without the last two.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.jit import (
    Bytes,
    Ids,
    IntRows,
    Ints,
    Rows,
    inline,
    kernel,
    routine,
    signed,
    unsigned,
)
from life_engine.kernels.ranged_sums import (
    DX,
    DY,
    OFFSET,
    RING_MASK,
    copy_columns,
    copy_square,
    judging,
    next_square,
    summing,
    used_columns,
)
from life_engine.kernels.vectors import highest_bit, lowest_bit

LEFT, TOP, RIGHT, BOTTOM = range(4)
KEY, SLOT = range(2)
# A key is a column, and a row above it.
ROW_SHIFT = 28
# A change wakes at most three blocks each way, or four across a seam.
_MOST_WOKEN = 16
_WORD = 2**LEAF_SIDE - 1
_MIXER = 0x2545F4914F6CDD1D
# Fuel is counted in vector operations, roughly.
_LOOK_UP_FUEL, _SUM_FUEL, _SQUARE_FUEL = 60, 20, 200


def _record(numbers: str, boxes: str) -> np.dtype[Any]:
    singles = [(name, np.int64) for name in numbers.split()]
    return np.dtype([*singles, *((name, np.int64, (4,)) for name in boxes.split())])


# A square's buffer has `layers`: its planes and then, if there are several, its cells in state 1.
# `margins` are what a window adds to its box. Space repeats outside `period`, and stays empty
# outside `grid`. Cells whose coordinates have a sum of `odd_sum`'s parity use the second taps.
SETTINGS = _record(
    "reach planes layers last_state lane_bits along_rows weighted_states odd_sum block_log2 trims",
    "margins period grid",
)
# A generation first gathers the last one's `changes` into blocks, and then steps those. `cursor`
# counts either. The first `lasting` changes count for one more generation. In the block at hand,
# `summed` rows of the window are done, and the next square is at (x, y).
PROGRESS = _record(
    "source is_stepping is_full cursor changes lasting summed x y lattice_x lattice_y",
    "window changed",
)
SquareSettings = Annotated[Any, SETTINGS]
Progress = Annotated[Any, PROGRESS]


class Index(NamedTuple):
    """Numbers keys from 1. A slot counts only if its entry names it, so none is ever cleared."""

    slots: Ids
    entries: IntRows
    used: Ints  # one number, which includes entry 0


class SquareSet(NamedTuple):
    """Square 0 stays empty, and stands for all that are missing."""

    table: Index
    cells: Rows
    unpublished: Bytes  # a bit for each buffer
    changes: IntRows
    blocks: Index
    boxes: IntRows
    progress: Progress


class Recipe(NamedTuple):
    """A rule as running sums and taps (see `ranged_sums`), with the scratch space for them."""

    settings: SquareSettings
    slopes: IntRows
    taps: IntRows
    tap_sets: IntRows  # for each: the first tap, and how many pairs and others there are
    spans: IntRows
    span_ends: IntRows  # a row for each buffer
    state_weights: Ints
    sums: Bytes
    strip: Rows
    verdicts: Rows
    fresh: Rows


_add_8, _add_16, _add_32 = (summing(bits) for bits in (8, 16, 32))
_judge_8, _judge_16, _judge_32 = (judging(bits) for bits in (8, 16, 32))


@inline
def _find(index: Index, key: int, adding: bool) -> int:
    """The key's number. A missing key has 0, unless it is added."""
    mask = len(index.slots) - 1
    slot = (key * _MIXER) >> 32 & mask
    while True:
        number = signed(index.slots[unsigned(slot)])
        if not 0 < number < index.used[0] or index.entries[unsigned(number), SLOT] != slot:
            break
        if index.entries[unsigned(number), KEY] == key:
            return number
        slot = (slot + 1) & mask
    if not adding:
        return 0
    number = index.slots[slot] = signed(index.used[0])
    index.entries[number, KEY], index.entries[number, SLOT] = key, slot
    index.used[0] += 1
    return number


@kernel(on_demand=True)
def add_keys(index: Index, keys: Ints) -> None:
    for key in keys:
        _find(index, key, True)


@inline
def _key_at(x: int, y: int) -> int:
    return x >> LEAF_LEVEL | y >> LEAF_LEVEL << ROW_SHIFT


@inline
def _wrapped(line: int, low: int, high: int) -> int:
    return line if low <= line < high else low + (line - low) % (high - low)


@inline
def _include(box: Ints, left: int, top: int, right: int, bottom: int) -> None:
    if box[RIGHT]:
        left, top = min(left, box[LEFT]), min(top, box[TOP])
        right, bottom = max(right, box[RIGHT]), max(bottom, box[BOTTOM])
    box[LEFT], box[TOP], box[RIGHT], box[BOTTOM] = left, top, right, bottom


@routine
def _wake_around(squares: SquareSet, settings: SquareSettings, change: Ints) -> None:
    """Add all within reach of a change to the boxes, in pieces that cross no block or seam."""
    period, grid, log2 = settings["period"], settings["grid"], settings["block_log2"]
    shift_x, shift_y = squares.progress["lattice_x"], squares.progress["lattice_y"]
    y, end_y = change[TOP] - settings["reach"], change[BOTTOM] + settings["reach"]
    while y < end_y:
        top = _wrapped(y, period[TOP], period[BOTTOM])
        row = (top + shift_y) >> log2
        bottom = min(top + end_y - y, period[BOTTOM], ((row + 1) << log2) - shift_y)
        y += bottom - top
        top, bottom = max(top, grid[TOP]), min(bottom, grid[BOTTOM])
        x, end_x = change[LEFT] - settings["reach"], change[RIGHT] + settings["reach"]
        while x < end_x and top < bottom:
            left = _wrapped(x, period[LEFT], period[RIGHT])
            column = (left + shift_x) >> log2
            right = min(left + end_x - x, period[RIGHT], ((column + 1) << log2) - shift_x)
            x += right - left
            left, right = max(left, grid[LEFT]), min(right, grid[RIGHT])
            if left < right:
                squares.boxes[squares.blocks.used[0], RIGHT] = 0
                block = _find(squares.blocks, column | row << ROW_SHIFT, True)
                _include(squares.boxes[block], left, top, right, bottom)


@inline
def _gather_strip(squares: SquareSet, recipe: Recipe, x: int, y: int, words: int) -> None:
    """Copy rows from (x, y) to the end of their squares, as one square for each 32 columns."""
    settings = recipe.settings
    low, high = settings["period"][LEFT], settings["period"][RIGHT]
    planes = settings["planes"] if settings["weighted_states"] else 1
    layer = 0 if settings["weighted_states"] else settings["layers"] - 1
    done, source, x = 0, 0, _wrapped(x, low, high)
    while done < words * LEAF_SIDE:
        column, place = x % LEAF_SIDE, done % LEAF_SIDE
        if not (done and column) or x == low:
            square = _find(squares.table, _key_at(x, y), False)
            source = (2 * square + squares.progress["source"]) * settings["layers"] + layer
        width = min(LEAF_SIDE - max(column, place), high - x)
        for plane in range(planes):
            target = (done >> LEAF_LEVEL) * planes + plane
            row = y % LEAF_SIDE
            copy_columns(
                squares.cells, source + plane, recipe.strip, target, row, column, width, place
            )
        done, x = done + width, low if x + width == high else x + width


@inline
def _add_strip(recipe: Recipe, start: int, rows: int, words: int) -> None:
    settings = recipe.settings
    arguments = (
        *(recipe.strip, recipe.sums, recipe.slopes, recipe.state_weights, len(recipe.slopes) - 1),
        *(settings["along_rows"], settings["weighted_states"], settings["planes"]),
        *(start, rows, words),
    )
    if settings["lane_bits"] == 8:
        _add_8(*arguments)
    elif settings["lane_bits"] == 16:
        _add_16(*arguments)
    else:
        _add_32(*arguments)


@inline
def _judge(recipe: Recipe, source: int, corner: int, pitch: int, top: int, bottom: int) -> None:
    for number in range(len(recipe.tap_sets)):
        tap_set = recipe.tap_sets[number]
        arguments = (
            *(recipe.sums, recipe.taps[tap_set[0] :], recipe.spans, recipe.span_ends[source]),
            *(recipe.verdicts[2 * number :], tap_set[1], tap_set[2], recipe.slopes[0, RING_MASK]),
            *(corner, pitch, top, bottom),
        )
        if recipe.settings["lane_bits"] == 8:
            _judge_8(*arguments)
        elif recipe.settings["lane_bits"] == 16:
            _judge_16(*arguments)
        else:
            _judge_32(*arguments)
    if len(recipe.tap_sets) > 1:
        for row in range(top, bottom):
            flipped = 0x55555555 << ((row + recipe.settings["odd_sum"]) & 1)
            for kind in range(2):
                both = recipe.verdicts[kind, row] ^ recipe.verdicts[2 + kind, row]
                recipe.verdicts[kind, row] ^= both & flipped


@inline
def _bits_between(low: int, high: int) -> int:
    return (1 << min(high, LEAF_SIDE)) - (1 << max(low, 0))


@inline
def _write_square(squares: SquareSet, recipe: Recipe, box: Ints, x: int, y: int) -> None:
    """Apply the verdicts to the part of the square at (x, y) that is in the box."""
    settings, source = recipe.settings, squares.progress["source"]
    layers, square = settings["layers"], _find(squares.table, _key_at(x, y), False)
    changes = next_square(
        squares.cells,
        recipe.verdicts,
        recipe.fresh,
        (2 * square + source) * layers,
        (2 * square + 1 - source) * layers,
        settings["planes"],
        settings["last_state"],
        _bits_between(box[TOP] - y, box[BOTTOM] - y),
        _bits_between(box[LEFT] - x, box[RIGHT] - x),
    )
    if not changes:
        return
    square = square or _find(squares.table, _key_at(x, y), True)
    for layer in range(layers):
        copy_square(recipe.fresh, layer, squares.cells, (2 * square + 1 - source) * layers + layer)
    squares.unpublished[square] |= 2 >> source
    rows, columns = changes & _WORD, changes >> LEAF_SIDE & _WORD
    left, right = x + lowest_bit(columns), x + highest_bit(columns) + 1
    top, bottom = y + lowest_bit(rows), y + highest_bit(rows) + 1
    _include(squares.progress["changed"][:], left, top, right, bottom)


@routine
def _trim_window(squares: SquareSet, settings: SquareSettings, window: Ints) -> None:
    """Cut a window down to its live cells, with a square's width around them.

    Sums that go straight down and along do not change across empty space, so a tap that falls
    outside can read the nearest square inside.
    """
    left, top, right, bottom = window[LEFT], window[TOP], window[RIGHT], window[BOTTOM]
    period, layers = settings["period"], settings["layers"]
    fits_across = period[LEFT] <= left and right <= period[RIGHT]
    if fits_across and period[TOP] <= top and bottom <= period[BOTTOM]:
        window[RIGHT] = 0
        for y in range(top & -LEAF_SIDE, bottom, LEAF_SIDE):
            for x in range(left & -LEAF_SIDE, right, LEAF_SIDE):
                buffer = 2 * _find(squares.table, _key_at(x, y), False) + squares.progress["source"]
                if buffer > 1 and used_columns(squares.cells, (buffer + 1) * layers - 1):
                    _include(window, x, y, x + LEAF_SIDE, y + LEAF_SIDE)
        if window[RIGHT]:
            left, top = max(left, window[LEFT]), max(top, window[TOP])
            right, bottom = min(right, window[RIGHT]), min(bottom, window[BOTTOM])
        else:
            right, bottom = left, top
    window[LEFT], window[TOP] = left - LEAF_SIDE, top - LEAF_SIDE
    window[RIGHT], window[BOTTOM] = right + LEAF_SIDE, bottom + LEAF_SIDE


@inline
def _aim_taps(recipe: Recipe, x: int, y: int, pitch: int, height: int) -> None:
    """Set the offsets for the square at (x, y) of a trimmed window."""
    for tap in range(len(recipe.taps)):
        column = min(max(x + recipe.taps[tap, DX], 0), pitch - LEAF_SIDE)
        row = min(max(y + recipe.taps[tap, DY], 0), height - LEAF_SIDE)
        recipe.taps[tap, OFFSET] = (row - y) * pitch + column - x


@routine
def _step_block(squares: SquareSet, recipe: Recipe, fuel: int) -> int:
    """Go on with the block at the cursor, a row of squares at a time. Returns the fuel left."""
    settings, progress = recipe.settings, squares.progress
    box, window = squares.boxes[progress["cursor"]], progress["window"][:]
    margins, period, is_new = settings["margins"], settings["period"], not progress["summed"]
    if is_new:
        progress["x"], progress["y"] = box[LEFT] & -LEAF_SIDE, box[TOP] & -LEAF_SIDE
        for side in range(4):
            window[side] = box[side] + (margins[side] if side >= RIGHT else -margins[side])
        if settings["trims"]:
            _trim_window(squares, settings, window)
    left, top, height = window[LEFT], window[TOP], window[BOTTOM] - window[TOP]
    words = (window[RIGHT] - left + LEAF_SIDE - 1) >> LEAF_LEVEL
    pitch = words * LEAF_SIDE
    for tap in range(len(recipe.taps) if is_new else 0):
        recipe.taps[tap, OFFSET] = recipe.taps[tap, DY] * pitch + recipe.taps[tap, DX]
    effort = settings["lane_bits"] // 8
    while progress["y"] < box[BOTTOM]:
        x, y, summed = progress["x"], progress["y"], progress["summed"]
        progress["is_full"] = squares.table.used[0] == len(squares.table.entries)
        if fuel <= 0 or progress["is_full"]:
            return 0
        if summed < min(max(y + margins[BOTTOM] - top, 0) + LEAF_SIDE, height):
            row = _wrapped(top + summed, period[TOP], period[BOTTOM])
            rows = min(LEAF_SIDE - row % LEAF_SIDE, period[BOTTOM] - row, height - summed)
            _gather_strip(squares, recipe, left, row, words)
            _add_strip(recipe, summed * pitch, rows, words)
            progress["summed"] += rows
            fuel -= words * (_LOOK_UP_FUEL + rows * (_SUM_FUEL + settings["weighted_states"]))
            continue
        first, last = max(box[TOP] - y, 0), min(box[BOTTOM] - y, LEAF_SIDE)
        if settings["trims"]:
            _aim_taps(recipe, x - left, y - top, pitch, height)
        _judge(recipe, progress["source"], (y - top) * pitch + x - left, pitch, first, last)
        _write_square(squares, recipe, box, x, y)
        fuel -= _SQUARE_FUEL + (last - first) * effort * 2 * (len(recipe.taps) + len(recipe.spans))
        progress["x"] += LEAF_SIDE
        if progress["x"] >= box[RIGHT]:
            progress["x"], progress["y"] = box[LEFT] & -LEAF_SIDE, y + LEAF_SIDE
    if progress["changed"][RIGHT]:
        for side in range(4):
            squares.changes[progress["changes"], side] = progress["changed"][side]
        progress["changes"] += 1
    progress["changed"][RIGHT] = progress["summed"] = 0
    progress["cursor"] += 1
    return fuel


@kernel(on_demand=True)
def run_generations(squares: SquareSet, recipe: Recipe, generations: int, fuel: int) -> int:
    """Work until so many are done, the fuel is spent, the arrays are full or nothing changes.

    Returns how many generations were finished.
    """
    progress, blocks, done = squares.progress, squares.blocks, 0
    while done < generations and fuel > 0:
        if progress["is_stepping"] and progress["cursor"] < blocks.used[0]:
            fuel = _step_block(squares, recipe, fuel)
        elif progress["is_stepping"]:
            progress["is_stepping"] = progress["cursor"] = 0
            progress["source"] ^= 1
            blocks.used[0], done = 1, done + 1
            if not progress["changes"]:
                break
        elif progress["cursor"] == progress["changes"]:
            progress["is_stepping"] = progress["cursor"] = 1
            progress["changes"], progress["lasting"] = progress["lasting"], 0
        elif blocks.used[0] + _MOST_WOKEN < len(blocks.entries):
            _wake_around(squares, recipe.settings, squares.changes[progress["cursor"]])
            progress["cursor"] += 1
            fuel -= 4 * _LOOK_UP_FUEL
        else:
            progress["is_full"] = 1
            break
    return done
