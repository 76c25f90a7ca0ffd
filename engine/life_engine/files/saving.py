"""Patterns to files and text."""

import gzip
import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from life_engine.arguments import checked_rect
from life_engine.atomic import replacing
from life_engine.errors import PatternError
from life_engine.files.common import holds, naming, present_allowance
from life_engine.formats import lif, macrocell_writing, plaintext, rle
from life_engine.formats.allowance import Allowance, TooLarge
from life_engine.formats.export import Export
from life_engine.formats.notes import FileNotes
from life_engine.geometry import FIELD_SIDE, Rect, to_tree
from life_engine.lifeviewer import comments_for
from life_engine.pattern import Pattern
from life_engine.progress import portion
from life_engine.rules import LIFE, Rule, unmistakable

# Level 4 packs pattern text nearly as well as the usual 6, in a fraction of the time.
_GZIP_LEVEL = 4
_EASY_FOR_RLE = 10**7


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


def save(pattern: Pattern, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a file in a format from SAVE_FORMATS, by default the one that its extension names.

    A final .gz compresses it. If saving fails or is cancelled, an old file stays as it was.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError("save takes the pattern first, and then the path")
    format = format or format_for(path, pattern.rule)
    with naming(path):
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
        if max(frame.width, frame.height) > FIELD_SIDE or not holds(frame, pattern):
            raise PatternError("a frame must hold all the cells, and fit in the field")
    return b"".join(_written(pattern, format, max_bytes, frame)).decode()


def format_for(path: str | os.PathLike[str], rule: Rule = LIFE) -> str:
    """The format that `save` picks for this name; PatternError if none, or none for this rule."""
    name = Path(path).name.lower().removesuffix(".gz")
    with naming(path):
        for format, candidate in SAVE_FORMATS.items():
            if name.endswith(candidate.suffixes):
                _check_rule(candidate, rule)
                return format
        endings = ", ".join(candidate.suffixes[0] for candidate in SAVE_FORMATS.values())
        raise PatternError(f"the name must end in one of {endings}, with or without .gz")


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
    allowance = present_allowance()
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
    if has_header and not frame and anchor and is_as_posted and holds(anchor.frame, pattern):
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
