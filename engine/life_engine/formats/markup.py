"""Undoing what forums, mail, chats, wikis and source code do to the text of a pattern."""

import re
from itertools import groupby

from life_engine.formats.text import COMMENT_MARK
from life_engine.progress import report

FENCE = "\0"  # a line that stands where markup was; no text has this character
RULE_FILE_MARK = "@RULE"
SIZES = r"x\s*+=\s*+-?[0-9]++[\s,;]*+(?:y\s*+=\s*+-?[0-9]++|$)"

_SPEAKER = r"(?:\[?[0-9:]{4,8}+\]? )?<(?!(?:p|pre|code|div|nowiki|br)>)[@+]?[\w-]{3,30}+>(?= )"
_QUOTING = re.compile(rf"(?:\s*+(?:[A-Z]{{0,3}}+>|&gt;|//|{_SPEAKER}))++ ?")
# In a comment or a rule file, all other markup is taken to be part of it.
_CLOSING = r"\[/(?:code|quote)\]|</(?:pre|code|nowiki)>"
_CLOSING_MARKUP = re.compile(_CLOSING + r"|^\s*+```\s*+$", re.IGNORECASE)
_MARKUP = re.compile(
    _CLOSING + r"|\[(?:code|quote)(?:=[^\]]{0,200}+)?\]|<(?:p|pre|code|nowiki)\b[^<>]{0,200}+>"
    r"|</p>|^\s*+(?:```++|~~~)(?:[a-z]{1,12}+\s*+$)?|`++|^-- $|^code: select all"
    r"|\{\{[a-z][^|{}]{0,40}+\|?|\}\}|\|\s*+rle\s*+=|^\s*+\|(?=\s*+\w++\s*+=)|(?<=!)\|"
    r"|^\s*+\w++\s*+=\s*+(?=[\[{][\s\[({\"']*+[-0-9.])",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)

_AS_TYPED = {
    "\\$": "$",
    "\\*": "*",
    "&nbsp;": " ",
    "\N{HORIZONTAL ELLIPSIS}": "...",
    "\N{MINUS SIGN}": "-",
    "\N{ZERO WIDTH SPACE}": "",
    "\N{SOFT HYPHEN}": "",
}
_ALTERED = re.compile("|".join(map(re.escape, _AS_TYPED)))
_EMPHASISED_HEADER = re.compile(r"^\s*+(?:\*\*|\[b\])(x ?=.{0,500})(?:\*\*|\[/b\])\s*+$")
# A phone begins a message with a capital.
_CAPITAL = re.compile(r"^[BO](?=[0-9$]*+[bo][0-9bo]*+\$)")
_TRUTH_ROW = re.compile(r"[\s\[({]*+(?:(?:true|false)\b[\s,;\[\](){}]*+){2,}+", re.IGNORECASE)
# Where source code goes on with a string of RLE on its next line.
_STRING_SEAM = re.compile(
    r"""(?<=[0-9bo$])["'][ +\\]*+\n[ \t+]*+["'](?=[0-9bo]*+[$!]|[0-9]*+[bo][0-9])"""
)


def plain_lines(content: str) -> tuple[list[str], list[int]]:
    """The lines, with a fence wherever markup was, and the index of each in the content.

    A run of blank lines is kept as one line, which holds their line ends.
    """
    lines: list[str] = []
    numbers: list[int] = []
    in_rule_file, number = False, 0
    for words, run in groupby(_STRING_SEAM.sub("\n", content).split("\n"), str.strip):
        for line in run if words else ["\n".join(run)]:
            report()
            pieces = _pieces(line, in_rule_file) if words else [line]
            for piece in pieces:
                in_rule_file = piece != FENCE and (in_rule_file or piece.startswith(RULE_FILE_MARK))
            lines += pieces
            numbers += [number] * len(pieces)
            number += 1 + line.count("\n")
    return lines, numbers


def _pieces(line: str, in_rule_file: bool) -> list[str]:
    if quoting := _QUOTING.match(line):
        line = line[quoting.end() :]
    if _TRUTH_ROW.fullmatch(line):
        line = line.lower().replace("true", "1").replace("false", "0")
    is_verbatim = in_rule_file or COMMENT_MARK.match(line)
    if not is_verbatim:
        line = _as_typed(line)
    first, *others = (_CLOSING_MARKUP if is_verbatim else _MARKUP).split(line)
    if not others and (is_verbatim or not _LINE_BREAK.search(line)):
        return [line]
    parts = [first, *(part for other in others for part in (FENCE, other))]
    pieces = (piece for part in parts for piece in _LINE_BREAK.split(part))
    return [piece for piece in pieces if piece.strip()]


def _as_typed(line: str) -> str:
    line = _ALTERED.sub(lambda found: _AS_TYPED[found[0]], line)
    if "\\n" in line and re.search(SIZES, line):  # a whole file in a string
        line = line.replace("\\r", "").replace("\\n", "<br>")
    if header := _EMPHASISED_HEADER.match(line):
        return header[1]
    return line[0].lower() + line[1:] if _CAPITAL.match(line) else line
