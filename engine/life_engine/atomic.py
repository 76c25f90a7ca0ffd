"""Writing a file so that a full disk, a kill or a power cut leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from life_engine.progress import report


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
    draft = target.with_name(f".infinite-life-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            # There may be no old file, or a file system without permissions.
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
