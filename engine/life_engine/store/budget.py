"""The memory budget: its shares, what is on loan from it, and who gives way when it runs out."""

import operator
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import NamedTuple, TypeVar

from life_engine.errors import MemoryBudgetError, PatternError

DEFAULT_MEGABYTES = 2048
MIN_MEGABYTES, MAX_MEGABYTES = 16, 100_000

Release = Callable[[], bool]
Owner = TypeVar("Owner")
Kept = TypeVar("Kept")


class Rank(IntEnum):
    """What a holder would give up. All holders of a rank are asked before any of the next."""

    CACHE = 0  # working memory that is only kept in case it is wanted again
    CHECKPOINTS = 1  # patterns that can be computed again
    UNDO = 2  # patterns that cannot


_dearest: ContextVar[Rank] = ContextVar("dearest", default=Rank.UNDO)


@contextmanager
def keeping_undo() -> Iterator[None]:
    """Work in the block raises MemoryBudgetError where it would have had undo entries released."""
    token = _dearest.set(Rank.CHECKPOINTS)
    try:
        yield
    finally:
        _dearest.reset(token)


class Shares(NamedTuple):
    """A budget in bytes. Loans may also use what the heap has not yet touched of its share."""

    heap: int
    table: int  # there are two tables while one is rebuilt
    heap_and_loans: int

    @classmethod
    def of(cls, budget: int) -> "Shares":
        return cls(budget * 19 // 32, budget * 9 // 64, budget * 23 // 32)


@dataclass(eq=False)
class _Holder:
    release: weakref.WeakMethod[Release]
    rank: Rank
    turn: int


class Budget:
    """Only accounts: it reserves nothing. The store changes its size and loans under its lock."""

    def __init__(self) -> None:
        self.loans: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()
        self._holders: set[_Holder] = set()
        self._turns = count()
        self.resize(DEFAULT_MEGABYTES)

    def resize(self, megabytes: int) -> None:
        megabytes = operator.index(megabytes)
        if not MIN_MEGABYTES <= megabytes <= MAX_MEGABYTES:
            raise PatternError(
                f"the memory budget must be from {MIN_MEGABYTES} to {MAX_MEGABYTES:,} megabytes"
            )
        self.megabytes, self.shares = megabytes, Shares.of(megabytes << 20)

    @property
    def heap_bytes(self) -> int:
        """The heap's share, less what loans have taken of it."""
        return min(self.shares.heap, self.shares.heap_and_loans - sum(self.loans.values()))

    def spare(self, touched_heap_bytes: int) -> int:
        """What can still be lent. Half of the heap's share never is."""
        kept = min(max(touched_heap_bytes, self.shares.heap // 2), self.shares.heap)
        return self.shares.heap_and_loans - kept - sum(self.loans.values())

    def add_holder(self, release: Release, rank: Rank) -> None:
        for gone in [holder for holder in self._holders.copy() if not holder.release()]:
            self._holders.discard(gone)
        self._holders.add(_Holder(weakref.WeakMethod(release), rank, next(self._turns)))

    def release(self, dearest: Rank = Rank.UNDO) -> bool:
        """Have one holder give something up: the cheapest first, and peers in turn."""
        dearest = min(dearest, _dearest.get())
        for holder in sorted(self._holders.copy(), key=operator.attrgetter("rank", "turn")):
            if holder.rank <= dearest and (release := holder.release()) and release():
                holder.turn = next(self._turns)
                return True
        return False

    def exceeded(self, subject: str) -> MemoryBudgetError:
        return MemoryBudgetError(
            f"{subject} does not fit in the memory budget of {self.megabytes:,} MB"
        )


budget = Budget()


class Idle(weakref.WeakKeyDictionary[Owner, Kept]):
    """What steppers keep between calls, so as to start warm. It goes first when memory is short."""

    def __init__(self) -> None:
        super().__init__()
        budget.add_holder(self.release, Rank.CACHE)

    def release(self) -> bool:
        had_any = bool(self)
        self.clear()
        return had_any


def memory_budget() -> int:
    """The megabytes that `set_memory_budget` last set, or the default."""
    return budget.megabytes


def on_memory_pressure(release: Release, rank: Rank = Rank.CHECKPOINTS) -> None:
    """Ask `release`, a bound method that is held weakly, to drop patterns before work fails.

    It says whether it dropped any. It may be called on any thread.
    """
    budget.add_holder(release, rank)
