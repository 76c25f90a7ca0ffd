"""Finding out whether a file's cells are few, without putting them in the heap."""

import numpy as np

from life_engine.formats.allowance import TooLarge
from life_engine.formats.numbering import Numbering
from life_engine.geometry import LEAF_SIDE
from life_engine.kernels.heap import UNIT_BYTES
from life_engine.kernels.jit import Ids, Rows


class Gauge:
    """A builder that raises TooLarge once the distinct leaves and nodes would take `most_bytes`."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._leaves, self._nodes = Numbering(LEAF_SIDE), Numbering(4)

    def leaves(self, rows: Rows) -> Ids:
        # The numbers are odd for leaves and even for nodes, so that no two parents look alike.
        numbers = self._counted(self._leaves, rows)
        return np.asarray(2 * numbers - (numbers != 0))

    def nodes(self, children: Rows) -> Ids:
        return 2 * self._counted(self._nodes, children)

    def adopt(self, roots: list[tuple[int, int]]) -> None:
        pass

    def _counted(self, numbering: Numbering, rows: Rows) -> Ids:
        numbers = numbering.number(rows.copy())
        if self._leaves.rows.nbytes + UNIT_BYTES * len(self._nodes.rows) > self._most_bytes:
            raise TooLarge
        return numbers
