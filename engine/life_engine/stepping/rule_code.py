"""Machine code for one rule's circuit, made by LLVM in milliseconds."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from operator import and_, invert, or_, xor

from llvmlite import binding, ir

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.board import BOARD_WORDS
from life_engine.kernels.cache import processor
from life_engine.kernels.evolve import LANES, RowCircuit, RowSignals, step_sheet
from life_engine.kernels.vectors import I64, Memory, Value, repeat, when
from life_engine.rules.circuits import Circuit, circuit_for, transposed

_OPERATIONS: dict[str, Callable[..., Value]] = {"&": and_, "|": or_, "^": xor, "~": invert}


def _emitter(
    circuit: Circuit, cells: Callable[[int], Value], given: Callable[[int], Value | None]
) -> Callable[[int], Value]:
    """A function that emits each signal once, unless it is `given`."""

    @cache
    def emit(signal: int) -> Value:
        gate = circuit.gates[signal]
        if (value := given(signal)) is not None:
            return value
        if gate.operation == "beside":
            return _sideways(emit(gate.first), gate.second)
        if gate.operation in _OPERATIONS:
            return _OPERATIONS[gate.operation](*map(emit, gate.inputs))
        return cells(gate.first) if gate.operation == "cells" else cells(0).constant(0)

    return emit


def _sideways(row: Value, dx: int) -> Value:
    return row << 1 if dx < 0 else row >> 1 if dx else row


def _by_rows(circuit: Circuit) -> RowCircuit:
    """The circuit of a transposed table: its lines are rows, and "beside" is above or below."""
    of_a_row = circuit.signals_of_a_line()

    def signals_of(row: Value) -> RowSignals:
        return [*map(_emitter(circuit, partial(_sideways, row), lambda _: None), of_a_row)]

    def next_row(*rows: RowSignals) -> Value:
        def given(signal: int) -> Value | None:
            operation, moved, dy = circuit.gates[signal]
            signal, dy = (moved, dy) if operation == "beside" else (signal, 0)
            return rows[1 + dy][of_a_row.index(signal)] if signal in of_a_row else None

        return _emitter(circuit, lambda _: rows[1][0], given)(circuit.result)

    return RowCircuit(signals_of, lambda rows: [next_row(*rows[:3]), next_row(*rows[1:])])


def _emit_for_sheet(circuits: list[Circuit], sheet: Memory, parity: Value, count: Value) -> None:
    with repeat(count) as generation:
        for phase, circuit in enumerate(circuits):
            with when((parity + generation & len(circuits) - 1).equals(phase)):
                step_sheet(sheet, count.constant(0), _by_rows(circuit), count + ~generation)


def _emit_for_board(circuit: Circuit, boards: Memory, number: Value) -> None:
    with repeat(number.constant(LEAF_SIDE // LANES)) as n:
        emit = _emitter(circuit, lambda dy: boards.load(n * LANES + dy, 64, LANES), lambda _: None)
        boards.store(n * LANES + BOARD_WORDS, emit(circuit.result))


class RuleCode:
    """Code for `kernels.evolve`, or else for `kernels.board`. It lasts as long as this object."""

    def __init__(self, tables: tuple[bytes, ...], for_sheet: bool) -> None:
        circuits = [circuit_for(transposed(table) if for_sheet else table) for table in tables]
        self.gates = max(circuit.size for circuit in circuits)
        module, shape = ir.Module(), ir.FunctionType(ir.VoidType(), [I64] * (3 if for_sheet else 1))
        function = ir.Function(module, shape, "evolve")
        builder = ir.IRBuilder(function.append_basic_block())
        address, *others = (Value(builder, argument) for argument in function.args)
        words = Memory(builder.inttoptr(address.llvm, I64.as_pointer()), address.constant(8), None)
        if for_sheet:
            _emit_for_sheet(circuits, words, *others)
        else:
            _emit_for_board(circuits[0], words, address)
        builder.ret_void()

        _, name, features = processor()
        machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
            name, features, opt=1, codemodel="jitdefault", jit=True
        )
        parsed = binding.parse_assembly(str(module), binding.create_context())
        self._engine = binding.create_mcjit_compiler(parsed, machine)
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address("evolve")


code_for = lru_cache(maxsize=64)(RuleCode)
