"""Mirror and turning symmetry, for drawing and for soups."""

from dataclasses import dataclass
from enum import Enum
from functools import cache

import numpy as np

import life_engine as life
from life_viewer.editor.cells.lattice import HEXAGON_MOTIONS, CellShape, Motion

LONGEST_SYMMETRIC_SOUP = 2048


class Symmetry(Enum):
    """Settings hold the names, which are those that soup searchers use."""

    C1 = "None"
    D2_X = "Left and right"
    D2_Y = "Top and bottom"
    D2_DIAGONAL = "Diagonal"
    D4 = "Two mirrors"
    D4_DIAGONAL = "Two diagonals"
    D6 = "Three mirrors"
    C2 = "Half turn"
    C3 = "Third of a turn"
    C4 = "Quarter turn"
    C6 = "Sixth of a turn"
    D8 = "Eightfold"
    D12 = "Twelvefold"


_STILL, _HALF_TURN = Motion((1, 0), (0, 1)), Motion((-1, 0), (0, -1))
_ACROSS, _DOWN = Motion((-1, 0), (0, 1)), Motion((1, 0), (0, -1))
_DIAGONAL, _QUARTER_TURN = Motion((0, 1), (1, 0)), Motion((0, 1), (-1, 0))
_SIXTH, _HEXAGONS_ACROSS = HEXAGON_MOTIONS[90], HEXAGON_MOTIONS["x"]


def _of_two_mirrors(across: Motion, down: Motion) -> dict[Symmetry, tuple[Motion, ...]]:
    return {
        Symmetry.C1: (),
        Symmetry.D2_X: (across,),
        Symmetry.D2_Y: (down,),
        Symmetry.D4: (across, down),
        Symmetry.C2: (_HALF_TURN,),
    }


# The symmetries that each shape of cell has, and the motions that make all the others of each.
_GENERATORS = {
    CellShape.TRIANGLE: _of_two_mirrors(_ACROSS, _DOWN),
    CellShape.SQUARE: _of_two_mirrors(_ACROSS, _DOWN)
    | {
        Symmetry.D2_DIAGONAL: (_DIAGONAL,),
        Symmetry.D4_DIAGONAL: (_DIAGONAL, _HALF_TURN),
        Symmetry.C4: (_QUARTER_TURN,),
        Symmetry.D8: (_QUARTER_TURN, _ACROSS),
    },
    CellShape.HEXAGON: _of_two_mirrors(_HEXAGONS_ACROSS, HEXAGON_MOTIONS["y"])
    | {
        Symmetry.C3: (_SIXTH.then(_SIXTH),),
        Symmetry.D6: (_SIXTH.then(_SIXTH), _HEXAGONS_ACROSS),
        Symmetry.C6: (_SIXTH,),
        Symmetry.D12: (_SIXTH, _HEXAGONS_ACROSS),
    },
}


def symmetries_of(shape: CellShape) -> list[Symmetry]:
    return [symmetry for symmetry in Symmetry if symmetry in _GENERATORS[shape]]


@cache
def _motions(symmetry: Symmetry, shape: CellShape) -> tuple[Motion, ...]:
    """All but the one that moves nothing."""
    found = [_STILL]
    for motion in found:
        found += [new for new in map(motion.then, _GENERATORS[shape][symmetry]) if new not in found]
    return tuple(found[1:])


def _swaps_axes(symmetry: Symmetry, shape: CellShape) -> bool:
    return shape is CellShape.SQUARE and any(not m.east[0] for m in _motions(symmetry, shape))


@dataclass(frozen=True)
class Kaleidoscope:
    """A symmetry about the middle of `hub`, which is one or two cells wide and high."""

    symmetry: Symmetry
    shape: CellShape
    hub: life.Rect

    @classmethod
    def about(cls, symmetry: Symmetry, shape: CellShape, rect: life.Rect) -> "Kaleidoscope":
        """The middle moves by half a cell where the images would not fall on like cells."""
        width = 2 - rect.width % 2
        height = width if _swaps_axes(symmetry, shape) else 2 - rect.height % 2
        size = {CellShape.HEXAGON: (1, 1), CellShape.TRIANGLE: (1, 2)}.get(shape, (width, height))
        x, y = rect.x + (rect.width - 1) // 2, rect.y + (rect.height - 1) // 2
        return cls(symmetry, shape, life.Rect(0, 0, *size).shift(x, y))

    @property
    def motions(self) -> tuple[Motion, ...]:
        return _motions(self.symmetry, self.shape)

    def landing(self, motion: Motion) -> tuple[int, int]:
        """Where the hub's first cell goes, counted from itself."""
        right, down = self.hub.width - 1, self.hub.height - 1
        x, y = motion.of(right, down)
        return (right - x) // 2, (down - y) // 2

    def completed(self, mask: life.Pattern) -> life.Pattern:
        """The mask together with all its images."""
        x, y, _, _ = self.hub
        whole = mask
        for motion in self.motions:
            dx, dy = self.landing(motion)
            whole |= motion.moved(mask, (x, y)).shift(x + dx, y + dy)
        return whole


def check_soup(width: int, height: int, symmetry: Symmetry, shape: CellShape) -> None:
    if _swaps_axes(symmetry, shape) and width != height:
        raise life.PatternError(f"A soup with the symmetry “{symmetry.value}” must be square.")
    if symmetry is not Symmetry.C1 and max(width, height) > LONGEST_SYMMETRIC_SOUP:
        raise life.PatternError(f"A symmetric soup is at most {LONGEST_SYMMETRIC_SOUP:,} a side.")


def soup(
    rect: life.Rect, density: float, symmetry: Symmetry, shape: CellShape, seed: int
) -> life.Pattern:
    """Each cell copies the first of its images, so the density holds on the mirrors too.

    A cell is left empty if it has an image outside the rectangle.
    """
    check_soup(rect.width, rect.height, symmetry, shape)
    cells, kaleidoscope = (
        life.random_fill(rect, density, seed),
        Kaleidoscope.about(symmetry, shape, rect),
    )
    if not kaleidoscope.motions:
        return cells
    left, top = life.wrap(kaleidoscope.hub.x - rect.x), life.wrap(kaleidoscope.hub.y - rect.y)
    ys, xs = np.indices((rect.height, rect.width), np.int32, sparse=True)
    first, is_kept = ys * rect.width + xs, np.ones((rect.height, rect.width), bool)
    for motion in kaleidoscope.motions:
        life.report()
        (a, b), (c, d), (dx, dy) = *motion, kaleidoscope.landing(motion)
        x = (xs - left) * a + ((ys - top) * c + left + dx)
        y = (xs - left) * b + ((ys - top) * d + top + dy)
        is_kept &= (x >= 0) & (x < rect.width) & (y >= 0) & (y < rect.height)
        first = np.minimum(first, y * rect.width + x)
    return life.from_array(cells.to_array(rect).ravel()[first * is_kept] * is_kept, rect.x, rect.y)
