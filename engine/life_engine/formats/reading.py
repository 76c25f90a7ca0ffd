"""Finding out what a file is, from its content alone, and handing it to its reader."""

import re
from typing import IO

from life_engine.errors import PatternError
from life_engine.formats import apgcode, lif, macrocell, mcell, picture, plaintext, rle
from life_engine.formats.allowance import Allowance
from life_engine.formats.document import Document
from life_engine.formats.text import Text, integer_pair
from life_engine.formats.unpacking import seekable_copy, unpacked
from life_engine.progress import portion, report

# How far into a text that starts like no format an RLE header is looked for.
HEADER_SEARCH_BYTES = 1 << 16

_PNG = b"\x89PNG"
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
    with unpacked(stream, allowance, document) as content:
        if content.peek(4).startswith(_PNG):
            document.format, document.lossy = "png", True
            picture.read(seekable_copy(content, allowance), allowance, document)
            return document
        with portion(0, 0.25):
            text = Text(content, allowance, lambda: report(stream.tell() / size if size else None))
    with portion(0.25, 1):
        document.format = _read_text(text, document)
    return document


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
