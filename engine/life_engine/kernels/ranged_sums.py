"""Vector code for Larger than Life: running sums, the totals taken from them, and new cells.

Differenced along a few directions, a neighbourhood's weights leave only a few *taps*: a square
leaves its four corners. So the cells are summed along those directions, and a total is the taps'
sum of those sums. Sums wrap around, and may start from any values, since both cancel out.

A window's sums lie row after row in a ring of 2^n lanes, with its first 32 repeated at its end.
"""

from collections.abc import Callable
from typing import Any

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.jit import Bytes, IntRows, Ints, Rows
from life_engine.kernels.states import states_of
from life_engine.kernels.vectors import Memory, Value, Variables, join, repeat, vector_code, when

# A row of `slopes`: where the ring of one running sum starts, its size - 1, and its dx for each
# row down. Row 0 is summed last, and its ring, which starts at 0, is the one that taps read.
RING_START, RING_MASK, SLOPE = range(3)
# A row of `taps`: how far from the cell it reads, what it multiplies by, and its dx and dy.
OFFSET, FACTOR, DX, DY = range(4)


def _minus(first: Value, second: Value) -> Value:
    return Value(first.builder, first.builder.sub(first.llvm, second.llvm))


def _entry(array: Memory, row: Value, column: int) -> Value:
    return array.load(row, 64, skip=column)


def _square(array: Memory, index: Value, skip: Value | int = 0) -> Value:
    return array.load(index, 32, LEAF_SIDE, skip)


def _in_rows(word: Value) -> Value:
    return word.resize(32).spread(LEAF_SIDE)


