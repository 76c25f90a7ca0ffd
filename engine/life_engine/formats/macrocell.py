"""Reading macrocell: Golly's list of quadtree nodes, each after its children."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from life_engine.formats.document import Document
from life_engine.formats.integers import scan_lines
from life_engine.formats.macrocell_nodes import SQUARE_LEVEL, Nodes
from life_engine.formats.symbols import BOUNDARY_STATE, MARKERS_DROPPED, state_refusal
from life_engine.formats.text import Line, Text
from life_engine.kernels.jit import IntRows
from life_engine.kernels.text import NODE_NUMBERS, SQUARE
from life_engine.progress import portion

MAX_LEVEL = 10_000


def read(text: Text, start: int, document: Document) -> None:
    nodes = Nodes(text.count_lines(), text.allowance)
    states = 2
    has_markers = has_timeline = False
    with portion(0, 0.7):
        for found in scan_lines(text, text.line(start).end, NODE_NUMBERS):
            if not isinstance(found, Line):
                has_markers |= _add_nodes(text, found, states, nodes)
            elif not found.text.startswith("#"):
                raise text.error(found.start, _fault(found.text))
            elif re.match(r"#R(\s|$)", found.text):
                states = text.read_rule(found.start, found.text[2:], document)
            elif re.match(r"#G(\s|$)", found.text):
                if not re.fullmatch(r"\s*[0-9]{1,4000}", found.text[2:]):
                    raise text.error(found.start, "expected a generation after #G")
                document.generation = int(found.text[2:])
            elif found.text.startswith("#FRAMES"):
                has_timeline = True
            elif not found.text.startswith("#FRAME"):
                document.add_note(found.text)
    if has_timeline:
        document.lose("The file holds a timeline; only its last frame was read.")
    elif nodes.has_strays:
        document.lose("The file may be cut short: its last node leaves out some of the others.")
    if has_markers:
        document.lose(MARKERS_DROPPED)
    with portion(0.7, 1):
        document.trees = nodes.trees()


def _fault(line: str) -> str:
    if not re.fullmatch(r"[.*$\s]+", line):
        return "a node needs five numbers: its level and its four children"
    if re.search(r"[.*]{9}", line):
        return "a leaf's row is longer than 8 cells"
    return "a leaf has more than 8 rows"


def _add_nodes(text: Text, lines: IntRows, states: int, nodes: Nodes) -> bool:
    """Check a batch of lines and append it. Say whether it had marker cells."""

    def refuse(faulty: NDArray[np.bool_], cause: Callable[[int, int], str]) -> None:
        """`faulty` marks numbers after a line's level; `cause` gets the level and the number."""
        if faulty.any():
            row, column = np.argwhere(faulty)[0]
            level, *numbers, at = lines[row].tolist()
            raise text.error(at, cause(level, numbers[column]))

    is_square = lines[:, 0] == SQUARE
    levels = np.where(is_square, SQUARE_LEVEL, lines[:, 0])
    refuse(
        ((levels < 1) | (levels > MAX_LEVEL))[:, None],
        lambda level, _: f"a node's level must be from 1 to {MAX_LEVEL:,}, not {level}",
    )

    # Where other nodes have children, those of level 1 have the states of four cells.
    cells = lines[levels == 1, 1:-1]
    if len(cells):
        values = lines[:, 1:-1] * (levels == 1)[:, None]
        refuse(
            (values < 0) | (values >= states) | (values == BOUNDARY_STATE),
            lambda _, state: state_refusal(str(state), state, states),
        )

    children = lines[:, 1:-1] * (~is_square & (levels > 1))[:, None]
    numbers = np.arange(len(nodes), len(nodes) + len(lines), dtype=np.uint64)
    refuse(
        children.view(np.uint64) >= numbers[:, None],  # unsigned, to catch negative ones too
        lambda _, child: f"refers to node {child}, which is not yet defined",
    )

    squares = (lines[:, 1] * is_square).view(np.uint64)
    if len(cells):
        squares[levels == 1] = (cells & 1) @ (1 << np.array([0, 1, 8, 9]))
    nodes.extend(levels, children, squares)
    refuse(
        (nodes.levels[children] != levels[:, None] - 1) & (children != 0),
        lambda level, child: f"a level-{level} node has a level-{nodes.levels[child]} child",
    )
    return bool((cells > 1).any())
