"""The user's preferences, which last from one launch to the next."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from life_engine import Jobs, Notice
from life_viewer.field import PALETTES
from life_viewer.storage import is_path, read_record, settings_path, write_record

MOST_RECENT_FILES = 12
LOCK_SECONDS = 2.0


@dataclass(frozen=True)
class Settings:
    theme: str = "dark"
    activity: bool = False
    grid: bool = True  # the grid lines
    motion: bool = True
    overview: bool = True
    labels: bool = True
    library_open: bool = True
    timeline_open: bool = True
    log_graph: bool = False
    period_map: bool = True
    interface_scale: float = 0.0  # 0 follows the screen
    window_size: tuple[int, int] = (1280, 720)
    fill_density: float = 0.4
    soup_size: tuple[int, int] = (64, 64)
    soup_symmetry: str = "C1"
    preview_generations: int = 64
    folder: str = ""
    recent: tuple[str, ...] = ()
    library_folders: tuple[str, ...] = ()
    last_tabs: tuple[Any, ...] = ()  # see editor/filing/last_launch.py
    keys: tuple[str, ...] = ()  # the user's own, each "action chord chord"


# What a stored value must satisfy, besides having its default's type.
_LIMITS: dict[str, Callable[[Any], bool]] = {
    "theme": lambda name: name in PALETTES,
    "interface_scale": lambda scale: scale == 0 or 0.5 <= scale <= 4,
    "window_size": lambda size: (
        len(size) == 2 and all(type(side) is int and 100 <= side <= 16_384 for side in size)
    ),
    "fill_density": lambda density: 0 <= density <= 1,
    "soup_size": lambda size: (
        len(size) == 2 and all(type(side) is int and 1 <= side <= 100_000 for side in size)
    ),
    "preview_generations": lambda generations: 0 <= generations <= 2**64,
    "folder": is_path,
    "recent": lambda paths: all(map(is_path, paths)),
    "library_folders": lambda paths: all(map(is_path, paths)),
    "keys": lambda rows: all(type(row) is str for row in rows),
}


def _settings_from(record: dict[str, Any]) -> Settings:
    """Each missing or unusable setting takes its default, and the others are kept."""
    usable = {}
    for name, default in vars(Settings()).items():
        value = record.get(name)
        value = tuple(value) if isinstance(value, list) else value
        types = (float, int) if isinstance(default, float) else (type(default),)
        if type(value) in types and (name not in _LIMITS or _LIMITS[name](value)):
            usable[name] = value
    return replace(Settings(), **usable)  # type: ignore[arg-type]


class SettingsFile:
    """`values` changes at once, and the file follows in the background.

    Each change is made to what the file holds by then, so two windows keep each other's changes.
    """

    def __init__(self) -> None:
        self._path = settings_path()
        self._jobs = Jobs()
        self._has_failed = False
        self.values = _settings_from(read_record(self._path) or {})

    def change(self, **values: Any) -> None:
        if replace(self.values, **values) != self.values:
            self._apply(lambda settings: replace(settings, **values))

    def remember(self, path: Path) -> None:
        """Note a file just opened or saved, and its folder."""
        path = path.absolute()

        def put_first(settings: Settings) -> Settings:
            recent = tuple(dict.fromkeys((str(path), *settings.recent)))[:MOST_RECENT_FILES]
            return replace(settings, recent=recent, folder=str(path.parent))

        self._apply(put_first)

    def poll(self) -> list[Notice]:
        """The first failure to write, once."""
        errors = self._jobs.poll()
        if self._has_failed or not errors:
            return []
        self._has_failed = True
        return [Notice(f"Settings cannot be kept: {errors[0].text}", is_error=True)]

    def close(self) -> None:
        self._jobs.wait(LOCK_SECONDS)
        self._jobs.close()

    def _apply(self, change: Callable[[Settings], Settings]) -> None:
        def write() -> None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock"), timeout=LOCK_SECONDS):
                record = read_record(self._path)
                if record is not None:
                    write_record(self._path, record | vars(change(_settings_from(record))))

        self.values = change(self.values)
        self._jobs.start("Saving the settings", write, lane="settings")
