"""Whether a square holds nothing but ships that fly one way, and on which lanes.

A square *drifts* in a direction if, four generations on, it is itself moved that way, everywhere
that the square alone decides. It then goes on so for as long as it decides anything. That holds if
it holds for its nine parts, down to boards of four leaves, which are simply run.

Direction 2n is along axis n, and 2n + 1 is its opposite. A cell's lane on an axis is a sum of its
coordinates that moving along the axis leaves alone.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.board import BOARD_WORDS, as_rows
from life_engine.kernels.evolve import RIM
from life_engine.kernels.hashlife import Jump, key_parts, spread_parts
from life_engine.kernels.heap import LOW_HALF, NODES, Heap, find_batch, load_leaf
from life_engine.kernels.jit import ArrayOf, Ids, Ints, Rows, inline, routine, signed, unsigned
from life_engine.kernels.vectors import Memory, Value, lowest_bit, vector_code

BOARD_LEVEL = LEAF_LEVEL + 1
# Above this, lanes would not fit their 32 bits, and nothing counts as drifting.
HIGHEST_LEVEL = 29
PERIOD = 4
_MISFITS = (PERIOD + 1) * BOARD_WORDS  # a board of scratch space, after those of the phases
BOARDS_WORDS = _MISFITS + BOARD_WORDS
_SIDE, _AXES = 2 * LEAF_SIDE, 4
EVERY_DIRECTION, BACKWARD = 0xFF, 0xAA
# For each axis: the move of gliders, or of c/2 ships, in a period, and the weights of x and y.
_MOVES = np.array([(1, 1), (-1, 1), (2, 0), (0, 2)])
_WEIGHTS = np.array([(1, -1), (1, 1), (0, 1), (1, 0)])
_FAR = 2**31 - 1
# Lanes are noted in bands of four, modulo a prime, since builders like powers of two.
_BAND_LOG2, _BANDS = 2, 61
# A cell is taken for a ship's if all within so many cells of it move as that ship does.
_CLEARANCE = 3

DRIFT = np.dtype(
    [
        ("node", "u4"),
        ("directions", "u4"),
        # For each axis: the least and the greatest lane in use, and a bit for each band.
        ("least", "i4", _AXES),
        ("greatest", "i4", _AXES),
        ("bands", "i8", _AXES),
    ],
    align=True,
)
DRIFT_FRAME = np.dtype([("done", "i8"), ("parts", "u4", 10)], align=True)
Drifts = Annotated[NDArray[Any], ArrayOf(DRIFT)]


class Drifting(NamedTuple):
    known: Drifts  # by hash of the node; a new one evicts an old one
    so_far: Drifts  # by level: what is being worked out
    frames: Annotated[NDArray[Any], ArrayOf(DRIFT_FRAME)]
    boards: Ints
    rule_code: int


@inline
def slot_of(drifting: Drifting, node: int) -> int:
    return signed((node * 0x9E3779B1 >> 8) & len(drifting.known) - 1)


@vector_code(Drifts, int)
def prefetch_drift(known: Memory, slot: Value) -> None:
    known.prefetch(slot)
    known.prefetch(slot, DRIFT.itemsize - 1)


@inline
def clear(drifts: Drifts, index: int, node: int) -> None:
    """Start as empty space, which drifts every way."""
    drift = drifts[index]
    drift.node, drift.directions = node, EVERY_DIRECTION
    for axis in range(_AXES):
        drift.least[axis], drift.greatest[axis], drift.bands[axis] = _FAR, -_FAR, 0


@inline
def _rotated(cells: int, places: int) -> int:
    return signed(
        unsigned(cells) << unsigned(places & 63) | unsigned(cells) >> unsigned(-places & 63)
    )


@inline
def _turned(bands: int, places: int) -> int:
    places %= _BANDS
    return signed((bands << places | bands >> _BANDS - places) & (1 << _BANDS) - 1)


@inline
def _add(drifts: Drifts, index: int, parts: Drifts, part_index: int, x: int, y: int) -> None:
    """Take in a part whose corner is at (x, y)."""
    drift, part = drifts[index], parts[part_index]
    drift.directions &= part.directions
    for axis in range(_AXES if drift.directions else 0):
        if part.bands[axis]:
            offset = _WEIGHTS[axis, 0] * x + _WEIGHTS[axis, 1] * y
            drift.least[axis] = min(drift.least[axis], part.least[axis] + offset)
            drift.greatest[axis] = max(drift.greatest[axis], part.greatest[axis] + offset)
            drift.bands[axis] |= _turned(part.bands[axis], offset >> _BAND_LOG2)


@inline
def pass_each_other(drifts: Drifts, first: int, second: int) -> bool:
    """Whether two drift opposite ways, and no cell of one ever comes within 2 of the other's."""
    a, b = drifts[first], drifts[second]
    for axis in range(_AXES):
        ours, theirs = a.directions >> 2 * axis & 3, b.directions >> 2 * axis & 3
        if ours & theirs >> 1 or theirs & ours >> 1:
            gap = 2 * (abs(_WEIGHTS[axis, 0]) + abs(_WEIGHTS[axis, 1]))
            near = a.bands[axis] | _turned(a.bands[axis], 1) | _turned(a.bands[axis], -1)
            apart = max(a.least[axis] - b.greatest[axis], b.least[axis] - a.greatest[axis]) > gap
            if apart or not near & b.bands[axis]:
                return True
    return False


