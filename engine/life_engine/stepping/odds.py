"""Which stepper is ahead, from their measured progress.

Tiles are predictable: their cost a generation changes slowly. HashLife is slow while it learns and
may then be faster without limit. So HashLife runs on credit, in seconds. A jump pays its own time
and earns what tiles would have taken, and is called off when the credit is gone. While tiles run,
a share of their time is put by, and HashLife is tried again when that reaches a stake, which
doubles with each failure. Either way, the loser's trials cost a small part of the whole.
"""

import numpy as np

from life_engine.kernels.heap import LEAF_UNITS
from life_engine.stepping.tile_field import TileField, most_leaves
from life_engine.store import reading, transfer
from life_engine.store.store import EMPTY, Root

# Rough costs in seconds, which stand in until there is a measurement.
_TILE_PASS, _TILE_SETUP, _TILE_PUBLISH, _TILE_CALL = 80e-9, 1e-6, 50e-9, 25e-6
# What HashLife needs for each distinct leaf to show its pace, and the most it is given on trust.
_LEARNING, _TRUST = 3e-6, 30e-6
_SPARSE_CELLS, _SPARSE_PROMISE = 64, 0.25
_FEW_LEAVES = 128
_LEAST_STAKE = 300e-6
_LEAST_SHARE = 0.05
# HashLife must be clearly ahead, since it takes far more memory.
_HANDICAP = 0.8
FIRST_JUMP_LOG2 = 8
_FARTHEST = 1 << 100


def _survey(root: Root) -> tuple[int, int]:
    """How many leaves there are, up to one more than tiles can take, and about how many differ."""
    listed = transfer.list_leaves(root, EMPTY, most_leaves())
    if listed is None:
        return most_leaves() + 1, 1
    ids = listed[1]
    seen = np.zeros(8 << len(ids).bit_length(), np.bool_)
    seen[ids // LEAF_UNITS & len(seen) - 1] = True
    return len(ids), int(np.count_nonzero(seen))


class Odds:
    """The account for one line of descent, stepped `count` generations a call at this stride."""

    def __init__(self, count: int, stride: int) -> None:
        self.jumping = True
        self.leaves = 0
        self._credit = self._stake = self._tile_time = self._jump_time = 0.0
        self._jumped = 0  # generations since tiles last ran
        self._surveyed = -1
        # Seconds a generation on tiles: for each leaf, for the call, and in all.
        self._leaf_pace = _TILE_PASS / stride + _TILE_PUBLISH / min(count, _FARTHEST)
        self._pace = self._call_pace = _TILE_CALL / min(count, _FARTHEST)
        self._tiles_fit = True
        self._calm, self._next_look = False, _LEAST_STAKE

    @property
    def jump_log2(self) -> int:
        """Jumps double, so that the pattern cannot outgrow the estimate of tiles by much."""
        return max(self._jumped.bit_length(), FIRST_JUMP_LOG2 + 1)

    @property
    def jump_is_due(self) -> bool:
        return self._credit >= self._stake

    def _tile_cost(self, generations: int) -> float:
        return min(generations, _FARTHEST) * self._pace * _HANDICAP

    def _survey(self, root: Root, remaining: int) -> None:
        first, self._surveyed = self._surveyed < 0, root.id
        self.leaves, distinct = _survey(root)
        if self.jumping:
            self._pace = self._leaf_pace * self.leaves + self._call_pace
        self._stake = max(self._stake, _LEARNING * distinct, _LEAST_STAKE)
        if first:
            # A pattern that repeats itself in space is likely to in time, and a sparse one may.
            # A soup is neither.
            promise = min(4 * (0.9 - distinct / self.leaves), 1)
            if promise < _SPARSE_PROMISE:
                promise = _SPARSE_PROMISE * (reading.population(root) < _SPARSE_CELLS * self.leaves)
            trust = min(promise * self._tile_cost(remaining) / 5, _TRUST * distinct)
            if self.leaves <= _FEW_LEAVES:
                # Even a soup this small loses less on HashLife than two changes of stepper cost.
                trust = min(self._tile_cost(remaining) / 3, _TRUST * _FEW_LEAVES)
            self._credit += trust + promise * _TILE_SETUP * self.leaves
        if self.leaves > most_leaves():
            self._credit += self._jump_time + 100 * _TILE_PASS * self.leaves

    def is_behind(self, root: Root, remaining: int, generations: int, seconds: float) -> bool:
        """Whether to call off a jump from `root` that has come so far in so long."""
        if not self._tiles_fit or seconds <= self._credit + self._tile_cost(generations):
            return False
        if self._surveyed == root.id:
            return self.leaves <= most_leaves()
        self._survey(root, remaining)
        return self.is_behind(root, remaining, generations, seconds)

    def is_worth_finishing(self, generations: int, fraction: float, seconds: float) -> bool:
        """Whether the rest of a jump looks quicker than starting it again on tiles."""
        return seconds * (1 - fraction) < fraction * self._tile_cost(generations)

    def jumped(self, root: Root, remaining: int, generations: int, seconds: float) -> None:
        """Note a finished jump, which led to `root`."""
        self._jumped += generations
        self._jump_time += seconds
        if self._jump_time < _LEAST_STAKE or not root.id:
            return
        if self.is_behind(root, remaining, generations, seconds):
            self.called_off(seconds)
            return
        saved = self._tile_cost(generations) - seconds
        self._credit = max(min(self._credit + saved, max(self._credit, self._stake, seconds)), 0)
        # The guess for tiles assumes that all are awake. If it is not far off, measure instead.
        worth_a_look = self._jump_time > 30 * (_TILE_SETUP * self.leaves + _LEAST_STAKE)
        if not self._tile_time and worth_a_look and saved < 10 * seconds and self._tiles_fit:
            self.jumping = self.leaves > most_leaves()

    def called_off(self, seconds: float) -> None:
        if self._tile_time:
            self._stake = max(2 * self._stake, seconds)
        self.jumping, self._credit, self._jumped = False, 0.0, 0

    def tiled(self, tiles: TileField, remaining: int, generations: int, seconds: float) -> None:
        """Note a stretch on tiles."""
        self._tile_time += seconds
        self._pace = seconds / generations
        if self._tile_time > self._next_look:
            self._calm, self._next_look = tiles.is_calm(), 1.1 * self._tile_time + _LEAST_STAKE
        # Far from the goal, even a long trial is cheap beside what tiles alone would take.
        share = 0.004 * self._tile_cost(remaining) / (self._tile_time + _LEAST_STAKE)
        self._credit += seconds * min(max(share, self._calm, _LEAST_SHARE), 1)

    def try_jumping(self, root: Root, remaining: int) -> None:
        """Go back to HashLife from `root`, if the stake is still met now that its size is known."""
        if root.id:
            self._survey(root, remaining)
            self._leaf_pace = max(self._pace - self._call_pace, 0) / self.leaves
        self.jumping = self.jump_is_due

    def rule_out_tiles(self) -> None:
        self.jumping, self._tiles_fit = True, False
