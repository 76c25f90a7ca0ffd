"""Parts for the tests of circuits, and plain brute force on sets of cells."""

import life_engine as life
from reference import BLOCK, drawn, step, wrap

GLIDER = life.from_cells(drawn(".O. ..O OOO")).with_notes("Glider")
BLOCK_PART = life.from_cells(drawn("OO OO")).with_notes("Block")
BLINKER = life.from_cells(drawn("OOO")).with_notes("Blinker")
EATER = life.from_cells(drawn("OO.. O.O. ..O. ..OO")).with_notes("Eater")
GUN = life.parse(
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
    "11bo3bo$12b2o!"
)
# Mike Playle's reflector, with no glider in it.
SNARK = life.parse(
    "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$"
    "bo7b2o$bobo5b2o$2b2o7$12b2o$12bo$13b3o$15bo!"
).with_notes("Snark")

TURNS = [
    lambda x, y, swap=swap, across=across, down=down: (
        (across * y, down * x) if swap else (across * x, down * y)
    )
    for swap in (False, True)
    for across in (1, -1)
    for down in (1, -1)
]


def moved(cells, dx, dy):
    return {(wrap(x + dx), wrap(y + dy)) for x, y in cells}


def turned(cells, turn):
    return {turn(x, y) for x, y in cells}


def halo(cells):
    return {(wrap(x + dx), wrap(y + dy)) for x, y in cells for dx, dy in BLOCK} - cells


def is_copy(cells, field):
    return cells <= field and not halo(cells) & field


def copies(field, part, period=1):
    """The cells of each copy, by trying each pose with its first cell on each cell of the field."""
    found = set()
    for phase in range(period):
        for turn in TURNS:
            pose = turned(step(part, phase), turn)
            first_x, first_y = min(pose)
            pose = [(x - first_x, y - first_y) for x, y in pose]
            for x, y in field:
                if all((wrap(x + dx), wrap(y + dy)) in field for dx, dy in pose):
                    cells = moved(pose, x, y)
                    found |= {frozenset(cells)} if is_copy(cells, field) else set()
    return found
