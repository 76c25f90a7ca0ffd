"""A pattern as periodic groups of cells, each carrying on as if the others were not there."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import lcm

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import Cells, Indices, spread
from life_engine.analysis.cycles import Cycle, shortest
from life_engine.analysis.orbits import Orbit
from life_engine.analysis.room import require
from life_engine.building import from_cells
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.rules import Rule

_BYTES_A_CELL = 110


@dataclass(frozen=True)
class Ash:
    """Group i follows `orbits[species[i]]` from `origins[i]`. Time 0 is `generation`."""

    rule: Rule
    generation: int
    orbits: list[Orbit]
    species: Indices
    origins: Cells

    @cached_property
    def counts(self) -> list[tuple[Orbit, int]]:
        return list(zip(self.orbits, np.bincount(self.species).tolist(), strict=True))

    @cached_property
    def envelopes(self) -> NDArray[np.float64]:
        """Each group's `Orbit.envelope` at time 0."""
        shapes = np.array([orbit.envelope for orbit in self.orbits])
        return np.asarray(shapes[self.species] + self.origins[:, None])

    def cells_at(self, time: int, groups: Indices | slice = slice(None)) -> tuple[Indices, Cells]:
        """The cells of the groups, after the place in `groups` of each cell's own."""
        present, species = np.unique(self.species[groups], return_inverse=True)
        shapes = [self.orbits[index].cells_at(time) for index in present]
        sizes = np.array([len(shape) for shape in shapes])
        require(_BYTES_A_CELL * int(sizes[species].sum()))
        owners, places = spread((np.cumsum(sizes) - sizes)[species], sizes[species])
        return owners, np.concatenate(shapes)[places] + self.origins[groups][owners]

    def pattern_at(self, time: int, groups: Indices | slice = slice(None)) -> Pattern:
        _, cells = self.cells_at(time, groups)
        return from_cells(cells, self.rule).with_generation(self.generation + time)

    def predicts_population(self, pattern: Pattern) -> bool:
        time = pattern.generation - self.generation
        return pattern.population == sum(
            count * len(orbit.phases[time % orbit.cycle.period]) for orbit, count in self.counts
        )

    def predicts(self, pattern: Pattern) -> bool:
        """Whether the groups, taken forward or back to the pattern's generation, make it up."""
        time = pattern.generation - self.generation
        return self.predicts_population(pattern) and self.pattern_at(time) == pattern

    def cycle(self) -> Cycle | None:
        """The cycle of the whole, if all the groups keep together."""
        velocity, *others = {orbit.cycle.velocity for orbit in self.orbits}
        if others:
            return None
        period = lcm(*(orbit.cycle.period for orbit in self.orbits))
        laps = period // velocity.period

        def holds(cycle: Cycle) -> bool:
            return self.pattern_at(cycle.period) == self.pattern_at(0).shift(cycle.dx, cycle.dy)

        # Groups that follow each other round one track repeat sooner together than alone.
        return shortest(Cycle(period, laps * velocity.dx, laps * velocity.dy), holds)

    def census(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for orbit, count in self.counts:
            report()
            total.update({code: count * each for code, each in orbit.census.items()})
        return total
