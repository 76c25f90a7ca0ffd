"""Where rule files are looked for."""

# os.path's tests say no where pathlib's raise: to a forbidden folder, or a name that is too long.
# ruff: noqa: PTH111, PTH112, PTH113, PTH208

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from life_engine.errors import PatternError
from life_engine.rules.rule_file import RuleFile
from life_engine.rules.sections import MAX_FILE_BYTES, check_length, declared_name

Folder = str | os.PathLike[str]

_added: list[Path] = []


def add_rule_folder(path: Folder) -> None:
    """Look for rule files in this folder too, before the user's own and Golly's."""
    folder = Path(path).absolute()
    if not os.path.isdir(folder):
        raise PatternError(f"there is no folder {path}")
    if folder not in _added:
        _added.append(folder)


def rule_folders() -> tuple[Path, ...]:
    """The folders that were added, in order."""
    return tuple(_added)


def user_rule_folder() -> Path:
    """The folder for the user's own rule files, beside settings.json. It need not exist."""
    home = os.environ.get("INFINITE_LIFE_HOME")
    return Path(home or platformdirs.user_config_dir("infinite-life", False), "rules")


@cache
def golly_folders() -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """Those that exist of the folders for a Golly user's own rules, and for Golly's."""
    home = Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        own = [Path(os.environ.get("APPDATA", home), "Golly")]
        places = ("ProgramFiles", "ProgramFiles(x86)")
        parents = [Path(os.environ[name]) for name in places if name in os.environ]
        parents.append(Path(os.environ.get("LOCALAPPDATA", home), "Programs"))
    elif sys.platform == "darwin":
        own = [home / "Library/Application Support/Golly"]
        parents = [Path("/Applications"), home / "Applications"]
    else:
        own = [home / ".golly"]
        parents = [Path("/usr/share"), Path("/usr/local/share"), Path("/opt")]
    # Golly is also unpacked anywhere, into a folder such as golly-4.3-win-64bit.
    installed = [
        parent / name
        for parent in (*parents, home)
        for name in sorted(_listing(parent), reverse=True)
        if name.lower().startswith("golly")
    ]
    if program := shutil.which("golly"):
        installed.append(Path(program).resolve().parent)
    users, supplied = (
        tuple(folder / "Rules" for folder in folders if os.path.isdir(folder / "Rules"))
        for folders in (own, installed)
    )
    return users, supplied


def _listing(folder: Path) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def file_stem(name: str) -> str:
    """A name as that of a file. With no separator in it, it stays inside its folder."""
    return name.replace("/", "_").replace("\\", "_").replace(":", "_")


class Search:
    """The places to look for one rule. Nothing is remembered, since files change."""

    def __init__(self, sources: Iterable[str], folders: Iterable[Folder]) -> None:
        self._sources = [(declared_name(text), text) for text in sources]
        users, self._supplied = golly_folders()
        nearest = *(Path(folder).absolute() for folder in folders), *_added, user_rule_folder()
        self._folders = list(dict.fromkeys((*nearest, *users, *self._supplied)))

    def __str__(self) -> str:
        places = ["the pattern"] * bool(self._sources) + [str(each) for each in self._folders]
        return ", ".join(places)

    def carried(self, name: str) -> Iterator[RuleFile]:
        """The files of this name that came with the pattern, those in the same case first."""
        for declared, text in sorted(self._sources, key=lambda source: source[0] != name):
            if file_stem(declared).lower() == file_stem(name).lower():
                yield RuleFile(declared, text, f"the pattern's rule {declared}")

    def stored(self, name: str, any_case: bool = False) -> Iterator[RuleFile]:
        """The files of this name in the folders, nearest first."""
        wanted = f"{file_stem(name)}.rule"
        for folder in self._folders:
            names = sorted(_listing(folder)) if any_case else [wanted]
            for path in (folder / each for each in names if each.lower() == wanted.lower()):
                if os.path.isfile(path):
                    yield _read(path, path.stem if any_case else name, folder in self._supplied)


def _read(path: Path, name: str, is_gollys: bool) -> RuleFile:
    try:
        with path.open("rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)
    except OSError as error:
        raise PatternError(f"cannot read {path}: {error.strerror}") from None
    check_length(len(data), str(path))
    return RuleFile(name, data.decode(errors="replace"), str(path), is_gollys)
