"""Stepping a board of states, a byte each, by walking the rule's decision diagram.

A walk is one load for each cell of the neighbourhood, each waiting for the last, so several cells
walk side by side.
"""

from life_engine.kernels.jit import Ids, Ints, Rows, kernel
from life_engine.kernels.program import BOARD, BOARD_WIDTH, Program
from life_engine.kernels.vectors import Memory, Value, Variables, repeat, vector_code, when

_SIDE = 4  # of a small leaf


def walk(
    diagram: Memory, offsets: Memory, levels: Value, root: Value, board: Memory, places: list[Value]
) -> list[Value]:
    """The next states of the cells in these places on the board."""
    chains, start = Variables([root] * len(places)), root.constant(BOARD)
    with repeat(levels) as level:
        offset = offsets.load(level, 64)
        cells = (board.load(start, 8, skip=offset + place).resize(64) for place in places)
        nodes = zip(chains.get(), cells, strict=True)
        chains.set([diagram.load(node + cell, 32).resize(64) for node, cell in nodes])
    return [state.resize(8) for state in chains.get()]


@vector_code(Rows, Rows, int, Ids, Ints, int, int, Rows, int)
def _evolve_middle(
    units: Memory,
    keys: Memory,
    index: Value,
    diagram: Memory,
    offsets: Memory,
    levels: Value,
    root: Value,
    board: Memory,
    generations: Value,
) -> None:
    """Each generation is written further to the right on the board."""
    start = root.constant(BOARD)
    for quarter in range(4):
        leaf = keys.load(index, 32, skip=quarter).resize(64)
        for y in range(_SIDE):
            byte = (y + quarter // 2 * _SIDE) * BOARD_WIDTH + quarter % 2 * _SIDE
            board.store(start, units.load(leaf, 32, skip=y), byte=byte)
    left = Variables([root.constant(0)])
    for rim, is_needed in ((1, generations.equals(2)), (2, ~generations.equals(0))):
        with when(is_needed):
            side, [source] = 2 * (_SIDE - rim), left.get()
            with repeat(root.constant(side // 2)) as pair:
                corner = source + pair * (2 * BOARD_WIDTH) + rim * (BOARD_WIDTH + 1)
                places = [corner + (y * BOARD_WIDTH + x) for y in range(2) for x in range(side)]
                states = walk(diagram, offsets, levels, root, board, places)
                for place, state in zip(places, states, strict=True):
                    board.store(start, state, byte=place + 2 * _SIDE)
            left.set([source + 2 * _SIDE])
    for y in range(_SIDE):
        middle = left.get()[0] + ((y + _SIDE // 2) * BOARD_WIDTH + _SIDE // 2)
        keys.store(index, board.load(start, 8, _SIDE, skip=middle), byte=_SIDE * y)


@kernel(on_demand=True)
def step_small_leaves(
    units: Rows, keys: Rows, count: int, program: Program, generations: int
) -> None:
    """HashLife's base case for many states: an 8x8 board, for up to two generations."""
    diagram, offsets, root = program.diagram, program.offsets, program.facts.diagram_root
    for index in range(count):
        _evolve_middle(
            units, keys, index, diagram, offsets, len(offsets), root, program.scratch, generations
        )
