"""Pictures and tables in any two plain symbols, redrawn as plaintext for its reader."""

import re
from textwrap import dedent

from life_engine.formats.borders import (
    BOX_DRAWING,
    Rows,
    unbracketed,
    without_lines,
    without_numbers,
)
from life_engine.formats.draft import Draft
from life_engine.formats.plaintext import DBLIFE_OFFSET
from life_engine.formats.text import COMMENT_MARK, INTEGER, Text, integer_pair
from life_engine.progress import report

# Where two of these meet, 0 is a letter O as people type it.
DEAD_SYMBOLS = ".,_-·∙□◻⬜░○b0"
LIVE_SYMBOLS = "Oo*1Xx#@A+█■◼⬛●•▓"
# Programs mix these in one picture.
_PLAIN_LIVE = frozenset("Oo*")
_MIXABLE = _PLAIN_LIVE | {"1"}

_LINE_BYTES = 192
_SAMPLE_BYTES = 1 << 16
_SEPARATORS = "\t,;|"
_PLAINER = {0xA0: " ", 0xFE0F: None, 0xFE0E: None} | BOX_DRAWING
_REMARK = re.compile(r"!|#(?=\s*+[A-Za-z]{2})")
_DECIMALS = re.compile(r"(?<=[01])(?:\.0*+)?(?:[eE]\+?0++)?")
_DECIMAL_ROW = re.compile(rf"[\s,;]*+(?:[01]{_DECIMALS.pattern}(?:[\s,;]++|$)){{2,}}+")
_CELL_LIST = re.compile(r"(?:-?[0-9]++,\s*+-?[0-9]++(?:,\s*+|$)){3,}+")
_WIDE_GAP_OR_LABEL = re.compile(r"\s\s|^[0-9]++\s++[.O*]")
# With both symbols, and a second row straight below the first, there is nothing to remark on.
_AS_WRITTEN = re.compile(rb"(?=[O*]*+\.)(?=[.\n]*+[O*])[.O*]++\n[.O*][.O*\n]*+")
# With more than 0 and 1 in it, it is no table of two columns.
_AS_LISTED = re.compile(rb"(?=[01 ,\n]*+[-2-9])(?:-?[0-9]{1,10}+[ ,]-?[0-9]{1,10}+\n++)++")
_AXES = re.compile(r"\s*+(?:x[\s,;]++y|(y)[\s,;]++x)[\s,;]*+", re.IGNORECASE)
_PLACE = re.compile(rf"\s*+({INTEGER})(?:\.0*+)?[\s,;]++({INTEGER})(?:\.0*+)?[\s,;]*+")
# Two values as a spreadsheet writes them, of which one is a whole number.
_HALF_A_PLACE = re.compile(r"[^,;\t]{1,12}[,;\t]-?[0-9]++|-?[0-9]++[,;\t][^,;\s][^,;\t]{,11}")


class _Unclear(Exception):
    """Its arguments are a line's index and the cause."""


def redraw(text: Text, body: int, draft: Draft) -> bool:
    """Make the text plaintext or a list of coordinates. Says whether it can be either."""
    if _needs_nothing(text, body):
        return True
    content = text.rest().translate(_PLAINER)
    text.allowance.check(8 * len(content) + _LINE_BYTES * content.count("\n"))
    lines = content.split("\n")
    if has_brackets := any(sign in content for sign in "[({\"'"):
        lines = [row for line in lines for row in unbracketed(line)]
    rows, remarks = _rows(lines)
    if not rows:
        return False
    try:
        drawn = (has_brackets and _cell_list(rows)) or _drawn(rows, lines, draft)
    except _Unclear as unclear:
        index, cause = unclear.args
        if len(rows) == 1 and not integer_pair(*rows.values()):
            return False
        raise text.error_in_line(index, cause) from None
    # A line that held no row, such as a size, goes; blank lines above the cells would be rows.
    text.rewrite(
        "\n".join(
            drawn.get(at, "") + remarks.get(at, "") if at in rows else line
            for at, line in enumerate(lines)
            if at in drawn or at not in rows
        )
    )
    return True


