"""Cells with states, as a tree for each bit of the state, lowest first.

A mask is one tree, which only says where. Every edit of one tree serves each plane unchanged.
"""

from collections.abc import Container, Iterator, Mapping
from functools import reduce

from life_engine.kernels.rewrite import DIFFERENCE, INTERSECTION, UNION
from life_engine.store.edits import combine
from life_engine.store.store import EMPTY, Root

Planes = tuple[Root, ...]


def planes_for(states: int) -> int:
    return (states - 1).bit_length()


def ids_of(planes: Planes) -> tuple[int, ...]:
    return tuple([plane.id for plane in planes])


def union(first: Root, second: Root) -> Root:
    return (
        combine(UNION, first, second) if first.id and second.id else first if first.id else second
    )


def occupied(planes: Planes) -> Root:
    return reduce(union, planes)


def inside(planes: Planes, mask: Root) -> Planes:
    return tuple(combine(INTERSECTION, plane, mask) for plane in planes)


def outside(planes: Planes, mask: Root) -> Planes:
    return tuple(combine(DIFFERENCE, plane, mask) for plane in planes)


def painted(planes: Planes, mask: Root, state: int) -> Planes:
    return tuple(
        combine(UNION if state >> bit & 1 else DIFFERENCE, plane, mask)
        for bit, plane in enumerate(planes)
    )


def by_state(planes: Planes, mask: Root, states: Container[int]) -> Iterator[tuple[int, Root]]:
    """Each of these states that occurs inside the mask, in order, with its cells there."""

    def split(cells: Root, bits: int, first: int) -> Iterator[tuple[int, Root]]:
        if not (cells.id and any(first + n in states for n in range(1 << bits))):
            return
        if not bits:
            yield first, cells
            return
        for bit, operation in enumerate((DIFFERENCE, INTERSECTION)):
            part = combine(operation, cells, planes[bits - 1])
            yield from split(part, bits - 1, first + (bit << bits - 1))

    return split(mask, len(planes), 0)


def renumbered(planes: Planes, mask: Root, changes: Mapping[int, int], count: int) -> Planes:
    """`count` planes, in which each state in `changes` has become the one that it maps to."""
    result = (planes + (EMPTY,) * count)[:count]
    for state, cells in by_state(planes, mask, changes):
        result = painted(result, cells, changes[state])
    return result
