"""Run-length encoding, with Golly's #CXRLE line for position and generation."""

import re
from collections.abc import Iterator

import numpy as np

from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.draft import Draft
from life_engine.formats.export import Export
from life_engine.formats.markup import RULE_FILE_MARK
from life_engine.formats.stretches import BATCH, batches, build, state_runs
from life_engine.formats.surroundings import read_afterword
from life_engine.formats.symbols import Scanner, run_length_meanings, run_length_symbols
from life_engine.formats.text import CHUNK_BYTES, INTEGER, RULE_TAG, Text, integer_pair
from life_engine.geometry import FIELD_SIDE, Rect, wrap
from life_engine.kernels import text as kernels
from life_engine.progress import portion, report
from life_engine.rules import LIFE, Grid, spelled_rule
from life_engine.rules.family import MAX_STATES

# Other programs set RLE's cells one by one, and would never finish more.
MAX_POPULATION = 1 << 32

_MOST_HEADER_LINES = 4
_SIZE = re.compile(rb"\b([xy])\s*+=\s*+(-?[0-9]{1,30})", re.IGNORECASE)
_RULE_KEY = re.compile(rb"\brules?(?:\s*+[=:]|\s)\s*+(\S*+)", re.IGNORECASE)
_RULE_WITHOUT_KEY = re.compile(rb"\by\s*+=\s*+-?[0-9]++[\s,]++([\w-]*+/\S*+)")
# A header's line, up to the first sign of cells on it.
_HEADER_PART = re.compile(rb"[^\n$!]*+")
_NEXT_KEY = re.compile(r",?\s*+(y|rule)\s*+=|=", re.IGNORECASE)
_REMARK = re.compile(rb"\s[#(\[]")
# A rule may have blanks in it, so it ends only at another key.
_AFTER_RULE = re.compile(r"(?<![ ,;])[ ,;]++(\w++ ?=|$)")
_CELL_BYTES = b"0123456789bo.ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxyz \t"
_HAS_STATES = re.compile(rb"[0-9.A$\s]*+[p-y]?+[A-X](?![0-9$]*+[bo])")
_EXTENDED = re.compile(r"\b(Pos|Gen)\s*+=\s*+(\S*+(?:(?<=,)\s++[-0-9]++)?)", re.IGNORECASE)


def read(text: Text, start: int, has_header: bool, draft: Draft) -> None:
    """`start` is where the header is, or the cells if there is none."""
    position = _read_tags(text, start, draft)
    size, cells_at = _read_header(text, start, draft) if has_header else ({}, start)
    if not draft.builder:
        if text.has_end and (end := text.data.find(b"!", cells_at)) >= 0:
            read_afterword(text.remaining_lines(end + 1), draft)
        return
    states = _most_states(text, cells_at, draft)
    width, height = size.get("x", 0), size.get("y", 0)
    x, y = position or _default_position(_grid(draft.spelling), width, height)
    if 0 < width <= FIELD_SIDE and 0 < height <= FIELD_SIDE:
        draft.frame = Rect(wrap(x), wrap(y), width, height)
    scanner = Scanner(text, cells_at, run_length_meanings(states), states)
    runs = scanner.scan_past_comments("#", lambda line: draft.notes.add(line.text))
    build(runs, x, y, draft, states)

    if scanner.stopped_at == "!":
        read_afterword(text.remaining_lines(scanner.at + 1), draft)
    elif scanner.stopped_at:
        raise scanner.refusal()
    elif scanner.rows_begun < height or scanner.has_count:
        # Headers that were typed often count a row or two too many.
        if scanner.rows_begun + 1 < height or not scanner.is_between_rows:
            raise text.error(len(text) - 2, "the pattern is cut short: it ends early, with no '!'")
        draft.tell("The pattern may be cut short: it has no '!', and lacks its last rows.")
    if draft.highest_state > 1 and not draft.names_rule:
        _assume_history(draft)


def _most_states(text: Text, cells_at: int, draft: Draft) -> int:
    """How many states the rule has, unless a rule file that is not yet read may say."""
    if not draft.names_rule:
        return MAX_STATES if _HAS_STATES.match(text.data, cells_at) else LIFE.states
    if "/" in draft.spelling and (rule := spelled_rule(draft.spelling)):
        return rule.states
    if text.has_end and RULE_FILE_MARK.encode() not in text.data:
        return draft.find_rule().states
    return MAX_STATES


def _grid(spelling: str) -> Grid | None:
    """The grid, even of a rule that is not yet known."""
    _, colon, suffix = spelling.partition(":")
    rule = colon and (spelled_rule(spelling) or spelled_rule(f"{LIFE}:{suffix}"))
    return rule.grid if rule else None


def _assume_history(draft: Draft) -> None:
    """Cells with states but no rule are nearly always cut from a LifeHistory pattern."""
    history = LIFE.with_history()
    if draft.highest_state >= history.states:
        raise PatternError(
            f"the cells have state {draft.highest_state}, but no rule is named; "
            "put a line such as 'x = 0, y = 0, rule = LifeSuper' above them"
        )
    draft.spelling = str(history)
    draft.tell(f"The cells have states but no rule is named, so they are read as {history}.")


