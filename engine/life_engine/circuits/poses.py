"""The different ways in which one part can look: each orientation of each phase."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache, wraps
from math import isqrt
from typing import NamedTuple, TypeVar

from life_engine.analysis import identify
from life_engine.analysis.cells import Cells
from life_engine.analysis.cycles import Cycle, find_cycle, growth_limit, phases, repeats
from life_engine.analysis.emitters import is_steady, with_sparks
from life_engine.analysis.scope import has_triangles
from life_engine.circuits.shapes import Orientation, Shape, orientations, square, stamped
from life_engine.circuits.templates import Template, cutting_of
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.store.store import borrowing

# A part is taken in all its phases up to this period, and up to this many cells over a period.
MAX_PERIOD = 1024
MAX_PHASE_CELLS = 1 << 18
_REMEMBERED_CELLS = 2000
# What a cell takes while its phase is cut into pictures, and in all the poses of that phase.
_CUTTING_BYTES, _POSING_BYTES = 700, 300
_MANY_PHASES = 8

T = TypeVar("T")


class Pose(NamedTuple):
    """The part after `phase` generations, then turned about (0, 0). That gives `shape`.

    `core` is what makes it one copy: a gun's stator, without what it fires, or else all of it.
    """

    orientation: Orientation
    phase: int
    shape: Shape
    template: Template
    core: Shape


class Poses(NamedTuple):
    """No two look alike. `period` is None if none was found, and then the only phase is 0.

    Of a part that `emits`, several may fit one copy, with more or less of its output.
    """

    each: tuple[Pose, ...]
    period: int | None
    emits: bool
    side: int  # the most that any of them measures


def _remembered(work: Callable[[Pattern, int], T]) -> Callable[[Pattern, int], T]:
    """For a part on the plane, and the generation of the pattern in which it is sought."""
    cached = lru_cache(maxsize=2048)(work)

    @wraps(work)
    def recall(part: Pattern, generation: int) -> T:
        is_small = part.occupied().population <= _REMEMBERED_CELLS
        return (cached if is_small else work)(part, generation % part.rule.background_period)

    return recall


@_remembered
def poses_of(part: Pattern, parity: int) -> Poses:
    cells, cycle = len(Shape.of(part).cells), _cycle(part, 0)
    period = cycle.period if cycle else None
    with borrowing(cells * (_CUTTING_BYTES + (period or 1) * _POSING_BYTES), "the part"):
        emits = bool(cycle and not repeats(part, cycle))
        stator = _always_and_ever(part, cycle)[0] if cycle and emits and not cycle.moves else None
        each = _each_pose(part, cycle, parity, stator)
    return Poses(each, period, emits, max((max(pose.shape.box[2:]) for pose in each), default=0))


@_remembered
def landmarks_of(part: Pattern, _: int) -> tuple[Template, ...]:
    """A few templates, one of which fits wherever any of many poses does; or none, if none would.

    They show the cells round which nothing ever changes, such as the tails of a gun's eaters.
    """
    cycle, rule = _cycle(part, 0), part.rule
    if not cycle or cycle.moves or cycle.period < _MANY_PHASES or rule.states > 2:
        return ()
    always, ever = _always_and_ever(part, cycle)
    if not (calm := always - stamped(ever - always, square(1))):
        return ()
    shape = Shape.of(always)
    cutting = cutting_of(shape, rule.is_hexagonal, Shape.of(calm).beside(shape).cells)
    return tuple(cutting.templates(orientations(rule), 1))


@_remembered
def _cycle(part: Pattern, _: int) -> Cycle | None:
    if part.rule.has_markers:  # Markers alone are wanted, and are taken as they lie.
        return None
    if part.advance(part.rule.background_period) == part:
        return Cycle(part.rule.background_period)
    limit = min(MAX_PERIOD, MAX_PHASE_CELLS // part.population)
    if limit < 2:
        return None
    # Most parts simply repeat or fire, which is far quicker to find than all that `identify` tells.
    if found := find_cycle(part, isqrt(limit - 1) + 1, MAX_PHASE_CELLS):
        cycle = found.cycle if found.pattern is part else None
    elif not (cycle := _firing(part, limit)) and (identity := identify(part, limit)).period:
        cycle = identity.cycle
    return cycle if cycle and cycle.period <= limit else None


def _firing(part: Pattern, limit: int) -> Cycle | None:
    """The cycle of a gun that is back in place, beside what it has fired."""
    later, most = part, growth_limit(part.population)
    for period in range(1, limit + 1):
        report()
        later = later.advance(1)
        if not part - later and is_steady(part, Cycle(period)):
            return Cycle(period)
        if not period % 64 and later.population > most:
            break
    return None


def _phases(part: Pattern, cycle: Cycle | None) -> Iterator[tuple[int, Pattern]]:
    """Each phase by number. A gun or puffer has it again with the last period's sparks."""
    running = with_sparks(part, cycle) if cycle else part
    has_sparks = running != part
    for number, phase in enumerate(phases(part, cycle.period if cycle else 1)):
        yield number, phase
        if has_sparks := has_sparks and running != phase:
            yield number, running
            running = running.advance(1)


def _always_and_ever(part: Pattern, cycle: Cycle) -> tuple[Pattern, Pattern]:
    always = ever = part.occupied()
    for _, phase in _phases(part, cycle):
        always, ever = always & phase.occupied(), ever | phase.occupied()
    return always, ever


def _each_pose(
    part: Pattern, cycle: Cycle | None, parity: int, stator: Pattern | None
) -> tuple[Pose, ...]:
    rule, planes, turns = part.rule, len(part.planes()), orientations(part.rule)
    cores = {turn: Shape.of(stator).turned(turn) for turn in turns} if stator else {}
    found: dict[Hashable, Pose] = {}
    for number, phase in _phases(part, cycle):
        if cycle and phase.generation % rule.background_period != parity:
            continue
        shape = Shape.of(phase)
        templates = cutting_of(shape, rule.is_hexagonal).templates(turns, planes)
        for turn, template in zip(turns, templates, strict=True):
            report()
            turned = shape.turned(turn)
            core = cores[turn].beside(turned) if cores else turned
            pose = Pose(turn, number, turned, template, core)
            kind = has_triangles(rule) and triangle_parity(pose, turned.cells[0])
            found.setdefault((turned.form, kind), pose)
    return tuple(found.values())


def triangle_parity(pose: Pose, cell: Cells) -> int:
    """Whether x + y is odd wherever this cell of the pose lies in a true copy.

    A pose that is upside down has its triangles the right way up only one cell farther on.
    """
    return int(cell.sum() + (pose.orientation.yy < 0)) % 2