def is_table_row(line: str) -> bool:
    """Whether it is mostly 0 and 1, or half a cell's place. A word in it, like NaN, is no prose."""
    values = re.split(r"[,;\t]", line) if re.search(r"[,;\t]", line) else line.split()
    bits = sum(value.strip() in ("0", "1") for value in values)
    return 2 * bits > len(values) or bool(_HALF_A_PLACE.fullmatch(line))


def _needs_nothing(text: Text, body: int) -> bool:
    """Whether it starts as programs write it. Such a file may be too long to hold."""
    if DBLIFE_OFFSET.fullmatch(text.glance(body)):
        return True
    sample = text.data[body : body + _SAMPLE_BYTES]
    if text.has_end:
        return any(each.fullmatch(text.data, body) for each in (_AS_WRITTEN, _AS_LISTED))
    if integer_pair(text.glance(body)):
        return all(map(integer_pair, sample.decode(errors="replace").split("\n")[:9]))
    return not sample.translate(None, b".Oo*\n")


def _rows(lines: list[str]) -> tuple[Rows, Rows]:
    """The lines that have cells, and the remarks at their ends."""
    rows, hashed, remarks = {}, {}, {}
    for at, line in enumerate(lines):
        report()
        if not line.strip():
            continue
        if re.match(r"#[A-Z/]++[0!?]*+[,;\t]", line) and is_table_row(line):  # a spreadsheet's #N/A
            rows[at] = line
        elif not COMMENT_MARK.match(line):
            remark = _REMARK.search(line)
            rows[at] = line[: remark.start()] if remark else line
            remarks[at] = line[remark.start() :] if remark else ""
        elif not re.search(r"!|[^\W_0]", line):
            hashed[at] = line
    # Lines of # without words are cells, unless something else is.
    others = set().union(*rows.values()) - set(DEAD_SYMBOLS + _SEPARATORS + " #")
    if others or not (rows or any(len(line.strip()) > 1 for line in hashed.values())):
        return rows, remarks
    return dict(sorted((rows | hashed).items())), remarks


def _cell_list(rows: Rows) -> Rows | None:
    """The coordinates in one flat list of x and y, as Golly's scripts have them."""
    (at, row), *rest = rows.items()
    if rest or not _CELL_LIST.fullmatch(row) or not re.search("[-2-9]", row):
        return None
    return {at: "\n".join(re.findall(r"-?[0-9]++,\s*+-?[0-9]++", row))}


def _drawn(rows: Rows, lines: list[str], draft: Draft) -> Rows:
    rows = without_lines(rows)
    (top, first), rest = next(iter(rows.items())), dict(list(rows.items())[1:])
    if first.split()[:1] == ["P1"]:
        return _bitmap(top, " ".join(rows.values()).split()[1:])
    filled = {at: row for at, row in rows.items() if row.strip(" \t,;")}
    if axes := _AXES.fullmatch(next(iter(filled.values()), "")):
        return {at: _place(at, row, bool(axes[1])) for at, row in list(filled.items())[1:]}
    if any(re.search(r"[.eE]", row) for row in rows.values()) and all(
        map(_DECIMAL_ROW.fullmatch, rows.values())
    ):
        rows = {at: _DECIMALS.sub("", row) for at, row in rows.items()}
    if size := integer_pair(first.replace(";", " ")):
        if not _is_size(size, rest) and (coordinates := _coordinates(rows)):
            return coordinates
        rows = rest if _is_size(size, rest) else rows
    rows = without_numbers(rows)
    if _has_counts(rows):
        _check_groups(rows, draft)
        return rows
    rows, has_gaps = _without_separators(rows)
    dead, live = _symbols(rows)
    if dead and not has_gaps:
        _check_groups(rows, draft)
    elif not dead and not has_gaps:
        rows = _single_width(rows, draft)
    is_spaced = len(rows) > 2 and all(at == top + 2 * index for index, at in enumerate(rows))
    has_blank_row = any(not row.strip() for row in rows.values()) or any(
        at not in rows and not lines[at].strip() for at in range(min(rows), max(rows))
    )
    if has_blank_row and (is_spaced or dead == {"0"}):
        draft.tell("Each empty line in the picture was read as a row of dead cells.")
    blank = "." if has_gaps or not dead else None
    table = str.maketrans(dict.fromkeys(dead, ".") | dict.fromkeys(live, "O") | {" ": blank})
    return {at: row.translate(table) for at, row in rows.items()}


