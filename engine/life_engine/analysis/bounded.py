"""The objects on a bounded grid, recognised as objects of the plane wherever they are such."""

from collections import Counter

import numpy as np

from life_engine.analysis.apgcode import shapeless_code
from life_engine.analysis.cells import Cells, by_label, flattened, inside, listed, wrapped
from life_engine.analysis.cycles import Cycle, phases, repeats, shortest
from life_engine.analysis.edges import folded, gathered
from life_engine.analysis.orbits import Orbit, find_orbit, shape_of
from life_engine.analysis.splitting import Lineage
from life_engine.building import from_cells
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.rules import Rule

_LEAP = 16


def plane_orbit(cells: Cells, cycle: Cycle, rule: Rule, generation: int) -> Orbit | None:
    """The orbit of periodic cells on a grid, unless the grid's edges make them what they are."""
    assert rule.grid is not None
    orbit = _orbit_if_alike(gathered(cells, rule.grid), cells, cycle, rule, generation)
    # Gathering tears what is more than half as wide as the grid.
    return orbit or _orbit_if_alike(cells, cells, cycle, rule, generation)


def _orbit_if_alike(
    unfolded: Cells, cells: Cells, cycle: Cycle, rule: Rule, generation: int
) -> Orbit | None:
    """The orbit of `unfolded` on the plane, if `cells` go through the same phases on the grid."""
    assert rule.grid is not None
    flat = flattened(unfolded)
    orbit = find_orbit(shape_of(flat), rule.unbounded(), generation, _LEAP)
    if orbit is None or cycle.period % orbit.cycle.period:
        return None
    corner = flat.min(axis=0)
    surround = orbit.envelope.astype(np.int64) + corner + [[-1], [1]]
    if not orbit.cycle.moves and inside(rule.grid.rect, surround).all():
        return orbit
    on_grid = phases(from_cells(cells, rule).with_generation(generation), cycle.period)
    for time, phase in enumerate(on_grid):
        expected = orbit.cells_at(time)
        if phase.population != len(expected):
            return None
        # A ship may go round many times, so after one period of its own it is only counted.
        if time <= orbit.cycle.period:
            placed = from_cells(folded(expected + corner, rule.grid), rule)
            if placed.with_generation(phase.generation) != phase:
                return None
    return orbit


def census_on_grid(pattern: Pattern, cycle: Cycle) -> Counter[str]:
    """The census of a periodic pattern on a bounded grid."""
    rule, generation, cells = pattern.rule, pattern.generation, wrapped(listed(pattern))
    counts: Counter[str] = Counter()
    for part in by_label(cells, Lineage(cells, rule, generation).close(cycle).parts()):
        report()
        if orbit := plane_orbit(part, cycle, rule, generation):
            counts.update(orbit.census)
        else:
            counts[_tied_code(from_cells(part, rule).with_generation(generation), cycle)] += 1
    return counts


def _tied_code(part: Pattern, cycle: Cycle) -> str:
    return shapeless_code(shortest(cycle, lambda shorter: repeats(part, shorter)), part.population)
