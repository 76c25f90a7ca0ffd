"""A window on a stream of text, and the lines that come before its cells."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

import numpy as np

from life_engine.errors import PatternError
from life_engine.formats.allowance import LINE_BYTES, Allowance, too_large
from life_engine.progress import report

CHUNK_BYTES = 1 << 18
# How far a line is looked at to learn what it is. Lines of cells may be any length.
GLANCE_BYTES = 4096
INTEGER = r"[+-]?[0-9]{1,4000}+"
# One word, or counts with blanks among them. Other text after the tag is a comment.
RULE_TAG = re.compile(r"#[rR]\s++(\S++|[BbSs0-9 ]++/[BbSs0-9 ]++(:.*)?)$")
COMMENT_MARK = re.compile(r"\s*+(?:[#!]|\[\[\s*+[A-Za-z])")

_DOS_END_MARK = "\x1a"
_BLANK = rb"(?:\s++|\xc2\xa0)*+"
_BLANKS = re.compile(_BLANK)
_COMMENTS = re.compile(rb"(?:%s(?:[#!]|\[\[ *+[A-Za-z]).*+\n)*+%s" % (_BLANK, _BLANK))


class Line(NamedTuple):
    start: int
    end: int
    text: str


class Text:
    """UTF-8 bytes in which every line, the last included, ends in LF.

    Offsets count from the start of `data`. It grows as lines are asked for, and offsets stay
    valid until `slide`. `progress` gives the fraction of the stream that has been read, if known.
    """

    def __init__(
        self, stream: IO[bytes], allowance: Allowance, progress: Callable[[], float | None]
    ) -> None:
        self.allowance = allowance
        self.most_bytes = allowance.total_bytes
        self.has_end = False
        self._chunks = _chunks(stream)
        self._progress = progress
        self._bytes_read = self._lines_before = 0
        self._fractions = 0.0, 0.0  # of the stream, at the two ends of the window
        self._reported = 0.0
        self._hold(b"")
        self.extend()

    def __len__(self) -> int:
        return len(self.data)

    def _hold(self, data: bytes) -> None:
        self.data = data
        self._counted = 0, 0
        self.array = np.frombuffer(data, np.uint8)

    def extend(self) -> bool:
        """About double the window, unless it has the end of the text."""
        if self.has_end:
            return False
        room = self.allowance.window_bytes - len(self)
        if room <= 0:
            what = "a line, or the text round its cells, takes"
            raise too_large(what, self.allowance.window_bytes)
        pieces, goal = [self.data], self._bytes_read + min(max(len(self), CHUNK_BYTES), room)
        for chunk in self._chunks:
            report()
            pieces.append(chunk)
            self._bytes_read += len(chunk)
            if self._bytes_read > self.most_bytes:
                raise too_large("its text takes", self.most_bytes)
            if self._bytes_read >= goal:
                break
        else:
            pieces.append(b"\n")
            self.has_end = True
        self._hold(b"".join(pieces))
        self._fractions = self._fractions[0], 1.0 if self.has_end else self._progress() or 0.0
        return True

    def slide(self, at: int) -> int:
        """Forget what lies before `at`, but for one byte, and read on. Returns the new `at`."""
        cut = max(at - 1, 0)
        self._lines_before += int(np.count_nonzero(self.array[:cut] == ord("\n")))
        self._fractions = self._reported, self._fractions[1]
        self._hold(self.data[cut:])
        self.extend()
        return at - cut

    def rest(self, start: int = 0) -> str:
        """All the text from `start` on."""
        while self.extend():
            pass
        return self.data[start:].decode(errors="replace")

    def remaining_lines(self, start: int) -> list[str]:
        rest = self.rest(start)
        self.allowance.check(LINE_BYTES * rest.count("\n"))
        return rest.split("\n")

    def rewrite(self, content: str, skipped_lines: int = 0) -> None:
        """Take other text in place of the whole."""
        self._hold(content.encode() + b"\n")
        self._lines_before += skipped_lines

    def report(self, at: int) -> None:
        start, end = self._fractions
        self._reported = max(self._reported, start + (end - start) * at / len(self))
        report(self._reported if end else None)

    def _skip(self, skipped: re.Pattern[bytes], at: int) -> int:
        """Where a match ends, with enough text after it to see what comes next."""
        while True:
            match = skipped.match(self.data, at)
            assert match
            if len(self) - (at := match.end()) > GLANCE_BYTES or not self.extend():
                return at

    def skip_blanks(self, at: int) -> int:
        return self._skip(_BLANKS, at)

    def skip_comments(self) -> int:
        """Where the first line starts that is neither blank nor marked as a comment."""
        at = self._skip(_COMMENTS, 0)
        while self.data.startswith((b"#", b"!"), at):  # a line that goes on past the window
            at = self._skip(_COMMENTS, self.line(at).end)
        return at

    def line(self, at: int) -> Line:
        """From `at` to the end of its line."""
        while not (end := self.data.find(b"\n", at) + 1) and self.extend():
            pass
        return Line(at, end or len(self), self.data[at:end].decode(errors="replace").strip())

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

    def line_number(self, at: int) -> int:
        # Counting on from the last answer keeps a text of many tags linear.
        start, lines = self._counted if self._counted[0] <= at else (0, 0)
        self._counted = at, lines + self.data.count(b"\n", start, at)
        return self._lines_before + self._counted[1] + 1

    def error(self, at: int, cause: str) -> PatternError:
        return PatternError(f"line {self.line_number(at)}: {cause}")

    def error_in_line(self, index: int, cause: str) -> PatternError:
        return PatternError(f"line {self._lines_before + index + 1}: {cause}")


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """CR CR LF, which Windows makes of CR LF in text mode, is one line end like the others."""
    unfinished = ""
    for chunk in codecs.iterdecode(
        iter(lambda: stream.read(CHUNK_BYTES), b""), "utf-8-sig", "replace"
    ):
        chunk, end_mark, _ = (unfinished + chunk).partition(_DOS_END_MARK)
        if "\0" in chunk:
            raise PatternError("binary data or UTF-16 text, not a pattern; text must be UTF-8")
        unfinished = "\r" * (chunk.endswith("\r") + chunk.endswith("\r\r"))
        if "\r" in chunk:
            chunk = chunk.removesuffix(unfinished).replace("\r\r\n", "\n").replace("\r\n", "\n")
            chunk = chunk.replace("\r", "\n")
        yield chunk.encode()
        if end_mark:
            return


def integer_pair(text: str) -> tuple[int, int] | None:
    match = re.fullmatch(rf"\s*+({INTEGER})[\s,]++({INTEGER})\s*+", text)
    return (int(match[1]), int(match[2])) if match else None
