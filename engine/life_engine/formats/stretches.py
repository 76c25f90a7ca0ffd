"""Runs of cells to trees and back, as streams: see `kernels.stretches`."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.formats.allowance import Allowance
from life_engine.formats.draft import Builder, Draft
from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, LEAF_LEVEL, LEAF_SIDE, to_tree
from life_engine.kernels.jit import Rows
from life_engine.kernels.stretches import CURSOR_SLOTS, FIRST, LAST, NODE, ROW, gather, scatter
from life_engine.progress import report

# Stretches handled in one go: well under a millisecond's work, and small enough to stay in cache.
BATCH = 1 << 14

# A run's end may be column 2^32, and a row and a column share a signed word.
_COLUMN_BITS = 33
_MOST_MERGED_ROWS = 1 << 29


def batches(count: int, size: int = BATCH) -> Iterator[slice]:
    """Slices that cover `count` things, with a report of progress before each."""
    for start in range(0, count, size):
        report(start / count)
        yield slice(start, start + size)


def make_runs(
    rows: NDArray[np.integer], first: NDArray[np.integer], last: NDArray[np.integer]
) -> Rows:
    """Runs of state 1. Only the low 32 bits count, so a key `y << 32 | x` can stand for its x."""
    runs = np.ones((len(rows), 4), np.uint32)
    runs[:, ROW], runs[:, FIRST], runs[:, LAST] = rows, first, last
    return runs


def runs_of_array(cells: NDArray[np.bool_], top: int = 0) -> Rows:
    rows, edges = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    return make_runs(rows[::2] + top, edges[::2], edges[1::2] - 1)


def check_span(lowest: int, highest: int) -> None:
    if highest - lowest >= FIELD_SIDE:
        raise PatternError("the live cells span more than 2^32, the side of the field")


def build(runs: Iterable[Rows], x: int, y: int, draft: Draft, states: int = 2) -> None:
    """Add sorted runs, whose row 0 and column 0 are at (x, y), to the draft's cells."""
    builder = draft.builder
    if not builder:
        return
    trees: dict[int, _Tree] = {}
    most_held = max(draft.allowance.total_bytes // 512, 4 * BATCH)

    def finish() -> None:
        builder.adopt([(plane, root) for plane, tree in trees.items() for root in tree.finish()])

    for batch in runs:
        if not len(batch):
            continue
        highest = int(batch[:, NODE].max()) if states > 2 else 1
        draft.highest_state = max(draft.highest_state, highest)
        for plane in range(highest.bit_length()):
            if plane not in trees:
                trees[plane] = _Tree(builder, *to_tree(x, y))
            trees[plane].add(batch[batch[:, NODE] >> plane & 1 == 1] if highest > 1 else batch)
        # The bands of a very wide pattern are too much to hold, so it is joined from parts.
        if any(tree.most_held > most_held for tree in trees.values()):
            finish()
    finish()


class _Bands:
    """Regroups stretches so that no batch splits a band of 2^shift rows, once moved down by dy."""

    def __init__(self, shift: int, dy: int = 0) -> None:
        self._shift, self._dy = shift, dy
        self._held: list[Rows] = []
        self.count = 0

    def add(self, stretches: Rows) -> Rows | None:
        """Some whole bands, when there are enough."""
        if not len(stretches):
            return None
        shift, dy, whole = self._shift, self._dy, None
        if self.count + len(stretches) >= BATCH:
            last_band = ((int(stretches[-1, ROW]) + dy) >> shift << shift) - dy
            cut = bisect_left(stretches[:, ROW], last_band, key=int)
            if cut or (self._held and int(self._held[-1][-1, ROW]) < last_band):
                self._held.append(stretches[:cut])
                whole, stretches = self.take(), stretches[cut:]
        self._held.append(stretches)
        self.count += len(stretches)
        return whole

    def take(self) -> Rows | None:
        held, self._held, self.count = self._held, [], 0
        return np.concatenate(held) if len(held) > 1 else next(iter(held), None)


class _Tree:
    """Gathers runs into leaves, and each level's stretches into nodes of the next."""

    def __init__(self, builder: Builder, column: int, row: int) -> None:
        self._builder = builder
        self._corner = column, row
        self._levels = [_Bands(LEAF_LEVEL, row)]
        self._levels += [_Bands(1) for _ in range(LEAF_LEVEL, FIELD_LEVEL)]
        self._roots: set[int] = set()
        self.most_held = 0  # at any one level, since the last `finish`

    def add(self, stretches: Rows, depth: int = 0) -> None:
        if depth == len(self._levels):
            self._roots.update(stretches[:, NODE].tolist())
        else:
            self._gather(self._levels[depth].add(stretches), depth)
            self.most_held = max(self.most_held, self._levels[depth].count)

    def finish(self) -> set[int]:
        """The roots so far. Cells past the seam are under further ones, on the same torus."""
        for depth, bands in enumerate(self._levels):
            self._gather(bands.take(), depth)
        roots, self._roots, self.most_held = self._roots, set(), 0
        return roots

    def _gather(self, below: Rows | None, depth: int) -> None:
        if below is None:
            return
        shift, width, (dx, dy) = (1, 4, (0, 0)) if depth else (LEAF_LEVEL, LEAF_SIDE, self._corner)
        number = self._builder.nodes if depth else self._builder.leaves
        cursor = np.zeros(CURSOR_SLOTS, np.int64)
        made = room = min(4 * len(below) + 1, BATCH // shift)
        while made == room:
            report()
            above = np.empty((room, 4), np.uint32)
            nodes = np.zeros((room, width), np.uint32)
            made = gather(below, shift, dx, dy, cursor, above, nodes)
            above[:made, NODE] = number(nodes[:made])
            self.add(above[:made].copy(), depth + 1)


def state_runs(planes: list[FlatTree], allowance: Allowance) -> Iterator[Rows]:
    """The runs of each state but 0, in reading order, whole rows at a time. Some may touch."""
    streams = {plane: _tree_runs(tree, allowance) for plane, tree in enumerate(planes)}
    if len(streams) == 1:
        yield from streams[0]
        return
    ahead = {plane: next(stream, None) for plane, stream in streams.items()}
    while waiting := {plane: runs for plane, runs in ahead.items() if runs is not None}:
        top = min(int(runs[0, ROW]) for runs in waiting.values())
        bottom = min(top + _MOST_MERGED_ROWS, *(int(runs[-1, ROW]) for runs in waiting.values()))
        for plane, runs in waiting.items():
            cut = bisect_left(runs[:, ROW], bottom + 1, key=int)
            waiting[plane] = runs[:cut]
            ahead[plane] = runs[cut:] if cut < len(runs) else next(streams[plane], None)
        yield _merged(waiting, top)


def _merged(runs_by_plane: dict[int, Rows], top: int) -> Rows:
    """Each end of a run flips its plane's bit in the state from there on."""
    ends: list[NDArray[np.int64]] = []
    bits = []
    for plane, runs in runs_by_plane.items():
        row = (runs[:, ROW, None].astype(np.int64) - top) << _COLUMN_BITS
        ends.append((row + runs[:, [FIRST, LAST]] + np.arange(2)).ravel())
        bits.append(np.full(2 * len(runs), 1 << plane, np.uint8))
    places = np.concatenate(ends)
    order = np.argsort(places, kind="stable")
    places, states = places[order], np.bitwise_xor.accumulate(np.concatenate(bits)[order])
    starts = np.flatnonzero((states[:-1] != 0) & (places[:-1] != places[1:]))
    first = places[starts]
    merged = make_runs((first >> _COLUMN_BITS) + top, first, places[starts + 1] - 1)
    merged[:, NODE] = states[starts]
    return merged


def _tree_runs(tree: FlatTree, allowance: Allowance) -> Iterator[Rows]:
    root = len(tree.layers[-1]) - 1
    stream: Iterable[Rows] = [np.array([[0, 0, 0, root]], np.uint32)]
    for layer in reversed(tree.layers):
        stream = _scattered(stream, 1, layer, allowance)
    return _whole_rows(_scattered(stream, LEAF_LEVEL, tree.leaves, allowance), allowance)


def _scattered(
    stream: Iterable[Rows], shift: int, nodes: Rows, allowance: Allowance
) -> Iterator[Rows]:
    below = np.empty((BATCH, 4), np.uint32)
    for above in _whole_rows(stream, allowance):
        cursor = np.zeros(CURSOR_SLOTS, np.int64)
        while made := scatter(above, shift, nodes, cursor, below):
            report()
            if made > BATCH // 2:
                yield below[:made]
                below = np.empty_like(below)
            else:  # A view would keep the whole buffer alive.
                yield below[:made].copy()


def _whole_rows(stream: Iterable[Rows], allowance: Allowance) -> Iterator[Rows]:
    rows = _Bands(0)
    for stretches in stream:
        if (whole := rows.add(stretches)) is not None:
            yield whole
        allowance.check(2 * rows.count * stretches[0].nbytes)
    if (whole := rows.take()) is not None:
        yield whole
