"""The selection: a rectangle, or one picked object, and the edits that act on it."""

import time
from collections.abc import Callable
from dataclasses import replace

import life_engine as life
from life_viewer.editor.piece import Change, PasteMode, Piece, Placement
from life_viewer.editor.selected import Lifted, Selected
from life_viewer.editor.session import Session

SECONDS_BETWEEN_CHECKS = 0.1
_LANE = "tracking"
# Stands for a selection that is still being worked out, so that commands can queue behind it.
_AWAITED = Selected(life.Rect(0, 0, 0, 0))


def _pick_alone(piece: Piece, field: life.Pattern) -> life.PickedObject | None:
    cells = piece.cells.with_rule(field.rule).with_generation(field.generation)
    return life.pick(cells, *cells.cells()[0].tolist()) if cells else None


class Selection:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._checked: tuple[object, float] = (None, 0.0)

    @property
    def selected(self) -> Selected | None:
        selected: Selected | None = self._session.runner.selection
        return selected

    @property
    def picked(self) -> life.PickedObject | None:
        selected = self.selected
        return selected.picked if selected else None

    @property
    def frame(self) -> life.Rect | None:
        selected = self.selected
        return selected.frame_at(self._session.pattern.generation) if selected else None

    @property
    def resting(self) -> Placement | None:
        """An object that was moved or turned is still being placed, until the field changes."""
        selected = self.selected
        if not (selected and selected.picked and selected.lifted and selected.was_moved):
            return None
        resting = Placement(selected.lifted.beneath, selected.lifted.piece, (0, 0))
        return resting if selected.is_lifted_from(self._session.pattern) else None

    def select(self, rect: life.Rect | None) -> None:
        self._session.runner.select(Selected(rect) if rect else None)

    def select_all(self) -> None:
        def choose(snapshot: life.Snapshot) -> Selected | None:
            bounds = snapshot.pattern.bounds
            return Selected(bounds) if bounds else None

        self._select_by(choose, "select all", "There are no cells to select")

    def pick(self, x: int, y: int, reach: int) -> None:
        def choose(snapshot: life.Snapshot) -> Selected | None:
            picked = life.pick(snapshot.pattern, x, y, reach)
            if not (picked and picked.pattern.bounds):
                return None
            selected = Selected(picked.pattern.bounds, picked)
            return replace(selected, lifted=selected.lift(snapshot.pattern))

        self.select(None)
        self._select_by(choose, "pick", "")

    def _select_by(
        self, choose: Callable[[life.Snapshot], Selected | None], label: str, if_nothing: str
    ) -> None:
        reply = self._session.runner.select_by(choose, label, self.selected or _AWAITED)
        reply.then(lambda found: found or not if_nothing or self._session.say(if_nothing))

    def read(self, label: str) -> life.Reply[life.Pattern]:
        """The selected cells, or else all, in their place and with the field's rule and age."""

        def cells(snapshot: life.Snapshot) -> life.Pattern:
            pattern, selected = snapshot.pattern, snapshot.selection
            own: life.Pattern = selected.contents(pattern).cells if selected else pattern
            return own.with_rule(pattern.rule).with_generation(pattern.generation)

        return self._session.runner.query(cells, label)

    def reader(self) -> Callable[[life.Pattern], Piece]:
        def read(pattern: life.Pattern) -> Piece:
            selected: Selected | None = self._session.runner.snapshot.selection
            return selected.contents(pattern) if selected else Piece.of(pattern)

        return read

    def lift(self) -> life.Reply[Lifted | None]:
        def lifted(snapshot: life.Snapshot) -> Lifted | None:
            selected: Selected | None = snapshot.selection
            return selected.lift(snapshot.pattern) if selected else None

        return self._session.runner.query(lifted, "move")

    def edit(
        self, label: str, change: Callable[[life.Pattern, Selected], life.Edited]
    ) -> life.Reply[life.Snapshot]:
        """Change both the pattern and the selection, if there is one by then."""
        return self._session.runner.edit_selected(
            lambda pattern, selected: change(pattern, selected) if selected else pattern, label
        )

    def transform(self, label: str, change: Change) -> life.Reply[life.Snapshot]:
        """Take the selected cells out, change them, and put them back."""

        def edit(pattern: life.Pattern, selected: Selected) -> life.Edited:
            lifted = selected.lift(pattern)
            piece = change(lifted.piece, pattern.rule)
            whole, losses = piece.landed_on(lifted.beneath, PasteMode.OR)
            picked = None
            if selected.picked:
                piece = replace(piece, rect=piece.cells.bounds or piece.rect)
                picked = _pick_alone(piece, pattern)
            moved = Selected(piece.rect, picked, Lifted(piece, lifted.beneath, whole), True)
            return life.Edited(whole, moved, losses)

        return self.edit(label, edit)

    def clear_inside(
        self, label: str = "clear", provided: Callable[[], bool] = lambda: True
    ) -> None:
        def edit(pattern: life.Pattern, selected: Selected) -> life.Edited:
            if not provided():
                return life.Edited(pattern)
            if selected.picked:
                return life.Edited(selected.lift(pattern).beneath, None)
            return life.Edited(pattern.clear(selected.rect), Selected(selected.rect))

        self.edit(label, edit)

    def clear_outside(self) -> None:
        def edit(pattern: life.Pattern, selected: Selected) -> life.Edited:
            kept, _ = selected.contents(pattern).landed_on(pattern - pattern, PasteMode.OR)
            return life.Edited(kept, selected)

        self.edit("clear outside", edit)

    def fill(self, density: float) -> None:
        def edit(pattern: life.Pattern, selected: Selected) -> life.Edited:
            rect = selected.frame_at(pattern.generation)
            soup = life.random_fill(rect, density, rule=pattern.rule)
            return life.Edited(pattern.clear(rect) | soup, Selected(rect))

        self.edit("random fill", edit)

    def update(self) -> None:
        """Let go of an object that has been destroyed."""
        session = self._session
        snapshot = session.runner.snapshot
        selected, pattern = snapshot.selection, snapshot.pattern
        if session.runner.busy or not (selected and selected.picked):
            return
        checked, checked_at = self._checked
        moment = (pattern.generation, snapshot.revision)
        if selected.is_lifted_from(pattern) or checked == moment:
            return
        if time.monotonic() < checked_at + SECONDS_BETWEEN_CHECKS or session.jobs.active(_LANE):
            return

        def done(is_there: bool) -> None:
            if not is_there and self.selected is selected and not session.runner.busy:
                self.select(None)

        self._checked = (moment, time.monotonic())
        session.jobs.start(
            "follow", lambda: selected.object_in(pattern) is not None, done, lane=_LANE
        )