@vector_code(int, Ints, int)
def _step_rows(code: Value, boards: Memory, first: Value) -> None:
    """One generation of 32 rows, from this word of one board to the same word of the next."""
    code.call_c(boards.address(first))


@inline
def _inside(rim: int) -> int:
    """The columns that lie at least so far inside a board."""
    return signed(~unsigned(0) >> unsigned(2 * rim) << unsigned(rim))


@vector_code(Rows, int, Ints)
def _lay_out(units: Memory, node: Value, boards: Memory) -> None:
    leaves = [load_leaf(units, units.load(node, 32, skip=n).resize(64)) for n in range(4)]
    for half in range(2):
        boards.store(node.constant(half * LEAF_SIDE), as_rows(*leaves[2 * half : 2 * half + 2]))


@routine
def _run_phases(heap: Heap, drifting: Drifting, node: int) -> None:
    """Fill a board for each generation of a period, and one for its end."""
    boards = drifting.boards
    _lay_out(heap.units, node, boards)
    for phase in range(PERIOD):
        for first in (1, _SIDE - 1 - LEAF_SIDE):
            _step_rows(drifting.rule_code, boards, phase * BOARD_WORDS + first)


@inline
def _move(direction: int) -> tuple[int, int]:
    sense = 1 - 2 * (direction & 1)
    return sense * _MOVES[direction >> 1, 0], sense * _MOVES[direction >> 1, 1]


@inline
def _misfits(boards: Ints, y: int, dx: int, dy: int) -> int:
    """The cells of a row that, a period on, are not what this move would make them."""
    moved = _rotated(boards[unsigned(y - dy)], dx)
    return signed((moved ^ boards[unsigned(PERIOD * BOARD_WORDS + y)]) & _inside(PERIOD))


@inline
def _widened(cells: int, reach: int) -> int:
    for _ in range(reach):
        cells |= cells << 1 | signed(unsigned(cells) >> unsigned(1))
    return cells


