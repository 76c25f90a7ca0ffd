"""The driver of HashLife on two layers."""

import weakref
from collections.abc import Callable

import numpy as np

from life_engine.crew import threads
from life_engine.geometry import FIELD_LEVEL
from life_engine.kernels import drift, streams
from life_engine.kernels.gate import Shift
from life_engine.kernels.hashlife import Leap
from life_engine.kernels.heap import Heap
from life_engine.kernels.jit import Ids, is_ready, require, unchecked
from life_engine.rules import Rule
from life_engine.stepping.jumps import held_by, new_jump, rule_tag, tally
from life_engine.stepping.program import new_program
from life_engine.stepping.rule_code import code_for
from life_engine.stepping.shifts import KernelCrew
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import Planes, union
from life_engine.store.store import EMPTY, Root, store

_STEPS_A_SLICE = 15_000
_MOST_DRIFTS, _FEWEST_DRIFTS = 1 << 18, 1 << 8
# A parity that no rule has, which labels the results of pairs.
_PAIRS = 2


def has_streams(rule: Rule) -> bool:
    return rule.states == 2 and rule.background_period == 1


def can_start_streams() -> bool:
    """False while their kernel is still being compiled, which this call sets going."""
    return is_ready(streams.resume_streams)


class _Worker:
    """One worker's stacks, and the drifts that it has worked out."""

    def __init__(self, rule: Rule) -> None:
        rows = _MOST_DRIFTS
        while rows > _FEWEST_DRIFTS and 8 * rows * drift.DRIFT.itemsize > store.spare_bytes():
            rows //= 2
        store.lend(self, rows * drift.DRIFT.itemsize)
        self.program = new_program(rule, for_tiles=False)
        self._code = code_for(rule.stored_tables, False)
        self.drifting = drift.Drifting(
            known=reserve((rows,), drift.DRIFT),
            so_far=np.zeros(drift.HIGHEST_LEVEL + 1, drift.DRIFT),
            frames=np.zeros(drift.HIGHEST_LEVEL + 1, drift.DRIFT_FRAME),
            boards=np.zeros(drift.BOARDS_WORDS, np.int64),
            rule_code=self._code.address,
        )

    def begin(self, levels: int) -> None:
        frames, drifts = np.zeros(levels, streams.PAIR_FRAME), np.zeros(2, drift.DRIFT)
        self.jump, state = new_jump(levels), new_record(streams.STREAMS_STATE)
        self.streams = streams.Streams(frames, drifts, self.drifting, state)

    def held(self) -> list[Ids]:
        frames, _, drifting, (top, level, drift_level) = self.streams
        if not top:
            return []
        held = [frames[top + 1]["parts"][:1]]
        for frame in frames[level : top + 1]:
            parts = {streams.NINE_PAIRS: 9, streams.FOUR_PAIRS: 4}.get(frame["stage"], 0)
            held += [frame["pair"].reshape(1), frame["layers"], frame["parts"][:parts]]
        if level <= top and frames[level]["stage"] == streams.PLAIN:
            held += held_by(self.jump, 2)
        if drift_level:
            held.append(drifting.so_far["node"][drift_level : level + 1])
            lowest_with_parts = max(drift_level, drift.BOARD_LEVEL + 1)
            held.append(drifting.frames["parts"][lowest_with_parts : level + 1].ravel())
        return held


class StreamJumper:
    """Like a `Jumper`, for counts that are powers of two. It keeps its last result's layers."""

    def __init__(self) -> None:
        self._rule: Rule | None = None
        self._workers: list[_Worker] = []
        self._layers: weakref.WeakKeyDictionary[Root, list[Root]] = weakref.WeakKeyDictionary()
        self._crew = KernelCrew()

    def prepare(self, rule: Rule) -> None:
        require(streams.resume_streams)
        if rule != self._rule:
            self._rule, self._workers, self._drifts_are_for = rule, [], store.heap.supply
        while len(self._workers) < threads():
            self._workers.append(_Worker(rule))

    def jump(
        self, planes: Planes, parity: int, count: int, watch: Callable[[float], None]
    ) -> Planes:
        self._log2, layers = count.bit_length() - 1, self._layers.get(planes[0], [planes[0], EMPTY])
        self._start = np.array([root.id for root in layers], np.uint32)
        for worker in self._workers:
            worker.begin(2 * FIELD_LEVEL + count.bit_length())
        pair = store.write(self, memoises=True, between=lambda: watch(0))
        layers = [*map(Root, store.heap.units[pair.id, :2].tolist())]
        merged = union(*layers)
        result = Root(merged.id)  # a root of its own, or its entry would keep it alive
        self._layers.clear()
        self._layers[result] = layers
        return (result,)

    def resume(self, heap: Heap) -> int:
        assert self._rule
        workers = self._workers
        if self._drifts_are_for is not heap.supply:  # A collection has freed ids.
            for each in workers:
                each.drifting.known["node"] = 0
            self._drifts_are_for = heap.supply
        rule_tag(heap, self._rule, _PAIRS)  # If that starts the labels afresh, it does so first.
        tag, pair_tag = (rule_tag(heap, self._rule, parity) for parity in (0, _PAIRS))
        errand = streams.PairErrand(self._start, pair_tag, _STEPS_A_SLICE)
        heaps = store.heaps_for(min(self._crew.size, len(workers)))

        def work(shift: Shift) -> int:
            worker, kernel = workers[shift.worker], unchecked(streams.resume_streams)
            leap = Leap(worker.program, 0, self._log2, tag)
            return kernel(heaps[shift.worker], worker.jump, worker.streams, leap, errand, shift)

        outcome = self._crew.together(len(heaps), work)
        tally(self._crew, [worker.jump for worker in workers[: len(heaps)]])
        return outcome

    def roots(self) -> Ids:
        return np.concatenate(
            [self._start, *(ids for each in self._workers for ids in each.held())]
        )
