"""A small circuit of two-input gates for any two-state table.

A signal is known by its truth table, an integer with a bit for each block. The search starts from
the cells and the neighbours' sum, and splits the wanted function on whichever signal tells most
about it. Each half leaves the other's blocks open, so that signals made already often fit.
"""

import math
from typing import NamedTuple

from life_engine.rules.neighbourhoods import BLOCKS, neighbourhood_of

EVERY_BLOCK = (1 << BLOCKS) - 1
_CELLS = [sum(1 << block for block in range(BLOCKS) if block & 256 >> n) for n in range(9)]
_SIGNALS_TAKEN = {"0": 0, "cells": 0, "beside": 1, "~": 1}
_INFORMATION = [0.0, *(n * math.log(n) for n in range(1, BLOCKS + 1))]


class Gate(NamedTuple):
    """An operation on earlier signals.

    "cells" has a dy, and is the cell there. "beside" has a signal and a dx, and is that signal at
    the cell there. The others are "&", "|", "^", "~" and "0".
    """

    operation: str
    first: int = 0
    second: int = 0

    @property
    def inputs(self) -> tuple[int, ...]:
        return (self.first, self.second)[: _SIGNALS_TAKEN.get(self.operation, 2)]


class Circuit(NamedTuple):
    gates: dict[int, Gate]  # by the signal that each makes, after those that it takes
    result: int

    @classmethod
    def pruned(cls, gates: dict[int, Gate], result: int) -> "Circuit":
        needed = {result}
        for signal in reversed(gates):
            needed.update(gates[signal].inputs if signal in needed else ())
        return cls({signal: gate for signal, gate in gates.items() if signal in needed}, result)

    @property
    def size(self) -> int:
        return sum(len(gate.inputs) == 2 for gate in self.gates.values())

    def signals_of_a_line(self) -> list[int]:
        """Those that take nothing from beside."""
        line: list[int] = []
        for signal, gate in self.gates.items():
            if gate.operation != "beside" and all(each in line for each in gate.inputs):
                line.append(signal)
        return line


class _Search:
    def __init__(self, neighbours: int) -> None:
        self.gates: dict[int, Gate] = {}
        self._add(0, Gate("0"))
        for n in (1, 4, 7):
            self._add(_CELLS[n], Gate("cells", n // 3 - 1))
            for dx in (-1, 1):
                self._add(_CELLS[n + dx], Gate("beside", _CELLS[n], dx))
        # What is worked out for the middle column serves the other two, a place to the side.
        self._sum(_CELLS[1], _CELLS[7], _CELLS[4])
        for x in (0, 2):
            moved = (_column_signals(*_CELLS[n::3]) for n in (x, 1))
            for signal, middle in zip(*moved, strict=True):
                self._add(signal, Gate("beside", middle, x - 1))
        west, middle, east = (
            self._sum(*(_CELLS[n] for n in (x, x + 6, x + 3) if neighbours & 256 >> n))
            for x in range(3)
        )
        _, carry = self._sum(west[0], east[0], middle[0])
        twos, fours = self._sum(west[1], east[1], middle[1])
        self._sum(self._gate("&", twos, carry), fours)
        odd_twos = self._gate("^", twos, carry)
        either = self._gate("|", west[1], east[1]), self._gate("|", middle[1], carry)
        self._gate("&", odd_twos, self._gate("^", *either))  # The sum is 2 or 3.

    def know_opposite_cells(self) -> "_Search":
        """The shapes of isotropic rules differ mostly in which opposite cells are alive."""
        for pairs in (((1, 7), (3, 5)), ((0, 8), (2, 6))):
            one, both = ([self._gate(how, _CELLS[a], _CELLS[b]) for a, b in pairs] for how in "^&")
            for how, signals in (("^", one), ("|", one), ("|", both)):
                self._gate(how, *signals)
        return self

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


def _column_signals(top: int, cell: int, bottom: int) -> tuple[int, ...]:
    odd, both = top ^ bottom, top & bottom
    return odd, both, odd ^ cell, both | cell & odd


def _disorder(ones: int, zeros: int) -> float:
    a, b = ones.bit_count(), zeros.bit_count()
    return _INFORMATION[a + b] - _INFORMATION[a] - _INFORMATION[b]


def _doubt(ones: int, zeros: int, part: int) -> float:
    """What is left to say once a signal is known. One that parts nothing is of no use."""
    if part in (0, ones | zeros):
        return math.inf
    return _disorder(ones & part, zeros & part) + _disorder(ones & ~part, zeros & ~part)


def transposed(table: bytes) -> bytes:
    """The table with x and y swapped."""
    return bytes(
        table[sum((block >> n & 1) << n % 3 * 3 + n // 3 for n in range(9))]
        for block in range(BLOCKS)
    )


def circuit_for(table: bytes) -> Circuit:
    ones, mask = sum(1 << n for n in range(BLOCKS) if table[n]), neighbourhood_of(table).mask
    searches = _Search(mask), _Search(mask).know_opposite_cells()
    found = (Circuit.pruned(each.gates, each.find(ones, ones ^ EVERY_BLOCK)) for each in searches)
    return min(found, key=lambda circuit: circuit.size)
