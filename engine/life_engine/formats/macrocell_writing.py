"""Writing macrocell."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from life_engine.flat_tree import FlatTree
from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.export import Export
from life_engine.formats.integers import format_lines
from life_engine.formats.macrocell import RULE_FILE_LINE, RULE_FILE_MORE
from life_engine.formats.macrocell_nodes import SQUARE_LEVEL, square_bytes_of_leaf
from life_engine.formats.notes import MAX_LINE_LENGTH
from life_engine.formats.numbering import Numbering
from life_engine.formats.stretches import BATCH, batches
from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels.jit import Rows
from life_engine.progress import portion, report
from life_engine.rules import Family
from life_engine.rules.family import MAX_STATES

_OMITTED = 256


def write(export: Export, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    rule = export.rule
    # Golly's HashLife reads 8x8 squares, and its algorithms for other rules go down to cells.
    has_squares = rule.family is Family.LIFE and not rule.source
    lowest = np.zeros((1, 2), np.uint32)
    layers: list[Rows] = []
    if export.population:
        with portion(0, 0.4):
            lowest, layers = _squares(*export.planes) if has_squares else _quads(export.planes)
        layers = _without_margins(layers)
    total = len(lowest) + sum(map(len, layers))
    if total > allowance.macrocell_nodes(2 if has_squares else MAX_STATES):
        raise TooLarge

    generation = f"#G {export.generation}\n" if export.generation else ""
    notes = export.notes.marked("#N ", "#O ", "#C ")
    yield f"[M2] (Infinite Life)\n#R {rule}\n{generation}".encode() + notes + _carried(rule.source)
    for start in range(1, len(lowest), BATCH // 4):
        report(0.4 + 0.6 * start / total)
        part = lowest[start : start + BATCH // 4]
        yield _format_squares(part) if has_squares else _format_nodes(1, part.view(np.uint8))
    # Nodes are numbered through the file, so a child's number is its row plus all that came before.
    before, written = 0, len(lowest) - 1
    for level, layer in enumerate(layers, SQUARE_LEVEL + 1 if has_squares else 2):
        for start in range(1, len(layer), BATCH):
            report(0.4 + 0.6 * (written + start) / total)
            children = layer[start : start + BATCH]
            yield _format_nodes(level, (children + before) * (children != 0))
        before, written = written, written + len(layer) - 1


def _carried(rule_file: str) -> bytes:
    lines = (
        (RULE_FILE_MORE if start else RULE_FILE_LINE) + line[start : start + MAX_LINE_LENGTH] + "\n"
        for line in (rule_file.rstrip().split("\n") if rule_file else ())
        for start in range(0, len(line) or 1, MAX_LINE_LENGTH)
    )
    return "".join(lines).encode()


def _format_nodes(level: int, contents: NDArray[np.integer]) -> bytes:
    lines = np.full((len(contents), 5), level, np.int64)
    lines[:, 1:] = contents
    return format_lines(lines)


def _squares(tree: FlatTree) -> tuple[Rows, list[Rows]]:
    """The distinct 8x8 squares, and the layers from level 4 up."""
    squares, quarters = Numbering(2), Numbering(4)
    order = np.argsort(square_bytes_of_leaf())
    top = np.empty((len(tree.leaves), 4), np.uint32)
    for part in batches(len(top), BATCH // 8):
        words = tree.leaves[part].view(np.uint8).take(order, axis=1).view(np.uint32)
        numbers = squares.number(words.reshape(-1, 2))
        top[part] = quarters.number(numbers.reshape(-1, 4)).reshape(-1, 4)
    return squares.rows, [quarters.rows, top, *tree.layers]


def _quads(planes: list[FlatTree]) -> tuple[Rows, list[Rows]]:
    """The distinct 2x2 squares, with a byte for each state, and the layers from level 2 up."""
    leaves, upper = _overlaid(planes)
    quads, inner = Numbering(1), [Numbering(4) for _ in range(2, LEAF_LEVEL)]
    top = np.empty((len(leaves), 4), np.uint32)
    for part in batches(len(top), BATCH // 32):
        states = np.zeros((len(top[part]), LEAF_SIDE**2), np.uint8)
        for plane, tree in enumerate(planes):
            rows = tree.leaves[leaves[part, plane]].view(np.uint8)
            states |= np.unpackbits(rows, axis=1, bitorder="little") << plane
        numbers = quads.number(
            states.take(_quadtree_order(), axis=1).view(np.uint32).reshape(-1, 1)
        )
        for numbering in inner:
            numbers = numbering.number(numbers.reshape(-1, 4))
        top[part] = numbers.reshape(-1, 4)
    return quads.rows, [*(numbering.rows for numbering in inner), top, *upper]


def _overlaid(planes: list[FlatTree]) -> tuple[Rows, list[Rows]]:
    """One tree of all the planes: a leaf of it is a row that names a leaf of each."""
    nodes = np.array([[0] * len(planes), [len(tree.layers[-1]) - 1 for tree in planes]], np.uint32)
    layers = []
    for level in zip(*(reversed(tree.layers) for tree in planes), strict=True):
        children = np.stack([layer[nodes[:, plane]] for plane, layer in enumerate(level)], axis=2)
        below = Numbering(len(planes))
        layers.append(below.number(children.reshape(-1, len(planes))).reshape(-1, 4))
        nodes = below.rows
    return nodes, layers[::-1]


@cache
def _quadtree_order() -> NDArray[np.intp]:
    """A leaf's cells quarter by quarter, at every level."""
    axes = [axis for bit in range(LEAF_LEVEL) for axis in (bit, LEAF_LEVEL + bit)]
    return np.arange(LEAF_SIDE**2).reshape([2] * 2 * LEAF_LEVEL).transpose(axes).ravel()


def _without_margins(layers: list[Rows]) -> list[Rows]:
    """Shrink the root about its middle while only empty space is lost."""
    while len(layers) > 1:
        grandchildren = layers[-2][layers[-1][-1]]
        middle = grandchildren[range(4), range(3, -1, -1)]
        if np.count_nonzero(middle) < np.count_nonzero(grandchildren):
            break
        layers = [*layers[:-2], np.array([[0] * 4, middle], np.uint32)]
    return layers


@cache
def _row_texts() -> NDArray[np.bytes_]:
    """The text of each row of 8 cells, padded with NULs, then of a row that is left out."""
    rows = [f"{bits:08b}"[::-1].rstrip("0") + "$" for bits in range(256)]
    return np.array([row.replace("0", ".").replace("1", "*") for row in [*rows, ""]], "S9")


def _format_squares(squares: Rows) -> bytes:
    rows = squares.view(np.uint8).astype(np.intp)
    rows[squares.view(np.uint64) >> np.arange(0, 64, 8, dtype=np.uint64) == 0] = _OMITTED
    lines = np.full((len(rows), 8 * 9 + 1), ord("\n"), np.uint8)
    lines[:, :-1] = _row_texts().take(rows).view(np.uint8)
    return lines.tobytes().translate(None, b"\0")
