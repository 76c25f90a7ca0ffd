"""Lists of cells and of boxes as arrays, and finding which of them lie near each other."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.errors import LimitError
from life_engine.analysis.room import require
from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, Rect
from life_engine.pattern import Pattern
from life_engine.progress import report

# Shape (n, 2): x and y.
Cells = NDArray[np.int64]
# Shape (n, 2, 2): each box's lowest x and y, then its highest, inclusive.
Boxes = NDArray[np.int64]
Indices = NDArray[np.int64]

# Cells this far apart have a neighbour in common, so they can affect each other.
NEAR = 2
MAX_PAIRS = 1 << 24

# Listing is dearest for cells that have a leaf each.
_BYTES_A_LISTED_CELL, _BYTES_A_LEAF = 100, 400
_BYTES_A_GROUPED_CELL, _BYTES_A_PAIR = 90, 120


def keys(cells: Cells) -> NDArray[np.uint64]:
    """One number for each place on the torus. From (0, 0) on, they sort in reading order."""
    return np.ascontiguousarray(cells, dtype="<i4").view("<u8").ravel()


def from_keys(numbers: NDArray[np.uint64]) -> Cells:
    return numbers.view("<i4").reshape(-1, 2).astype(np.int64)


def wrapped(cells: Cells) -> Cells:
    return from_keys(keys(cells))


def distinct(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    # Asked for counts, numpy sorts, which is far quicker here than its hash table.
    return np.unique(numbers, return_counts=True)[0]


def inside(rect: Rect, cells: Cells) -> NDArray[np.bool_]:
    x, y = ((cells - rect[:2]) % FIELD_SIDE).T
    return np.asarray((x < rect.width) & (y < rect.height))


def flattened(cells: Cells) -> Cells:
    """The cells in reading order, on the plane made by cutting the torus where it is emptiest."""
    corner = cells.min(axis=0)
    for axis in np.flatnonzero(cells.max(axis=0) - corner >= FIELD_SIDE // 2):
        places = np.sort(cells[:, axis])
        corner[axis] = places[np.argmax((places - np.roll(places, 1)) % FIELD_SIDE)]
    relative = (cells - corner) % FIELD_SIDE
    return np.asarray(relative[np.argsort(keys(relative))] + corner)


def listed(pattern: Pattern) -> Cells:
    """The flattened cells of a pattern that is not empty, if there is room to list them."""
    count, box = pattern.population, pattern.bounds
    assert box
    leaves = min(count // 3 + 1, (box.width // LEAF_SIDE + 2) * (box.height // LEAF_SIDE + 2))
    require(_BYTES_A_LISTED_CELL * count + _BYTES_A_LEAF * leaves)
    return flattened(pattern.cells())


def spread(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Each number in the ranges of `counts` numbers from `starts`, after its range's index."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners]


def connect(count: int, first: Indices, second: Indices) -> Indices:
    """For each of `count` things, the lowest thing to which a chain of the pairs links it."""
    labels = np.arange(count)
    while (apart := first != second).any():
        report()
        first, second = first[apart], second[apart]
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        while ((above := labels[labels]) != labels).any():
            labels = above
        first, second = labels[first], labels[second]
    return labels


def clusters(cells: Cells, near: int = NEAR) -> Indices:
    """Label flattened cells so that any two that are near have the same label."""
    require(_BYTES_A_GROUPED_CELL * len(cells))
    places = keys(cells - cells.min(axis=0) + near)
    # Near cells in a row make a chain, and chains are linked to those in the rows below.
    starts_chain = np.append(True, np.diff(places) > near)
    lefts, rights = places[starts_chain], places[np.roll(starts_chain, -1)]
    labels = np.arange(len(lefts))
    for rows_down in range(1, near + 1):
        report()
        start = np.searchsorted(rights, lefts + (rows_down * FIELD_SIDE - near))
        end = np.searchsorted(lefts, rights + (rows_down * FIELD_SIDE + near), side="right")
        upper, lower = spread(start, np.maximum(end - start, 0))
        labels = connect(len(lefts), labels[upper], labels[lower])[labels]
    return np.asarray(labels[np.cumsum(starts_chain) - 1])


def by_label(cells: Cells, labels: Indices) -> list[Cells]:
    order = np.argsort(labels, kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1)


def sorted_by_shape(cells: Cells, groups: Indices) -> tuple[Boxes, list[bytes], Indices]:
    """For groups numbered from 0: each one's box, the distinct shapes, and which each one has."""
    report()
    require(_BYTES_A_GROUPED_CELL * len(cells))
    order = np.argsort(groups, kind="stable")
    cells, groups = cells[order], groups[order]
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    lows, highs = np.minimum.reduceat(cells, starts), np.maximum.reduceat(cells, starts)
    report()
    packed = (cells - lows[groups]).tobytes()
    cuts = [*(starts * cells.strides[0]).tolist(), len(packed)]
    numbers: dict[bytes, int] = {}
    species = [numbers.setdefault(packed[a:b], len(numbers)) for a, b in pairwise(cuts)]
    return np.stack([lows, highs], axis=1), list(numbers), np.array(species)


def overlapping_spans(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Which spans overlap, as indices into the two arrays of inclusive (low, high) rows."""

    def starting_within(outer: Indices, inner: Indices, skip: int) -> tuple[Indices, Indices]:
        report()
        order = np.argsort(inner[:, 0])
        lows = inner[order, 0]
        start = np.searchsorted(lows, outer[:, 0] + skip)
        counts = np.searchsorted(lows, outer[:, 1], side="right") - start
        if counts.sum() > MAX_PAIRS:
            raise LimitError(f"more than {MAX_PAIRS} pairs of objects lie in each other's way")
        require(_BYTES_A_PAIR * int(counts.sum()))
        owners, places = spread(start, counts)
        return owners, order[places]

    first_early, second_late = starting_within(first, second, 0)
    second_early, first_late = starting_within(second, first, 1)
    return np.concatenate([first_early, first_late]), np.concatenate([second_late, second_early])


def overlapping_boxes(first: Boxes, second: Boxes) -> tuple[Indices, Indices]:
    """Which boxes overlap, as indices into the two arrays. A pair may come more than once."""
    both = np.concatenate([first, second])
    left, top = both[:, 0].min(axis=0)
    width, height = both[:, 1].max(axis=0) - (left, top) + 1
    # Horizontal strips, laid end to end. A box lies in few of them, and their length fits int64.
    strip = max(int(np.mean(both[:, 1, 1] - both[:, 0, 1])), 16, int(height) >> 24)

    def spans(boxes: Boxes) -> tuple[Indices, Indices]:
        low, high = ((boxes[:, :, 1] - top) // strip).T
        owners, strips = spread(low, high - low + 1)
        return owners, boxes[owners, :, 0] - left + (strips * width)[:, None]

    (first_owners, first_spans), (second_owners, second_spans) = spans(first), spans(second)
    one, other = overlapping_spans(first_spans, second_spans)
    one, other = first_owners[one], second_owners[other]
    real = (first[one, 0, 1] <= second[other, 1, 1]) & (second[other, 0, 1] <= first[one, 1, 1])
    return one[real], other[real]
