"""Which scripts there are. Listing them runs none of their code."""

import ast
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from life_viewer.storage import scripts_folder

LONGEST_NAME = 100


class Script(NamedTuple):
    name: str
    path: Path


@lru_cache(maxsize=1024)
def _name(path: Path, modified: int) -> str:
    """A script that does not parse goes by its file's name, and running it says what is wrong."""
    docstring = None
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        docstring = ast.get_docstring(ast.parse(path.read_bytes()))
    return (docstring or "").strip().partition("\n")[0][:LONGEST_NAME] or path.stem


def scripts() -> list[Script]:
    """In order of name. A file whose name starts with `_` is a module for the others to import."""
    found = []
    for path in scripts_folder().glob("[!_.]*.py"):
        with suppress(OSError):
            if path.is_file():
                found.append(Script(_name(path, path.stat().st_mtime_ns), path))
    return sorted(found, key=lambda script: script.name.casefold())
