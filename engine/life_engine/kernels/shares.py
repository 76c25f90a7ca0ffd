"""A range of work, shared out among the workers of a shift without a lock.

Each worker has a word, start << 32 | end. It takes parts from the end of its own share, then from
the start of the others', so that an item mostly stays in one core's cache from round to round. The
first word counts the items that are not yet done. Sharing out releases what the leader has written,
and the count releases what the workers have.
"""

import numpy as np

from life_engine.kernels.gate import (
    LINE_WORDS,
    Shift,
    add_to_word,
    publish_word,
    read_word,
    swap_word,
    wait,
)
from life_engine.kernels.heap import LOW_HALF
from life_engine.kernels.jit import Ints, inline, routine

_NOT_DONE = 0
_LEAST_PART, MOST_IN_A_PART = 16, 512


def new_shares(workers: int) -> Ints:
    return np.zeros((workers + 1) * LINE_WORDS, np.int64)


@routine
def share_out(shares: Ints, shift: Shift, start: int, end: int) -> None:
    publish_word(shares, _NOT_DONE, end - start)
    for worker in range(shift.workers):
        first = start + (end - start) * worker // shift.workers
        last = start + (end - start) * (worker + 1) // shift.workers
        publish_word(shares, (worker + 1) * LINE_WORDS, first << 32 | last)


@routine
def take_part(shares: Ints, shift: Shift) -> tuple[int, int]:
    """The start and end of a part, which are equal if nothing is left."""
    for turn in range(shift.workers):
        word = ((shift.worker + turn) % shift.workers + 1) * LINE_WORDS
        while True:
            share = read_word(shares, word)
            start, end = share >> 32, share & LOW_HALF
            count = min(end - start, max((end - start) // 4, _LEAST_PART), MOST_IN_A_PART)
            if count == 0:
                break
            if swap_word(shares, word, share, share + (count << 32 if turn else -count)) == share:
                return (start, start + count) if turn else (end - count, end)
    return 0, 0


@inline
def note_done(shares: Ints, count: int) -> None:
    if count:
        add_to_word(shares, _NOT_DONE, -count)


@routine
def wait_until_done(shares: Ints, shift: Shift) -> None:
    spins = 0
    while read_word(shares, _NOT_DONE):
        spins = wait(shift.gate, spins)
