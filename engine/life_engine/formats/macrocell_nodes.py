"""From a macrocell file's nodes, under a root of any level, to flat trees of the torus."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from life_engine.flat_tree import FlatTree
from life_engine.formats.allowance import Allowance
from life_engine.formats.stretches import BATCH, batches, build_trees, check_span, runs_of_array
from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.jit import Ints
from life_engine.progress import report

SQUARE_LEVEL = 3
QUARTERS = ((0, 0), (1, 0), (0, 1), (1, 1))

_NODE_BYTES = 32


class Nodes:
    """Nodes by their number in the file; node 0 is empty, and the last one is the root.

    Those up to level 3 also have their cells in `squares`: bit 8y + x is the cell (x, y).
    """

    def __init__(self, line_count: int, allowance: Allowance) -> None:
        capacity = line_count + 4 * FIELD_LEVEL  # with room to grow the root
        allowance.spend(capacity * _NODE_BYTES)
        self._allowance = allowance
        self._count = 1
        self._is_child = np.zeros(capacity, np.bool_)
        self.levels = np.zeros(capacity, np.int16)
        self.children = np.zeros((capacity, 4), np.uint32)
        self.squares = np.zeros(capacity, np.uint64)

    def __len__(self) -> int:
        return self._count

    @property
    def has_strays(self) -> bool:
        """Whether the root leaves out some nodes, as it does in a file that was cut short."""
        return not self._is_child[1 : self._count - 1].all()

    def extend(self, levels: Ints, children: NDArray[np.integer], squares: ArrayLike) -> None:
        new = slice(self._count, self._count + len(levels))
        self.levels[new], self.children[new], self.squares[new] = levels, children, squares
        self._is_child[children] = True
        self._count = new.stop

    def trees(self) -> list[FlatTree]:
        root = self._count - 1
        if not root:
            return []
        level = int(self.levels[root])
        self._fill_squares()
        if level <= SQUARE_LEVEL:
            half = 1 << level >> 1
            runs = runs_of_array(self._picture(root))
            return build_trees([runs], -half, 1 - half, self._allowance)
        roots = [self._grown(root, level)] if level <= FIELD_LEVEL else self._wrapped(root, level)
        rows = np.zeros(self._count, np.uint32)
        leaves, *layers = self._layers(rows)
        return [FlatTree(leaves, [*layers, rows[np.array([[0] * 4, top])]]) for top in roots]

    def _at_level(self, level: int) -> NDArray[np.intp]:
        return np.flatnonzero(self.levels[: self._count] == level)

    def _picture(self, node: int) -> NDArray[np.bool_]:
        bits = np.unpackbits(self.squares[node : node + 1].view(np.uint8), bitorder="little")
        return bits.reshape(8, 8).astype(bool)

    def _fill_squares(self) -> None:
        """Files that go down to single cells build their 8x8 squares from smaller ones."""
        for level in (2, 3) if len(self._at_level(1)) else ():
            nodes, half = self._at_level(level), 1 << level >> 1
            for quarter, (x, y) in enumerate(QUARTERS):
                report()
                self.squares[nodes] |= self.squares[self.children[nodes, quarter]] << (
                    half * (8 * y + x)
                )

    def _grown(self, root: int, level: int) -> Sequence[int]:
        """The quarters of the torus with this root in its middle."""
        quarters: list[int] = self.children[root].tolist()
        if level < FIELD_LEVEL:
            # Each quarter goes into the opposite corner of a node one level up, again and again.
            numbers = np.arange(4 * (FIELD_LEVEL - level))
            below = np.concatenate([quarters, self._count + numbers[:-4]])
            children = np.zeros((len(numbers), 4), np.uint32)
            children[numbers, 3 - numbers % 4] = below
            self.extend(level + numbers // 4, children, 0)
            quarters = list(range(self._count - 4, self._count))
        return quarters

    def _wrapped(self, root: int, level: int) -> list[Sequence[int]]:
        """The quarters of each copy of the torus that has live cells under a larger root."""
        extents = self._extents()
        if root not in extents:
            return []
        left, top, right, bottom = extents[root]
        check_span(left, right)
        check_span(top, bottom)
        nodes = [root]
        for _ in range(FIELD_LEVEL, level):
            nodes = [child for child in self.children[nodes].ravel().tolist() if child in extents]
        # These have a corner at the origin, where the torus has its middle.
        return [self.children[node, ::-1].tolist() for node in nodes]

    def _extents(self) -> dict[int, tuple[int, ...]]:
        """The left, top, right and bottom of the live cells in each node that has any."""
        extents: dict[int, tuple[int, ...]] = {}
        for node in range(1, self._count):
            report()
            level = int(self.levels[node])
            if level == SQUARE_LEVEL:
                ys, xs = (axis.tolist() for axis in np.nonzero(self._picture(node)))
            else:
                xs, ys = [], []
                for (x, y), child in zip(QUARTERS, self.children[node].tolist(), strict=True):
                    if child in extents:
                        xs += [edge + (x << level - 1) for edge in extents[child][::2]]
                        ys += [edge + (y << level - 1) for edge in extents[child][1::2]]
            if xs:
                self._allowance.spend(256 + level // 2)
                extents[node] = min(xs), min(ys), max(xs), max(ys)
        return extents

    def _layers(self, rows: NDArray[np.uint32]) -> list[NDArray[np.uint32]]:
        """The leaves, then the layers below the root's. Fills in each node's row in its own."""
        levels = self.levels[: self._count]
        upper = np.flatnonzero(levels >= LEAF_LEVEL)
        upper = upper[np.argsort(levels[upper], kind="stable")]
        cuts = np.searchsorted(levels[upper], np.arange(LEAF_LEVEL + 1, FIELD_LEVEL + 1))
        arrays = []
        for index, nodes in enumerate(np.split(upper, cuts)[:-1]):
            report()
            rows[nodes] = np.arange(1, len(nodes) + 1)
            children = self.children.take(np.concatenate([[0], nodes]), axis=0)
            arrays.append(rows.take(children) if index else self._leaves(children))
        return arrays

    def _leaves(self, children: NDArray[np.uint32]) -> NDArray[np.uint32]:
        self._allowance.spend(len(children) * LEAF_SIDE * 4)
        leaves = np.empty((len(children), LEAF_SIDE), np.uint32)
        for part in batches(len(children), BATCH // 4):
            squares = self.squares.take(self.children.take(children[part], axis=0))
            leaf_bytes = squares.view(np.uint8).reshape(-1, 4 * LEAF_SIDE)
            leaves[part] = leaf_bytes.take(square_bytes_of_leaf(), axis=1).view(np.uint32)
        return leaves


@cache
def square_bytes_of_leaf() -> NDArray[np.intp]:
    """For each byte of a leaf, its place among the leaf's 16 squares, taken quarter by quarter."""
    # A square's byte is indexed by: quarter y, quarter x, square y, square x, row.
    return np.arange(4 * LEAF_SIDE).reshape(2, 2, 2, 2, 8).transpose(0, 2, 4, 1, 3).ravel()
