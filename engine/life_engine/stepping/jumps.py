"""HashLife's driver: its stack, and the labels of its memoised results."""

from collections.abc import Callable

import numpy as np

from life_engine.geometry import FIELD_LEVEL, LEAF_SIDE
from life_engine.kernels import hashlife
from life_engine.kernels.heap import CHUNK_UNITS, LOOKUP_BATCH, NODES, Heap
from life_engine.kernels.jit import Ids, unchecked
from life_engine.kernels.jump import resume_jump
from life_engine.stepping.program import program_for
from life_engine.store.memory import new_record, reserve
from life_engine.store.store import Root, store

MAX_LOG2 = 4096
_FIRST_SLICE_NODES, _NODES_A_SLICE = 500, 8000
_RULE_TAGS = 1 << (32 - hashlife.STEP_BITS)

Phases = tuple[bytes, ...]
_rule_numbers: dict[tuple[Phases, int], int] = {}


def _rule_tag(heap: Heap, phases: Phases, parity: int) -> int:
    """What labels the results of a rule. Call it under the lock."""
    if len(_rule_numbers) == _RULE_TAGS:
        heap.nodes.reshape(-1, CHUNK_UNITS)["tag"][heap.chunk_kinds == NODES] = 0
        _rule_numbers.clear()
    return _rule_numbers.setdefault((phases, parity), len(_rule_numbers)) << hashlife.STEP_BITS


class Jumper:
    """One thread's HashLife stack."""

    def __init__(self) -> None:
        self._jump = hashlife.Jump(
            frames=np.zeros(2 * FIELD_LEVEL, hashlife.FRAME),
            keys=reserve((LOOKUP_BATCH, 4), np.uint32),
            leaves=reserve((LOOKUP_BATCH, LEAF_SIDE), np.uint32),
            ids=np.zeros(LOOKUP_BATCH, np.uint32),
            state=new_record(hashlife.JUMP_STATE),
        )
        self._root = 0  # until the kernel has taken it

    def jump(
        self, root: Root, phases: Phases, parity: int, count: int, watch: Callable[[float], None]
    ) -> Root:
        """The root `count` generations on. `watch` gets the fraction done, and may raise to stop.

        The count's set bits lie within 60 of each other. Under a flashing rule it is 1, or even.
        """
        if count.bit_length() + 4 > len(self._jump.frames):
            frames = np.zeros(2 * count.bit_length(), hashlife.FRAME)
            self._jump = self._jump._replace(frames=frames)
        self._phases, self._parity, self._count = phases, parity, count
        self._root, self._fuel, state = root.id, _FIRST_SLICE_NODES, self._jump.state
        return store.write(
            self, memoises=True, between=lambda: watch(0 if self._root else state["progress"])
        )

    def resume(self, heap: Heap) -> int:
        root, fuel, log2 = self._root, self._fuel, max(self._count.bit_length() - 60, 0)
        self._root, self._fuel = 0, min(2 * fuel, _NODES_A_SLICE)
        rule_tag = _rule_tag(heap, self._phases, self._parity)
        unit = hashlife.Stride(program_for(self._phases), self._parity, log2, rule_tag)
        return unchecked(resume_jump)(heap, self._jump, unit, self._count >> log2, root, fuel)

    def roots(self) -> Ids:
        level, top = self._jump.state["level"], self._jump.state["top"]
        if self._root or top == 0:
            return np.zeros(0, np.uint32)
        held = [self._jump.frames[top + 1]["parts"][:1]]
        for frame in self._jump.frames[level : top + 1]:
            parts = 9 if frame["stage"] == hashlife.NINE_PARTS else 4
            held += [frame["batch"][: frame["count"]], frame["parts"][: parts * frame["count"]]]
        return np.concatenate(held)
