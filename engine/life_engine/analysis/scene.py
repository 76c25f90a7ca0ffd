"""The surroundings of a picked cell, and the sets of cells in them that may be its object."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import (
    Cells,
    clusters,
    distinct,
    flattened,
    from_keys,
    keys,
    listed,
    wrapped,
)
from life_engine.analysis.cycles import own_cycle
from life_engine.analysis.edges import images, replicas
from life_engine.analysis.errors import LimitError
from life_engine.analysis.identity import Identity
from life_engine.analysis.orbits import find_orbit, shape_of
from life_engine.analysis.room import hold
from life_engine.analysis.scope import has_objects, near, plane_rule, why_no_objects
from life_engine.analysis.splitting import Lineage
from life_engine.building import from_cells
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.rules import Grid

Subset = NDArray[np.bool_]

# An object must lie within this many cells of the place picked.
MAX_RADIUS = 512
FIRST_RADIUS = 64
MAX_GROUP = 4000
LEAP = 16
MAX_PERIOD = LEAP**2

_GAPS = (4, 8, 16, 32)
_ASH_PERIOD = 6
_BYTES_A_CELL = 120


class Found(NamedTuple):
    """An object, in its scene's coordinates."""

    cells: Pattern
    identity: Identity


def around(mask: Pattern, grid: Grid | None, place: Cells, radius: int) -> Cells:
    """The cells within `radius` of a place, relative to it, seen across any joins."""

    def close_to(centre: Cells) -> Cells:
        x, y = centre.tolist()
        square = mask.crop(Rect(x, y, 1, 1).grow(radius))
        return wrapped(listed(square)) if square else np.empty((0, 2), np.int64)

    cells = [close_to(place)]
    for replica in replicas(grid):
        assert grid is not None
        cells.append(images(close_to(replica.source(place)), replica, grid))
    return from_keys(distinct(keys(np.concatenate(cells) - place)))


def unfolded(pattern: Pattern, place: Cells, radius: int) -> Pattern:
    """All that is `around` a place, in its states, off any grid and with the place at (0, 0)."""
    x, y = place.tolist()
    planes = [
        from_cells(around(each, pattern.rule.grid, place, radius))
        if replicas(pattern.rule.grid)
        else each.crop(Rect(x, y, 1, 1).grow(radius)).shift(-x, -y)
        for each in pattern.planes()
    ]
    rule = plane_rule(pattern.rule, x, y)
    return Pattern.from_planes(planes, rule).with_generation(pattern.generation)


class Scene:
    """The cells around a live cell, which is put at (0, 0). Its whole cluster is among them."""

    def __init__(self, pattern: Pattern, place: Cells, radius: int = FIRST_RADIUS) -> None:
        self._whole, self._place, self._gap = pattern, place, near(pattern.rule)
        while True:
            self.radius, self._edge = radius, radius - self._gap
            self.pattern = unfolded(pattern, place, radius)
            hold(self, _BYTES_A_CELL * self.pattern.population)
            self.cells = flattened(self.pattern.cells())
            self._clusters = clusters(self.cells, self._gap)
            self._origin = int(np.flatnonzero(~self.cells.any(axis=1))[0])
            self.own: Subset = self._clusters == self._clusters[self._origin]
            extent = self.extent(self.own)
            if extent <= min(radius // 4, self._edge):
                return
            if radius == MAX_RADIUS:
                if extent <= self._edge:
                    return
                raise LimitError(f"the object here reaches more than {self._edge} cells away")
            radius *= 2

    def widened(self) -> "Scene":
        return Scene(self._whole, self._place, 2 * self.radius)

    def with_margin(self, margin: int) -> Pattern:
        return unfolded(self._whole, self._place, self.radius + margin)

    @property
    def is_ash(self) -> bool:
        """Whether it only stands, blinks or pulsates, wherever its cut edge cannot be felt."""
        if (radius := self.radius - _ASH_PERIOD * self.pattern.rule.reach) < self.radius // 2:
            return False
        middle = Rect(0, 0, 1, 1).grow(radius)
        return self.pattern.advance(_ASH_PERIOD).crop(middle) == self.pattern.crop(middle)

    def extent(self, chosen: Subset) -> int:
        return int(np.abs(self.cells[chosen]).max())

    def is_modest(self, chosen: Subset) -> bool:
        """Whether the cells are few, and clear of the edge of what has been read."""
        return bool(chosen.sum() <= MAX_GROUP and self.extent(chosen) <= self._edge)

    def part(self, chosen: Subset) -> Pattern:
        return self.pattern.masked(from_cells(self.cells[chosen]))

    def subset(self, part: Pattern) -> Subset:
        return np.isin(keys(self.cells), keys(part.cells()))

    def neighbourhoods(self) -> Iterator[Subset]:
        """The origin's cluster, and then more and more of those around it."""
        chosen = self.own
        yield chosen
        for gap in _GAPS:
            margin = gap * self.pattern.rule.reach
            low, high = self.cells[chosen].min(axis=0), self.cells[chosen].max(axis=0)
            close = ((self.cells >= low - margin) & (self.cells <= high + margin)).all(axis=1)
            wider = self.whole_clusters(close)
            if not self.is_modest(wider):
                break
            if wider.sum() > chosen.sum():
                yield wider
            chosen = wider

    def entangled(self, *horizons: int, lasting: bool = False) -> Iterator[Subset]:
        """The cells whose fate is bound up with the origin's within each number of generations.

        With `lasting`, an origin that leaves no descendants gives way to the nearest that does.
        """
        if self.own.sum() > MAX_GROUP or not has_objects(self.pattern.rule):
            return
        lineage, age = Lineage(self.cells, self.pattern.rule, self.pattern.generation), 0
        for horizon in horizons:
            parts, age = lineage.run(horizon - age).parts(), horizon
            survivors = np.flatnonzero(np.isin(parts, lineage.latest_parts())) if lasting else ()
            seed = self._origin
            if len(survivors):
                seed = survivors[np.argmin((self.cells[survivors] ** 2).sum(axis=1))]
            yield parts == parts[seed]

    def whole_clusters(self, chosen: Subset) -> Subset:
        return np.isin(self._clusters, self._clusters[chosen])

    def periodic(self, chosen: Subset) -> Found | None:
        """The independent part that holds the origin, if the chosen cells are periodic."""
        rule, generation, cells = self.pattern.rule, self.pattern.generation, self.cells[chosen]
        if not has_objects(rule):
            if not (cycle := own_cycle(part := self.part(chosen), LEAP)):
                return None
            return Found(part, Identity.of_cycle(cycle, part).noting(why_no_objects(rule)))
        if not (orbit := find_orbit(shape_of(cells), rule, generation, LEAP)):
            return None
        corner = cells.min(axis=0)
        while len(orbit.parts) > 1:
            own = next(part for part in orbit.parts if (part == -corner).all(axis=1).any())
            orbit, corner = orbit.orbit_of(own), corner + own.min(axis=0)
        part = from_cells(orbit.phases[0] + corner, rule).with_generation(generation)
        identity = Identity.of_cycle(orbit.cycle, part)
        return Found(part, replace(identity, apgcode=orbit.apgcode, census=orbit.census.copy()))
