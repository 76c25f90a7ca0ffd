"""Patterns from files, text and zips."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, NamedTuple, Self

from life_engine.errors import MemoryBudgetError, PatternError
from life_engine.files.common import holds, naming, present_allowance
from life_engine.formats.allowance import TooLarge
from life_engine.formats.draft import Draft
from life_engine.formats.gauge import Gauge
from life_engine.formats.reading import read_draft
from life_engine.formats.surroundings import mentioned_rule
from life_engine.formats.symbols import state_refusal
from life_engine.formats.unpacking import Zip
from life_engine.geometry import Rect
from life_engine.notes import Anchor
from life_engine.pattern import Pattern
from life_engine.progress import portion
from life_engine.rules import Rule, spelled_rule
from life_engine.store import keeping_undo
from life_engine.store.assembly import Assembler
from life_engine.store.store import store

# A file that takes up to this much of the heap may push out old undo entries, as an edit would.
# A larger one might cost them all, and still not fit beside the patterns that are open.
_MODEST_SHARE = 1 / 2

# Opens a file for a draft, and gives its stream and size.
_Opener = Callable[[Draft], AbstractContextManager[tuple[IO[bytes], int]]]


class Loaded(NamedTuple):
    """A pattern, and what reading it showed.

    `notices` are sentences for the user. `lossy` says that the file holds something that the
    pattern does not, which saving over it would destroy. `names_rule` says that the rule was
    stated, not assumed. `frame` is the rectangle that an RLE header claims, if it holds the cells.
    """

    pattern: Pattern
    format: str
    notices: tuple[str, ...]
    lossy: bool
    names_rule: bool = False
    frame: Rect | None = None


class Description(NamedTuple):
    """What a file says of itself. `rule` is as the file spells it, unchecked, or empty."""

    format: str
    name: str
    author: str
    comments: tuple[str, ...]
    rule: str


def parse(text: str) -> Pattern:
    """The pattern in a text of any format."""
    if not isinstance(text, str):
        raise TypeError("parse takes text; use load for a path, and read for bytes")
    return read(text.encode(errors="replace")).pattern


def load(path: str | os.PathLike[str]) -> Pattern:
    """The pattern in a file of any format."""
    return read(path).pattern


def read(source: str | os.PathLike[str] | bytes, *, sources: Iterable[str] = ()) -> Loaded:
    """Load a file, given its path or its contents, and say what was found in it.

    `sources` are texts of rule files, which are tried after those that come with the pattern.
    """
    with nullcontext() if isinstance(source, bytes) else naming(source):
        return _load(lambda _: _opened(source), _folders(source), tuple(filter(None, sources)))


def describe(source: str | os.PathLike[str] | bytes) -> Description:
    """A file's notes and rule, without reading its cells or looking for the rule."""
    with nullcontext() if isinstance(source, bytes) else naming(source):
        return _describe(lambda _: _opened(source))


class Archive:
    """An open zip of patterns, which are read with the rule files in it. Use it in a `with`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        with naming(path), ExitStack() as stack:
            self._zip = Zip(stack.enter_context(_opened(path))[0])
            self._open_files = stack.pop_all()
        self.names = tuple(self._zip.patterns)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open_files.close()

    def read(self, name: str) -> Loaded:
        with naming(self._path), naming(name):
            return _load(self._opener(name), _folders(self._path))

    def describe(self, name: str) -> Description:
        with naming(self._path), naming(name):
            return _describe(self._opener(name))

    def _opener(self, name: str) -> _Opener:
        return lambda draft: nullcontext(self._zip.open(name, draft))


class _DoesNotFit(TooLarge, MemoryBudgetError):
    """A file's cells are more than the memory budget has room for."""


def _folders(source: str | os.PathLike[str] | bytes) -> list[Path]:
    return [] if isinstance(source, bytes) else [Path(source).parent]


