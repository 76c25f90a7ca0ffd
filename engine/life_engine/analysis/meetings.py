"""When the groups in an ash first disturb each other, however far off that is.

Their envelopes glide in straight lines, which tells when two are near enough to matter. Only
those generations are run, and only for the groups concerned.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.ash import Ash
from life_engine.analysis.cells import NEAR, Indices, overlapping_boxes, overlapping_spans
from life_engine.analysis.cycles import Cycle
from life_engine.analysis.errors import LimitError
from life_engine.geometry import FIELD_SIDE, HALF_FIELD
from life_engine.progress import report

MAX_JOINT_PERIOD = 1 << 16

# Envelopes are floats. This is far more than their rounding error, and far less than a cell.
_REACH = NEAR + 0.01


class Meeting(NamedTuple):
    """From `time` to the next generation, `groups` do not evolve as each would alone."""

    time: int
    groups: Indices
    place: tuple[int, int]  # a cell at which they go wrong


def first_meeting(ash: Ash, since: int = 0, in_passing: bool = False) -> Meeting | None:
    """The first meeting at time `since` or later; `in_passing`, of groups of unlike velocity."""
    calls = _close_calls(ash, since, in_passing)
    calls = calls[np.argsort(calls[:, 0])]
    starts = calls[:, 0].copy()
    current, taken, time = calls[:0], 0, since
    while len(current) or taken < len(calls):
        report()
        if not len(current):
            time = int(starts[taken])
        due = int(np.searchsorted(starts, time, side="right"))
        current, taken = np.concatenate([current, calls[taken:due]]), due
        suspects = np.unique(current[:, 2:])
        # A few groups can be unstable together only for want of the rest, so ask the whole too.
        if _clash(ash, time, suspects) and (
            found := _clash(ash, time, np.arange(len(ash.species)))
        ):
            return found
        time += 1
        current = current[current[:, 1] >= time]
    return None


def _clash(ash: Ash, time: int, groups: Indices) -> Meeting | None:
    """The groups beside one cell at which they go wrong together in the next generation."""
    wrong = ash.pattern_at(time, groups).advance(1) ^ ash.pattern_at(time + 1, groups)
    if not wrong:
        return None
    owners, cells = ash.cells_at(time, groups)
    x, y = place = wrong.cells()[0].tolist()
    apart = (cells - place + HALF_FIELD) % FIELD_SIDE - HALF_FIELD
    return Meeting(time, np.unique(groups[owners[np.abs(apart).max(axis=1) <= 1]]), (x, y))


def _close_calls(ash: Ash, since: int, in_passing: bool) -> Indices:
    """Rows of (first time, last time, group, group) that cover every way two groups come near."""
    numbers: dict[Cycle, int] = {}
    fleet_of = [numbers.setdefault(orbit.cycle.velocity, len(numbers)) for orbit in ash.orbits]
    membership = np.array(fleet_of)[ash.species]
    fleets = [(velocity, np.flatnonzero(membership == n)) for velocity, n in numbers.items()]
    crowds = [] if in_passing else [groups for _, groups in fleets if len(groups) > 1]
    calls = [_side_by_side(ash, groups, since) for groups in crowds]
    calls += [_passing(ash, *one, *other, since) for one, other in combinations(fleets, 2)]
    return np.concatenate([np.empty((0, 4), np.int64), *calls])


def _side_by_side(ash: Ash, groups: Indices, since: int) -> Indices:
    """Neighbours with the same velocity have tried everything after one joint period."""
    envelopes = ash.envelopes[groups]
    boxes = np.floor(envelopes + np.array([[0], [_REACH]])).astype(np.int64)
    one, other = overlapping_boxes(boxes, boxes)
    one, other = groups[one[one != other]], groups[other[one != other]]
    periods = np.array([orbit.cycle.period for orbit in ash.orbits])[ash.species]
    joint = periods.copy()
    for period in np.unique(periods[other]):
        beside = one[periods[other] == period]
        joint[beside] = np.lcm(joint[beside], period)
        if joint.max() > MAX_JOINT_PERIOD:
            raise LimitError(f"neighbouring objects have a joint period above {MAX_JOINT_PERIOD}")
    return np.column_stack([np.full(len(one), since), since + joint[one] - 1, one, other])


def _passing(
    ash: Ash, velocity: Cycle, movers: Indices, frame: Cycle, targets: Indices, since: int
) -> Indices:
    """Seen from the targets, each mover sweeps a straight lane. Only boxes in it are paired."""
    relative = np.divide(velocity[1:], velocity.period) - np.divide(frame[1:], frame.period)
    heading = relative / np.abs(relative).max()
    moving = ash.envelopes[movers] + relative * since + np.array([[-_REACH], [_REACH]])
    standing = ash.envelopes[targets]

    def shadows(boxes: NDArray[np.float64], axis: NDArray[np.float64]) -> Indices:
        middle, half = boxes.mean(axis=1) @ axis, (boxes[:, 1] - boxes[:, 0]) @ np.abs(axis) / 2
        return np.floor([middle - half, middle + half]).T.astype(np.int64)

    # Most ships have already left everything behind.
    ahead = shadows(moving, heading)[:, 0] <= shadows(standing, heading)[:, 1].max()
    if not ahead.any():
        return np.empty((0, 4), np.int64)
    movers, moving = movers[ahead], moving[ahead]
    across = np.array([-heading[1], heading[0]])
    one, other = overlapping_spans(shadows(moving, across), shadows(standing, across))

    axes = relative != 0
    gaps = (standing[other] - moving[one, ::-1])[:, :, axes] / relative[axes]
    first = np.ceil(gaps.min(axis=1).max(axis=1)).clip(min=0).astype(np.int64)
    last = np.floor(gaps.max(axis=1).min(axis=1)).astype(np.int64)
    calls = np.column_stack([since + first, since + last, movers[one], targets[other]])
    return np.compress(first <= last, calls, axis=0)
