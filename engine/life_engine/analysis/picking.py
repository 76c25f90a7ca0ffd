"""Picking the object at a cell. Only its surroundings are read, so the field may be any size."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from life_engine.analysis.cells import Cells, by_label, clusters, listed
from life_engine.analysis.cycles import Cycle, find_cycle, growth_limit, holds_cells, own_cycle
from life_engine.analysis.errors import LimitError
from life_engine.analysis.identify import identity_of_law, refined
from life_engine.analysis.identity import Identity
from life_engine.analysis.laws import find_law
from life_engine.analysis.orbits import find_orbit, shape_of
from life_engine.analysis.oscillation import with_figures
from life_engine.analysis.patience import Patience
from life_engine.analysis.picked import PickedObject, placed
from life_engine.analysis.scene import MAX_GROUP, MAX_RADIUS, Scene, Subset, around, unfolded
from life_engine.analysis.sources import is_steady
from life_engine.analysis.terms import has_objects, near, why_no_objects
from life_engine.arguments import whole
from life_engine.building import from_cells
from life_engine.errors import MemoryBudgetError, PatternError
from life_engine.geometry import wrap
from life_engine.pattern import Pattern
from life_engine.progress import report

_LEAP = 16
_MAX_PERIOD = _LEAP**2
# The parts of a machine are those that act on each other within so many generations.
_HORIZONS = (32, 64, 128, _MAX_PERIOD)
_MACHINE_SECONDS = 2.0
_GLANCE, _RECOVERY = 5, 32  # generations
_AGES = (_MAX_PERIOD, 2048, 4096)


class _Found(NamedTuple):
    """An object, in the scene's coordinates."""

    cells: Pattern
    identity: Identity


def pick(pattern: Pattern, x: int, y: int, reach: int = 3) -> PickedObject | None:
    """The whole object with the live cell nearest to (x, y), or None if none is within `reach`.

    It is identified as it would behave alone. Raises LimitError if it is too large to pick.
    """
    if not 0 <= whole(reach, "the reach") <= MAX_RADIUS:
        raise PatternError(f"the reach must be from 0 to {MAX_RADIUS} cells: {reach}")
    place, live = np.array([wrap(whole(x, "x")), wrap(whole(y, "y"))]), pattern.alive()
    nearby = around(live, pattern.rule.grid, place, reach)
    if not len(nearby):
        return None
    place += nearby[np.argmin((nearby**2).sum(axis=1))]
    cells, identity = _find(live, place)
    if pattern.rule.has_markers:
        assert cells.bounds
        cells = unfolded(pattern, place, max(cells.bounds[2:])).masked(cells)
    alone = cells.shift(*place.tolist())
    if identity.repeats:
        identity = refined(identity, lambda known: with_figures(known, alone.alive()))
    return PickedObject(replace(identity, rule=pattern.rule), placed(alone, pattern.rule), alone)


def _find(pattern: Pattern, place: Cells) -> _Found:
    scene = Scene(pattern, place)
    # A ship may be slipping past something, near enough to be in its cluster.
    likely = chain(scene.neighbourhoods(), filter(scene.is_modest, scene.entangled(4)))
    found = next(filter(None, (_periodic(scene, chosen) for chosen in likely)), None)
    if found and not _is_catalyst(found.cells, scene.pattern):
        return found
    with Patience(_MACHINE_SECONDS), suppress(MemoryBudgetError):
        choices = _machines(scene, pattern, place)
        for wider, chosen in choices:
            machine = _shuttle(wider, chosen) or _source(wider, chosen)
            if machine and (0, 0) in machine.cells and (not found or _keeps(machine, found)):
                found = machine  # in case patience runs out
                return _larger_source(machine, wider, choices) or machine
    if found:
        return found
    touched = map(scene.whole_clusters, scene.entangled(_HORIZONS[0]))
    why = f"it does not repeat within {_MAX_PERIOD} generations"
    return _Found(
        scene.part(next(filter(scene.is_modest, touched), scene.own)),
        Identity("unknown", pattern.rule, limit_reached=why),
    )


def _periodic(scene: Scene, chosen: Subset) -> _Found | None:
    """The independent part that holds the origin, if the chosen cells are periodic."""
    rule, generation, cells = scene.pattern.rule, scene.pattern.generation, scene.cells[chosen]
    if not has_objects(rule):
        if not (cycle := own_cycle(part := scene.part(chosen), _LEAP)):
            return None
        return _Found(part, Identity.of_cycle(cycle, part).noting(why_no_objects(rule)))
    if not (orbit := find_orbit(shape_of(cells), rule, generation, _LEAP)):
        return None
    corner = cells.min(axis=0)
    while len(orbit.parts) > 1:
        own = next(part for part in orbit.parts if (part == -corner).all(axis=1).any())
        orbit, corner = orbit.orbit_of(own), corner + own.min(axis=0)
    part = from_cells(orbit.phases[0] + corner, rule).with_generation(generation)
    identity = Identity.of_cycle(orbit.cycle, part)
    return _Found(part, replace(identity, apgcode=orbit.apgcode, census=orbit.census.copy()))