@routine
def mark_backward(heap: Heap, drifting: Drifting, node: int, generations: int, leaf: Ids) -> None:
    """About where a board's middle will have ships that fly backward, so many generations on."""
    _run_phases(heap, drifting, node)
    boards, misfits, leaf[:] = drifting.boards, drifting.boards[_MISFITS:], 0
    for direction in range(1, 2 * _AXES, 2):
        dx, dy = _move(direction)
        for y in range(PERIOD, _SIDE - PERIOD):
            misfits[unsigned(y)] = _widened(_misfits(boards, y, dx, dy), _CLEARANCE)
        for y in range(PERIOD + _CLEARANCE, _SIDE - PERIOD - _CLEARANCE):
            ships = boards[unsigned(y)] & _inside(PERIOD + _CLEARANCE)
            for near in range(-_CLEARANCE, _CLEARANCE + 1):
                ships &= ~misfits[unsigned(y + near)]
            if ships:
                ships = _rotated(_widened(ships, _CLEARANCE), dx * (generations // PERIOD))
                row = y + dy * (generations // PERIOD) - RIM
                for near in range(max(row - _CLEARANCE, 0), min(row + _CLEARANCE + 1, LEAF_SIDE)):
                    leaf[near] |= ships >> RIM & LOW_HALF


@routine
def _run_board(heap: Heap, drifting: Drifting, node: int) -> None:
    _run_phases(heap, drifting, node)
    boards, drift = drifting.boards, drifting.so_far[BOARD_LEVEL]
    for direction in range(2 * _AXES):
        (dx, dy), misfits = _move(direction), 0
        for y in range(PERIOD, _SIDE - PERIOD):
            misfits |= _misfits(boards, y, dx, dy)
        drift.directions &= ~((misfits != 0) << direction)
    for phase in range(PERIOD if drift.directions else 0):
        for y in range(phase, _SIDE - phase):
            cells = boards[phase * BOARD_WORDS + y] & _inside(phase)
            while cells:
                x, cells = lowest_bit(cells), cells & cells - 1
                for axis in range(_AXES):
                    lane = _WEIGHTS[axis, 0] * x + _WEIGHTS[axis, 1] * y
                    drift.least[axis] = min(drift.least[axis], lane)
                    drift.greatest[axis] = max(drift.greatest[axis], lane)
                    drift.bands[axis] |= 1 << (lane >> _BAND_LOG2) % _BANDS


@inline
def begin_drift(heap: Heap, jump: Jump, drifting: Drifting, node: int, level: int) -> None:
    """Start on a node that is not empty, of a level from BOARD_LEVEL to HIGHEST_LEVEL."""
    clear(drifting.so_far, level, node)
    frame = drifting.frames[level]
    frame.done = 9 if level == BOARD_LEVEL else 0
    if level == BOARD_LEVEL:
        _run_board(heap, drifting, node)
    else:
        key_parts(heap.units, node, jump.keys, 0)
        find_batch(heap, NODES, jump.keys, jump.ids, 5)
        spread_parts(heap, node, jump.ids, 0, frame.parts[:], 0)
        for n in range(9):
            prefetch_drift(drifting.known, slot_of(drifting, frame.parts[n]))


@inline
def _take_in(drifting: Drifting, level: int, parts: Drifts, index: int) -> None:
    done, quarter = drifting.frames[level].done, 1 << level - 2
    _add(drifting.so_far, level, parts, index, done % 3 * quarter, done // 3 * quarter)
    drifting.frames[level].done += 1


@routine
def work_on_drift(heap: Heap, jump: Jump, drifting: Drifting, level: int, top: int) -> int:
    """A little more work at this level. Returns the level to go on at, or top + 1 at the end."""
    frame, so_far = drifting.frames[level], drifting.so_far
    while frame.done < 9 and so_far[level].directions:
        part = frame.parts[frame.done]
        if part == 0:
            frame.done += 1
        elif drifting.known[slot_of(drifting, part)].node == part:
            _take_in(drifting, level, drifting.known, slot_of(drifting, part))
        else:
            begin_drift(heap, jump, drifting, part, level - 1)
            return level - 1
    drifting.known[slot_of(drifting, so_far[level].node)] = so_far[level]
    if level < top:
        _take_in(drifting, level + 1, so_far, level)
    return level + 1
