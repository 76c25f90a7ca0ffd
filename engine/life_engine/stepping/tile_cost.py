"""What tiles would take for a pattern: a guess from its leaves, until there is a measurement."""

from typing import NamedTuple

import numpy as np

from life_engine.kernels.heap import LEAF_UNITS
from life_engine.stepping.tile_field import most_leaves
from life_engine.store import transfer
from life_engine.store.store import EMPTY, Root

# Rough costs in seconds: three for each leaf, and one for each call.
_PASS, _SETUP, _PUBLISH, _CALL = 80e-9, 1.5e-6, 50e-9, 25e-6
# Sparse life wakes the empty tiles round it. With so many cells to a leaf, that doubles the cost.
_SPARSE_CELLS = 12
_SOUP_CELLS, _SOUP_DISTINCT_SHARE = 160, 0.8
_SAMPLED_LEAVES = 64
# More generations than this count as this many, which a float can hold.
_FARTHEST = 1 << 100


class Survey(NamedTuple):
    root: int = -1
    leaves: int = 0  # up to one more than tiles can take
    distinct: int = 1  # about
    cells_a_leaf: float = 1  # in a sample

    @classmethod
    def of(cls, root: Root) -> "Survey":
        listed = transfer.list_leaves(root, EMPTY, most_leaves())
        if listed is None:
            return cls(root.id, most_leaves() + 1)
        ids = listed[1]
        seen = np.zeros(8 << len(ids).bit_length(), np.bool_)
        seen[ids // LEAF_UNITS & len(seen) - 1] = True
        sample = transfer.leaf_rows(ids[:: len(ids) // _SAMPLED_LEAVES + 1])
        cells = int(np.bitwise_count(sample).sum())
        return cls(root.id, len(ids), int(np.count_nonzero(seen)), cells / len(sample))

    @property
    def fits_tiles(self) -> bool:
        return self.leaves <= most_leaves()

    @property
    def is_soup(self) -> bool:
        varied = self.distinct > _SOUP_DISTINCT_SHARE * self.leaves
        return varied and self.cells_a_leaf > _SOUP_CELLS

    @property
    def setup_seconds(self) -> float:
        return _SETUP * self.leaves


class TileCost:
    """For a pattern that is stepped `count` generations a call, at this stride."""

    def __init__(self, count: int, stride: int) -> None:
        self.survey = Survey()
        self.seconds_measured = 0.0
        # Seconds a generation: for each leaf, for the call, and in all.
        self._leaf_pace = _PASS / stride + _PUBLISH / min(count, _FARTHEST)
        self._pace = self._call_pace = _CALL / min(count, _FARTHEST)

    def seconds_for(self, generations: int) -> float:
        return min(generations, _FARTHEST) * self._pace

    def guess(self, root: Root) -> None:
        """Scale the cost to a root that tiles have not run. At first, all count as awake."""
        self.survey = Survey.of(root)
        waking = 1 if self.seconds_measured else 1 + _SPARSE_CELLS / self.survey.cells_a_leaf
        self._pace = waking * self._leaf_pace * self.survey.leaves + self._call_pace

    def measure(self, generations: int, seconds: float) -> None:
        self.seconds_measured += seconds
        self._pace = seconds / generations

    def calibrate(self, root: Root) -> None:
        """Base later guesses on the last measurement, which led to this root."""
        self.survey = Survey.of(root)
        self._leaf_pace = max(self._pace - self._call_pace, 0) / self.survey.leaves
