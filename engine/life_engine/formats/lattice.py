"""Finding the cells of a picture that was enlarged, with or without ruled lines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Smaller squares with gaps between them are more likely cells at a pixel each.
_LEAST_RULED_CELL = 3


class Edges(NamedTuple):
    """Along one axis: the pixels at which some live stretch starts, and those just after one."""

    starts: NDArray[np.bool_]
    ends: NDArray[np.bool_]

    def places(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Stretches that touch the border may be cut off there, so it is left out."""
        return np.flatnonzero(self.starts[1:-1]) + 1, np.flatnonzero(self.ends[1:-1]) + 1


class Lattice(NamedTuple):
    """Cells are `pitch` pixels apart; the pixel (x, y) is in the middle of the first."""

    pitch: int
    x: int
    y: int


def find_lattice(columns: Edges, rows: Edges) -> Lattice | None:
    """The coarsest lattice that has every edge on its lines, if it is coarser than the pixels."""
    axes = [columns.places(), rows.places()]
    if not all(len(starts) and len(ends) for starts, ends in axes):
        axes = [
            (np.flatnonzero(each.starts), np.flatnonzero(each.ends)) for each in (columns, rows)
        ]
        if not len(axes[0][0]):
            return None
    pitch = _spacing([np.concatenate(axis) for axis in axes])
    least = 2
    if pitch < 2:
        pitch, least = _spacing([places for axis in axes for places in axis]), _LEAST_RULED_CELL
    if pitch < least:
        return None
    middles = []
    for starts, ends in axes:
        # Ruled lines are the narrower of the two spaces between the kinds of edge.
        width = int(ends[0] - starts[0]) % pitch or pitch
        start, width = max((starts[0], width), (ends[0], pitch - width), key=lambda cell: cell[1])
        if width < least or 2 * width <= pitch or (start != starts[0] and pitch - width > 1):
            return None
        middles.append(int(start + width // 2) % pitch)
    return Lattice(pitch, *middles)


def _spacing(places: list[NDArray[np.intp]]) -> int:
    return int(np.gcd.reduce(np.concatenate([each - each[0] for each in places])))