def _summed_along(ones: Value) -> Value:
    """Each of 32 bytes, plus all before it."""
    eights = ones.split(64)
    for places in (8, 16, 32):
        eights += eights << places
    sums, zero = eights.split(8), ones.constant(0)
    for size in (8, 16):
        ends = (n // size * size - 1 if n & size else LEAF_SIDE for n in range(LEAF_SIDE))
        sums += sums.pick(ends, zero)
    return sums


@vector_code(Rows, int, Rows, int, int, int, int, int)
def copy_columns(
    cells: Memory,
    source: Value,
    strip: Memory,
    target: Value,
    row: Value,
    column: Value,
    width: Value,
    place: Value,
) -> None:
    """Put `width` columns of a square, from this row and column on, at `place` in a strip."""
    one = width.constant(1)
    part = _square(cells, source, row) >> _in_rows(column) & _in_rows((one << width) + -1)
    earlier = _square(strip, target) & _in_rows((one << place) + -1)
    strip.store(target, earlier | part << _in_rows(place))


def summing(bits: int) -> Callable[..., Any]:
    """The function that adds a strip's rows to the sums, for lanes of this width."""

    @vector_code(Rows, Bytes, IntRows, Ints, int, int, int, int, int, int, int)
    def add_rows(
        strip: Memory,
        sums: Memory,
        slopes: Memory,
        state_weights: Memory,
        more_slopes: Value,
        along_rows: Value,
        weighted_states: Value,
        planes: Value,
        start: Value,
        rows: Value,
        words: Value,
    ) -> None:
        """With no `weighted_states`, the strip has one plane: the cells that count."""
        zero, pitch = start.constant(0), words * LEAF_SIDE
        nothing = zero.resize(bits).spread(LEAF_SIDE)

        def ring_of(number: Value) -> tuple[Value, Value, Value]:
            first, mask, slope = (_entry(slopes, number, n) for n in (RING_START, RING_MASK, SLOPE))
            return first, mask, pitch + slope

        def added(values: Value, position: Value, first: Value, mask: Value, back: Value) -> Value:
            values += sums.load((first + (_minus(position, back) & mask)) * (bits // 8), bits, 32)
            sums.store((first + (position & mask)) * (bits // 8), values)
            with when((position & mask).equals(0), likely=False):
                sums.store((first + mask + 1) * (bits // 8), values)
            return values

        def widened(small: Value) -> Value:
            return small if bits == 8 else small.resize(bits)

        def each_word(values_of: Callable[[Value, Value], Value]) -> None:
            _, mask, back = ring_of(zero)
            with repeat(rows) as row, repeat(words) as word:
                position = start + row * pitch + word * LEAF_SIDE
                values = Variables([values_of(row, word)])
                with repeat(more_slopes) as slope:
                    values.set([added(values.get()[0], position, *ring_of(slope + 1))])
                added(values.get()[0], position, zero, mask, back)

        def ones(row: Value, word: Value) -> Value:
            return strip.load(word, 32, skip=row).split(1).resize(8)

        def running(row: Value, word: Value) -> Value:
            [before] = carried.get()
            count = strip.load(word, 32, skip=row).count_ones().resize(64).resize(bits)
            carried.set([before + count.spread(LEAF_SIDE)])
            return before + widened(_summed_along(ones(row, word)))

        def weighed(row: Value, word: Value) -> Value:
            states = states_of(lambda plane: strip.load(word * planes + plane, 32, 0, row), planes)
            weights = Variables([states.constant(0)])
            with repeat(weighted_states) as state:
                weight = state_weights.load(state, 8).spread(LEAF_SIDE)
                is_here = (states ^ state.resize(8).spread(LEAF_SIDE)).equals(0)
                weights.set([is_here.choose(weight, weights.get()[0])])
            return widened(weights.get()[0])

        carried = Variables([nothing])
        with when(~along_rows.equals(0)):
            each_word(running)
        with when(~weighted_states.equals(0)):
            each_word(weighed)
        with when((along_rows | weighted_states).equals(0)):
            each_word(lambda row, word: widened(ones(row, word)))

    return add_rows


def judging(bits: int) -> Callable[..., Any]:
    """The function that finds which totals of a square mean birth and survival."""
    # Rows taken together. LLVM compares 64 lanes of 32 bits one by one.
    at_once = 1 if bits == 32 else 4

    @vector_code(Bytes, IntRows, IntRows, Ints, Rows, int, int, int, int, int, int, int)
    def judge_rows(
        sums: Memory,
        taps: Memory,
        spans: Memory,
        span_ends: Memory,
        verdicts: Memory,
        pairs: Value,
        others: Value,
        mask: Value,
        corner: Value,
        pitch: Value,
        top: Value,
        bottom: Value,
    ) -> None:
        """`taps` holds `pairs` with factors 1 and -1, then `others`. A span is a least and a width.

        Those for birth lie between `span_ends` 0 and 1, and for survival between 1 and 2.
        """
        zero, shift = top.constant(0), at_once.bit_length() - 1

        def everywhere(number: Value) -> Value:
            return number.resize(bits).spread(at_once * LEAF_SIDE)

        with repeat(_minus(bottom + (at_once - 1) >> shift, top >> shift)) as group:
            row = (top >> shift) + group << shift

            def read(tap: Value) -> Value:
                first = corner + row * pitch + _entry(taps, tap, OFFSET)
                places = [(first + pitch * n & mask) * (bits // 8) for n in range(at_once)]
                if bits == 32:
                    # Such windows outgrow the cache, so ask for the next square's part of this row.
                    for byte in (128, 192):
                        sums.prefetch(places[0], byte + 63)
                return join([sums.load(place, bits, LEAF_SIDE) for place in places])

            total = Variables([everywhere(zero)])
            with repeat(pairs) as pair:
                total.set([_minus(total.get()[0] + read(pair * 2), read(pair * 2 + 1))])
            with repeat(others) as other:
                tap = pairs * 2 + other
                total.set([total.get()[0] + read(tap) * everywhere(_entry(taps, tap, FACTOR))])
            for kind in range(2):
                first, last = (span_ends.load(zero + kind + n, 64) for n in range(2))
                found = Variables([zero.resize(32).spread(at_once)])
                with repeat(_minus(last, first)) as span:
                    least, width = (everywhere(_entry(spans, first + span, n)) for n in range(2))
                    excess = _minus(total.get()[0], least)
                    inside = (excess.least(width) ^ excess).equals(0)
                    found.set([found.get()[0] | inside.split(32)])
                verdicts.store(zero + kind, found.get()[0], row * 4)

    return judge_rows


@vector_code(Rows, Rows, Rows, int, int, int, int, int, int, returns=int)
def next_square(
    cells: Memory,
    verdicts: Memory,
    fresh: Memory,
    source: Value,
    target: Value,
    planes: Value,
    last_state: Value,
    rows: Value,
    columns: Value,
) -> Value:
    """Fill `fresh` with the target's planes, stepped from the source's in these rows and columns.

    After the planes come the cells in state 1. Returns the rows, then the columns, that differ.
    """
    zero = source.constant(0)
    nothing = _in_rows(zero)
    gathered = Variables([nothing, ~nothing])
    with repeat(planes) as plane:
        higher, is_last = gathered.get()
        bits = _square(cells, source + plane)
        higher |= plane.equals(0).choose(nothing, bits)
        gathered.set([higher, is_last & (bits ^ _in_rows((last_state >> plane & 1) + -1))])
    higher, is_last = gathered.get()
    odd, born, survives = (
        _square(cells, source),
        _square(verdicts, zero),
        _square(verdicts, zero + 1),
    )
    rises = higher | (odd & ~survives) | (~odd & born)
    inside = rows.resize(32).split(1).choose(_in_rows(columns), 0)
    adding = Variables([rises, nothing, nothing])
    with repeat(planes) as plane:
        carry, higher, changes = adding.get()
        bits, old = _square(cells, source + plane), _square(cells, target + plane)
        change = (((bits ^ carry) & ~(is_last & rises)) ^ old) & inside
        fresh.store(plane, old ^ change)
        higher |= plane.equals(0).choose(nothing, old ^ change)
        adding.set([carry & bits, higher, changes | change])
    _, higher, changes = adding.get()
    fresh.store(planes, _square(fresh, zero) & ~higher)
    changed_rows = (~changes.equals(0)).split(32).reduce("or")
    return changed_rows.resize(64) | changes.reduce("or").resize(64) << 32


@vector_code(Rows, int, returns=int)
def used_columns(cells: Memory, index: Value) -> Value:
    return _square(cells, index).reduce("or")


@vector_code(Rows, int, Rows, int)
def copy_square(source: Memory, index: Value, target: Memory, place: Value) -> None:
    target.store(place, _square(source, index))
