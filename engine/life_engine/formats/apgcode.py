"""Catagolue's names for small objects, which spell out their cells: the glider is xq4_153."""

import re
from array import array

import numpy as np

from life_engine.formats.draft import Draft
from life_engine.formats.stretches import build, make_runs
from life_engine.formats.text import Text

MAX_LENGTH = 100_000
STRIP_ROWS = 5

CODE = re.compile(r"x[spq][0-9]++_")
WITHOUT_CELLS = re.compile(r"(yl[0-9]++|zz|ov|methuselah|messless|megasized)_\w+")

_EMPTY_COLUMNS = {"w": 2, "x": 3}


def read(text: Text, start: int, draft: Draft) -> None:
    for comment in text.lines(0, start):
        draft.notes.add(comment.text)
    line = text.line(start)
    if len(line.text) > MAX_LENGTH:
        raise text.error(start, f"the apgcode is longer than {MAX_LENGTH:,} characters")
    code, _, rule = line.text.partition("/")
    if rule:
        draft.name_rule(rule, text.line_number(start))
    prefix, _, digits = code.partition("_")
    if not re.fullmatch(r"(y[0-9a-z]|[0-9a-xz])++", digits):
        raise text.error(start, "an apgcode has only digits and small letters after its _")
    if (rest := text.skip_blanks(line.end)) < len(text):
        raise text.error(rest, "more text follows the apgcode; give one code alone")

    cells = array("q")
    x = top = 0
    for token in re.findall(r"y?.", digits):
        if token == "z":
            x, top = 0, top + STRIP_ROWS
        elif token[0] == "y":
            x += 4 + int(token[1], 36)
        elif token in _EMPTY_COLUMNS:
            x += _EMPTY_COLUMNS[token]
        else:
            column = int(token, 32)
            cells.extend((top + row) << 32 | x for row in range(STRIP_ROWS) if column >> row & 1)
            x += 1
    if prefix.startswith("xs") and prefix[2:] != str(len(cells)):
        raise text.error(start, f"the apgcode starts {prefix[:20]}, but holds {len(cells)} cells")
    keys = np.sort(cells)
    build([make_runs(keys >> 32, keys, keys)], 0, 0, draft)
