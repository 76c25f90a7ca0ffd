"""A rule as data: what a 3x3 block becomes, and the grid that it runs on."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from life_engine.rules.grid import Grid

BLOCKS = 512
CENTRE = 16


@dataclass(frozen=True)
class Rule:
    """Two rules are equal when they do the same, however they are spelled.

    `table[block]` is the centre's next state, 0 or 1. A block's bits are its cells in reading
    order, from north-west (256) through the centre (16) to south-east (1).
    """

    table: bytes = field(repr=False)
    spelling: str = field(compare=False)
    grid: Grid | None = None

    def __str__(self) -> str:
        return f"{self.spelling}:{self.grid}" if self.grid else self.spelling

    @cached_property
    def phases(self) -> tuple[bytes, ...]:
        """The tables for stored cells; generation g is stepped with `phases[g % len(phases)]`.

        Patterns store the cells that differ from the background, which B0 switches on: for good
        with S8, otherwise in every odd generation. So each phase leaves empty space empty.
        """
        if not self.table[0]:
            return (self.table,)
        if self.table[-1]:
            return (bytes(1 - state for state in reversed(self.table)),)
        return bytes(1 - state for state in self.table), self.table[::-1]

    def unbounded(self) -> "Rule":
        """The same rule on the whole torus."""
        return replace(self, grid=None)


def _life(block: int) -> bool:
    neighbours = (block & ~CENTRE).bit_count()
    return neighbours == 3 or (neighbours == 2 and bool(block & CENTRE))


LIFE = Rule(bytes(map(_life, range(BLOCKS))), "B3/S23")
