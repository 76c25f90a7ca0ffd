"""A crew whose workers meet inside a kernel."""

import itertools
from collections.abc import Callable

from life_engine.crew import Crew
from life_engine.kernels.gate import Shift, new_gate

# What each worker calls. One that is late may still call it during a later slice.
Slice = Callable[[Shift], int]


class KernelCrew(Crew):
    def __init__(self) -> None:
        super().__init__()
        self._gate, self._tickets = new_gate(), itertools.count(1)

    def alone(self, work: Slice) -> int:
        """A slice that is too small to say anything about the crew."""
        return work(Shift(self._gate, next(self._tickets), 0, 1))

    def together(self, workers: int, work: Slice) -> int:
        ticket = next(self._tickets)
        return self.work(workers, lambda worker: work(Shift(self._gate, ticket, worker, workers)))