def _place(at: int, row: str, is_y_first: bool) -> str:
    if not (place := _PLACE.fullmatch(row)):
        raise _Unclear(at, f"expected two integers, x and y, not {row.strip()[:40]!r}")
    return f"{place[2]} {place[1]}" if is_y_first else f"{place[1]} {place[2]}"


def _check_groups(rows: Rows, draft: Draft) -> None:
    """Blanks are skipped. Between groups of cells, they may have meant something else."""
    for at, row in rows.items():
        if len(words := row.split()) > 1 and max(map(len, words)) > 1:
            if len(rows) == 1 or _WIDE_GAP_OR_LABEL.search(row.strip()):
                cause = "blanks part this row into groups, which could be rows or separate pictures"
                raise _Unclear(at, f"{cause}; give one picture, with a line for each row")
            draft.tell("The blanks between groups of cells in the picture were skipped.")


def _single_width(rows: Rows, draft: Draft) -> Rows:
    """Cells on blanks are often drawn two columns wide, to make them look square."""
    lines = [line.rstrip() for line in dedent("\n".join(rows.values())).split("\n")]
    if len(lines) < 3 or max(map(len, lines)) < 5:
        return rows
    if all(re.fullmatch("(?:██|  )*+", line) for line in lines) and lines[::2] != lines[1::2]:
        draft.tell("Each pair of █ in the picture was read as one cell.")
        return {at: line[::2] for at, line in zip(rows, lines, strict=True)}
    if not any(line[1::2].strip() for line in lines):
        draft.tell("Every other column of the picture is blank, and was read as dead cells.")
    return rows


def _bitmap(top: int, words: list[str]) -> Rows:
    """Plain PBM, whose lines need not be its rows."""
    size, bits = integer_pair(" ".join(words[:2])), "".join(words[2:])
    if not size or min(size) < 1 or len(bits) != size[0] * size[1] or bits.strip("01"):
        raise _Unclear(top, "a PBM picture has a width, a height, and a 0 or 1 for each cell")
    cells = bits.translate(str.maketrans("01", ".O"))
    return {top: "\n".join(cells[at : at + size[0]] for at in range(0, len(cells), size[0]))}


def _is_size(size: tuple[int, int], rows: Rows) -> bool:
    """Whether two numbers give the size of the table below them, and are not a cell's place."""
    widths = {len(re.sub(r"[\s,;]", "", row)) for row in rows.values()}
    if len(widths) != 1 or sorted(size) != sorted([*widths, len(rows)]):
        return False
    return not all(map(integer_pair, rows.values()))


def _coordinates(rows: Rows) -> Rows | None:
    """The rows if they list cells; None if they are a table of two columns."""
    pairs = {at: row.replace(";", " ") for at, row in rows.items()}
    if any(set(row.replace(",", " ").split()) - {"0", "1"} for row in pairs.values()):
        return {at: _place(at, row, False) for at, row in rows.items()}
    if len(set(map(integer_pair, pairs.values()))) < len(pairs):
        return None  # no one lists a cell twice
    raise _Unclear(
        next(iter(rows)),
        "pairs of 0 and 1 could be a picture or coordinates; "
        "write a picture without blanks, or put '#Life 1.06' above coordinates",
    )


