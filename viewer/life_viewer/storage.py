"""Where files can be kept, and the versioned JSON that the program's own are written in."""

import json
import os
from pathlib import Path
from typing import Any

import platformdirs

from life_engine import replacing, user_rule_folder

FORMAT_VERSION = 1
APPLICATION = "infinite-life"
HOME_VARIABLE = "INFINITE_LIFE_HOME"


def settings_path() -> Path:
    return user_rule_folder().with_name("settings.json")


def scripts_folder() -> Path:
    return settings_path().absolute().with_name("scripts")


def stamps_folder() -> Path:
    return settings_path().absolute().with_name("stamps")


def recovery_folder() -> Path:
    folder = os.environ.get(HOME_VARIABLE) or platformdirs.user_state_dir(APPLICATION, False)
    return Path(folder, "recovery")


def read_record(path: Path) -> dict[str, Any] | None:
    """A file's values: none if it is missing or damaged, and None if a later version wrote it."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    version = record.pop("version", None) if isinstance(record, dict) else None
    if version == FORMAT_VERSION:
        return dict(record)
    return None if isinstance(version, int) and version > FORMAT_VERSION else {}


def write_record(path: Path, values: dict[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"version": FORMAT_VERSION} | values, indent=2).encode() + b"\n")


def why_unwritable(path: Path) -> str:
    """What would stop a save to this path, to tell before any long work; nothing if all is well."""
    if path.is_dir():
        return "it is a folder"
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}"
    if path.exists() and not os.access(path, os.W_OK):
        return "the file is read-only"
    # A file is replaced by a new one made beside it. Only a pipe or a device is written in place.
    is_replaced = path.is_file() or not path.exists()
    if is_replaced and not os.access(Path(os.path.realpath(path)).parent, os.W_OK):
        return "the folder is read-only"
    return ""


def is_path(value: object) -> bool:
    """Whether a stored value can be given to the operating system as a file's name."""
    try:
        return isinstance(value, str) and b"\0" not in os.fsencode(value)
    except UnicodeError:
        return False
