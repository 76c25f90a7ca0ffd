"""From a macrocell file's nodes, under a root of any level, to trees of the torus."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from life_engine.formats.allowance import Allowance
from life_engine.formats.draft import Builder, Draft
from life_engine.formats.spilling import SpillingArray
from life_engine.formats.stretches import BATCH, batches, build, check_span, runs_of_array
from life_engine.geometry import FIELD_LEVEL, LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.jit import IntRows, Ints, Rows
from life_engine.kernels.stretches import NODE
from life_engine.progress import portion, report

SQUARE_LEVEL = 3
QUARTERS = ((0, 0), (1, 0), (0, 1), (1, 1))

_ANY_STATE = 0xFF


class Nodes:
    """Nodes by their number in the file; node 0 is empty, and the last one is the root.

    A node's four words of contents are its children; at level 1 its cells' states; and for a line
    that drew an 8x8 square, that square. In a square, bit 8y + x is the cell (x, y).

    Trees are made one plane at a time. Meanwhile a node's value is its square in that plane, up to
    level 3, and its id from level 5 up.
    """

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._count = 1
        self.has_states = False
        columns = [np.dtype(kind) for kind in ("uint64", "(4,)uint32", "int16", "bool", "bool")]
        self._table = SpillingArray(columns, allowance.window_bytes)
        self._make_room(1)

    def __len__(self) -> int:
        return self._count

    def _make_room(self, count: int) -> None:
        columns = self._table.columns(count)
        self._values, self._contents, self.levels, self._is_square, self._is_child = columns

    @property
    def has_strays(self) -> bool:
        """Whether the root leaves out some nodes, as it does in a file that was cut short."""
        return not self._is_child[1 : self._count - 1].all()

    def extend(self, levels: Ints, numbers: IntRows, is_square: NDArray[np.bool_]) -> None:
        """`numbers` are the four after each line's level, of which a square has only the first."""
        new = slice(self._count, self._count + len(levels))
        self._make_room(new.stop)
        self.levels[new], self._is_square[new] = levels, is_square
        words = self._contents[new].view(np.int64)
        words[:, 0] = numbers[:, 0] | numbers[:, 1] << 32
        words[:, 1] = numbers[:, 2] | numbers[:, 3] << 32
        self._count = new.stop

    def mark_as_children(self, nodes: IntRows) -> None:
        self._is_child[nodes] = True

    def build(self, draft: Draft) -> None:
        builder, root = draft.builder, self._count - 1
        assert builder
        level = int(self.levels[root])
        tops = self._wrapped(root, level) if level > FIELD_LEVEL else []
        planes = draft.highest_state.bit_length() if root else 0
        for plane in range(planes):
            with portion(plane / planes, (plane + 1) / planes):
                self._evaluate(1 << plane, builder)
            if level <= SQUARE_LEVEL:
                half = 1 << level >> 1
                runs = runs_of_array(self._picture(root))
                runs[:, NODE] = 1 << plane
                build([runs], -half, 1 - half, draft, 2 << plane)
            elif level <= FIELD_LEVEL:
                builder.adopt([(plane, self._grown(root, level, builder))])
            elif tops:
                # These have a corner at the origin, where the torus has its middle.
                roots = builder.nodes(self._children(np.array(tops))[:, ::-1].astype(np.uint32))
                builder.adopt([(plane, int(each)) for each in roots])

    def _children(self, nodes: NDArray[np.integer]) -> NDArray[np.uint64]:
        """The values of the nodes' children."""
        return self._values.take(self._contents.take(nodes, axis=0))

    def _evaluate(self, bits: int, builder: Builder | None) -> None:
        """Find the values for the cells whose states have any of these bits."""
        top = FIELD_LEVEL if builder else SQUARE_LEVEL
        for part in batches(self._count, 2 * BATCH):
            self._make_room(self._count)  # which lets go of the pages that were read
            levels = self.levels[part]
            order = np.argsort(levels, kind="stable")
            cuts = np.searchsorted(levels[order], np.arange(top + 2))
            for level in range(1, top + 1):
                nodes = order[cuts[level] : cuts[level + 1]] + part.start
                if not len(nodes):
                    continue
                if level <= SQUARE_LEVEL:
                    self._values[nodes] = self._squares(nodes, level, bits)
                elif builder and level == LEAF_LEVEL:
                    self._values[nodes] = builder.leaves(self._leaves(self._contents[nodes]))
                elif builder and level > LEAF_LEVEL:
                    self._values[nodes] = builder.nodes(self._children(nodes).astype(np.uint32))

    def _squares(self, nodes: NDArray[np.intp], level: int, bits: int) -> NDArray[np.uint64]:
        contents, drawn = self._contents.take(nodes, axis=0), self._is_square[nodes]
        squares: NDArray[np.uint64] = contents.view(np.uint64)[:, 0] * (drawn & bool(bits & 1))
        if not drawn.all():
            contents[drawn] = 0
            parts = self._values.take(contents) if level > 1 else contents & bits != 0
            for quarter, (x, y) in enumerate(QUARTERS):
                squares |= parts[:, quarter].astype(np.uint64) << ((8 * y + x) << level >> 1)
        return squares

    def _leaves(self, children: Rows) -> Rows:
        leaves = np.empty((len(children), LEAF_SIDE), np.uint32)
        for start in range(0, len(children), BATCH // 4):
            part = slice(start, start + BATCH // 4)
            leaf_bytes = self._children(children[part]).view(np.uint8).reshape(-1, 4 * LEAF_SIDE)
            leaves[part] = leaf_bytes.take(square_bytes_of_leaf(), axis=1).view(np.uint32)
        return leaves

    def _picture(self, node: int) -> NDArray[np.bool_]:
        bits = np.unpackbits(self._values[node : node + 1].view(np.uint8), bitorder="little")
        return bits.reshape(8, 8).astype(bool)

    def _grown(self, root: int, level: int, builder: Builder) -> int:
        """The torus with this root in its middle."""
        quarters = self._contents[root] if level <= LEAF_LEVEL else self._children(np.array(root))
        # Each quarter goes into the opposite corner of a node one level up, again and again.
        for size in range(level, FIELD_LEVEL):
            around = np.zeros((4, 4), np.uint32)
            around[range(4), range(3, -1, -1)] = quarters
            if size < LEAF_LEVEL:
                quarters = np.arange(self._count, self._count + 4, dtype=np.uint32)
                self._make_room(self._count + 4)
                self._contents[quarters] = around
            elif size == LEAF_LEVEL:
                quarters = builder.leaves(self._leaves(around))
            else:
                quarters = builder.nodes(around)
        return int(builder.nodes(quarters[None].astype(np.uint32))[0])

    def _wrapped(self, root: int, level: int) -> list[int]:
        """The nodes as large as the torus that have cells, under a larger root."""
        with portion(0, 0):
            self._evaluate(_ANY_STATE, None)
        extents = self._extents()
        if root not in extents:
            return []
        left, top, right, bottom = extents[root]
        check_span(left, right)
        check_span(top, bottom)
        nodes = [root]
        for _ in range(FIELD_LEVEL, level):
            nodes = [child for child in self._contents[nodes].ravel().tolist() if child in extents]
        return nodes

    def _extents(self) -> dict[int, tuple[int, ...]]:
        """The left, top, right and bottom of the cells in each node that has any."""
        extents: dict[int, tuple[int, ...]] = {}
        for node in range(1, self._count):
            report()
            level = int(self.levels[node])
            xs: list[int] = []
            ys: list[int] = []
            if level == SQUARE_LEVEL:
                ys, xs = (axis.tolist() for axis in np.nonzero(self._picture(node)))
            elif level > SQUARE_LEVEL:
                for (x, y), child in zip(QUARTERS, self._contents[node].tolist(), strict=True):
                    if child in extents:
                        xs += [edge + (x << level - 1) for edge in extents[child][::2]]
                        ys += [edge + (y << level - 1) for edge in extents[child][1::2]]
            if xs:
                self._allowance.spend(256 + level // 2)
                extents[node] = min(xs), min(ys), max(xs), max(ys)
        return extents


@cache
def square_bytes_of_leaf() -> NDArray[np.intp]:
    """For each byte of a leaf, its place among the leaf's 16 squares, taken quarter by quarter."""
    # A square's byte is indexed by: quarter y, quarter x, square y, square x, row.
    return np.arange(4 * LEAF_SIDE).reshape(2, 2, 2, 2, 8).transpose(0, 2, 4, 1, 3).ravel()
