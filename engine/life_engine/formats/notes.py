"""A pattern's name, author and comments, to and from marked lines of text."""

import re
from collections.abc import Iterable, Iterator

from life_engine.errors import PatternError
from life_engine.formats.allowance import LINE_BYTES, Allowance
from life_engine.progress import report

# Golly takes the rest of a line much longer than this for cells.
MAX_LINE_LENGTH = 2_000
MAX_NAME_LENGTH = 100_000

_MOST_TRIMMED = 80
_MARK = re.compile(r"(#[CcDNO](?=[\s\[]|$)|[#!]|)\s?")
_LABELS = {"#N": "name", "#O": "author"}
_LABELLED = re.compile(r"\s*+(name|author):\s?(.+)", re.IGNORECASE)
_CONTROLS = {code: " " for code in range(32) if chr(code) not in "\t\n"} | {ord("\r"): "\n"}


class FileNotes:
    """Free text, which counts against the allowance in reading and in writing alike."""

    def __init__(
        self, allowance: Allowance, name: str = "", author: str = "", comments: Iterable[str] = ()
    ) -> None:
        self.name, self.author, self.comments = name, author, list(comments)
        self.is_garbled = False
        self._allowance = allowance
        self._bytes = 0

    def add(self, line: str) -> None:
        """Keep a line of free text, less its mark: `!`, `#`, or `#` and a letter."""
        line = line.strip()
        if not line:
            return
        mark = _MARK.match(line)
        assert mark
        tag, text = mark[1], line[mark.end() :]
        # Bytes that are not UTF-8 were replaced in reading.
        self.is_garbled |= "\N{REPLACEMENT CHARACTER}" in text
        label, value = _LABELS.get(tag), text
        if tag in ("!", "#D") and (labelled := _LABELLED.fullmatch(text)):
            label, value = labelled[1].lower(), labelled[2]
        if label and (joined := _continued(getattr(self, label), value)) is not None:
            self._count(value)
            setattr(self, label, joined)
        else:
            self.add_comment(text)

    def add_comment(self, text: str) -> None:
        self._count(text)
        self.comments.append(text)

    def _count(self, text: str) -> None:
        # A long line counts for as many as it may be broken into.
        lines = 1 + 2 * len(text) // (MAX_LINE_LENGTH + 1) * (len(text) > MAX_LINE_LENGTH)
        self._bytes += len(text) * (1 if text.isascii() else 4) + lines * LINE_BYTES
        if self._bytes > self._allowance.note_bytes:
            megabytes = self._allowance.note_bytes >> 20
            raise PatternError(
                f"the comments take more than the {megabytes:,} MB that the memory budget allows"
            )

    def marked(self, name_mark: str, author_mark: str, comment_mark: str) -> bytes:
        """The notes as marked lines, so that no text in them can be taken for cells."""
        written = bytearray()
        for mark, text in self._lines(name_mark, author_mark, comment_mark):
            report()
            self._count(text)
            written += f"{mark}{text}".rstrip().encode(errors="replace") + b"\n"
        return bytes(written)

    def _lines(self, name_mark: str, author_mark: str, mark: str) -> Iterator[tuple[str, str]]:
        for label_mark, label in ((name_mark, self.name), (author_mark, self.author)):
            # A second line of either would be read back as a comment.
            text = _printable(label).replace("\n", " ").strip()
            for start in range(0, len(text), MAX_LINE_LENGTH):
                yield label_mark, text[start : start + MAX_LINE_LENGTH]
        for comment in self.comments:
            for line in _printable(comment).split("\n"):
                yield from ((mark, piece) for piece in _broken(line))


def _continued(name: str, more: str) -> str | None:
    """A name or author goes on only from a line that was full, but for blanks that were trimmed."""
    if not more:
        return name
    trimmed = -len(name) % MAX_LINE_LENGTH
    if trimmed > _MOST_TRIMMED or len(name) >= MAX_NAME_LENGTH:
        return None
    return (name + " " * trimmed + more).strip()


def _printable(text: str) -> str:
    return text if text.isprintable() else text.replace("\r\n", "\n").translate(_CONTROLS)


def _broken(line: str) -> Iterator[str]:
    """Pieces that end between words where they can, which keeps a viewer's script working."""
    start = 0
    while len(line) > (end := start + MAX_LINE_LENGTH):
        blank = line.rfind(" ", end - MAX_LINE_LENGTH // 4, end)
        yield line[start : end if blank < 0 else blank]
        start = end if blank < 0 else blank + 1
    yield line[start:]
