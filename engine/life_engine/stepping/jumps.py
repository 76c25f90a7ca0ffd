"""HashLife's driver: its stack, and the labels of its memoised results."""

from collections.abc import Callable

import numpy as np

from life_engine.geometry import FIELD_LEVEL, LEAF_SIDE
from life_engine.kernels import hashlife
from life_engine.kernels.heap import CHUNK_UNITS, LOOKUP_BATCH, NODES, Heap
from life_engine.kernels.jit import Ids, unchecked
from life_engine.kernels.jump import resume_jump
from life_engine.rules import Rule
from life_engine.stepping.packing import Packer
from life_engine.stepping.program import new_program
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import Planes
from life_engine.store.store import store

MAX_LOG2 = 4096
_FIRST_SLICE_NODES, _NODES_A_SLICE = 500, 8000
_RULE_TAGS = 1 << (32 - hashlife.STEP_BITS)

_rule_numbers: dict[tuple[Rule, int], int] = {}


def _rule_tag(heap: Heap, rule: Rule, parity: int) -> int:
    """What labels the results of a rule. Call it under the lock."""
    if len(_rule_numbers) == _RULE_TAGS:
        heap.nodes.reshape(-1, CHUNK_UNITS)["tag"][heap.chunk_kinds == NODES] = 0
        _rule_numbers.clear()
    return _rule_numbers.setdefault((rule, parity), len(_rule_numbers)) << hashlife.STEP_BITS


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
        self._rule: Rule | None = None
        self._packer = Packer()

    def prepare(self, rule: Rule) -> None:
        """Do what may take long but once, so that it is not counted against a jump."""
        if rule is not self._rule and rule != self._rule:
            self._program = new_program(rule, for_tiles=False)
            if rule.states > 2:
                self._packer.prepare()
        self._rule = rule

    def jump(
        self, planes: Planes, parity: int, count: int, watch: Callable[[float], None]
    ) -> Planes:
        """The cells `count` generations on. `watch` gets the fraction done, and may raise to stop.

        The count's set bits lie within 60 of each other. Under a flashing rule it is 1, or even.
        """
        if count.bit_length() + 4 > len(self._jump.frames):
            frames = np.zeros(2 * count.bit_length(), hashlife.FRAME)
            self._jump = self._jump._replace(frames=frames)
        root = self._packer.pack(planes)
        self._parity, self._count = parity, count
        self._root, self._fuel, state = root.id, _FIRST_SLICE_NODES, self._jump.state
        root = store.write(
            self, memoises=True, between=lambda: watch(0 if self._root else state["progress"])
        )
        return self._packer.unpack(root, len(planes))

    def resume(self, heap: Heap) -> int:
        assert self._rule
        root, fuel, log2 = self._root, self._fuel, max(self._count.bit_length() - 60, 0)
        self._root, self._fuel = 0, min(2 * fuel, _NODES_A_SLICE)
        rule_tag = _rule_tag(heap, self._rule, self._parity)
        unit = hashlife.Leap(self._program, self._parity, log2, rule_tag)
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
