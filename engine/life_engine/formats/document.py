"""What readers make and what writers take."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.geometry import Rect
from life_engine.rules import LIFE, Rule

MAX_COMMENT_LINES = 200_000
# Golly takes the rest of a line much longer than this for cells.
MAX_COMMENT_LENGTH = 2_000

_LABELLED = re.compile(r"\s*(name|author):\s*(.+)", re.IGNORECASE)
_FORUM_MARKUP = re.compile(r"```\w*|`|\[/?code\]", re.IGNORECASE)
_CONTROLS = {code: " " for code in range(32) if chr(code) not in "\t\n"} | {ord("\r"): "\n"}


@dataclass
class Document:
    """A file's contents. Its cells are the union of `trees`: one for each side of the seam."""

    format: str = ""
    trees: list[FlatTree] = field(default_factory=list)
    rule: Rule = LIFE
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    lossy: bool = False

    def lose(self, notice: str) -> None:
        """Tell the user that something in the file is not in the pattern."""
        self.notices.append(notice)
        self.lossy = True

    def add_note(self, line: str) -> None:
        """Keep a line of free text, less its mark: `!`, `#`, or `#` and a letter."""
        line = line.strip()
        if not line or _FORUM_MARKUP.fullmatch(line):
            return
        if len(self.comments) == MAX_COMMENT_LINES:
            raise PatternError(f"more than {MAX_COMMENT_LINES:,} lines of comments")
        mark = re.match(r"(#[CcDNO](?=\s|$)|[#!]|)\s?", line)
        assert mark
        tag, text = mark[1], line[mark.end() :]
        if tag in ("!", "#D") and (labelled := _LABELLED.fullmatch(text)):
            if not getattr(self, labelled[1].lower()):
                setattr(self, labelled[1].lower(), labelled[2])
                return
        elif tag == "#N" and not (self.name and text):
            self.name = self.name or text.strip()
            return
        elif tag == "#O" and not self.author:
            self.author = text.strip()
            return
        self.comments.append(text)
        # Bytes that are not UTF-8 were replaced in reading.
        self.lossy |= "\N{REPLACEMENT CHARACTER}" in text


class Source(NamedTuple):
    """A pattern to write. `bounds` is where it is on the field.

    Formats that go row by row get a `tree` in which it starts at `corner` and crosses no seam.
    """

    tree: FlatTree
    corner: tuple[int, int]
    bounds: Rect
    rule: Rule
    generation: int
    population: int
    name: str
    author: str
    comments: tuple[str, ...]

    def notes(self, name_mark: str, author_mark: str, comment_mark: str) -> bytes:
        """The notes as marked lines, so that no text in them can be taken for cells."""
        marked = [(name_mark, self.name), (author_mark, self.author)]
        marked = [(mark, text) for mark, text in marked if text]
        marked += [(comment_mark, comment) for comment in self.comments]
        lines = ((mark + line).rstrip() + "\n" for mark, text in marked for line in _lines(text))
        return "".join(lines).encode(errors="replace")


def _lines(text: str) -> Iterator[str]:
    for line in text.replace("\r\n", "\n").translate(_CONTROLS).split("\n"):
        for start in range(0, len(line) or 1, MAX_COMMENT_LENGTH):
            yield line[start : start + MAX_COMMENT_LENGTH]
