"""A small circuit of two-input gates for any two-state table.

A signal is known by its truth table, an integer with a bit for each block. The search starts from
the cells and the digits of their sum, and splits the wanted function on whichever signal tells most
about it. Each half leaves the other's blocks open, so that signals made already often fit.
"""

import math
from typing import NamedTuple

from life_engine.rules.neighbourhoods import BLOCKS, CENTRE, neighbourhood_of

EVERY_BLOCK = (1 << BLOCKS) - 1
_CELLS = [sum(1 << block for block in range(BLOCKS) if block & 256 >> n) for n in range(9)]
_SIGNALS_TAKEN = {"0": 0, "cells": 0, "beside": 1, "~": 1}
_INFORMATION = [0.0, *(n * math.log(n) for n in range(1, BLOCKS + 1))]


class Gate(NamedTuple):
    """An operation on earlier signals.

    "cells" has a dy, and is the row there. "beside" has a signal and a dx, and is that signal at
    the cell there. The others are "&", "|", "^", "~" and "0".
    """

    operation: str
    first: int = 0
    second: int = 0


class Circuit(NamedTuple):
    gates: dict[int, Gate]  # by the signal that each makes
    result: int

    @property
    def size(self) -> int:
        """The gates that the result needs."""
        needed, waiting = set(), [self.result]
        while waiting:
            if (signal := waiting.pop()) not in needed:
                needed.add(signal)
                operation, *operands = self.gates[signal]
                waiting += operands[: _SIGNALS_TAKEN.get(operation, 2)]
        return len(needed)


class _Search:
    def __init__(self, counted: int) -> None:
        self.gates: dict[int, Gate] = {}
        self._add(0, Gate("0"))
        for n in (1, 4, 7):
            self._add(_CELLS[n], Gate("cells", n // 3 - 1))
            for dx in (-1, 1):
                self._add(_CELLS[n + dx], Gate("beside", _CELLS[n], dx))
        columns = [[_CELLS[n] for n in range(x, 9, 3) if counted & 256 >> n] for x in range(3)]
        sums = [self._sum(*columns[1])] * 3
        if counted == BLOCKS - 1:
            # All three columns have the middle one's sum, a place to the side.
            for x in (0, 2):
                west, cell, east = (_CELLS[n] for n in range(x, 9, 3))
                sums[x] = west ^ cell ^ east, west & cell | east & (west ^ cell)
                for digit, middle in zip(sums[x], sums[1], strict=True):
                    self._add(digit, Gate("beside", middle, x - 1))
        else:
            sums = [self._sum(*column) for column in columns]
        (_, carry), (twos, fours) = (self._sum(*digits) for digits in zip(*sums, strict=True))
        self._sum(self._gate("&", carry, twos), fours)
        self._gate("^", carry, twos)

    def _add(self, signal: int, gate: Gate) -> int:
        self.gates.setdefault(signal, gate)
        self.gates.setdefault(signal ^ EVERY_BLOCK, Gate("~", signal))
        return signal

    def _gate(self, operation: str, a: int, b: int) -> int:
        signal = a & b if operation == "&" else a | b if operation == "|" else a ^ b
        return self._add(signal, Gate(operation, a, b))

    def _sum(self, a: int = 0, b: int = 0, c: int = 0) -> tuple[int, int]:
        """The ones and the twos."""
        odd = self._gate("^", a, b)
        twos = self._gate("|", self._gate("&", a, b), self._gate("&", c, odd))
        return self._gate("^", odd, c), twos

    def find(self, ones: int, zeros: int) -> int:
        """A signal that is 1 for the first blocks and 0 for the second."""
        care = ones | zeros
        known = {signal & care: signal for signal in reversed(self.gates)}
        if ones in known:
            return known[ones]
        for part, signal in known.items():
            if part ^ ones in known:
                return self._gate("^", signal, known[part ^ ones])
        for operation, wanted, unwanted in (("&", ones, zeros), ("|", zeros, ones)):
            flip = care if operation == "|" else 0
            covers = [part for part in known if (part ^ flip) & wanted == wanted]
            for a in covers:
                for b in covers:
                    if not (a ^ flip) & (b ^ flip) & unwanted:
                        return self._gate(operation, known[a], known[b])
        return self._split(
            ones, zeros, known[min(known, key=lambda part: _doubt(ones, zeros, part))]
        )

    def _split(self, ones: int, zeros: int, signal: int) -> int:
        sides = signal, signal ^ EVERY_BLOCK
        for side, other in (sides, sides[::-1]):
            if not ones & other:
                return self._gate("&", side, self.find(ones, zeros & side))
            if not zeros & other:
                return self._gate("|", other, self.find(ones & side, zeros))
        first, second = sorted(sides, key=lambda side: _disorder(ones & side, zeros & side))
        guess = self.find(ones & first, zeros & first)
        wrong = ones & ~guess | zeros & guess
        right = (ones | zeros) & second & ~wrong
        if _disorder(wrong, right) <= _disorder(ones & second, zeros & second):
            return self._gate("^", guess, self._gate("&", second, self.find(wrong, right)))
        rest = self._gate("&", second, self.find(ones & second, zeros & second))
        return self._gate("|", self._gate("&", first, guess) if guess & zeros else guess, rest)


def _disorder(ones: int, zeros: int) -> float:
    a, b = ones.bit_count(), zeros.bit_count()
    return _INFORMATION[a + b] - _INFORMATION[a] - _INFORMATION[b]


def _doubt(ones: int, zeros: int, part: int) -> float:
    """What is left to say once a signal is known. One that parts nothing is of no use."""
    if part in (0, ones | zeros):
        return math.inf
    return _disorder(ones & part, zeros & part) + _disorder(ones & ~part, zeros & ~part)


def circuit_for(table: bytes) -> Circuit:
    search = _Search(neighbourhood_of(table).mask | CENTRE)
    ones = sum(1 << block for block in range(BLOCKS) if table[block])
    return Circuit(search.gates, search.find(ones, ones ^ EVERY_BLOCK))
