"""Neighbourhoods, and the names that rule strings give to their arrangements of live cells.

An arrangement is a block (see `Rule.table`) without its centre.
"""

from functools import cache
from typing import NamedTuple

from life_engine.rules.rule import BLOCKS, CENTRE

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
_CLOCKWISE = (N, NE, E, SE, S, SW, W, NW)


def _images(arrangement: int) -> set[int]:
    places = [place for place, cell in enumerate(_CLOCKWISE) if arrangement & cell]
    return {
        sum(_CLOCKWISE[(turn + sense * place) % 8] for place in places)
        for turn in range(0, 8, 2)
        for sense in (1, -1)
    }


@cache
def lettered(count: int) -> dict[str, set[int]]:
    """The Moore arrangements of `count` live cells, by letter. Counts 0 and 8 have no letters."""
    negative = MOORE.mask if count > 4 else 0
    examples = _EXAMPLES.get(min(count, 8 - count), {})
    return {letter: _images(example ^ negative) for letter, example in examples.items()}


@cache
def counted(neighbourhood: Neighbourhood, count: int) -> set[int]:
    """The arrangements with `count` live cells in the neighbourhood."""
    return {
        block
        for block in range(BLOCKS)
        if not block & CENTRE and (block & neighbourhood.mask).bit_count() == count
    }
