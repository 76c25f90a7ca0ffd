"""Pictures from `Pattern.shade`, stretched to any size in colour."""

import math

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.kernels.stretch import LANES, WHOLE, Scratch, Source, Taps, stretch_onto
from life_engine.kernels.stretch import Ruling as Ruling
from life_engine.kernels.stretch import Tiling as Tiling

_NO_SHADES = np.zeros((0, 0), np.uint8)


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
    if not (all(map(math.isfinite, tiling)) and min(tiling.side, tiling.pitch) > 0):
        raise PatternError("squares must have a place and a size")
    # The kernel is compiled for one set of types.
    tiling = Tiling(*map(float, tiling[:4]), *map(bool, tiling[4:]))  # type: ignore[arg-type]
    ruling = ruling._replace(strength=float(ruling.strength)) if ruling else Ruling()
    shades = _NO_SHADES if shades is None else shades
    source = Source(values, shades, palette.ravel(), tiling, ruling)
    pairs = np.empty((7, 2, -(-width // LANES) * LANES), np.uint32)
    scratch = Scratch(np.empty(values.shape[1] + 2, np.uint32), pairs[5], *pairs[6])
    stretch_onto(source, Taps(*pairs[:5]), scratch, canvas, area)
