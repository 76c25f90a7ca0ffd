"""Trees that are made from the bottom up as their rows arrive, with no copy outside the heap."""

import numpy as np

from life_engine.kernels import rewrite
from life_engine.kernels.heap import LEAVES, NO_ROOM, NODES, PAUSED, Heap, find_rows
from life_engine.kernels.jit import Ids, Rows
from life_engine.store import edits
from life_engine.store.store import EMPTY, Root, store
from life_engine.store.transfer import ROWS_A_SLICE

_FEW_IDS = 1 << 18


class Assembler:
    """Makes one tree for each bit of the state. Use it inside `store.holding`.

    The ids that it hands out stay alive until the next `adopt`.
    """

    def __init__(self) -> None:
        self.planes: list[Root] = []
        self._held: list[Ids] = []
        self._repeats_due = _FEW_IDS
        self._kind = NODES
        self._rows: Rows = np.zeros((0, 4), np.uint32)
        self._ids: Ids = np.zeros(0, np.uint32)

    def leaves(self, rows: Rows) -> Ids:
        return self._find(LEAVES, rows)

    def nodes(self, children: Rows) -> Ids:
        return self._find(NODES, children)

    def adopt(self, roots: list[tuple[int, int]]) -> None:
        """Add the cells under each (plane, root), and let go of all other ids."""
        for plane, node in roots:
            self.planes += [EMPTY] * (plane + 1 - len(self.planes))
            root, before = Root(node), self.planes[plane]
            self.planes[plane] = edits.combine(rewrite.UNION, before, root) if before.id else root
        self._held, self._repeats_due = [], _FEW_IDS

    def _find(self, kind: int, rows: Rows) -> Ids:
        if self._repeats_due < 0:
            # A regular pattern finds the same few ids over and over.
            held = np.sort(self.roots())
            self._held = [held[np.append(True, held[1:] != held[:-1])]]
            self._repeats_due = _FEW_IDS + len(self._held[0])
        ids = np.zeros(len(rows), np.uint32)
        self._kind, self._rows, self._ids = kind, np.require(rows, np.uint32, ["C", "W"]), ids
        self._held.append(ids)
        self._repeats_due -= len(ids) + 32  # an array costs as much as this many ids
        store.write(self)
        return ids

    def resume(self, heap: Heap) -> int:
        rows = self._rows[:ROWS_A_SLICE]
        done = find_rows(heap, self._kind, rows, self._ids)
        self._rows, self._ids = self._rows[done:], self._ids[done:]
        if done < len(rows):
            return NO_ROOM
        return PAUSED if len(self._rows) else EMPTY.id

    def roots(self) -> Ids:
        return np.concatenate([np.zeros(1, np.uint32), *self._held])
