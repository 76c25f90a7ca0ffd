"""Picking the object at a cell. Only its surroundings are read, so the field may be any size."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import NEAR, Cells, clusters, distinct, flattened, from_keys, keys
from life_engine.analysis.edges import copies, folded
from life_engine.analysis.errors import LimitError
from life_engine.analysis.identity import Identity
from life_engine.analysis.orbits import Orbit, find_orbit, shape_of
from life_engine.analysis.splitting import Lineage
from life_engine.building import from_cells
from life_engine.errors import PatternError
from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect, wrap
from life_engine.pattern import Pattern, whole
from life_engine.rules import Rule
from life_engine.rules.grid import TORUS

Choice = NDArray[np.bool_]

# An object must lie within this many cells of the place picked.
MAX_RADIUS = 512

_FIRST_RADIUS = 64
_GAPS = (4, 8, 16, 32)
_STRIDE = 16
# What is not periodic is taken with all that it touches in this many generations.
_HORIZON = 32
_MAX_GROUP = 4000


@dataclass(frozen=True)
class PickedObject:
    """An object in its place. Where it lies across a grid's join, `_cells` is in one piece."""

    identity: Identity
    pattern: Pattern
    _cells: Cells = field(repr=False, compare=False)

    def stepped(self, generations: int) -> "PickedObject":
        """The object as it is, or was, that many generations away, to put in the field now."""
        rule, generation = self.pattern.rule, self.pattern.generation
        period, dx, dy = self.identity.period, self.identity.dx or 0, self.identity.dy or 0
        if whole(generations, "the number of generations") % len(rule.phases):
            raise PatternError("under a flashing rule, an object moves two generations at a time")
        if period is None and generations < 0:
            raise PatternError("only an object with a period can be moved back in time")
        laps, rest = divmod(int(generations), period) if period else (0, generations)
        alone = from_cells(self._cells, rule.unbounded()).with_generation(generation)
        cells = alone.advance(rest).shift(laps * dx, laps * dy).cells()
        return replace(self, pattern=_placed(cells, rule, generation), _cells=cells)

    def centre_at(self, generation: int) -> tuple[float, float]:
        """Where its middle is at that generation if nothing disturbs it, gliding evenly."""
        period, grid = self.identity.period or 1, self.pattern.rule.grid
        x, y, width, height = Rect(-HALF_FIELD, -HALF_FIELD, FIELD_SIDE, FIELD_SIDE)
        if grid and grid.topology == TORUS:
            x, y, width, height = grid.rect
        cells = flattened(self._cells) if len(self._cells) else np.zeros((1, 2), np.int64)
        middle_x, middle_y = ((cells.min(axis=0) + cells.max(axis=0) + 1) / 2).tolist()

        def glide(middle: float, step: int | None, low: int, side: int) -> float:
            # Whole laps go first, in exact integers.
            travel = (step or 0) * (generation - self.pattern.generation) % (side * period)
            return (middle + travel / period - low) % side + low

        return (
            glide(middle_x, self.identity.dx, x, width),
            glide(middle_y, self.identity.dy, y, height),
        )


def pick(pattern: Pattern, x: int, y: int, reach: int = 3) -> PickedObject | None:
    """The whole object with the live cell nearest to (x, y), or None if none is within `reach`.

    It is identified as it would behave alone. Raises LimitError if it is too large to pick.
    """
    if not 0 <= whole(reach, "the reach") <= MAX_RADIUS:
        raise PatternError(f"the reach must be from 0 to {MAX_RADIUS} cells: {reach}")
    place = np.array([wrap(whole(x, "x")), wrap(whole(y, "y"))])
    nearby = _around(pattern, place, reach)
    if not len(nearby):
        return None
    place += nearby[np.argmin((nearby**2).sum(axis=1))]
    rule, generation = pattern.rule, pattern.generation
    scene = _Scene(pattern, place)
    for group in scene.candidates():
        if orbit := find_orbit(shape_of(group), rule.unbounded(), generation, _STRIDE):
            cells, identity = _object_at_origin(orbit, group.min(axis=0), pattern)
            break
    else:
        cells = scene.entangled(_HORIZON, whole_clusters=True)
        why = f"it does not repeat within {_STRIDE**2} generations"
        identity = Identity("unknown", rule, limit_reached=why)
    return PickedObject(identity, _placed(cells + place, rule, generation), cells + place)


