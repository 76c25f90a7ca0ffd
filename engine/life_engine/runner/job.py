"""One piece of background work, and the way back from its thread to the window's."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from life_engine.errors import Cancelled, LifeError
from life_engine.progress import watching

Callback = Callable[[], object]
Result = TypeVar("Result")


class Notice(NamedTuple):
    """One line for the user."""

    text: str
    is_error: bool = False


def describe_error(error: BaseException) -> str:
    """One line that says what went wrong, fit to show to a user."""
    if isinstance(error, LifeError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "the computer has run out of memory"
    logging.getLogger(__name__).debug("Unexpected error", exc_info=error)
    return " ".join(f"unexpected {type(error).__name__}: {error}".split())


class Job:
    """Work that any thread may watch or cancel. `fraction` is None until there is news."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.fraction: float | None = None
        self._started: float | None = None
        self._deadline = math.inf

    @property
    def seconds(self) -> float:
        """How long ago the work began; 0 while it waits its turn."""
        return 0.0 if self._started is None else time.monotonic() - self._started

    @property
    def cancelled(self) -> bool:
        return self._deadline == -math.inf

    def cancel(self) -> None:
        self._deadline = -math.inf

    def hurry(self, seconds: float) -> None:
        """Abandon the work unless it ends within this time."""
        self._deadline = min(self._deadline, time.monotonic() + seconds)

    def perform(self, work: Callable[[], Result]) -> Result:
        """Do the work on this thread. Raises `Cancelled` if it is abandoned."""
        if self.cancelled:
            raise Cancelled
        self._started = time.monotonic()
        with watching(self._watch):
            return work()

    def _watch(self, fraction: float | None) -> None:
        if time.monotonic() > self._deadline:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction


class Mailbox:
    """Callbacks and notices, posted from any thread and collected on one."""

    def __init__(self) -> None:
        self._letters: deque[Callback | Notice] = deque()
        self.delivered = 0

    def post(self, letter: Callback | Notice | None) -> None:
        if letter is not None:
            self._letters.append(letter)

    def collect(self) -> list[Notice]:
        notices = []
        for _ in range(len(self._letters)):
            letter = self._letters.popleft()
            self.delivered += 1
            if isinstance(letter, Notice):
                notices.append(letter)
            else:
                letter()
        return notices
