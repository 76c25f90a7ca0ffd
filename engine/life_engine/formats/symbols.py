"""Reading cells that are written as symbols: RLE, plaintext, Life 1.05 and MCell."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from string import ascii_uppercase

import numpy as np

from life_engine.errors import PatternError
from life_engine.formats.document import Document
from life_engine.formats.text import Line, Text
from life_engine.geometry import FIELD_SIDE
from life_engine.kernels import text as kernels
from life_engine.kernels.jit import Bytes, Rows
from life_engine.kernels.text import ALIVE, AT, BLANK, COUNT, DEAD, DIGIT, MARKER, ROWS, SEEN, X, Y

MARKERS_DROPPED = "The marker cells of this History or Super pattern were dropped."
BOUNDARY_STATE = 6

_CHUNK_BYTES = 1 << 16
_LETTERS = ascii_uppercase[:24]
_NO_BREAK_SPACE = "\xc2\xa0"


def meanings(symbols: dict[str, int]) -> Bytes:
    """A table for `scan_runs`, in which blanks mean nothing unless `symbols` says otherwise."""
    table = np.zeros(256, np.uint8)
    for characters, meaning in {" \t\n\f" + _NO_BREAK_SPACE: BLANK, **symbols}.items():
        table[list(characters.encode("latin-1"))] = meaning
    table.flags.writeable = False
    return table


@cache
def run_length_meanings(states: int) -> Bytes:
    """Odd states are alive. The prefix p adds 24 to a state, so it changes no parity."""
    symbols = {"0123456789": DIGIT, "b.": DEAD, "oA": ALIVE, "$": ROWS}
    for state, letter in enumerate(_LETTERS, 1):
        if 1 < state < states and state != BOUNDARY_STATE:
            symbols[letter] = (ALIVE if state % 2 else DEAD) | MARKER
    if states > len(_LETTERS):
        symbols["p"] = BLANK | MARKER
    if states == 2:
        symbols["xyz"] = ALIVE
    return meanings(symbols)


def state_refusal(name: str, state: int, states: int) -> str:
    if states == 2:
        return f"state {name} under a two-state rule"
    if state == BOUNDARY_STATE:
        return f"state {name} is a boundary cell, which no two-state rule can imitate"
    return f"state {name} under a rule of {states} states"


class Scanner:
    """A place in the text, and the cell that its next symbol stands for."""

    def __init__(self, text: Text, at: int, table: Bytes, states: int = 2) -> None:
        self._text = text
        self._table = table
        self._states = states
        self._cursor = np.zeros(kernels.CURSOR_SLOTS, np.int64)
        self.at = at

    @property
    def rows_begun(self) -> int:
        return int(self._cursor[Y]) + 1

    @property
    def has_count(self) -> bool:
        return bool(self._cursor[COUNT])

    @property
    def stopped_at(self) -> str:
        """The character that ended the last scan, or nothing at the end of the text."""
        return self._text.data[self.at : self.at + 4].decode(errors="replace")[:1]

    def scan(self) -> Iterator[Rows]:
        """The runs up to the first character that is not in the table."""
        text, cursor = self._text, self._cursor
        stop = cursor[AT] = self.at
        while self.at == stop < len(text):
            text.report(self.at)
            stop = min(self.at + _CHUNK_BYTES, len(text))
            runs = np.empty((stop - self.at, 4), np.uint32)
            made = kernels.scan_runs(text.array, stop, self._table, cursor, runs)
            self.at = int(cursor[AT])
            # A view would keep the whole buffer alive.
            yield runs[:made] if made > len(runs) // 8 else runs[:made].copy()

    def scan_past_comments(self, marks: str, on_comment: Callable[[Line], None]) -> Iterator[Rows]:
        while True:
            yield from self.scan()
            if not self.stopped_at or self.stopped_at not in marks:
                return
            # Straight after a dot, a # is more likely a live cell than the start of a comment.
            if self._text.data.endswith(b".#", 0, self.at + 1):
                return
            on_comment(line := self._text.line(self.at))
            # A comment on a line of its own is no row, and one after cells does not end theirs.
            self.at = line.end - bool(self._cursor[X])

    def tell_of_markers(self, document: Document) -> None:
        if self._cursor[SEEN] & MARKER:
            document.lose(MARKERS_DROPPED)

    def refusal(self) -> PatternError:
        """Why the scan stopped where it did."""
        symbol, count = self.stopped_at, int(self._cursor[COUNT])
        meaning = self._table[self._text.data[self.at]]
        if meaning & DIGIT and not count:
            cause = "a count must not be 0 or start with 0"
        elif meaning & DIGIT:
            rest = re.split(r"[^0-9]", self._text.glance(self.at))[0]
            cause = f"a run of {count}{rest[:20]} is wider than the field, which is 2^32 cells"
        elif meaning & (ALIVE | DEAD):
            side = "taller" if self._cursor[Y] >= FIELD_SIDE else "wider"
            cause = f"the pattern is {side} than the field, which is 2^32 cells"
        elif symbol == "\n":
            cause = f"the count {count} has no cell after it"
        elif symbol in _LETTERS and self._table[ord("A")]:
            cause = state_refusal(symbol, _LETTERS.index(symbol) + 1, self._states)
        else:
            cause = f"unexpected {symbol!r} among the cells"
        return self._text.error(self.at, cause)
