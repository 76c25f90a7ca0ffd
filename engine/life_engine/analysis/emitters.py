"""Guns, puffers and rakes: the engine behind a linear law, and what it emits.

An engine is a set of cells that, run alone, comes back moved and has added some periodic objects.
It is accepted only if those objects account for the whole of the law.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from life_engine.analysis.ash import Ash
from life_engine.analysis.cells import Boxes, by_label, clusters, keys, listed, sorted_by_shape
from life_engine.analysis.cycles import Cycle, own_cycle, phases, shortest
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.guns import gun_name
from life_engine.analysis.identity import Emission
from life_engine.analysis.laws import Law
from life_engine.analysis.moves import holds_cells
from life_engine.analysis.patience import Patience
from life_engine.analysis.room import hold
from life_engine.analysis.scope import has_objects, near
from life_engine.building import from_cells
from life_engine.pattern import Pattern
from life_engine.progress import report

MAX_CELLS = 1 << 21

# The population's period may be this many times too short, for an engine that turns or flips.
_TURNS = 12
_LEAST_PERIODS = 32
# How much of its trail an engine is given. A cut may tear an object, so several are tried.
_MARGINS = (48, 141, 400, 1100, 3001, 1 << 33)
_LEAP = 16
_BYTES_A_CELL = 200
_SECONDS = 10.0


class Emitter(NamedTuple):
    cycle: Cycle
    emits: tuple[Emission, ...]
    name: str = ""

    @property
    def kind(self) -> Literal["gun", "puffer", "rake"]:
        if not self.cycle.moves:
            return "gun"
        return "rake" if all(emission.speed for emission in self.emits) else "puffer"


class _Clusters:
    """A pattern's clusters, with the places of those of each shape."""

    def __init__(self, pattern: Pattern) -> None:
        hold(self, _BYTES_A_CELL * pattern.population)
        self.cells = listed(pattern)
        self.labels = np.unique(clusters(self.cells, near(pattern.rule)), return_inverse=True)[1]
        self.boxes, shapes, species = sorted_by_shape(self.cells, self.labels)
        self.by_shape: dict[bytes, Boxes] = dict(
            zip(shapes, by_label(self.boxes, species), strict=True)
        )


def find_emitter(law: Law, born: int) -> Emitter | None:
    """The one engine, or convoy of engines, that makes a pattern obey a linear law."""
    if law.degree != 1:
        return None
    with Patience(_SECONDS):
        period = _population_period(law)
        wait = max(law.first.generation - born, _LEAST_PERIODS * period)
        if law.first.population + law.coefficient * (wait + _TURNS * period) > MAX_CELLS:
            return None
        early = law.first.advance(wait)
        for engine, cycle in _engines(early, _TURNS * period):
            if emitter := _emitter(engine, cycle, law.coefficient):
                return emitter if cycle.moves else _named(emitter, early)
    return None


def _named(gun: Emitter, running: Pattern) -> Emitter:
    return gun._replace(name=gun_name(running, gun.cycle.period))


def _population_period(law: Law) -> int:
    def holds(cycle: Cycle) -> bool:
        pattern = law.first
        for phase in range(3):
            gain = law.coefficients[phase % len(law.coefficients)] * cycle.period
            later = pattern
            for laps in (1, 2):
                if gain.denominator > 1:
                    return False
                later = later.advance(cycle.period)
                if later.population != pattern.population + laps * gain:
                    return False
            pattern = pattern.advance(1)
        return True

    return shortest(Cycle(law.period), holds).period


def _engines(early: Pattern, period: int) -> Iterator[tuple[Pattern, Cycle]]:
    """Likely engines, each with some of its trail, and a multiple of its cycle."""
    late = early.advance(period)
    before, after = _Clusters(early), _Clusters(late)
    # Shapes that have not become more common belong to engines, or were left from the start.
    convoys: dict[tuple[int, int], list[Boxes]] = defaultdict(list)
    for shape, boxes in before.by_shape.items():
        if len(later := after.by_shape.get(shape, boxes[:0])) == len(boxes):
            for box, (dx, dy) in zip(boxes, (later - boxes)[:, 0].tolist(), strict=True):
                convoys[dx, dy].append(box)
    tried = set()
    for margin in _MARGINS:
        for (dx, dy), members in convoys.items():
            report()
            if max(abs(dx), abs(dy)) > period * early.rule.reach:
                continue
            corners = np.concatenate(members)
            low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
            close = ((before.boxes >= low) & (before.boxes <= high)).all(axis=(1, 2))
            cells, labels = (each[close[before.labels]] for each in (before.cells, before.labels))
            gone = ~np.isin(keys(np.add(cells, (dx, dy))), keys(after.cells))
            engine = early.masked(from_cells(cells[~np.isin(labels, labels[gone])]))
            if engine and engine not in tried:
                tried.add(engine)
                yield engine, Cycle(period, dx, dy)


