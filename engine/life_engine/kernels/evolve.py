"""Stepping two-state boards, several at a time, for HashLife and the tiles.

A board is 64 columns wide and up to 64 rows high. Each generation spoils one more cell around its
rim, so only the 32x32 cells in the middle are kept, and rows that cannot reach those are left out.

A *sheet* holds a board in each lane of a vector, a row to a vector. So the rows above and below
cost no shuffles, and what is worked out for a row serves all three that it touches.

Life has a circuit of its own. Any other rule has machine code made for it, which takes the address
of a sheet, a parity and a number of generations. A program's first word is the address of that
code, or 0. Then come the sheet, and a leaf of scratch space for each lane.
"""

from collections.abc import Callable
from typing import NamedTuple

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.vectors import (
    Memory,
    Value,
    gate,
    has_avx512,
    join,
    repeat,
    repeat_carrying,
    when,
)

LANES = 8 if has_avx512() else 4  # of 64 bits. Wider vectors would spill.
RIM = 16  # the rows and columns of a whole board that lie on each side of its middle
BAND_ROWS, LEAF_WORDS = 8, LEAF_SIDE // 2
SHEET_START = 8
MIDDLES_START = SHEET_START + (LEAF_SIDE + 2 * RIM) * LANES
PROGRAM_WORDS = MIDDLES_START + LEAF_WORDS * LANES
# The order in which AVX2's plain unpacking leaves the rows of a band.
_UNPACKED = (0, 1, 4, 5, 2, 3, 6, 7)

# What a circuit works out from one row alone.
RowSignals = list[Value]


class RowCircuit(NamedTuple):
    signals_of: Callable[[Value], RowSignals]
    next_rows: Callable[[list[RowSignals]], list[Value]]  # the middle two of four


def _transposed(vectors: list[Value]) -> list[Value]:
    for span in (1 << n for n in range(LANES.bit_length() - 1)):
        low = [LANES + n - span if n & span else n for n in range(LANES)]
        vectors = [
            vectors[n & ~span].pick((lane + (n & span) for lane in low), vectors[n | span])
            for n in range(LANES)
        ]
    return vectors


def lay_band(program: Memory, band: Value, halves: list[list[Value]]) -> None:
    """Put eight rows of each board, given as their west and east halves, on the sheet."""
    for first in range(0, BAND_ROWS, LANES):
        rows = _UNPACKED[first : first + LANES]
        lanes = [row + side for row in rows for side in (0, BAND_ROWS)]
        boards = [west.pick(lanes, east).split(64) for west, east in halves]
        for row, vector in zip(rows, _transposed(boards), strict=True):
            program.store((band * BAND_ROWS + row) * LANES + SHEET_START, vector)


def _middles(program: Memory, start: Value) -> list[Value]:
    def two_rows(y: int) -> Value:
        upper, lower = (program.load(start + (RIM + y + n) * LANES, 64, LANES) for n in range(2))
        blend = [n + n % 2 * 2 * LANES for n in range(2 * LANES)]
        return (upper >> RIM).split(32).pick(blend, (lower << RIM).split(32)).split(64)

    pairs = [two_rows(y) for y in range(0, LEAF_SIDE, 2)]
    parts = [_transposed(pairs[n : n + LANES]) for n in range(0, len(pairs), LANES)]
    return [join(list(leaf)).split(32) for leaf in zip(*parts, strict=True)]


def step_sheet(words: Memory, start: Value, circuit: RowCircuit, generations_left: Value) -> None:
    """One generation, in place, of the rows that can reach the middle in so many more."""
    top = start + (generations_left * -1 + RIM) * LANES

    def signals(place: Value, row: int) -> RowSignals:
        return circuit.signals_of(words.load(place + row * LANES, 64, LANES))

    carried = [*signals(top, -1), *signals(top, 0)]
    with repeat_carrying(generations_left + LEAF_SIDE // 2, carried) as pair:
        place, count = top + pair * (2 * LANES), len(carried) // 2
        rows = [carried[:count], carried[count:], signals(place, 1), signals(place, 2)]
        for n, cells in enumerate(circuit.next_rows(rows)):
            words.store(place + n * LANES, cells)
        carried[:] = *rows[2], *rows[3]


def _add(*addends: Value) -> tuple[Value, Value]:
    """The ones and the twos of the sum of three vectors."""
    return (
        gate(lambda a, b, c: a ^ b ^ c, *addends),
        gate(lambda a, b, c: (a & b) | (c & (a ^ b)), *addends),
    )


def _row_sum(cells: Value) -> RowSignals:
    """The ones and the twos of the sum of three cells, and the middle cell."""
    return [*_add(cells << 1, cells >> 1, cells), cells]


def _life(rows: list[RowSignals]) -> list[Value]:
    """A block's sum of 3, or of 4 around a live cell. Both blocks share the sum of the middle rows.

    Half of either sum, rounded up, is 2: that is `twos + 2 * fours + two + rounded`.
    """
    above, upper, lower, below = rows
    ones, (twos, fours) = upper[0] ^ lower[0], _add(upper[1], lower[1], upper[0] & lower[0])

    def next_row(cells: Value, one: Value, two: Value) -> Value:
        odd_or_alive = gate(lambda a, b, alive: (a ^ b) | alive, ones, one, cells)
        odd_half = gate(lambda a, b, rounded: a ^ b ^ rounded, twos, two, ones | one)
        two_in_half = gate(lambda a, b, four: (a | b) ^ four, twos, two, fours)
        return gate(lambda a, b, odd: a & b & ~odd, odd_or_alive, two_in_half, odd_half)

    return [next_row(upper[2], *above[:2]), next_row(lower[2], *below[:2])]


def evolve(program: Memory, parity: Value, generations: Value) -> list[Value]:
    """Each board's middle, as a leaf, one or more generations after one of this parity."""
    code, start = program.load(parity.constant(0), 64), parity.constant(SHEET_START)
    with when(~code.equals(0), likely=False):
        code.call_c(program.address(start), parity, generations)
    with when(code.equals(0), likely=True), repeat(generations) as generation:
        step_sheet(program, start, RowCircuit(_row_sum, _life), generations + ~generation)
    return _middles(program, start)
