"""A rule as the steppers take it. It holds scratch space, so each stepper has its own."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.jit import Ids, Ints, Rows
from life_engine.kernels.states import MAX_PLANES

LEAF_BYTES = 4 * LEAF_SIDE
# A board of states has this many bytes to a row, and room for a tile and its rim.
BOARD_WIDTH, BOARD_ROWS = 64, LEAF_SIDE + 2
# Rows of the scratch space, each the size of a leaf. The new planes of a tile come first.
CHOSEN_CELLS = MAX_PLANES
BOARD = CHOSEN_CELLS + 1
NEXT_BOARD = BOARD + BOARD_ROWS * BOARD_WIDTH // LEAF_BYTES
PLACES = NEXT_BOARD + NEXT_BOARD - BOARD
SCRATCH_ROWS = PLACES + LEAF_SIDE + 1

FACTS = np.dtype(
    [
        ("planes", "i8"),
        # The leaves that a tile keeps for a generation: its planes, and maybe one of its changes.
        ("depth", "i8"),
        ("leaf_level", "i8"),  # of the trees that HashLife steps
        # The addresses of the kernels that step many states, or 0 for two.
        ("step_tile", "i8"),
        ("step_small_leaves", "i8"),
        ("last_state", "i8"),
        ("neighbours", "i8"),  # a bit for each cell of the block that is near, as in `Rule.table`
        ("diagram_root", "i8"),
    ]
)


class Program(NamedTuple):
    """Under two states, only the first two are used."""

    words: Ints  # for `evolve`
    facts: Annotated[Any, FACTS]
    diagram: Ids  # as `Diagram.entries`
    offsets: Ints  # on the board, of the cells that the diagram reads
    scratch: Rows  # leaves, then two boards, then a list of places on the first
