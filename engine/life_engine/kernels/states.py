"""Vector code between a row's bit planes and its states, a byte each."""

from collections.abc import Callable

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.vectors import Value, Variables, repeat

MAX_PLANES = 8


def _in_every_byte(number: Value) -> Value:
    return number.resize(8).spread(LEAF_SIDE)


def bytes_of(row: Value, plane: Value) -> Value:
    """32 bytes, with this plane's bit where the row has a cell."""
    return row.split(1).choose(_in_every_byte(plane.constant(1) << plane), 0)


def states_of(row_in: Callable[[Value], Value], planes: Value) -> Value:
    """The 32 states of a row, given its word in each plane."""
    states = Variables([_in_every_byte(planes.constant(0))])
    with repeat(planes) as plane:
        states.set([states.get()[0] | bytes_of(row_in(plane), plane)])
    return states.get()[0]


def row_of(states: Value, plane: Value) -> Value:
    """A word with a bit for each of 32 states that has this plane's."""
    return (~(states & _in_every_byte(plane.constant(1) << plane)).equals(0)).split(32).reduce("or")
