"""Finding the pattern in what surrounds it: prose, quoting, code tags and wiki markup.

It looks in the lines that `markup` makes. What is found is left alone in the `Text`, after its
comments, so that the readers see only clean files.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from life_engine.errors import PatternError
from life_engine.formats import apgcode
from life_engine.formats.draft import Draft
from life_engine.formats.drawings import is_table_row
from life_engine.formats.markup import FENCE, RULE_FILE_MARK, SIZES, plain_lines
from life_engine.formats.text import COMMENT_MARK, Text
from life_engine.progress import report
from life_engine.rules import spelled_rule

MORE_PATTERNS = "Only the first pattern was read; the others are in its comments."

_WORD_BYTES = 96  # what each line, word or piece of markup takes meanwhile
_SHORT_LINE = 80
_SAMPLE_BYTES = 1 << 16

_SIGNATURE = re.compile(r"\s*+(?:\[M[0-9]|#life\s*+1\.0|#mcell)", re.IGNORECASE)
_HEADER = re.compile(rf"(?<!\w){SIZES}", re.IGNORECASE)
# One that goes on as no sentence does.
_SURE_HEADER = re.compile(rf"\s*+{SIZES}(?<=[0-9])[\s,;]*+(?:$|rule|\w++\s*+=)", re.IGNORECASE)
_GARBLED_HEADER = re.compile(r"\s*+x\s*+=", re.IGNORECASE)
_RULE_LINE = re.compile(
    r"\s*+(?:[xy]\s*+[=:]\s*+[0-9]++[\s,;]*+){0,2}+rule(?:string)?\s*+[=:]\s*+(\S.{0,400}+)$",
    re.IGNORECASE,
)
_RULE_WORD = re.compile(r"\bB[0-8][-0-8a-z]{0,99}+/S[-0-8a-z]{0,99}+(?:[HV]\b)?", re.IGNORECASE)
_TAG = re.compile(r"\s(?=#(?:[NOCDPRr]|CXRLE)\s)")

_CELLS = r"(?:[0-9$bo.A-Xxyz]|[p-w](?=[A-X]))"
# The cells may be the value in a call, a record or an address.
_CELL_WORD = re.compile(rf"""(?:[^\s!]*?["'(=:])?({_CELLS}++)(?:(!)(?:\W*+|[&"']\S*+)|$)|(!)""")
_CELL_LINE = re.compile(rf"(?:{_CELLS}|\s)*+(?:!|$)")
_RUN = re.compile(r"[0-9][bo.A-X]\S|[bo.A-X][0-9]++[bo.A-X]|\S{13}|\$")
_NEXT_ROW = re.compile(r"[^$]\$[0-9]*+[bo.A-Xp-z]")

# Two different letters in a row make a word, unless pictures are drawn with both.
_WORD = re.compile(r"([^\W\d_])(?!\1)[^\W\d_](?<![oxb]{2})", re.IGNORECASE)
_ROW_START = re.compile(r"[\s\[({]*+(?:[.Oo*]{2,}+(?:\s|$)|[01][ ,]++[01]\b|[01]{3,}+\b)")
_PLAIN_ROW = re.compile(r"\s*+\.*+[Oo*][.Oo*]*+\s*+")
_LIVE_SYMBOL = re.compile(r"[Oo*Xx#@1█■⬛●]")
_CODE_WORD = re.compile(r"\w++(?:/(?!x[spq][0-9])[\w-]++)?")
_ALTERED_CELLS = re.compile(rb"[OB][0-9$]*+[bo]|[^!#\\\x80-\xff]*+[\\\x80-\xff]")
_ALTERED_SQUARE = re.compile(rb"\n[.*$]*+[\\\x80-\xff]")
_BARE_BYTES = b".Oo*b$!0123456789 \t\n,+-"


class _Span(NamedTuple):
    """Lines `first` to `last`, from column `start` in the one to `end` in the other."""

    first: int
    last: int
    start: int = 0
    end: int | None = None


def isolate(text: Text, draft: Draft) -> list[str]:
    """Leave only the pattern and the notes before it in the text. Returns the lines after it."""
    if _is_clean(text):
        return []
    content = text.rest()
    text.allowance.check(4 * len(content) + _WORD_BYTES * sum(map(content.count, "\n `\t[<{}")))
    lines, numbers = plain_lines(content)
    span = _find(lines, draft)
    if not span:
        return []
    first, last, start, end = span
    found = lines[first : last + 1]
    after = [found[-1][end:]] if end is not None else []
    found[-1] = found[-1][:end]
    # A wiki or a chat joins the comments into the header's line.
    before = [*lines[:first], *_TAG.split(found[0][:start])] if start else lines[:first]
    found[0] = found[0][start:]
    notes = _as_comments(before, numbers, draft)
    text.rewrite("\n".join([*notes, *found]), numbers[first] - len(notes))
    return after + lines[last + 1 :]


def _is_clean(text: Text) -> bool:
    """Whether this is a file as programs write it, which may be too long to search."""
    body = text.skip_comments()
    row, sample = text.glance(body), text.data[body : body + _SAMPLE_BYTES]
    if _SURE_HEADER.match(row):
        cells = sample.partition(RULE_FILE_MARK.encode())[0]
        is_marked_up = any(sign in cells for sign in (b"[/", b"<", b"`"))
        is_altered = _ALTERED_CELLS.match(cells.partition(b"\n")[2])
        return not text.has_end or not (is_marked_up or is_altered)
    if _SIGNATURE.match(row) or _SIGNATURE.match(text.glance(text.skip_blanks(0))):
        last_line = text.data[-_SAMPLE_BYTES:].rstrip().rpartition(b"\n")[2]
        is_data = last_line.startswith(b"#") or not last_line.translate(None, _BARE_BYTES)
        return not text.has_end or (is_data and not _ALTERED_SQUARE.search(sample))
    return bool(row) and not sample.translate(None, _BARE_BYTES)


def _find(lines: list[str], draft: Draft) -> _Span | None:
    """The surest sign of a pattern decides, and among equals the first."""
    if span := min(filter(None, (_signed(lines), _headed(lines))), default=None):
        return span
    if any(line.startswith(RULE_FILE_MARK) for line in lines):
        raise PatternError("a rule file, with no pattern; put it in the rules folder to use it")
    for search in (_joined_header, _garbled_header, _bare_cells, _pictures, _apgcodes):
        if spans := list(islice(search(lines), 2)):
            if len(spans) > 1:
                draft.tell(MORE_PATTERNS)
            return spans[0]
    blocks = [each for is_block, each in _stretches(lines, FENCE.__ne__) if is_block]
    return _Span(blocks[0][0], blocks[0][-1]) if len(blocks) == 1 else None


def _stretches(lines: list[str], test: Callable[[str], bool]) -> Iterator[tuple[bool, range]]:
    """The runs of lines that pass the test, and of those that do not."""
    start = 0
    for passes, run in groupby(lines, test):
        report()
        stop = start + sum(1 for _ in run)
        yield passes, range(start, stop)
        start = stop


def _to_fence(lines: list[str], first: int, start: int = 0) -> _Span:
    stop = next((at for at in range(first, len(lines)) if lines[at] == FENCE), len(lines))
    return _Span(first, stop - 1, start)


def is_prose(line: str) -> bool:
    if COMMENT_MARK.match(line) or _ROW_START.match(line) or 2 * line.count(".") > len(line):
        return False
    has_words = _WORD.search(line) or _RULE_WORD.match(line)
    return line == FENCE or bool(has_words and not is_table_row(line))


def _signed(lines: list[str]) -> _Span | None:
    """Macrocell, Life 1.0x or MCell, less any prose after its last line."""
    first = next((at for at, line in enumerate(lines) if _SIGNATURE.match(line)), None)
    if first is None:
        return None
    last = end = _to_fence(lines, first).last
    if not any(line.startswith(RULE_FILE_MARK) for line in lines[first:end]):
        for at in range(end, first, -1):
            if not re.match(r"\s*+[-+0-9.*$]", lines[at]) and is_prose(lines[at]):
                last = at - 1
            elif lines[at].strip():
                break
    return _Span(first, last)


def _headed(lines: list[str]) -> _Span | None:
    for at, line in enumerate(lines):
        if _SURE_HEADER.match(line) or (_HEADER.match(line.lstrip()) and _has_cells(lines, at, 0)):
            return _to_fence(lines, at)
    return None


def _joined_header(lines: list[str]) -> Iterator[_Span]:
    """A header that follows other text on its line."""
    for at, line in enumerate(lines):
        header = _HEADER.search(line)
        if header and _has_cells(lines, at, header.end()):
            yield _to_fence(lines, at, header.start())
            return


def _garbled_header(lines: list[str]) -> Iterator[_Span]:
    for at, line in enumerate(lines):
        if _GARBLED_HEADER.match(line) and (not is_prose(line) or "rule" in line):
            yield _to_fence(lines, at)
            return


def _has_cells(lines: list[str], at: int, start: int) -> bool:
    """Whether runs of cells follow the sizes that a line gives, on that line or just below."""
    words = lines[at][start:].split()
    if any(_CELL_WORD.fullmatch(word) and re.search(r"\$|[oA]!", word) for word in words):
        return True
    below = (line for line in lines[at + 1 : at + 6] if line.strip() and "=" not in line)
    row = next(below, FENCE)
    is_cells = _CELL_LINE.match(row) and re.search(r"[$!]|[0-9][boA.]", row)
    return bool(is_cells) and not COMMENT_MARK.match(lines[at])


def _bare_cells(lines: list[str]) -> Iterator[_Span]:
    """RLE with no header: a run of words that are all cells, which has a row's end or a count."""
    words: list[tuple[int, re.Match[str]]] = []
    for at, line in enumerate([*lines, FENCE]):
        report()
        if line.lstrip().startswith("#"):
            continue
        for word in re.finditer(r"\S++", line):
            cells = _CELL_WORD.fullmatch(line, *word.span())
            if words and cells and cells.start(1) > word.start():  # a new value
                yield from _as_rle(words)
                words = []
            # Until the cells have begun, a number or a short word is more likely prose.
            if cells and (words or _RUN.search(word[0]) or _leads_cells(lines, at, word[0])):
                words.append((at, cells))
            if words and (not cells or cells[2] or cells[3]):
                yield from _as_rle(words)
                words = []
            if not words and line.startswith("!"):
                break


def _leads_cells(lines: list[str], at: int, word: str) -> bool:
    """Whether a short word is the start of RLE all the same: it has its line, or a count."""
    has_line = len(lines[at]) < _SHORT_LINE and word == lines[at].strip() and word[-1] != "!"
    return has_line or bool(re.fullmatch(r"[0-9]++[bo]!?", word))


def _as_rle(words: list[tuple[int, re.Match[str]]]) -> Iterator[_Span]:
    while words and "!" not in words[-1][1][0] and not _RUN.search(words[-1][1][0]):
        words.pop()
    cells = "".join(part or "" for _, word in words for part in word.groups())
    if _NEXT_ROW.search(cells) or re.search(r"[0-9]o\$?!", cells):
        (first, opening), (last, closing) = words[0], words[-1]
        end = max(closing.end(group) for group in (1, 2, 3))
        yield _Span(first, last, max(opening.start(1), 0), end)


def _pictures(lines: list[str]) -> Iterator[_Span]:
    """Runs of lines without words, which are drawings or lists of numbers.

    Single rows come last, since they are often only decoration.
    """
    single_rows = []
    for is_words, run in _stretches(lines, is_prose):
        rows = [] if is_words else [at for at in run if _is_row(lines[at])]
        if not any(_LIVE_SYMBOL.search(lines[at]) or "." in lines[at] for at in rows):
            continue
        is_list = re.search(r"[\[{]", lines[rows[0]])
        if len(rows) == 1 and not is_list and not _PLAIN_ROW.fullmatch(lines[rows[0]]):
            continue
        first = next(at for at in run if lines[at].strip())
        # The first row may be on the line of its caption, as after "cells = ".
        caption = lines[first - 1] if first == run.start > 0 else ""
        start = len(caption.rstrip("".join({*lines[rows[0]], *lines[rows[-1]], *".[]"} - {"("})))
        if caption[start:].strip() and caption[:start].rstrip().endswith((":", "=", "(")):
            yield _Span(first - 1, run[-1], start)
        elif len(rows) == 1 and not is_list:
            single_rows.append(_Span(first, run[-1]))
        else:
            yield _Span(first, run[-1])
    yield from single_rows


def _is_row(line: str) -> bool:
    """A line that starts with # may be a row of live cells, if it has no text."""
    is_comment = COMMENT_MARK.match(line) and re.search(r"!|[^\W_0]", line)
    return bool(line.strip()) and not is_comment


def _apgcodes(lines: list[str]) -> Iterator[_Span]:
    for at, line in enumerate(lines):
        # Catagolue's addresses give the rule after the code.
        for word in () if COMMENT_MARK.match(line) else _CODE_WORD.finditer(line):
            if apgcode.CODE.match(word[0]):
                yield _Span(at, at, *word.span())


def _as_comments(lines: list[str], numbers: list[int], draft: Draft) -> list[str]:
    """The lines before a pattern as its comments. A rule that they state or define is noted."""
    # Tags straight above the pattern are its own, even after a rule file.
    own = len(lines)
    while own and (re.match(r"#[A-Z]++(?:\s|$)", lines[own - 1]) or not lines[own - 1].strip()):
        own -= 1
    comments = []
    for at, line in [*_without_rule_files(lines[:own], draft), *enumerate(lines[own:], own)]:
        if COMMENT_MARK.match(line):
            comments.append(line)
        elif spelling := _stated_rule(line):
            draft.name_rule(spelling, numbers[min(at, len(numbers) - 1)] + 1)
        elif line.strip() and line != FENCE:
            draft.has_prose = True
            comments.append("#C " + line.strip())
    return comments


def _stated_rule(line: str) -> str:
    """The rule on a line that says nothing else. One unknown word counts, and is refused later."""
    if labelled := _RULE_LINE.match(line):
        spelling = labelled[1].strip(" ,;")
        return spelling if " " not in spelling or spelled_rule(spelling) else ""
    is_spelled = _RULE_WORD.match(line := line.strip()) and spelled_rule(line)
    return line if is_spelled else ""


def _without_rule_files(lines: list[str], draft: Draft) -> Iterator[tuple[int, str]]:
    """The other lines, with their places. A rule file runs to the next one, or to a fence."""
    start = None
    for at, line in enumerate([*lines, FENCE]):
        report()
        begins = line.lstrip().startswith(RULE_FILE_MARK)
        if start is not None and (begins or line == FENCE):
            draft.rule_files.append("\n".join(lines[start:at]).strip() + "\n")
            start = None
        if begins:
            start = at
        elif start is None and line != FENCE:
            yield at, line


def read_afterword(lines: list[str], draft: Draft) -> None:
    """Keep what follows the cells: rule files, and all else as comments."""
    for _, line in _without_rule_files(lines, draft):
        spelling = "" if draft.names_rule else _stated_rule(line)
        if spelling and ":" not in spelling and spelled_rule(spelling):
            draft.name_rule(spelling, 0)
        elif line.strip("` \t"):
            draft.notes.add(line)
        if _SURE_HEADER.match(line):
            draft.tell(MORE_PATTERNS)


def mentioned_rule(comments: list[str]) -> str:
    """A rule's spelling that occurs in free text, if any."""
    found = (_RULE_WORD.search(line) for line in comments)
    return next((word[0] for word in found if word), "")
