"""The heap of hash-consed nodes and leaves: equal squares have equal ids.

An id counts 32-byte units. A node takes one and a leaf takes four: 32 rows of 32 bits, with column
x in bit x. A small leaf takes one: 4x4 states, a byte each, where a node has its children. Id 0 is
empty space at every level. Each chunk of the heap holds one kind of thing, and a node's children
never change, so whatever a pinned root reaches is safe to read.

The table finds an id from its contents. An entry is hash << 32 | id, or 0; the lowest two bits of
the hash are the kind. Entries lie in order of hash, so copying a table streams through it.

Several workers may look up at once. Each takes whole chunks for its own supply of ids, writes a new
node's contents, and only then swaps its entry into an empty slot, which releases them. A reader
acquires an entry before it reads the contents.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.gate import Shift, begin_shift, end_shift, read_word, swap_word
from life_engine.kernels.jit import (
    ArrayOf,
    Bytes,
    Ids,
    Ints,
    Rows,
    inline,
    kernel,
    routine,
    signed,
    unsigned,
)
from life_engine.kernels.vectors import (
    Memory,
    Value,
    lowest_bit,
    lowest_one,
    offset_of,
    vector_code,
)

UNIT_BYTES = 32
LEAF_UNITS = 4
CHUNK_UNITS = 1024
CHUNK_WORDS = CHUNK_UNITS // 64
NODES, LEAVES, SMALL_LEAVES, UNCLAIMED, RESERVED = range(5)
KINDS = SMALL_LEAVES + 1
SMALL_LEAF_LEVEL = 2

LOW_HALF = 0xFFFFFFFF
LOOKUP_BATCH = 576
_SLOTS_AT_ONCE = 4  # No entry's home is nearer than this to the end of the table.
SUPPLY_SIZE = 8192
JOURNAL_SIZE = 32768
# A worker adds its entries to the shared count when it has so many.
MOST_UNCOUNTED = 512

# What a resumable kernel returns in place of its result.
PAUSED, NO_ROOM = -1, -2

# `result` is HashLife's answer for the rule and step that `tag` names. With no step in the tag,
# there is no answer. A population of 0 means not yet counted.
NODE = np.dtype([("children", "u4", 4), ("result", "u4"), ("tag", "u4"), ("population", "i8")])
STEP_BITS = 16
STEP_MASK = (1 << STEP_BITS) - 1
HEAP_STATE = np.dtype(
    [
        ("entry_limit", "i8"),
        ("chunk_limit", "i8"),
        ("kinds", "i8"),  # those in use: small leaves get no room until a rule needs them
        ("shared", "i8"),  # whether several workers are writing
        # While a new table is being built, every entry that is made or found is noted for it.
        ("journaling", "i8"),
        ("journal_length", "i8"),
        ("journal", "i8", JOURNAL_SIZE),
        # What workers write lies apart from what they only read.
        ("entries", "i8"),
        ("chunks_touched", "i8"),
        ("swept", "i8", KINDS),  # the chunks that have been searched for free ids
    ],
    align=True,
)
# Each worker has its own.
SUPPLY = np.dtype(
    [
        # For each kind, the free ids are ids[next_id:last_id].
        ("next_id", "i8", KINDS),
        ("last_id", "i8", KINDS),
        ("uncounted_entries", "i8"),
        ("ids", "u4", (KINDS, SUPPLY_SIZE)),
        ("hashes", "i8", LOOKUP_BATCH),
    ],
    align=True,
)

Nodes = Annotated[NDArray[Any], ArrayOf(NODE)]
HeapState = Annotated[Any, HEAP_STATE]


class Heap(NamedTuple):
    nodes: Nodes
    units: Rows  # the same memory, as rows of 8 words of 32 bits
    table: Ints
    survivors: Ints  # a bit for each id that the last collection kept
    chunk_kinds: Bytes
    state: HeapState
    supply: Annotated[Any, SUPPLY]


def load_leaf(rows: Memory, index: Value) -> Value:
    return rows.load(index, 32, LEAF_SIDE)


@vector_code(Rows, int, Rows, int)
def copy_leaf(source: Memory, index: Value, target: Memory, target_index: Value) -> None:
    target.store(target_index, load_leaf(source, index))


@vector_code(Rows, int, Rows, int, returns=int)
def _leaves_differ(first: Memory, index: Value, second: Memory, second_index: Value) -> Value:
    differences = load_leaf(first, index) ^ load_leaf(second, second_index)
    return ~differences.split(64).reduce("or").equals(0)


@vector_code(Rows, int, returns=int)
def leaf_columns(rows: Memory, index: Value) -> Value:
    """A bit for each column that has a live cell."""
    return load_leaf(rows, index).reduce("or")


@vector_code(Rows, int, int, returns=int)
def leaf_row(units: Memory, leaf: Value, y: Value) -> Value:
    return units.load(leaf, 32, skip=y)


@vector_code(Rows, int, returns=int)
def leaf_population(units: Memory, leaf: Value) -> Value:
    return load_leaf(units, leaf).split(64).count_ones().reduce("add")


@vector_code(Rows, int)
def prefetch_node(units: Memory, node: Value) -> None:
    units.prefetch(node)


@vector_code(Rows, int)
def prefetch_leaf(units: Memory, leaf: Value) -> None:
    units.prefetch(leaf)
    units.prefetch(leaf, 64)


@vector_code(Ints, int)
def _prefetch_slots(table: Memory, slot: Value) -> None:
    """The four that `_likely_id` reads, which often lie in two cache lines."""
    table.prefetch(slot)
    table.prefetch(slot, 24)


@vector_code(Ints, int, int, returns=int)
def _likely_id(table: Memory, slot: Value, hashed: Value) -> Value:
    """The id of an entry with this hash in these four slots, or 0."""
    halves = table.load(slot, 32, 2 * _SLOTS_AT_ONCE)
    matches = (halves ^ hashed.resize(32).spread(halves.lanes)).equals(0).split(8).reduce("or")
    matches = matches.resize(64) >> 1 & 0x55
    return (~matches.equals(0)).choose(table.load(slot, 32, skip=lowest_one(matches | 0x40)), 0)


_SALT = [pow(0x9E3779B1, row + 1, 2**32 - 5) for row in range(LEAF_SIDE)]


def _scramble(word: Value) -> Value:
    return (word ^ (word >> 32)) * 0xC2B2AE3D27D4EB4F


@vector_code(Rows, int, returns=int)
def _hash_leaf(rows: Memory, index: Value) -> Value:
    pairs = (load_leaf(rows, index) + _SALT).split(64)
    return (_scramble(((pairs & LOW_HALF) * (pairs >> 32)).reduce("add")) >> 34 << 2) | LEAVES


@vector_code(Rows, int, returns=int)
def hash_key(keys: Memory, index: Value) -> Value:
    """32 well-mixed bits, the lowest two 0, from the four words that start a row."""
    north, south = (
        (keys.load(index, 64, skip=half) ^ salt).resize(128)
        for half, salt in enumerate((0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F))
    )
    product = north * south
    return (product ^ product >> 64).resize(64) >> 34 << 2


@vector_code(Rows, int, returns=int)
def key_bits(keys: Memory, index: Value) -> Value:
    """Zero for a row that starts with four zeros."""
    return keys.load(index, 64) | keys.load(index, 64, skip=1)


@vector_code(Rows, int, Rows, int, returns=int)
def keys_differ(first: Memory, index: Value, second: Memory, second_index: Value) -> Value:
    return ~(first.load(index, 64, 2) ^ second.load(second_index, 64, 2)).reduce("or").equals(0)


@vector_code(Rows, int, Rows, int)
def _write_node(keys: Memory, index: Value, units: Memory, node: Value) -> None:
    children = keys.load(index, 32, 4)
    units.store(node, children.pick(range(8), children & 0))


@vector_code(int, int, returns=int)
def home_slot(hashed: Value, slots: Value) -> Value:
    return ((hashed & LOW_HALF) * slots) >> 32


@inline
def home_in(table: Ints, hashed: int) -> int:
    return signed(home_slot(hashed, len(table) - _SLOTS_AT_ONCE + 1))


@inline
def next_slot(slot: int, slots: int) -> int:
    return slot + 1 if slot + 1 < slots else 0


@vector_code(HeapState, int, returns=int)
def _take_chunk(state: Memory, kind: Value) -> Value:
    """The next chunk to sweep for this kind, which no other worker gets, or -1."""
    swept = kind + offset_of(HEAP_STATE, "swept", 64)
    chunk = state.load_whole(swept)
    return (state.swap_if(swept, chunk, chunk + 1) ^ chunk).equals(0).choose(chunk, -1)


@vector_code(HeapState, Bytes, int, int)
def _claim_chunk(state: Memory, kinds: Memory, chunk: Value, kind: Value) -> None:
    kinds.swap_if(chunk, kind.resize(8).constant(UNCLAIMED), kind.resize(8))
    state.atomically("max", chunk.constant(offset_of(HEAP_STATE, "chunks_touched", 64)), chunk + 1)


@vector_code(HeapState, int)
def _add_entries(state: Memory, count: Value) -> None:
    state.atomically("add", count.constant(offset_of(HEAP_STATE, "entries", 64)), count)


@vector_code(Ints)
def acquire(words: Memory) -> None:
    words.fence("acquire")


@routine
def _restock(heap: Heap, kind: int, wanted: int) -> None:
    """Sweep on for free ids of one kind, claiming chunks that nothing uses."""
    state, supply = heap.state, heap.supply
    stock = supply.last_id[kind] - supply.next_id[kind]
    for index in range(stock):
        supply.ids[kind, index] = supply.ids[kind, supply.next_id[kind] + index]
    while stock < min(wanted, SUPPLY_SIZE - CHUNK_UNITS) and state.swept[kind] < state.chunk_limit:
        chunk = _take_chunk(state, kind)
        if not 0 <= chunk < state.chunk_limit:
            continue
        if heap.chunk_kinds[chunk] == UNCLAIMED:
            _claim_chunk(state, heap.chunk_kinds, chunk, kind)
        if heap.chunk_kinds[chunk] != kind:
            continue
        for word in range(chunk * CHUNK_WORDS, (chunk + 1) * CHUNK_WORDS):
            free = ~heap.survivors[word] & (0x1111111111111111 if kind == LEAVES else -1)
            while free:
                supply.ids[kind, stock] = word * 64 + lowest_bit(free)
                stock += 1
                free &= free - 1
    supply.next_id[kind], supply.last_id[kind] = 0, stock


@inline
def _count_entries(heap: Heap) -> None:
    _add_entries(heap.state, heap.supply.uncounted_entries)
    heap.supply.uncounted_entries = 0


@inline
def begin_writing(heap: Heap, shift: Shift) -> bool:
    """`begin_shift`, for workers who all make nodes. Those who take part call `end_writing`."""
    if shift.worker == 0:
        heap.state.shared = shift.workers > 1
    return begin_shift(shift)


@inline
def end_writing(heap: Heap, shift: Shift) -> None:
    _count_entries(heap)
    end_shift(shift)
    if shift.worker == 0:
        heap.state.shared = False


@inline
def has_room(heap: Heap, count: int) -> bool:
    """Whether `count` more look-ups, of any kind, are sure to succeed."""
    state, supply = heap.state, heap.supply
    for kind in range(state.kinds):
        if supply.last_id[kind] - supply.next_id[kind] < count:
            _restock(heap, kind, 3 * count)
            if supply.last_id[kind] < count:
                return False
    if supply.uncounted_entries > MOST_UNCOUNTED:
        _count_entries(heap)
    room = min(state.entry_limit - state.entries, JOURNAL_SIZE - state.journal_length)
    return bool(count <= room)


@inline
def _find(heap: Heap, kind: int, contents: Rows, index: int, hashed: int) -> int:
    """The id of a row of `contents` that is not empty, made if it is new."""
    state, supply, table = heap.state, heap.supply, heap.table
    slot = home_in(table, hashed)
    while True:
        entry = read_word(table, slot)
        found = entry & LOW_HALF
        if entry == 0:
            found = supply.ids[kind, unsigned(supply.next_id[kind])]
            if kind == LEAVES:
                copy_leaf(contents, index, heap.units, found)
            else:
                _write_node(contents, index, heap.units, found)
            if not state.shared:
                table[unsigned(slot)] = hashed << 32 | found
                state.entries += 1
            elif swap_word(table, slot, 0, hashed << 32 | found):
                continue  # Another worker has filled the slot, maybe with this very row.
            else:
                supply.uncounted_entries += 1
            supply.next_id[kind] += 1
            break
        if (entry >> 32) & LOW_HALF == hashed:
            if kind == LEAVES:
                if not _leaves_differ(contents, index, heap.units, found):
                    break
            elif not keys_differ(contents, index, heap.units, found):
                break
        slot = next_slot(slot, len(table))
    if state.journaling:
        state.journal[state.journal_length] = hashed << 32 | found
        state.journal_length += 1
    return signed(found)


@routine
def find_node(heap: Heap, keys: Rows, index: int) -> int:
    """The node whose children are `keys[index]`. The caller has checked for room."""
    return _find(heap, NODES, keys, index, hash_key(keys, index)) if key_bits(keys, index) else 0


@inline
def _find_batch(heap: Heap, kind: int, contents: Rows, ids: Ids, count: int) -> None:
    """Look up in rounds, so that cache misses overlap, and most rows take no branch of their own.

    The rounds hash the rows, read their slots, check what those name, and search for the rest.
    """
    supply, table = heap.supply, heap.table
    for index in range(unsigned(count)):
        hashed = _hash_leaf(contents, index) if kind == LEAVES else hash_key(contents, index) | kind
        _prefetch_slots(table, home_in(table, hashed))
        supply.hashes[index] = hashed
    for index in range(unsigned(count)):
        hashed = supply.hashes[index]
        likely = ids[index] = _likely_id(table, home_in(table, hashed), hashed)
        if kind == LEAVES:
            prefetch_leaf(heap.units, likely)
        else:
            prefetch_node(heap.units, likely)
    acquire(table)
    # An empty row is most likely id 0, and matches it.
    journaling = heap.state.journaling != 0
    for first in range(0, count, 64):
        unsure = 0
        for back in range(min(count, first + 64) - 1, first - 1, -1):
            index = unsigned(back)
            if kind == LEAVES:
                differs = _leaves_differ(contents, index, heap.units, ids[index])
            else:
                differs = keys_differ(contents, index, heap.units, ids[index])
            unsure = 2 * unsure + (differs | journaling)
        while unsure:
            index, unsure = unsigned(first + lowest_bit(unsure)), unsure & unsure - 1
            occupied = (
                leaf_columns(contents, index) if kind == LEAVES else key_bits(contents, index)
            )
            ids[index] = _find(heap, kind, contents, index, supply.hashes[index]) if occupied else 0


@routine
def find_batch(heap: Heap, kind: int, contents: Rows, ids: Ids, count: int) -> None:
    """Set `ids` from the first rows of `contents`, which are keys, leaves or small leaves.

    The caller has checked for room, and asks for at most LOOKUP_BATCH.
    """
    # Each branch inlines the search for its own size of row.
    if kind == LEAVES:
        _find_batch(heap, LEAVES, contents, ids, count)
    else:
        _find_batch(heap, kind & SMALL_LEAVES, contents, ids, count)


@kernel
def find_rows(heap: Heap, kind: int, contents: Rows, ids: Ids) -> int:
    """`find_batch` for all the rows, while there is room; returns how many it did."""
    done = 0
    while done < len(contents) and has_room(heap, 256):
        count = min(256, len(contents) - done)
        find_batch(heap, kind, contents[done:], ids[done:], count)
        done += count
    return done
