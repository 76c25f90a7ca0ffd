"""One generation of a list of cells, noting which of the first cells each one descends from.

A *place* is y * 2^32 + x, for a signed x and y, so places sort in reading order and an offset is
one addition. The sites next to life come out in that order too, by merging a copy of the list for
each neighbour.
"""

from typing import NamedTuple

from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, HALF_FIELD
from life_engine.kernels.jit import Bytes, IntRows, Ints, inline, kernel, unsigned

DEAD = -1
# What becomes of a block. A CONTESTED one stays dead, though some of its cells alone give life.
BARREN, ALIVE, CONTESTED = range(3)
_BEYOND = (1 << 63) - 1


class Heredity(NamedTuple):
    steps: Ints  # from a site to each cell that can affect it
    bits: Ints  # of those cells, in a block
    fates: Bytes  # by block
    area: Ints  # the x, y, width and height outside which nothing lives


@inline
def _part(parts: Ints, cell: int) -> int:
    while parts[cell] != cell:
        parts[cell] = parts[parts[cell]]
        cell = parts[cell]
    return cell


@inline
def _is_inside(area: Ints, place: int) -> bool:
    x, y = place - area[0], (place + HALF_FIELD >> FIELD_LEVEL) - area[1]
    return bool((x & FIELD_SIDE - 1) < area[2] and (y & FIELD_SIDE - 1) < area[3])


@kernel(on_demand=True)
def descend(
    cells: IntRows, heredity: Heredity, parts: Ints, cursors: Ints, born: IntRows, shared: IntRows
) -> tuple[int, int, bool]:
    """Go on from the `cursors` until `born` or `shared` is full. Returns their counts, and if done.

    A row of `cells` or `born` is a place and an ancestor. `parts` is a forest of ancestors, each
    tree rooted at its lowest, and the parents of a live cell are joined in it. `shared` gets the
    parts round each contested site that has several.
    """
    steps, births, contests = heredity.steps, 0, 0
    while births < len(born) and contests < len(shared):
        site = _BEYOND
        for n in range(len(steps)):
            if cursors[n] < len(cells):
                site = min(site, cells[cursors[n], 0] - steps[n])
        if site == _BEYOND:
            return births, contests, True
        block, around = 0, shared[contests]
        for n in range(len(steps)):
            at = unsigned(min(cursors[n], len(cells) - 1))
            is_alive = (cells[at, 0] - steps[n] == site) & (cursors[n] < len(cells))
            around[n] = cells[at, 1] if is_alive else DEAD
            block |= heredity.bits[n] * is_alive
            cursors[n] += is_alive
        fate = heredity.fates[block]
        if fate == BARREN or not _is_inside(heredity.area, site):
            continue
        lowest, highest = len(parts), DEAD
        for n in range(len(steps)):
            if around[n] != DEAD:
                around[n] = _part(parts, around[n])
                lowest, highest = min(lowest, around[n]), max(highest, around[n])
        if fate == CONTESTED:
            contests += lowest != highest
            continue
        for n in range(len(steps)):
            if around[n] != DEAD:
                parts[around[n]] = lowest
        born[births, 0], born[births, 1] = site, lowest
        births += 1
    return births, contests, False
