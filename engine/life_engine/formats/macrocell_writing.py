"""Writing macrocell."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from life_engine.formats.allowance import Allowance
from life_engine.formats.document import Source
from life_engine.formats.integers import format_lines
from life_engine.formats.macrocell_nodes import SQUARE_LEVEL, square_bytes_of_leaf
from life_engine.formats.numbering import Numbering
from life_engine.formats.stretches import BATCH, batches
from life_engine.kernels.jit import Rows
from life_engine.progress import portion, report

_OMITTED = 256


def write(source: Source, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    generation = f"#G {source.generation}\n" if source.generation else ""
    yield f"[M2] (Infinite Life)\n#R {source.rule}\n{generation}".encode()
    yield source.notes("#N ", "#O ", "#C ")
    if not source.population:
        return
    with portion(0, 0.4):
        squares, layers = _split_leaves(source.tree.leaves, allowance)
    layers = _without_margins(layers + source.tree.layers)
    total = len(squares) + sum(map(len, layers))

    for start in range(1, len(squares), BATCH // 4):
        report(0.4 + 0.6 * start / total)
        yield _format_squares(squares[start : start + BATCH // 4])
    # Nodes are numbered through the file, so a child's number is its row plus all that came before.
    before, written = 0, len(squares) - 1
    for level, layer in enumerate(layers, SQUARE_LEVEL + 1):
        for start in range(1, len(layer), BATCH):
            report(0.4 + 0.6 * (written + start) / total)
            children = layer[start : start + BATCH]
            lines = np.full((len(children), 5), level, np.int64)
            lines[:, 1:] = (children + before) * (children != 0)
            yield format_lines(lines)
        before, written = written, written + len(layer) - 1


def _split_leaves(leaves: Rows, allowance: Allowance) -> tuple[Rows, list[Rows]]:
    """The distinct 8x8 squares, and the layers of levels 4 and 5 that make leaves of them."""
    squares, quarters = Numbering(2, allowance), Numbering(4, allowance)
    order = np.argsort(square_bytes_of_leaf())
    top = np.empty((len(leaves), 4), np.uint32)
    for part in batches(len(leaves), BATCH // 8):
        words = leaves[part].view(np.uint8).take(order, axis=1).view(np.uint32)
        numbers = squares.number(words.reshape(-1, 2))
        top[part] = quarters.number(numbers.reshape(-1, 4)).reshape(-1, 4)
    return squares.rows, [quarters.rows, top]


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
