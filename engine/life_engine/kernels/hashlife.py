"""HashLife: a node's result is its middle half, some power of two of generations later.

A node is cut into nine overlapping parts of half its side, and each is replaced by its result.
Those are joined into four, which are replaced by their own results (a full step) or only by their
middles (a shorter one), and the four join into the answer.

The recursion works on batches of nodes, a frame of the explicit stack to each level. A look-up
waits far longer for memory than it computes, and the look-ups of a batch can all wait at once.

Several workers all make the same jump, each on a stack of its own, and none waits for another. A
worker claims the nodes in its batch by a tag that has its number and no step. It puts off the nodes
that others have claimed, and takes them last, which is how it helps. A claim is only a hint: two
workers may step one node, and get the same result. A result and its tag are one word, which is
released when written and acquired when read.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.evolve import BAND_ROWS, LANES, evolve, lay_band
from life_engine.kernels.heap import (
    LEAVES,
    LOOKUP_BATCH,
    LOW_HALF,
    NODE,
    NODES,
    SMALL_LEAVES,
    STEP_BITS,
    STEP_MASK,
    Heap,
    acquire,
    find_batch,
    prefetch_leaf,
    prefetch_node,
)
from life_engine.kernels.jit import (
    ArrayOf,
    Ids,
    Ints,
    Rows,
    by_address,
    inline,
    routine,
    signed,
    unsigned,
)
from life_engine.kernels.program import Program
from life_engine.kernels.vectors import (
    Memory,
    Value,
    join,
    lowest_bit,
    offset_of,
    repeat,
    vector_code,
)

BATCH = LOOKUP_BATCH // 9
# The fewest parts to take, however many workers might share them.
LEAST_SHARE = 16
NINE_PARTS, FOUR_PARTS = range(2)

FRAME = np.dtype(
    [
        ("count", "i8"),
        ("stage", "i8"),
        # waiting[:waiting_count] are the places in `parts` that still need their results. Those
        # before `done` have them, and those from there to `taken` are in the frame below.
        ("waiting_count", "i8"),
        ("done", "i8"),
        ("taken", "i8"),
        # Those from `put_off` on are claimed by others, and wait until this worker is `helping`.
        ("put_off", "i8"),
        ("helping", "i8"),
        ("batch", "u4", BATCH),
        ("parts", "u4", 9 * BATCH),
        ("waiting", "u2", 9 * BATCH + 4),
        ("in_batch", "u1", 9 * BATCH),  # for each that is taken, its place in the frame below
    ],
    align=True,
)
JUMP_STATE = np.dtype(
    [
        ("finished", "i8"),  # the bits of the multiple that are done; -1 before the first begins
        ("top", "i8"),  # the level of the node being stepped
        ("level", "i8"),
        ("progress", "f8"),
        ("serial", "i8"),  # of the jump that the stack belongs to
        ("worker", "i8"),
        ("workers", "i8"),
        # The nodes stepped, and how many of those no other worker had finished first.
        ("stepped", "i8"),
        ("useful", "i8"),
        ("padding", "i8", 16),  # from the next worker's
    ]
)


class Jump(NamedTuple):
    """A jump in progress, and its scratch arrays."""

    frames: Annotated[NDArray[Any], ArrayOf(FRAME)]  # by level
    keys: Rows
    leaves: Rows
    ids: Ids
    state: Annotated[Any, JUMP_STATE]


class Leap(NamedTuple):
    """What to compute: 2^log2 generations, from one of this parity."""

    program: Program
    parity: int
    log2: int
    rule_tag: int  # names the program and the parity, above the lowest STEP_BITS


def _quarters(keys: Memory, index: Value) -> list[Value]:
    return [keys.load(index, 32, skip=quarter).resize(64) for quarter in range(4)]


@vector_code(Rows, Rows, int, Rows)
def _take_middle(units: Memory, keys: Memory, index: Value, leaves: Memory) -> None:
    """Put the middle of the four leaves in `keys[index]` in `leaves[index]`."""
    half = LEAF_SIDE // 2
    nw, ne, sw, se = (
        units.load(leaf, 32, half, half * (quarter < 2))
        for quarter, leaf in enumerate(_quarters(keys, index))
    )
    leaves.store(index, join([nw >> half | ne << half, sw >> half | se << half]))


@vector_code(Rows, Rows, int, int, Rows, Ints, int, int)
def _evolve_middles(
    units: Memory,
    keys: Memory,
    first: Value,
    last: Value,
    leaves: Memory,
    program: Memory,
    parity: Value,
    generations: Value,
) -> None:
    """`_take_middle` some generations on, for a sheet of keys. Lanes past the last repeat it."""
    boards = [_quarters(keys, (first + lane).least(last)) for lane in range(LANES)]
    bands = LEAF_SIDE // BAND_ROWS
    for west in (0, 2):
        with repeat(first.constant(bands)) as band:
            halves = [
                [units.load(leaf, 32, BAND_ROWS, band * BAND_ROWS) for leaf in board[west:][:2]]
                for board in boards
            ]
            lay_band(program, band + bands * west // 2, halves)
    for lane, middle in enumerate(evolve(program, parity, generations)):
        leaves.store(first + lane, middle)


@vector_code(Rows, int, Rows, int)
def key_parts(units: Memory, node: Value, keys: Memory, index: Value) -> None:
    """Write the keys of the five parts that straddle a node's children, in reading order."""
    children = [units.load(node, 32, skip=q).resize(64) for q in range(4)]
    grandchildren = join([units.load(child, 32, 4) for child in children])

    def at(x: int, y: int) -> int:
        return y // 2 * 8 + x // 2 * 4 + y % 2 * 2 + x % 2

    for n, (x, y) in enumerate([(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)]):
        key = grandchildren.pick([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)])
        keys.store(index + n, key)


