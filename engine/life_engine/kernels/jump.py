"""A whole jump: framing the torus as a node that HashLife can step, and unframing the result."""

from typing import NamedTuple

from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL
from life_engine.kernels.gate import Shift, is_open
from life_engine.kernels.hashlife import (
    Jump,
    Leap,
    key_middle,
    recall,
    set_key,
    step_tag,
    work,
)
from life_engine.kernels.heap import (
    LOOKUP_BATCH,
    NO_ROOM,
    PAUSED,
    Heap,
    begin_writing,
    end_writing,
    find_node,
    has_room,
)
from life_engine.kernels.jit import inline, kernel, routine, signed
from life_engine.kernels.vectors import lowest_bit


class Errand(NamedTuple):
    """Step `root` by `multiple` times the unit. Each jump has a new serial number."""

    serial: int
    root: int
    unit: Leap
    multiple: int


@routine
def make_node(heap: Heap, jump: Jump, nw: int, ne: int, sw: int, se: int) -> int:
    set_key(jump.keys, 0, nw, ne, sw, se)
    return find_node(heap, jump.keys, 0)


@routine
def _pad(heap: Heap, jump: Jump, node: int, times: int) -> int:
    """The node in the middle of empty space, `times` levels up."""
    children = heap.units[node]
    nw, ne, sw, se = (
        signed(children[0]),
        signed(children[1]),
        signed(children[2]),
        signed(children[3]),
    )
    for _ in range(times):
        nw, ne = make_node(heap, jump, 0, 0, 0, nw), make_node(heap, jump, 0, 0, ne, 0)
        sw, se = make_node(heap, jump, 0, sw, 0, 0), make_node(heap, jump, se, 0, 0, 0)
    return make_node(heap, jump, nw, ne, sw, se)


@routine
def _enclose(heap: Heap, jump: Jump, middle: int, level: int, log2: int) -> tuple[int, int]:
    """A node, and its level, whose result holds the next state of the torus with this middle."""
    key = jump.keys[0]
    for quarter in range(4):
        key[quarter] = heap.units[middle, quarter]
    while level > LEAF_LEVEL + 1:
        rim = 0
        for quarter in range(4):
            for inner in range(4):
                rim |= heap.units[key[quarter], inner] if inner != 3 - quarter else 0
        if rim:
            break
        key_middle(heap, jump.keys, 0)
        level -= 1
    top = max(level + 2, log2 + 3)
    middle = find_node(heap, jump.keys, 0)
    if top <= FIELD_LEVEL + 1:
        return _pad(heap, jump, middle, top - level), top
    return tile_plane(heap, jump, _pad(heap, jump, middle, FIELD_LEVEL - level), log2)


@routine
def tile_plane(heap: Heap, jump: Jump, root: int, log2: int) -> tuple[int, int]:
    """As `_enclose`, where life may reach the seam: the plane, tiled with the torus.

    A result starts a quarter of the way in: a whole number of fields, except one level above the
    root, where it is half of one.
    """
    top = max(FIELD_LEVEL + 1, log2 + 2)
    if top == FIELD_LEVEL + 1:
        quarters = heap.units[root]
        root = make_node(heap, jump, quarters[3], quarters[2], quarters[1], quarters[0])
    for _ in range(top - FIELD_LEVEL):
        root = make_node(heap, jump, root, root, root, root)
    return root, top


@routine
def _progress(jump: Jump, log2: int) -> float:
    """The fraction of the work behind the stack, if all waiting parts cost the same."""
    fraction = 0.0
    for level in range(jump.state.level, jump.state.top + 1):
        frame = jump.frames[level]
        if frame.waiting_count:
            fraction = (frame.done + (frame.taken - frame.done) * fraction) / frame.waiting_count
        if log2 >= level - 2:
            fraction = (frame.stage + fraction) / 2
    return fraction


@inline
def _work_on(heap: Heap, jump: Jump, errand: Errand, shift: Shift, fuel: int) -> int:
    """The multiple is taken a bit at a time, from the lowest."""
    state, (serial, root, unit, multiple) = jump.state, errand
    state.worker, state.workers = shift.worker, shift.workers
    if state.serial != serial:
        state.serial = serial
        # Each step is the only part of a frame above its top. Begin as if one had led to the root.
        state.finished, state.top, state.level = -1, FIELD_LEVEL + 1, FIELD_LEVEL + 2
        jump.frames[state.level].parts[0], jump.frames[state.level].waiting_count = root, 0
    while True:
        todo = multiple & ~max(state.finished, 0)
        bit = todo & -todo
        leap = Leap(unit.program, unit.parity, unit.log2 + lowest_bit(todo), unit.rule_tag)
        above = jump.frames[state.top + 1]
        while above.done < above.waiting_count and fuel > 0 and has_room(heap, LOOKUP_BATCH):
            fuel = fuel - work(heap, jump, leap) - 1 if is_open(shift) else 0
        if above.done < above.waiting_count or not has_room(heap, leap.log2 + 10 * FIELD_LEVEL):
            fraction = _progress(jump, leap.log2)
            state.progress = (multiple - todo + bit * fraction) / multiple
            return PAUSED if fuel <= 0 else NO_ROOM

        middle, level = signed(above.parts[0]), min(state.top - 1, FIELD_LEVEL)
        for _ in range(state.top - 1 - level):
            middle = heap.units[middle, 0]
        finished = 0 if state.finished < 0 else state.finished | bit
        if finished == multiple or middle == 0:
            return _pad(heap, jump, middle, FIELD_LEVEL - level)
        state.finished = finished
        log2 = unit.log2 + lowest_bit(multiple & ~state.finished)
        leap = Leap(unit.program, unit.parity, log2, unit.rule_tag)
        whole, state.top = _enclose(heap, jump, middle, level, log2)
        state.level = state.top + 1
        jump.frames[state.level].parts[0] = whole
        recall(heap, jump, state.level, 1, step_tag(leap, state.top))


@kernel
def resume_jump(heap: Heap, jump: Jump, errand: Errand, shift: Shift, fuel: int) -> int:
    """Returns the new root, NO_ROOM, or PAUSED when the leader has stepped about `fuel` nodes."""
    if not begin_writing(heap, shift):
        return PAUSED
    outcome = _work_on(heap, jump, errand, shift, 1 << 60 if shift.worker else fuel)
    end_writing(heap, shift)
    return outcome
