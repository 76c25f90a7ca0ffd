"""Writing a file so that a full disk, a kill or a power cut leaves the old one whole."""

import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from life_engine.progress import report

# Windows refuses a rename while a virus scanner, an indexer or a sync client has either file open.
_HELD_ERRORS = (5, 32, 33)
_RETRIES, _RETRY_SECONDS = 40, 0.05


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` if the block ends without an error.

    Symbolic links are followed, and an existing file keeps its permissions, owner and group.
    """
    path = Path(path)
    if path.is_dir():
        raise IsADirectoryError(
            errno.EISDIR, "This is a folder (a directory), not a file", str(path)
        )
    if path.exists() and not path.is_file():
        # A pipe or a device has no old contents to keep, and must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
    draft = target.with_name(f".infinite-life-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            _inherit(target, draft)
            yield stream
            stream.flush()
            _sync(stream.fileno())
        _rename(draft, target)
    finally:
        with suppress(OSError):  # which must not hide why saving failed
            draft.unlink()
    # The new name is durable once its folder is synced, which not every system allows.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def _inherit(old: Path, new: Path) -> None:
    """There may be no old file, no permissions on its disk, or the right to only some of this."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
        with suppress(OSError):
            os.chown(new, old.stat().st_uid, -1)
    with suppress(OSError):
        shutil.copymode(old, new)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Network disks refuse to do more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _rename(draft: Path, target: Path) -> None:
    for _ in range(_RETRIES):
        report()  # Syncing and waiting can be slow, and this is the last chance to cancel.
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_ERRORS:
                raise
        time.sleep(_RETRY_SECONDS)
    raise PermissionError(errno.EACCES, "Another program has the file open", str(target))
