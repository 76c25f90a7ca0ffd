"""What loading and saving share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from life_engine.errors import PatternError
from life_engine.formats.allowance import Allowance
from life_engine.geometry import FIELD_SIDE, Rect
from life_engine.pattern import Pattern
from life_engine.store import memory_usage


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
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


def present_allowance() -> Allowance:
    return Allowance(memory_usage()[1])


def holds(frame: Rect, pattern: Pattern) -> bool:
    if not pattern.bounds:
        return True
    x, y, width, height = pattern.bounds
    right, bottom = (x - frame.x) % FIELD_SIDE + width, (y - frame.y) % FIELD_SIDE + height
    return right <= frame.width and bottom <= frame.height
