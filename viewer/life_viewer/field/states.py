"""The colours of a rule's states, made to suit a theme.

A rule's colours are chosen for its own background. Hues are kept, and only lightness is changed, in
the Oklab colour space, where equal steps look equal.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from life_engine import Family, Rule
from life_viewer.field.palettes import ALIVE, EMPTY, PALETTES, Colour

Floats = NDArray[np.float64]

_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)
_GAMMA = 2.2
_MIDDLE = 0.62  # the lightness that shows about as well on either background
_VIVID_CHROMA = 0.14


@lru_cache(maxsize=16)
def state_colours(rule: Rule, theme: str) -> tuple[Colour, ...]:
    """Each state's colour, from 0. What stands out on the rule's background does so here too."""
    field, alive = PALETTES[theme][EMPTY], PALETTES[theme][ALIVE]
    if rule.states == 2:
        return field, alive
    ground, background, *states = _to_lab([field, *rule.colours])
    lab, is_light = np.array(states), ground[0] > _MIDDLE
    lightness, chroma = lab[:, 0], np.hypot(lab[:, 1], lab[:, 2])
    if (background[0] > _MIDDLE) != is_light:
        # Light and dark change places. A vivid colour would turn to mud, so it only gives way.
        vivid = np.minimum(chroma / _VIVID_CHROMA, 1) * (lightness > _MIDDLE)
        lightness = _MIDDLE + (lightness - _MIDDLE) * (1.2 * vivid - 0.8)
    if is_light:
        lab[:, 0] = np.minimum(lightness, 0.64 + lightness / 4)
    else:
        lab[:, 0] = np.maximum(lightness, 0.28 + lightness / 4)
    colours = [field, *map(_to_colour, lab)]
    if rule.family is Family.HISTORY:
        colours[1] = alive  # so that turning the history on adds to the picture, and no more
    return tuple(colours)


def _to_lab(colours: list[Colour]) -> Floats:
    lab: Floats = np.cbrt((np.array(colours) / 255) ** _GAMMA @ _TO_CONES.T) @ _TO_LAB.T
    return lab


def _to_colour(lab: Floats) -> Colour:
    """With as much of its chroma as the screen can show at that lightness."""
    shares = np.linspace(1, 0, 21)[:, None]
    trials = np.hstack([np.full_like(shares, min(lab[0], 1)), lab[1:] * shares])
    linear = np.linalg.solve(_TO_CONES, np.linalg.solve(_TO_LAB, trials.T) ** 3).T
    shown = linear[np.argmax(abs(linear - 0.5).max(axis=1) < 0.502)]
    red, green, blue = (round(255 * channel ** (1 / _GAMMA)) for channel in shown.clip(0, 1))
    return red, green, blue
