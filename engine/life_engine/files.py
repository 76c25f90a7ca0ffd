"""Patterns to and from files and text."""

import gzip
import io
import operator
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import reduce
from pathlib import Path
from typing import IO, NamedTuple

from life_engine.atomic import replacing
from life_engine.errors import PatternError
from life_engine.formats import lif, macrocell_writing, plaintext, rle
from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.document import Document, Source
from life_engine.formats.reading import read_document
from life_engine.geometry import FIELD_SIDE, Rect, to_tree
from life_engine.pattern import Pattern, checked_rect
from life_engine.progress import portion
from life_engine.rules import LIFE, Rule
from life_engine.store import memory_usage

# Level 4 packs pattern text nearly as well as the usual 6, in a fraction of the time.
_GZIP_LEVEL = 4
_EASY_FOR_RLE = 10**7
_UNLIMITED = 1 << 62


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


class SaveFormat(NamedTuple):
    """A format that can be written. `whole` ones keep the rule, position and generation."""

    title: str
    suffixes: tuple[str, ...]
    whole: bool
    write: Callable[[Source, int, Allowance], Iterator[bytes]]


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


def read(source: str | os.PathLike[str] | bytes) -> Loaded:
    """Load a file, given its path or its contents, and say what was found in it."""
    if isinstance(source, bytes):
        return _read_stream(io.BufferedReader(io.BytesIO(source)), len(source))
    with _naming(source), Path(source).open("rb") as stream:
        return _read_stream(stream, os.fstat(stream.fileno()).st_size if stream.seekable() else 0)


def save(pattern: Pattern, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a file in a format from SAVE_FORMATS, by default the one that its extension names.

    A final .gz compresses it. If saving fails or is cancelled, an old file stays as it was.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError("save takes the pattern first, and then the path")
    format = format or format_for(path, pattern.rule)
    with _naming(path):
        chunks = _written(pattern, format, None)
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
        raise PatternError(f"{shown}: {error}") from None
    except OSError as error:
        raise PatternError(f"{shown}: {error.strerror or error}") from error


def _file_bytes() -> int:
    """The most that one file may take in memory."""
    return memory_usage()[1]


def _read_stream(stream: IO[bytes], size: int) -> Loaded:
    with portion(0, 0.85):
        document = read_document(stream, size, Allowance(_file_bytes()))
    with portion(0.85, 1):
        pattern = _pattern_of(document)
    frame = document.frame if document.frame and _holds(document.frame, pattern) else None
    notices = tuple(document.notices)
    return Loaded(pattern, document.format, notices, document.lossy, document.names_rule, frame)


def _holds(frame: Rect, pattern: Pattern) -> bool:
    if not pattern.bounds:
        return True
    x, y, width, height = pattern.bounds
    right, bottom = (x - frame.x) % FIELD_SIDE + width, (y - frame.y) % FIELD_SIDE + height
    return right <= frame.width and bottom <= frame.height


def _pattern_of(document: Document) -> Pattern:
    rule = document.rule.unbounded()
    parts = [Pattern.from_tree(tree, rule) for tree in document.trees] or [Pattern(rule=rule)]
    pattern = whole = reduce(operator.or_, parts)
    if document.rule.grid:
        pattern = whole.with_rule(document.rule)
        if outside := whole.population - pattern.population:
            cells = "cell was" if outside == 1 else "cells were"
            document.lose(f"{outside:,} {cells} outside the bounded grid, and dropped.")
    return pattern.with_generation(document.generation).with_notes(
        name=document.name, author=document.author, comments=tuple(document.comments)
    )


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
    # Macrocell has no limit, so that there is always a way to save.
    by_rows = format != "macrocell"
    memory = _file_bytes() if by_rows else _UNLIMITED
    if max_bytes is None:
        max_bytes = memory // 2  # which leaves room to read it back
    with portion(0, 0):
        source = _source(pattern, by_rows, frame)
    size = 0
    try:
        for chunk in chosen.write(source, max_bytes, Allowance(memory)):
            size += len(chunk)
            if size > max_bytes:
                raise TooLarge
            yield chunk
    except TooLarge:
        fits_rle = not chosen.whole and pattern.population <= _EASY_FOR_RLE
        advice = "RLE (.rle)" if fits_rle else "a macrocell file (.mc)"
        raise PatternError(
            f"{pattern.population:,} cells in {source.bounds.width:,} by {source.bounds.height:,} "
            f"are too large for {chosen.title}; save them as {advice}"
        ) from None


def _source(pattern: Pattern, by_rows: bool, frame: Rect | None) -> Source:
    bounds = frame or pattern.bounds or Rect(0, 0, 0, 0)
    left, top = to_tree(bounds.x, bounds.y)
    placed = pattern
    if by_rows and max(left + bounds.width, top + bounds.height) > FIELD_SIDE:
        placed = pattern.with_rule(pattern.rule.unbounded()).shift(-left, -top)
        left = top = 0
    return Source(
        placed.to_tree(),
        (left, top),
        bounds,
        pattern.rule,
        pattern.generation,
        pattern.population,
        pattern.name,
        pattern.author,
        pattern.comments,
    )
