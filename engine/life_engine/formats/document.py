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
TOO_MANY_COMMENTS = f"more than {MAX_COMMENT_LINES:,} lines of comments"
# Golly takes the rest of a line much longer than this for cells.
MAX_COMMENT_LENGTH = 2_000
MAX_NAME_LENGTH = 100_000

_MOST_TRIMMED = 80
_MARK = re.compile(r"(#[CcDNO](?=\s|$)|[#!]|)\s?")
_LABELS = {"#N": "name", "#O": "author"}
_LABELLED = re.compile(r"\s*(name|author):\s?(.+)", re.IGNORECASE)
_FORUM_MARKUP = re.compile(r"```\w*|`|\[/?code\]", re.IGNORECASE)
_CONTROLS = {code: " " for code in range(32) if chr(code) not in "\t\n"} | {ord("\r"): "\n"}


@dataclass
class Document:
    """A file's contents. Its cells are the union of `trees`: one for each side of the seam."""

    format: str = ""
    trees: list[FlatTree] = field(default_factory=list)
    rule: Rule = LIFE
    names_rule: bool = False
    frame: Rect | None = None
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
        mark = _MARK.match(line)
        assert mark
        tag, text = mark[1], line[mark.end() :]
        # Bytes that are not UTF-8 were replaced in reading.
        self.lossy |= "\N{REPLACEMENT CHARACTER}" in text
        label, value = _LABELS.get(tag), text
        if tag in ("!", "#D") and (labelled := _LABELLED.fullmatch(text)):
            label, value = labelled[1].lower(), labelled[2]
        if label and (joined := _continued(getattr(self, label), value)) is not None:
            setattr(self, label, joined)
        elif len(self.comments) < MAX_COMMENT_LINES:
            self.comments.append(text)
        else:
            raise PatternError(TOO_MANY_COMMENTS)


def _continued(name: str, more: str) -> str | None:
    """A name or author goes on only from a line that was full, but for blanks that were trimmed."""
    if not more:
        return name
    trimmed = -len(name) % MAX_COMMENT_LENGTH
    if trimmed > _MOST_TRIMMED or len(name) >= MAX_NAME_LENGTH:
        return None
    return (name + " " * trimmed + more).strip()


class Source(NamedTuple):
    """A pattern to write. `bounds` is where it is on the field, with any margins.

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
        # A second line of either would be read back as a comment.
        marked = [
            (mark, _printable(text).replace("\n", " ").strip()) for mark, text in marked if text
        ]
        marked += [(comment_mark, comment) for comment in self.comments]
        lines = ((mark + line).rstrip() + "\n" for mark, text in marked for line in _lines(text))
        return "".join(lines).encode(errors="replace")


def _printable(text: str) -> str:
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def _lines(text: str) -> Iterator[str]:
    for line in _printable(text).split("\n"):
        for start in range(0, len(line) or 1, MAX_COMMENT_LENGTH):
            yield line[start : start + MAX_COMMENT_LENGTH]
