"""HashLife's driver: one power of two of generations at a time."""

from collections.abc import Callable

import numpy as np

from life_engine.geometry import FIELD_LEVEL, LEAF_SIDE
from life_engine.kernels import hashlife
from life_engine.kernels.heap import CHUNK_UNITS, LOOKUP_BATCH, NODES, Heap
from life_engine.kernels.jit import Ids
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

    def jump(
        self, root: Root, phases: Phases, parity: int, log2: int, watch: Callable[[float], None]
    ) -> Root:
        """The root 2^log2 generations on. `watch` gets the fraction done, and may raise to stop."""
        if log2 + 4 > len(self._jump.frames):
            self._jump = self._jump._replace(frames=np.zeros(2 * log2 + 4, hashlife.FRAME))
        self._phases, self._parity, self._log2 = phases, parity, log2
        self._root, self._fuel = root.id, _FIRST_SLICE_NODES
        state = self._jump.state
        state["top"], state["progress"] = 0, 0.0
        return store.write(self, memoises=True, between=lambda: watch(float(state["progress"])))

    def resume(self, heap: Heap) -> int:
        fuel, self._fuel = self._fuel, min(2 * self._fuel, _NODES_A_SLICE)
        rule_tag = _rule_tag(heap, self._phases, self._parity)
        stride = hashlife.Stride(program_for(self._phases), self._parity, self._log2, rule_tag)
        return hashlife.resume_jump(heap, self._jump, stride, self._root, fuel)

    def roots(self) -> Ids:
        level, top = self._jump.state["level"], self._jump.state["top"]
        if top == 0:
            return np.zeros(0, np.uint32)
        held = [self._jump.frames[top + 1]["parts"][:1]]
        for frame in self._jump.frames[level : top + 1]:
            parts = 9 if frame["stage"] == hashlife.NINE_PARTS else 4
            held += [frame["batch"][: frame["count"]], frame["parts"][: parts * frame["count"]]]
        return np.concatenate(held)
