"""A text file in memory, and the lines that come before its cells."""

import io
import re
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

import numpy as np

from life_engine.errors import PatternError
from life_engine.formats.allowance import Allowance
from life_engine.formats.document import MAX_COMMENT_LINES, TOO_MANY_COMMENTS, Document
from life_engine.progress import report
from life_engine.rules import parse_file_rule

CHUNK_BYTES = 1 << 18
# How far a line is looked at to learn what it is. Lines of cells may be any length.
GLANCE_BYTES = 4096
INTEGER = r"[+-]?[0-9]{1,4000}"
# One word, or counts with blanks among them. Other text after the tag is a comment.
RULE_TAG = re.compile(r"#[rR]\s+(\S+|[BbSs0-9 ]+/[BbSs0-9 ]+(:.*)?)$")

_DOS_END_MARK = "\x1a"
_BLANKS = re.compile(rb"(?:\s++|\xc2\xa0)++")


class Line(NamedTuple):
    start: int
    end: int
    text: str


class Text:
    """UTF-8 bytes in which every line, the last included, ends in LF."""

    def __init__(self, stream: IO[bytes], allowance: Allowance, progress: Callable[[], None]):
        self.allowance = allowance
        self.data = bytearray()
        decoded = io.TextIOWrapper(stream, "utf-8-sig", "replace")
        while chunk := decoded.read(CHUNK_BYTES):
            chunk, end_mark, _ = chunk.partition(_DOS_END_MARK)
            if "\0" in chunk:
                raise PatternError("binary data or UTF-16 text, not a pattern; text must be UTF-8")
            encoded = chunk.encode()
            allowance.spend(len(encoded))
            self.data += encoded
            progress()
            if end_mark:
                break
        decoded.detach()
        self.data += b"\n"
        self.array = np.frombuffer(memoryview(self.data).toreadonly(), np.uint8)

    def __len__(self) -> int:
        return len(self.data)

    def report(self, at: int) -> None:
        report(at / len(self))

    def skip_blanks(self, at: int) -> int:
        while blanks := _BLANKS.match(self.data, at, at + CHUNK_BYTES):
            report()
            at = blanks.end()
        return at

    def count_lines(self) -> int:
        count = 0
        for start in range(0, len(self), CHUNK_BYTES):
            report()
            count += int(np.count_nonzero(self.array[start : start + CHUNK_BYTES] == ord("\n")))
        return count

    def line(self, at: int) -> Line:
        """From `at` to the end of its line."""
        end = self.data.index(b"\n", at) + 1
        return Line(at, end, self.data[at:end].decode(errors="replace").strip())

    def glance(self, at: int) -> str:
        """The start of the line at `at`."""
        start = self.data[at : at + GLANCE_BYTES].partition(b"\n")[0]
        return start.decode(errors="replace").strip()

    def lines(self, start: int, stop: int | None = None) -> Iterator[Line]:
        """The lines that are not blank."""
        while (start := self.skip_blanks(start)) < (len(self) if stop is None else stop):
            report()
            yield (line := self.line(start))
            start = line.end

    def skip_comments(self) -> int:
        """Where the first line starts that is neither blank nor marked as a comment."""
        at = self.skip_blanks(0)
        for _ in range(MAX_COMMENT_LINES):
            if not self.data.startswith((b"#", b"!", b"[["), at):
                return at
            report()
            at = self.skip_blanks(self.line(at).end)
        raise PatternError(TOO_MANY_COMMENTS)

    def error(self, at: int, cause: str) -> PatternError:
        number = self.data.count(b"\n", 0, at) + 1
        return PatternError(f"line {number}: {cause}")

    def read_rule(self, at: int, spelling: str, document: Document) -> int:
        """Set the document's rule, and return the number of states that its cells have."""
        try:
            document.rule, states = parse_file_rule(spelling)
        except PatternError as error:
            raise self.error(at, str(error)) from None
        document.names_rule = True
        return states


def integer_pair(text: str) -> tuple[int, int] | None:
    match = re.fullmatch(rf"\s*({INTEGER})[\s,]+({INTEGER})\s*", text)
    return (int(match[1]), int(match[2])) if match else None
