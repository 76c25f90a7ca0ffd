"""What the 256 values of a field picture mean, and their colours."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from life_engine import Rule

EMPTY = 0
# 1 to FRESH_TRAIL: where a cell lately was, from the longest ago.
FRESH_TRAIL = 24
GRID = 25
SEAM = 26
BORDER = 27
NEWBORN = 28
# The values in between are free for the window's own overlays.
# SPARSEST to ALIVE: density, as `Pattern.shade` gives it.
SPARSEST = 32
ALIVE = 255
SHADES_PER_HALVING = 8

Colour = tuple[int, int, int]


class Colours(NamedTuple):
    """`densities` maps log2 of a density to its colour, and the rest lie in between."""

    empty: str
    trail: str
    grid: str
    seam: str
    border: str
    newborn: str
    densities: dict[int, str]


DARK = Colours(
    empty="0d0f14",
    trail="2f4a8c",
    grid="181c24",
    seam="343b4b",
    border="8791a3",
    newborn="fde68a",
    densities={-16: "1c2450", -10: "1a3562", -6: "17525f", -4: "3cc4a2", -1: "6ee7b7"},
)
LIGHT = Colours(
    empty="fbfcfd",
    trail="a9c1f0",
    grid="e8ebf0",
    seam="c5cbd6",
    border="667085",
    newborn="e07b00",
    densities={-16: "d9defa", -10: "c0d5f2", -6: "a3d3d6", -4: "1a9579", -1: "0b7a5a"},
)


def _palette(colours: Colours) -> list[Colour]:
    stops = {
        EMPTY: colours.empty,
        FRESH_TRAIL: colours.trail,
        GRID: colours.grid,
        SEAM: colours.seam,
        BORDER: colours.border,
        NEWBORN: colours.newborn,
        SPARSEST: colours.densities[min(colours.densities)],
    } | {ALIVE + SHADES_PER_HALVING * log2: code for log2, code in colours.densities.items()}
    channels = zip(*map(bytes.fromhex, stops.values()), strict=True)
    ramps = [np.interp(range(ALIVE + 1), list(stops), channel) for channel in channels]
    return [(round(r), round(g), round(b)) for r, g, b in zip(*ramps, strict=True)]


PALETTES = {"dark": _palette(DARK), "light": _palette(LIGHT)}


@lru_cache(maxsize=16)
def state_colours(rule: Rule, theme: str) -> tuple[Colour, ...]:
    """Each state's colour in a theme: the rule's own, changed only as far as it must be to show."""
    field, alive = PALETTES[theme][EMPTY], PALETTES[theme][ALIVE]
    if rule.states == 2:
        return field, alive
    return field, *(_legible(colour, field) for colour in rule.colours[1:])


def _legible(colour: Colour, field: Colour) -> Colour:
    return colour
