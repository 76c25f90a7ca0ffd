"""The rule's vector code, which HashLife and the tiles share.

A board is 64 columns wide and 48 or 64 rows high. Each generation spoils one more cell around its
rim, so only the 32x32 cells in the middle are kept.

Life runs in registers, by a circuit of its own. Any other rule has machine code made for it, which
takes the address of two boards, a parity and a number of generations, and steps from each board to
the other. A program's first word is the address of that code, or 0, and then come the boards.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.vectors import (
    Memory,
    Value,
    Variables,
    gate,
    has_avx512,
    join,
    repeat,
    when,
)

BAND_ROWS = 16
RIM = 16  # the rows and columns of a whole board that lie on each side of its middle
# A board in memory has a row to a word, and room to read past its ends.
_PADDING = 8
BOARDS_START, BOARD_WORDS = 2 * _PADDING, LEAF_SIDE + 2 * RIM + _PADDING
PROGRAM_WORDS = BOARDS_START + 2 * BOARD_WORDS

# Half a board, from top to bottom, as vectors of 16 rows of 32 bits.
Bands = list[Value]
# A whole board as n vectors of 64-bit rows, with row r in stripe r % n. The rows above one stripe
# are then the stripe before it, and only the first and the last need their lanes moved.
Stripes = list[Value]
# For the rows above, at and below a stripe: the ones and the twos of each sum of three cells.
RowSums = list[list[Value]]


def vector_rows() -> int:
    """Rows of 64 bits in a register. Wider vectors would spill."""
    return 8 if has_avx512() else 4


def _cut(vector: Value, lanes: int) -> list[Value]:
    return [vector.pick(range(n, n + lanes)) for n in range(0, vector.lanes, lanes)]


def _gather(vectors: list[Value], lanes: Iterable[int]) -> Value:
    """These lanes, numbered through all the vectors, by one two-source shuffle for each."""
    order, width = list(lanes), vectors[0].lanes
    result = vectors[0].pick(lane % width for lane in order)
    for number, vector in enumerate(vectors[1:], 1):
        taken = [
            width + lane % width if lane // width == number else n for n, lane in enumerate(order)
        ]
        result = result.pick(taken, vector)
    return result


def _to_stripes(west: Bands, east: Bands) -> Stripes:
    width, count, stripes = 2 * vector_rows(), len(west) * BAND_ROWS // vector_rows(), []
    halves = [[part for band in half for part in _cut(band, width)] for half in (west, east)]
    for first in range(0, count, 2):
        # Two stripes in a vector, placed so that plain unpacking parts them.
        rows = [(n // 4 * 2 + n % 2) * count + first + n // 2 % 2 for n in range(width)]
        low, high = (_gather(half, rows) for half in halves)
        for second in (0, 2):
            lanes = [n // 4 * 4 + second + n // 2 % 2 + n % 2 * width for n in range(width)]
            stripes.append(low.pick(lanes, high).split(64))
    return stripes


def _middle_of(stripes: Stripes) -> Value:
    width, count = 2 * vector_rows(), len(stripes)
    blend = [n + n % 2 * width for n in range(width)]
    pairs = [
        (first >> 16).split(32).pick(blend, (second << 16).split(32))
        for first, second in zip(stripes[::2], stripes[1::2], strict=True)
    ]
    top = (count * vector_rows() - LEAF_SIDE) // 2
    lanes = [r % count // 2 * width + r // count * 2 + r % 2 for r in range(top, top + LEAF_SIDE)]
    return join([_gather(pairs, lanes[n : n + width]) for n in range(0, LEAF_SIDE, width)])


def _add(*addends: Value) -> tuple[Value, Value]:
    """The ones and the twos of the sum of three vectors."""
    return (
        gate(lambda a, b, c: a ^ b ^ c, *addends),
        gate(lambda a, b, c: (a & b) | (c & (a ^ b)), *addends),
    )


def _blocks(rows: Stripes) -> Iterator[tuple[Value, RowSums]]:
    """For each stripe: the cells, and the sums of the rows of their 3x3 blocks.

    A stripe at a time, so that the sums in use fit in the registers.
    """

    @cache
    def row_sum(n: int) -> tuple[Value, ...]:
        return _add(rows[n] << 1, rows[n] >> 1, rows[n])

    for n, cells in enumerate(rows):
        sums = []
        for dy in (-1, 0, 1):
            lanes_down, stripe = divmod(n + dy, len(rows))
            lanes = [(lane + lanes_down) % cells.lanes for lane in range(cells.lanes)]
            sums.append([bits.pick(lanes) for bits in row_sum(stripe)])
        yield cells, sums


def _life(cell: Value, sums: RowSums) -> Value:
    """A block's sum of 3, or of 4 around a live cell. The gates come from an exhaustive search."""
    (ones, carry), (twos, fours) = map(_add, *sums)
    a = gate(lambda two, four, carried: (two ^ carried) | (four & two), twos, fours, carry)
    b = gate(lambda one, a, alive: (a | alive) & ~one, ones, a, cell)
    return gate(lambda a, b, four: (a ^ b) & ~(a & four), a, b, fours)


