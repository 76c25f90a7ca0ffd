"""HashLife on two layers, so that streams of ships in opposite directions are stepped apart.

Where such streams pass each other, every offset between them is a new node. So a square is carried
as a *pair*: a node whose first two children are layers, and whose cells are their union. Layers
that provably only drift past each other are each stepped by plain HashLife. Any other pair is cut
in nine, down to boards, where the layers are merged, stepped, and parted again: what seems to fly
backward goes in the second. A poor parting costs only time. The idea is Adam Goucher's StreamLife.

Workers claim pairs, and put off those that others have claimed, as they do with nodes.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import FIELD_LEVEL, LEAF_SIDE
from life_engine.kernels.drift import (
    BACKWARD,
    BOARD_LEVEL,
    HIGHEST_LEVEL,
    Drifting,
    Drifts,
    begin_drift,
    clear,
    mark_backward,
    pass_each_other,
    prefetch_drift,
    slot_of,
    work_on_drift,
)
from life_engine.kernels.gate import Shift, is_open
from life_engine.kernels.hashlife import (
    Jump,
    Leap,
    claim_of,
    is_claimed_by_another,
    key_middle,
    key_parts,
    recall,
    release,
    result_and_tag,
    run_leaves,
    set_key,
    set_result_and_tag,
    spread_parts,
    step_tag,
    work,
)
from life_engine.kernels.heap import (
    LEAVES,
    LOOKUP_BATCH,
    LOW_HALF,
    NO_ROOM,
    NODES,
    PAUSED,
    Heap,
    acquire,
    begin_writing,
    end_writing,
    find_batch,
    has_room,
    leaf_row,
    prefetch_node,
)
from life_engine.kernels.jit import ArrayOf, Ids, inline, kernel, routine, signed
from life_engine.kernels.jump import make_node, tile_plane

# What a frame is waiting for: the drift of each layer, a decision, plain HashLife, or its parts.
FIRST_DRIFT, SECOND_DRIFT, UNDECIDED, PLAIN, NINE_PAIRS, FOUR_PAIRS = range(6)

PAIR_FRAME = np.dtype(
    [
        ("stage", "i8"),
        ("waiting", "i8"),  # a bit for each part that still needs its result
        ("in_hand", "i8"),  # the part that the frame below is working on
        ("is_merged", "i8"),
        ("pair", "u4"),
        ("layers", "u4", 2),
        ("parts", "u4", 9),
        ("layer_parts", "u4", 18),  # scratch space
    ],
    align=True,
)
STREAMS_STATE = np.dtype(
    [
        ("top", "i8"),  # 0 before the jump has begun
        ("level", "i8"),
        ("drift_level", "i8"),  # 0 unless a drift is being worked out
    ]
)


class PairErrand(NamedTuple):
    layers: Ids  # two roots
    pair_tag: int  # as `Leap.rule_tag`, for the results of pairs
    fuel: int


class Streams(NamedTuple):
    frames: Annotated[NDArray[Any], ArrayOf(PAIR_FRAME)]  # by level
    layer_drifts: Drifts  # of the two layers of the lowest frame
    drifting: Drifting
    state: Annotated[Any, STREAMS_STATE]


@inline
def _merged(heap: Heap, jump: Jump, first: int, second: int) -> int:
    for quarter in range(4):
        a, b = heap.units[first, quarter], heap.units[second, quarter]
        for y in range(LEAF_SIDE):
            jump.leaves[quarter, y] = leaf_row(heap.units, a, y) | leaf_row(heap.units, b, y)
    ids = jump.ids
    find_batch(heap, LEAVES, jump.leaves, ids, 4)
    return make_node(heap, jump, ids[0], ids[1], ids[2], ids[3])


@inline
def _parted(
    heap: Heap, jump: Jump, streams: Streams, leaf: int, generations: int
) -> tuple[int, int]:
    """The two layers of a leaf, which is the result of the lowest frame's merged board."""
    board, rows = streams.frames[BOARD_LEVEL].layers[0], jump.leaves
    mark_backward(heap, streams.drifting, board, generations, rows[1])
    for y in range(LEAF_SIDE):
        cells = leaf_row(heap.units, leaf, y)
        rows[0, y], rows[1, y] = cells & ~rows[1, y], cells & rows[1, y]
    find_batch(heap, LEAVES, rows, jump.ids, 2)
    return signed(jump.ids[0]), signed(jump.ids[1])


@inline
def _enter(heap: Heap, streams: Streams, level: int, pair: int) -> None:
    frame = streams.frames[level]
    frame.pair, frame.stage, streams.state.level = pair, FIRST_DRIFT, level
    frame.layers[0], frame.layers[1] = heap.units[pair, 0], heap.units[pair, 1]


