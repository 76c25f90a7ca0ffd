"""What tiles would take for a pattern: a guess from its leaves, until there is a measurement."""

from typing import NamedTuple

import numpy as np

from life_engine.kernels.heap import LEAF_UNITS
from life_engine.stepping.policy import Task
from life_engine.stepping.program import relative_cost, tile_depth, walks_diagram
from life_engine.stepping.tiler import most_leaves
from life_engine.store import transfer
from life_engine.store.planes import Planes, ids_of, occupied
from life_engine.store.store import EMPTY

# Rough costs in seconds: three for each leaf, and one for each call.
_PASS, _SETUP, _PUBLISH, _CALL = 40e-9, 1.5e-6, 35e-9, 25e-6
_GENERATION = 4e-9  # in a pass, for Life
_WALKING_PASS = 500e-9
# Sparse life wakes the empty tiles round it. With so many cells to a leaf, that doubles the cost.
_SPARSE_CELLS = 12
_SOUP_CELLS, _SOUP_DISTINCT_SHARE = 160, 0.8
_SAMPLED_LEAVES = 64
# More generations than this count as this many, which a float can hold.
FARTHEST = 1 << 100


class Survey(NamedTuple):
    ids: tuple[int, ...] = ()  # of the planes
    leaves: int = 0
    fits_tiles: bool = True  # if not, `leaves` is only the most that would
    distinct: int = 1  # about
    cells_a_leaf: float = 1  # in a sample

    @classmethod
    def of(cls, planes: Planes, most: int) -> "Survey":
        root = occupied(planes)
        listed = transfer.list_leaves(root, EMPTY, most)
        if listed is None:
            return cls(ids_of(planes), most, False)
        ids = listed[1]
        seen = np.zeros(8 << len(ids).bit_length(), np.bool_)
        seen[ids // LEAF_UNITS & len(seen) - 1] = True
        sample = transfer.leaf_rows(ids[:: len(ids) // _SAMPLED_LEAVES + 1])
        cells = int(np.bitwise_count(sample).sum()) / len(sample)
        return cls(ids_of(planes), len(ids), True, int(np.count_nonzero(seen)), cells)

    @property
    def is_soup(self) -> bool:
        varied = self.distinct > _SOUP_DISTINCT_SHARE * self.leaves
        return varied and self.cells_a_leaf > _SOUP_CELLS

    @property
    def setup_seconds(self) -> float:
        return _SETUP * self.leaves * len(self.ids)


class TileCost:
    def __init__(self, task: Task) -> None:
        self.survey = Survey()
        self.seconds_measured = 0.0
        self._depth, count = tile_depth(task.rule), min(task.generations, FARTHEST)
        # Seconds a generation: for each leaf, for the call, and in all.
        one_pass = _WALKING_PASS if walks_diagram(task.rule) else 2 * _PASS
        if task.rule.states == 2:
            one_pass = (_PASS + _GENERATION * task.pass_length) * relative_cost(task.rule)
        self._leaf_pace = one_pass / task.pass_length + _PUBLISH * self._depth / count
        self._pace = self._call_pace = _CALL / count

    def seconds_for(self, generations: int) -> float:
        return min(generations, FARTHEST) * self._pace

    def generations_in(self, seconds: float) -> int:
        return int(min(seconds / self._pace, FARTHEST)) + 1 if self._pace else FARTHEST

    def guess(self, planes: Planes) -> None:
        """Scale the cost to cells that tiles have not run. At first, all count as awake."""
        self.survey = Survey.of(planes, most_leaves(self._depth))
        waking = 1 if self.seconds_measured else 1 + _SPARSE_CELLS / self.survey.cells_a_leaf
        self._pace = waking * self._leaf_pace * self.survey.leaves + self._call_pace

    def measure(self, generations: int, seconds: float) -> None:
        self.seconds_measured += seconds
        self._pace = seconds / generations

    def calibrate(self, planes: Planes) -> None:
        """Base later guesses on the last measurement, which led to these cells."""
        self.survey = Survey.of(planes, most_leaves(self._depth))
        self._leaf_pace = max(self._pace - self._call_pace, 0) / self.survey.leaves
