"""Reading macrocell: Golly's list of quadtree nodes, each after its children."""

import io
import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from life_engine.formats.allowance import too_large
from life_engine.formats.draft import Draft
from life_engine.formats.integers import scan_lines
from life_engine.formats.macrocell_nodes import SQUARE_LEVEL, Nodes
from life_engine.formats.markup import RULE_FILE_MARK
from life_engine.formats.surroundings import read_afterword
from life_engine.formats.symbols import state_refusal
from life_engine.formats.text import Line, Text
from life_engine.kernels.jit import IntRows
from life_engine.kernels.text import NODE_NUMBERS, SQUARE
from life_engine.progress import portion
from life_engine.rules.family import MAX_STATES

MAX_LEVEL = 10_000
# The format has no place for a rule file, so its lines are carried as comments with these marks.
RULE_FILE_LINE, RULE_FILE_MORE = "#@", "#+"


def read(text: Text, start: int, draft: Draft) -> None:
    for comment in text.lines(0, start):
        draft.notes.add(comment.text)
    text.most_bytes = text.allowance.macrocell_bytes
    nodes = Nodes(text.allowance)
    rule_file = io.StringIO()
    has_timeline = False
    with portion(0, 0.7):
        for found in scan_lines(text, text.line(start).end, NODE_NUMBERS):
            if not isinstance(found, Line):
                if not draft.builder:
                    return
                _add_nodes(text, found, nodes, draft)
            elif found.text.startswith(RULE_FILE_MARK):
                read_afterword(text.remaining_lines(found.start), draft)
                break
            elif not found.text.startswith("#"):
                raise text.error(found.start, _fault(found.text))
            elif found.text.startswith(RULE_FILE_LINE + RULE_FILE_MARK) or (
                rule_file.tell() and found.text.startswith((RULE_FILE_LINE, RULE_FILE_MORE))
            ):
                _carry(text, found, rule_file)
            elif found.text.startswith("#FRAME"):
                has_timeline |= found.text.startswith("#FRAMES")
            else:
                _read_tag(text, found, draft)
    if rule_file.tell():
        draft.rule_files.append(rule_file.getvalue().lstrip("\n") + "\n")
    if has_timeline:
        draft.lose("The file holds a timeline; only its last frame was read.")
    elif nodes.has_strays:
        draft.lose("The file may be cut short: its last node leaves out some of the others.")
    if draft.builder:
        with portion(0.7, 1):
            nodes.build(draft)


def _carry(text: Text, line: Line, rule_file: io.StringIO) -> None:
    """Add a line to the rule file, blanks and all."""
    exact = text.data[line.start : line.end - 1].decode().lstrip()
    rule_file.write("\n" * exact.startswith(RULE_FILE_LINE) + exact[len(RULE_FILE_LINE) :])
    if rule_file.tell() > text.allowance.window_bytes:
        raise too_large("its rule file takes", text.allowance.window_bytes)


def _read_tag(text: Text, line: Line, draft: Draft) -> None:
    if re.match(r"#R(\s|$)", line.text):
        draft.name_rule(line.text[2:], text.line_number(line.start))
    elif re.match(r"#G(\s|$)", line.text):
        if not re.fullmatch(r"\s*+[0-9]{1,4000}", line.text[2:]):
            raise text.error(line.start, "expected a generation after #G")
        draft.generation = int(line.text[2:])
    else:
        draft.notes.add(line.text)


def _fault(line: str) -> str:
    if not re.fullmatch(r"[.*$\s]+", line):
        return "a node needs five numbers: its level and its four children"
    if re.search(r"[.*]{9}", line):
        return "a leaf's row is longer than 8 cells"
    return "a leaf has more than 8 rows"


def _add_nodes(text: Text, lines: IntRows, nodes: Nodes, draft: Draft) -> None:
    """Append a batch of lines, and check it."""

    def refuse(faulty: NDArray[np.bool_], cause: Callable[[int, int], str]) -> None:
        """`faulty` marks numbers after a line's level; `cause` gets the level and the number."""
        if faulty.any():
            row, column = np.argwhere(faulty)[0]
            level, *numbers, at = lines[row].tolist()
            raise text.error(at, cause(level, numbers[column]))

    is_square = lines[:, 0] == SQUARE
    levels = np.where(is_square, SQUARE_LEVEL, lines[:, 0])
    nodes.extend(levels, lines[:, 1:-1], is_square)
    nodes.has_states |= bool((levels == 1).any())
    if len(nodes) > text.allowance.macrocell_nodes(MAX_STATES if nodes.has_states else 2):
        raise too_large("its nodes take", text.allowance.total_bytes)
    if is_square.all():
        return
    refuse(
        ((levels < 1) | (levels > MAX_LEVEL))[:, None],
        lambda level, _: f"a node's level must be from 1 to {MAX_LEVEL:,}, not {level}",
    )

    # Where other nodes have children, those of level 1 have the states of four cells.
    if (levels == 1).any():
        states = lines[:, 1:-1] * (levels == 1)[:, None]
        refuse(
            (states < 0) | (states >= MAX_STATES), lambda _, state: state_refusal(state, MAX_STATES)
        )
        draft.highest_state = max(draft.highest_state, int(states.max()))

    children = lines[:, 1:-1] * (~is_square & (levels > 1))[:, None]
    numbers = np.arange(len(nodes) - len(lines), len(nodes), dtype=np.uint64)
    refuse(
        children.view(np.uint64) >= numbers[:, None],  # unsigned, to catch negative ones too
        lambda _, child: f"refers to node {child}, which is not yet defined",
    )

    nodes.mark_as_children(children)
    refuse(
        (nodes.levels[children] != levels[:, None] - 1) & (children != 0),
        lambda level, child: f"a level-{level} node has a level-{nodes.levels[child]} child",
    )
