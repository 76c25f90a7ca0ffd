"""Neighbourhoods, and the names that rule strings give to their arrangements of live cells.

An arrangement is a block (see `Rule.table`) without its centre.
"""

from functools import cache, lru_cache
from typing import NamedTuple

BLOCKS = 512
CENTRE = 16
NW, N, NE, W, E, SW, S, SE = 256, 128, 64, 32, 8, 4, 2, 1


class Neighbourhood(NamedTuple):
    suffix: str
    mask: int

    @property
    def size(self) -> int:
        return self.mask.bit_count()

    def blocks(self) -> list[int]:
        """The blocks with no live cell outside the neighbourhood, in the order of a MAP rule."""
        return [block for block in range(BLOCKS) if not block & ~(self.mask | CENTRE)]


MOORE = Neighbourhood("", NW | N | NE | W | E | SW | S | SE)
HEXAGONAL = Neighbourhood("H", NW | N | W | E | S | SE)
VON_NEUMANN = Neighbourhood("V", N | W | E | S)
BY_MASK = {each.mask: each for each in (MOORE, HEXAGONAL, VON_NEUMANN)}

# Hensel's letters: one arrangement for each, by number of live neighbours. A letter also covers
# that arrangement's turns and mirror images, and for 5 to 7 neighbours, those of its negative.
_EXAMPLES = {
    1: {"c": NW, "e": N},
    2: {"a": NW | N, "c": NW | NE, "e": N | W, "i": N | S, "k": NW | E, "n": NW | SE},
    3: {
        "a": NW | N | W,
        "c": NW | NE | SW,
        "e": N | W | E,
        "i": NW | N | NE,
        "j": NW | N | E,
        "k": NW | E | S,
        "n": NW | NE | E,
        "q": NW | N | SE,
        "r": NW | N | S,
        "y": NW | NE | S,
    },
    4: {
        "a": NW | N | NE | E,
        "c": NW | NE | SW | SE,
        "e": N | W | E | S,
        "i": NW | NE | W | E,
        "j": NW | N | E | S,
        "k": NW | NE | W | S,
        "n": NW | N | NE | SW,
        "q": NW | N | W | SE,
        "r": NW | N | W | E,
        "t": NW | N | NE | S,
        "w": NW | N | E | SE,
        "y": NW | NE | E | SW,
        "z": NW | N | S | SE,
    },
}
# Callahan's letters do the same for hexagons: ortho, meta and para.
_HEXAGONAL_EXAMPLES = {
    2: {"m": N | SE, "o": N | E, "p": N | S},
    3: {"m": N | E | S, "o": N | E | SE, "p": N | SE | W},
}
_CLOCKWISE = (N, NE, E, SE, S, SW, W, NW)


def offset_of(cell: int) -> tuple[int, int]:
    """The (dx, dy) of one bit of a block."""
    row, column = divmod(9 - cell.bit_length(), 3)
    return column - 1, row - 1


def clockwise(neighbourhood: Neighbourhood) -> list[int]:
    """The neighbours' bits, starting from north."""
    return [cell for cell in _CLOCKWISE if cell & neighbourhood.mask]


@lru_cache(maxsize=64)
def neighbourhood_of(table: bytes) -> Neighbourhood:
    """The neighbourhood whose cells are just those that matter to the table, or else Moore's."""
    matter = (c for c in _CLOCKWISE if any(table[b] != table[b ^ c] for b in range(BLOCKS)))
    return BY_MASK.get(sum(matter), MOORE)


def _images(arrangement: int, neighbourhood: Neighbourhood) -> set[int]:
    ring = clockwise(neighbourhood)
    places = [place for place, cell in enumerate(ring) if arrangement & cell]
    return {
        sum(ring[(turn + sense * place) % len(ring)] for place in places)
        for turn in range(0, len(ring), 2 if neighbourhood == MOORE else 1)
        for sense in (1, -1)
    }


@cache
def lettered(count: int, neighbourhood: Neighbourhood = MOORE) -> dict[str, set[int]]:
    """The arrangements of `count` live cells, by letter. Some counts have no letters."""
    size = neighbourhood.size
    negative = neighbourhood.mask if 2 * count > size else 0
    by_count = {MOORE: _EXAMPLES, HEXAGONAL: _HEXAGONAL_EXAMPLES}.get(neighbourhood, {})
    examples = by_count.get(min(count, size - count), {})
    return {letter: _images(cells ^ negative, neighbourhood) for letter, cells in examples.items()}


@cache
def counted(neighbourhood: Neighbourhood, count: int) -> set[int]:
    """The arrangements with `count` live cells in the neighbourhood."""
    return {
        block
        for block in range(BLOCKS)
        if not block & CENTRE and (block & neighbourhood.mask).bit_count() == count
    }