@vector_code(Rows, int, returns=int)
def result_and_tag(units: Memory, node: Value) -> Value:
    """In one load, which leaves the compiler no reason to branch on the tag."""
    return units.load_whole(node, offset_of(NODE, "result", 8))


@vector_code(Rows, int, int, int)
def set_result_and_tag(units: Memory, node: Value, result: Value, tag: Value) -> None:
    units.store_whole(node, tag << 32 | result, offset_of(NODE, "result", 8))


@vector_code(Rows)
def release(units: Memory) -> None:
    units.fence("release")


@inline
def set_key(keys: Rows, index: int, nw: int, ne: int, sw: int, se: int) -> None:
    key = keys[unsigned(index)]
    key[0], key[1], key[2], key[3] = nw, ne, sw, se


@inline
def key_middle(heap: Heap, keys: Rows, index: int) -> None:
    """Replace the key of a node by the key of its middle."""
    for quarter in range(4):
        keys[index, quarter] = heap.units[keys[index, quarter], 3 - quarter]


@inline
def claim_of(jump: Jump) -> int:
    return signed(jump.state.worker + 1 << STEP_BITS)


@inline
def is_claimed_by_another(jump: Jump, tag: int) -> bool:
    return tag != 0 and tag != claim_of(jump) and not tag & STEP_MASK


@inline
def step_tag(leap: Leap, level: int) -> int:
    return leap.rule_tag | (min(leap.log2, level - 2) + 1)


@by_address
def _step_small_leaves(
    units: Rows, keys: Rows, count: int, program: Program, generations: int
) -> None:
    """Replace each key of four small leaves by the states of their middle, `generations` later."""


