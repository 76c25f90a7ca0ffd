"""Runs of cells to a flat tree and back, as streams: see `kernels.stretches`."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.formats.allowance import Allowance
from life_engine.formats.numbering import Listing, Numbering
from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, LEAF_LEVEL, LEAF_SIDE, to_tree
from life_engine.kernels.jit import Rows
from life_engine.kernels.stretches import CURSOR_SLOTS, FIRST, LAST, NODE, ROW, gather, scatter
from life_engine.progress import report

# Stretches handled in one go: well under a millisecond's work, and small enough to stay in cache.
BATCH = 1 << 14


def batches(count: int, size: int = BATCH) -> Iterator[slice]:
    """Slices that cover `count` things, with a report of progress before each."""
    for start in range(0, count, size):
        report(start / count)
        yield slice(start, start + size)


def make_runs(
    rows: NDArray[np.integer], first: NDArray[np.integer], last: NDArray[np.integer]
) -> Rows:
    """Only the low 32 bits of each number count, so a key `y << 32 | x` can stand for its x."""
    runs = np.zeros((len(rows), 4), np.uint32)
    runs[:, ROW], runs[:, FIRST], runs[:, LAST] = rows, first, last
    return runs


def runs_of_array(cells: NDArray[np.bool_], top: int = 0) -> Rows:
    rows, edges = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    return make_runs(rows[::2] + top, edges[::2], edges[1::2] - 1)


def check_span(lowest: int, highest: int) -> None:
    if highest - lowest >= FIELD_SIDE:
        raise PatternError("the live cells span more than 2^32, the side of the field")


def build_trees(runs: Iterable[Rows], x: int, y: int, allowance: Allowance) -> list[FlatTree]:
    """The trees of sorted runs whose row 0 and column 0 are at (x, y)."""
    leaves = Numbering(LEAF_SIDE, allowance)
    # Repeated leaves would take much memory; repeated nodes are left for the store to find.
    layers = [Listing(allowance) for _ in range(LEAF_LEVEL, FIELD_LEVEL)]
    stream = _gathered(runs, LEAF_LEVEL, leaves, allowance, *to_tree(x, y))
    for layer in layers:
        stream = _gathered(stream, 1, layer, allowance)
    # Cells past the seam end up under further roots, which lie on the same torus.
    roots = {int(root) for stretches in stream for root in stretches[:, NODE]}
    *lower, top = (layer.take_rows() for layer in layers)
    return [FlatTree(leaves.rows, [*lower, top[[0, root]]]) for root in roots]


def tree_runs(tree: FlatTree, allowance: Allowance) -> Iterator[Rows]:
    """The tree's runs in reading order, whole rows at a time. Some may touch."""
    root = len(tree.layers[-1]) - 1
    stream: Iterable[Rows] = [np.array([[0, 0, 0, root]], np.uint32)]
    for layer in reversed(tree.layers):
        stream = _scattered(stream, 1, layer, allowance)
    return _whole_bands(_scattered(stream, LEAF_LEVEL, tree.leaves, allowance), 0, 0, allowance)


def _gathered(
    stream: Iterable[Rows],
    shift: int,
    numbering: Listing | Numbering,
    allowance: Allowance,
    dx: int = 0,
    dy: int = 0,
) -> Iterator[Rows]:
    for below in _whole_bands(stream, shift, dy, allowance):
        cursor = np.zeros(CURSOR_SLOTS, np.int64)
        made = room = min(4 * len(below) + 1, BATCH // shift)
        while made == room:
            report()
            above = np.empty((room, 4), np.uint32)
            nodes = np.zeros((room, numbering.width), np.uint32)
            made = gather(below, shift, dx, dy, cursor, above, nodes)
            above[:made, NODE] = numbering.number(nodes[:made])
            yield above[:made].copy()


def _scattered(
    stream: Iterable[Rows], shift: int, nodes: Rows, allowance: Allowance
) -> Iterator[Rows]:
    below = np.empty((BATCH, 4), np.uint32)
    for above in _whole_bands(stream, 0, 0, allowance):
        cursor = np.zeros(CURSOR_SLOTS, np.int64)
        while made := scatter(above, shift, nodes, cursor, below):
            report()
            yield below[:made].copy()


def _whole_bands(
    stream: Iterable[Rows], shift: int, dy: int, allowance: Allowance
) -> Iterator[Rows]:
    """The same stretches in batches that split no band of 2^shift rows, once moved down by dy."""
    held: list[Rows] = []
    held_count = 0
    for stretches in stream:
        if not len(stretches):
            continue
        last_band = ((int(stretches[-1, ROW]) + dy) >> shift << shift) - dy
        cut = bisect_left(stretches[:, ROW], last_band, key=int)
        if held_count + cut >= BATCH and (cut or int(held[-1][-1, ROW]) < last_band):
            yield np.concatenate([*held, stretches[:cut]])
            held, held_count, stretches = [], 0, stretches[cut:]
        held.append(stretches)
        held_count += len(stretches)
        allowance.check(2 * held_count * stretches[0].nbytes)
    if held:
        yield np.concatenate(held)
