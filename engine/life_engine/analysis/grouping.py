"""Taking a pattern apart into groups of cells that are periodic when left alone.

Groups start as clusters of near cells. One that is not periodic may be half of something, so it
takes in its neighbours, from farther and farther away.
"""

import numpy as np

from life_engine.analysis.ash import Ash
from life_engine.analysis.cells import (
    NEAR,
    Indices,
    clusters,
    connect,
    keys,
    listed,
    overlapping_boxes,
    sorted_by_shape,
)
from life_engine.analysis.meetings import Meeting, first_meeting
from life_engine.analysis.orbits import Orbit, find_orbit
from life_engine.analysis.room import hold
from life_engine.analysis.splitting import Lineage
from life_engine.pattern import Pattern
from life_engine.progress import report

_FAILURES_PER_LEAP = 4
_BYTES_A_CELL = 70


def take_apart(
    pattern: Pattern, leap: int, merge_meetings: bool, earlier: Pattern | None = None
) -> Ash | Meeting | None:
    """The pattern as ash if it has settled, with no group's period above leap^2.

    If the groups are periodic but two will meet, that is the result. With `merge_meetings`, they
    are first tried as one group, since a glider in a loop meets its reflectors for ever.
    Cells related since an `earlier` generation start in one group, which is slow to find but
    keeps the machines in a crowded collection apart.
    """
    grouping = _Grouping(pattern, leap)
    if earlier:
        grouping.merge_by_descent(earlier)
    meeting = None
    while ash := grouping.periodic_groups():
        latest = first_meeting(ash)
        if latest is None:
            return ash
        meeting = meeting or latest
        if not merge_meetings or latest.time > leap * leap:
            break
        grouping.merge(latest.groups[1:], latest.groups[:-1])
    return meeting


class _Grouping:
    def __init__(self, pattern: Pattern, leap: int) -> None:
        self._pattern, self._leap = pattern, leap
        self._cells = listed(pattern)
        hold(self, _BYTES_A_CELL * len(self._cells))
        self._groups = np.unique(clusters(self._cells), return_inverse=True)[1]
        self._known: dict[bytes, Orbit | None] = {}
        self._patience = _FAILURES_PER_LEAP * leap

    def merge(self, first: Indices, second: Indices) -> None:
        joined = connect(int(self._groups.max()) + 1, first, second)
        self._groups = np.unique(joined, return_inverse=True)[1][self._groups]

    def merge_by_descent(self, earlier: Pattern) -> None:
        lineage = Lineage(earlier.cells(), earlier.rule, earlier.generation)
        parts = lineage.run(self._pattern.generation - earlier.generation).latest_parts()
        groups = self._groups[np.argsort(keys(self._cells))]
        _, firsts, kin = np.unique(parts, return_index=True, return_inverse=True)
        self.merge(groups, groups[firsts[kin]])

    def periodic_groups(self) -> Ash | None:
        """Merge groups until each is periodic, or give up."""
        reach = NEAR
        while True:
            boxes, shapes, species = sorted_by_shape(self._cells, self._groups)
            if not all(self._learn(shape) for shape in shapes):
                return None
            self._known = {shape: self._known[shape] for shape in shapes}
            orbits = list(self._known.values())
            if all(orbits):
                rule, generation = self._pattern.rule, self._pattern.generation
                return Ash(rule, generation, list(filter(None, orbits)), species, boxes[:, 0])
            if len(boxes) == 1:
                return None
            failing = np.flatnonzero(np.array([not orbit for orbit in orbits])[species])
            while True:
                reach *= 2
                grown = boxes[failing] + np.array([[-reach], [reach]])
                one, other = overlapping_boxes(grown, boxes)
                if (failing[one] != other).any():
                    break
            self.merge(failing[one], other)

    def _learn(self, shape: bytes) -> bool:
        """Look for the shape's orbit. False once too many shapes have had none."""
        if shape not in self._known:
            report()
            rule, generation = self._pattern.rule, self._pattern.generation
            self._known[shape] = find_orbit(shape, rule, generation, self._leap)
            self._patience -= self._known[shape] is None
        return self._patience >= 0
