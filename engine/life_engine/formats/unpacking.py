"""Getting at what is inside gzip and zip."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from life_engine.errors import PatternError
from life_engine.formats.allowance import Allowance, too_large
from life_engine.formats.draft import Draft
from life_engine.formats.text import CHUNK_BYTES
from life_engine.progress import report

MAX_NESTING = 3
PATTERN_SUFFIXES = (".rle", ".mc", ".cells", ".lif", ".life", ".mcl", ".gz")

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_COMPANION_SUFFIXES = {".rule", ".table", ".tree", ".colors", ".icons", ".lua", ".py", ".html"}


class Zip:
    """The patterns and rule files in a zip. Names only tell them from what comes with them."""

    def __init__(self, stream: IO[bytes]) -> None:
        with _zip_faults_named():
            self._archive = zipfile.ZipFile(stream)
        paths = {each: PurePosixPath(each.filename.lower()) for each in self._archive.infolist()}
        files = {
            member: path
            for member, path in paths.items()
            if member.file_size and not path.name.startswith(".")
        }
        self._rules = {
            path.stem: member for member, path in files.items() if path.suffix == ".rule"
        }
        patterns = [member for member in files if files[member].suffix in PATTERN_SUFFIXES] or [
            member for member in files if files[member].suffix not in _COMPANION_SUFFIXES
        ]
        self.patterns = {member.filename: member for member in patterns}

    def open(self, name: str, draft: Draft) -> tuple[IO[bytes], int]:
        """A pattern's stream and size. The draft gets the use of the zip's rules."""
        if name not in self.patterns:
            raise PatternError(f"the zip holds no pattern named {name!r}")
        draft.lossy = True
        draft.packed_rules = lambda rule: self._rule_files(rule, draft.allowance)
        return self._open(self.patterns[name]), self.patterns[name].file_size

    def _open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        with _zip_faults_named():
            if member.flag_bits & 1:
                raise NotImplementedError("it is protected by a password")
            return self._archive.open(member)

    def _rule_files(self, name: str, allowance: Allowance) -> list[str]:
        """The rule's own file, and the one that its family shares."""
        stem = name.lower().replace("/", "_")
        texts = []
        for each in {stem, stem.rpartition("-")[0] + "-shared", stem + "-shared"} & {*self._rules}:
            if self._rules[each].file_size > allowance.window_bytes:
                raise too_large("its rule file takes", allowance.window_bytes)
            with _damage_named():
                stream = io.TextIOWrapper(self._open(self._rules[each]), "utf-8-sig", "replace")
                texts.append(stream.read())
        return texts

    def only_pattern(self) -> str:
        if not self.patterns:
            raise PatternError("the zip holds no pattern")
        if (count := len(self.patterns)) > 1:
            raise PatternError(f"the zip holds {count:,} possible patterns; unpack it and open one")
        return next(iter(self.patterns))


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise PatternError("the compressed data ends early") from None
    except (OSError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        # gzip and bzip2 tell of damage with an OSError too, but one that has no number.
        if isinstance(error, OSError) and error.errno:
            raise
        raise PatternError(f"the compressed data is damaged: {error!s:.80}") from None


@contextmanager
def _zip_faults_named() -> Iterator[None]:
    try:
        with _damage_named():
            yield
    except PatternError:
        raise
    except (NotImplementedError, ValueError) as error:
        raise PatternError(f"cannot unpack the zip: {error}") from None


@contextmanager
def unpacked(
    stream: Any, size: int, draft: Draft
) -> Iterator[tuple[Any, Callable[[], float | None]]]:
    """The innermost stream, which can `peek`, and a way to ask how much of it has been read.

    Damage shows only as the block reads it.
    """
    measured, is_packed = stream, False
    with _damage_named():
        for _ in range(MAX_NESTING + 1):
            magic = stream.peek(4)
            if magic.startswith(_GZIP):
                stream = gzip.GzipFile(fileobj=stream, mode="rb")
            elif magic.startswith(_ZIP):
                can_seek = size and not is_packed
                archive = Zip(stream if can_seek else seekable_copy(stream, draft.allowance))
                stream, size = archive.open(archive.only_pattern(), draft)
                measured = stream
            else:
                break
            is_packed = True
        else:
            raise PatternError(f"compressed more than {MAX_NESTING} times over")
        yield stream, lambda: min(measured.tell() / size, 1) if size else None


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
