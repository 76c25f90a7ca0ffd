"""Finding when a pattern repeats. It all works on the tree: no list of cells is made."""

from collections.abc import Callable, Iterator
from math import gcd
from typing import Literal, NamedTuple

import numpy as np

from life_engine.analysis.edges import gathered, slides
from life_engine.analysis.moves import at_origin, box_of, moved
from life_engine.analysis.scope import has_triangles
from life_engine.geometry import wrap
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.rules.grid import TORUS


class Cycle(NamedTuple):
    """After `period` generations the pattern is back, moved by (dx, dy)."""

    period: int
    dx: int = 0
    dy: int = 0

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def kind(self) -> Literal["still life", "oscillator", "spaceship"]:
        if self.moves:
            return "spaceship"
        return "still life" if self.period == 1 else "oscillator"

    @property
    def velocity(self) -> "Cycle":
        """In lowest terms, so that equal velocities compare equal."""
        return self.divided(gcd(*self))

    def divided(self, divisor: int) -> "Cycle":
        return Cycle(*(number // divisor for number in self))


class Recurrence(NamedTuple):
    """A generation of a pattern from which it is known to go round its cycle."""

    pattern: Pattern
    cycle: Cycle


def repeats(pattern: Pattern, cycle: Cycle) -> bool:
    """Whether the live cells do. Markers may take a period longer."""
    return pattern.advance(cycle.period).alive() == moved(pattern.alive(), cycle.dx, cycle.dy)


def phases(pattern: Pattern, count: int) -> Iterator[Pattern]:
    """The pattern's first `count` generations."""
    yield pattern
    for _ in range(count - 1):
        report()
        pattern = pattern.advance(1)
        yield pattern


def prime_factors(number: int) -> Iterator[int]:
    """In order, each as often as it divides the number."""
    factor = 2
    while number > 1:
        if number % factor:
            factor = factor + 1 if factor * factor < number else number
        else:
            number //= factor
            yield factor


def shortest(cycle: Cycle, holds: Callable[[Cycle], bool]) -> Cycle:
    """The least fraction of a true cycle that `holds` too."""
    needed = 1
    for factor in prime_factors(gcd(*cycle)):
        if factor != needed and holds(cycle.divided(factor)):
            cycle = cycle.divided(factor)
        else:
            needed = factor
    return cycle


class _Album:
    """Snapshots, looked up by shape wherever they lie.

    Only snapshots that agree in population are measured, and only those that also agree in size
    are moved to a common corner, which is slow, and compared.
    """

    def __init__(self) -> None:
        self._unmeasured: dict[int, list[Pattern]] = {}
        self._unmoved: dict[tuple[int, ...], list[Pattern]] = {}
        self._by_shape: dict[Pattern, list[Pattern]] = {}

    @staticmethod
    def _outline(pattern: Pattern) -> tuple[int, ...]:
        return pattern.population, *box_of(pattern)[2:]

    def add(self, pattern: Pattern) -> None:
        self._unmeasured.setdefault(pattern.population, []).append(pattern)

    def match(self, pattern: Pattern) -> Recurrence | None:
        as_many = self._unmeasured.get(pattern.population)
        if as_many is None:
            return None
        for each in as_many:
            self._unmoved.setdefault(self._outline(each), []).append(each)
        as_many.clear()
        alike = self._unmoved.get(self._outline(pattern))
        if alike is None:
            return None
        while alike:
            self._by_shape.setdefault(at_origin(alike[-1]), []).append(alike.pop())
        grid = pattern.rule.grid
        for earlier in self._by_shape.get(at_origin(pattern), ()):
            corners = np.array([box_of(earlier)[:2], box_of(pattern)[:2]])
            if grid and grid.topology == TORUS:
                corners = gathered(corners, grid)  # It has gone the short way round.
            dx, dy = map(wrap, (corners[1] - corners[0]).tolist())
            if slides(grid, dx, dy) and not (has_triangles(pattern.rule) and (dx + dy) % 2):
                return Recurrence(earlier, Cycle(pattern.generation - earlier.generation, dx, dy))
        return None


def find_cycle(start: Pattern, leap: int, max_population: int) -> Recurrence | None:
    """Find any period up to leap^2 that the pattern has now, or perhaps one that it falls into.

    It keeps `leap` successive generations, then takes `leap` steps of `leap` generations,
    one of which must land on a kept shape. The result holds `start` itself if that is periodic.
    """
    album = _Album()
    for latest in phases(start, leap):
        if latest.population > max_population:
            return None
        if found := album.match(latest):
            return _from_start(start, latest, found) if start.rule.grid else found
        album.add(latest)
    for _ in range(leap):
        report()
        previous, latest = latest, latest.advance(leap)
        if latest.population > max_population:
            return None
        if found := album.match(latest):
            return _from_start(start, previous, found)
    return None


def growth_limit(population: int) -> int:
    """A fragment of something else often explodes, and need not be followed past so many cells."""
    return 4 * population + 2000


def own_cycle(pattern: Pattern, leap: int, max_population: int = 0) -> Cycle | None:
    """The cycle of a pattern that is periodic now, with a period of up to leap^2."""
    found = find_cycle(pattern, leap, max_population or growth_limit(pattern.population))
    return found.cycle if found and found.pattern is pattern else None


def _from_start(start: Pattern, shortcut: Pattern, found: Recurrence) -> Recurrence:
    """Move a recurrence back to `start` if it holds there, and make sure that it is the shortest.

    `shortcut` is a later generation of `start`, which may save running a whole period again.
    """
    pattern, cycle = found
    due = start.generation + cycle.period
    nearest = shortcut if shortcut.generation <= due else start
    if nearest.advance(due - nearest.generation) == moved(start, cycle.dx, cycle.dy):
        pattern = start
    # The search can overlook a repeat of a shape that came late, or that lay across a join.
    if pattern is not start or start.rule.grid:
        cycle = shortest(cycle, lambda shorter: repeats(pattern, shorter))
    return Recurrence(pattern, cycle)