def _object_at_origin(orbit: Orbit, corner: Cells, pattern: Pattern) -> tuple[Cells, Identity]:
    """The independent part that holds (0, 0), of an orbit whose box starts at `corner`."""
    while len(orbit.parts) > 1:
        part = next(part for part in orbit.parts if (part == -corner).all(axis=1).any())
        orbit, corner = orbit.orbit_of(part), corner + part.min(axis=0)
    identity = Identity(
        orbit.cycle.kind,
        pattern.rule,
        *orbit.cycle,
        apgcode=orbit.apgcode,
        settles_at=pattern.generation,
        census=orbit.census.copy(),
    )
    return orbit.phases[0] + corner, identity


def _placed(cells: Cells, rule: Rule, generation: int) -> Pattern:
    on_grid = folded(cells, rule.grid) if rule.grid else cells
    return from_cells(on_grid, rule).with_generation(generation)


def _around(pattern: Pattern, place: Cells, radius: int) -> Cells:
    """The live cells within `radius` of a place, relative to it, seen across any joins."""

    def near(centre: Cells) -> Cells:
        x, y = centre.tolist()
        return pattern.crop(Rect(x, y, 1, 1).grow(radius)).cells()

    cells = [near(place)]
    for copy in copies(grid := pattern.rule.grid):
        assert grid is not None
        sources = near(copy.source(place))
        images = copy.image(sources)
        # Copies disagree around the corners of a sphere or a cross-surface; folding decides.
        cells.append(images[keys(folded(images, grid)) == keys(sources)])
    return from_keys(distinct(keys(np.concatenate(cells) - place)))


class _Scene:
    """The cells around a live cell, which is put at (0, 0)."""

    def __init__(self, pattern: Pattern, place: Cells) -> None:
        self._rule, self._generation = pattern.rule.unbounded(), pattern.generation
        radius = _FIRST_RADIUS
        while True:
            self._cells = flattened(_around(pattern, place, radius))
            self._clusters = clusters(self._cells)
            self._origin = int(np.flatnonzero(~self._cells.any(axis=1))[0])
            self._own: Choice = self._clusters == self._clusters[self._origin]
            self._edge = radius - NEAR
            extent = np.abs(self._cells[self._own]).max()
            if extent <= radius // 4 or (radius == MAX_RADIUS and extent <= self._edge):
                return
            if radius == MAX_RADIUS:
                raise LimitError(f"the object here reaches more than {self._edge} cells away")
            radius *= 2

    def candidates(self) -> Iterator[Cells]:
        """Sets of cells that may be periodic and hold the origin, the likeliest first."""
        chosen = self._own
        yield self._cells[chosen]
        for gap in _GAPS:
            low, high = self._cells[chosen].min(axis=0), self._cells[chosen].max(axis=0)
            close = ((self._cells >= low - gap) & (self._cells <= high + gap)).all(axis=1)
            wider = self._whole_clusters(close)
            if not self._is_modest(wider):
                break
            if wider.sum() > chosen.sum():
                yield self._cells[wider]
            chosen = wider
        # A ship may be slipping past something, near enough to be in its cluster.
        yield self.entangled(4, whole_clusters=False)

    def entangled(self, generations: int, whole_clusters: bool) -> Cells:
        """The cells whose fate is soon bound up with the origin's, or in a crowd, its cluster."""
        if self._own.sum() > _MAX_GROUP:
            return self._cells[self._own]
        parts = Lineage(self._cells, self._rule, self._generation).run(generations).parts()
        chosen: Choice = parts == parts[self._origin]
        if whole_clusters:
            chosen = self._whole_clusters(chosen)
        return self._cells[chosen if self._is_modest(chosen) else self._own]

    def _whole_clusters(self, chosen: Choice) -> Choice:
        return np.isin(self._clusters, self._clusters[chosen])

    def _is_modest(self, chosen: Choice) -> bool:
        """Whether the cells are few, and clear of the edge of what has been read."""
        return bool(chosen.sum() <= _MAX_GROUP and np.abs(self._cells[chosen]).max() <= self._edge)
