"""HashLife's driver: its stack, and the labels of its memoised results."""

from collections.abc import Callable

import numpy as np

from life_engine.crew import Crew
from life_engine.geometry import FIELD_LEVEL, LEAF_SIDE
from life_engine.kernels import hashlife
from life_engine.kernels.gate import Shift
from life_engine.kernels.heap import CHUNK_UNITS, LOOKUP_BATCH, NODES, STEP_BITS, Heap
from life_engine.kernels.jit import Ids, require, unchecked
from life_engine.kernels.jump import Errand, resume_jump
from life_engine.kernels.program import Program
from life_engine.rules import Rule
from life_engine.stepping.packing import Packer
from life_engine.stepping.program import new_program
from life_engine.stepping.shifts import KernelCrew, Slice
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import Planes
from life_engine.store.store import LARGE_TABLE, Root, store

MAX_LOG2 = 4096
_FIRST_SLICE_NODES, _NODES_A_SLICE = 500, 12_000
# Helpers come to a jump that is this long, or follows one that was.
_NODES_BEFORE_HELP = 7000
_RULE_TAGS = 1 << (32 - STEP_BITS)

_rule_numbers: dict[tuple[Rule, int], int] = {}


def rule_tag(heap: Heap, rule: Rule, parity: int) -> int:
    """What labels the results of a rule. Call it under the lock."""
    if len(_rule_numbers) == _RULE_TAGS and (rule, parity) not in _rule_numbers:
        heap.nodes.reshape(-1, CHUNK_UNITS)["tag"][heap.chunk_kinds == NODES] = 0
        _rule_numbers.clear()
    return _rule_numbers.setdefault((rule, parity), len(_rule_numbers)) << STEP_BITS


def new_jump(levels: int) -> hashlife.Jump:
    return hashlife.Jump(
        frames=np.zeros(levels, hashlife.FRAME),
        keys=reserve((LOOKUP_BATCH, 4), np.uint32),
        leaves=reserve((LOOKUP_BATCH, LEAF_SIDE), np.uint32),
        ids=np.zeros(LOOKUP_BATCH, np.uint32),
        state=new_record(hashlife.JUMP_STATE),
    )


def held_by(jump: hashlife.Jump, tops: int) -> list[Ids]:
    """The ids on a stack that has so many nodes at its top."""
    frames, state = jump.frames, jump.state
    held = [frames[state["top"] + 1]["parts"][:tops]]
    for frame in frames[state["level"] : state["top"] + 1]:
        parts = 9 if frame["stage"] == hashlife.NINE_PARTS else 4
        held += [frame["batch"][: frame["count"]], frame["parts"][: parts * frame["count"]]]
    return held


def tally(crew: Crew, jumps: list[hashlife.Jump]) -> int:
    """The nodes that a slice's workers have stepped. The crew is told how many were repeats."""
    total = 0
    for *_, state in jumps:
        total += state["stepped"]
        if len(jumps) > 1:
            crew.note_repeats(state["useful"], state["stepped"])
        state["stepped"] = state["useful"] = 0
    return total


class Jumper:
    """One thread's HashLife stack, and those of its helpers."""

    def __init__(self) -> None:
        self._jumps = [new_jump(2 * FIELD_LEVEL)]
        self._programs: list[Program] = []
        self._rule: Rule | None = None
        self._packer, self._crew = Packer(), KernelCrew()
        self._serial = self._nodes = self._nodes_of_last_jump = 0

    def prepare(self, rule: Rule) -> None:
        """Do what may take long but once, so that it is not counted against a jump."""
        if rule is not self._rule and rule != self._rule:
            require(resume_jump)
            self._programs = [new_program(rule, for_tiles=False)]
            if rule.states > 2:
                self._packer.prepare()
        self._rule = rule

    def jump(
        self, planes: Planes, parity: int, count: int, watch: Callable[[float], None]
    ) -> Planes:
        """The cells `count` generations on. `watch` gets the fraction done, and may raise to stop.

        The count's set bits lie within 60 of each other. Under a flashing rule it is 1, or even.
        """
        if count.bit_length() + 4 > len(self._jumps[0].frames):
            self._jumps = [new_jump(2 * count.bit_length())]
        root = self._packer.pack(planes)
        self._root, self._parity, self._count = root.id, parity, count
        self._serial, self._fuel = self._serial + 1, _FIRST_SLICE_NODES
        self._nodes_of_last_jump, self._nodes, state = self._nodes, 0, self._jumps[0].state

        def between() -> None:
            watch(state["progress"] if state["serial"] == self._serial else 0)

        return self._packer.unpack(store.write(self, memoises=True, between=between), len(planes))

    def jump_if_quick(self, root: Root, count: int, nodes: int) -> Root | None:
        """`jump` for one plane under a steady rule, with no more than so many nodes to step."""
        self._root, self._parity, self._count = root.id, 0, count
        self._serial, self._jumps[0].state["stepped"] = self._serial + 1, 0
        return store.attempt(lambda heap: self._crew.alone(self._slice([heap], nodes)))

    def resume(self, heap: Heap) -> int:
        assert self._rule
        fuel, self._fuel = self._fuel, min(2 * self._fuel, _NODES_A_SLICE)
        is_long = max(self._nodes, self._nodes_of_last_jump) >= _NODES_BEFORE_HELP
        heaps = store.heaps_for(self._crew.size) if is_long else [heap]
        while len(self._jumps) < len(heaps):
            self._jumps.append(new_jump(len(self._jumps[0].frames)))
        while len(self._programs) < len(heaps):
            self._programs.append(new_program(self._rule, for_tiles=False))
        entries = heap.state["entries"]
        work = self._slice(heaps, _NODES_A_SLICE if is_long else fuel)
        outcome = self._crew.together(len(heaps), work) if is_long else self._crew.alone(work)
        if self._count == 1 and len(heap.table) >= LARGE_TABLE:
            # A large pattern that is played makes far more nodes than it will meet again.
            store.short_lived_entries += heap.state["entries"] - entries
        self._nodes += tally(self._crew, self._jumps[: len(heaps)])
        return outcome

    def _slice(self, heaps: list[Heap], fuel: int) -> Slice:
        assert self._rule
        jumps, programs = self._jumps, self._programs
        log2 = max(self._count.bit_length() - 60, 0)
        tag, kernel = rule_tag(heaps[0], self._rule, self._parity), unchecked(resume_jump)

        def work(shift: Shift) -> int:
            worker = shift.worker
            unit = hashlife.Leap(programs[worker], self._parity, log2, tag)
            errand = Errand(self._serial, self._root, unit, self._count >> log2)
            return kernel(heaps[worker], jumps[worker], errand, shift, fuel)

        return work

    def roots(self) -> Ids:
        jumps = (jump for jump in self._jumps if jump.state["serial"] == self._serial)
        held = (ids for jump in jumps for ids in held_by(jump, 1))
        return np.concatenate([np.zeros(0, np.uint32), *held])
