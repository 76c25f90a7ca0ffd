"""Advancing under Larger than Life and HROT rules."""

import threading
from typing import NamedTuple

from life_engine.geometry import FIELD_SIDE
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.ranged_stepper import RangedStepper
from life_engine.store import edits, reading
from life_engine.store.budget import Idle
from life_engine.store.planes import Planes, ids_of, occupied

# The state is compared with an earlier one after this many generations, or after more when they
# take less than a slice. It is even, so that a flashing background is the same again.
_LEAST_INTERVAL, _MOST_INTERVAL = 32, 4096


_idle = Idle[threading.Thread, RangedStepper]()


class _Landmark(NamedTuple):
    """An earlier state, and how many generations were left then."""

    planes: Planes
    census: int
    remaining: int


def advance_ranged(planes: Planes, rule: Rule, generation: int, count: int) -> Planes:
    """The planes `count` generations after this one, under a RANGED rule."""
    if not (count and any(ids_of(planes))):
        return planes
    stepper = _idle.pop(threading.current_thread(), None)
    if not (stepper and stepper.holds(planes, rule, generation)):
        del stepper  # Its memory may be needed.
        stepper = RangedStepper(planes, rule, generation)
    remaining, interval, dx, dy = count, _LEAST_INTERVAL, 0, 0
    landmark: _Landmark | None = None
    while remaining:
        goal, slices = remaining - interval if remaining > 4 * interval else 0, 0
        while remaining > goal:
            remaining -= stepper.step(remaining - goal)
            slices += 1
            report((count - remaining) / count)
        if not remaining:
            break
        if slices == 1:
            interval = min(2 * interval, _MOST_INTERVAL)
        census = stepper.census()
        if landmark and landmark.census == census:
            period = landmark.remaining - remaining
            if period <= remaining and (move := _move(landmark.planes, stepper.publish(), rule)):
                cycles, remaining = divmod(remaining, period)
                dx, dy = dx + cycles * move[0], dy + cycles * move[1]
        # As in Brent's method, a landmark serves until the run has gone twice as far.
        if not landmark or count - remaining >= 2 * (count - landmark.remaining):
            landmark = _Landmark(stepper.publish(), census, remaining)
    result = stepper.publish()
    _idle[threading.current_thread()] = stepper
    return _shifted(result, dx, dy)


def _shifted(planes: Planes, dx: int, dy: int) -> Planes:
    if dx % FIELD_SIDE == dy % FIELD_SIDE == 0:
        return planes
    return tuple(edits.shift(plane, dx, dy) for plane in planes)


def _move(earlier: Planes, later: Planes, rule: Rule) -> tuple[int, int] | None:
    """The shift that turns one state into the other, if the rule is the same after it."""
    if ids_of(earlier) == ids_of(later):
        return 0, 0
    if rule.grid:
        return None
    before, after = occupied(earlier), occupied(later)
    dx, dy = (
        reading.extent(after, rows, 0)[0] - reading.extent(before, rows, 0)[0]
        for rows in (False, True)
    )
    if rule.ranged and rule.ranged.flips and (dx + dy) % 2:
        return None
    return (dx, dy) if ids_of(_shifted(earlier, dx, dy)) == ids_of(later) else None