@inline
def _pair_up(heap: Heap, jump: Jump, streams: Streams, level: int, count: int) -> None:
    """From `count` ids of the first layer and then as many of the second, to the frame's parts."""
    frame = streams.frames[level]
    for n in range(count):
        first, second = frame.layer_parts[n], frame.layer_parts[count + n]
        set_key(jump.keys, n, first, second, 0, 0)
        for layer in (first, second):
            prefetch_node(heap.units, layer)
            prefetch_drift(streams.drifting.known, slot_of(streams.drifting, layer))
    find_batch(heap, NODES, jump.keys, jump.ids, count)
    for n in range(count):
        frame.parts[n] = jump.ids[n]
    frame.waiting = (1 << count) - 1


@inline
def _find_drift(heap: Heap, jump: Jump, streams: Streams, level: int) -> None:
    """Work toward the drift of the layer that the frame's stage names."""
    state, frame, drifting = streams.state, streams.frames[level], streams.drifting
    layer, drifts = frame.layers[frame.stage], streams.layer_drifts
    if state.drift_level:
        state.drift_level = work_on_drift(heap, jump, drifting, state.drift_level, level)
        if state.drift_level <= level:
            return
        drifts[frame.stage], state.drift_level = drifting.so_far[level], 0
    elif layer == 0 or level > HIGHEST_LEVEL:
        clear(drifts, frame.stage, layer)
        drifts[frame.stage].directions *= layer == 0
    elif drifting.known[slot_of(drifting, layer)].node == layer:
        drifts[frame.stage] = drifting.known[slot_of(drifting, layer)]
    else:
        begin_drift(heap, jump, drifting, layer, level)
        state.drift_level = level
        return
    if frame.stage == FIRST_DRIFT and drifts[0].directions:
        frame.stage = SECOND_DRIFT
    else:
        drifts[1].directions *= frame.stage == SECOND_DRIFT
        frame.stage = UNDECIDED


@inline
def _decide(heap: Heap, jump: Jump, streams: Streams, leap: Leap, level: int) -> None:
    frame, drifts = streams.frames[level], streams.layer_drifts
    first, second = signed(frame.layers[0]), signed(frame.layers[1])
    directions = drifts[0].directions & drifts[1].directions
    frame.is_merged = False
    if directions and not (first and second):
        is_backward = directions & ~BACKWARD == 0
        first, second = (first | second) * (not is_backward), (first | second) * is_backward
    elif first and second and pass_each_other(drifts, 0, 1):
        pass
    elif level == BOARD_LEVEL:
        first, second = _merged(heap, jump, first, second) if second else first, 0
        frame.layers[0], frame.is_merged = first, True
    else:
        for layer in range(2):
            key_parts(heap.units, frame.layers[layer], jump.keys, 5 * layer)
        find_batch(heap, NODES, jump.keys, jump.ids, 10)
        for layer in range(2):
            spread_parts(
                heap, frame.layers[layer], jump.ids, 5 * layer, frame.layer_parts[:], 9 * layer
            )
        _pair_up(heap, jump, streams, level, 9)
        frame.stage = NINE_PAIRS
        return
    above, frame.stage = jump.frames[level + 1], PLAIN
    above.parts[0], above.parts[1] = first, second
    jump.state.top, jump.state.level = level, level + 1
    recall(heap, jump, level + 1, 2, step_tag(leap, level))


@inline
def _join_pairs(heap: Heap, jump: Jump, streams: Streams, leap: Leap, level: int) -> None:
    frame, units = streams.frames[level], heap.units
    for n in range(8):
        layer, nw = n >> 2, (n >> 1 & 1) * 3 + (n & 1)
        for quarter in range(4):
            jump.keys[n, quarter] = units[
                frame.parts[nw + (quarter >> 1) * 3 + (quarter & 1)], layer
            ]
    full_step = leap.log2 >= level - 2
    if not full_step and level == BOARD_LEVEL + 1:
        run_leaves(heap, jump, leap, 8, 0)
    else:
        for n in range(0 if full_step else 8):
            key_middle(heap, jump.keys, n)
        find_batch(heap, NODES, jump.keys, jump.ids, 8)
    for n in range(8):
        frame.layer_parts[n] = jump.ids[n]
    _pair_up(heap, jump, streams, level, 4)
    frame.stage, frame.waiting = FOUR_PAIRS, frame.waiting * full_step


@inline
def _finish(heap: Heap, jump: Jump, streams: Streams, level: int, result: int, tag: int) -> None:
    pair, above = streams.frames[level].pair, streams.frames[level + 1]
    jump.state.stepped += 1
    jump.state.useful += result_and_tag(heap.units, pair) >> 32 & LOW_HALF != tag
    release(heap.units)
    set_result_and_tag(heap.units, pair, result, tag)
    above.parts[above.in_hand] = result
    above.waiting &= ~(1 << above.in_hand)
    streams.state.level = level + 1


