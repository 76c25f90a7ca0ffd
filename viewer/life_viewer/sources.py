"""What PATTERN means on the command line: a file, a library name, cells, or standard input."""

import difflib
import os
import re
from pathlib import Path
from typing import NamedTuple

import life_engine as life
from life_viewer import library

STANDARD_INPUT = "-"
CHUNK_BYTES = 1 << 20
MOST_SUGGESTIONS = 3

_APGCODE_OR_RLE = re.compile(r"x[spq][0-9]+_[0-9a-z]+|[0-9bo$]+!")


class Opened(NamedTuple):
    """`path` is None unless it came from a file. `notices` and `lossy` are as in `life.Loaded`."""

    pattern: life.Pattern
    path: Path | None = None
    notices: tuple[str, ...] = ()
    lossy: bool = False


def open_source(source: str) -> Opened:
    """Raises `PatternError` with a line that names the source. A file wins over a library name."""
    if source == STANDARD_INPUT:
        try:
            loaded = life.read(_standard_input())
        except (life.PatternError, OSError) as error:
            raise life.PatternError(f"standard input: {life.describe_error(error)}") from None
        return Opened(loaded.pattern, None, loaded.notices, loaded.lossy)
    path = Path(source)
    # Unlike Path's, these functions answer False for a name that is too long or forbidden.
    is_file = os.path.lexists(source) and not os.path.isdir(source)  # noqa: PTH112
    if not is_file and source == path.name and not path.suffix:
        if entry := library.find(source):
            return Opened(entry.pattern())
        if _APGCODE_OR_RLE.fullmatch(source):
            return Opened(life.parse(source))
        if not os.path.lexists(source):
            raise life.PatternError(_not_found(source))
    loaded = life.read(source)
    return Opened(loaded.pattern, path if path.is_file() else None, loaded.notices, loaded.lossy)


def _not_found(name: str) -> str:
    names = [entry.name for entry in library.search(name)] or difflib.get_close_matches(
        name.capitalize(), [entry.name for entry in library.entries()], cutoff=0.75
    )
    similar = [f'"{known}"' for known in names[:MOST_SUGGESTIONS]]
    advice = f"; try {' or '.join(similar)}" if name and similar else ""
    return f"{name or 'an empty name'}: no such file, and no such pattern in the library{advice}"


def _standard_input() -> bytes:
    # Unbuffered, since Python cannot exit while a background thread waits on sys.stdin.
    text = bytearray()
    most_bytes = life.memory_usage()[1] // 2
    while chunk := os.read(0, CHUNK_BYTES):
        text += chunk
        life.report()
        if len(text) > most_bytes:
            raise life.PatternError(f"over {most_bytes >> 20:,} MB, too much for the memory budget")
    return bytes(text)
