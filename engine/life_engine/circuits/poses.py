"""The different ways in which one part can look: each orientation of each phase."""

from functools import lru_cache
from math import isqrt
from typing import NamedTuple

from life_engine.analysis import identify
from life_engine.analysis.cycles import find_cycle
from life_engine.circuits.shapes import Orientation, Shape, orientations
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


class Pose(NamedTuple):
    """The part after `phase` generations, then turned about (0, 0). That gives `shape`."""

    orientation: Orientation
    phase: int
    shape: Shape
    template: Template


class Poses(NamedTuple):
    """No two look alike. `period` is None if none was found, and then the only phase is 0."""

    each: tuple[Pose, ...]
    period: int | None


def poses_of(part: Pattern, parity: int) -> Poses:
    """Of a part on the plane, as it can be in a field whose generation has this parity."""
    small = part.occupied().population <= _REMEMBERED_CELLS
    return (_remembered if small else _poses)(part, parity % part.rule.background_period)


def _period(part: Pattern) -> int | None:
    if part.rule.has_markers:  # Markers alone are wanted, and are taken as they lie.
        return None
    if part.advance(part.rule.background_period) == part:
        return part.rule.background_period
    limit = min(MAX_PERIOD, MAX_PHASE_CELLS // part.population)
    if limit < 2:
        return None
    # Most parts simply repeat, which is far quicker to find than all that `identify` tells.
    found = find_cycle(part, isqrt(limit - 1) + 1, MAX_PHASE_CELLS)
    if found:
        period = found.cycle.period if found.pattern is part else None
    else:
        period = identify(part, limit).period
    return period if period and period <= limit else None


def _poses(part: Pattern, parity: int) -> Poses:
    cells = len(Shape.of(part).cells)
    period = _period(part)
    with borrowing(cells * (_CUTTING_BYTES + (period or 1) * _POSING_BYTES), "the part"):
        return Poses(_each_pose(part, period, parity), period)


def _each_pose(part: Pattern, period: int | None, parity: int) -> tuple[Pose, ...]:
    rule, planes = part.rule, len(part.planes())
    found: dict[bytes, Pose] = {}
    for phase in range(period or 1):
        part = part.advance(1) if phase else part
        if period and part.generation % rule.background_period != parity:
            continue
        shape = Shape.of(part)
        cutting = cutting_of(shape, rule.is_hexagonal)
        for orientation in orientations(rule):
            report()
            if (turned := shape.turned(orientation)).form not in found:
                template = cutting.template(orientation, planes)
                found[turned.form] = Pose(orientation, phase, turned, template)
    return tuple(found.values())


_remembered = lru_cache(maxsize=2048)(_poses)