@inline
def _next_part(heap: Heap, jump: Jump, streams: Streams, level: int, tag: int) -> int:
    """Settle the parts whose results are known. Returns one that is not, or -1."""
    frame, chosen, put_off = streams.frames[level], -1, -1
    for n in range(9):
        if frame.waiting >> n & 1 and chosen < 0:
            memo = result_and_tag(heap.units, frame.parts[n])
            if frame.parts[n] == 0 or memo >> 32 & LOW_HALF == tag:
                frame.parts[n], frame.waiting = memo & LOW_HALF, frame.waiting & ~(1 << n)
            elif is_claimed_by_another(jump, memo >> 32 & LOW_HALF):
                put_off = n
            else:
                chosen = n
    acquire(heap.table)
    return chosen if chosen >= 0 else put_off


@routine
def _work_on_pair(heap: Heap, jump: Jump, streams: Streams, leap: Leap, pair_leap: Leap) -> int:
    """Returns about how many nodes it stepped."""
    level = streams.state.level
    frame, tag = streams.frames[level], step_tag(pair_leap, level)
    if frame.stage < UNDECIDED:
        _find_drift(heap, jump, streams, level)
    elif frame.stage == UNDECIDED:
        _decide(heap, jump, streams, leap, level)
    elif frame.stage == PLAIN:
        above = jump.frames[level + 1]
        if above.done < above.waiting_count:
            return work(heap, jump, leap) + 1
        first, second = signed(above.parts[0]), signed(above.parts[1])
        if frame.is_merged and first:
            first, second = _parted(heap, jump, streams, first, 1 << min(leap.log2, level - 2))
        _finish(heap, jump, streams, level, make_node(heap, jump, first, second, 0, 0), tag)
    else:
        frame.in_hand = _next_part(heap, jump, streams, level, step_tag(pair_leap, level - 1))
        if frame.in_hand >= 0:
            set_result_and_tag(heap.units, frame.parts[frame.in_hand], 0, claim_of(jump))
            _enter(heap, streams, level - 1, frame.parts[frame.in_hand])
            return 1
        if frame.stage == NINE_PAIRS:
            _join_pairs(heap, jump, streams, leap, level)
            return 1
        for n in range(8):
            jump.keys[n >> 2, n & 3] = heap.units[frame.parts[n & 3], n >> 2]
        find_batch(heap, NODES, jump.keys, jump.ids, 2)
        _finish(
            heap, jump, streams, level, make_node(heap, jump, jump.ids[0], jump.ids[1], 0, 0), tag
        )
    return 1


@inline
def _work_on(
    heap: Heap, jump: Jump, streams: Streams, leap: Leap, errand: PairErrand, shift: Shift
) -> int:
    state, (layers, pair_tag, fuel) = streams.state, errand
    pair_leap = Leap(leap.program, leap.parity, leap.log2, pair_tag)
    jump.state.worker, jump.state.workers = shift.worker, shift.workers
    if state.top == 0:
        if not has_room(heap, 2 * (leap.log2 + FIELD_LEVEL)):
            return NO_ROOM
        first, _ = tile_plane(heap, jump, layers[0], leap.log2)
        second, state.top = tile_plane(heap, jump, layers[1], leap.log2)
        streams.frames[state.top + 1].in_hand = state.drift_level = 0
        _enter(heap, streams, state.top, make_node(heap, jump, first, second, 0, 0))
    while fuel > 0 and has_room(heap, LOOKUP_BATCH):
        if state.level > state.top:
            pair = heap.units[streams.frames[state.level].parts[0]]
            first, second = signed(pair[0]), signed(pair[1])
            for _ in range(state.top - 1 - FIELD_LEVEL):
                first, second = signed(heap.units[first, 0]), signed(heap.units[second, 0])
            return make_node(heap, jump, first, second, 0, 0)
        fuel -= _work_on_pair(heap, jump, streams, leap, pair_leap) * (shift.worker == 0)
        fuel *= is_open(shift)
    return PAUSED if fuel <= 0 else NO_ROOM


@kernel(on_demand=True)
def resume_streams(
    heap: Heap, jump: Jump, streams: Streams, leap: Leap, errand: PairErrand, shift: Shift
) -> int:
    """Step two roots by one leap. Returns the pair of new roots, NO_ROOM or PAUSED."""
    if not begin_writing(heap, shift):
        return PAUSED
    outcome = _work_on(heap, jump, streams, leap, errand, shift)
    end_writing(heap, shift)
    return outcome
