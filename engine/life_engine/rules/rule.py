"""A rule as a value: all that it does, how its states look, and the grid that it runs on."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from life_engine.errors import PatternError
from life_engine.rules.diagram import Diagram
from life_engine.rules.extensions import extended_diagram
from life_engine.rules.family import EXTENSIONS, Family
from life_engine.rules.grid import Grid
from life_engine.rules.looks import Colour, Looks, usual_looks
from life_engine.rules.neighbourhoods import (
    BLOCKS,
    BY_MASK,
    CENTRE,
    HEXAGONAL,
    MOORE,
    Neighbourhood,
    neighbourhood_of,
)
from life_engine.rules.ranged import Ranged
from life_engine.rules.spelling import spell

__all__ = ["BLOCKS", "CENTRE", "LIFE", "Rule", "extended", "generations", "two_state"]


@dataclass(frozen=True)
class Rule:
    """Two rules are equal when they do the same, however they are spelled or coloured.

    `table[block]` is the centre's next state, 0 or 1, under the two-state rule that this one is or
    builds on; TABLE and RANGED rules have none. A block's bits are its cells in reading order, from
    north-west (256) through the centre (16) to south-east (1).
    """

    table: bytes = field(repr=False)
    spelling: str = field(compare=False)
    grid: Grid | None = None
    family: Family = Family.LIFE
    states: int = 2
    # Under History, Super and Investigator, the bits of the cells that count as near.
    neighbours: int = field(default=MOORE.mask, repr=False)
    ranged: Ranged | None = field(default=None, repr=False)
    # A TABLE rule's diagram, and a digest that stands for it in comparisons.
    compiled: Diagram | None = field(default=None, repr=False, compare=False)
    fingerprint: bytes = field(default=b"", repr=False)
    own_looks: Looks | None = field(default=None, repr=False, compare=False)
    drawn_as_hexagons: bool = field(default=False, repr=False, compare=False)
    # The text of the rule file that a saved pattern must carry, if the name is not enough.
    source: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.spelling}:{self.grid}" if self.grid else self.spelling

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def background_period(self) -> int:
        """2 if empty space flashes, as under B0 without S8, and otherwise 1."""
        return len(self.ranged.stored_rules if self.ranged else self.stored_tables)

    @cached_property
    def stored_tables(self) -> tuple[bytes, ...]:
        """The tables for stored cells: generation g is stepped with number `g % background_period`.

        Patterns store the cells that differ from the background, which B0 switches on: for good
        with S8, otherwise in every odd generation. So each table leaves empty space empty.
        """
        if not self.table or not self.table[0]:
            return (self.table,)
        if self.table[-1]:
            return (bytes(1 - state for state in reversed(self.table)),)
        return bytes(1 - state for state in self.table), self.table[::-1]

    @cached_property
    def diagram(self) -> Diagram:
        """What a cell becomes, for every rule of more than two states that is not RANGED."""
        if self.compiled:
            return self.compiled
        if self.family in (Family.LIFE, Family.RANGED):
            raise AttributeError(f"a {self.family.value} rule has no diagram")
        return extended_diagram(self.family, self.stored_tables[0], self.states, self.neighbours)

    @property
    def reach(self) -> int:
        """How far a cell's influence spreads in one generation."""
        return self.ranged.reach if self.ranged else 1

    @property
    def has_markers(self) -> bool:
        """Whether odd states are the live cells of `base`, and even ones mark dead cells."""
        return self.family in (Family.HISTORY, Family.SUPER)

    @cached_property
    def base(self) -> "Rule":
        """The two-state rule under the markers, on the same grid; without markers, this rule."""
        return replace(two_state(self.table), grid=self.grid) if self.has_markers else self

    @cached_property
    def is_hexagonal(self) -> bool:
        if self.family in EXTENSIONS:
            return self.neighbours == HEXAGONAL.mask
        if self.drawn_as_hexagons or not self.table:
            return self.drawn_as_hexagons
        return neighbourhood_of(self.table) == HEXAGONAL

    @cached_property
    def looks(self) -> Looks:
        return self.own_looks or usual_looks(self.family, self.states)

    @property
    def colours(self) -> tuple[Colour, ...]:
        """An (r, g, b) for each state."""
        return self.looks.colours

    @property
    def state_names(self) -> tuple[str, ...]:
        """A name for each state, or "" where it has none."""
        return self.looks.names

    def unbounded(self) -> "Rule":
        """The same rule on the whole torus."""
        return replace(self, grid=None) if self.grid else self

    def with_history(self) -> "Rule":
        """The History rule whose live cells follow this one, on the same grid."""
        if self.family is Family.LIFE:
            near = neighbourhood_of(self.table)
        elif self.has_markers:
            near = BY_MASK[self.neighbours]
        else:
            raise PatternError("only a two-state rule on the 3x3 block has a History form")
        return replace(extended(Family.HISTORY, self.table, near), grid=self.grid)


def two_state(table: bytes) -> Rule:
    return Rule(table, spell(table))


def generations(table: bytes, states: int) -> Rule:
    """The rule under which a cell that `table` lets die takes `states` - 2 generations to go."""
    if states == 2:
        return two_state(table)
    if table[0]:
        raise PatternError("a Generations rule cannot have B0")
    return Rule(table, spell(table, states), None, Family.GENERATIONS, states)


def extended(family: Family, table: bytes, near: Neighbourhood) -> Rule:
    """The History, Super or Investigator rule over a table."""
    if table[0] and not table[-1]:
        raise PatternError(f"a {family.value} rule cannot have B0 without S{near.size}")
    name = "Life" if table == LIFE.table else spell(table, only=near)
    return Rule(table, name + family.value, None, family, EXTENSIONS[family], near.mask)


def _life(block: int) -> bool:
    neighbours = (block & ~CENTRE).bit_count()
    return neighbours == 3 or (neighbours == 2 and bool(block & CENTRE))


LIFE = Rule(bytes(map(_life, range(BLOCKS))), "B3/S23")
