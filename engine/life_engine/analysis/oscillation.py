"""Heat, volatility, mod and each cell's period. All but hexagonal turns work on the tree."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, reduce
from operator import or_

from life_engine.analysis.cycles import Cycle, phases, prime_factors
from life_engine.analysis.identity import Identity
from life_engine.analysis.moves import at_origin, turns
from life_engine.analysis.orbits import MAX_PERIOD
from life_engine.analysis.scope import has_triangles
from life_engine.building import empty
from life_engine.pattern import Pattern
from life_engine.progress import report

# The work is about the period times the pattern's distinct leaves.
MAX_LEAVES = 1 << 20

_SMALL = 256  # cells
# A turn or a flip is undone by doing it so many times.
_ORDERS = (6, 4, 3, 2)


def with_figures(identity: Identity, pattern: Pattern) -> Identity:
    """The identity of a periodic pattern, with what one period of it shows."""
    cycle = identity.cycle
    if cycle.period > MAX_PERIOD:
        return identity.noting(f"heat and mod are not worked out for a period above {MAX_PERIOD}")
    if cycle.period > 1 and _is_too_large(pattern, cycle.period):
        return identity.noting("it is too large for its heat and mod to be worked out")
    frames = [phase.alive() for phase in phases(pattern, cycle.period + 1)]
    populations = [frame.population for frame in frames]
    changes = list(_changes(frames, 1))
    identity = replace(
        identity,
        heat=sum(change.population for change in changes) / cycle.period,
        mod=_mod(frames, cycle),
        min_population=min(populations),
        max_population=max(populations),
    )
    if cycle.moves:
        return identity
    rotor = _union(changes)
    restless = _rotor_by_period(frames[:-1], rotor) if rotor else {}
    by_period = {1: frames[0].occupied() - rotor} | restless
    cell_periods = {period: cells for period, cells in sorted(by_period.items()) if cells}
    # Counted here, so that a window can draw them without waiting.
    total = sum(cells.population for cells in cell_periods.values() if cells.bounds)
    full = restless.get(cycle.period, empty())
    return replace(
        identity,
        volatility=rotor.population / total,
        strict_volatility=full.population / total,
        cell_periods=cell_periods,
    )


def _is_too_large(pattern: Pattern, period: int) -> bool:
    if pattern.population * period <= MAX_LEAVES:
        return False
    return len(pattern.occupied().to_tree().leaves) * period > MAX_LEAVES


def _union(masks: Iterable[Pattern]) -> Pattern:
    return reduce(or_, masks, empty())


def _changes(frames: list[Pattern], apart: int) -> Iterator[Pattern]:
    for earlier, later in zip(frames, frames[apart:], strict=False):
        report()
        yield earlier.differences(later)


def _rotor_by_period(frames: list[Pattern], rotor: Pattern) -> dict[int, Pattern]:
    """A cell's period loses a prime factor for as long as the cell repeats without it."""
    groups, period = {len(frames): rotor}, len(frames)
    factors = list(prime_factors(period))
    for place, prime in enumerate(factors):
        shorter = period // prime ** factors[: place + 1].count(prime)
        if shorter == 1:
            break
        restless = _union(_changes(frames, shorter))
        split: dict[int, Pattern] = {}
        for own, cells in groups.items():
            for each, part in ((own, cells & restless), (own // prime, cells - restless)):
                if part:
                    split[each] = split.get(each, part) | part
        groups = split
    return groups


def _mod(frames: list[Pattern], cycle: Cycle) -> int | None:
    """After how many generations it is back in any orientation."""
    first = frames[0]
    times = [cycle.period // order for order in _ORDERS if cycle.period % order == 0]
    alike = [
        time
        for time in times
        if time % first.rule.background_period == 0 and frames[time].population == first.population
    ]
    if not alike:
        return cycle.period
    if has_triangles(first.rule):
        return None
    if first.rule.grid and not all(_is_clear_of_edges(frames[time]) for time in (0, *alike)):
        return None
    shapes = (_remembered_shapes if first.population <= _SMALL else _shapes)(at_origin(first))
    return next((time for time in alike if at_origin(frames[time]) in shapes), cycle.period)


def _is_clear_of_edges(pattern: Pattern) -> bool:
    assert pattern.rule.grid and pattern.bounds
    return pattern.rule.grid.holds(pattern.bounds.grow(1))


def _shapes(shape: Pattern) -> set[Pattern]:
    return set(map(at_origin, turns(shape)))


_remembered_shapes = lru_cache(maxsize=256)(_shapes)
