"""Plaintext (.cells) and dblife: a picture in text, one line a row."""

import re
from collections.abc import Iterator

import numpy as np

from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.draft import Draft
from life_engine.formats.export import Export
from life_engine.formats.stretches import build, state_runs
from life_engine.formats.symbols import Scanner, meanings
from life_engine.formats.text import CHUNK_BYTES, RULE_TAG, Line, Text
from life_engine.kernels.stretches import FIRST, LAST, ROW
from life_engine.kernels.text import ALIVE, DEAD, DIGIT, LINE
from life_engine.progress import report

# Golly breaks longer lines into several rows.
MAX_WIDTH = 19_999
DBLIFE_OFFSET = re.compile(r"(?:-?[0-9]++[kh]){1,2}@!")

_SYMBOLS = meanings({"0123456789": DIGIT, ".": DEAD, "Oo*": ALIVE, "\n": LINE})
# With a blank after the mark, it would be a comment that `write` wrote.
_RULE_LINE = re.compile(r"!rule\s*+[:=]\s*+(\S++)$", re.IGNORECASE)


def read(text: Text, first_row: int, draft: Draft) -> None:
    """Other symbols than dots, O, o and * have been redrawn by now: see `drawings`."""
    # Empty lines between the comments and the first cells are rows.
    start = text.data.rfind(b"\n", 0, first_row) + 1
    for line in text.lines(0, first_row):
        _read_comment(text, line, draft)
        start = line.end
    if not draft.builder:
        return
    if DBLIFE_OFFSET.fullmatch(text.glance(first_row)):
        start = text.line(first_row).end - 1
    scanner = Scanner(text, start, _SYMBOLS)
    runs = scanner.scan_past_comments("!#", lambda line: _read_comment(text, line, draft))
    build(runs, 0, 0, draft)
    if scanner.stopped_at:
        raise scanner.refusal()


def _read_comment(text: Text, line: Line, draft: Draft) -> None:
    if stated := RULE_TAG.match(line.text) or _RULE_LINE.match(line.text):
        draft.name_rule(stated[1], text.line_number(line.start))
    else:
        draft.notes.add(line.text)


def write(export: Export, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    _, _, width, height = export.bounds
    if width > MAX_WIDTH or (width + 1) * height > max_bytes:
        raise TooLarge
    # Golly knows the format by the ! on its first line.
    yield export.notes.marked("!Name: ", "!Author: ", "! ") or b"!\n"
    if not width * height:
        yield b".\n"
    left, top = export.corner
    rows_at_once = CHUNK_BYTES // (width + 1)
    y = top
    for runs in state_runs(export.planes, allowance):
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
