"""The diagrams of the families that add states to a two-state rule.

Each is the product of two small ones: what the two-state rule decides, and what the cell becomes
in either case.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from life_engine.rules.diagram import (
    ORDER,
    Diagram,
    Layers,
    finished,
    folded,
    paired,
    reduced,
    remembering_centre,
)
from life_engine.rules.family import Family
from life_engine.rules.neighbourhoods import CENTRE

# The states near a cell, as far as they matter to it.
Near = frozenset[int]
# What a cell becomes if the two-state rule says dead, and if it says alive.
Fates = tuple[int, int]

BOUNDARY = 6
_ODD = frozenset(range(1, 26, 2))
_INHERITED = frozenset(range(9, 26, 2))
_WITH_TRAIL = frozenset({1, 3, 5, 9, 11})
# A label's next state, and the states nearby that set it off.
_LABELS = {
    16: (14, _ODD | {14}),
    18: (22, frozenset({22})),
    20: (18, frozenset({18})),
    22: (20, frozenset({20})),
    24: (18, _ODD | {14, 18}),
}

_ON = frozenset({1, 2, 4, 6, 8, 10, 12, 15, 16})
_KILLERS = frozenset({2, 3, 6, 7, 14, 16})
_SPAWNERS = frozenset({8, 9, 12, 13, 14})
_CATALYSTS = frozenset({15, 16})
_SWAPS = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}


@lru_cache(maxsize=16)
def extended_diagram(family: Family, table: bytes, states: int, neighbours: int) -> Diagram:
    """The diagram of a family's rule over `table`, which leaves empty space empty."""
    every = np.arange(states)
    if family is Family.INVESTIGATOR:
        alive = [np.isin(every, [*_ON, *more]) for more in ((17, 19), (18, 20))]
    else:
        alive = [every == 1 if family is Family.GENERATIONS else every % 2 == 1] * 2
    is_live = every % 2 if family in (Family.HISTORY, Family.SUPER) else every == 1
    # Before it is reduced, a node's number is the cells read so far, as bits.
    decisions = [is_live.astype(np.int32)[None]]
    blocks = np.array([0, CENTRE])
    for cell in ORDER[1:]:
        seen = np.where((blocks & CENTRE)[:, None], alive[1], alive[0])
        decisions.append((2 * np.arange(len(blocks))[:, None] + seen).astype(np.int32))
        blocks = np.stack([blocks, blocks | cell], axis=1).ravel()
    decisions[-1] = np.frombuffer(table, np.uint8)[blocks][decisions[-1]].astype(np.int32)
    root = np.zeros(1, np.int32)
    layers, _ = paired(
        reduced(decisions)[0],
        _fates(family, states, neighbours),
        (root, root),
        lambda lives, fates: (fates >> 8 * lives) & 255,
    )
    return finished(layers)


@lru_cache(maxsize=8)
def _fates(family: Family, states: int, neighbours: int) -> Layers:
    """Layers whose results are a cell's two fates, a byte each."""
    if family is Family.GENERATIONS:
        older = (np.arange(states, dtype=np.int32) + 1) % states
        fates = older * 257
        fates[:2] = 1 << 8, older[1] | 1 << 8
        *upper, centres = remembering_centre(states, len(ORDER))
        return [*upper, fates[centres]]
    notice, decide = _LOGIC[family]
    noticed = cache(notice)

    def add(summary: tuple[int, Near], cell: int, state: int) -> tuple[int, Near]:
        centre, near = summary
        return (centre, noticed(centre, near, state)) if cell & neighbours else summary

    def result(summary: tuple[int, Near]) -> int:
        if_dead, if_alive = decide(*summary)
        return if_dead | if_alive << 8

    return folded(states, lambda centre: (centre, Near()), add, result)


def _history_notices(centre: int, near: Near, state: int) -> Near:
    return near | {state} if state == BOUNDARY else near


def _history_fates(centre: int, near: Near) -> Fates:
    if centre % 2:
        dead = 2 if centre == 1 else 4
        return dead, dead if BOUNDARY in near else centre
    return centre, {4: 3, BOUNDARY: BOUNDARY}.get(centre, 1)


def _super_notices(centre: int, near: Near, state: int) -> Near:
    inherits = centre % 2 == 0 and centre not in (4, BOUNDARY, 8)
    triggers = _LABELS[centre][1] if centre in _LABELS else Near()
    if not (state == BOUNDARY or (inherits and state % 2) or state in triggers):
        return near
    near |= {state}
    parents = near & _ODD
    if parents & {1, 5} or len(parents & _INHERITED) > 1:
        # No state can be inherited now, so one set of parents stands for all that do the same.
        return near - _ODD | ({1} if parents & _WITH_TRAIL else {13, 15})
    return near


def _super_fates(centre: int, near: Near) -> Fates:
    if BOUNDARY in near and (centre in (7, 8) or centre >= 13):
        return 0, 0
    if centre % 2:
        dead = 0 if centre >= 13 else 4 if centre == 5 else centre + 1
        return dead, dead if BOUNDARY in near else centre
    unborn = 0 if centre == 14 else centre
    if centre in _LABELS and near & _LABELS[centre][1]:
        unborn = _LABELS[centre][0]
    return unborn, {4: 3, BOUNDARY: BOUNDARY, 8: 7}.get(centre) or _newborn(near & _ODD)


def _newborn(parents: Near) -> int:
    eldest = max(parents, default=0)
    if eldest >= 9 and parents <= {eldest, 3 if eldest >= 13 else 7}:
        return eldest
    return 1 if parents & _WITH_TRAIL else 13


def _investigator_notices(centre: int, near: Near, state: int) -> Near:
    # The least state of a group stands for the group.
    groups = {0: (_SPAWNERS, _CATALYSTS, Near({1})), 1: (_KILLERS,)}.get(centre, ())
    return near | {min(group) for group in groups if state in group}


def _investigator_fates(centre: int, near: Near) -> Fates:
    if centre > 1:
        return (_SWAPS.get(centre, centre),) * 2
    if centre == 1:
        return 0, int(not near & _KILLERS)
    if near & _SPAWNERS:
        return 1, 1
    return 0, int(1 in near or not near & _CATALYSTS)


_LOGIC: dict[Family, tuple[Callable[[int, Near, int], Near], Callable[[int, Near], Fates]]] = {
    Family.HISTORY: (_history_notices, _history_fates),
    Family.SUPER: (_super_notices, _super_fates),
    Family.INVESTIGATOR: (_investigator_notices, _investigator_fates),
}