def _read_tags(text: Text, stop: int, draft: Draft) -> tuple[int, int] | None:
    """Returns the position, if one is given."""
    position = None
    for line in text.lines(0, stop):
        tag = line.text[:2]
        if line.text.upper().startswith("#CXRLE"):
            for key, value in _EXTENDED.findall(line.text):
                if key.lower() == "pos" and integer_pair(value):
                    position = integer_pair(value)
                elif key.lower() == "gen" and re.fullmatch(INTEGER, value) and int(value) >= 0:
                    draft.generation = int(value)
                else:
                    raise text.error(line.start, f"cannot read {key}={value[:40]!r} in #CXRLE")
        elif tag in ("#P", "#R") and integer_pair(line.text[2:]):
            position = integer_pair(line.text[2:])
        elif RULE_TAG.match(line.text):
            draft.name_rule(line.text[2:], text.line_number(line.start))
        else:
            draft.notes.add(line.text)
    return position


def _read_header(text: Text, start: int, draft: Draft) -> tuple[dict[str, int], int]:
    """Note the rule. Returns the sizes by key, and where the cells start."""
    end = _header_end(text, start)
    line = text.data[start:end].replace("\N{NO-BREAK SPACE}".encode(), b"  ").replace(b"\n", b" ")
    cells_at = end + 1
    if remark := _REMARK.search(line):
        line, whole = line[: remark.start()], text.line(start + remark.start())
        draft.notes.add(whole.text)
        cells_at = whole.end
    sizes = list(_SIZE.finditer(line))
    rule = _RULE_KEY.search(line) or _RULE_WITHOUT_KEY.search(line)
    if not remark and text.data[end : end + 1] != b"\n":
        # Chat programs join a pasted pattern into one line.
        keys_end = max((match.end() for match in [*sizes, rule] if match), default=0)
        blank = line.find(b" ", max(keys_end, len(line.rstrip(_CELL_BYTES))))
        if blank < 0:
            raise text.error(start, "cannot tell where the header ends and the cells begin")
        line, cells_at = line[:blank], start + blank
        cells_at -= text.data[cells_at] == 0xA0  # to the start of a no-break space
    if rule:
        rest = " ".join(line[rule.start(1) :].decode(errors="replace").split())
        if spelling := _AFTER_RULE.split(rest, maxsplit=1)[0]:
            draft.name_rule(spelling, text.line_number(start))
    return {match[1].decode().lower(): int(match[2]) for match in sizes}, cells_at


def _header_end(text: Text, start: int) -> int:
    """The end of the header's line, or a $ or ! on it. Mail may have wrapped it onto more lines."""
    end = start
    for _ in range(_MOST_HEADER_LINES):
        while (part := _HEADER_PART.match(text.data, end + 1)) and part.end() == len(text):
            if not text.extend():
                return end
        assert part
        end = part.end()
        text.skip_blanks(end)  # which brings the next line into the window
        following = text.glance(end + 1)
        lacks_value = part[0].rstrip().endswith(b"=") and not re.search(r"[$!]", following)
        if text.data[end] != ord("\n") or not (lacks_value or _NEXT_KEY.match(following)):
            break
    return end


def _default_position(grid: Grid | None, width: int, height: int) -> tuple[int, int]:
    """On a bounded grid Golly centres the header's size if that fits, or starts in the corner."""
    if not grid:
        return 0, 0
    if not (0 < width <= grid.rect.width and 0 < height <= grid.rect.height):
        width, height = grid.width, grid.height
    return -(width // 2), -(height // 2)


def write(export: Export, max_bytes: int, allowance: Allowance) -> Iterator[bytes]:
    with portion(0, 0):
        if export.population > MAX_POPULATION or max(map(_least_bytes, export.planes)) > max_bytes:
            raise TooLarge
    x, y, width, height = export.bounds
    # Golly heeds this line only at the very top.
    if x or y or export.generation or export.rule.grid:
        generation = f" Gen={export.generation}" if export.generation else ""
        yield f"#CXRLE Pos={x},{y}{generation}\n".encode()
    yield export.notes.marked("#N ", "#O ", "#C ")
    yield f"x = {width}, y = {height}, rule = {export.rule}\n".encode()

    left, top = export.corner
    cursor = np.zeros(kernels.CURSOR_SLOTS, np.int64)
    cursor[kernels.X], cursor[kernels.Y] = left, top
    out = np.empty(CHUNK_BYTES, np.uint8)
    symbols = run_length_symbols(export.rule.states)
    for runs in state_runs(export.planes, allowance):
        cursor[kernels.AT] = 0
        while length := kernels.format_runs(runs, left, symbols, cursor, out):
            report(int(cursor[kernels.Y] - top) / height)
            yield out[:length].tobytes()
    yield b"!\n" if cursor[kernels.COUNT] < kernels.RLE_LINE_LENGTH else b"\n!\n"
    if export.rule.source:
        yield export.rule.source.rstrip().encode() + b"\n"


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
