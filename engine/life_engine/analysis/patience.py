"""Giving up work whose cost cannot be foreseen, such as a long jump that may run into chaos."""

import time
from contextlib import ExitStack
from contextvars import copy_context

from life_engine.progress import report, watching

# The engine reports far more often than this, so a longer silence is a kernel being compiled.
_LONGEST_SLICE = 0.1


class _RanOut(Exception):
    pass


class Patience:
    """Leaves its `with` block quietly once the work has taken `seconds` of processor time."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.spent = seconds, 0.0

    def __enter__(self) -> "Patience":
        self._outside, self._last = copy_context(), time.thread_time()
        self._stack = ExitStack()
        self._stack.enter_context(watching(self._watch))
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        self._stack.close()
        return isinstance(error, _RanOut) and error.args[0] is self

    def _watch(self, fraction: float | None) -> None:
        self._outside.run(report)
        before, self._last = self._last, time.thread_time()
        self.spent += min(self._last - before, _LONGEST_SLICE)
        if self.spent > self.seconds:
            raise _RanOut(self)
