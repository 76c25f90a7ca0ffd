"""Machine code for one rule's circuit, made by LLVM in milliseconds, for `kernels.evolve`."""

from functools import cache, lru_cache
from operator import and_, or_, xor

from llvmlite import binding, ir

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.cache import processor
from life_engine.kernels.evolve import BOARD_WORDS, RIM, vector_rows
from life_engine.kernels.vectors import I64, Memory, Value, repeat, when
from life_engine.rules.circuits import Circuit, circuit_for

_OPERATIONS = {"&": and_, "|": or_, "^": xor}


def _emit_rows(circuit: Circuit, boards: Memory, row: Value) -> Value:
    """The next generation of a vector of rows."""

    @cache
    def emit(signal: int) -> Value:
        operation, first, second = circuit.gates[signal]
        if operation in _OPERATIONS:
            result: Value = _OPERATIONS[operation](emit(first), emit(second))
            return result
        if operation == "beside":
            return emit(first) << 1 if second < 0 else emit(first) >> 1
        if operation == "~":
            return ~emit(first)
        cells = boards.load(row + first, 64, vector_rows())
        return cells if operation == "cells" else cells.constant(0)

    return emit(circuit.result)


def _module(circuits: list[Circuit]) -> str:
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [I64] * 3), "evolve")
    builder = ir.IRBuilder(function.append_basic_block())
    address, parity, generations = (Value(builder, argument) for argument in function.args)
    boards = Memory(builder.inttoptr(address.llvm, I64.as_pointer()), address.constant(8), None)
    with repeat(generations) as generation:
        # Only the rows that can still reach the middle, in whole vectors.
        margin = generations + ~generation + (vector_rows() - 1) & -vector_rows()
        source = (generation & 1) * BOARD_WORDS + RIM + margin * -1
        target = (~generation & 1) * BOARD_WORDS + RIM + margin * -1
        vectors = margin * 2 + LEAF_SIDE >> vector_rows().bit_length() - 1
        for phase, circuit in enumerate(circuits):
            with (
                when((parity + generation & len(circuits) - 1).equals(phase)),
                repeat(vectors) as n,
            ):
                boards.store(
                    target + n * vector_rows(),
                    _emit_rows(circuit, boards, source + n * vector_rows()),
                )
    builder.ret_void()
    return str(module)


class RuleCode:
    """The code lasts as long as this object."""

    def __init__(self, tables: tuple[bytes, ...]) -> None:
        circuits = [circuit_for(table) for table in tables]
        self.gates = max(circuit.size for circuit in circuits)
        _, name, features = processor()
        machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
            name, features, opt=1, codemodel="jitdefault", jit=True
        )
        module = binding.parse_assembly(_module(circuits), binding.create_context())
        self._engine = binding.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address("evolve")


code_for = lru_cache(maxsize=64)(RuleCode)
