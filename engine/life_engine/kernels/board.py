"""One generation of a lone board, where there are no others to share a sheet with.

A board has a row of 64 cells to a word. The rule's machine code takes the address of 32 rows, and
writes their next generation to the same place in the next board.
"""

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.evolve import RIM, SHEET_START
from life_engine.kernels.vectors import Memory, Value

BOARD_WORDS = LEAF_SIDE + 2 * RIM


def as_rows(west: Value, east: Value) -> Value:
    return west.pick([n // 2 + n % 2 * west.lanes for n in range(2 * west.lanes)], east).split(64)


def evolve_frame(frame: list[Value], program: Memory) -> Value:
    """One generation of the middle of nine leaves, of which those above and below are one row.

    The program's first word is the address of the code, and its boards lie where a sheet would.
    """
    start = frame[0].resize(64).constant(SHEET_START + RIM)
    for first, row in ((0, -1), (3, 0), (6, LEAF_SIDE)):
        west, middle, east = (part.split(32) for part in frame[first : first + 3])
        rows = as_rows(west >> RIM | middle << RIM, middle >> RIM | east << RIM)
        program.store(start + row, rows)
    program.load(start.constant(0), 64).call_c(program.address(start))
    return (program.load(start + BOARD_WORDS, 64, LEAF_SIDE) >> RIM).resize(32)