def _has_counts(rows: Rows) -> bool:
    """Whether digits repeat the next symbol, as in dblife's 23.O, or are cells themselves."""
    symbols = set().union(*rows.values()) - {" ", "\t"}
    if not symbols & _PLAIN_LIVE or symbols - _PLAIN_LIVE - set(".0123456789"):
        return False
    if symbols & set("23456789"):
        return True
    counted = next((at for at, row in rows.items() if re.search("1[01]", row)), None)
    if counted is not None and len(rows) > 2 and len(set(map(len, rows.values()))) == 1:
        raise _Unclear(counted, "the digits could be cells or counts; write live cells as O")
    return counted is not None


def _without_separators(rows: Rows) -> tuple[Rows, bool]:
    """The rows, and whether their spaces stand for the empty values of a table."""
    if next(iter(rows.values())).lstrip(" ").startswith("\t"):
        rows = dict(zip(rows, dedent("\n".join(rows.values())).split("\n"), strict=True))
    for separator in _SEPARATORS:
        counts = {row.count(separator) for row in rows.values()}
        values = (value for row in rows.values() for value in row.split(separator))
        is_table = len(counts) == 1 or separator != "\t"
        if counts != {0} and is_table and all(len(value.strip()) <= 1 for value in values):
            return {
                at: "".join(value.strip() or " " for value in row.split(separator))
                for at, row in rows.items()
            }, True
    return rows, False


def _symbols(rows: Rows) -> tuple[set[str], set[str]]:
    """The symbols for dead and for live cells."""
    # Each with the line that it first occurs in, in that order.
    seen: dict[str, int] = {}
    for at, row in rows.items():
        report()
        for symbol in dict.fromkeys(row):
            seen.setdefault(symbol, at)
    seen.pop(" ", None)
    tab = seen.pop("\t", None)
    dead = [symbol for symbol in seen if symbol in DEAD_SYMBOLS]
    live = [symbol for symbol in seen if symbol not in DEAD_SYMBOLS]
    if "0" in dead and len(dead) > 1 and not live:
        dead.remove("0")
        live = ["0"]
    known = [symbol for symbol in live if symbol in LIVE_SYMBOLS]
    if not dead and len(live) == 2 and len(known) == 1:
        dead, live = [symbol for symbol in live if symbol not in known], known
    _check(dead, live, seen)
    if tab is not None and not dead:
        for at, row in rows.items():
            if "\t" in row.rstrip():
                raise _Unclear(at, "a tab could be any number of dead cells; write them as dots")
    return set(dead), set(live)


def _check(dead: list[str], live: list[str], lines: dict[str, int]) -> None:
    advice = "draw dead cells as . and live ones as O"
    if len(live) > 1 and not set(live) <= _MIXABLE:
        if len(live) == 2 and not dead:
            cause = f"cannot tell whether {live[0]!r} or {live[1]!r} is alive; {advice}"
            raise _Unclear(lines[live[1]], cause)
        usual = _MIXABLE if _MIXABLE & set(live) else {live[0]}
        odd = next(symbol for symbol in live if symbol not in usual)
        raise _Unclear(lines[odd], f"unexpected {odd!r}, a third symbol among the cells; {advice}")
    # Only dr's commas, which are dead for good, go with another symbol for dead cells.
    if len(others := [symbol for symbol in dead if symbol != ","]) > 1:
        cause = f"cannot tell whether {others[0]!r} and {others[1]!r} are both dead; {advice}"
        raise _Unclear(lines[others[1]], cause)
    if not dead and not set(live) <= set(LIVE_SYMBOLS):
        raise _Unclear(lines[live[0]], f"cannot tell whether {live[0]!r} is alive; {advice}")
    if not live and dead and dead[0] not in ".0":
        raise _Unclear(lines[dead[0]], f"the picture has only {dead[0]!r}, and no live cells")
