"""From the rows of a table, of which the first that matches wins, to the layers of a diagram.

Each row starts as a little diagram of its own. Neighbouring ones are then merged in pairs, all at
once, until one is left. A result is a state plus one, or 0 for no match.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.progress import portion, report
from life_engine.rules.diagram import Indices, Layers, check_size, distinct_rows, paired

# Rows are taken in batches of about this many entries a layer, which bounds the memory.
_BATCH_ENTRIES = 2**17
_MAX_WORK = 2**28

# Which states each numbered set holds.
Sets = NDArray[np.bool_]
Forest = tuple[Layers, Indices]


def first_match(rows: Indices, sets: Sets, any_order: bool) -> Layers:
    """A row is a set's number for the centre and for each neighbour, and then the new state.

    With `any_order`, the neighbours may match in any order.
    """
    states, cells = sets.shape[1], rows.shape[1] - 1
    if any_order:
        rows = np.column_stack([rows[:, 0], np.sort(rows[:, 1:-1]), rows[:, -1]])
    rows = rows[np.sort(np.unique(distinct_rows(rows)[1], return_index=True)[1])]
    batch = max(_BATCH_ENTRIES // states // (16 if any_order else 1), 1)
    whole, work = [np.zeros((1, states), np.int32)] * cells, 0
    root = np.zeros(1, np.int32)
    for end in range(len(rows), 0, -batch):
        start = max(end - batch, 0)
        with portion(1 - end / len(rows), 1 - start / len(rows)):
            report(0)
            layers, roots = (_unordered if any_order else _chains)(rows[start:end], sets)
            while len(roots) > 1:
                work += sum(layer.size for layer in layers)
                roots = np.append(roots, roots[-1:]) if len(roots) % 2 else roots
                layers, roots = _either(layers, layers, (roots[::2], roots[1::2]))
            whole, _ = _either(layers, whole, (roots, root))
        work += sum(layer.size for layer in whole)
        if work > _MAX_WORK:
            raise PatternError(f"the rule is too intricate: it takes over {_MAX_WORK:,} steps")
    return whole


def _either(first: Layers, second: Layers, roots: tuple[Indices, Indices]) -> Forest:
    always_matches: list[Any] = [first[-1].all(axis=1)]
    for layer in reversed(first[:-1]):
        always_matches.append(always_matches[-1][layer].all(axis=1))
    return paired(first, second, roots, lambda a, b: np.where(a, a, b), always_matches[::-1])


def _chains(rows: Indices, sets: Sets) -> Forest:
    """One node in each layer for each row. Node 0 of every layer matches nothing."""
    layers, below = [], rows[:, -1] + 1
    for column in rows.T[-2::-1]:
        nodes, places = distinct_rows(np.column_stack([column, below]))
        layers.append(np.pad(sets[nodes[:, 0]] * nodes[:, 1:], ((1, 0), (0, 0))))
        below = places + 1
    return layers[::-1], below


def _unordered(rows: Indices, sets: Sets) -> Forest:
    """Like `_chains`, but a node stands for all the ways in which the sets can be left over."""
    states = sets.shape[1]
    layers = [[[0] * states] for _ in range(rows.shape[1] - 1)]
    members = cache(lambda number: np.flatnonzero(sets[number]).tolist())

    @cache
    def node(ways: frozenset[tuple[int, ...]], depth: int, result: int) -> int:
        if not ways or depth == len(layers):
            return result + 1 if ways else 0
        report()
        after: list[list[tuple[int, ...]]] = [[] for _ in range(states)]
        for left in ways:
            for number in set(left):
                place = left.index(number)
                rest = left[:place] + left[place + 1 :]
                for state in members(number):
                    after[state].append(rest)
        layers[depth].append([node(frozenset(each), depth + 1, result) for each in after])
        check_size(len(layers[depth]) * states * 16)
        return len(layers[depth]) - 1

    below = [node(frozenset({tuple(row[1:-1])}), 1, row[-1]) for row in rows.tolist()]
    top = sets[rows[:, 0]] * np.array(below, np.int32)[:, None]
    lower = [np.array(layer, np.int32) for layer in layers[1:]]
    return [top, *lower], np.arange(len(rows), dtype=np.int32)
