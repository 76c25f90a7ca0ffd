"""What people draw round a picture's cells: brackets, ruled lines, and numbers along its edges."""

import re
from string import ascii_lowercase

from life_engine.formats.text import COMMENT_MARK

Rows = dict[int, str]  # by the index of their line

BOX_DRAWING = str.maketrans("─━═│┃║┌┐└┘├┤┬┴┼╔╗╚╝", "---|||+++++++++++++")

_ROW_BREAK = re.compile(r"""[\])}][\s,]*+[\[({]|(?<=[^\d\s,"']{2})["'],\s*+["']""")
_MATRIX = re.compile(r"\s*+\[(?:[01][ ,]*+){2,}+(?:;\s*+(?:[01][ ,]*+){2,}+)++\];?\s*+")
_BOXES = re.compile(r"\s*+(?:\[.\] ?){2,}+\s*+")
_BRACKETS = dict.fromkeys(map(ord, "[](){}\"'"))
_RULED_LINE = re.compile(r"(?=.*?[-=]{2})[-=+|: ]++")
_ROW_NUMBER = re.compile(r"\s*+([0-9]{1,4}+)(?:[,;\t|]|:? |:)")
# Fewer numbers than this could be cells, since they are all 0 or 1.
_FEWEST_NUMBERS = 3


def unbracketed(line: str) -> list[str]:
    """The rows of a list of lists, as a programming language prints it."""
    if COMMENT_MARK.match(line) or not re.match(r"""\s*+[\[\](){}"']""", line):
        return [line]
    if _BOXES.fullmatch(line):
        return ["".join(re.findall(r"\[(.)\]", line))]
    line = line.partition("dtype=")[0]
    parts = line.split(";") if _MATRIX.fullmatch(line) else _ROW_BREAK.split(line)
    rows = (row.translate(_BRACKETS).strip(" \t,;") for row in parts)
    return [row for row in rows if row]


def without_lines(rows: Rows) -> Rows:
    """Without ruled lines and a box's sides. Dashes stay if they may be the dead cells."""
    inner = {at: row for at, row in rows.items() if not _RULED_LINE.fullmatch(row)}
    symbols = set().union(*inner.values())
    if symbols & set("-=+") or not symbols & set(".0|"):
        return rows
    if all(re.fullmatch(r"\|.*\|", row.strip()) for row in inner.values()):
        return {at: row.strip()[1:-1] for at, row in inner.items()}
    return inner


def without_numbers(rows: Rows) -> Rows:
    """Without the numbers or letters above the columns, and the numbers before the rows."""
    (_, first), *rest = rows.items()
    if len(rest) > 1 and _counts_columns(re.sub(r"[\s,;|]", "", first).lower()):
        rows = dict(rest)
    labels = [label for row in rows.values() if (label := _ROW_NUMBER.match(row))]
    if not _FEWEST_NUMBERS <= len(labels) == len(rows):
        return rows
    numbers = [int(label[1]) for label in labels]
    if numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return rows
    return {at: label.string[label.end() :] for at, label in zip(rows, labels, strict=True)}


def _counts_columns(symbols: str) -> bool:
    if len(symbols) < _FEWEST_NUMBERS or not symbols.startswith(("012", "123", "abc")):
        return False
    if symbols[0] == "a":
        return ascii_lowercase.startswith(symbols)
    numbers = range(int(symbols[0]), len(symbols) + 1)
    spellings = "".join(map(str, numbers)), "".join(str(number % 10) for number in numbers)
    return any(each.startswith(symbols) for each in spellings)
