"""Patterns kept along a run, so that any generation is a short replay away."""

import math
from bisect import bisect_right
from collections.abc import Iterable

from life_engine.pattern import Pattern
from life_engine.store import memory_usage

MOST_CHECKPOINTS = 160
FEWEST_CHECKPOINTS = 16
# Far from the present, checkpoints are spread evenly, for scrubbing.
EVEN_BEYOND_SHARE_OF_SPAN = 4
CROWDED_SHARE_OF_BUDGET = 1 / 2
ROOMY_SHARE_OF_BUDGET = 1 / 4
# Single steps come many a second and are quick to replay, so those of a large pattern are kept few.
FEWEST_SINGLE_STEPS, SINGLE_STEPS_SHARE_OF_BUDGET, BYTES_A_CELL = 3, 1 / 20, 1.5


def generation_of(pattern: Pattern) -> int:
    return pattern.generation


class Checkpoints:
    """Dense near the generation last added, and ever thinner away from it."""

    def __init__(self) -> None:
        self._patterns: list[Pattern] = []
        self._capacity = MOST_CHECKPOINTS
        self._present = 0
        self._single_steps: set[int] = set()  # the generations that were reached by one
        self._held_bytes = 0

    def __len__(self) -> int:
        return len(self._patterns)

    def at_or_before(self, generation: int) -> Pattern | None:
        count = self._count_up_to(generation)
        return self._patterns[count - 1] if count else None

    def add(self, pattern: Pattern) -> None:
        if pattern.generation == self._present + 1:
            self._single_steps.add(pattern.generation)
        self._present = pattern.generation
        place = slice(self._count_up_to(self._present - 1), self._count_up_to(self._present))
        self._patterns[place] = [pattern]
        self._fit_budget()
        self._thin_to(self._capacity)
        self._thin_single_steps(pattern.population)

    def drop_from(self, generation: int) -> None:
        del self._patterns[self._count_up_to(generation - 1) :]

    def release(self) -> bool:
        """Drop half of them. Returns False if there were none."""
        count = len(self._patterns)
        self._capacity = max(count // 2, 1)
        self._thin_to(count // 2)
        return count > 0

    def _count_up_to(self, generation: int) -> int:
        return bisect_right(self._patterns, generation, key=generation_of)

    def _fit_budget(self) -> None:
        """Leave most of the budget to the steppers. The figure changes once a collection."""
        held, allowed = memory_usage()
        if held != self._held_bytes:
            self._held_bytes = held
            if held > allowed * CROWDED_SHARE_OF_BUDGET:
                self._capacity = min(self._capacity, max(len(self) // 2, FEWEST_CHECKPOINTS))
            elif held < allowed * ROOMY_SHARE_OF_BUDGET or self._capacity < FEWEST_CHECKPOINTS:
                self._capacity = min(2 * self._capacity, MOST_CHECKPOINTS)

    def _thin_to(self, count: int) -> None:
        while len(self._patterns) > count:
            del self._patterns[self._least_missed(range(len(self)))]

    def _thin_single_steps(self, population: int) -> None:
        self._single_steps &= set(map(generation_of, self._patterns))
        room = SINGLE_STEPS_SHARE_OF_BUDGET * memory_usage()[1] / (BYTES_A_CELL * population + 1)
        if len(self._single_steps) > max(room, FEWEST_SINGLE_STEPS):
            places = (self._count_up_to(each) - 1 for each in self._single_steps)
            del self._patterns[self._least_missed(places)]

    def _least_missed(self, places: Iterable[int]) -> int:
        """The checkpoint whose loss leaves the smallest gap for its distance from the present."""
        times = [pattern.generation for pattern in self._patterns]
        far = (times[-1] - times[0]) // EVEN_BEYOND_SHARE_OF_SPAN

        def loss(index: int) -> float:
            distance = min(abs(times[index] - self._present), far)
            return math.log2(times[index + 1] - times[index - 1]) - math.log2(distance + 1)

        return min((n for n in places if 0 < n < len(times) - 1), key=loss, default=0)
