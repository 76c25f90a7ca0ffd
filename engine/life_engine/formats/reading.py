"""Finding out what a file is, from its content alone, and handing it to its reader."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any

from life_engine.errors import PatternError
from life_engine.formats import apgcode, lif, macrocell, mcell, picture, plaintext, rle
from life_engine.formats.allowance import Allowance
from life_engine.formats.document import Document
from life_engine.formats.text import CHUNK_BYTES, Text, integer_pair
from life_engine.progress import portion, report

MAX_NESTING = 3
# How far into a text that starts like no format an RLE header is looked for.
HEADER_SEARCH_BYTES = 1 << 16

_GZIP, _ZIP, _PNG = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06"), b"\x89PNG"
_PATTERN_SUFFIXES = {".rle", ".mc", ".cells", ".lif", ".life", ".mcl", ".gz"}
_COMPANION_SUFFIXES = {".rule", ".table", ".tree", ".colors", ".icons", ".lua", ".py", ".html"}

_HEADER = re.compile(
    rb"^(?:[ \t`]|\xc2\xa0|\[code\])*+(x(?:[ \t]|\xc2\xa0)*+=.{0,60}y(?:[ \t]|\xc2\xa0)*+=)",
    re.IGNORECASE | re.MULTILINE,
)
_HEADERLESS_RLE = re.compile(
    rb"(?:```(?:rle|text)?\n|`+|\[code\])?\s*+"
    rb"([0-9bo.A\s]*+\$|[0-9bo\s]++(?<!\n)!|[0-9\s]*+b[0-9bo\s]*+!)"
)
_PICTURE_ROW = re.compile(r"(?:[0-9]*[.Oo*]|\s)+[0-9]*")


def read_document(stream: IO[bytes], size: int, allowance: Allowance) -> Document:
    """Read a stream of `size` bytes; 0 if that is not known."""
    document = Document()
    try:
        _unpack(stream, lambda: report(stream.tell() / size if size else None), allowance, document)
    except EOFError:
        raise PatternError("the compressed data ends early") from None
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise PatternError(f"the compressed data is damaged: {error!s:.80}") from None
    return document


def _unpack(
    stream: Any,
    progress: Callable[[], None],
    allowance: Allowance,
    document: Document,
    depth: int = 0,
) -> None:
    if depth > MAX_NESTING:
        raise PatternError(f"compressed more than {MAX_NESTING} times over")
    magic = stream.peek(4)
    if magic.startswith(_GZIP):
        _unpack(gzip.GzipFile(fileobj=stream), progress, allowance, document, depth + 1)
    elif magic.startswith(_ZIP):
        document.lossy = True
        _unpack(_zip_member(_seekable(stream, allowance)), report, allowance, document, depth + 1)
    elif magic.startswith(_PNG):
        document.format, document.lossy = "png", True
        picture.read(_seekable(stream, allowance), allowance, document)
    else:
        with portion(0, 0.25):
            text = Text(stream, allowance, progress)
        with portion(0.25, 1):
            document.format = _read_text(text, document)


class _Reporting(io.BytesIO):
    """Gives the watcher its turn while a library reads."""

    def read(self, size: int | None = -1) -> bytes:
        report()
        return super().read(size)


def _seekable(stream: IO[bytes], allowance: Allowance) -> IO[bytes]:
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


def _read_text(text: Text, document: Document) -> str:
    """Read the text, and return the name of its format."""
    start = text.skip_blanks(0)
    if start == len(text):
        raise PatternError("the file or text is empty")
    first_line = text.glance(start).lower()
    if first_line.startswith("<"):
        raise PatternError("an HTML page, not a pattern")
    if first_line.startswith("#mcell"):
        mcell.read(text, document)
        return "mcell"
    if plaintext.read_hashes(text, document):
        return "plaintext"

    body = text.skip_comments()
    row = text.glance(body)
    if re.match(r"\[M[0-9]", row):
        for line in text.lines(0, body):
            document.add_note(line.text)
        macrocell.read(text, body, document)
        return "macrocell"
    if apgcode.CODE.match(row):
        apgcode.read(text, body, document)
        return "apgcode"
    if apgcode.WITHOUT_CELLS.fullmatch(row):
        raise PatternError(f"the apgcode {row[:40]} names a kind of object, and holds no cells")
    if re.match(r"x\s*=", row, re.IGNORECASE):
        rle.read(text, body, True, document)
        return "rle"
    if cells := _HEADERLESS_RLE.match(text.data, body, body + HEADER_SEARCH_BYTES):
        rle.read(text, cells.start(1), False, document)
        return "rle"
    if header := _HEADER.search(text.data, 0, body + HEADER_SEARCH_BYTES):
        rle.read(text, header.start(1), True, document)
        return "rle"
    is_picture = _PICTURE_ROW.fullmatch(row) and not integer_pair(row)
    if integer_pair(row) or (re.match(r"#life\s*1\.06", first_line) and not is_picture):
        lif.read_cells(text, document)
        return "life106"
    if first_line.startswith("#life") or any(
        re.match(r"#P(\s+[-+0-9]|$)", line.text) for line in text.lines(0, body)
    ):
        lif.read_blocks(text, document)
        return "life105"
    if is_picture or plaintext.DBLIFE_OFFSET.fullmatch(row):
        plaintext.read(text, body, document)
        return "plaintext"
    if not row:
        raise PatternError("only comments, and no cells")
    raise text.error(body, f"not a pattern in any known format: {row[:40]!r}")
