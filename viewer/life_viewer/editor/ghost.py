"""The ghost: cells that follow the pointer until a click puts them down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import life_engine as life
from life_viewer.editor.keymap import key_name
from life_viewer.editor.piece import Change, PasteMode, Piece, Placement
from life_viewer.editor.session import Session

Cell = tuple[int, int]


@dataclass(frozen=True)
class _Carried:
    """An empty field takes on the piece's rule, if that was stated, and the notes that it has."""

    piece: Piece
    names_rule: bool
    remarks: tuple[str, ...]

    def rule_on(self, field: life.Pattern) -> life.Rule:
        own = self.piece.cells.rule
        is_free = not field and not field.rule.grid and field.rule.base != own
        return own if self.names_rule and is_free else field.rule

    def offset(self, cell: Cell) -> Cell:
        """The shift that puts the piece's middle on a cell."""
        x, y, width, height = self.piece.rect
        return cell[0] - x - width // 2, cell[1] - y - height // 2


def _latest(versions: Sequence[life.Reply[_Carried]]) -> _Carried | None:
    return next((reply.result() for reply in reversed(versions) if reply.succeeded), None)


class Ghost:
    """Each change is a query on the last, so a click lands what the keys before it made."""

    def __init__(self, session: Session) -> None:
        self.mode = PasteMode.OR
        self.label = ""
        self._session = session
        self._versions: tuple[life.Reply[_Carried], ...] = ()

    @property
    def active(self) -> bool:
        return bool(self._versions)

    def placement(self, cell: Cell) -> Placement | None:
        if carried := _latest(self._versions):
            return Placement(self._session.pattern, carried.piece, carried.offset(cell), self.mode)
        return None

    def stamp(self, label: str, make: Callable[[], life.Pattern]) -> None:
        """Carry the cells that `make` gives, on another thread."""

        def read() -> life.Loaded:
            cells = make().with_notes("", "", ())
            return life.Loaded(cells, "rle", (), False, names_rule=cells.rule != life.LIFE)

        self.carry(label, read)

    def summon(self, label: str, make: Callable[[], tuple[Piece, tuple[str, ...]]]) -> None:
        self.stamp(label, lambda: make()[0].cells)

    def carry(self, label: str, read: Callable[[], life.Loaded]) -> None:
        """Like `stamp`, with the frame, notes and remarks of a text."""
        open_key = key_name(self._session.settings.values, "open_clipboard")

        def take(snapshot: life.Snapshot) -> _Carried:
            loaded, field = read(), snapshot.pattern
            if not loaded.pattern:
                raise life.PatternError("there are no live cells to paste")
            carried = _Carried(Piece.of(loaded.pattern, loaded.frame), loaded.names_rule, ())
            rule, remarks = loaded.pattern.rule, loaded.notices
            if rule.grid and rule.grid != field.rule.grid:
                remarks += (f"Made for the bounded grid {rule}; {open_key} opens it on that",)
            if rule.unbounded().base != carried.rule_on(field).unbounded().base:
                remarks += (f"Made for the rule {rule}, but this field runs {field.rule}",)
            return replace(carried, remarks=remarks)

        def done(carried: _Carried) -> None:
            for remark in carried.remarks:
                self._session.say(remark)

        def failed() -> None:
            if reply in self._versions:
                self.dismiss()

        reply = self._session.runner.query(take, "paste")
        self.label, self._versions = label, (reply,)
        reply.then(done, failed)

    def dismiss(self) -> None:
        self.label, self._versions = "", ()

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
            return replace(carried, piece=change(carried.piece, rule))

        self._versions = (*versions, self._session.runner.query(work, label))

    def land(self, cell: Cell, keep: bool = False) -> None:
        versions, mode = self._versions, self.mode

        def change(pattern: life.Pattern) -> life.Edited:
            if not (carried := _latest(versions)):
                return life.Edited(pattern)
            piece, rule = carried.piece.shifted(*carried.offset(cell)), carried.rule_on(pattern)
            remarks = () if rule == pattern.rule else (f"The field now runs {rule}",)
            landed, losses = piece.landed_on(pattern.with_rule(rule), mode)
            return life.Edited(landed, remarks=remarks + losses)

        self._session.runner.edit(change, "paste")
        if not keep:
            self.dismiss()
