"""Writing a file so that a full disk, a kill or a power cut leaves the old one whole."""

import errno
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from life_engine.progress import report

_DRAFT_NAME = ".infinite-life-{}.part"
_DRAFT_DIGITS = 12
_STALE_SECONDS = 24 * 3600


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` if the block ends without an error.

    Symbolic links are followed, and an existing file keeps its permissions.
    """
    path = Path(path)
    if path.exists() and not path.is_file():
        # A pipe or a device has no old contents to keep, and must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
    _remove_stale_drafts(target.parent)
    draft = target.with_name(_DRAFT_NAME.format(secrets.token_hex(_DRAFT_DIGITS // 2)))
    try:
        with draft.open("xb") as stream:
            # There may be no old file, or a file system without locks or permissions.
            with suppress(OSError):
                _lock(stream)
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        report()  # Syncing can be slow, and this is the last chance to cancel.
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    # The new name is durable once its folder is synced, which not every system allows.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _lock(draft: BinaryIO) -> None:
    """Hold the draft until it is closed or the process dies; OSError if it is held already."""
    if sys.platform != "win32":  # which does not let an open file be deleted anyway
        import fcntl

        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)


@lru_cache  # Listing a folder for each of many saves into it would be quadratic.
def _remove_stale_drafts(folder: Path) -> None:
    """Delete the drafts of writers that were killed.

    A live writer holds its draft's lock. The age covers the moments just before and after that,
    and writers on other machines, whose locks may not show here.
    """
    for draft in folder.glob(_DRAFT_NAME.format("[0-9a-f]" * _DRAFT_DIGITS)):
        with suppress(OSError):
            status = draft.lstat()
            if stat.S_ISREG(status.st_mode) and time.time() - status.st_mtime > _STALE_SECONDS:
                with draft.open("r+b") as stream:
                    _lock(stream)
                draft.unlink()
