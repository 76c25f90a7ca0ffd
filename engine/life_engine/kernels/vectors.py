"""Vector code, written as Python that emits LLVM instructions.

numba has no vector types, but LLVM has them at any width and lowers them for any processor. A
function under `@vector_code` runs once, when its caller is compiled: its operators emit code, and
its Python loops are unrolled.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from life_engine.kernels.cache import processor
from life_engine.kernels.jit import emitted, numba_type

I32, I64 = ir.IntType(32), ir.IntType(64)


class Value:
    """An unsigned integer, or a vector of them, in the code being emitted."""

    def __init__(self, builder: Any, llvm: Any) -> None:
        self.builder = builder
        self.llvm = llvm
        self.lanes: int = getattr(llvm.type, "count", 0)
        self.bits: int = getattr(llvm.type, "element", llvm.type).width

    def _emit(self, instruction: str, *operands: Any) -> "Value":
        return Value(self.builder, getattr(self.builder, instruction)(*operands))

    def _operand(self, other: "Value | int | list[int]") -> Any:
        if isinstance(other, Value):
            return other.llvm
        if self.lanes and isinstance(other, int):
            other = [other] * self.lanes
        return ir.Constant(self.llvm.type, other)

    def __and__(self, other: "Value | int | list[int]") -> "Value":
        return self._emit("and_", self.llvm, self._operand(other))

    def __or__(self, other: "Value | int") -> "Value":
        return self._emit("or_", self.llvm, self._operand(other))

    def __xor__(self, other: "Value | int") -> "Value":
        return self._emit("xor", self.llvm, self._operand(other))

    def __invert__(self) -> "Value":
        return self ^ -1

    def __lshift__(self, places: "Value | int") -> "Value":
        return self._emit("shl", self.llvm, self._operand(places))

    def __rshift__(self, places: "Value | int") -> "Value":
        return self._emit("lshr", self.llvm, self._operand(places))

    def __add__(self, other: "Value | int | list[int]") -> "Value":
        return self._emit("add", self.llvm, self._operand(other))

    def __mul__(self, other: "Value | int") -> "Value":
        return self._emit("mul", self.llvm, self._operand(other))

    def constant(self, number: int) -> "Value":
        """A number of the same type as this value."""
        return Value(self.builder, self._operand(number))

    def equals(self, other: int) -> "Value":
        return self._emit("icmp_unsigned", "==", self.llvm, self._operand(other))

    def is_below(self, other: "Value") -> "Value":
        return self._emit("icmp_unsigned", "<", self.llvm, other.llvm)

    def choose(self, if_set: "Value", otherwise: "Value | int") -> "Value":
        return self._emit("select", self.llvm, if_set.llvm, if_set._operand(otherwise))

    def pick(self, lanes: Iterable[int], then: "Value | None" = None) -> "Value":
        """These lanes, numbered through this vector and on through `then`."""
        order = list(lanes)
        mask = ir.Constant(ir.VectorType(I32, len(order)), order)
        return self._emit("shuffle_vector", self.llvm, (then or self).llvm, mask)

    def spread(self, lanes: int) -> "Value":
        """This integer in every lane."""
        return self.split(self.bits).pick([0] * lanes)

    def split(self, bits: int) -> "Value":
        """The same bits as lanes of another width, lowest first."""
        lanes = max(self.lanes, 1) * self.bits // bits
        return self._emit("bitcast", self.llvm, ir.VectorType(ir.IntType(bits), lanes))

    def resize(self, bits: int) -> "Value":
        """Each lane cut short or padded with zeros."""
        element = ir.IntType(bits)
        target = ir.VectorType(element, self.lanes) if self.lanes else element
        return self._emit("trunc" if bits < self.bits else "zext", self.llvm, target)

    def as_float_bits(self) -> "Value":
        """The bits of each 32-bit lane's value as a float."""
        floats = self.builder.sitofp(self.llvm, ir.VectorType(ir.FloatType(), self.lanes))
        return self._emit("bitcast", floats, self.llvm.type)

    def call(self, intrinsic: str, result_type: Any, *more: Any) -> "Value":
        operands = [self.llvm, *more]
        shape = ir.FunctionType(result_type, [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(self.builder.module, shape, intrinsic)
        return self._emit("call", function, operands)

    def call_c(self, *arguments: "Value") -> None:
        """Call the C function at this address, for its effects."""
        shape = ir.FunctionType(ir.VoidType(), [argument.llvm.type for argument in arguments])
        function = self.builder.inttoptr(self.llvm, shape.as_pointer())
        self.builder.call(function, [argument.llvm for argument in arguments])

    def reduce(self, operation: str) -> "Value":
        """All lanes combined by "or", "add" or "umax"."""
        name = f"llvm.vector.reduce.{operation}.v{self.lanes}i{self.bits}"
        return self.call(name, self.llvm.type.element)

    def least(self, other: "Value") -> "Value":
        return self.is_below(other).choose(self, other)

    def count_ones(self) -> "Value":
        vector = f"v{self.lanes}" if self.lanes else ""
        return self.call(f"llvm.ctpop.{vector}i{self.bits}", self.llvm.type)


class Memory:
    """An array in the code being emitted, addressed by the rows of its first axis.

    A record is addressed by its 64-bit words.
    """

    def __init__(self, start: Any, row_bytes: Value, check: Callable[[Value], None] | None) -> None:
        self._builder, self._row_bytes, self._check = row_bytes.builder, row_bytes, check
        self._start = self._builder.bitcast(start, cgutils.voidptr_t)

    @classmethod
    def of(cls, context: Any, builder: Any, kind: Any, argument: Any) -> "Memory":
        if isinstance(kind, numba.types.Record):
            return cls(argument, Value(builder, I64(8)), None)
        array = context.make_array(kind)(context, builder, argument)
        row_bytes = builder.extract_value(array.strides, 0)
        if kind.ndim == 1:
            row_bytes = I64(context.get_abi_sizeof(context.get_data_type(kind.dtype)))

        def check(index: Value) -> None:
            length = builder.extract_value(array.shape, 0)
            cgutils.do_boundscheck(context, builder, index.llvm, length)

        return cls(
            array.data, Value(builder, row_bytes), check if context.enable_boundscheck else None
        )

    def _address(
        self, index: Value, byte: Value | int, llvm_type: Any, checked: bool = True
    ) -> Any:
        if checked and self._check:
            self._check(index)
        address = self._builder.gep(self._start, [(index * self._row_bytes + byte).llvm])
        return self._builder.bitcast(address, llvm_type.as_pointer())

    def address(self, index: Value) -> Value:
        return Value(self._builder, self._builder.ptrtoint(self._address(index, 0, I64), I64))

    def load(self, index: Value, bits: int, lanes: int = 0, skip: Value | int = 0) -> Value:
        """An integer, or a vector of `lanes` of them, `skip` integers into a row."""
        llvm_type = ir.VectorType(ir.IntType(bits), lanes) if lanes else ir.IntType(bits)
        address = self._address(index, skip * (bits // 8), llvm_type)
        return Value(self._builder, self._builder.load(address, align=1))

    def store(self, index: Value, value: Value, byte: Value | int = 0) -> None:
        self._builder.store(value.llvm, self._address(index, byte, value.llvm.type), align=1)

    def load_whole(self, index: Value, byte: int = 0, ordering: str = "monotonic") -> Value:
        """A 64-bit word that other threads may be writing."""
        address = self._address(index, byte, I64)
        return Value(self._builder, self._builder.load_atomic(address, ordering, 8))

    def store_whole(
        self, index: Value, word: Value, byte: int = 0, ordering: str = "monotonic"
    ) -> None:
        self._builder.store_atomic(word.llvm, self._address(index, byte, I64), ordering, 8)

    def atomically(self, operation: str, index: Value, operand: Value) -> Value:
        """Change an integer by "add", "or" or "max". Returns what it was."""
        address = self._address(index, 0, operand.llvm.type)
        old = self._builder.atomic_rmw(operation, address, operand.llvm, "acq_rel")
        return Value(self._builder, old)

    def swap_if(self, index: Value, expected: Value, new: Value) -> Value:
        """Atomically replace an integer if it is as expected. Returns what it was."""
        address = self._address(index, 0, new.llvm.type)
        pair = self._builder.cmpxchg(address, expected.llvm, new.llvm, "acq_rel", "acquire")
        return Value(self._builder, self._builder.extract_value(pair, 0))

    def fence(self, ordering: str) -> None:
        """Keep earlier reads ("acquire") or later writes ("release") in order with the rest."""
        self._builder.fence(ordering)

    def prefetch(self, index: Value, byte: int = 0) -> None:
        address = self._address(index, byte, ir.IntType(8), checked=False)
        shape = ir.FunctionType(ir.VoidType(), [address.type, I32, I32, I32])
        function = cgutils.get_or_insert_function(self._builder.module, shape, "llvm.prefetch.p0")
        for_reading, in_all_caches, as_data = I32(0), I32(3), I32(1)
        self._builder.call(function, [address, for_reading, in_all_caches, as_data])


def vector_code(
    *parameters: Any, returns: Any = None
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that kernels can call with these types, and that sees Values and Memory."""
    signature = numba_type(returns)(*map(numba_type, parameters))

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        def emit(context: Any, builder: Any, arguments: list[Any]) -> Any:
            wrapped = [
                Memory.of(context, builder, kind, argument)
                if isinstance(kind, numba.types.Array | numba.types.Record)
                else Value(builder, argument)
                for kind, argument in zip(signature.args, arguments, strict=True)
            ]
            result = function(*wrapped)
            return context.get_dummy_value() if returns is None else result.resize(64).llvm

        return emitted(signature, emit)

    return register


def offset_of(dtype: Any, field: str, bits: int) -> int:
    """How many integers of this width lie before a field of a record."""
    return int(dtype.fields[field][1]) * 8 // bits


def join(parts: list[Value]) -> Value:
    """Vectors of one type, end to end."""
    lanes = parts[0].lanes * len(parts)
    while len(parts) > 1:
        pairs = zip(parts[::2], [*parts[1::2], parts[-1]], strict=False)
        parts = [first.pick(range(2 * first.lanes), second) for first, second in pairs]
    return parts[0].pick(range(lanes))


def has_avx512() -> bool:
    return "+avx512f" in processor()[2]


def gate(logic: Callable[[Any, Any, Any], Any], a: Value, b: Value, c: Value) -> Value:
    """`logic` of three vectors. With AVX-512 it is one instruction, which LLVM rarely finds."""
    if not has_avx512():
        result: Value = logic(a, b, c)
        return result
    truth_table = I32(logic(0xF0, 0xCC, 0xAA) & 0xFF)
    return a.call("llvm.x86.avx512.pternlog.q.512", a.llvm.type, b.llvm, c.llvm, truth_table)


class Variables:
    """Values that a loop or a branch can assign."""

    def __init__(self, values: list[Value]) -> None:
        self._builder = values[0].builder
        self._places = [cgutils.alloca_once(self._builder, value.llvm.type) for value in values]
        self.set(values)

    def get(self) -> list[Value]:
        return [Value(self._builder, self._builder.load(place)) for place in self._places]

    def set(self, values: list[Value]) -> None:
        for place, value in zip(self._places, values, strict=True):
            self._builder.store(value.llvm, place)


@contextmanager
def repeat(count: Value) -> Iterator[Value]:
    """Emit the block as a loop; it gets the index."""
    with cgutils.for_range(count.builder, count.llvm) as loop:
        yield Value(count.builder, loop.index)


@contextmanager
def repeat_carrying(count: Value, carried: list[Value]) -> Iterator[Value]:
    """`repeat`, at least once. What a turn leaves in `carried` stays in registers."""
    builder, firsts = count.builder, [count.constant(0), *carried]
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    index, *carried[:] = joined = [Value(builder, builder.phi(each.llvm.type)) for each in firsts]
    yield index
    for value, first, later in zip(joined, firsts, [index + 1, *carried], strict=True):
        value.llvm.add_incoming(first.llvm, before)
        value.llvm.add_incoming(later.llvm, builder.block)
    builder.cbranch((index + 1).is_below(count).llvm, body, after)
    builder.position_at_end(after)


@contextmanager
def when(condition: Value, likely: bool | None = None) -> Iterator[None]:
    """Emit the block as a branch. A `likely` one gets the first pick of the registers."""
    with condition.builder.if_then(condition.llvm, likely):
        yield


def lowest_one(word: Value) -> Value:
    """The place of the lowest 1, or 64."""
    return word.call("llvm.cttz.i64", I64, cgutils.false_bit)


lowest_bit = vector_code(int, returns=int)(lowest_one)


@vector_code(int, returns=int)
def highest_bit(word: Value) -> Value:
    """The place of the highest 1, in a word that has one."""
    return word.call("llvm.ctlz.i64", I64, cgutils.true_bit) ^ 63
