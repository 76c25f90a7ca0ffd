"""Run-length encoding, with Golly's #CXRLE line for position and generation."""

import re
from collections.abc import Iterator

import numpy as np

from life_engine.flat_tree import FlatTree
from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.document import Document, Source
from life_engine.formats.stretches import BATCH, batches, build_trees, tree_runs
from life_engine.formats.symbols import Scanner, run_length_meanings
from life_engine.formats.text import (
    CHUNK_BYTES,
    GLANCE_BYTES,
    INTEGER,
    RULE_TAG,
    Line,
    Text,
    integer_pair,
)
from life_engine.geometry import FIELD_SIDE, Rect, wrap
from life_engine.kernels import text as kernels
from life_engine.progress import portion, report
from life_engine.rules import Grid

# Other programs set RLE's cells one by one, and would never finish more.
MAX_POPULATION = 1 << 32
MORE_PATTERNS = "Only the first pattern was read; the others are in its comments."

_SIZE = re.compile(rb"\b([xy])\s*=\s*(-?[0-9]{1,30})", re.IGNORECASE)
_RULE_KEY = re.compile(rb"\brules?(?:\s*[=:]|\s)\s*(\S*)", re.IGNORECASE)
_RULE_WITHOUT_KEY = re.compile(rb"\by\s*=\s*-?[0-9]+[\s,]+([\w-]*/\S*)")
_ANOTHER_HEADER = re.compile(r"x\s*=\s*[0-9]+\s*,\s*y\s*=")
# A rule may have blanks in it, so it ends only at another key or at a remark.
_AFTER_RULE = re.compile(r"[\s,;]++(\w+\s*=.*|[#(\[].*|$)")
_CELLS_AFTER_HEADER = re.compile(rb"[\s,]+(?=[0-9bo.A-E ]*+[$!])")
_EXTENDED = re.compile(r"\b(Pos|Gen)\s*=\s*(\S*(?:(?<=,)\s+[-0-9]+)?)", re.IGNORECASE)


def read(text: Text, start: int, has_header: bool, document: Document) -> None:
    """`start` is where the header is, or the cells if there is none."""
    position, tagged_rule = _read_tags(text, start, document)
    size, spelling, cells_at = _read_header(text, start) if has_header else ({}, "", start)
    states = 2
    if spelling:
        states = text.read_rule(start, spelling, document)
    elif tagged_rule:
        states = text.read_rule(tagged_rule.start, tagged_rule.text[2:], document)
    width, height = size.get("x", 0), size.get("y", 0)
    scanner = Scanner(text, cells_at, run_length_meanings(states), states)
    x, y = position or _default_position(document.rule.grid, width, height)
    if 0 < width <= FIELD_SIDE and 0 < height <= FIELD_SIDE:
        document.frame = Rect(wrap(x), wrap(y), width, height)
    runs = scanner.scan_past_comments("#", lambda line: document.add_note(line.text))
    document.trees = build_trees(runs, x, y, text.allowance)
    scanner.tell_of_markers(document)

    if scanner.stopped_at == "!":
        _read_afterword(text, scanner.at + 1, document)
    elif scanner.stopped_at:
        raise scanner.refusal()
    elif scanner.rows_begun < height or scanner.has_count:
        raise text.error(len(text) - 2, "the pattern is cut short: it ends early, with no '!'")


def _read_afterword(text: Text, start: int, document: Document) -> None:
    for line in text.lines(start):
        document.add_note(line.text)
        if _ANOTHER_HEADER.match(line.text) and MORE_PATTERNS not in document.notices:
            document.notices.append(MORE_PATTERNS)


def _read_tags(
    text: Text, stop: int, document: Document
) -> tuple[tuple[int, int] | None, Line | None]:
    position = rule = None
    for line in text.lines(0, stop):
        tag = line.text[:2]
        if line.text.upper().startswith("#CXRLE"):
            for key, value in _EXTENDED.findall(line.text):
                if key.lower() == "pos" and integer_pair(value):
                    position = integer_pair(value)
                elif key.lower() == "gen" and re.fullmatch(INTEGER, value) and int(value) >= 0:
                    document.generation = int(value)
                else:
                    raise text.error(line.start, f"cannot read {key}={value[:40]!r} in #CXRLE")
        elif tag in ("#P", "#R") and integer_pair(line.text[2:]):
            position = integer_pair(line.text[2:])
        elif RULE_TAG.match(line.text):
            rule = line
        elif line.end <= stop:  # not the markup before the pattern on its own line
            document.add_note(line.text)
    return position, rule


def _read_header(text: Text, start: int) -> tuple[dict[str, int], str, int]:
    """The sizes by key, the rule's spelling, and where the cells start."""
    line = bytes(text.data[start : start + GLANCE_BYTES]).partition(b"\n")[0]
    line = line.replace("\N{NO-BREAK SPACE}".encode(), b"  ")
    sizes = list(_SIZE.finditer(line))
    rule = _RULE_KEY.search(line) or _RULE_WITHOUT_KEY.search(line)
    # Chat programs join a pasted pattern into one line.
    header_end = max((match.end() for match in [*sizes, rule] if match), default=0)
    cells = _CELLS_AFTER_HEADER.search(line, header_end)
    rest = line[rule.start(1) : cells.start() if cells else None] if rule else b""
    return (
        {match[1].decode().lower(): int(match[2]) for match in sizes},
        _AFTER_RULE.sub("", rest.decode(errors="replace")),
        start + cells.end() if cells else text.line(start).end,
    )


def _default_position(grid: Grid | None, width: int, height: int) -> tuple[int, int]:
    """On a bounded grid Golly centres the header's size if that fits, or starts in the corner."""
    if not grid:
        return 0, 0
    if not (0 < width <= grid.rect.width and 0 < height <= grid.rect.height):
        width, height = grid.width, grid.height
    return -(width // 2), -(height // 2)


def write(source: Source, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    with portion(0, 0):
        if source.population > MAX_POPULATION or _least_bytes(source.tree) > max_bytes:
            raise TooLarge
    x, y, width, height = source.bounds
    # Golly heeds this line only at the very top.
    if x or y or source.generation or source.rule.grid:
        generation = f" Gen={source.generation}" if source.generation else ""
        yield f"#CXRLE Pos={x},{y}{generation}\n".encode()
    yield source.notes("#N ", "#O ", "#C ")
    yield f"x = {width}, y = {height}, rule = {source.rule}\n".encode()

    left, top = source.corner
    cursor = np.zeros(kernels.CURSOR_SLOTS, np.int64)
    cursor[kernels.X], cursor[kernels.Y] = left, top
    out = np.empty(CHUNK_BYTES, np.uint8)
    for runs in tree_runs(source.tree, allowance):
        cursor[kernels.AT] = 0
        while length := kernels.format_runs(runs, left, cursor, out):
            report(int(cursor[kernels.Y] - top) / height)
            yield out[:length].tobytes()
    yield b"!\n" if cursor[kernels.COUNT] < kernels.RLE_LINE_LENGTH else b"\n!\n"


def _least_bytes(tree: FlatTree) -> float:
    """Every change of state along a row takes a symbol; count those inside leaves."""
    changes = np.empty(len(tree.leaves))
    for part in batches(len(changes), BATCH // 4):
        leaves = tree.leaves[part]
        changes[part] = np.bitwise_count((leaves ^ leaves << 1) >> 1).sum(axis=1)
    for layer in tree.layers:
        report()
        changes = changes[layer].sum(axis=1)
    return float(changes[-1])
