"""A shape and the empty cells round it, cut into the pictures that the kernels look for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.circuits.shapes import Cells, Shape, square
from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.match import ANCHOR, Index, Pictures

# Any cell of a square this wide has the whole square, and its neighbours, in its picture.
_PATCH = ANCHOR - 1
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


def template_of(shape: Shape, planes: int, hexagonal: bool) -> Template:
    cells, block = shape.cells, _BLOCK[near_cells(hexagonal)]
    around = _states_at(shape, cells[:, None] + block)
    first = _best_anchor(cells, np.count_nonzero(around, axis=1))
    apart = cells - cells[first]
    outside = ((apart <= -ANCHOR) | (apart >= ANCHOR - 1)).any(axis=1)
    owners, anchors = np.zeros(len(cells), np.int64), np.array([first])
    if outside.any():
        patches = _numbers(cells[outside] // _PATCH)
        _, firsts, patch = np.unique(patches, return_index=True, return_inverse=True)
        owners[outside], anchors = patch + 1, np.append(first, np.flatnonzero(outside)[firsts])
    corners = cells[anchors] - ANCHOR
    x, y = ((cells - corners[owners])[:, None] + block).reshape(-1, 2).T
    owners, columns = np.repeat(owners, len(block)), (1 << x).astype(np.uint32)
    rows = np.zeros((len(anchors), LEAF_SIDE, planes + 1), np.uint32)
    for plane in range(planes):
        np.bitwise_or.at(rows[..., plane], (owners, y), columns * (around.ravel() >> plane & 1))
    np.bitwise_or.at(rows[..., planes], (owners, y), columns)
    return Template(rows, corners)


def _numbers(cells: Cells) -> NDArray[np.int64]:
    """One for each place on the torus."""
    return cells[..., 1] << 32 | cells[..., 0] & 0xFFFFFFFF


def _states_at(shape: Shape, places: Cells) -> NDArray[np.uint8]:
    own, wanted = _numbers(shape.cells), _numbers(places)
    order = np.argsort(own)
    nearest = order[np.searchsorted(own, wanted, sorter=order) % len(own)]
    return np.asarray(shape.states[nearest] * (own[nearest] == wanted))


def _best_anchor(cells: Cells, crowding: NDArray[np.int64]) -> int:
    """A cell whose picture holds the most; of those the most crowded, as that is the rarest."""
    reach = np.maximum(cells - cells.min(axis=0), cells.max(axis=0) - cells + 1).max(axis=1)
    return int(np.lexsort((-crowding, np.maximum(reach, _PATCH)))[0])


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
