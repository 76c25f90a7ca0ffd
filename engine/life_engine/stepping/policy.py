"""Who decides which stepper runs. Results never depend on it."""

import sys
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from life_engine.rules import Rule
from life_engine.stepping.jumps import MAX_LOG2
from life_engine.store.planes import Planes


class Method(Enum):
    HASHLIFE = auto()
    TILES = auto()
    STREAMS = auto()  # only for a rule that `has_streams`


class Task(NamedTuple):
    """A line of descent, stepped so many generations a call, or on tiles `pass_length` a pass."""

    rule: Rule
    generations: int
    pass_length: int


class Milestone(NamedTuple):
    """Where a run has got to. At its end, `remaining` is that of the next call, should one come."""

    planes: Planes
    remaining: int


class Chooser:
    """The stepper tells it what happens, and follows `method`. This one never changes its mind."""

    def __init__(self, method: Method) -> None:
        self.method = method

    @property
    def jump_log2(self) -> int:
        """The next jump is shorter than twice 2^jump_log2 generations."""
        return MAX_LOG2

    @property
    def tiles_should_pause(self) -> bool:
        """Whether to publish soon, so that `tiles_paused` can think again."""
        return False

    def still_jumping(self, start: Milestone, generations: int, seconds: float) -> None:
        """A jump is unfinished after so long. If `method` changes, it is called off."""

    def jumped(self, end: Milestone, generations: int, seconds: float) -> None:
        pass

    def tiled(self, remaining: int, generations: int, seconds: float) -> None:
        pass

    def tiles_paused(self, milestone: Milestone) -> None:
        pass

    def tiles_do_not_fit(self) -> None:
        self.method = Method.HASHLIFE


# Waiting for the processor or the lock says nothing about a stepper. Windows counts a thread's time
# too coarsely to use.
_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time


class Policy(NamedTuple):
    choose: Callable[[Task], Chooser]
    clock: Callable[[], float] = _CLOCK
    # A short step that HashLife can do in so many nodes costs less than choosing would.
    quick_nodes: int = 0


def always(method: Method) -> Policy:
    return Policy(lambda task: Chooser(method))
