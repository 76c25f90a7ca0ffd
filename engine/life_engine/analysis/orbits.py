"""Periodic shapes on the plane, with all their phases. Each is worked out once and remembered."""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.apgcode import apgcode
from life_engine.analysis.cells import Cells, by_label
from life_engine.analysis.cycles import Cycle, growth_limit, own_cycle, phases
from life_engine.analysis.room import hold, require
from life_engine.analysis.splitting import Lineage
from life_engine.building import from_cells
from life_engine.geometry import FIELD_SIDE, HALF_FIELD
from life_engine.rules import Rule
from life_engine.store.budget import budget

# The longest period, and the most cells over all phases, that are listed one by one.
MAX_LEAP = 64
MAX_PERIOD = MAX_LEAP**2
MAX_CELLS = 1 << 22

_BYTES_A_CELL, _BYTES_A_PHASE, _BYTES_A_BUILT_CELL = 16, 150, 110
# Small shapes are remembered, in this share of the budget.
_LARGEST_REMEMBERED, _REMEMBERED_SHARE = 1 << 16, 1 / 64


class Orbit:
    """Periodic cells whose box starts at (0, 0), under a rule with no grid."""

    def __init__(self, cells: Cells, rule: Rule, generation: int, cycle: Cycle) -> None:
        self._cells, self.rule, self.generation, self.cycle = cells, rule, generation, cycle

    @property
    def size(self) -> int:
        """About how many bytes its phases take."""
        return self.cycle.period * (_BYTES_A_CELL * len(self._cells) + _BYTES_A_PHASE)

    @cached_property
    def phases(self) -> list[Cells]:
        """Listed late, since it is slow, and wasted if a neighbouring shape has no orbit."""
        hold(self, self.size)
        require(_BYTES_A_BUILT_CELL * len(self._cells))
        pattern = from_cells(self._cells, self.rule).with_generation(self.generation)
        # A wide shape may reach the seam, so cells are counted from a little left of and above it.
        margin = min(2 * self.cycle.period, HALF_FIELD)
        return [
            (phase.cells() + margin) % FIELD_SIDE - margin
            for phase in phases(pattern, self.cycle.period)
        ]

    def cells_at(self, time: int) -> Cells:
        """The cells `time` generations on, or back."""
        laps, phase = divmod(time, self.cycle.period)
        return np.add(self.phases[phase], (laps * self.cycle.dx, laps * self.cycle.dy))

    @cached_property
    def envelope(self) -> NDArray[np.float64]:
        """The low and high corners of a box that holds every phase as it glides along evenly."""
        period, dx, dy = self.cycle
        drift = np.arange(period)[:, None] * np.array([dx, dy]) / period
        lows = np.array([cells.min(axis=0) for cells in self.phases]) - drift
        highs = np.array([cells.max(axis=0) for cells in self.phases]) - drift
        return np.array([lows.min(axis=0), highs.max(axis=0)])

    @cached_property
    def apgcode(self) -> str:
        return apgcode(self.phases, self.cycle, self.rule, self.generation)

    @cached_property
    def parts(self) -> list[Cells]:
        """The first phase, split into independent objects."""
        lineage = Lineage(self.phases[0], self.rule, self.generation)
        return by_label(self.phases[0], lineage.close(self.cycle).parts())

    @cached_property
    def census(self) -> Counter[str]:
        if len(self.parts) == 1:
            return Counter([self.apgcode])
        counts: Counter[str] = Counter()
        for part in self.parts:
            counts.update(self.orbit_of(part).census)
        return counts

    def orbit_of(self, part: Cells) -> "Orbit":
        """The orbit of one of `parts`, whose period may be shorter."""
        orbit = _search(shape_of(part), self.rule, self.generation, MAX_LEAP, MAX_CELLS)
        assert orbit is not None
        return orbit


def shape_of(cells: Cells) -> bytes:
    """Flattened cells, wherever they lie, as something to look up."""
    return np.asarray(cells - cells.min(axis=0)).tobytes()


def _cells_of(shape: bytes) -> Cells:
    return np.frombuffer(shape, np.int64).reshape(-1, 2)


def find_orbit(shape: bytes, rule: Rule, generation: int, leap: int) -> Orbit | None:
    """The shape's orbit, if, left alone, it comes back within leap^2 generations."""
    population = len(_cells_of(shape))
    return _search(shape, rule, generation, min(leap, MAX_LEAP), growth_limit(population))


def _search(shape: bytes, rule: Rule, generation: int, leap: int, most: int) -> Orbit | None:
    question = shape, rule, generation % rule.background_period, leap, most
    try:
        return _answers[question]
    except KeyError:
        orbit = _run(*question)
    _answers.keep(question, orbit, 4 * _BYTES_A_PHASE + len(shape) + (orbit.size if orbit else 0))
    return orbit


def _run(shape: bytes, rule: Rule, parity: int, leap: int, most: int) -> Orbit | None:
    cells = _cells_of(shape)
    require(_BYTES_A_BUILT_CELL * len(cells))
    pattern = from_cells(cells, rule).with_generation(parity)
    cycle = own_cycle(pattern, leap, most)
    if cycle and cycle.period * len(cells) <= MAX_CELLS:
        return Orbit(cells, rule, parity, cycle)
    return None


class _Answers(dict[object, Orbit | None]):
    """Answers by question. All are forgotten together when they outgrow their share."""

    _size = 0

    def keep(self, question: object, orbit: Orbit | None, size: int) -> None:
        if size < _LARGEST_REMEMBERED:
            if self._size > _REMEMBERED_SHARE * (budget.megabytes << 20):
                self.clear()
                self._size = 0
            self[question] = orbit
            self._size += size


_answers = _Answers()
