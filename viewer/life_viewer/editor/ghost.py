"""The ghost: cells that follow the pointer until a click puts them down."""

from collections.abc import Callable
from dataclasses import dataclass

import life_engine as life
from life_viewer.editor.piece import Change, PasteMode, Piece, Placement
from life_viewer.editor.session import Session

Cell = tuple[int, int]


@dataclass(eq=False)
class _Slot:
    """Changed on the runner's thread, so that a click lands what the keys before it made."""

    label: str
    piece: Piece | None = None


def _offset(piece: Piece, cell: Cell) -> Cell:
    """The shift that puts the piece's middle on a cell."""
    x, y, width, height = piece.rect
    return cell[0] - x - width // 2, cell[1] - y - height // 2


class Ghost:
    def __init__(self, session: Session) -> None:
        self.mode = PasteMode.OR
        self._session = session
        self._slot: _Slot | None = None

    @property
    def active(self) -> bool:
        return self._slot is not None

    @property
    def label(self) -> str:
        return self._slot.label if self._slot else ""

    def placement(self, cell: Cell) -> Placement | None:
        piece = self._slot.piece if self._slot else None
        if piece is None:
            return None
        return Placement(self._session.pattern, piece, _offset(piece, cell), self.mode)

    def summon(self, label: str, make: Callable[[], tuple[Piece, tuple[str, ...]]]) -> None:
        """`make` gives the cells, and any remarks for the user, on the runner's thread."""
        slot = self._slot = _Slot(label)

        def fill(pattern: life.Pattern) -> tuple[str, ...]:
            piece, remarks = make()
            if not piece.cells:
                raise life.PatternError("there are no live cells to paste")
            slot.piece = piece
            rule = piece.cells.rule
            if rule != pattern.rule.unbounded() and not _brings_rule(piece, pattern):
                remarks += (f"Made for the rule {rule}, but this field runs {pattern.rule}",)
            return remarks

        def done(remarks: tuple[str, ...]) -> None:
            for remark in remarks:
                self._session.say(remark)

        def failed() -> None:
            if self._slot is slot:
                self.dismiss()

        self._session.consult("paste", fill, done, failed)

    def dismiss(self) -> None:
        self._slot = None

    def cycle_mode(self) -> None:
        modes = list(PasteMode)
        self.mode = modes[(modes.index(self.mode) + 1) % len(modes)]

    def transform(self, label: str, change: Change) -> None:
        slot = self._slot

        def work(pattern: life.Pattern) -> None:
            if slot and slot.piece:
                brings_rule = _brings_rule(slot.piece, pattern)
                rule = slot.piece.cells.rule if brings_rule else pattern.rule.unbounded()
                slot.piece = change(slot.piece, rule)

        self._session.consult(label, work)

    def land(self, cell: Cell, keep: bool = False) -> None:
        slot, mode = self._slot, self.mode

        def change(pattern: life.Pattern) -> tuple[life.Pattern, int]:
            if not (slot and slot.piece):
                return pattern, 0
            if _brings_rule(slot.piece, pattern):
                pattern = pattern.with_rule(slot.piece.cells.rule)
            return slot.piece.shifted(*_offset(slot.piece, cell)).landed_on(pattern, mode)

        self._session.edit_on_grid("paste", change)
        if not keep:
            self.dismiss()


def _brings_rule(piece: Piece, pattern: life.Pattern) -> bool:
    """An empty field takes the piece's rule; but Life may only mean that the text named none."""
    return not pattern and not pattern.rule.grid and piece.cells.rule != life.LIFE
