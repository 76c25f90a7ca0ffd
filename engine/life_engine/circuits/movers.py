"""Small periodic objects, with where they are at any generation."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis import identify
from life_engine.analysis.cells import by_label, clusters
from life_engine.analysis.cycles import own_cycle, phases
from life_engine.analysis.identity import compass
from life_engine.analysis.names import UNKNOWN
from life_engine.circuits.shapes import Shape
from life_engine.pattern import Pattern
from life_engine.rules import Rule

# A ship is recognised in a crowd if it has at most this many cells, and a period up to 64.
MAX_SHIP_CELLS = 128
_LEAP = 8


class Mover(NamedTuple):
    """`phases` are one period from `generation` on, after which it has moved by (dx, dy)."""

    rule: Rule
    generation: int
    phases: tuple[Shape, ...]
    dx: int
    dy: int

    @classmethod
    def of(cls, pattern: Pattern, period: int, dx: int, dy: int) -> "Mover":
        first, *later = map(Shape.of, phases(pattern, period))
        shapes = first, *(shape.beside(first) for shape in later)
        return cls(pattern.rule, pattern.generation, shapes, dx, dy)

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def velocity(self) -> NDArray[np.float64]:
        return np.array([self.dx / self.period, self.dy / self.period])

    @property
    def heading(self) -> str:
        return compass(self.dx, self.dy, self.rule) or ""

    @property
    def name(self) -> str:
        first = self.phases[0]
        return _name(first.shift(-first.cells[0]).pattern(self.rule, self.generation))

    def at(self, generation: int) -> Shape:
        laps, phase = divmod(generation - self.generation, self.period)
        return self.phases[phase].shift((laps * self.dx, laps * self.dy))

    def centre_at(self, generation: int) -> NDArray[np.float64]:
        """Its middle, gliding evenly."""
        middles = [shape.centre - time * self.velocity for time, shape in enumerate(self.phases)]
        return np.asarray(np.mean(middles, axis=0) + (generation - self.generation) * self.velocity)


@lru_cache(maxsize=256)
def _name(ship: Pattern) -> str:
    identity = identify(ship)
    return identity.name if identity.name != UNKNOWN else f"{identity.speed} ship"


def islands(shape: Shape) -> list[Shape]:
    """The groups of cells that are too far apart to affect each other."""
    if not len(shape.cells):
        return []
    groups = by_label(np.arange(len(shape.cells)), clusters(shape.cells))
    return [Shape(shape.cells[group], shape.states[group]) for group in groups]


def as_ship(shape: Shape, rule: Rule, generation: int) -> Mover | None:
    """The shape as a ship, if it is one."""
    if len(shape.cells) > MAX_SHIP_CELLS:
        return None
    corner = shape.cells[0]
    if not (ship := _ship(shape.shift(-corner).pattern(rule, generation))):
        return None
    shapes = tuple(phase.shift(corner) for phase in ship.phases)
    return ship._replace(generation=generation, phases=shapes)


@lru_cache(maxsize=1024)
def _ship(pattern: Pattern) -> Mover | None:
    cycle = own_cycle(pattern, _LEAP, 4 * MAX_SHIP_CELLS)
    return Mover.of(pattern, *cycle) if cycle and cycle.moves else None
