"""Patterns to and from files and text."""

import gzip
import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, NamedTuple, Self

from life_engine.atomic import replacing
from life_engine.errors import MemoryBudgetError, PatternError
from life_engine.formats import lif, macrocell_writing, plaintext, rle
from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.draft import Draft
from life_engine.formats.export import Export
from life_engine.formats.gauge import Gauge
from life_engine.formats.notes import FileNotes
from life_engine.formats.reading import read_draft
from life_engine.formats.surroundings import mentioned_rule
from life_engine.formats.symbols import state_refusal
from life_engine.formats.unpacking import Zip
from life_engine.geometry import FIELD_SIDE, Rect, to_tree
from life_engine.lifeviewer import comments_for
from life_engine.pattern import Anchor, Pattern, checked_rect
from life_engine.progress import portion
from life_engine.rules import LIFE, Rule, spelled_rule, unmistakable
from life_engine.store import keeping_undo, memory_usage
from life_engine.store.assembly import Assembler
from life_engine.store.store import store

# Level 4 packs pattern text nearly as well as the usual 6, in a fraction of the time.
_GZIP_LEVEL = 4
_EASY_FOR_RLE = 10**7
# A file that takes up to this much may push out old undo entries, as an edit of its size would.
_SMALL_SHARE_OF_BUDGET = 1 / 16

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


class SaveFormat(NamedTuple):
    """A format that can be written. `whole` ones keep the rule, position and generation."""

    title: str
    suffixes: tuple[str, ...]
    whole: bool
    write: Callable[[Export, int, Allowance], Iterator[bytes]]


SAVE_FORMATS = {
    "rle": SaveFormat("RLE", (".rle",), True, rle.write),
    "macrocell": SaveFormat("macrocell", (".mc",), True, macrocell_writing.write),
    "plaintext": SaveFormat("plaintext", (".cells",), False, plaintext.write),
    "life106": SaveFormat("Life 1.06", (".lif", ".life"), False, lif.write_cells),
}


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
    with nullcontext() if isinstance(source, bytes) else _naming(source):
        return _load(lambda _: _opened(source), _folders(source), tuple(filter(None, sources)))


def describe(source: str | os.PathLike[str] | bytes) -> Description:
    """A file's notes and rule, without reading its cells or looking for the rule."""
    with nullcontext() if isinstance(source, bytes) else _naming(source):
        return _describe(lambda _: _opened(source))


class Archive:
    """An open zip of patterns, which are read with the rule files in it. Use it in a `with`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        with _naming(path), ExitStack() as stack:
            self._zip = Zip(stack.enter_context(_opened(path))[0])
            self._open_files = stack.pop_all()
        self.names = tuple(self._zip.patterns)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open_files.close()

    def read(self, name: str) -> Loaded:
        with _naming(self._path), _naming(name):
            return _load(self._opener(name), _folders(self._path))

    def describe(self, name: str) -> Description:
        with _naming(self._path), _naming(name):
            return _describe(self._opener(name))

    def _opener(self, name: str) -> _Opener:
        return lambda draft: nullcontext(self._zip.open(name, draft))


def save(pattern: Pattern, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a file in a format from SAVE_FORMATS, by default the one that its extension names.

    A final .gz compresses it. If saving fails or is cancelled, an old file stays as it was.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError("save takes the pattern first, and then the path")
    format = format or format_for(path, pattern.rule)
    with _naming(path):
        # A rule file in that folder may have the name of the pattern's built-in rule.
        rule = unmistakable(pattern.rule, Path(path).parent)
        chunks = _written(
            pattern if rule is pattern.rule else pattern.with_rule(rule), format, None
        )
        first = next(chunks)
        with replacing(path) as file:
            compress = Path(path).suffix.lower() == ".gz"
            packer = gzip.GzipFile("", "wb", _GZIP_LEVEL, file, 0) if compress else None
            with packer or nullcontext(file) as stream:
                stream.write(first)
                for chunk in chunks:
                    stream.write(chunk)


def to_text(
    pattern: Pattern,
    format: str = "rle",
    max_bytes: int | None = None,
    *,
    frame: Rect | None = None,
) -> str:
    """The pattern as `save` would write it; PatternError if that is longer than `max_bytes`.

    RLE and plaintext keep the empty margins of a `frame` round the cells.
    """
    if frame is not None:
        frame = checked_rect(frame)
        if max(frame.width, frame.height) > FIELD_SIDE or not _holds(frame, pattern):
            raise PatternError("a frame must hold all the cells, and fit in the field")
    return b"".join(_written(pattern, format, max_bytes, frame)).decode()


def format_for(path: str | os.PathLike[str], rule: Rule = LIFE) -> str:
    """The format that `save` picks for this name; PatternError if none, or none for this rule."""
    name = Path(path).name.lower().removesuffix(".gz")
    with _naming(path):
        for format, candidate in SAVE_FORMATS.items():
            if name.endswith(candidate.suffixes):
                _check_rule(candidate, rule)
                return format
        endings = ", ".join(candidate.suffixes[0] for candidate in SAVE_FORMATS.values())
        raise PatternError(f"the name must end in one of {endings}, with or without .gz")


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Make every failure one line that starts with the file's name."""
    name = os.fspath(path)
    shown = name if name.isprintable() else repr(name)
    try:
        if "\0" in name:
            raise PatternError("not a valid file name")
        yield
    except PatternError as error:
        raise type(error)(f"{shown}: {error}") from None
    except OSError as error:
        raise PatternError(f"{shown}: {error.strerror or error}") from error


