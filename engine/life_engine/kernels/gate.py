"""Where the workers of one slice meet, inside their kernels.

The leader opens the gate for one ticket, and at the end of its slice shuts it and waits until all
who came in have left. So no helper touches anything once the leader's kernel has returned, whatever
happens in Python, and one who comes late, with arguments that are out of date, stays out.

Opening and leaving release what was written before them; entering and shutting acquire it.
"""

import ctypes
import sys
from typing import NamedTuple

import numpy as np

from life_engine.kernels.jit import Ints, inline, routine
from life_engine.kernels.vectors import Memory, Value, vector_code

LINE_WORDS = 16  # words that different workers write lie this far apart
# A gate's words. The first is ticket << _TICKET_SHIFT | _OPEN | the number of helpers inside.
_STATE, _YIELD = range(2)
_OPEN, _TICKET_SHIFT = 1 << 16, 17
_SPINS_BEFORE_YIELDING, _MOST_SPINS_TO_ENTER = 200, 600


class Shift(NamedTuple):
    """One worker's part in a slice. Worker 0 leads, and tickets count up from 1."""

    gate: Ints
    ticket: int
    worker: int
    workers: int


def new_gate() -> Ints:
    if sys.platform == "win32":
        give_way = ctypes.windll.kernel32.SwitchToThread
    else:
        give_way = ctypes.CDLL(None).sched_yield
    gate = np.zeros(LINE_WORDS, np.int64)
    gate[_YIELD] = ctypes.cast(give_way, ctypes.c_void_p).value or 0
    return gate


@vector_code(Ints, int, returns=int)
def read_word(words: Memory, index: Value) -> Value:
    return words.load_whole(index, ordering="acquire")


@vector_code(Ints, int, int)
def publish_word(words: Memory, index: Value, word: Value) -> None:
    words.store_whole(index, word, ordering="release")


@vector_code(Ints, int, int, returns=int)
def add_to_word(words: Memory, index: Value, amount: Value) -> Value:
    """Returns what the word was."""
    return words.atomically("add", index, amount)


@vector_code(Ints, int, int, int, returns=int)
def swap_word(words: Memory, index: Value, expected: Value, word: Value) -> Value:
    """Replace a word if it is as expected. Returns what it was."""
    return words.swap_if(index, expected, word)


@vector_code(int)
def _call(address: Value) -> None:
    address.call_c()


@inline
def wait(gate: Ints, spins: int) -> int:
    """One turn of a loop that waits for another worker, who may need this core to get on."""
    if spins > _SPINS_BEFORE_YIELDING:
        _call(gate[_YIELD])
    return spins + 1


@routine
def begin_shift(shift: Shift) -> bool:
    """Says whether this worker takes part. If so, it must call `end_shift`."""
    gate, opened, spins = shift.gate, shift.ticket << _TICKET_SHIFT | _OPEN, 0
    if shift.worker == 0:
        publish_word(gate, _STATE, opened)
        return True
    while spins < _MOST_SPINS_TO_ENTER:
        state = read_word(gate, _STATE)
        if state >> _TICKET_SHIFT < shift.ticket:
            spins = wait(gate, spins)
        elif state & -_OPEN != opened:
            break
        elif swap_word(gate, _STATE, state, state + 1) == state:
            return True
    return False


@inline
def is_open(shift: Shift) -> bool:
    return bool(read_word(shift.gate, _STATE) & _OPEN)


@routine
def end_shift(shift: Shift) -> None:
    add_to_word(shift.gate, _STATE, -1 if shift.worker else -_OPEN)
    spins = 0
    while shift.worker == 0 and read_word(shift.gate, _STATE) & _OPEN - 1:
        spins = wait(shift.gate, spins)