@contextmanager
def _opened(source: str | os.PathLike[str] | bytes) -> Iterator[tuple[IO[bytes], int]]:
    """A stream, and its size if that is known."""
    if isinstance(source, bytes):
        yield io.BufferedReader(io.BytesIO(source)), len(source)
        return
    # Windows would say only that permission is denied.
    if Path(source).is_dir():
        raise PatternError("this is a folder (a directory), not a pattern file")
    with Path(source).open("rb") as stream:
        yield stream, os.fstat(stream.fileno()).st_size if stream.seekable() else 0


def _describe(opener: _Opener) -> Description:
    draft = Draft(present_allowance(), None)
    with opener(draft) as (stream, size):
        read_draft(stream, size, draft)
    name, author, comments = draft.notes.name, draft.notes.author, draft.notes.comments
    return Description(draft.format, name, author, tuple(comments), draft.spelling)


def _load(opener: _Opener, folders: list[Path], sources: tuple[str, ...] = ()) -> Loaded:
    """A file's size in the heap shows only as it is read, and no work is lost to find it out."""
    try:
        with keeping_undo():
            return _assemble(opener, folders, sources)
    except MemoryBudgetError as error:
        cause = str(error)
    with portion(1, 1), suppress(MemoryBudgetError):
        if _is_modest(opener, folders, sources):
            return _assemble(opener, folders, sources)
    raise _DoesNotFit(f"too large: {cause}")


def _is_modest(opener: _Opener, folders: list[Path], sources: tuple[str, ...]) -> bool:
    allowance = present_allowance()
    gauge = Gauge(int(allowance.total_bytes * _MODEST_SHARE))
    draft = Draft(allowance, gauge, folders, sources)
    with suppress(TooLarge), opener(draft) as (stream, size):
        if size:  # A pipe cannot be read again.
            read_draft(stream, size, draft)
            return True
    return False


def _assemble(opener: _Opener, folders: list[Path], sources: tuple[str, ...]) -> Loaded:
    assembler = Assembler()
    draft = Draft(present_allowance(), assembler, folders, sources)
    with opener(draft) as (stream, size), store.holding(assembler):
        read_draft(stream, size, draft)
        rule = _rule_of(draft)
    with portion(1, 1):
        pattern = _pattern_of([Pattern((root,)) for root in assembler.planes], rule, draft)
    frame = draft.frame if draft.frame and holds(draft.frame, pattern) else None
    if frame and pattern.anchor:
        pattern = pattern.with_notes(anchor=Anchor(frame, pattern.generation))
    notices = tuple(draft.notices)
    return Loaded(pattern, draft.format, notices, draft.lossy, draft.names_rule, frame)


def _rule_of(draft: Draft) -> Rule:
    rule = draft.find_rule()
    if draft.highest_state >= rule.states:
        raise PatternError(state_refusal(draft.highest_state, rule.states))
    mentioned = "" if draft.spelling else mentioned_rule(draft.notes.comments)
    if draft.has_prose and mentioned and spelled_rule(mentioned) not in (None, rule):
        draft.tell(f"The text mentions {mentioned}, but the pattern has no rule; it runs as Life.")
    for rule_file in draft.rule_files:
        if rule_file.split(maxsplit=2)[:2] != rule.source.split(maxsplit=2)[:2]:
            for line in rule_file.rstrip().split("\n"):  # another rule's, but not to be lost
                draft.notes.add_comment(line)
    return rule


def _pattern_of(planes: list[Pattern], rule: Rule, draft: Draft) -> Pattern:
    pattern = Pattern.from_planes(planes, rule)
    if rule.grid:
        whole = Pattern.from_planes(planes, rule.unbounded())
        if outside := whole.occupied().population - pattern.occupied().population:
            cells = "cell was" if outside == 1 else "cells were"
            draft.lose(f"{outside:,} {cells} outside the bounded grid, and dropped.")
    notes = draft.notes
    return pattern.with_generation(draft.generation).with_notes(
        name=notes.name, author=notes.author, comments=tuple(notes.comments)
    )