@routine
def run_leaves(heap: Heap, jump: Jump, leap: Leap, count: int, generations: int) -> None:
    """The base case: from keys of leaves to the ids of their middles, `generations` later."""
    program, address = leap.program, leap.program.facts.step_small_leaves
    if address:
        _step_small_leaves(address, heap.units, jump.keys, count, program, generations)
        find_batch(heap, SMALL_LEAVES, jump.keys, jump.ids, count)
        return
    for index in range(count):
        for quarter in range(4):
            prefetch_leaf(heap.units, jump.keys[min(index + LANES, count - 1), quarter])
        if generations == 0:
            _take_middle(heap.units, jump.keys, index, jump.leaves)
        elif index % LANES == LANES - 1 or index == count - 1:
            keys, first, words = jump.keys, index & -LANES, program.words
            _evolve_middles(
                heap.units, keys, first, index, jump.leaves, words, leap.parity, generations
            )
    find_batch(heap, LEAVES, jump.leaves, jump.ids, count)


@inline
def recall(heap: Heap, jump: Jump, level: int, count: int, tag: int) -> None:
    """Replace the frame's parts by their results where those are known; the others wait."""
    frame = jump.frames[unsigned(level)]
    waiting = 0
    for first in range(0, count, 64):
        unknown = 0
        for place in range(min(count, first + 64) - 1, first - 1, -1):
            part = frame.parts[unsigned(place)]
            memo = result_and_tag(heap.units, part)
            known = memo >> 32 & LOW_HALF == tag
            frame.parts[unsigned(place)] = memo if known else signed(part)
            unknown = 2 * unknown + ((part != 0) & (not known))
        while unknown:
            frame.waiting[unsigned(waiting)] = first + lowest_bit(unknown)
            waiting, unknown = waiting + 1, unknown & unknown - 1
    frame.waiting_count, frame.done, frame.taken = waiting, 0, 0
    frame.put_off, frame.helping = waiting, jump.state.workers == 1
    acquire(heap.table)


@inline
def spread_parts(heap: Heap, node: int, ids: Ids, first_id: int, parts: Ids, first: int) -> None:
    """A node's nine parts in reading order: its children, and the ids of `key_parts` between."""
    for quarter in range(4):
        parts[unsigned(first + (quarter >> 1) * 6 + (quarter & 1) * 2)] = heap.units[node, quarter]
    for n, between in enumerate((1, 3, 4, 5, 7)):
        parts[unsigned(first + between)] = ids[unsigned(first_id + n)]


@routine
def _cut_in_nine(heap: Heap, jump: Jump, level: int, tag: int) -> None:
    frame, ids = jump.frames[unsigned(level)], jump.ids
    for n in range(frame.count):
        key_parts(heap.units, frame.batch[n], jump.keys, 5 * n)
    find_batch(heap, NODES, jump.keys, ids, 5 * frame.count)
    for n in range(frame.count):
        spread_parts(heap, frame.batch[n], ids, 5 * n, frame.parts[:], 9 * n)
    frame.stage = NINE_PARTS
    recall(heap, jump, level, 9 * frame.count, tag)


@inline
def _join_in_four(heap: Heap, jump: Jump, leap: Leap, level: int) -> None:
    frame, keys = jump.frames[unsigned(level)], jump.keys
    parts, count = frame.parts, 4 * frame.count
    for n in range(frame.count):
        for quarter in range(4):
            nw = 9 * n + (quarter >> 1) * 3 + (quarter & 1)
            set_key(keys, 4 * n + quarter, parts[nw], parts[nw + 1], parts[nw + 3], parts[nw + 4])
    full_step = leap.log2 >= level - 2
    if not full_step and level == leap.program.facts.leaf_level + 2:
        run_leaves(heap, jump, leap, count, 0)
    else:
        if not full_step:
            for index in range(count):
                key_middle(heap, keys, index)
        find_batch(heap, NODES, keys, jump.ids, count)
    for place in range(count):
        parts[place] = jump.ids[place]
    frame.stage = FOUR_PARTS
    recall(heap, jump, level, count if full_step else 0, step_tag(leap, level - 1))


