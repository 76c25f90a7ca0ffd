"""A shape and the empty cells round it, cut into the pictures that the kernels look for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import Cells, keys
from life_engine.circuits.shapes import Orientation, Shape, square
from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.match import ANCHOR, Index, Pictures

_BLOCK = square(1)
_BITS = 1 << np.arange(len(_BLOCK))
_NEVER_NEAR_ON_HEXAGONS = [2, 6]  # north-east and south-west


class Template(NamedTuple):
    """The shape is at a place if each picture is at its corner from there.

    `rows` is as in `Pictures`. The first picture holds as much as it can, and often all.
    """

    rows: NDArray[np.uint32]
    corners: Cells


def near_cells(hexagonal: bool) -> NDArray[np.bool_]:
    """Which cells of a 3x3 block are the middle one or touch it."""
    near = np.ones(len(_BLOCK), np.bool_)
    near[_NEVER_NEAR_ON_HEXAGONS] = not hexagonal
    return near


class Cutting(NamedTuple):
    """The cells that matter: the picture that each is in, its offset from the anchor, its state."""

    anchors: Cells
    pictures: NDArray[np.int64]
    offsets: Cells
    states: NDArray[np.uint8]

    def templates(self, turns: Sequence[Orientation], planes: int) -> Iterator[Template]:
        bits = [*(self.states >> plane & 1 for plane in range(planes)), 1]
        for orientation in turns:
            x, y = (orientation.of_cells(self.offsets) + ANCHOR).T
            lines, count = self.pictures * LEAF_SIDE + y, len(self.anchors) * LEAF_SIDE
            columns = (1 << x).astype(np.float64)
            words = [np.bincount(lines, bit * columns, count) for bit in bits]
            rows = np.column_stack(words).astype(np.uint32).reshape(-1, LEAF_SIDE, planes + 1)
            yield Template(rows, orientation.of_cells(self.anchors) - ANCHOR)


def cutting_of(shape: Shape, hexagonal: bool, only: Cells | None = None) -> Cutting:
    """One that fits the pictures in every orientation. It shows `only` these cells' blocks."""
    # A turn of hexagons can double an offset.
    radius = (ANCHOR - 1) // (2 if hexagonal else 1) - 1
    cells, block = shape.cells if only is None else only, _BLOCK[near_cells(hexagonal)]
    around = _states_at(shape, cells[:, None] + block)
    first = _best_anchor(cells, np.count_nonzero(around, axis=1), radius)
    outside = np.abs(cells - cells[first]).max(axis=1) > radius
    pictures, anchors = np.zeros(len(cells), np.int64), np.array([first])
    if outside.any():
        patches = keys(cells[outside] // (radius + 1))
        _, firsts, patch = np.unique(patches, return_index=True, return_inverse=True)
        pictures[outside], anchors = patch + 1, np.append(first, np.flatnonzero(outside)[firsts])
    offsets = ((cells - cells[anchors[pictures]])[:, None] + block).reshape(-1, 2)
    pictures = np.repeat(pictures, len(block))
    # A cell is the neighbour of several, and must be in a picture only once.
    spots = (pictures * LEAF_SIDE + offsets[:, 1]) * LEAF_SIDE + offsets[:, 0]
    once = np.unique(spots, return_index=True)[1]
    return Cutting(cells[anchors], pictures[once], offsets[once], around.ravel()[once])


def _states_at(shape: Shape, places: Cells) -> NDArray[np.uint8]:
    own, wanted = keys(shape.cells), keys(places).reshape(places.shape[:-1])
    order = np.argsort(own)
    nearest = order[np.searchsorted(own, wanted, sorter=order) % len(own)]
    return np.asarray(shape.states[nearest] * (own[nearest] == wanted))


def _best_anchor(cells: Cells, crowding: NDArray[np.int64], radius: int) -> int:
    """A cell whose picture holds the most; of those the most crowded, as that is the rarest."""
    reach = np.maximum(cells - cells.min(axis=0), cells.max(axis=0) - cells).max(axis=1)
    return int(np.lexsort((-crowding, np.maximum(reach, radius)))[0])


def pictures_of(rows: NDArray[np.uint32]) -> Pictures:
    matters = rows[:, :, -1] != 0
    spans = np.column_stack([matters.argmax(axis=1), LEAF_SIDE - matters[:, ::-1].argmax(axis=1)])
    return Pictures(np.ascontiguousarray(rows), spans)


def index_of(pictures: Pictures, hexagonal: bool) -> Index:
    occupied = np.bitwise_or.reduce(pictures.rows[:, :, :-1], axis=2)
    x, y = (_BLOCK + ANCHOR).T
    blocks = (occupied[:, y] >> x & 1) @ (bits := _BITS * near_cells(hexagonal))
    members = np.argsort(blocks, kind="stable")
    starts = np.searchsorted(blocks[members], np.arange(2 ** len(_BLOCK) + 1))
    return Index(starts, members, int(bits.sum()))


def first_pictures(templates: Sequence[Template]) -> Pictures:
    return pictures_of(np.array([template.rows[0] for template in templates]))
