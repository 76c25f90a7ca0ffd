"""From one value a square to smooth pixels of any size, as squares or as hexagons.

A colour is 0xAARRGGBB, already multiplied by its alpha. Weights and distances are in 256ths. Each
row of squares is stretched to a line of pixels, and a row of pixels mixes the two lines beside the
nearest edge between rows. Hexagons are rows like bricks, whose edge is a zigzag.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from life_engine.kernels.jit import Ids, IntRows, Pixels, Rows, inline, kernel, routine, unsigned
from life_engine.kernels.vectors import Memory, Value, join, vector_code

WHOLE = 256
HALF = WHOLE // 2
LANES = 8
FAR = 1 << 20  # added to distances, which keeps them unsigned

# Arithmetic in 32 bits fits twice as many pixels in a vector.
_narrow = cast(Callable[[int], int], np.int32)


class Source(NamedTuple):
    values: Pixels
    shades: Pixels  # empty, or the high byte of each square's place in the palette
    palette: Ids
    is_slanted: bool  # then each pair of rows begins one square further along
    is_opaque: bool


class Taps(NamedTuple):
    """For each pixel across, in even rows of squares and in odd ones; and for each pixel down."""

    squares: Rows  # the square after the nearest edge
    weights: Rows  # that square's share of the pixel
    covers: Rows  # the grid line's share
    zigzag: Rows  # FAR + how far the edge under this row dips
    rows: IntRows  # the row after the nearest edge, the distance from it, and its line's ink
    inks: Rows  # the grid's colours across: for thin lines, and for bold ones
    dip: int  # the zigzag's greatest
    grid: int  # the strength of the lines


class Scratch(NamedTuple):
    colours: Ids  # of one row, with an empty square at either end
    lines: Rows  # for the even row and the odd one
    mixed: Ids
    spare: Ids


def _word(memory: Memory, x: Value) -> Value:
    return memory.load(x, 32, LANES)


def _mixed(first: Value, second: Value, weights: Value) -> Value:
    """Colours, with `second` taking its weight's share. Two channels are multiplied at a time."""
    weights = (weights | weights << 16).split(16)
    rest = ~weights + (WHOLE + 1)
    first, second = first.split(16), second.split(16)
    low = ((first & 0xFF) * rest + (second & 0xFF) * weights) >> 8
    high = ((first >> 8) * rest + (second >> 8) * weights) & 0xFF00
    return (low | high).split(32)


@vector_code(Ids, Ids, Ids, Ids, int)
def _mix(first: Memory, second: Memory, weights: Memory, result: Memory, x: Value) -> None:
    result.store(x, _mixed(_word(first, x), _word(second, x), _word(weights, x)))


@vector_code(Ids, Ids, Ids, Ids, int)
def _mix_pairs(colours: Memory, squares: Memory, weights: Memory, line: Memory, x: Value) -> None:
    """Each pixel from the colour at its place in `squares`, and the next."""
    places = (squares.load(x, 32, skip=lane).resize(64) for lane in range(LANES))
    pairs = join([colours.load(place, 32, 2) for place in places])
    before, after = (pairs.pick(range(side, 2 * LANES, 2)) for side in range(2))
    line.store(x, _mixed(before, after, _word(weights, x)))


@vector_code(Ids, Ids, Ids, int)
def _lay_over(upper: Memory, lower: Memory, result: Memory, x: Value) -> None:
    colours = _word(upper, x)
    alphas = colours >> 24
    faded = _mixed(_word(lower, x), colours.constant(0), alphas + alphas.least(alphas.constant(1)))
    result.store(x, colours + faded)


@inline
def _mix_lines(first: Ids, second: Ids, weights: Ids, result: Ids) -> None:
    for x in range(0, len(result), LANES):
        _mix(first, second, weights, result, x)


@inline
def _copy(source: Ids, target: Ids, width: int) -> None:
    for x in range(width):
        target[x] = source[x]


@inline
def _share(distance: int) -> int:
    return min(max(_narrow(distance), _narrow(0)), _narrow(WHOLE))


@routine
def _stretch_row(source: Source, taps: Taps, scratch: Scratch, row: int) -> bool:
    """Returns whether the row has anything in it."""
    parity, colours, palette = row & 1, scratch.colours, source.palette
    line, squares = scratch.lines[parity], taps.squares[parity]
    height, width = source.values.shape
    start = min(row >> 1, width) if source.is_slanted else 0
    found = False
    if 0 <= row < height:
        values = source.values[row, start : start + squares[-1] + 1]
        shades = source.shades[row, start:] if len(source.shades) else values
        for n in range(len(values)):
            found |= values[n] | shades[n] != 0
    if found:
        colours[len(values) :] = colours[0] = palette[0]
        if len(source.shades):
            for n in range(len(values)):
                colours[n + 1] = palette[unsigned(shades[n] << 8 | values[n])]
        else:
            for n in range(len(values)):
                colours[n + 1] = palette[values[n]]
        for x in range(0, len(line), LANES):
            _mix_pairs(colours, squares, taps.weights[parity], line, x)
    else:
        line[:] = palette[0]
    if taps.grid:
        _mix_lines(line, taps.inks[0], taps.covers[parity], line)
    return found


@routine
def _mix_rows(taps: Taps, scratch: Scratch, y: int) -> None:
    row, distance, grid = taps.rows[y, 0], taps.rows[y, 1] + FAR + HALF, taps.grid
    zigzag, weights, mixed = taps.zigzag[~row & 1], scratch.spare, scratch.mixed
    for x in range(len(weights)):
        weights[x] = _share(distance - zigzag[x])
    _mix_lines(scratch.lines[~row & 1], scratch.lines[row & 1], weights, mixed)
    if grid:
        for x in range(len(weights)):
            weights[x] = _share(WHOLE - abs(_narrow(distance - zigzag[x]))) * grid >> 8
        _mix_lines(mixed, taps.inks[taps.rows[y, 2]], weights, mixed)


@kernel
def stretch_onto(
    source: Source, taps: Taps, scratch: Scratch, canvas: Rows, left: int, top: int, width: int
) -> None:
    """Lay the squares over a part of the canvas. Lines and taps are padded to whole vectors."""
    made_to = -FAR
    filled = 0  # a bit for each of the two lines
    for y in range(len(taps.rows)):
        row, distance = taps.rows[y, 0], taps.rows[y, 1]
        for new in range(max(made_to + 1, row - 1), row + 1):
            bit = 1 << (new & 1)
            filled = filled & ~bit | bit * _stretch_row(source, taps, scratch, new)
        made_to = row
        if not (filled or source.palette[0]):
            continue
        target = canvas[top + y, left : left + width]
        if distance >= HALF + taps.dip or not (filled or taps.grid):
            line = scratch.lines[row & 1]
        elif distance <= -HALF - taps.dip - (WHOLE if taps.grid else 0):
            line = scratch.lines[~row & 1]
        else:
            line = scratch.mixed
            _mix_rows(taps, scratch, y)
        if not source.is_opaque:
            _copy(target, scratch.spare, width)
            for x in range(0, len(line), LANES):
                _lay_over(line, scratch.spare, scratch.spare, x)
            line = scratch.spare
        _copy(line, target, width)
