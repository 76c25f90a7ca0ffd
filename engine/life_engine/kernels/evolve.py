"""The rule's vector code, which HashLife and the tiles share.

A board is a vector of 64-bit rows, with column x in bit x. Each generation spoils one more cell
around its rim, so callers keep only the middle.

A program is an array of words: its kind, then a section for even and one for odd generations,
then room for the diagram's intermediate boards.
- LIFE needs no section.
- COUNTS: word 2n + c is all ones if a cell in state c lives when its 3x3 block holds n live cells.
- DIAGRAM, a binary decision diagram of any 512-entry table: the number of steps, then four words
  a step: the places of its result, its selector, and its choices for 1 and for 0.
"""

from life_engine.kernels.vectors import Memory, Value, Variables, gate, join, repeat, when

LIFE, COUNTS, DIAGRAM = range(3)

LANES = 8
BOARD_WORDS = 64
SECTIONS_START = 8
SECTION_WORDS = 640
# Boards 0..8 hold the 3x3 block's cells in reading order; a diagram has at most 141 steps.
BOARDS_START = SECTIONS_START + 2 * SECTION_WORDS
ALL_DEAD, ALL_ALIVE, FIRST_STEP = 9, 10, 11
PROGRAM_WORDS = BOARDS_START + (FIRST_STEP + 144) * BOARD_WORDS

# With n stripes, row r is in stripe r % n. The rows above one stripe are then the stripe before it,
# and only the first and the last need their lanes moved.
Stripes = list[Value]


def _above(rows: Stripes) -> Stripes:
    return [rows[-1].pick([LANES - 1, *range(LANES - 1)]), *rows[:-1]]


def _below(rows: Stripes) -> Stripes:
    return [*rows[1:], rows[0].pick([*range(1, LANES), 0])]


def _select(selector: Value, if_one: Value, if_zero: Value) -> Value:
    return gate(lambda s, one, zero: zero ^ (s & (one ^ zero)), selector, if_one, if_zero)


def _add(*addends: Stripes) -> tuple[Stripes, Stripes]:
    """The ones and the twos of the sum of three boards."""
    triples = list(zip(*addends, strict=True))
    return (
        [gate(lambda a, b, c: a ^ b ^ c, *triple) for triple in triples],
        [gate(lambda a, b, c: (a & b) | (c & (a ^ b)), *triple) for triple in triples],
    )


def _block_sums(rows: Stripes) -> list[tuple[Value, ...]]:
    """For each stripe: the cells, and their 3x3 sums as ones + 2 * (twos + carry) + 4 * fours."""
    row_ones, row_twos = _add([row << 1 for row in rows], [row >> 1 for row in rows], rows)
    ones, carry = _add(_above(row_ones), _below(row_ones), row_ones)
    twos, fours = _add(_above(row_twos), _below(row_twos), row_twos)
    return list(zip(rows, ones, twos, carry, fours, strict=True))


def _life(cell: Value, ones: Value, twos: Value, carry: Value, fours: Value) -> Value:
    """A sum of 3, or of 4 around a live cell. The three gates come from an exhaustive search."""
    a = gate(lambda four, two, carried: (two ^ carried) | (four & two), fours, twos, carry)
    b = gate(lambda a, alive, one: (a | alive) & ~one, a, cell, ones)
    return gate(lambda a, b, four: (a ^ b) & ~(a & four), a, b, fours)


def _by_count(masks: list[Value], *sums: Value) -> Value:
    cell, ones, twos, carry, fours = sums
    by_total = [_select(cell, masks[n + 1], masks[n]) for n in range(0, 20, 2)]
    by_pairs = [_select(ones, by_total[n + 1], by_total[n]) for n in range(0, 10, 2)]
    odd_pairs = _select(fours, by_pairs[3], by_pairs[1])
    even_pairs = _select(
        twos, _select(fours, by_pairs[4], by_pairs[2]), _select(fours, by_pairs[2], by_pairs[0])
    )
    return _select(twos ^ carry, odd_pairs, even_pairs)


def _by_diagram(rows: Stripes, program: Memory, section: Value) -> Stripes:
    def read(place: Value) -> Stripes:
        return [program.load(place + n * LANES, 64, LANES) for n in range(len(rows))]

    def write(place: Value, board: Stripes) -> None:
        for n, stripe in enumerate(board):
            program.store(place + n * LANES, stripe)

    first_board = (section & 0) + BOARDS_START
    for y, line in enumerate((_above(rows), rows, _below(rows))):
        for x, cells in enumerate(([row << 1 for row in line], line, [row >> 1 for row in line])):
            write(first_board + (3 * y + x) * BOARD_WORDS, cells)
    latest = Variables(rows)
    with repeat(program.load(section, 64)) as step:
        result, *operands = (program.load(section + step * 4 + n, 64) for n in range(1, 5))
        latest.set([_select(*stripe) for stripe in zip(*map(read, operands), strict=True)])
        write(result, latest.get())
    return latest.get()


def evolve(board: Value, program: Memory, parity: Value, generations: Value) -> Value:
    """The board some generations after one of this parity."""
    count = board.lanes // LANES
    rows = Variables([board.pick(range(n, board.lanes, count)) for n in range(count)])
    kind = program.load(parity & 0, 64)

    def section(generation: Value) -> Value:
        return ((parity + generation) & 1) * SECTION_WORDS + SECTIONS_START

    with when(kind.equals(LIFE)), repeat(generations):
        rows.set([_life(*sums) for sums in _block_sums(rows.get())])
    with when(kind.equals(COUNTS)), repeat(generations) as generation:
        masks = [program.load(section(generation) + n, 64).spread(LANES) for n in range(20)]
        rows.set([_by_count(masks, *sums) for sums in _block_sums(rows.get())])
    with when(kind.equals(DIAGRAM)), repeat(generations) as generation:
        rows.set(_by_diagram(rows.get(), program, section(generation)))
    return join(rows.get()).pick(row % count * LANES + row // count for row in range(board.lanes))
