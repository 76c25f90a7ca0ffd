"""The rule's vector code, which HashLife and the tiles share.

A board is 64 columns wide and 48 or 64 rows high. Each generation spoils one more cell around its
rim, so only the 32x32 cells in the middle are kept.

A program is an array of words: its kind, a section for even and one for odd generations, and then
scratch space.
- LIFE needs no section.
- COUNTS: word 2n + c is all ones if a cell in state c lives when its 3x3 block holds n live cells.
- SOME_COUNTS: the same, for the hexagonal and von Neumann neighbourhoods. Word 20 is all ones if
  the north-west and south-east corners count; the other two never do.
- TABLE: the 512 entries in 32 runs of 16, each a function of the block's last four cells. Words
  0..31 are the places in the scratch space of those functions, and word 32 is how many differ.
  Then four words for each of those: the places of its quarters, which are among the 16 functions of
  the last two cells.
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

LIFE, COUNTS, SOME_COUNTS, TABLE = range(4)

BAND_ROWS = 16
LEAF_WORDS, PADDING = 16, 8
CORNERS_WORD, RUNS = 20, 32
SECTIONS_START, SECTION_WORDS = 8, 5 * RUNS + 8
PAIR_FUNCTIONS_START = SECTIONS_START + 2 * SECTION_WORDS
RUN_FUNCTIONS_START = PAIR_FUNCTIONS_START + 16 * LEAF_WORDS
# Two boards, each a west and an east half of 64 rows of 32 bits, with room to read past the ends.
BOARDS_START, HALF_WORDS = RUN_FUNCTIONS_START + RUNS * LEAF_WORDS + PADDING, 32
PROGRAM_WORDS = BOARDS_START + 4 * HALF_WORDS + PADDING

# Half a board, from top to bottom, as vectors of 16 rows of 32 bits.
Bands = list[Value]
# A whole board as n vectors of 64-bit rows, with row r in stripe r % n. The rows above one stripe
# are then the stripe before it, and only the first and the last need their lanes moved.
Stripes = list[Value]
# For the rows above, at and below a stripe: the ones and the twos of each sum of three cells.
RowSums = list[list[Value]]


def _lanes() -> int:
    """Rows in a stripe. Stripes wider than the registers would spill from them."""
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
    width, count, stripes = 2 * _lanes(), len(west) * BAND_ROWS // _lanes(), []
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
    width, count = 2 * _lanes(), len(stripes)
    blend = [n + n % 2 * width for n in range(width)]
    pairs = [
        (first >> 16).split(32).pick(blend, (second << 16).split(32))
        for first, second in zip(stripes[::2], stripes[1::2], strict=True)
    ]
    top = (count * _lanes() - LEAF_SIDE) // 2
    lanes = [r % count // 2 * width + r // count * 2 + r % 2 for r in range(top, top + LEAF_SIDE)]
    return join([_gather(pairs, lanes[n : n + width]) for n in range(0, LEAF_SIDE, width)])


def _select(selector: Value, if_one: Value, if_zero: Value) -> Value:
    return gate(lambda s, one, zero: zero ^ (s & (one ^ zero)), selector, if_one, if_zero)


def _add(*addends: Value) -> tuple[Value, Value]:
    """The ones and the twos of the sum of three vectors."""
    return (
        gate(lambda a, b, c: a ^ b ^ c, *addends),
        gate(lambda a, b, c: (a & b) | (c & (a ^ b)), *addends),
    )


def _blocks(rows: Stripes, corners: Value | None = None) -> Iterator[tuple[Value, RowSums]]:
    """For each stripe: the cells, and the sums of the rows of their 3x3 blocks.

    A stripe at a time, so that the sums in use fit in the registers.
    """

    @cache
    def row_sum(n: int, dy: int) -> tuple[Value, ...]:
        if corners and dy:
            corner = (rows[n] << 1 if dy < 0 else rows[n] >> 1) & corners
            return rows[n] ^ corner, rows[n] & corner
        return row_sum(n, 0) if dy else _add(rows[n] << 1, rows[n] >> 1, rows[n])

    for n, cells in enumerate(rows):
        sums = []
        for dy in (-1, 0, 1):
            lanes_down, stripe = divmod(n + dy, len(rows))
            lanes = [(lane + lanes_down) % cells.lanes for lane in range(cells.lanes)]
            sums.append([bits.pick(lanes) for bits in row_sum(stripe, dy)])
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


def _by_count(masks: list[Value], cell: Value, sums: RowSums) -> Value:
    # The block's sum is ones + 2 * (twos + carry) + 4 * fours.
    (ones, carry), (twos, fours) = map(_add, *sums)
    by_total = [
        masks[0],
        *(_select(cell, masks[n + 1], masks[n]) for n in range(2, 18, 2)),
        masks[19],
    ]
    by_pairs = [_select(ones, by_total[n + 1], by_total[n]) for n in range(0, 10, 2)]
    odd_pairs = _select(fours, by_pairs[3], by_pairs[1])
    even_pairs = _select(
        twos, _select(fours, by_pairs[4], by_pairs[2]), _select(fours, by_pairs[2], by_pairs[0])
    )
    return _select(twos ^ carry, odd_pairs, even_pairs)


def _look_up(block: list[Value], program: Memory, section: Value) -> Value:
    """The table's entries for nine leaves, which hold the cells of the block in reading order."""
    *selectors, south, south_east = block
    cases = [~south & ~south_east, ~south & south_east, south & ~south_east, south & south_east]
    for number in range(16):
        function = south & 0
        for bit, case in enumerate(cases):
            function = function | case if number >> bit & 1 else function
        program.store(section.constant(PAIR_FUNCTIONS_START + number * LEAF_WORDS), function)

    def choose(places: Value, cells: list[Value]) -> Value:
        """For each cell, the function at `places[n]`, where the bits of n are these cells."""
        if not cells:
            return program.load(program.load(places, 64), 64, LEAF_WORDS)
        if_dead, if_alive = (choose(places + (n << len(cells) - 1), cells[1:]) for n in (0, 1))
        operands = (cells[0].split(64), if_alive, if_dead)
        return join([*map(_select, *(_cut(operand, _lanes()) for operand in operands))])

    with repeat(program.load(section + RUNS, 64)) as run:
        function = choose(section + run * 4 + (RUNS + 1), selectors[5:])
        program.store(run * LEAF_WORDS + RUN_FUNCTIONS_START, function)
    return choose(section, selectors[:5]).split(32)


