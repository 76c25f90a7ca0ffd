"""A copy of each window's work on disk, offered back if the window never closes properly.

A window has one folder, and holds the lock file beside it. The operating system frees the lock
when the process ends, however it ends, so a folder whose lock can be taken is abandoned.
"""

import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import asdict, fields
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from life_engine import Jobs, Notice, Pattern, Snapshot, load, save
from life_viewer.field import MAX_ZOOM, MIN_ZOOM, View
from life_viewer.storage import is_path, read_record, recovery_folder, write_record

ORIGIN_FILE = "pattern.mc"
LATER_FILE = "later.mc"
STATE_FILE = "state.json"

SECONDS_BETWEEN_WRITES = 0.5
SECONDS_BETWEEN_WRITES_OF_A_RUN = 10.0
# However large the pattern, copying it takes about a tenth of the time at most.
REST_PER_SECOND_OF_WRITING = 9


def _lock_for(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


def _view_from(stored: Any) -> View | None:
    names = {field.name for field in fields(View)}
    if not isinstance(stored, dict) or set(stored) != names:
        return None
    if not all(type(value) is int for value in stored.values()):
        return None
    view = View(**stored)
    return view if MIN_ZOOM <= view.zoom <= MAX_ZOOM else None


class Abandoned:
    """The work of a window that is gone. No other window is offered it while this one lives."""

    def __init__(self, folder: Path, lock: FileLock, record: dict[str, Any]) -> None:
        self._folder, self._lock = folder, lock
        self._latest = folder / (LATER_FILE if (folder / LATER_FILE).is_file() else ORIGIN_FILE)
        self.saved_at = datetime.fromtimestamp(self._latest.stat().st_mtime)
        self.path = Path(record["path"]) if is_path(record.get("path")) else None
        self.view = _view_from(record.get("view"))

    def load(self) -> Pattern:
        """The pattern as it last was. Raises `PatternError` if the copy is damaged."""
        return load(self._latest)

    def load_origin(self) -> Pattern:
        """The pattern as it was last opened or edited, before it was run."""
        return load(self._folder / ORIGIN_FILE)

    def leave(self) -> None:
        """Let another window be offered it."""
        self._lock.release()

    def discard(self) -> None:
        _remove(self._folder, self._lock)


def abandoned() -> list[Abandoned]:
    """What crashed or killed windows left, the latest first. It stays until it is discarded."""
    found = []
    with suppress(OSError):
        for folder in filter(Path.is_dir, list(recovery_folder().iterdir())):
            with suppress(OSError):  # which includes a lock that is held
                lock = _lock_for(folder)
                lock.acquire()
                record = read_record(folder / STATE_FILE)
                if record is None:
                    lock.release()
                elif (folder / ORIGIN_FILE).is_file():
                    found.append(Abandoned(folder, lock, record))
                else:
                    _remove(folder, lock)
    return sorted(found, key=lambda work: work.saved_at, reverse=True)


class Recovery:
    """Keeps this window's copy up to date, in the background.

    There is a copy while there are unsaved edits, or a file has been run on from where it began.
    """

    def __init__(self) -> None:
        self._folder = recovery_folder() / uuid.uuid4().hex
        self._lock = _lock_for(self._folder)
        self._jobs = Jobs()
        # The revision and generation of the copy, or None when there is no copy.
        self._copied: tuple[int, int] | None = None
        self._origin_revision: int | None = None  # known only to the writing thread
        self._latest: Snapshot | None = None  # the last that held all the unsaved edits
        self._wanted: tuple[int, int] | None = None
        self._wanted_since = 0.0
        self._adopted: list[Abandoned] = []
        self._has_failed = False
        self._last_began = self._last_ended = 0.0

    def adopt(self, work: Abandoned) -> None:
        """Discard work that is now open here, as soon as this window has its own copy."""
        self._adopted.append(work)

    def update(self, snapshot: Snapshot, path: Path | None, view: View) -> list[Notice]:
        """Call once a frame. Returns a notice when copies begin to fail."""
        errors = self._jobs.poll()
        is_rewound = snapshot.pattern.generation < max(snapshot.edited_at, default=0)
        if snapshot.unsaved and is_rewound and self._latest and self._latest.unsaved:
            snapshot = self._latest  # a copy of the past would lack the later edits
        self._latest = snapshot
        generation = snapshot.pattern.generation
        worth_keeping = snapshot.unsaved or (path is not None and generation != snapshot.start)
        wanted = (snapshot.revision, generation) if worth_keeping else None
        if wanted != self._wanted:
            self._wanted, self._wanted_since = wanted, time.monotonic()
        if errors:
            self._last_ended = time.monotonic()
        elif (wanted != self._copied or (wanted and self._adopted)) and self._is_time_for(wanted):
            record = {"path": path and str(path.absolute()), "view": asdict(view)}
            work = partial(self._write, snapshot, record) if wanted else self._erase
            done = partial(self._note_copy, wanted, self._adopted[:] if wanted else [])
            self._last_began = time.monotonic()
            self._jobs.start("Keeping a copy", work, done, lane="recovery")
        if self._has_failed or not errors:
            return []
        self._has_failed = True
        return [Notice(f"Work cannot be kept safe from a crash: {errors[0].text}", is_error=True)]

    def close(self) -> None:
        """Remove the copy. Call it only when the user has chosen to quit."""
        self._jobs.close()
        self._erase()
        for work in self._adopted:
            work.discard()

    def _is_time_for(self, wanted: tuple[int, int] | None) -> bool:
        only_ran = wanted and self._copied and wanted[0] == self._copied[0]
        moving = time.monotonic() < self._wanted_since + SECONDS_BETWEEN_WRITES
        slow = (only_ran and moving) or self._has_failed
        rest = SECONDS_BETWEEN_WRITES_OF_A_RUN if slow else SECONDS_BETWEEN_WRITES
        rest = max(rest, REST_PER_SECOND_OF_WRITING * (self._last_ended - self._last_began))
        return not self._jobs.active() and time.monotonic() >= self._last_ended + rest

    def _note_copy(self, copied: tuple[int, int] | None, adopted: list[Abandoned], _: None) -> None:
        self._copied, self._has_failed, self._last_ended = copied, False, time.monotonic()
        for work in adopted:
            self._adopted.remove(work)
            work.discard()

    def _write(self, snapshot: Snapshot, record: dict[str, Any]) -> None:
        if not self._lock.is_locked:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # With no path while the files may disagree, a recovered pattern cannot be saved
        # over another pattern's file.
        state = self._folder / STATE_FILE
        if (read_record(state) or {}).get("path", "") != record["path"]:
            write_record(state, {})
        origin, later = self._folder / ORIGIN_FILE, self._folder / LATER_FILE
        has_run = snapshot.pattern.generation != snapshot.origin.generation
        is_new = snapshot.revision != self._origin_revision or not origin.exists()
        if is_new or not has_run:
            later.unlink(missing_ok=True)
        if is_new:
            save(snapshot.origin, origin)
            self._origin_revision = snapshot.revision
        if has_run:
            save(snapshot.pattern, later)
        write_record(state, record)

    def _erase(self) -> None:
        _remove(self._folder, self._lock)
