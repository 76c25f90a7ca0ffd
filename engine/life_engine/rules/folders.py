"""Where rule files are looked for."""

import os
from pathlib import Path

_added: list[Path] = []


def add_rule_folder(path: str | os.PathLike[str]) -> None:
    """Look for rule files in this folder too, before the user's own and Golly's."""
    _added.append(Path(path).absolute())
