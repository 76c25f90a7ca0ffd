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
    next_row: Callable[[RowSignals, RowSignals, RowSignals], Value]  # from above, at and below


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
        for n in range(2):
            words.store(place + n * LANES, circuit.next_row(*rows[n : n + 3]))
        carried[:] = *rows[2], *rows[3]


def _add(*addends: Value) -> tuple[Value, Value]:
    """The ones and the twos of the sum of three vectors."""
    return (
        gate(lambda a, b, c: a ^ b ^ c, *addends),
        gate(lambda a, b, c: (a & b) | (c & (a ^ b)), *addends),
    )


def _row_sums(cells: Value) -> RowSignals:
    """The sum of three cells, the cell, and the sum of the two beside it. LLVM drops the unused."""
    west, east = cells << 1, cells >> 1
    return [*_add(west, east, cells), cells, west ^ east, west & east]


def _life(above: RowSignals, row: RowSignals, below: RowSignals) -> Value:
    """A block's sum of 3, or of 4 around a live cell. The gates come from an exhaustive search."""
    (ones, carry), (twos, fours) = (_add(above[n], row[n], below[n]) for n in range(2))
    a = gate(lambda two, four, carried: (two ^ carried) | (four & two), twos, fours, carry)
    b = gate(lambda one, a, alive: (a | alive) & ~one, ones, a, row[2])
    return gate(lambda a, b, four: (a ^ b) & ~(a & four), a, b, fours)


def _life_in_narrow_gates(above: RowSignals, row: RowSignals, below: RowSignals) -> Value:
    """A known circuit of two-input gates: the neighbours' sum is 3, or 2 around a live cell."""
    (one_above, two_above), (one_below, two_below) = above[:2], below[:2]
    cell, one_beside, two_beside = row[2:]
    one, carry = _add(one_above, one_below, one_beside)
    odd_twos = two_above ^ two_below ^ two_beside ^ carry
    return odd_twos & ((two_above | two_below) ^ (two_beside | carry)) & (one | cell)


def evolve(program: Memory, parity: Value, generations: Value) -> list[Value]:
    """Each board's middle, as a leaf, one or more generations after one of this parity."""
    code, start = program.load(parity.constant(0), 64), parity.constant(SHEET_START)
    with when(~code.equals(0), likely=False):
        code.call_c(program.address(start), parity, generations)
    with when(code.equals(0), likely=True), repeat(generations) as generation:
        life = RowCircuit(_row_sums, _life if has_avx512() else _life_in_narrow_gates)
        step_sheet(program, start, life, generations + ~generation)
    return _middles(program, start)
