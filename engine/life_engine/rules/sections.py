"""A rule file's text, divided into its sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from life_engine.errors import PatternError
from life_engine.progress import report

MAX_FILE_BYTES = 32 * 2**20

_HEADING = re.compile(r"^[ \t]*+@", re.MULTILINE)
_WANTED = re.compile(r"^[ \t]*+(@(?:TABLE|TREE|COLORS|NAMES))\b", re.MULTILINE)


class RuleLine(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> PatternError:
        return PatternError(f"line {self.number}: {cause}")

    def integer(self, word: str, what: str, least: int, most: int) -> int:
        if word.isascii() and word.isdigit() and len(word) < 12 and least <= int(word) <= most:
            return int(word)
        raise self.error(f"{what} must be from {least} to {most:,}, not {quoted(word)}")


class Section(NamedTuple):
    """`body` starts with the rest of the heading's line."""

    heading: RuleLine
    body: str

    def lines(self, comments: bool = False) -> Iterator[RuleLine]:
        """The lines after the heading that are not blank, and unless asked, without comments."""
        for number, line in enumerate(self.body.split("\n")[1:], self.heading.number + 1):
            if number % 256 == 0:
                report()
            if text := (line if comments else line.partition("#")[0]).strip():
                yield RuleLine(number, text)


def check_length(length: int, label: str) -> None:
    if length > MAX_FILE_BYTES:
        raise PatternError(f"{label} is larger than {MAX_FILE_BYTES >> 20} MB")


def quoted(word: str) -> str:
    """A user's word, fit for a message of one line."""
    return repr(word if len(word) <= 40 else word[:40] + "...")


def tidied(text: str) -> str:
    """Fit to be carried in a pattern's file, which a DOS end mark would cut short."""
    text = text.partition("\x1a")[0].replace("\0", " ").encode(errors="replace").decode()
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def declared_name(text: str) -> str:
    match = re.match(r"[\s\ufeff]*+@RULE[ \t]++(\S{1,400})", text)
    return match[1] if match else ""


def sections_of(text: str) -> dict[str, Section]:
    """The first section of each kind that means something here, in the order of the file."""
    sections: dict[str, Section] = {}
    for heading in _WANTED.finditer(text):
        if heading[1] not in sections:
            following = _HEADING.search(text, heading.end())
            body = text[heading.end() : following.start() if following else None]
            number = text.count("\n", 0, heading.start()) + 1
            sections[heading[1]] = Section(RuleLine(number, heading[1]), body)
    return sections
