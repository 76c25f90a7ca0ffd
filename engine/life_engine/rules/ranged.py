"""Larger than Life and HROT rules as data."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

# Sorted, disjoint (least, greatest) pairs.
Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Ranged:
    """A cell's total is the sum of weight times state weight over the square within `reach`.

    A 0 whose total is in `birth` becomes 1, and a 1 whose total is in `survival` stays. Every other
    cell but 0 goes up by one, wrapping to 0. If `flips`, the weights are upside down for cells
    whose coordinates, counted from a bounded grid's corner, have an odd sum.
    """

    reach: int
    packed_weights: bytes = field(repr=False)
    state_weights: bytes = field(repr=False)
    birth: Spans
    survival: Spans
    flips: bool = False

    @property
    def weights(self) -> NDArray[np.int16]:
        return np.frombuffer(self.packed_weights, "<i2").reshape(2 * self.reach + 1, -1)

    @property
    def phases(self) -> tuple["Ranged", ...]:
        return (self,)