def _is_catalyst(part: Pattern, scene: Pattern) -> bool:
    """Whether the part soon acts on the rest of the scene, and lives through it."""
    states, acted_at = (part, scene - part, scene), None
    for time in range(_GLANCE, _MAX_PERIOD + _RECOVERY, _GLANCE) if states[1] else ():
        report()
        alone, rest, together = (each.advance(_GLANCE) for each in states)
        states = alone, rest, together
        if acted_at is None and together - alone != rest - alone:
            acted_at = time
        if acted_at and time >= acted_at + 3 * _GLANCE and holds_cells(together, alone):
            return True
    return False


def _larger_source(
    part: _Found, scene: Scene, choices: Iterator[tuple[Scene, Subset]]
) -> _Found | None:
    """One gun may be half of another, whose stream it thins out."""
    if not part.identity.emits:
        return None
    states = part.cells, scene.pattern - part.cells, scene.pattern
    alone, rest, together = (each.advance(_MAX_PERIOD) for each in states)
    for wider, chosen in choices if together != alone | rest else ():
        if wider is not scene:
            break
        source = _source(scene, chosen)
        if not (source and holds_cells(source.cells, part.cells)):
            continue
        if is_steady(source.cells, _late(source.identity.cycle)):
            return source
    return None


def _machines(scene: Scene, pattern: Pattern, place: Cells) -> Iterator[tuple[Scene, Subset]]:
    """Ever larger sets of cells that may be a shuttle, gun, puffer or rake."""
    if not has_objects(pattern.rule):
        yield from ((scene, chosen) for chosen in scene.neighbourhoods())
        return
    tried = set()
    while len(scene.cells) <= 2 * MAX_GROUP:
        for chosen in scene.entangled(*_HORIZONS, lasting=True):
            if scene.is_modest(chosen) and (shape := scene.cells[chosen].tobytes()) not in tried:
                tried.add(shape)
                yield scene, chosen
            if scene.extent(chosen) > scene.radius * 3 // 4 and scene.radius < MAX_RADIUS:
                scene = Scene(pattern, place, 2 * scene.radius)
                break
        else:
            return


def _shuttle(scene: Scene, chosen: Subset) -> _Found | None:
    """The chosen cells as something periodic, with the sparks that it has thrown off."""
    cells = scene.part(chosen)
    if not (found := find_cycle(cells, _LEAP, growth_limit(cells.population))):
        return None
    period, dx, dy = found.cycle
    laps = -((cells.generation - found.pattern.generation) // period)
    whole_phase = cells.advance(laps * period).shift(-laps * dx, -laps * dy)
    if not (holds_cells(whole_phase, cells) and holds_cells(scene.pattern, whole_phase)):
        return None
    return _periodic(scene, scene.subset(whole_phase)) if (0, 0) in whole_phase else None


def _with_sparks(scene: Scene, cells: Pattern, cycle: Cycle) -> Pattern:
    """An engine, and what it has just thrown off that has yet to die or to become an object."""
    thrown = scene.pattern.masked(cells.advance(cycle.period).shift(-cycle.dx, -cycle.dy)) - cells
    if thrown:
        places = listed(thrown)
        for cluster in by_label(places, clusters(places, near(cells.rule))):
            if not own_cycle(spark := thrown.masked(from_cells(cluster)), _LEAP):
                cells |= spark
    return cells


def _source(scene: Scene, chosen: Subset) -> _Found | None:
    """The chosen cells as a gun, puffer or rake, if that is what they become."""
    later = cells = scene.part(chosen)
    for age in _AGES:
        earlier, later = later, later.advance(cells.generation + age - later.generation)
        if later.population > 4 * cells.population + 8 * age:
            return None
    if later.population == earlier.population or not later:
        return None
    with suppress(LimitError):
        law = find_law(later, cells.generation, 1, _MACHINE_SECONDS)
        if law and (identity := identity_of_law(law, cells)).emits:
            return _Found(_with_sparks(scene, cells, identity.cycle), identity)
    return None


def _keeps(machine: _Found, part: _Found) -> bool:
    """Whether a periodic object is a lasting part of a machine, not its fuel or its signal."""
    is_alongside = machine.identity.cycle.velocity == part.identity.cycle.velocity
    if machine.cells == part.cells or not is_alongside:
        return False
    late = _late(machine.identity.cycle).period
    return holds_cells(machine.cells.advance(late), part.cells.advance(late))


def _late(cycle: Cycle) -> Cycle:
    """Enough laps for a machine to have used up whatever it is going to."""
    laps = 2 * _MAX_PERIOD // cycle.period + 1
    return Cycle(*(laps * each for each in cycle))
