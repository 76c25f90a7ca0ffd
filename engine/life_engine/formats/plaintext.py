"""Plaintext (.cells) and dblife: a picture in text, one line a row."""

import re
from collections.abc import Iterator

import numpy as np

from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.document import Document, Source
from life_engine.formats.stretches import build_trees, tree_runs
from life_engine.formats.symbols import Scanner, meanings
from life_engine.formats.text import CHUNK_BYTES, RULE_TAG, Line, Text
from life_engine.kernels.stretches import FIRST, LAST, ROW
from life_engine.kernels.text import ALIVE, DEAD, DIGIT, LINE
from life_engine.progress import report

# Golly breaks longer lines into several rows.
MAX_WIDTH = 19_999
DBLIFE_OFFSET = re.compile(r"-?[0-9]+k-?[0-9]+h@!")

_SYMBOLS = {"0123456789": DIGIT, ".": DEAD, "Oo*": ALIVE, "\n": LINE}
_WITH_DOTS = meanings(_SYMBOLS)
# A web page's spaces are no-break ones, whose two bytes end in A0.
_WITH_SPACES = meanings(_SYMBOLS | {" \xa0": DEAD})
_WITH_HASHES = meanings({".": DEAD, "#": ALIVE, "\n": LINE})
_ROW_WITH_DOT = re.compile(rb"^[^!#.\n]*+\.", re.MULTILINE)
_TAB_BEFORE_LIFE = re.compile(rb"^[^!#\t\n]*+\t[^!#Oo*\n]*+[Oo*]", re.MULTILINE)
_HASH_PICTURE = re.compile(rb"(?:\s*+!.*+\n)*+([.# \t\n]*+)")
# With a blank after the mark, it would be a comment that `write` wrote.
_RULE_LINE = re.compile(r"!rule\s*[:=]\s*(\S+)$", re.IGNORECASE)


def read(text: Text, first_row: int, document: Document) -> None:
    # Empty lines between the comments and the first cells are rows.
    start = text.data.rfind(b"\n", 0, first_row) + 1
    for line in text.lines(0, first_row):
        _read_comment(text, line, document)
        start = line.end
    if DBLIFE_OFFSET.fullmatch(text.glance(first_row)):
        start = text.line(first_row).end - 1
    # The search is slow, so it goes no further than the last dot.
    has_dots = _ROW_WITH_DOT.search(text.data, start, text.data.rfind(b".") + 1)
    if not has_dots and (tab := _TAB_BEFORE_LIFE.search(text.data, start)):
        raise text.error(tab.start(), "a tab could be any number of dead cells; write them as dots")
    scanner = Scanner(text, start, _WITH_DOTS if has_dots else _WITH_SPACES)
    runs = scanner.scan_past_comments("!#", lambda line: _read_comment(text, line, document))
    document.trees = build_trees(runs, 0, 0, text.allowance)
    if scanner.stopped_at:
        raise scanner.refusal()


def read_hashes(text: Text, document: Document) -> bool:
    """Read a picture that has # for a live cell, and so looks like comments, if this is one."""
    picture = _HASH_PICTURE.fullmatch(text.data)
    if not picture or any(text.data.find(symbol, picture.start(1)) < 0 for symbol in b".#"):
        return False
    for line in text.lines(0, picture.start(1)):
        _read_comment(text, line, document)
    runs = Scanner(text, picture.start(1), _WITH_HASHES).scan()
    document.trees = build_trees(runs, 0, 0, text.allowance)
    return True


def _read_comment(text: Text, line: Line, document: Document) -> None:
    if RULE_TAG.match(line.text):
        text.read_rule(line.start, line.text[2:], document)
    elif labelled := _RULE_LINE.match(line.text):
        text.read_rule(line.start, labelled[1], document)
    else:
        document.add_note(line.text)


def write(source: Source, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    _, _, width, height = source.bounds
    if width > MAX_WIDTH or (width + 1) * height > max_bytes:
        raise TooLarge
    # Golly knows the format by the ! on its first line.
    yield source.notes("!Name: ", "!Author: ", "! ") or b"!\n"
    if not width * height:
        yield b".\n"
    left, top = source.corner
    rows_at_once = CHUNK_BYTES // (width + 1)
    y = top
    for runs in tree_runs(source.tree, allowance):
        rows = runs[:, ROW].astype(np.int64)
        while y <= rows[-1]:
            report((y - top) / height)
            count = min(rows_at_once, int(rows[-1]) + 1 - y)
            part = slice(*np.searchsorted(rows, [y, y + count]))
            origins = (rows[part] - y) * (width + 1) - left
            edges = np.zeros(count * (width + 1), np.uint8)
            edges[origins + runs[part, FIRST]] = ord(".") ^ ord("O")
            edges[origins + runs[part, LAST] + 1] ^= ord(".") ^ ord("O")
            picture = np.bitwise_xor.accumulate(edges) ^ ord(".")
            picture[width :: width + 1] = ord("\n")
            yield picture.tobytes()
            y += count
    for _ in range(y, top + height):
        yield b"." * width + b"\n"
