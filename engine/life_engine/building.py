"""Patterns from cells, arrays and rectangles."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from life_engine.arguments import as_rule, checked_int, checked_rect
from life_engine.errors import MemoryBudgetError, PatternError
from life_engine.flat_tree import FlatTree
from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, TREE_LEFT, TREE_TOP, Rect, to_tree
from life_engine.kernels.leaves import DEPTH, to_places
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.rules import LIFE, Rule
from life_engine.store import transfer
from life_engine.store.planes import planes_for
from life_engine.store.store import EMPTY, Root, memory_usage

_LEAVES_ACROSS = FIELD_SIDE // LEAF_SIDE
_RANDOM_CELLS_A_SLICE = 1 << 20


def empty(rule: Rule | str = LIFE) -> Pattern:
    return Pattern().with_rule(rule)


def from_cells(cells: Iterable[tuple[int, int]] | ArrayLike, rule: Rule | str = LIFE) -> Pattern:
    """The pattern whose live cells are these (x, y) pairs."""
    pairs = cells if isinstance(cells, np.ndarray) else np.array([*cells], np.object_)  # type: ignore[misc]
    if pairs.size == 0:
        return empty(rule)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise PatternError("cells must be (x, y) pairs")
    if pairs.dtype.kind not in "iu":
        numbers = [checked_int(each, "a coordinate") % FIELD_SIDE for each in pairs.flat]
        pairs = np.array(numbers).reshape(-1, 2)
    x, y = ((pairs.astype(np.int64) - (TREE_LEFT, TREE_TOP)) % FIELD_SIDE).T
    places, leaf = np.unique(to_places(x // LEAF_SIDE, y // LEAF_SIDE), return_inverse=True)
    rows = np.zeros((len(places), LEAF_SIDE), np.uint32)
    np.bitwise_or.at(rows, (leaf, y % LEAF_SIDE), (1 << x % LEAF_SIDE).astype(np.uint32))
    return Pattern((transfer.graft(EMPTY, places, rows),)).with_rule(rule)


def _graft_array(root: Root, alive: NDArray[np.bool_], column: int, row: int) -> Root:
    """Replace the leaves that the array touches, when its corner is in this column and row."""
    height, width = alive.shape
    left, top = column % LEAF_SIDE, row % LEAF_SIDE
    down, across = -(-(top + height) // LEAF_SIDE), -(-(left + width) // LEAF_SIDE)
    padded = np.zeros((down * LEAF_SIDE, across * LEAF_SIDE), np.bool_)
    padded[top : top + height, left : left + width] = alive
    words = np.packbits(padded, axis=1, bitorder="little").view(np.uint32)
    rows = words.reshape(down, LEAF_SIDE, across).swapaxes(1, 2).reshape(-1, LEAF_SIDE)
    places = to_places(
        (column // LEAF_SIDE + np.arange(across)) % _LEAVES_ACROSS,
        (row // LEAF_SIDE + np.arange(down)[:, None]) % _LEAVES_ACROSS,
    ).ravel()
    order = np.argsort(places)
    return transfer.graft(root, places[order], rows.take(order, axis=0))


def from_array(cells: ArrayLike, x: int = 0, y: int = 0, rule: Rule | str = LIFE) -> Pattern:
    """The pattern with the states `cells[row, column]`, from (x, y) on.

    Under a two-state rule, every number but 0 is alive.
    """
    try:
        array = np.asarray(cells)
    except ValueError:
        raise PatternError("the rows of cells differ in length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise PatternError("cells must be a two-dimensional array of numbers")
    corner = to_tree(checked_int(x, "x"), checked_int(y, "y"))
    rule = as_rule(rule)
    if not array.size:
        return empty(rule)
    if rule.states == 2:
        return Pattern((_graft_array(EMPTY, array != 0, *corner),)).with_rule(rule)
    is_state = (array >= 0) & (array <= rule.states - 1) & (array % 1 == 0)
    if not is_state.all():
        raise PatternError(f"the rule {rule} has no state {array[~is_state][0]}")
    array = array.astype(np.uint8)
    bits = (array & 1 << bit != 0 for bit in range(planes_for(rule.states)))
    planes = tuple(_graft_array(EMPTY, plane, *corner) for plane in bits)
    return Pattern(planes, rule).with_rule(rule)


def tiled(rows: Sequence[int]) -> Pattern:
    """The whole torus, with these rows in every leaf."""
    leaves = np.array([[0] * LEAF_SIDE, rows], np.uint32)
    return Pattern.from_tree(FlatTree(leaves, [np.array([[0] * 4, [1] * 4], np.uint32)] * DEPTH))


def filled(rect: Rect, rule: Rule | str = LIFE) -> Pattern:
    """Every cell of a rectangle of any size."""
    return tiled([2**LEAF_SIDE - 1] * LEAF_SIDE).crop(rect).with_rule(rule)


def random_fill(
    rect: Rect, density: float, seed: int | None = None, rule: Rule | str = LIFE
) -> Pattern:
    """A rectangle in which each cell is alive with probability `density`."""
    x, y, width, height = rect = checked_rect(rect)
    if not 0 <= density <= 1:
        raise PatternError(f"a density is from 0 to 1, not {density}")
    if seed is not None and checked_int(seed, "a seed") < 0:
        raise PatternError("a seed cannot be negative")
    if density in (0, 1) or not width * height:
        return filled(rect, rule) if density else empty(rule)
    # Random cells share no leaves, so each costs its bit.
    if max(width, LEAF_SIDE) * max(height, LEAF_SIDE) // 8 > memory_usage()[1]:
        raise MemoryBudgetError(f"{width:,} by {height:,} random cells exceed the memory budget")
    generator, root = np.random.default_rng(seed), EMPTY
    column, row = to_tree(x, y)
    band = max(_RANDOM_CELLS_A_SLICE // max(width, LEAF_SIDE) // LEAF_SIDE, 1) * LEAF_SIDE
    for top, lines in _spans(row, height, band):
        for left, columns in _spans(column, width, _RANDOM_CELLS_A_SLICE // LEAF_SIDE):
            report((top * width + left * lines) / (width * height))
            alive = generator.random((lines, columns), np.float32) < density
            root = _graft_array(root, alive, column + left, row + top)
    return Pattern((root,)).with_rule(rule)


def _spans(start: int, length: int, most: int) -> Iterator[tuple[int, int]]:
    """Offsets and lengths that end where leaves do, so that no graft replaces part of another."""
    for offset in range(-(start % LEAF_SIDE), length, most):
        yield max(offset, 0), min(offset + most, length) - max(offset, 0)