@inline
def _take_batch(heap: Heap, jump: Jump, level: int, tag: int) -> int:
    """Move waiting parts, each once, into the frame below; returns how many."""
    frame, below = jump.frames[unsigned(level)], jump.frames[unsigned(level - 1)]
    count, taken, most = 0, frame.done, BATCH
    if taken == frame.put_off:
        frame.put_off, frame.helping = frame.waiting_count, True
    if not frame.helping:
        most = min(max(-((taken - frame.put_off) // jump.state.workers), LEAST_SHARE), BATCH)
    claim = claim_of(jump)
    while taken < frame.put_off and count < most:
        place = frame.waiting[unsigned(taken)]
        part = frame.parts[place]
        memo = result_and_tag(heap.units, part)
        holder, result = memo >> 32 & LOW_HALF, memo & LOW_HALF
        if holder == tag:
            # An earlier batch found it. Settle it now: its result may be gone by the batch's end.
            frame.parts[place] = result
            frame.waiting[unsigned(taken)] = frame.waiting[unsigned(frame.done)]
            frame.in_batch[unsigned(taken)] = frame.in_batch[unsigned(frame.done)]
            frame.done += 1
        elif holder == claim and result < count and below.batch[unsigned(result)] == part:
            frame.in_batch[unsigned(taken)] = result
        elif not frame.helping and is_claimed_by_another(jump, holder):
            frame.put_off -= 1
            frame.waiting[unsigned(taken)] = frame.waiting[unsigned(frame.put_off)]
            frame.waiting[unsigned(frame.put_off)] = place
            continue
        else:
            # Under a claim, `result` is free to note the node's place in the batch.
            set_result_and_tag(heap.units, part, count, claim)
            below.batch[unsigned(count)], frame.in_batch[unsigned(taken)] = part, count
            count += 1
            for quarter in range(4):
                prefetch_node(heap.units, heap.units[part, quarter])
        taken += 1
    acquire(heap.table)
    frame.taken, below.count = taken, count
    return count


@inline
def _hand_up(heap: Heap, jump: Jump, level: int, tag: int) -> None:
    """Memoise `jump.ids` as the results of this frame's batch, and give them to the one above."""
    frame, above, useful = jump.frames[unsigned(level)], jump.frames[unsigned(level + 1)], 0
    release(heap.units)
    for n in range(frame.count):
        useful += result_and_tag(heap.units, frame.batch[n]) >> 32 & LOW_HALF != tag
        set_result_and_tag(heap.units, frame.batch[n], jump.ids[n], tag)
    for n in range(above.done, above.taken):
        above.parts[above.waiting[unsigned(n)]] = jump.ids[above.in_batch[unsigned(n)]]
    above.done = above.taken
    jump.state.stepped += frame.count
    jump.state.useful += useful


@inline
def work(heap: Heap, jump: Jump, leap: Leap) -> int:
    """Take the current frame's next batch, or its next stage; returns the nodes that it took."""
    level = jump.state.level
    frame = jump.frames[unsigned(level)]
    if frame.done < frame.waiting_count:
        count = _take_batch(heap, jump, level, step_tag(leap, level - 1))
        if count and level == leap.program.facts.leaf_level + 2:
            for n in range(count):
                leaves = heap.units[jump.frames[unsigned(level - 1)].batch[n]]
                set_key(jump.keys, n, leaves[0], leaves[1], leaves[2], leaves[3])
            run_leaves(heap, jump, leap, count, 1 << min(leap.log2, level - 3))
            _hand_up(heap, jump, level - 1, step_tag(leap, level - 1))
        elif count:
            jump.state.level -= 1
            _cut_in_nine(heap, jump, level - 1, step_tag(leap, level - 2))
        return count
    if frame.stage == NINE_PARTS:
        _join_in_four(heap, jump, leap, level)
    else:
        for place in range(4 * frame.count):
            jump.keys[place >> 2, place & 3] = frame.parts[place]
        find_batch(heap, NODES, jump.keys, jump.ids, frame.count)
        _hand_up(heap, jump, level, step_tag(leap, level))
        jump.state.level += 1
    return 0
