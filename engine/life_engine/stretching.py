"""Pictures from `Pattern.shade`, stretched to any size in colour."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.kernels.stretch import FAR, LANES, WHOLE, Scratch, Source, Taps, stretch_onto

_NO_SHADES = np.zeros((0, 0), np.uint8)
_TIP = 1 / 6  # of a row: how far a hexagon's tip passes the mean edge between rows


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
    first_bold: tuple[int, int] = (0, 0)  # a column and a row that come after a bold line


def stretch(
    values: NDArray[np.uint8],
    palette: NDArray[np.uint32],
    tiling: Tiling,
    canvas: NDArray[np.uint32],
    area: tuple[int, int, int, int],
    ruling: Ruling | None = None,
    shades: NDArray[np.uint8] | None = None,
) -> None:
    """Lay `palette[values]`, or `palette[shades, values]`, over an area of the canvas [y, x].

    Colours are 0xAARRGGBB, multiplied by their alpha. If the first is opaque, all are taken to be.
    A pixel has a share of each square that it covers, so squares look alike at any size.
    """
    left, top, width, height = area
    if not (0 <= left < left + width <= canvas.shape[1] and 0 <= top < top + height <= len(canvas)):
        raise PatternError("the area must lie in the canvas")
    if palette.shape != ((WHOLE,) if shades is None else (WHOLE, WHOLE)):
        raise PatternError("a palette has 256 colours, or as many for each shade")
    if shades is not None and shades.shape != values.shape:
        raise PatternError("the shades must have the shape of the values")
    if not min(tiling.side, tiling.pitch) > 0:
        raise PatternError("squares must have a size")
    colours = palette.ravel()
    source = Source(
        values,
        _NO_SHADES if shades is None else shades,
        colours,
        tiling.is_slanted,
        bool(colours[0] >> 24 == 0xFF),
    )
    padded = -(-width // LANES) * LANES
    taps = _taps(tiling, ruling or Ruling(), padded, height, values.shape)
    lines = np.empty((4, padded), np.uint32)
    row = np.empty(int(taps.squares.max()) + 2, np.uint32)
    scratch = Scratch(row, lines[:2], lines[2], lines[3])
    stretch_onto(source, taps, scratch, canvas, left, top, width)


def _nearest_edges(
    places: NDArray[np.float64], side: float, count: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For places in pixels: the nearest edge's number, and the distance past it in 256ths."""
    edges = np.floor(places / side + 0.5).clip(0, count)
    return edges.astype(np.int64), np.rint((places - edges * side) * WHOLE).astype(np.int64)


def _taps(tiling: Tiling, ruling: Ruling, width: int, height: int, shape: tuple[int, ...]) -> Taps:
    slants = np.array([[0.25], [0.75]]) * tiling.side * tiling.is_slanted
    across = np.arange(width) + (0.5 - tiling.left) + slants
    columns, past = _nearest_edges(across, tiling.side, shape[1])
    rows, below = _nearest_edges(np.arange(height) + (0.5 - tiling.top), tiling.pitch, shape[0])
    weights = (past + WHOLE // 2).clip(0, WHOLE)
    covers = (WHOLE - abs(past + WHOLE // 2)).clip(0) * ruling.strength
    dip = tiling.pitch * _TIP * WHOLE * tiling.is_pointed
    zigzag = FAR + dip * (4 * abs(past) / (WHOLE * tiling.side) - 1)
    inks = np.array([[ruling.thin], [ruling.bold]], np.uint32).repeat(width, axis=1)
    is_bold = np.zeros_like(rows)
    if ruling.period:
        is_near_bold = (columns[0] - ruling.first_bold[0]) % ruling.period == 0
        inks[0, is_near_bold & (covers[0] > 0)] = ruling.bold
        is_bold[(rows - ruling.first_bold[1]) % ruling.period == 0] = 1
    squares, shares, covers, zigzag = np.array([columns, weights, covers, zigzag], np.uint32)
    down = np.column_stack([rows, below, is_bold])
    grid = round(ruling.strength * WHOLE)
    return Taps(squares, shares, covers, zigzag, down, inks, round(dip), grid)
