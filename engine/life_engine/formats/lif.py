"""Life 1.05 (blocks of dots and stars) and Life 1.06 (a list of cells)."""

import re
from collections.abc import Iterator

import numpy as np

from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.draft import Draft
from life_engine.formats.export import Export
from life_engine.formats.integers import format_lines, scan_lines
from life_engine.formats.stretches import (
    BATCH,
    batches,
    build,
    check_span,
    make_runs,
    state_runs,
)
from life_engine.formats.symbols import Scanner, meanings
from life_engine.formats.text import Line, Text, integer_pair
from life_engine.kernels.jit import IntRows, Ints, Rows
from life_engine.kernels.stretches import FIRST, LAST, ROW
from life_engine.kernels.text import ALIVE, DEAD, LINE, UNLESS_BLANK
from life_engine.progress import portion, report
from life_engine.rules import LIFE

_PICTURE = meanings({".": DEAD, "*Oo": ALIVE, "\n": LINE | UNLESS_BLANK})
_LARGEST_POSITION = 10**18
_ARRAY_WORDS = 16  # what an array costs beyond its contents


def _read_tag(text: Text, line: Line, draft: Draft) -> None:
    tag, rest = line.text[:2], line.text[2:]
    if re.match(r"#[BEI](\s|$)", line.text):
        raise text.error(line.start, f"Xlife's named blocks ({tag}) are not supported")
    if re.match(r"#[rR]\s", line.text):
        draft.name_rule(rest, text.line_number(line.start))
    elif line.text == "#N":  # normal rules
        draft.name_rule(str(LIFE), text.line_number(line.start))
    elif not line.text.lower().startswith("#life"):
        draft.notes.add(line.text)


def read_blocks(text: Text, draft: Draft) -> None:
    pieces: list[tuple[Rows, int, int]] = []
    x = y = 0
    scanner = Scanner(text, 0, _PICTURE)
    with portion(0, 0.5):
        while True:
            for runs in scanner.scan():
                if len(runs):
                    if not draft.builder:
                        return
                    text.allowance.spend(3 * runs.nbytes + 256)
                    pieces.append((runs, x, y))
            if scanner.stopped_at not in ("#", "!"):
                break
            line = text.line(scanner.at)
            if re.match(r"#P(?![A-Za-z])", line.text):
                position = integer_pair(line.text[2:] or "0 0")
                if not position or max(map(abs, position)) > _LARGEST_POSITION:
                    raise text.error(line.start, "expected two integers after #P")
                x, y = position
                scanner = Scanner(text, line.end, _PICTURE)
            else:
                _read_tag(text, line, draft)
                scanner.at = line.end - 1
    if scanner.stopped_at:
        raise scanner.refusal()
    if not pieces:
        return
    left = min(x + int(runs[:, FIRST].min()) for runs, x, _ in pieces)
    top = min(y + int(runs[0, ROW]) for runs, _, y in pieces)
    check_span(left, max(x + int(runs[:, LAST].max()) for runs, x, _ in pieces))
    check_span(top, max(y + int(runs[-1, ROW]) for runs, _, y in pieces))
    for runs, x, y in pieces:
        report()
        runs += np.array([y - top, x - left, x - left, 0]).astype(np.uint32)
    runs = np.concatenate([runs for runs, _, _ in pieces])
    order = np.argsort(runs[:, ROW].astype(np.uint64) << 32 | runs[:, FIRST], kind="stable")
    with portion(0.5, 1):
        in_order = (runs[order[part]] for part in batches(len(runs)))
        build(in_order, left, top, draft)


def read_cells(text: Text, draft: Draft) -> None:
    # Cells are kept as 32-bit pairs, y in the high half; the extremes show whether that lost any.
    keys: list[Ints] = []
    room = most_held = text.allowance.total_bytes // 128
    xs: list[int] = []
    ys: list[int] = []
    for found in scan_lines(text, 0, 2):
        if not isinstance(found, Line):
            if not draft.builder:
                return
            x, y = found[:, 0], found[:, 1]
            xs = [min([int(x.min()), *xs]), max([int(x.max()), *xs])]
            ys = [min([int(y.min()), *ys]), max([int(y.max()), *ys])]
            check_span(*xs)
            check_span(*ys)
            keys.append((y << 32) + x)
            room -= len(x) + _ARRAY_WORDS
            if room < 0:
                _add_cells(keys, xs[0], ys[0], draft)
                room = most_held
        elif found.text.startswith("#") and not re.match(r"#P\s*+[-+0-9]", found.text):
            _read_tag(text, found, draft)
        else:
            raise text.error(found.start, "expected two integers, x and y")
    if keys:
        _add_cells(keys, xs[0], ys[0], draft)


def _add_cells(keys: list[Ints], left: int, top: int, draft: Draft) -> None:
    """Empties the list."""
    cells = np.concatenate(keys).view(np.uint64)
    keys.clear()
    cells -= np.uint64(((top << 32) + left) % 2**64)
    cells.sort()
    parts = (cells[start : start + BATCH] for start in range(0, len(cells), BATCH))
    build((make_runs(part >> 32, part, part) for part in parts), left, top, draft)


def write_cells(export: Export, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    x, y, width, height = export.bounds
    longest_line = max(len(f"{x} {y}\n"), len(f"{x + width} {y + height}\n"))
    if export.population * longest_line > max_bytes:
        raise TooLarge
    yield b"#Life 1.06\n" + export.notes.marked("#D Name: ", "#D Author: ", "#D ")
    left, top = export.corner
    written = 0
    for runs in state_runs(export.planes, allowance):
        ends = np.cumsum(runs[:, LAST].astype(np.int64) - runs[:, FIRST] + 1)
        for start in range(0, ends[-1], BATCH):
            report(written / export.population)
            index = np.arange(start, min(start + BATCH, ends[-1]))
            run = np.searchsorted(ends, index, side="right")
            cells: IntRows = np.empty((len(index), 2), np.int64)
            cells[:, 0] = index + 1 - ends[run] + runs[run, LAST] + (x - left)
            cells[:, 1] = runs[run, ROW] + np.int64(y - top)
            written += len(cells)
            yield format_lines(cells)
