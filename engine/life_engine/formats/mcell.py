"""MCell: tagged lines, of which #L holds RLE."""

import re

from life_engine.formats.draft import Draft
from life_engine.formats.stretches import build
from life_engine.formats.symbols import MCELL_PREFIXES, Scanner, run_length_meanings
from life_engine.formats.text import Line, Text
from life_engine.kernels.stretches import FIRST, LAST, NODE, ROW
from life_engine.rules.family import MAX_STATES

# The families whose #RULE is spelled as we spell it. Others need a #GOLLY line.
_GAMES = ("life", "generations", "larger than life")
_CELLS_TAG = re.compile(rb"#L\b")


def read(text: Text, draft: Draft) -> None:
    tags: dict[str, Line] = {}
    cells_at = None
    for line in text.lines(0):
        if _CELLS_TAG.match(text.data, line.start):
            cells_at = line.start
            break
        tag, value = [*line.text.split(maxsplit=1), ""][:2]
        if tag in ("#D", "#C"):
            draft.notes.add(line.text)
        else:
            tags.setdefault(tag.upper(), line._replace(text=value))
    _read_rule(text, tags, draft)
    if cells_at is None or not draft.builder:
        return
    rule = draft.find_rule()

    # A line's tag could come between a prefix and its letter, so the cells are joined first.
    lines = text.remaining_lines(cells_at)
    for line_text in lines:
        if line_text.startswith("#D"):
            draft.notes.add(line_text)
    cells = (re.sub(r"^\s*+#(L\b|.*)", "", line_text).strip() for line_text in lines)
    text.rewrite("\n".join(cells), text.data.count(b"\n", 0, cells_at))
    scanner = Scanner(text, 0, run_length_meanings(MAX_STATES, MCELL_PREFIXES), MAX_STATES)
    pieces = []
    for runs in scanner.scan():
        if len(runs):
            text.allowance.spend(runs.nbytes)
            pieces.append(runs)
            # MCell colours the cells of any rule by their age.
            if (coloured := runs[:, NODE] >= rule.states).any():
                runs[coloured, NODE] = 1
                draft.lose("Cells of a colour that the rule has no state for became state 1.")
    if scanner.stopped_at not in ("", "!"):
        raise scanner.refusal()

    x = y = 0
    if (grid := rule.grid) and pieces:
        left = min(int(runs[:, FIRST].min()) for runs in pieces)
        right = max(int(runs[:, LAST].max()) for runs in pieces)
        x = _centred(right - left + 1, grid.width)
        y = _centred(int(pieces[-1][-1, ROW] - pieces[0][0, ROW]) + 1, grid.height)
    build(pieces, x, y, draft, rule.states)


def _centred(extent: int, side: int) -> int:
    """Where Golly starts a pattern of this extent on a board."""
    return (side + 1 - extent) // 2 - side // 2


def _read_rule(text: Text, tags: dict[str, Line], draft: Draft) -> None:
    game = tags.get("#GAME")
    if game and game.text.lower() not in _GAMES and "#GOLLY" not in tags:
        raise text.error(game.start, f"MCell's {game.text[:40]!r} rules are not supported")
    rule, board = tags.get("#GOLLY") or tags.get("#RULE"), tags.get("#BOARD")
    spelling = rule.text if rule else "Life"
    if board and ":" not in spelling:
        wraps = "#WRAP" in tags and tags["#WRAP"].text == "1"
        spelling += (":T" if wraps else ":P") + board.text.lower().replace("x", ",")
    if stated := rule or board:
        draft.name_rule(spelling, text.line_number(stated.start))
