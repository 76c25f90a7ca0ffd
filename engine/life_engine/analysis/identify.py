"""The two questions that users ask: what is this, and what does it leave?"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import isqrt

from life_engine.analysis.apgcode import MAX_AREA, apgcode, shapeless_code
from life_engine.analysis.arguments import checked, checked_limit
from life_engine.analysis.ash import Ash
from life_engine.analysis.bounded import census_on_grid, plane_orbit
from life_engine.analysis.cells import listed
from life_engine.analysis.cycles import Cycle, phases
from life_engine.analysis.edges import slides
from life_engine.analysis.emitters import find_emitter
from life_engine.analysis.errors import LimitError
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.identity import Identity
from life_engine.analysis.laws import Law, term
from life_engine.analysis.orbits import MAX_CELLS, MAX_LEAP, MAX_PERIOD, find_orbit, shape_of
from life_engine.analysis.oscillation import with_figures
from life_engine.analysis.remnant import Remnant
from life_engine.analysis.scope import essence, has_objects, why_no_objects
from life_engine.analysis.settling import Settled, settle
from life_engine.errors import MemoryBudgetError
from life_engine.pattern import Pattern
from life_engine.progress import portion

DEFAULT_LIMIT = 1_000_000


def identify(pattern: Pattern, limit: int = DEFAULT_LIMIT) -> Identity:
    """The pattern's period, speed and name, or what it settles into, or the law of its growth.

    If `limit` generations do not tell, the kind is "unknown" and `limit_reached` says so.
    """
    pattern, limit = checked(pattern, "the pattern"), checked_limit(limit)
    with portion(0, 0):  # There is no telling how far along it is.
        try:
            identity = _identify(essence(pattern), limit)
        except (LimitError, MemoryBudgetError) as error:
            identity = Identity("unknown", pattern.rule, limit_reached=str(error))
    return replace(identity, rule=pattern.rule)


def census(pattern: Pattern, limit: int = DEFAULT_LIMIT) -> Counter[str]:
    """How many of each object, by apgcode, the pattern is made of once it has settled.

    A pattern that has not settled yet is run until it has. Raises LimitError if it does not.
    """
    pattern, limit = checked(pattern, "the pattern"), checked_limit(limit)
    with portion(0, 0):
        try:
            start = essence(pattern)
            if not start.population:
                return Counter()
            if not has_objects(start.rule):
                raise LimitError(why_no_objects(start.rule))
            fate = settle(start, limit)
            if isinstance(fate, Law):
                raise LimitError(f"it keeps growing, as {term(fate.coefficient, fate.degree)}")
            return _census(fate)
        except (LimitError, MemoryBudgetError) as error:
            why = str(error)
    raise LimitError(f"no census: {why}")


def _identify(start: Pattern, limit: int) -> Identity:
    if not start.population:
        return Identity("empty", start.rule, settles_at=start.generation, census=Counter())
    fate = settle(start, limit)
    if isinstance(fate, Law):
        return identity_of_law(fate, start)
    settled, state = fate
    identity = Identity("soup", start.rule, settles_at=settled.generation)
    if settled.generation == start.generation and (cycle := _cycle_of_whole(state)):
        identity = refined(Identity.of_cycle(cycle, start), lambda known: _coded(known, start))
        identity = refined(identity, lambda known: with_figures(known, start))
    identity = refined(identity, lambda known: replace(known, census=_census(fate)))
    if identity.kind == "soup" and identity.census is None and not isinstance(state, Ash):
        why = f"it ends {_ending(state)}, but {identity.limit_reached}"
        return replace(identity, limit_reached=why)
    return identity


def _cycle_of_whole(state: Ash | Remnant | Cycle) -> Cycle | None:
    if isinstance(state, Remnant):
        return None
    return state.cycle() if isinstance(state, Ash) else state


def _ending(state: Remnant | Cycle) -> str:
    if isinstance(state, Cycle):
        return f"with period {state.period}"
    ships = state.ships.census().total()
    return f"with period {state.cycle.period} and {ships} escaping ship{'s' * (ships != 1)}"


def refined(identity: Identity, refine: Callable[[Identity], Identity]) -> Identity:
    """With more known, or else with the reason why not."""
    try:
        return refine(identity)
    except (LimitError, MemoryBudgetError) as error:
        return identity.noting(str(error))


def identity_of_law(law: Law, start: Pattern) -> Identity:
    def with_emitter(known: Identity) -> Identity:
        if emitter := find_emitter(law, start.generation):
            cycle, emits, name = emitter
            return replace(known, kind=emitter.kind, emits=emits, label=name, **cycle._asdict())
        return known

    growth = Identity(
        "growth",
        start.rule,
        degree=law.degree,
        coefficient=law.coefficient,
        coefficient_range=(min(law.coefficients), max(law.coefficients)),
        checked_from=law.first.generation,
        checked_to=law.checked_to,
    )
    return refined(growth, with_emitter)


def _coded(identity: Identity, pattern: Pattern) -> Identity:
    rule, generation, cycle = pattern.rule, pattern.generation, identity.cycle
    if not has_objects(rule):
        return identity
    shapeless = replace(identity, apgcode=shapeless_code(cycle, pattern.population))
    if pattern.population > MAX_AREA:
        return shapeless
    if cycle.period > MAX_PERIOD:
        raise LimitError(f"no apgcode is worked out for a period above {MAX_PERIOD}")
    if not rule.grid:
        shapes = map(listed, phases(pattern, cycle.period))
        return replace(identity, apgcode=apgcode(shapes, cycle, rule, generation))
    orbit = plane_orbit(pattern.cells(), cycle, rule, generation)
    # A ship that a twisted edge turns round comes back only as an oscillator does.
    if orbit and slides(rule.grid, orbit.cycle.dx, orbit.cycle.dy):
        cycle = orbit.cycle
        return replace(identity, kind=cycle.kind, apgcode=orbit.apgcode, **cycle._asdict())
    return shapeless


def _census(settled: Settled) -> Counter[str]:
    pattern, state = settled
    if isinstance(state, Ash):
        counts = state.census()
    elif isinstance(state, Cycle):
        counts = _census_of_cycle(pattern, state) if pattern.population else Counter()
    else:
        counts = _census_of_cycle(state.core, state.cycle) + state.ships.census()
    return Counter(dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))))


def _census_of_cycle(pattern: Pattern, cycle: Cycle) -> Counter[str]:
    rule, population = pattern.rule, pattern.population
    if not has_objects(rule):
        raise LimitError(why_no_objects(rule))
    if population > MAX_CELLS:
        raise _past_limit(pattern, cycle)
    if rule.grid:
        if cycle.period * max(population, 256) <= 4 * MAX_CELLS:
            return census_on_grid(pattern, cycle)
    else:
        ash = take_apart(pattern, min(isqrt(cycle.period) + 16, MAX_LEAP), merge_meetings=True)
        if isinstance(ash, Ash):
            return ash.census()
        if cycle.period <= MAX_PERIOD and cycle.period * population <= MAX_CELLS:
            shape = shape_of(listed(pattern))
            if orbit := find_orbit(shape, rule, pattern.generation, MAX_LEAP):
                return orbit.census
    raise _past_limit(pattern, cycle)


def _past_limit(pattern: Pattern, cycle: Cycle) -> LimitError:
    return LimitError(
        f"a census of {pattern.population} cells with period {cycle.period} is past the limit"
    )
