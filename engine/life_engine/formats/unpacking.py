"""Getting at what is inside gzip and zip."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from life_engine.errors import PatternError
from life_engine.formats.allowance import Allowance
from life_engine.formats.document import Document
from life_engine.formats.text import CHUNK_BYTES
from life_engine.progress import report

MAX_NESTING = 3

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_PATTERN_SUFFIXES = {".rle", ".mc", ".cells", ".lif", ".life", ".mcl", ".gz"}
_COMPANION_SUFFIXES = {".rule", ".table", ".tree", ".colors", ".icons", ".lua", ".py", ".html"}


@contextmanager
def unpacked(stream: IO[bytes], allowance: Allowance, document: Document) -> Iterator[Any]:
    """The innermost stream, which can `peek`. Damage shows only as the block reads it."""
    try:
        yield _innermost(stream, allowance, document)
    except EOFError:
        raise PatternError("the compressed data ends early") from None
    except (OSError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        # gzip and bzip2 tell of damage with an OSError too, but one that has no number.
        if isinstance(error, OSError) and error.errno:
            raise
        raise PatternError(f"the compressed data is damaged: {error!s:.80}") from None


def _innermost(stream: Any, allowance: Allowance, document: Document) -> Any:
    for _ in range(MAX_NESTING + 1):
        magic = stream.peek(4)
        if magic.startswith(_GZIP):
            stream = gzip.GzipFile(fileobj=stream, mode="rb")
        elif magic.startswith(_ZIP):
            document.lossy = True
            stream = _zip_member(seekable_copy(stream, allowance))
        else:
            return stream
    raise PatternError(f"compressed more than {MAX_NESTING} times over")


class _Reporting(io.BytesIO):
    """Gives the watcher its turn while a library reads."""

    def read(self, size: int | None = -1) -> bytes:
        report()
        return super().read(size)


def seekable_copy(stream: IO[bytes], allowance: Allowance) -> IO[bytes]:
    copy = _Reporting()
    while chunk := stream.read(CHUNK_BYTES):
        report()
        allowance.spend(copy.write(chunk))
    copy.seek(0)
    return copy


def _zip_member(stream: IO[bytes]) -> IO[bytes]:
    """The one pattern in a zip. Names only pick it out from the files that come with it."""
    try:
        archive = zipfile.ZipFile(stream)
        files = {member: PurePosixPath(member.filename.lower()) for member in archive.infolist()}
        suffixes = {
            member: path.suffix
            for member, path in files.items()
            if member.file_size and not path.name.startswith(".")
        }
        members = [member for member in suffixes if suffixes[member] in _PATTERN_SUFFIXES] or [
            member for member in suffixes if suffixes[member] not in _COMPANION_SUFFIXES
        ]
        if len(members) == 1:
            if members[0].flag_bits & 1:
                raise NotImplementedError("it is protected by a password")
            return archive.open(members[0])
    except (NotImplementedError, ValueError) as error:
        raise PatternError(f"cannot unpack the zip: {error}") from None
    if not members:
        raise PatternError("the zip holds no pattern")
    raise PatternError(f"the zip holds {len(members):,} possible patterns; unpack it and open one")
