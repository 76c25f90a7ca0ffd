"""Reading cells that are written as symbols: RLE, plaintext, Life 1.05 and MCell."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from string import ascii_uppercase

import numpy as np

from life_engine.errors import PatternError
from life_engine.formats.text import Line, Text
from life_engine.geometry import FIELD_SIDE
from life_engine.kernels import text as kernels
from life_engine.kernels.jit import Bytes, Ints, Rows
from life_engine.kernels.text import ALIVE, AT, BLANK, COUNT, DEAD, DIGIT, PREFIX, ROWS, X, Y

RLE_PREFIXES, MCELL_PREFIXES = "pqrstuvwxy", "abcdefghij"

_CHUNK_BYTES = 1 << 16
_LOOKAHEAD = 2
_LETTERS = ascii_uppercase[:24]
_NO_BREAK_SPACE = "\xc2\xa0"


def meanings(symbols: dict[str, int], states: dict[str, int] | None = None) -> Bytes:
    """A table for `scan_runs`. Unless it is said otherwise, blanks are skipped and states are 1."""
    table = np.repeat(np.array([0, 1], np.uint8), kernels.STATE_OF)
    for characters, meaning in {" \t\n\f" + _NO_BREAK_SPACE: BLANK, **symbols}.items():
        table[list(characters.encode("latin-1"))] = meaning
    for symbol, state in (states or {}).items():
        table[kernels.STATE_OF + ord(symbol)] = state
    table.flags.writeable = False
    return table


@cache
def run_length_meanings(states: int, prefixes: str = RLE_PREFIXES) -> Bytes:
    """Diagrams highlight live cells as x, y and z."""
    letters = _LETTERS[: states - 1]
    symbols = {"0123456789": DIGIT, "b.": DEAD, "oxyz" + letters: ALIVE, "$": ROWS}
    values = {letter: state for state, letter in enumerate(letters, 1)}
    if states > 2:
        symbols[prefixes] = ALIVE | PREFIX
        values |= {prefix: len(_LETTERS) * index for index, prefix in enumerate(prefixes, 1)}
    return meanings(symbols, values)


@cache
def run_length_symbols(states: int) -> Ints:
    """The symbol of each state, for `format_runs`."""
    many = [prefix + letter for prefix in ["", *RLE_PREFIXES] for letter in _LETTERS]
    symbols = ["b", "o"] if states == 2 else [".", *many]
    return np.array([int.from_bytes(symbol.encode(), "little") for symbol in symbols], np.int64)


def state_refusal(name: object, states: int) -> str:
    rule = "a two-state rule" if states == 2 else f"a rule of {states} states"
    return f"state {name} under {rule}"


class Scanner:
    """A place in the text, and the cell that its next symbol stands for."""

    def __init__(self, text: Text, at: int, table: Bytes, states: int = 2) -> None:
        self._text = text
        self._table = table
        self._states = states
        self._cursor = np.zeros(kernels.CURSOR_SLOTS, np.int64)
        self._cursor[kernels.STATES] = states
        self.at = at

    @property
    def rows_begun(self) -> int:
        return int(self._cursor[Y]) + 1

    @property
    def has_count(self) -> bool:
        return bool(self._cursor[COUNT])

    @property
    def is_between_rows(self) -> bool:
        return bool(self._cursor[Y]) and not (self._cursor[X] or self.has_count)

    @property
    def stopped_at(self) -> str:
        """The character that ended the last scan, or nothing at the end of the text."""
        return self._text.data[self.at : self.at + 4].decode(errors="replace")[:1]

    def scan(self) -> Iterator[Rows]:
        """The runs up to the first character that is not in the table."""
        text, cursor = self._text, self._cursor
        stop = self.at
        while self.at >= stop:
            end = len(text) if text.has_end else len(text) - _LOOKAHEAD
            if self.at >= end:
                if text.has_end:
                    return
                stop = self.at = text.slide(self.at)
                continue
            text.report(self.at)
            cursor[AT], stop = self.at, min(self.at + _CHUNK_BYTES, end)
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

    def refusal(self) -> PatternError:
        """Why the scan stopped where it did."""
        symbol, count = self.stopped_at, int(self._cursor[COUNT])
        meaning = self._table[self._text.data[self.at]]
        if meaning & DIGIT and not count:
            cause = "a count must not be 0 or start with 0"
        elif meaning & DIGIT:
            rest = re.split(r"[^0-9]", self._text.glance(self.at))[0]
            cause = f"a run of {count}{rest[:20]} is wider than the field, which is 2^32 cells"
        elif meaning & PREFIX and self._cursor[X] + max(count, 1) <= FIELD_SIDE:
            cause = state_refusal(self._text.glance(self.at)[:2], self._states)
        elif meaning & (ALIVE | DEAD):
            side = "taller" if self._cursor[Y] >= FIELD_SIDE else "wider"
            cause = f"the pattern is {side} than the field, which is 2^32 cells"
        elif symbol == "\n":
            cause = f"the count {count} has no cell after it"
        elif symbol in _LETTERS and self._table[ord("A")]:
            cause = state_refusal(symbol, self._states)
        else:
            cause = f"unexpected {symbol!r} among the cells"
        return self._text.error(self.at, cause)
