"""A plainly right stepper on sets of cells, which shares no code with the engine."""

from collections import Counter

SIDE = 2**32
BLOCK = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def wrap(coordinate):
    return (coordinate + SIDE // 2) % SIDE - SIDE // 2


def cells_of(pattern):
    return {(x, y) for x, y in pattern.cells().tolist()}


def drawn(picture, x=0, y=0):
    """The cells marked O in rows that are separated by white space."""
    rows = enumerate(picture.split())
    return {(wrap(x + i), wrap(y + j)) for j, row in rows for i, c in enumerate(row) if c == "O"}


def step(cells, generations=1):
    """Conway's Life on the torus."""
    for _ in range(generations):
        counts = Counter(
            (wrap(x + dx), wrap(y + dy)) for x, y in cells for dx, dy in BLOCK if dx or dy
        )
        cells = {cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in cells)}
    return cells


def step_table(cells, table, generations=1, generation=0):
    """Any rule, as 512 outcomes with north-west as bit 256, on the torus.

    `cells` are those that differ from the background, which B0 switches on: from the start with
    S8, and otherwise in odd generations.
    """
    background = table[0] and (table[511] or generation % 2)
    for _ in range(generations):
        next_background = table[511 * background]
        blocks = Counter()
        for x, y in cells:
            for bit, (dx, dy) in enumerate(BLOCK):
                blocks[wrap(x - dx), wrap(y - dy)] += 256 >> bit
        cells = {
            cell
            for cell, block in blocks.items()
            if table[block ^ (511 * background)] != next_background
        }
        background = next_background
    return cells
