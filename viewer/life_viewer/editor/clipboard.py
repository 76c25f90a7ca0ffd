"""Copying and pasting, through the system's clipboard where the cells fit in it."""

from collections.abc import Callable
from typing import Protocol

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.piece import Piece
from life_viewer.editor.session import Session

# Under X11, offering much more text than this to another program ends the process.
MOST_BYTES = 4_000_000

UNREADABLE = (
    "The clipboard holds no text, or more than this system passes on (about 1 MB). "
    "Save a large pattern to a file and open that"
)


class SystemClipboard(Protocol):
    def get_text(self) -> str: ...
    def put_text(self, text: str, /) -> None: ...


class Clipboard:
    def __init__(self, session: Session, system: SystemClipboard) -> None:
        self._session, self._system = session, system
        # The last copy, which keeps its frame, and the text that stands for it outside.
        self._copied: tuple[life.Pattern, life.Rect] | None = None
        self._offered = ""
        self._copies_under_way = 0

    def copy(self, read: Callable[[life.Pattern], Piece], is_whole: bool) -> None:
        """A whole pattern keeps its notes, grid, place and generation; a part is only cells."""

        def work(pattern: life.Pattern) -> tuple[str, str]:
            piece = read(pattern)
            if not piece.cells:
                raise life.PatternError("there are no live cells to copy")
            cells = pattern if is_whole else piece.cells.with_notes("", "", ())
            amount = wording.counted(cells.population, "cell")
            try:
                text = life.to_text(cells if is_whole else _bare(cells), max_bytes=MOST_BYTES)
                remark = f"Copied {amount} as RLE"
            except life.PatternError:
                text = f"Infinite Life is holding {amount}: too many to pass on as text."
                remark = (
                    f"Copied {amount}: too many for other programs, but you can paste them here"
                )
            self._copied = cells, piece.rect
            return text, remark

        def done(result: tuple[str, str] | None = None) -> None:
            self._copies_under_way -= 1
            if result:
                self._offered, remark = result
                self._system.put_text(self._offered)
                self._session.say(remark)

        self._copies_under_way += 1
        self._session.consult("copy", work, done, done)

    def put_text(self, text: str) -> None:
        self._system.put_text(text[: MOST_BYTES // 4])
        self._session.say("Copied")

    def reader(self) -> Callable[[], tuple[life.Loaded, life.Rect | None]] | None:
        """A function for another thread that gives the contents, and their frame if they have one.

        If there is nothing to read, it tells the user and returns None.
        """
        text, is_own = "", True
        if not self._copies_under_way:
            text = self._system.get_text()
            if not text.strip():
                self._session.warn(UNREADABLE)
                return None
            is_own = text.split() == self._offered.split()  # the system may change line ends

        def read() -> tuple[life.Loaded, life.Rect | None]:
            if is_own and self._copied:
                cells, frame = self._copied
                return life.Loaded(cells, "rle", (), False), frame
            try:
                return life.read(text.encode(errors="replace")), None
            except life.PatternError as error:
                raise life.PatternError(f"Cannot read the clipboard: {error}") from None

        return read


def _bare(cells: life.Pattern) -> life.Pattern:
    x, y, _, _ = cells.bounds or (0, 0, 0, 0)
    return cells.shift(-x, -y).with_generation(cells.generation % len(cells.rule.phases))
