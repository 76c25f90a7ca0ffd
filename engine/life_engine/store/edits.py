"""New roots from old ones. Coordinates here are the tree's."""

from collections.abc import Callable, Sequence

import numpy as np

from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, LEAF_SIDE
from life_engine.kernels import rewrite
from life_engine.kernels.heap import Heap
from life_engine.kernels.jit import Ids, address_of, unchecked
from life_engine.kernels.rewrite import Operation
from life_engine.store.budget import budget
from life_engine.store.memory import new_record
from life_engine.store.store import Root, store

_STEPS_A_SLICE = 30_000
_FIRST_MEMO_ROWS = 512
_MEMO_ROW_WORDS = 5


class _Rewriter:
    def __init__(self, edit: Operation, key: tuple[int, int, int, int]) -> None:
        self._edit = edit
        self._job = job = rewrite.Rewrite(
            keys=np.zeros((FIELD_LEVEL + 1, 4), np.uint32),
            children=np.zeros((FIELD_LEVEL + 1, 4), np.uint32),
            children_done=np.zeros(FIELD_LEVEL + 1, np.uint32),
            memo=np.zeros((_FIRST_MEMO_ROWS, _MEMO_ROW_WORDS), np.uint32),
            leaf=np.empty((rewrite.CONVERT_ROOM, LEAF_SIDE), np.uint32),
            leaf_id=np.empty(rewrite.CONVERT_ROOM, np.uint32),
            state=new_record(rewrite.REWRITE_STATE),
        )
        job.keys[FIELD_LEVEL] = key
        job.state["level"] = FIELD_LEVEL

    def resume(self, heap: Heap) -> int:
        job = self._job
        if job.state["memo_writes"] > len(job.memo) // 2:
            # Starting afresh costs at most the work done so far, which the growth outruns.
            rows = min(8 * len(job.memo), (budget.megabytes << 20) // 16 // (4 * _MEMO_ROW_WORDS))
            if rows > len(job.memo):
                job = self._job = job._replace(memo=np.zeros((rows, _MEMO_ROW_WORDS), np.uint32))
                job.state["memo_writes"] = 0
        fuel = min(_STEPS_A_SLICE, 16 * len(job.memo))
        return unchecked(rewrite.resume_rewrite)(heap, job, self._edit, fuel)

    def roots(self) -> Ids:
        """Every result so far, those in the memo too, lies inside one of these."""
        return self._job.children.ravel().copy()


def combine(operation: int, first: Root, second: Root) -> Root:
    return store.write(_Rewriter(Operation(operation), (first.id, second.id, 0, 0)))


def convert(kernel: Callable[..., int], plane: int, roots: Sequence[Root]) -> Root:
    """Put each square of the leaves' level, from up to four trees, through a kernel."""
    a, b, c, d, *_ = *(root.id for root in roots), 0, 0, 0
    return store.write(
        _Rewriter(Operation(rewrite.CONVERT, address_of(kernel), plane), (a, b, c, d))
    )


def shift(root: Root, dx: int, dy: int) -> Root:
    edit = Operation(rewrite.WINDOW, -dx % FIELD_SIDE, -dy % FIELD_SIDE)
    return store.write(_Rewriter(edit, (root.id, root.id, root.id, root.id)))


def mirror(root: Root, swap_axes: bool, flip_x: bool, flip_y: bool) -> Root:
    """Swap the axes first, and then flip them end to end."""
    edit = Operation(rewrite.MIRROR, int(flip_x), int(flip_y), int(swap_axes))
    return store.write(_Rewriter(edit, (root.id, 0, 0, 0)))


def crop(root: Root, column: int, row: int, width: int, height: int) -> Root:
    edit = Operation(rewrite.CROP, column, row, min(width, FIELD_SIDE), min(height, FIELD_SIDE))
    return store.write(_Rewriter(edit, (root.id, 0, 0, 0)))
