"""MCell: tagged lines, of which #L holds RLE."""

import re

from life_engine.formats.document import Document
from life_engine.formats.stretches import build_trees
from life_engine.formats.symbols import Scanner, run_length_meanings
from life_engine.formats.text import Line, Text
from life_engine.kernels.stretches import FIRST, LAST, ROW

# Only these families write their rules as survival/birth; "Generations" may have two states.
_GAMES = ("life", "generations")
_CELLS_TAG = re.compile(r"#L\b")


def read(text: Text, document: Document) -> None:
    tags: dict[str, Line] = {}
    cells_at = len(text)
    for line in text.lines(0):
        if _CELLS_TAG.match(line.text):
            cells_at = line.start
            break
        tag, value = [*line.text.split(maxsplit=1), ""][:2]
        if tag == "#D":
            document.add_note(line.text)
        else:
            tags[tag.upper()] = line._replace(text=value)
    states = _read_rule(text, tags, document)

    scanner = Scanner(text, cells_at, run_length_meanings(states), states)
    pieces = []
    while scanner.stopped_at == "#":
        line = text.line(scanner.at)
        scanner.at = line.start + 2 if _CELLS_TAG.match(line.text) else line.end
        if line.text.startswith("#D"):
            document.add_note(line.text)
        for runs in scanner.scan():
            if len(runs):
                text.allowance.spend(runs.nbytes + 256)
                pieces.append(runs)
    if scanner.stopped_at not in ("", "!"):
        raise scanner.refusal()
    scanner.tell_of_markers(document)

    x = y = 0
    if (grid := document.rule.grid) and pieces:
        left = min(int(runs[:, FIRST].min()) for runs in pieces)
        right = max(int(runs[:, LAST].max()) for runs in pieces)
        x = _centred(right - left + 1, grid.width)
        y = _centred(int(pieces[-1][-1, ROW] - pieces[0][0, ROW]) + 1, grid.height)
    document.trees = build_trees(pieces, x, y, text.allowance)


def _centred(extent: int, side: int) -> int:
    """Where Golly starts a pattern of this extent on a board."""
    return (side + 1 - extent) // 2 - side // 2


def _read_rule(text: Text, tags: dict[str, Line], document: Document) -> int:
    game = tags.get("#GAME")
    if game and game.text.lower() not in _GAMES and "#GOLLY" not in tags:
        raise text.error(game.start, f"MCell's {game.text[:40]!r} rules are not supported")
    rule = tags.get("#GOLLY") or tags.get("#RULE") or Line(0, 0, "Life")
    spelling = rule.text
    if (board := tags.get("#BOARD")) and ":" not in spelling:
        wraps = "#WRAP" in tags and tags["#WRAP"].text == "1"
        spelling += (":T" if wraps else ":P") + board.text.lower().replace("x", ",")
    states = text.read_rule(rule.start, spelling, document)
    document.names_rule = bool(tags.keys() & {"#GOLLY", "#RULE", "#BOARD"})
    return states