def _life_in_narrow_gates(cell: Value, sums: RowSums) -> Value:
    """A known circuit of two-input gates: the neighbours' sum is 3, or 2 around a live cell.

    The sum of the cell's west and east is free: LLVM shares it with the sum of its row.
    """
    (one_above, two_above), _, (one_below, two_below) = sums
    west, east = cell << 1, cell >> 1
    one, carry = _add(one_above, one_below, west ^ east)
    two_beside = west & east
    odd_twos = two_above ^ two_below ^ two_beside ^ carry
    return odd_twos & ((two_above | two_below) ^ (two_beside | carry)) & (one | cell)


def as_rows(west: Value, east: Value) -> Value:
    return west.pick([n // 2 + n % 2 * west.lanes for n in range(2 * west.lanes)], east).split(64)


def _by_rule_code(program: Memory, parity: Value, generations: Value) -> Value:
    """The middle of the first board in memory, some generations later."""
    start = parity.constant(BOARDS_START)
    program.load(parity.constant(0), 64).call_c(program.address(start), parity, generations)
    rows = program.load(start + (generations & 1) * BOARD_WORDS + RIM, 64, LEAF_SIDE)
    return (rows >> RIM).resize(32)


def evolve_frame(frame: list[Value], program: Memory, parity: Value) -> Value:
    """One generation of the middle of nine leaves, of which those above and below are one row.

    The program must have machine code, even if the rule is Life.
    """
    start = parity.constant(BOARDS_START + RIM)
    for first, row in ((0, -1), (3, 0), (6, LEAF_SIDE)):
        west, middle, east = (part.split(32) for part in frame[first : first + 3])
        rows = as_rows(west >> RIM | middle << RIM, middle >> RIM | east << RIM)
        program.store(start + row, rows)
    return _by_rule_code(program, parity, parity.constant(1))


def evolve(west: Bands, east: Bands, program: Memory, parity: Value, generations: Value) -> Value:
    """The middle of a board, as a leaf, one or more generations after one of this parity."""
    is_life, middle = program.load(parity.constant(0), 64).equals(0), Variables([join(west[:2])])
    with when(~is_life, likely=False):
        top = BOARDS_START + RIM + (LEAF_SIDE - BAND_ROWS * len(west)) // 2
        for band, halves in enumerate(zip(west, east, strict=True)):
            program.store(parity.constant(top + band * BAND_ROWS), as_rows(*halves))
        middle.set([_by_rule_code(program, parity, generations)])
    with when(is_life, likely=True):
        rows, life = (
            Variables(_to_stripes(west, east)),
            _life if has_avx512() else _life_in_narrow_gates,
        )
        with repeat(generations):
            rows.set([life(*block) for block in _blocks(rows.get())])
        middle.set([_middle_of(rows.get())])
    return middle.get()[0]
