"""The ghost: cells that follow the pointer until a click puts them down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import life_engine as life
from life_viewer.editor.cells import lattice, paste_notes, states
from life_viewer.editor.cells.piece import Change, PasteMode, Piece, Placement
from life_viewer.editor.cells.shapes import Cell
from life_viewer.editor.editing.selected import Selected
from life_viewer.editor.keys.keymap import key_name
from life_viewer.editor.session import Session


@dataclass(frozen=True)
class _Carried:
    """An empty field takes on the piece's rule, if that was stated, and the notes that it has."""

    piece: Piece
    names_rule: bool
    remarks: tuple[str, ...] = ()

    def rule_on(self, field: life.Pattern) -> life.Rule:
        own = self.piece.cells.rule
        is_free = not field and not field.rule.grid and field.rule.base != own
        return own if self.names_rule and is_free else field.rule

    def offset(self, cell: Cell) -> Cell:
        """The shift that puts the piece's middle on a cell."""
        x, y, width, height = self.piece.rect
        dx, dy = cell[0] - x - width // 2, cell[1] - y - height // 2
        return lattice.aligned(self.piece.cells.rule, dx, dy)


def _latest(versions: Sequence[life.Reply[_Carried]]) -> _Carried | None:
    return next((reply.result() for reply in reversed(versions) if reply.succeeded), None)


class Ghost:
    """Each change is a query on the last, so a click lands what the keys before it made.

    While it is `pinned`, its middle is on that cell and not under the pointer.
    """

    def __init__(self, session: Session) -> None:
        self.mode = PasteMode.OR
        self.label = ""
        self.pinned: Cell | None = None
        self._session = session
        self._versions: tuple[life.Reply[_Carried], ...] = ()

    @property
    def active(self) -> bool:
        return bool(self._versions)

    def placement(self, cell: Cell) -> Placement | None:
        if carried := _latest(self._versions):
            offset = carried.offset(self.pinned or cell)
            return Placement(self._session.pattern, carried.piece, offset, self.mode)
        return None

    def stamp(self, label: str, make: Callable[[], life.Pattern]) -> None:
        """Carry the cells that `make` gives, on another thread."""

        def read() -> life.Loaded:
            cells = make().with_notes("", "", ())
            return life.Loaded(cells, "rle", (), False, names_rule=cells.rule != life.LIFE)

        self.carry(label, read)

    def carry(self, label: str, read: Callable[[], life.Loaded]) -> life.Reply[Any]:
        """Like `stamp`, with the frame, notes and remarks of a text."""
        open_key = key_name(self._session.settings.values, "open_clipboard")

        def take(snapshot: life.Snapshot) -> _Carried:
            loaded, field = read(), snapshot.pattern
            if not loaded.pattern:
                raise life.PatternError("there are no live cells to paste")
            carried = _Carried(Piece.of(loaded.pattern, loaded.frame), loaded.names_rule)
            rule, remarks = loaded.pattern.rule, loaded.notices
            if rule.grid and rule.grid != field.rule.grid:
                remarks += (f"Made for the bounded grid {rule}; {open_key} opens it on that",)
            landing_rule = carried.rule_on(field).unbounded()
            if rule.unbounded().base != landing_rule.base:
                remarks += (f"Made for the rule {rule}, but this field runs {field.rule}",)
            cells, losses = states.converted(carried.piece.cells, landing_rule)
            if not cells:
                raise life.PatternError(f"{field.rule} has none of the states of these cells")
            piece = replace(carried.piece, cells=cells).measured()
            return _Carried(piece, landing_rule != field.rule.unbounded(), remarks + losses)

        def done(carried: _Carried) -> None:
            for remark in carried.remarks:
                self._session.say(remark)

        def failed() -> None:
            if reply in self._versions:
                self.dismiss()

        reply = self._session.runner.query(take, "paste")
        self.label, self._versions, self.pinned = label, (reply,), None
        reply.then(done, failed)
        return reply

    def dismiss(self) -> None:
        self.label, self._versions, self.pinned = "", (), None

    def pin(self, cells: life.Pattern) -> None:
        """Carry these cells instead, and hold them where they are until the pointer moves away."""
        if self.active and (bounds := cells.bounds):
            self.transform(
                "snap", lambda piece, _: Piece.of(paste_notes.carried_over(piece.cells, cells))
            )
            self.pinned = bounds.x + bounds.width // 2, bounds.y + bounds.height // 2

    def nudge(self, cell: Cell, dx: int, dy: int) -> None:
        x, y = self.pinned or cell
        self.pinned = life.wrap(x + dx), life.wrap(y + dy)

    def cycle_mode(self) -> None:
        modes = list(PasteMode)
        self.mode = modes[(modes.index(self.mode) + 1) % len(modes)]

    def transform(self, label: str, change: Change) -> None:
        versions = self._versions
        versions = versions[max((i for i, v in enumerate(versions) if v.succeeded), default=0) :]

        def work(snapshot: life.Snapshot) -> _Carried:
            if not (carried := _latest(versions)):
                raise life.Cancelled
            rule = carried.rule_on(snapshot.pattern).unbounded()
            return replace(carried, piece=change(carried.piece, rule).measured())

        self._versions = (*versions, self._session.runner.query(work, label))

    def land(self, cell: Cell, keep: bool = False) -> None:
        versions, mode, cell = self._versions, self.mode, self.pinned or cell

        def change(pattern: life.Pattern) -> life.Edited:
            if not (carried := _latest(versions)):
                return life.Edited(pattern)
            piece, rule = carried.piece.shifted(*carried.offset(cell)), carried.rule_on(pattern)
            remarks = () if rule == pattern.rule else (f"The field now runs {rule}",)
            landed, losses = piece.landed_on(pattern.with_rule(rule), mode)
            if pattern:
                return life.Edited(paste_notes.appended(landed, piece.cells), remarks=losses)
            edited = life.Edited(paste_notes.adopted(landed, piece.cells), remarks=remarks + losses)
            # A post's margins are selected, so that a copy gives them back.
            keeps_frame = piece.cells.comments and piece.rect != landed.bounds
            return edited._replace(selection=Selected(piece.rect)) if keeps_frame else edited

        self._session.runner.edit(change, "paste")
        if not keep:
            self.dismiss()