def is_steady(engine: Pattern, cycle: Cycle) -> bool:
    """Whether the cells are back after a cycle, and so is all that they have added by then."""
    if cycle.period % engine.rule.background_period:
        return False
    for _ in range(2):
        back, engine = engine.shift(cycle.dx, cycle.dy), engine.advance(cycle.period)
        if not holds_cells(engine, back):
            return False
    return True


def with_sparks(engine: Pattern, cycle: Cycle, among: Pattern | None = None) -> Pattern:
    """An engine, and what it has just thrown off that has yet to die or to become an object.

    If `among` is given, only its cells are added.
    """

    def thrown(laps: int) -> Pattern:
        later = engine.advance(laps * cycle.period).shift(-laps * cycle.dx, -laps * cycle.dy)
        return (later if among is None else among.masked(later)) - engine

    def choices() -> Iterator[Pattern]:
        # A spark may need a ship, or an older spark, in order to die without wrecking the engine.
        yield from (_less_leaving(engine, thrown(laps), cycle) for laps in (1, 2))
        yield from (engine | thrown(laps) for laps in (1, 2, 0))

    if not thrown(1):
        return engine
    return next((each for each in choices() if is_steady(each, cycle)), None) or next(choices())


def _less_leaving(engine: Pattern, thrown: Pattern, cycle: Cycle) -> Pattern:
    """The two together, less the periodic objects that get clear of the engine."""
    kept = engine | thrown
    later = kept.advance(cycle.period)
    for piece in _pieces(thrown) if thrown else ():
        own = own_cycle(piece, _LEAP)
        is_parting = own and own.velocity != cycle.velocity
        if is_parting and holds_cells(later, piece.advance(cycle.period)):
            kept -= piece
    return kept


def _pieces(pattern: Pattern) -> Iterator[Pattern]:
    cells = listed(pattern)
    for cluster in by_label(cells, clusters(cells, near(pattern.rule))):
        yield pattern.masked(from_cells(cluster))


def _emitter(engine: Pattern, cycle: Cycle, coefficient: Fraction) -> Emitter | None:
    if not is_steady(engine, cycle):
        return None
    cycle = shortest(cycle, partial(is_steady, engine))
    added = engine.advance(cycle.period) - engine.shift(cycle.dx, cycle.dy)
    if not added or not (objects := _objects(added)):
        return None
    counts, cells = objects
    if cells != coefficient * cycle.period:
        return None
    emits = [
        Emission.of(count, code, velocity, added.rule) for (code, velocity), count in counts.items()
    ]
    emits.sort(
        key=lambda each: (each.speed is None, -each.number, each.apgcode or "", each.velocity)
    )
    return Emitter(cycle, tuple(emits))


def _objects(added: Pattern) -> tuple[Counter[tuple[str | None, Cycle]], Fraction] | None:
    """Periodic objects counted by apgcode and velocity, and their mean population in all."""
    counts: Counter[tuple[str | None, Cycle]] = Counter()
    total = Fraction()
    if has_objects(added.rule):
        ash = take_apart(added, _LEAP, merge_meetings=True)
        if not isinstance(ash, Ash):
            return None
        for orbit, copies in ash.counts:
            total += Fraction(copies * sum(map(len, orbit.phases)), orbit.cycle.period)
            for code, count in orbit.census.items():
                counts[code, orbit.cycle.velocity] += copies * count
        return counts, total
    for alone in _pieces(added):
        if not (cycle := own_cycle(alone, _LEAP)):
            return None
        total += Fraction(
            sum(each.population for each in phases(alone, cycle.period)), cycle.period
        )
        counts[None, cycle.velocity] += 1
    return counts, total
