"""Copying and pasting, through the system's clipboard where the cells fit in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.selected import Selected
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


class Copy(NamedTuple):
    """Cells as a tree, and the text that stands for them outside."""

    contents: life.Loaded
    text: str
    remark: str


@dataclass
class SharedClipboard:
    """What all tabs share: the copy that the system was last given, and one still being made."""

    system: SystemClipboard
    offered: Copy | None = None
    under_way: life.Reply[Copy] | None = None


def _copy_of(snapshot: life.Snapshot) -> Copy:
    """A whole pattern keeps its notes, grid, place and generation; a part, its cells and frame."""
    pattern = snapshot.pattern
    selected: Selected | None = snapshot.selection
    cells, frame = pattern, None
    if selected:
        piece = selected.contents(pattern)
        frame = life.Rect(0, 0, piece.rect.width, piece.rect.height)
        cells = piece.cells.shift(-piece.rect.x, -piece.rect.y).with_notes("", "", ())
        cells = cells.with_generation(pattern.generation % len(pattern.rule.phases))
    if not cells:
        raise life.PatternError("there are no live cells to copy")
    amount = wording.counted(cells.population, "cell")
    try:
        text = life.to_text(cells, max_bytes=MOST_BYTES, frame=frame)
        remark = f"Copied {amount} as RLE"
    except life.PatternError:
        text = f"Infinite Life is holding {amount}: too many to pass on as text."
        remark = f"Copied {amount}: too many for other programs, but you can paste them here"
    return Copy(life.Loaded(cells, "rle", (), False, names_rule=True, frame=frame), text, remark)


class Clipboard:
    def __init__(self, session: Session, shared: SharedClipboard | SystemClipboard) -> None:
        self._session = session
        self._shared = shared if isinstance(shared, SharedClipboard) else SharedClipboard(shared)

    def copy(self) -> life.Reply[Copy]:
        """Copy the selection, or else everything."""
        shared = self._shared

        def done(copy: Copy | None = None) -> None:
            if shared.under_way is reply:
                shared.under_way = None
            if copy:
                shared.offered = copy
                shared.system.put_text(copy.text)
                self._session.say(copy.remark)

        reply = shared.under_way = self._session.runner.query(_copy_of, "copy")
        reply.then(done, done)
        return reply

    def put_text(self, text: str) -> None:
        self._shared.system.put_text(text[: MOST_BYTES // 4])
        self._session.say("Copied")

    def contents(self) -> Callable[[], life.Loaded] | None:
        """A function for another thread that gives what the clipboard holds now.

        If there is nothing to read, it tells the user and returns None.
        """
        shared = self._shared
        if under_way := shared.under_way:
            return lambda: under_way.result().contents
        text, own = shared.system.get_text(), shared.offered
        if not text.strip():
            self._session.warn(UNREADABLE)
            return None

        def read() -> life.Loaded:
            if own and text.split() == own.text.split():  # the system may change line ends
                return own.contents
            try:
                return life.read(text.encode(errors="replace"))
            except life.PatternError as error:
                raise life.PatternError(f"Cannot read the clipboard: {error}") from None

        return read

    def reader(self) -> Callable[[], tuple[life.Loaded, None]] | None:
        read = self.contents()
        return read and (lambda: (read(), None))
