"""Larger than Life and HROT rules as data."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from life_engine.rules.neighbourhoods import BLOCKS, CENTRE

# A set of totals, as sorted (least, greatest) pairs with gaps between them.
Spans = tuple[tuple[int, int], ...]


def merged(spans: Iterable[tuple[int, int]]) -> Spans:
    joined: list[tuple[int, int]] = []
    for low, high in sorted(span for span in spans if span[0] <= span[1]):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    return tuple(joined)


def holds(spans: Spans, total: int) -> bool:
    return any(low <= total <= high for low, high in spans)


@dataclass(frozen=True)
class Ranged:
    """A cell's total is the sum, over the square within `reach`, of weight times state weight.

    A 0 whose total is in `birth` becomes 1, and a 1 whose total is in `survival` stays. Every other
    cell but 0 goes up by one, wrapping to 0. If `flips`, the weights are upside down for cells
    whose coordinates, counted from a bounded grid's corner, have an odd sum.

    The centre and state 0 weigh nothing: `normalised` moves what they add into the spans.
    """

    reach: int
    packed_weights: bytes = field(repr=False)
    state_weights: tuple[int, ...] = field(repr=False)
    birth: Spans
    survival: Spans
    flips: bool = False

    @property
    def weights(self) -> NDArray[np.int16]:
        return np.frombuffer(self.packed_weights, "<i2").reshape(2 * self.reach + 1, -1)

    @cached_property
    def bounds(self) -> tuple[int, int]:
        """The least and the greatest total."""
        return total_bounds(self.weights, self.state_weights)

    @cached_property
    def stored_rules(self) -> tuple["Ranged", ...]:
        """The rules for stored cells, as in `Rule.stored_tables`. None of them has B0."""
        if not holds(self.birth, 0):
            return (self,)
        full = int(self.weights.sum(dtype=np.int64)) * self.state_weights[1]
        birth, survival = (
            merged((full - high, full - low) for low, high in spans)
            for spans in (self.survival, self.birth)
        )
        from_background = replace(self, birth=birth, survival=survival)
        if holds(self.survival, full):
            return (from_background._inverted(),)
        return self._inverted(), from_background

    def _inverted(self) -> "Ranged":
        least, greatest = self.bounds

        def gaps(spans: Spans) -> Spans:
            lows = least, *(high + 1 for _, high in spans)
            return merged(zip(lows, (*(low - 1 for low, _ in spans), greatest), strict=True))

        return replace(self, birth=gaps(self.birth), survival=gaps(self.survival))

    def as_table(self) -> bytes | None:
        """The table over which this is a two-state or Generations rule, if there is one."""
        if self.reach > 1 or self.flips or any(self.state_weights[2:]):
            return None
        cells = np.arange(BLOCKS)[:, None] >> np.arange(8, -1, -1) & 1
        totals = (cells @ self.weights.ravel() * self.state_weights[1]).tolist()
        return bytes(
            holds(self.survival if block & CENTRE else self.birth, total)
            for block, total in enumerate(totals)
        )


def total_bounds(weights: NDArray[np.int16], state_weights: tuple[int, ...]) -> tuple[int, int]:
    gain, loss = (int(part.sum(dtype=np.int64)) for part in (weights.clip(0), weights.clip(max=0)))
    light, heavy = min(state_weights), max(state_weights)
    return gain * light + loss * heavy, gain * heavy + loss * light


def normalised(
    weights: NDArray[np.int16],
    state_weights: tuple[int, ...],
    birth: Spans,
    survival: Spans,
    flips: bool,
) -> Ranged:
    """The rule whose totals count the centre and state 0 with these weights too."""
    reach = len(weights) // 2
    centre, around = int(weights[reach, reach]), weights.astype("<i2")
    around[reach, reach] = 0
    emptiness = state_weights[0] * int(around.sum(dtype=np.int64))
    relative = tuple(weight - state_weights[0] for weight in state_weights)
    least, greatest = total_bounds(around, relative)

    def moved(spans: Spans, state: int) -> Spans:
        given = emptiness + centre * state_weights[state]
        return merged((max(low - given, least), min(high - given, greatest)) for low, high in spans)

    flips = flips and not np.array_equal(around, around[::-1])
    return Ranged(reach, around.tobytes(), relative, moved(birth, 0), moved(survival, 1), flips)
