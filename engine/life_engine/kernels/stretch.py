"""From one value a square to smooth pixels of any size, as squares or as hexagons.

A colour is 0xAARRGGBB, already multiplied by its alpha. Weights and distances are in 256ths. Each
row of squares is stretched to a line of pixels, and a row of pixels mixes the two lines beside the
nearest edge between rows. Hexagons are rows like bricks, whose edge is a zigzag.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from life_engine.kernels.jit import Ids, Pixels, Rows, inline, kernel, routine, unsigned
from life_engine.kernels.vectors import Memory, Value, join, vector_code

WHOLE = 256
HALF = WHOLE // 2
LANES = 8
_TIP = 1 / 6  # of a row: how far a hexagon's tip passes the mean edge between rows
FAR = 1 << 20  # added to distances, which keeps them unsigned

# Arithmetic in 32 bits fits twice as many pixels in a vector.
_narrow = cast(Callable[[int], int], np.int32)


class Tiling(NamedTuple):
    """Where a picture's squares lie in an area of the canvas, in pixels from the area's corner."""

    left: float
    top: float
    side: float
    pitch: float  # from row to row
    is_slanted: bool = False  # each row lies half a side left of the one above
    is_pointed: bool = False  # which makes hexagons of slanted rows


class Ruling(NamedTuple):
    """Lines a pixel wide that end each square. Every `period`th is bold, if that is not 0."""

    strength: float = 0.0
    thin: int = 0
    bold: int = 0
    period: int = 0
    bold_column: int = 0  # one that comes after a bold line
    bold_row: int = 0


class Source(NamedTuple):
    values: Pixels
    shades: Pixels  # empty, or the high byte of each square's place in the palette
    palette: Ids
    tiling: Tiling
    ruling: Ruling


class Taps(NamedTuple):
    """For each pixel across, in even rows of squares and in odd ones, padded to whole vectors."""

    squares: Rows  # the square after the nearest edge; slanted, each pair of rows adds one
    weights: Rows  # that square's share of the pixel
    covers: Rows  # the grid line's share
    zigzag: Rows  # FAR + how far the edge under this row dips
    inks: Rows  # the colours of the grid's lines across: a thin one, and a bold one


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


@inline
def _nearest_edge(place: float, side: float, count: int) -> tuple[int, int]:
    """Its number, from 0 to `count`, and how far past it the place is."""
    edge = int(min(max(place / side + 0.5, 0.0), count))
    return edge, round(min(max((place - edge * side) * WHOLE, -FAR / 2), FAR / 2))


@routine
def _fill_taps(source: Source, taps: Taps, dip: int) -> None:
    tiling, ruling, count = source.tiling, source.ruling, source.values.shape[1]
    for parity in range(2):
        start = 0.5 - tiling.left + (parity + 0.5) * tiling.side / 2 * tiling.is_slanted
        for x in range(taps.squares.shape[1]):
            square, past = _nearest_edge(start + x, tiling.side, count)
            cover = _share(WHOLE - abs(past + HALF)) * ruling.strength
            taps.squares[parity, x], taps.weights[parity, x] = square, _share(past + HALF)
            taps.covers[parity, x] = cover
            taps.zigzag[parity, x] = FAR + dip * min(4 * abs(past) / (WHOLE * tiling.side) - 1, 1)
            is_bold = cover and ruling.period and (square - ruling.bold_column) % ruling.period == 0
            taps.inks[parity, x] = ruling.bold if parity or is_bold else ruling.thin


@routine
def _stretch_row(source: Source, taps: Taps, scratch: Scratch, row: int) -> bool:
    """Returns whether the row has anything in it."""
    parity, colours, palette = row & 1, scratch.colours, source.palette
    line, squares = scratch.lines[parity], taps.squares[parity]
    height, width = source.values.shape
    start = min(row >> 1, width) if source.tiling.is_slanted else 0
    found = False
    if 0 <= row < height:
        values = source.values[row, start : start + squares[-1] + 1]
        shades = source.shades[row, start:] if len(source.shades) else values
        for n in range(len(values)):
            found |= values[n] | shades[n] != 0
    if found:
        colours[len(values) : squares[-1] + 2] = colours[0] = palette[0]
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
    if source.ruling.strength:
        _mix_lines(line, taps.inks[0], taps.covers[parity], line)
    return found


@routine
def _mix_rows(ruling: Ruling, taps: Taps, scratch: Scratch, row: int, past: int) -> None:
    zigzag, weights, mixed = taps.zigzag[~row & 1], scratch.spare, scratch.mixed
    distance, strength = past + FAR + HALF, round(ruling.strength * WHOLE)
    for x in range(len(weights)):
        weights[x] = _share(distance - zigzag[x])
    _mix_lines(scratch.lines[~row & 1], scratch.lines[row & 1], weights, mixed)
    if strength:
        for x in range(len(weights)):
            weights[x] = _share(WHOLE - abs(_narrow(distance - zigzag[x]))) * strength >> 8
        is_bold = ruling.period > 0 and (row - ruling.bold_row) % ruling.period == 0
        _mix_lines(mixed, taps.inks[int(is_bold)], weights, mixed)


@kernel
def stretch_onto(
    source: Source, taps: Taps, scratch: Scratch, canvas: Rows, area: tuple[int, int, int, int]
) -> None:
    left, top, width, height = area
    tiling, has_lines = source.tiling, source.ruling.strength > 0
    dip = round(tiling.pitch * _TIP * WHOLE * tiling.is_pointed)
    _fill_taps(source, taps, dip)
    made_to, filled = -FAR, 0  # a bit for each of the two lines
    for y in range(height):
        row, past = _nearest_edge(y + 0.5 - tiling.top, tiling.pitch, len(source.values))
        for new in range(max(made_to + 1, row - 1), row + 1):
            bit = 1 << (new & 1)
            filled = filled & ~bit | bit * _stretch_row(source, taps, scratch, new)
        made_to = row
        if not (filled or source.palette[0]):
            continue
        if past >= HALF + dip or not (filled or has_lines):
            line = scratch.lines[row & 1]
        elif past <= -HALF - dip - WHOLE * has_lines:
            line = scratch.lines[~row & 1]
        else:
            line = scratch.mixed
            _mix_rows(source.ruling, taps, scratch, row, past)
        target = canvas[top + y, left : left + width]
        if source.palette[0] >> 24 != 0xFF:
            _copy(target, scratch.spare, width)
            for x in range(0, len(line), LANES):
                _lay_over(line, scratch.spare, scratch.spare, x)
            line = scratch.spare
        _copy(line, target, width)
