"""The two questions that users ask: what is this, and what does it leave?"""

from collections import Counter
from dataclasses import replace
from math import isqrt

from life_engine.analysis.apgcode import MAX_AREA, apgcode, shapeless_code
from life_engine.analysis.ash import Ash
from life_engine.analysis.bounded import census_on_grid, plane_orbit
from life_engine.analysis.cells import flattened
from life_engine.analysis.cycles import Cycle, phases
from life_engine.analysis.edges import slides
from life_engine.analysis.errors import LimitError
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.identity import Identity
from life_engine.analysis.orbits import MAX_CELLS, MAX_PERIOD, MAX_STRIDE, find_orbit, shape_of
from life_engine.analysis.settling import settle
from life_engine.errors import PatternError
from life_engine.pattern import Pattern, whole
from life_engine.progress import portion

DEFAULT_LIMIT = 1_000_000


def identify(pattern: Pattern, limit: int = DEFAULT_LIMIT) -> Identity:
    """The pattern's period, speed and name, or else when it settles and what it leaves.

    If `limit` generations do not tell, the kind is "unknown" and `limit_reached` says so.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
    if whole(limit, "the limit") < 1:
        raise PatternError(f"the limit must be at least 1 generation, not {limit}")
    if not pattern:
        return Identity("empty", pattern.rule, settles_at=pattern.generation, census=Counter())
    with portion(0, 0):  # There is no telling how far along it is.
        try:
            return _identify(pattern, int(limit))
        except LimitError as error:
            return Identity("unknown", pattern.rule, limit_reached=str(error))


def census(pattern: Pattern, limit: int = DEFAULT_LIMIT) -> Counter[str]:
    """How many of each object, by apgcode, the pattern is made of once it has settled.

    A pattern that has not settled yet is run until it has. Raises LimitError if it does not.
    """
    identity = identify(pattern, limit)
    if identity.census is None:
        raise LimitError(f"no census: {identity.limit_reached}")
    return identity.census


def _identify(start: Pattern, limit: int) -> Identity:
    settled, state = settle(start, limit)
    identity = Identity("soup", start.rule, settles_at=settled.generation)
    if settled.generation == start.generation:
        cycle = state.cycle() if isinstance(state, Ash) else state
        if cycle:
            cycle, code = _cycle_and_code(start, cycle)
            identity = replace(identity, kind=cycle.kind, apgcode=code, **cycle._asdict())
            if code is None:
                why = f"no apgcode is worked out for a period above {MAX_PERIOD}"
                identity = replace(identity, limit_reached=why)
    counts = state.census() if isinstance(state, Ash) else _census_of_cycle(settled, state)
    if counts is None:
        assert isinstance(state, Cycle)
        why = f"a census of {settled.population} cells with period {state.period} is past the limit"
        return replace(identity, limit_reached=why)
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return replace(identity, census=Counter(dict(ordered)))


def _cycle_and_code(pattern: Pattern, cycle: Cycle) -> tuple[Cycle, str | None]:
    rule, generation = pattern.rule, pattern.generation
    if pattern.population > MAX_AREA:
        return cycle, shapeless_code(cycle, pattern.population)
    if cycle.period > MAX_PERIOD:
        return cycle, None
    if not rule.grid:
        shapes = (flattened(phase.cells()) for phase in phases(pattern, cycle.period))
        return cycle, apgcode(shapes, cycle, rule, generation)
    orbit = plane_orbit(pattern.cells(), cycle, rule, generation)
    # A ship that a twisted edge turns round comes back only as an oscillator does.
    if orbit and slides(rule.grid, orbit.cycle.dx, orbit.cycle.dy):
        return orbit.cycle, orbit.apgcode
    return cycle, shapeless_code(cycle, pattern.population)


def _census_of_cycle(pattern: Pattern, cycle: Cycle) -> Counter[str] | None:
    if not pattern:
        return Counter()
    if pattern.population > MAX_CELLS:
        return None
    if pattern.rule.grid:
        affordable = cycle.period * max(pattern.population, 256) <= 4 * MAX_CELLS
        return census_on_grid(pattern, cycle) if affordable else None
    ash = take_apart(pattern, min(isqrt(cycle.period) + 16, MAX_STRIDE), merge_meetings=True)
    if isinstance(ash, Ash):
        return ash.census()
    if cycle.period > MAX_PERIOD or cycle.period * pattern.population > MAX_CELLS:
        return None
    shape = shape_of(flattened(pattern.cells()))
    orbit = find_orbit(shape, pattern.rule, pattern.generation, MAX_STRIDE)
    return orbit.census if orbit else None
