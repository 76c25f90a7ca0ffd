"""Between rows of cells and a quadtree, one level at a time, without expanding repeats.

A *stretch* is a row of four numbers: the same NODE at every column from FIRST to LAST of one ROW,
all counted in nodes of its level. At the level of cells it is a run of cells, and NODE is their
state. Stretches are sorted by ROW, then FIRST. A *band* is the 2^shift rows that make one row of
the level above: `shift` is 5 from cells to leaves, and 1 from there up.

`gather` and `scatter` stop when their output is full, and go on from their cursor.
"""

import numpy as np

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.jit import Ids, Ints, Rows, inline, kernel, signed, unsigned
from life_engine.kernels.vectors import lowest_bit

ROW, FIRST, LAST, NODE = range(4)

# A cursor's slots. `gather` keeps, for each line of the band, its next stretch and its end.
_NEXT, _BAND, _COLUMN, _LINE, _HEADS = range(5)
_ENDS = _HEADS + LEAF_SIDE
CURSOR_SLOTS = _ENDS + LEAF_SIDE

_BEYOND = 1 << 40
_FULL_LINE = (1 << LEAF_SIDE) - 1
# A row hashes to the sum of its words times these odd, scattered numbers.
_WEIGHTS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(LEAF_SIDE)], np.uint64)


@inline
def _put(out: Rows, at: int, row: int, first: int, last: int, node: int) -> int:
    stretch = out[unsigned(at)]
    stretch[ROW] = row
    stretch[FIRST] = first
    stretch[LAST] = last
    stretch[NODE] = node
    return at + 1


@kernel
def gather(below: Rows, shift: int, dx: int, dy: int, cursor: Ints, out: Rows, nodes: Rows) -> int:
    """Merge whole bands, moved by (dx, dy), into stretches of the level above; return how many.

    The content of stretch i goes to `nodes[i]`, which starts as zeros. Runs of cells may overlap.
    """
    side = 1 << shift
    made = 0
    # The column is kept plus one, so that a cursor of zeros is between bands.
    column = cursor[_COLUMN] - 1
    while made < len(out):
        if column < 0:
            at = cursor[_NEXT]
            if at == len(below):
                break
            cursor[_BAND] = (below[at, ROW] + dy) >> shift
            for line in range(side):
                cursor[_HEADS + line] = at
                row = (cursor[_BAND] << shift) + line - dy
                while at < len(below) and below[unsigned(at), ROW] == row:
                    at += 1
                cursor[_ENDS + line] = at
            cursor[_NEXT] = at
            column = 0

        left = (column << shift) - dx
        change = _BEYOND  # the next column whose content may differ from this one's
        filled = going_on = ended = False
        for line in range(side):
            at = cursor[unsigned(_HEADS + line)]
            end = cursor[unsigned(_ENDS + line)]
            if at == end:
                continue
            bits = 0
            while at < end:
                stretch = below[unsigned(at)]
                first = stretch[FIRST] - left
                last = stretch[LAST] - left
                if first >= side:
                    change = min(change, column + (first >> shift))
                    break
                if last >= 0:
                    bits |= (2 << min(last, side - 1)) - (1 << max(first, 0))
                    if shift == 1:
                        nodes[made, 2 * line + max(first, 0)] = stretch[NODE]
                        nodes[made, 2 * line + min(last, 1)] = stretch[NODE]
                if last >= side:
                    change = min(change, column + (1 if first > 0 else (last + 1) >> shift))
                    going_on = True
                    break
                at += 1
            ended |= at != cursor[unsigned(_HEADS + line)]
            cursor[unsigned(_HEADS + line)] = at
            filled |= bits != 0
            if shift == LEAF_LEVEL:
                nodes[made, line] = bits
        last_column = change - 1 if going_on and not ended else column
        if filled:
            made = _put(out, made, cursor[_BAND], column, last_column, 0)
        column = last_column + 1 if going_on else change
        if column == _BEYOND:
            column = -1
    cursor[_COLUMN] = column + 1
    return made


@kernel
def scatter(above: Rows, shift: int, nodes: Rows, cursor: Ints, out: Rows) -> int:
    """Split whole rows of stretches into those of the level below; return how many.

    Neighbours that could be one stretch are not always joined.
    """
    made = 0
    band, at, line, done = cursor[_BAND], cursor[_NEXT], cursor[_LINE], cursor[_COLUMN]
    while band < len(above) and made + LEAF_SIDE <= len(out):
        if at == len(above) or above[unsigned(at), ROW] != above[unsigned(band), ROW]:
            line = (line + 1) % (1 << shift)
            at = band = band if line else at
            continue
        stretch = above[unsigned(at)]
        node = nodes[stretch[NODE]]
        row = (signed(stretch[ROW]) << shift) + line
        left = (stretch[FIRST] + done) << shift
        right = ((stretch[LAST] + 1) << shift) - 1
        if shift == LEAF_LEVEL:
            bits = signed(node[unsigned(line)])
            uniform = bits == 0 or bits == _FULL_LINE
            west = bits & 1
            edges = 0 if uniform else bits ^ (bits << 1)
            while edges:
                first = lowest_bit(edges)
                edges &= edges - 1
                made = _put(out, made, row, left + first, left + lowest_bit(edges) - 1, 1)
                edges &= edges - 1
        else:
            west, east = signed(node[2 * line]), signed(node[2 * line + 1])
            uniform = west == east
            if west and not uniform:
                made = _put(out, made, row, left, left, west)
            if east and not uniform:
                made = _put(out, made, row, left + 1, left + 1, east)
        if uniform and west:
            made = _put(out, made, row, left, right, west)
        done += 1
        if uniform or left + (1 << shift) > right:
            at += 1
            done = 0
    cursor[_BAND], cursor[_NEXT], cursor[_LINE], cursor[_COLUMN] = band, at, line, done
    return made


@kernel
def number_rows(rows: Rows, known: Rows, count: int, table: Ids, numbers: Ids) -> int:
    """Find each row among the first `count` of `known`, appending new ones; return the new count.

    `table` is a hash table of indices into `known`, with room to spare. Row 0 is all zero.
    """
    width = unsigned(rows.shape[1])
    mask = unsigned(len(table) - 1)
    for at in range(len(rows)):
        row = rows[at]
        code = unsigned(0)
        anything = 0
        for word in range(width):
            code += row[word] * _WEIGHTS[word]
            anything |= row[word]
        numbers[at] = 0
        slot = (code ^ code >> unsigned(32)) * _WEIGHTS[0] >> unsigned(32)
        while anything:
            slot = (slot + unsigned(1)) & mask
            if not table[slot]:
                table[slot] = count
                for word in range(width):
                    known[count, word] = row[word]
                count += 1
            numbers[at] = table[slot]
            candidate = known[table[slot]]
            anything = 0
            for word in range(width):
                anything |= candidate[word] ^ row[word]
    return count
