"""A copy of each tab's work on disk, offered back if the window never closes properly.

A tab has one folder, and holds the lock file beside it. The operating system frees the lock
when the process ends, however it ends, so a folder whose lock can be taken is abandoned.
"""

import shutil
import time
import uuid
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from life_engine import Jobs, LifeError, Notice, Pattern, Snapshot, describe_error, load, save
from life_viewer.field import View
from life_viewer.storage import is_path, read_record, recovery_folder, write_record

LAST_EDIT_FILE = "pattern.mc"
LATER_FILE = "later.mc"
STATE_FILE = "state.json"
EARLIER_FOLDER = "earlier"

SECONDS_BETWEEN_WRITES = 0.5
SECONDS_BETWEEN_WRITES_OF_A_RUN = 10.0
# However large the pattern, copying it takes about a tenth of the time at most.
REST_PER_SECOND_OF_WRITING = 9
MOST_EARLIER_EDITS = 100
SECONDS_FOR_EARLIER_EDITS = 0.5  # in one write


def _lock_for(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


def _earlier_file(folder: Path, revision: int) -> Path:
    return folder / EARLIER_FOLDER / f"{revision}.mc"


class Recovered(NamedTuple):
    """`edits` lead to `pattern`. `problem` says why a part of the copy could not be read."""

    pattern: Pattern
    edits: list[Pattern]
    problem: str


class Abandoned:
    """The work of a tab that is gone. No other window is offered it while this one lives."""

    def __init__(self, folder: Path, lock: FileLock, record: dict[str, Any]) -> None:
        self._folder, self._lock = folder, lock
        self.saved_at = datetime.fromtimestamp(folder.stat().st_mtime)
        self.path = Path(record["path"]) if is_path(record.get("path")) else None
        self.view = View.from_record(record.get("view"))
        name, earlier = record.get("name"), record.get("earlier")
        self.name = self.path.name if self.path else name if isinstance(name, str) else ""
        self._earlier = [n for n in earlier if type(n) is int] if isinstance(earlier, list) else []

    def load(self) -> Recovered:
        """As much as can be read. Raises `PatternError` if nothing can."""
        files = [_earlier_file(self._folder, revision) for revision in self._earlier]
        files.append(self._folder / LAST_EDIT_FILE)
        later = self._folder / LATER_FILE
        edits: list[Pattern] = []
        shown, errors = None, []
        for file in reversed([*files, later] if later.is_file() else files):
            try:
                pattern = load(file)
            except (LifeError, OSError) as error:
                errors.append(error)
                if edits:
                    break  # a timeline with a gap would show a past that never was
                if shown is not None:
                    edits.append(shown)
                    break
                continue
            shown = pattern if shown is None else shown
            if file != later and (not edits or pattern.generation < edits[0].generation):
                edits.insert(0, pattern)
        if shown is None:
            raise errors[0]
        return Recovered(shown, edits, describe_error(errors[0]) if errors else "")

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
                elif (folder / LAST_EDIT_FILE).is_file():
                    found.append(Abandoned(folder, lock, record))
                else:
                    _remove(folder, lock)
    return sorted(found, key=lambda work: work.saved_at, reverse=True)


class _Version(NamedTuple):
    """What tells one copy from another. Rewinding to before the last edit changes nothing."""

    last_revision: int
    path: Path | None
    generation: int


class Recovery:
    """Keeps one tab's copy up to date, in the background.

    There is a copy while there are unsaved edits, or a file has been run on from where it began.
    """

    def __init__(self) -> None:
        self._folder = recovery_folder() / uuid.uuid4().hex
        self._lock = _lock_for(self._folder)
        self._jobs = Jobs()
        self._copied: _Version | None = None
        self._wanted: _Version | None = None
        self._written_revision: int | None = None  # known only to the writing thread
        self._wanted_since = 0.0
        self._adopted: list[Abandoned] = []
        self._has_failed = False
        self._last_began = self._last_ended = 0.0

    def adopt(self, work: Abandoned) -> None:
        """Discard work that is now open here, as soon as this tab has its own copy."""
        self._adopted.append(work)

    def update(self, snapshot: Snapshot, path: Path | None, name: str, view: View) -> list[Notice]:
        """Call once a frame. Returns a notice when copies begin to fail."""
        errors = self._jobs.poll()
        generation, last = snapshot.pattern.generation, snapshot.edits[-1]
        wanted = None
        if snapshot.unsaved or (path is not None and generation != snapshot.start):
            wanted = _Version(last.revision, path, max(generation, last.pattern.generation))
        if wanted != self._wanted:
            self._wanted, self._wanted_since = wanted, time.monotonic()
        if errors:
            self._last_ended = time.monotonic()
        elif (wanted != self._copied or (wanted and self._adopted)) and self._is_time_for(wanted):
            record = {"path": path and str(path.absolute()), "name": name, "view": view.as_record()}
            work = partial(self._write, snapshot, record) if wanted else self._erase
            done = partial(self._note_copy, wanted, self._adopted[:] if wanted else [])
            self._last_began = time.monotonic()
            self._jobs.start("Keeping a copy", work, done, lane="recovery")
        if self._has_failed or not errors:
            return []
        self._has_failed = True
        return [Notice(f"Work cannot be kept safe from a crash: {errors[0].text}", is_error=True)]

    def close(self) -> None:
        """Remove the copy. Call it only when the user has chosen to let the work go."""
        self._jobs.close()
        self._erase()
        for work in self._adopted:
            work.discard()

    def _is_time_for(self, wanted: _Version | None) -> bool:
        only_ran = wanted and self._copied and wanted.last_revision == self._copied.last_revision
        moving = time.monotonic() < self._wanted_since + SECONDS_BETWEEN_WRITES
        slow = (only_ran and moving) or self._has_failed
        rest = SECONDS_BETWEEN_WRITES_OF_A_RUN if slow else SECONDS_BETWEEN_WRITES
        rest = max(rest, REST_PER_SECOND_OF_WRITING * (self._last_ended - self._last_began))
        return not self._jobs.active() and time.monotonic() >= self._last_ended + rest

    def _note_copy(self, copied: _Version | None, adopted: list[Abandoned], _: None) -> None:
        self._copied, self._has_failed, self._last_ended = copied, False, time.monotonic()
        for work in adopted:
            self._adopted.remove(work)
            work.discard()

    def _write(self, snapshot: Snapshot, record: dict[str, Any]) -> None:
        if not self._lock.is_locked:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        *earlier, last = snapshot.edits[-MOST_EARLIER_EDITS - 1 :]
        state = self._folder / STATE_FILE
        stored = read_record(state) or {}
        kept = [edit.revision for edit in earlier if edit.revision in stored.get("earlier", ())]
        # While the files may disagree, the state names no edit that has been undone, and no
        # path: a recovered pattern must not be saved over another pattern's file.
        if stored.get("path", "") != record["path"]:
            write_record(state, {"earlier": kept})
        elif stored.get("earlier") != kept:
            write_record(state, stored | {"earlier": kept})
        edited, later = self._folder / LAST_EDIT_FILE, self._folder / LATER_FILE
        has_run = snapshot.pattern.generation > last.pattern.generation
        is_new = last.revision != self._written_revision or not edited.exists()
        if is_new or not has_run:
            later.unlink(missing_ok=True)
        if is_new:
            save(last.pattern, edited)
            self._written_revision = last.revision
        if has_run:
            save(snapshot.pattern, later)
        files = self._write_earlier({edit.revision: edit.pattern for edit in earlier})
        write_record(state, record | {"earlier": [int(file.stem) for file in files]})
        for stale in set((self._folder / EARLIER_FOLDER).glob("*")) - set(files):
            stale.unlink()

    def _write_earlier(self, edits: dict[int, Pattern]) -> list[Path]:
        """The files of as many of the latest as there is time for, oldest first."""
        files: list[Path] = []
        deadline = time.monotonic() + SECONDS_FOR_EARLIER_EDITS
        for revision, pattern in reversed(edits.items()):
            file = _earlier_file(self._folder, revision)
            if not file.exists():
                if files and time.monotonic() > deadline:
                    break
                file.parent.mkdir(exist_ok=True)
                save(pattern, file)
            files.insert(0, file)
        return files

    def _erase(self) -> None:
        _remove(self._folder, self._lock)
