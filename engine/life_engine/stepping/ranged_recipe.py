"""A Larger than Life rule as the running sums and taps that cost least."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, to_tree
from life_engine.kernels.jit import IntRows
from life_engine.kernels.ranged import SETTINGS, Recipe
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.rules.grid import TORUS
from life_engine.rules.ranged import Ranged
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import planes_for

# What a running sum costs, and a tap that multiplies, in plain taps.
_ALONG_ROWS_COST, _SLOPE_COST, _FACTOR_COST = 6, 4, 3
_MOST_SLOPES = 4
# A block's side is about this many times the reach, so that its margins are a small part.
_REACHES_A_BLOCK = 8
_LEAST_BLOCK_LOG2, _MOST_BLOCK_LOG2 = 7, 11
# From here on, looking for a window's empty margins costs less than summing them.
_LEAST_TRIMMED_REACH = 40

Weights = NDArray[np.int32]


class Summing(NamedTuple):
    """Whether to sum along rows, and the dx of each sum that goes down.

    The taps count the centre with the weight `centre`, since filling that hole often saves some.
    """

    along_rows: bool
    slopes: tuple[int, ...]
    centre: int

    def differenced(self, weights: NDArray[np.int16]) -> Weights:
        """The taps' factors, in a square that is wider than the weights by _MOST_SLOPES."""
        factors = np.pad(weights, _MOST_SLOPES).astype(np.int32)
        flat, side = factors.ravel(), len(factors)
        flat[len(flat) // 2] = self.centre
        for step in [1] * self.along_rows + [side + slope for slope in self.slopes]:
            flat[:-step] -= flat[step:].copy()
        return factors


def _counts_live_cells(ranged: Ranged) -> bool:
    return ranged.state_weights[1] == 1 and not any(ranged.state_weights[2:])


def _summings(ranged: Ranged) -> Iterator[Summing]:
    """Every way to try, starting with the one for a square."""
    beside = ranged.weights[ranged.reach, ranged.reach + 1 :][:2].tolist()
    centres = dict.fromkeys((2 * beside[0] - beside[-1], 1, 0))
    # Sums along a row start in bytes, which weighted states would overflow.
    for along_rows in (True, False) if _counts_live_cells(ranged) else (False,):
        for down, diagonals in product(((0,), (), (0, 0)), ((), (1,), (-1,), (1, -1))):
            if down or diagonals:
                yield from (Summing(along_rows, down + diagonals, centre) for centre in centres)


@lru_cache(maxsize=4)
def _cheapest(ranged: Ranged) -> tuple[Summing, list[tuple[IntRows, int]]]:
    """The best way, and for each way up, its taps and how many pairs they start with."""
    shapes = [ranged.weights, ranged.weights[::-1]][: 1 + ranged.flips]
    costs = {}
    for summing in _summings(ranged):
        report()
        cost = _ALONG_ROWS_COST * summing.along_rows + _SLOPE_COST * len(summing.slopes)
        for factors in map(summing.differenced, shapes):
            sizes = abs(factors[factors != 0])
            cost += len(sizes) + (_FACTOR_COST - 1) * int((sizes > 1).sum())
        costs[summing] = cost
        if cost <= _ALONG_ROWS_COST + _SLOPE_COST + 4:
            break
    best = min(costs, key=costs.__getitem__)
    return best, [_taps(best.differenced(shape)) for shape in shapes]


def _taps(factors: Weights) -> tuple[IntRows, int]:
    places = np.flatnonzero(factors)
    dy, dx = (line - len(factors) // 2 for line in np.divmod(places, len(factors)))
    taps = np.column_stack([0 * places, factors.flat[places], dx, dy]).astype(np.int64)
    plus, minus = (np.flatnonzero(factors.flat[places] == sign) for sign in (1, -1))
    pairs = min(len(plus), len(minus))
    paired = np.column_stack([plus[:pairs], minus[:pairs]]).ravel()
    return np.concatenate([taps[paired], np.delete(taps, paired, axis=0)]), pairs


def _spans(ranged: Ranged, centre: int, weights: list[int]) -> tuple[IntRows, IntRows]:
    """For totals that count the centre, and the states with these weights."""
    emptiness = weights[0] * int(ranged.weights.sum(dtype=np.int64))
    spans: list[tuple[int, int]] = []
    ends = []
    for stored in (ranged.stored_rules * 2)[:2]:
        ends.append([len(spans)])
        for state, totals in enumerate((stored.birth, stored.survival)):
            spans += [
                (low + emptiness + centre * weights[state], high - low) for low, high in totals
            ]
            ends[-1].append(len(spans))
    return np.array(spans, np.int64).reshape(-1, 2), np.array(ends, np.int64)


def recipe_for(rule: Rule, most_bytes: int) -> Recipe:
    """Its blocks are smaller than is best if their sums would take over `most_bytes`."""
    ranged = rule.ranged
    assert ranged
    summing, tap_sets = _cheapest(ranged)
    reach, slopes, planes = ranged.reach, summing.slopes, planes_for(rule.states)
    least, greatest = ranged.bounds
    lane_bits = next(bits for bits in (8, 16, 32) if greatest - least < 1 << bits)
    weights = [weight - min(ranged.state_weights) for weight in ranged.state_weights]
    beyond = summing.along_rows + slopes.count(1), len(slopes), slopes.count(-1), 0
    trims = reach >= _LEAST_TRIMMED_REACH and slopes == (0,) and _counts_live_cells(ranged)
    margin = reach + _MOST_SLOPES + LEAF_SIDE * trims

    def rings_for(block_log2: int) -> tuple[int, list[int]]:
        """A window's words, and the lanes of each ring."""
        words = ((1 << block_log2) + 2 * margin) // LEAF_SIDE + 1
        rows = [2 * (margin + LEAF_SIDE)] + [2] * (len(slopes) - 1)
        return words, [1 << (count * words * LEAF_SIDE).bit_length() for count in rows]

    least_log2 = max((reach - 1).bit_length(), _LEAST_BLOCK_LOG2)
    block_log2 = min(max((_REACHES_A_BLOCK * reach).bit_length(), least_log2), _MOST_BLOCK_LOG2)
    while block_log2 > least_log2 and rings_for(block_log2)[1][0] * lane_bits // 8 > most_bytes:
        block_log2 -= 1
    words, rings = rings_for(block_log2)
    starts = np.cumsum([0, *(lanes + LEAF_SIDE for lanes in rings)])

    settings = new_record(SETTINGS)
    settings["reach"], settings["margins"] = reach, np.add(beyond, reach)
    settings["planes"], settings["layers"] = planes, planes + (planes > 1)
    settings["last_state"], settings["lane_bits"] = rule.states - 1, lane_bits
    settings["along_rows"], settings["block_log2"] = summing.along_rows, block_log2
    settings["trims"] = trims
    settings["weighted_states"] = 0 if _counts_live_cells(ranged) else rule.states
    settings["period"] = settings["grid"] = 0, 0, FIELD_SIDE, FIELD_SIDE
    x, y = to_tree(*(rule.grid.rect[:2] if rule.grid else (0, 0)))
    settings["odd_sum"] = x + y + 1
    if rule.grid:
        settings["grid"] = x, y, x + rule.grid.width, y + rule.grid.height
        if rule.grid.topology == TORUS:
            settings["period"] = settings["grid"]
    firsts = (0, len(tap_sets[0][0]))
    counts = [(at, n, len(taps) - 2 * n) for at, (taps, n) in zip(firsts, tap_sets, strict=False)]
    return Recipe(
        settings,
        np.column_stack([starts[:-1], np.subtract(rings, 1), slopes]).astype(np.int64),
        np.concatenate([taps for taps, _ in tap_sets]),
        np.array(counts, np.int64),
        *_spans(ranged, summing.centre, weights),
        state_weights=np.array(weights, np.int64),
        sums=reserve((int(starts[-1]) * lane_bits // 8,), np.uint8),
        strip=np.zeros((words * planes, LEAF_SIDE), np.uint32),
        verdicts=np.zeros((4, LEAF_SIDE), np.uint32),
        fresh=np.zeros((planes + 1, LEAF_SIDE), np.uint32),
    )
