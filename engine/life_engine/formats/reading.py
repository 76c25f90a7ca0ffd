"""Finding out what a file is, from its content alone, and handing it to its reader."""

import re
from typing import IO

from life_engine.errors import PatternError
from life_engine.formats import apgcode, drawings, lif, macrocell, mcell, picture, plaintext, rle
from life_engine.formats.draft import Draft
from life_engine.formats.surroundings import is_prose, isolate, read_afterword
from life_engine.formats.text import GLANCE_BYTES, Text, integer_pair
from life_engine.formats.unpacking import seekable_copy, unpacked

_PNG = b"\x89PNG"
_WEB_PAGE = re.compile(r"<(!doctype|html|head|body|\?xml)", re.IGNORECASE)
_HEADERLESS_RLE = re.compile(
    rb"[0-9bo.A-Xp-z\s]*+\$|[0-9bo\s]++(?<!\n)!|[0-9\s]*+b[0-9bo\s]*+!|[0-9]++b[0-9bo]{4000}"
)
_PICTURE_ROW = re.compile(r"[.Oo*\s]++")


def read_draft(stream: IO[bytes], size: int, draft: Draft) -> None:
    """Read a stream of `size` bytes; 0 if that is not known."""
    with unpacked(stream, size, draft) as (content, progress):
        if content.peek(4).startswith(_PNG):
            draft.format, draft.lossy = "png", True
            if draft.builder:
                picture.read(seekable_copy(content, draft.allowance), draft)
            return
        text = Text(content, draft.allowance, progress)
        if (start := text.skip_blanks(0)) == len(text):
            raise PatternError("the file or text is empty")
        if _WEB_PAGE.match(text.glance(start)):
            raise PatternError("an HTML page, not a pattern")
        afterword = isolate(text, draft)
        draft.format = _read_text(text, draft)
        read_afterword(afterword, draft)
    draft.lossy |= draft.notes.is_garbled


def _read_text(text: Text, draft: Draft) -> str:
    """Read a text that holds only a pattern and its comments; return the name of its format."""
    body = text.skip_comments()
    row = text.glance(body)

    def has_tag(tag: bytes) -> bool:
        return bool(re.compile(rb"(?im)^[ \t]*+#" + tag).search(text.data, 0, body))

    if re.match(r"x\s*+=", row, re.IGNORECASE):
        rle.read(text, body, True, draft)
        return "rle"
    if re.match(r"\[M[0-9]", row):
        macrocell.read(text, body, draft)
        return "macrocell"
    if has_tag(rb"mcell"):
        mcell.read(text, draft)
        return "mcell"
    if apgcode.CODE.match(row):
        apgcode.read(text, body, draft)
        return "apgcode"
    if apgcode.WITHOUT_CELLS.fullmatch(row):
        raise PatternError(f"the apgcode {row[:40]} names a kind of object, and holds no cells")
    if _HEADERLESS_RLE.match(text.data, body, body + 16 * GLANCE_BYTES):
        rle.read(text, body, False, draft)
        return "rle"
    is_list = has_tag(rb"life[ \t]*+1\.06") and not _PICTURE_ROW.fullmatch(row)
    if is_list or (integer_pair(row) and has_tag(rb"life\b")):
        lif.read_cells(text, draft)
        return "life106"
    if has_tag(rb"life\b") or has_tag(rb"(?-i:P)[ \t]*+(?:[-+0-9]|$)"):
        lif.read_blocks(text, draft)
        return "life105"
    if is_prose(row) or not drawings.redraw(text, body, draft):
        if not row:
            raise PatternError("only comments, and no cells")
        kind = "HTML, not a pattern" if row[0] == "<" else "not a pattern in any known format"
        raise text.error(body, f"{kind}: {row[:40]!r}")
    body = text.skip_comments()
    if integer_pair(text.glance(body)):
        lif.read_cells(text, draft)
        return "life106"
    plaintext.read(text, body, draft)
    return "plaintext"
