"""Mirror and turning symmetry, for drawing and for soups."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

import life_engine as life

LONGEST_SYMMETRIC_SOUP = 2048


class Motion(NamedTuple):
    """Swap x with y if `swaps`, and then multiply each by its sign."""

    swaps: bool
    x_sign: int
    y_sign: int


_ACROSS, _DOWN, _HALF_TURN = Motion(False, -1, 1), Motion(False, 1, -1), Motion(False, -1, -1)
_DIAGONAL, _OTHER_DIAGONAL = Motion(True, 1, 1), Motion(True, -1, -1)
_TURNS = (Motion(True, -1, 1), _HALF_TURN, Motion(True, 1, -1))


class Symmetry(Enum):
    """Settings hold the names, which are those that soup searchers use."""

    C1 = "None", ()
    D2_X = "Left and right", (_ACROSS,)
    D2_Y = "Top and bottom", (_DOWN,)
    D2_DIAGONAL = "Diagonal", (_DIAGONAL,)
    D4 = "Two mirrors", (_ACROSS, _DOWN, _HALF_TURN)
    D4_DIAGONAL = "Two diagonals", (_DIAGONAL, _OTHER_DIAGONAL, _HALF_TURN)
    C2 = "Half turn", (_HALF_TURN,)
    C4 = "Quarter turn", _TURNS
    D8 = "Eightfold", (*_TURNS, _ACROSS, _DOWN, _DIAGONAL, _OTHER_DIAGONAL)

    def __init__(self, title: str, motions: tuple[Motion, ...]) -> None:
        self.title, self.motions = title, motions

    @property
    def swaps_axes(self) -> bool:
        return any(motion.swaps for motion in self.motions)

    @property
    def mirrors(self) -> list[tuple[int, int]]:
        """The direction of each mirror's line."""
        lines = {_ACROSS: (0, 1), _DOWN: (1, 0), _DIAGONAL: (1, 1), _OTHER_DIAGONAL: (1, -1)}
        return [lines[motion] for motion in self.motions if motion in lines]


@dataclass(frozen=True)
class Kaleidoscope:
    """A symmetry about the middle of `hub`, which is one or two cells wide and high."""

    symmetry: Symmetry
    hub: life.Rect

    @classmethod
    def about(cls, symmetry: Symmetry, rect: life.Rect) -> "Kaleidoscope":
        """Where x and y swap, the middle must be a cell or a corner; an edge moves half a cell."""
        width = 2 - rect.width % 2
        height = width if symmetry.swaps_axes else 2 - rect.height % 2
        x, y = rect.x + (rect.width - 1) // 2, rect.y + (rect.height - 1) // 2
        return cls(symmetry, life.Rect(0, 0, width, height).shift(x, y))

    def completed(self, mask: life.Pattern) -> life.Pattern:
        """The mask together with all its images."""
        x, y, width, height = self.hub
        local = mask.shift(-x, -y) if self.symmetry.motions else mask
        for swaps, x_sign, y_sign in self.symmetry.motions:
            image = local.rotate(90).flip("x") if swaps else local
            image = image.flip("x") if x_sign < 0 else image
            image = image.flip("y") if y_sign < 0 else image
            mask |= image.shift(x + (width - 1) * (x_sign < 0), y + (height - 1) * (y_sign < 0))
        return mask


def check_soup(width: int, height: int, symmetry: Symmetry) -> None:
    if symmetry.swaps_axes and width != height:
        raise life.PatternError(f"A soup with the symmetry “{symmetry.title}” must be square.")
    if symmetry.motions and max(width, height) > LONGEST_SYMMETRIC_SOUP:
        raise life.PatternError(f"A symmetric soup is at most {LONGEST_SYMMETRIC_SOUP:,} a side.")


def soup(rect: life.Rect, density: float, symmetry: Symmetry, seed: int) -> life.Pattern:
    """Each cell copies the first of its images, so the density holds on the mirrors too."""
    check_soup(rect.width, rect.height, symmetry)
    cells = life.random_fill(rect, density, seed)
    if not symmetry.motions:
        return cells
    first = places = np.arange(rect.width * rect.height, dtype=np.int32).reshape(rect.height, -1)
    for swaps, x_sign, y_sign in symmetry.motions:
        first = np.minimum(first, (places.T if swaps else places)[::y_sign, ::x_sign])
    return life.from_array(cells.to_array(rect).ravel()[first], rect.x, rect.y)
