"""Counting the analysis's arrays against the memory budget, before they are made."""

from life_engine.store.budget import Rank, budget
from life_engine.store.store import borrowing, store

# Less than this is not worth the lock.
_SMALL = 1 << 16
_SUBJECT = "the analysis"


def hold(owner: object, size: int) -> None:
    """Count `size` bytes for as long as `owner` lives, in place of what it held before."""
    while size >= _SMALL and not store.lend(owner, size):
        if not budget.release(Rank.CACHE):
            raise budget.exceeded(_SUBJECT)


def require(size: int) -> None:
    """Make sure that there is room for arrays that will be gone in a moment."""
    if size >= _SMALL:
        with borrowing(size, _SUBJECT):
            pass
