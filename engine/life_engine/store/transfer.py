"""Arrays into the heap and out of it: flat trees, and lists of leaves by place."""

import numpy as np

from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.geometry import LEAF_SIDE
from life_engine.kernels import leaves as by_place
from life_engine.kernels.heap import (
    CHUNK_UNITS,
    LEAF_UNITS,
    LEAVES,
    NO_ROOM,
    NODES,
    PAUSED,
    Heap,
    find_rows,
)
from life_engine.kernels.jit import Ids, Ints, Rows
from life_engine.kernels.leaves import GRAFT_BATCH
from life_engine.progress import report
from life_engine.store.memory import reserve
from life_engine.store.store import Root, store

ROWS_A_SLICE = 20_000
_FEW_LEAVES = 8192


class _Importer:
    """Finds the leaves, and then each layer from the ids of the one below."""

    def __init__(self, tree: FlatTree) -> None:
        self._layers = [tree.leaves, *tree.layers]
        self._below = np.zeros(0, np.uint32)
        self._ids = np.zeros(len(tree.leaves), np.uint32)
        self._layer = self._row = 0

    def resume(self, heap: Heap) -> int:
        fuel = ROWS_A_SLICE
        while fuel > 0:
            rows = self._layers[self._layer][self._row : self._row + fuel]
            kind = NODES if self._layer else LEAVES
            contents = self._below[rows] if self._layer else np.require(rows, np.uint32, ["C", "W"])
            done = find_rows(heap, kind, contents, self._ids[self._row :])
            self._row += done
            fuel -= done
            if done < len(rows):
                return NO_ROOM
            if self._row == len(self._ids):
                if self._layer == len(self._layers) - 1:
                    return int(self._ids[-1])
                self._layer, self._row, self._below = self._layer + 1, 0, self._ids
                self._ids = np.zeros(len(self._layers[self._layer]), np.uint32)
        return PAUSED

    def roots(self) -> Ids:
        return np.concatenate([self._below, self._ids])


def import_tree(tree: FlatTree) -> Root:
    shapes = [array.shape[1:] for array in (tree.leaves, *tree.layers)]
    if shapes != [(LEAF_SIDE,), *[(4,)] * by_place.DEPTH]:
        raise PatternError("a flat tree has rows of 32 words, then 27 layers of rows of 4")
    return store.write(_Importer(tree))


def leaf_rows(ids: Ids) -> Rows:
    """The cells of leaves that a pinned root reaches."""
    rows: Rows = store.heap.units.reshape(-1, LEAF_SIDE).take(ids // LEAF_UNITS, axis=0)
    return rows


def export_tree(root: Root) -> FlatTree:
    heap = store.heap
    ids = np.unique(np.array([0, root.id], np.uint32))
    row_of = reserve((int(heap.state["chunks_touched"]) * CHUNK_UNITS,), np.uint32)
    layers = []
    for _ in range(by_place.DEPTH):
        report()
        children = heap.units.take(ids, axis=0)[:, :4]
        ids = np.sort(children, axis=None)
        ids = ids[np.append(True, ids[1:] != ids[:-1])]
        row_of[ids] = np.arange(len(ids), dtype=np.uint32)
        layers.append(row_of.take(children))
    return FlatTree(leaf_rows(ids), layers[::-1])


def new_graft_batch() -> by_place.GraftBatch:
    rows = (by_place.DEPTH + 1) * GRAFT_BATCH
    return by_place.GraftBatch(
        leaves=np.empty((GRAFT_BATCH, LEAF_SIDE), np.uint32),
        places=np.empty(GRAFT_BATCH, np.int64),
        ids=np.empty(GRAFT_BATCH, np.uint32),
        open_nodes=np.empty((rows, by_place.OPEN_NODE_WORDS), np.uint32),
        opened=np.empty(by_place.DEPTH + 1, np.int64),
        found=np.empty(GRAFT_BATCH, np.uint32),
    )


class _Grafter:
    def __init__(self, root: Root, places: Ints, rows: Rows) -> None:
        self._root, self._places, self._rows = root.id, places, rows
        self._batch = new_graft_batch()

    def resume(self, heap: Heap) -> int:
        places, rows = self._places[:ROWS_A_SLICE], self._rows[:ROWS_A_SLICE]
        self._root, done = by_place.graft_rows(heap, self._root, self._batch, places, rows)
        self._places, self._rows = self._places[done:], self._rows[done:]
        if done < len(places):
            return NO_ROOM
        return PAUSED if len(self._places) else self._root

    def roots(self) -> Ids:
        return np.array([self._root], np.uint32)


def graft(root: Root, places: Ints, rows: Rows) -> Root:
    """The tree with these leaves in these places. It is quickest with the places in order."""
    return store.write(_Grafter(root, places, rows))


def list_leaves(root: Root, base: Root, limit: int) -> tuple[Ints, Ids] | None:
    """The places and ids of the leaves that differ from `base`, unless there are over `limit`."""
    stack = np.empty((by_place.WALK_STACK, 4), np.int64)
    for size in (min(limit, _FEW_LEAVES), limit):
        places, ids = np.empty(size, np.int64), np.empty(size, np.uint32)
        count = by_place.list_leaves(store.heap, root.id, base.id, places, ids, stack)
        if count >= 0:
            return places[:count], ids[:count]
    return None
