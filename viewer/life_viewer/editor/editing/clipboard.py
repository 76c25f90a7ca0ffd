"""Copying and pasting, through the system's clipboard where the cells fit in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells import lattice
from life_viewer.editor.cells.piece import Piece
from life_viewer.editor.editing.selected import Selected
from life_viewer.editor.session import Session

# Under X11, offering much more text than this to another program ends the process.
MOST_BYTES = 4_000_000

UNREADABLE = (
    "The clipboard holds no text, or more than this system passes on (about 1 MB), or another "
    "program is using it. Save a large pattern to a file and open that"
)


class SystemClipboard(Protocol):
    def get_text(self) -> str: ...
    def put_text(self, text: str, /) -> None: ...


class Clipping(NamedTuple):
    """Cells as a tree, and the text that stands for them outside."""

    contents: life.Loaded
    text: str
    remark: str


@dataclass
class SharedClipboard:
    """What all tabs share: the copy that the system was last given, and one still being made."""

    system: SystemClipboard
    offered: Clipping | None = None
    under_way: life.Reply[Clipping] | None = None


def _copy_of(snapshot: life.Snapshot) -> Clipping:
    """With nothing selected, all is kept: notes, grid, place and generation.

    A selection keeps its frame instead, and the notes and grid only if it holds all the cells.
    """
    pattern = snapshot.pattern
    selected: Selected | None = snapshot.selection
    cells, frame = pattern, None
    piece = selected.contents(pattern) if selected else None
    if piece and piece.cells.occupied() != pattern.occupied():
        piece = Piece(piece.cells.with_notes("", "", ()), piece.rect)
    elif pattern.rule.grid:
        piece = None
    if piece:
        piece = piece.shifted(*lattice.aligned(pattern.rule, -piece.rect.x, -piece.rect.y))
        frame = piece.rect
        cells = piece.cells.with_generation(pattern.generation % pattern.rule.background_period)
    if not cells:
        raise life.PatternError("there are no live cells to copy")
    amount = wording.counted(cells.occupied().population, "cell")
    try:
        text = life.to_text(cells, max_bytes=MOST_BYTES, frame=frame)
        remark = f"Copied {amount} as RLE"
    except life.PatternError:
        text = f"Infinite Life is holding {amount}: too many to pass on as text."
        remark = f"Copied {amount}: too many for other programs, but you can paste them here"
    return Clipping(
        life.Loaded(cells, "rle", (), False, names_rule=True, frame=frame), text, remark
    )


class Clipboard:
    def __init__(self, session: Session, shared: SharedClipboard) -> None:
        self._session, self._shared = session, shared

    def copy(self) -> life.Reply[Clipping]:
        """Copy the selection, or else everything."""
        shared = self._shared

        def done(copy: Clipping | None = None) -> None:
            if shared.under_way is reply:
                shared.under_way = None
            if copy:
                # If the system refuses the text, what it still holds stands for the copy here.
                is_taken = self._offer(copy.text, copy.remark, "Copied for this window only")
                shared.offered = copy if is_taken else copy._replace(text=shared.system.get_text())

        reply = shared.under_way = self._session.runner.query(_copy_of, "copy")
        reply.then(done, done)
        return reply

    def put_text(self, text: str) -> None:
        self._offer(text[: MOST_BYTES // 4], "Copied", "Not copied")

    def _offer(self, text: str, remark: str, if_refused: str) -> bool:
        try:
            self._shared.system.put_text(text)
        except OSError as error:
            self._session.warn(f"{if_refused}: {error}")
            return False
        self._session.say(remark)
        return True

    def contents(self) -> Callable[[], life.Loaded] | None:
        """A function for another thread that gives what the clipboard holds now.

        If there is nothing to read, it tells the user and returns None.
        """
        shared = self._shared
        if under_way := shared.under_way:
            return lambda: under_way.result().contents
        text, own = shared.system.get_text(), shared.offered
        # The system may change line ends. Splitting megabytes takes a frame, so it comes second.
        if own and (text == own.text or text.split() == own.text.split()):
            return lambda: own.contents
        if not text.strip():
            self._session.warn(UNREADABLE)
            return None

        rule = self._session.pattern.rule

        def read() -> life.Loaded:
            try:
                return life.read(text.encode(errors="replace"), sources=[rule.source])
            except life.PatternError as error:
                raise life.PatternError(f"Cannot read the clipboard: {error}") from None

        return read
