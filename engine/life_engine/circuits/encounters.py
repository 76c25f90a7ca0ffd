"""Every way in which a ship can come near a target: each lane, and each timing on it."""

from collections.abc import Iterator
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from life_engine.analysis import LimitError
from life_engine.analysis.cells import Cells, distinct, from_keys, keys
from life_engine.circuits.movers import Mover
from life_engine.circuits.shapes import Shape, square
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.store.store import borrowing

MAX_PAIRS_OF_CELLS = 1 << 24


class Encounter(NamedTuple):
    """The ship, `ahead` generations on and moved by `offset`, is near from `first` to `last`."""

    ship: Mover
    target: Mover
    ahead: int
    offset: Cells
    first: int
    last: int

    def ship_at(self, generation: int) -> Shape:
        return self.ship.at(generation + self.ahead).shift(self.offset)

    def undisturbed(self, generation: int) -> Shape:
        return self.ship_at(generation).joined(self.target.at(generation))

    def start(self) -> Pattern:
        """At its first generation, less whole flashes of the background."""
        rule = self.target.rule
        return self.undisturbed(self.first).pattern(rule, self.first % rule.background_period)

    def misses(self, start: Pattern) -> bool:
        """Whether the two part as if they had never met."""
        after = start.advance(self.last + 1 - self.first)
        return after == self.undisturbed(self.last + 1).pattern(after.rule, after.generation)


def encounters(ship: Mover, target: Mover) -> Iterator[Encounter]:
    """One for all those that differ only in how long ago the ship set out.

    After a joint period the two are as they were, but for a drift. So offsets that differ by whole
    drifts are one encounter, seen at different times.
    """
    joint = lcm(ship.period, target.period)
    drift = np.rint(joint * (ship.velocity - target.velocity)).astype(np.int64)
    if not drift.any():
        return
    near = square(2 * ship.rule.reach)
    auras = [_distinct(phase.cells[:, None] + near) for phase in ship.phases]
    pairs = joint * max(map(len, auras)) * max(len(phase.cells) for phase in target.phases)
    if pairs > MAX_PAIRS_OF_CELLS:
        raise LimitError("the two are too large, or their periods too long, to try every collision")
    for ahead in range(0, gcd(ship.period, target.period), ship.rule.background_period):
        with borrowing(128 * pairs // joint, "the list of collisions"):
            spans: dict[tuple[int, int], tuple[int, int]] = {}
            for time in range(joint):
                report()
                laps, phase = divmod(time + ahead - ship.generation, ship.period)
                aura = auras[phase] + (laps * ship.dx, laps * ship.dy)
                offsets = _distinct(target.at(time).cells[:, None] - aura)
                drifts = _whole_drifts(offsets, drift)
                lanes = (offsets - drifts[:, None] * drift).tolist()
                for (x, y), when in zip(lanes, (time + drifts * joint).tolist(), strict=True):
                    first, last = spans.get((x, y), (when, when))
                    spans[x, y] = min(first, when), max(last, when)
        for lane, span in sorted(spans.items()):
            yield Encounter(ship, target, ahead, np.array(lane), *span)


def _whole_drifts(offsets: Cells, drift: Cells) -> Cells:
    axis = np.abs(drift).argmax()
    return np.asarray(offsets[:, axis] // drift[axis])


def _distinct(cells: Cells) -> Cells:
    corner = cells.reshape(-1, 2)[0]  # Keys wrap round the torus, and these cells are on the plane.
    return np.asarray(from_keys(distinct(keys(cells - corner))) + corner)
