"""What the 256 values of a shaded picture mean, and their colours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

EMPTY = 0
# 1 to FRESH_TRAIL: where a cell lately was, from the longest ago.
FRESH_TRAIL = 24
GRID_LINE = 25
SEAM = 26
BORDER = 27
BOLD_LINE = 28
NEWBORN = 29
# SPARSEST to ALIVE: density, as `Pattern.shade` gives it.
SPARSEST = 32
ALIVE = 255
SHADES_PER_HALVING = 8

Colour = tuple[int, int, int]


class Colours(NamedTuple):
    """`densities` maps log2 of a density to its colour, and the rest lie in between."""

    empty: str
    trail: str
    grid_line: str
    bold_line: str
    seam: str
    border: str
    newborn: str
    densities: dict[int, str]


DARK = Colours(
    empty="0d0f14",
    trail="2f4a8c",
    grid_line="181c24",
    bold_line="272d3a",
    seam="454e62",
    border="8791a3",
    newborn="fde68a",
    densities={-16: "1c2450", -10: "1a3562", -6: "17525f", -4: "3cc4a2", -1: "6ee7b7"},
)
LIGHT = Colours(
    empty="fbfcfd",
    trail="a9c1f0",
    grid_line="e8ebf0",
    bold_line="d3d9e3",
    seam="aab2c0",
    border="667085",
    newborn="e07b00",
    densities={-16: "d9defa", -10: "c0d5f2", -6: "a3d3d6", -4: "1a9579", -1: "0b7a5a"},
)


def _palette(colours: Colours) -> list[Colour]:
    stops = {
        EMPTY: colours.empty,
        FRESH_TRAIL: colours.trail,
        GRID_LINE: colours.grid_line,
        SEAM: colours.seam,
        BORDER: colours.border,
        BOLD_LINE: colours.bold_line,
        NEWBORN: colours.newborn,
        SPARSEST: colours.densities[min(colours.densities)],
    } | {ALIVE + SHADES_PER_HALVING * log2: code for log2, code in colours.densities.items()}
    channels = zip(*map(bytes.fromhex, stops.values()), strict=True)
    ramps = [np.interp(range(ALIVE + 1), list(stops), channel) for channel in channels]
    return [(round(r), round(g), round(b)) for r, g, b in zip(*ramps, strict=True)]


PALETTES = {"dark": _palette(DARK), "light": _palette(LIGHT)}


def packed(colours: Sequence[Colour] | ArrayLike, opacity: ArrayLike = 1.0) -> NDArray[np.uint32]:
    """Each colour as 0xAARRGGBB, multiplied by its opacity, as `stretch` takes it."""
    channels = np.insert(np.asarray(colours, float), 0, 255, axis=-1)
    scaled = np.rint(channels * np.asarray(opacity)[..., None]).astype(np.uint32)
    words: NDArray[np.uint32] = scaled @ np.array([1 << 24, 1 << 16, 1 << 8, 1], np.uint32)
    return words
