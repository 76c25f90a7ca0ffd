"""The other cores: a pool of helper threads, and how many of them a piece of work should use."""

import operator
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from life_engine.errors import PatternError

Result = TypeVar("Result")

MAX_THREADS = 256
# A crew is judged after so long. Windows counts a thread's time in steps of 16 ms.
_REVIEW_SECONDS = 0.1 if os.name == "nt" else 0.015
# With less than this share of a core for each worker, the machine is busy with other things.
_FAIR_SHARE = 0.75
# Workers slow each other, so a crew must be doing so many workers' worth to beat one alone.
_LEAST_GAIN = 1.35
# A crew that is cut stays so for some reviews' time, twice as many each time that it fails again.
_FIRST_REST, _LONGEST_REST = 2, 64


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


class _Pool:
    """Threads start when they are first given work."""

    def __init__(self) -> None:
        self.chosen_threads: int | None = None
        self.restart()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.restart)

    def restart(self) -> None:
        self.chore: Future[object] | None = None  # the latest
        self.threads = self.chosen_threads or _usable_cores()
        self._executor = ThreadPoolExecutor(max(self.threads - 1, 1), "helper")

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        try:
            return self._executor.submit(task)
        except RuntimeError:  # Python is closing down, or the system has no more threads.
            return Future()


_pool = _Pool()


def set_threads(count: int | None) -> None:
    """Work on at most so many cores at once. None is all that the process may use."""
    if count is not None and not 1 <= operator.index(count) <= MAX_THREADS:
        raise PatternError(f"the number of threads must be from 1 to {MAX_THREADS}")
    _pool.chosen_threads = count
    _pool.restart()


def threads() -> int:
    return _pool.threads


def in_passing(chore: Callable[[], object]) -> None:
    """Have a helper, if there may be one, do something that nobody waits for."""
    if _pool.threads > 1:
        _pool.chore = _pool.submit(chore)


def has_chore() -> bool:
    return not (_pool.chore is None or _pool.chore.done())


def side_by_side(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """The tasks' results. This thread does the first, and any that no helper has begun by then."""
    futures = [_pool.submit(task) for task in tasks[1:]]
    results = [tasks[0]()]
    for task, future in zip(tasks[1:], futures, strict=True):
        results.append(task() if future.cancel() else future.result())
    return results


class Crew:
    """The workers on one long piece of work, which is done in slices.

    The leader never waits for a helper to arrive. Helpers that get no core, or only repeat each
    other's work, are sent home for a while.
    """

    def __init__(self) -> None:
        self._most = MAX_THREADS
        self._rest_left, self._next_rest = 0.0, _FIRST_REST
        self._begin_review()

    def _begin_review(self) -> None:
        self._seconds = self._offered_seconds = 0.0
        self._core_seconds: list[float] = []
        self._useful = self._done = 0

    @property
    def size(self) -> int:
        return min(_pool.threads, self._most)

    def work(self, size: int, slice_of: Callable[[int], Result]) -> Result:
        """Run `slice_of(worker)` on so many threads, and return the result of this one, worker 0.

        The kernels meet at a gate, and the leader's does not return with a helper still inside.
        """

        def timed(worker: int) -> Result:
            start = time.thread_time()
            result = slice_of(worker)
            core_seconds.append(time.thread_time() - start)
            return result

        # A helper that is busy with a chore says nothing about the machine.
        is_judged = size == 1 or not has_chore()
        start, core_seconds = time.perf_counter(), self._core_seconds if is_judged else []
        futures = [_pool.submit(partial(timed, worker)) for worker in range(1, size)]
        result = timed(0) if futures else slice_of(0)
        for future in futures:
            future.cancel()
        if is_judged:
            self._account(size, time.perf_counter() - start)
        return result

    def note_repeats(self, useful: int, done: int) -> None:
        """Of so much work done, so much had not been done by another worker."""
        self._useful, self._done = self._useful + useful, self._done + done

    def _account(self, size: int, seconds: float) -> None:
        if self._rest_left > 0:
            self._rest_left -= seconds
            if self._rest_left <= 0:
                self._most = MAX_THREADS
                self._begin_review()
            return
        if size == 1:
            return
        self._seconds += seconds
        self._offered_seconds += size * seconds
        if self._seconds > _REVIEW_SECONDS:
            self._review()
            self._begin_review()

    def _review(self) -> None:
        cores = sum(self._core_seconds) / self._seconds
        if cores * (self._useful + 1) / (self._done + 1) < _LEAST_GAIN:
            self._most = 1
        elif sum(self._core_seconds) < _FAIR_SHARE * self._offered_seconds:
            self._most = int(cores)
        else:
            self._next_rest = max(self._next_rest // 2, _FIRST_REST)
            return
        self._rest_left = self._next_rest * _REVIEW_SECONDS
        self._next_rest = min(2 * self._next_rest, _LONGEST_REST)