class _DoesNotFit(TooLarge, MemoryBudgetError):
    """A file's cells are more than the memory budget has room for."""


def _allowance() -> Allowance:
    return Allowance(memory_usage()[1])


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
    draft = Draft(_allowance(), None)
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
        if _is_small(opener, folders, sources):
            return _assemble(opener, folders, sources)
    raise _DoesNotFit(f"too large: {cause}")


def _is_small(opener: _Opener, folders: list[Path], sources: tuple[str, ...]) -> bool:
    allowance = _allowance()
    gauge = Gauge(int(allowance.total_bytes * _SMALL_SHARE_OF_BUDGET))
    draft = Draft(allowance, gauge, folders, sources)
    with suppress(TooLarge), opener(draft) as (stream, size):
        if size:  # A pipe cannot be read again.
            read_draft(stream, size, draft)
            return True
    return False


def _assemble(opener: _Opener, folders: list[Path], sources: tuple[str, ...]) -> Loaded:
    assembler = Assembler()
    draft = Draft(_allowance(), assembler, folders, sources)
    with opener(draft) as (stream, size), store.holding(assembler):
        read_draft(stream, size, draft)
        rule = _rule_of(draft)
    with portion(1, 1):
        pattern = _pattern_of([Pattern((root,)) for root in assembler.planes], rule, draft)
    frame = draft.frame if draft.frame and _holds(draft.frame, pattern) else None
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


def _holds(frame: Rect, pattern: Pattern) -> bool:
    if not pattern.bounds:
        return True
    x, y, width, height = pattern.bounds
    right, bottom = (x - frame.x) % FIELD_SIDE + width, (y - frame.y) % FIELD_SIDE + height
    return right <= frame.width and bottom <= frame.height


def _check_rule(format: SaveFormat, rule: Rule) -> None:
    if not format.whole and rule != LIFE:
        raise PatternError(f"{format.title} cannot hold the rule {rule}; use RLE (.rle)")


def _written(
    pattern: Pattern, format: str, max_bytes: int | None, frame: Rect | None = None
) -> Iterator[bytes]:
    """The file's bytes. Writers refuse what they can foresee before the first chunk."""
    if format not in SAVE_FORMATS:
        raise PatternError(f"cannot write {format!r}; the formats are {', '.join(SAVE_FORMATS)}")
    chosen = SAVE_FORMATS[format]
    _check_rule(chosen, pattern.rule)
    by_rows = format != "macrocell"
    allowance = _allowance()
    allowance.check_carried(pattern.rule.source)
    if max_bytes is None:  # what can be read back
        max_bytes = allowance.total_bytes // 2 if by_rows else allowance.macrocell_bytes
    with portion(0, 0):
        export = _export(pattern, format, frame, allowance)
    size = 0
    try:
        for chunk in chosen.write(export, max_bytes, allowance):
            size += len(chunk)
            if size > max_bytes:
                raise TooLarge
            yield chunk
    except TooLarge:
        fits_rle = not chosen.whole and export.population <= _EASY_FOR_RLE
        advice = "save them as " + ("RLE (.rle)" if fits_rle else "a macrocell file (.mc)")
        raise PatternError(
            f"{export.population:,} cells in {export.bounds.width:,} by {export.bounds.height:,} "
            f"are too large for {chosen.title}; {advice if by_rows else 'allow more memory'}"
        ) from None


def _export(pattern: Pattern, format: str, frame: Rect | None, allowance: Allowance) -> Export:
    # A script's coordinates count from the header's box, so a post keeps the one that it came in.
    anchor, has_header = pattern.anchor, format == "rle"
    is_as_posted = anchor and anchor.generation == pattern.generation
    if has_header and not frame and anchor and is_as_posted and _holds(anchor.frame, pattern):
        frame = anchor.frame
    tight = pattern.bounds or Rect(0, 0, 0, 0)
    bounds = frame or tight
    comments = comments_for(pattern, bounds if has_header else tight)
    left, top = to_tree(bounds.x, bounds.y)
    planes = pattern.planes()
    if format != "macrocell" and max(left + bounds.width, top + bounds.height) > FIELD_SIDE:
        planes = tuple(plane.shift(-left, -top) for plane in planes)
        left = top = 0
    return Export(
        [plane.to_tree() for plane in planes],
        (left, top),
        bounds,
        pattern.rule,
        pattern.generation,
        pattern.occupied().population,
        FileNotes(allowance, pattern.name, pattern.author, comments),
    )