def _by_table(
    west: Bands, east: Bands, program: Memory, parity: Value, generations: Value
) -> Value:
    """A table is dear, so it is applied a leaf at a time, and the last time only to the middle."""
    start, top = parity.constant(BOARDS_START), 32 - BAND_ROWS * len(west) // 2
    for side, half in enumerate((west, east)):
        program.store(start + side * HALF_WORDS, join(half), byte=4 * top)
    latest = Variables([join(west[:2])])
    last = generations * 4 + -4
    with repeat(last + 1) as quarter:
        generation, final = quarter >> 2, (quarter ^ last).equals(0)
        x, y = (final.choose(start.constant(16), (n & 1) * 32) for n in (quarter, quarter >> 1))
        board, block = start + (generation & 1) * (2 * HALF_WORDS), []
        for dy, dx in ((dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)):
            # A row is read as a ring, which is wrong only on the rim.
            low, high = (
                program.load(board + ((x + dx + n) >> 5 & 1) * HALF_WORDS, 32, LEAF_SIDE, y + dy)
                for n in (0, 32)
            )
            block.append(low.shift_down_from(high, (x + dx).resize(32).spread(LEAF_SIDE)))
        latest.set([_look_up(block, program, _section(parity + generation))])
        next_half = start + (~generation & 1) * (2 * HALF_WORDS) + (quarter & 1) * HALF_WORDS
        program.store(next_half, latest.get()[0], byte=y * 4)
    return latest.get()[0]


def evolve_block(block: list[Value], program: Memory, parity: Value) -> Value:
    """One generation of nine leaves, which hold the cells of the block in reading order.

    The program must have its sections, even if the rule is Life.
    """
    kind, section = program.load(parity.constant(0), 64), _section(parity)
    result = Variables(block[:1])
    with when(kind.equals(TABLE), likely=False):
        result.set([_look_up(block, program, section)])
    with when(~kind.equals(TABLE), likely=True):
        masks, parts = _masks(program, section), []
        falling = masks[CORNERS_WORD]
        rising = kind.equals(COUNTS).choose(kind.constant(-1), 0).spread(_lanes())
        stripes = (_cut(leaf.split(64), _lanes()) for leaf in block)
        for nw, n, ne, w, cell, e, sw, s, se in zip(*stripes, strict=True):
            rows = (nw & falling, n, ne & rising), (w, cell, e), (sw & rising, s, se & falling)
            parts.append(_by_count(masks, cell, [[*_add(*row)] for row in rows]))
        result.set([join(parts).split(32)])
    return result.get()[0]


def _masks(program: Memory, section: Value) -> list[Value]:
    return [program.load(section + n, 64).spread(_lanes()) for n in range(CORNERS_WORD + 1)]


def _section(generation: Value) -> Value:
    return (generation & 1) * SECTION_WORDS + SECTIONS_START


def evolve(west: Bands, east: Bands, program: Memory, parity: Value, generations: Value) -> Value:
    """The middle of a board, as a leaf, one or more generations after one of this parity."""
    kind, middle = program.load(parity.constant(0), 64), Variables([join(west[:2])])
    with when(kind.equals(TABLE), likely=False):
        middle.set([_by_table(west, east, program, parity, generations)])
    with when(~kind.equals(TABLE), likely=True):
        rows = Variables(_to_stripes(west, east))
        with when(kind.equals(LIFE), likely=True), repeat(generations):
            life = _life if has_avx512() else _life_in_narrow_gates
            rows.set([life(*block) for block in _blocks(rows.get())])
        for counting in (COUNTS, SOME_COUNTS):
            with when(kind.equals(counting), likely=False), repeat(generations) as generation:
                masks = _masks(program, _section(parity + generation))
                corners = masks[CORNERS_WORD] if counting == SOME_COUNTS else None
                rows.set([_by_count(masks, *block) for block in _blocks(rows.get(), corners)])
        middle.set([_middle_of(rows.get())])
    return middle.get()[0]
