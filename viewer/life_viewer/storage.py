"""Where the program keeps its own files, and the versioned JSON that they are written in."""

import json
import os
from pathlib import Path
from typing import Any

import platformdirs

from life_engine import replacing

FORMAT_VERSION = 1
APPLICATION = "infinite-life"
HOME_VARIABLE = "INFINITE_LIFE_HOME"


def settings_path() -> Path:
    folder = os.environ.get(HOME_VARIABLE) or platformdirs.user_config_dir(APPLICATION, False)
    return Path(folder, "settings.json")


def recovery_folder() -> Path:
    folder = os.environ.get(HOME_VARIABLE) or platformdirs.user_state_dir(APPLICATION, False)
    return Path(folder, "recovery")


def read_record(path: Path) -> dict[str, Any] | None:
    """A file's fields: none if it is missing or damaged, and None if a later version wrote it."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    version = record.pop("version", None) if isinstance(record, dict) else None
    if version == FORMAT_VERSION:
        return dict(record)
    return None if isinstance(version, int) and version > FORMAT_VERSION else {}


def write_record(path: Path, fields: dict[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"version": FORMAT_VERSION} | fields, indent=2).encode() + b"\n")


def is_path(value: object) -> bool:
    """Whether a stored value can be given to the operating system as a file's name."""
    try:
        return isinstance(value, str) and b"\0" not in os.fsencode(value)
    except UnicodeError:
        return False
