"""The selection: a rectangle, or one picked object, and the edits that act on it."""

import time
from collections.abc import Callable
from dataclasses import replace

import life_engine as life
from life_viewer.editor.cells.piece import Change, PasteMode, Piece, Placement
from life_viewer.editor.circuits.parts import pick_at
from life_viewer.editor.editing.selected import Lifted, Selected
from life_viewer.editor.session import Session

SECONDS_BETWEEN_CHECKS = 0.1
SECONDS_OF_A_STALE_COUNT = 0.25
_LANE, _COUNTING = "tracking", "counting"
# Stands for a selection that is still being worked out, so that commands can queue behind it.
_AWAITED = Selected(life.Rect(0, 0, 0, 0))


def _as_object(piece: Piece, field: life.Pattern, label: str) -> life.PickedObject | None:
    cells = piece.cells.with_rule(field.rule).with_generation(field.generation).alive()
    return life.PickedObject.of(cells, label) if cells and not piece.is_repeated else None


class Selection:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._checked: tuple[object, float] = (None, 0.0)
        self._counted: tuple[life.Rect, life.Pattern] | None = None
        self._population: int | None = None
        self._counted_at = 0.0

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
    def population(self) -> int | None:
        """The live cells in the rectangle, a moment ago; None while the count takes long."""
        counting = self._session.jobs.active(_COUNTING)
        is_stale = counting and counting[0].seconds > SECONDS_OF_A_STALE_COUNT
        return None if is_stale else self._population

    @property
    def resting(self) -> Placement | None:
        """Moved cells, or a turned object, are still being placed until the field changes."""
        selected = self.selected
        if not (selected and selected.lifted and selected.is_being_placed):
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

    def shrink(self) -> None:
        def choose(snapshot: life.Snapshot) -> Selected | None:
            selected: Selected | None = snapshot.selection
            if not selected or selected.picked:
                return selected
            if not (bounds := selected.contents(snapshot.pattern).cells.bounds):
                raise life.PatternError("there are no cells in the selection")
            return Selected(bounds)

        self._select_by(choose, "shrink", "")

    def pick(self, x: int, y: int, reach: int) -> None:
        def choose(snapshot: life.Snapshot) -> Selected | None:
            picked = pick_at(snapshot.pattern.alive(), x, y, reach)
            if not (picked and picked.pattern.bounds):
                return None
            selected = Selected(picked.pattern.bounds, picked)
            return replace(selected, lifted=selected.lift(snapshot.pattern))

        self.select(None)
        self._select_by(choose, "pick", "")

    def _select_by(
        self, choose: Callable[[life.Snapshot], Selected | None], label: str, if_nothing: str
    ) -> None:
        def done(found: Selected | None) -> None:
            if if_nothing and not found:
                self._session.say(if_nothing)

        self._session.runner.select_by(choose, label, self.selected or _AWAITED).then(done)

    def read(self, label: str) -> life.Reply[life.Pattern]:
        """The selected cells, or else all, in their place and with the field's rule and age."""

        def cells(snapshot: life.Snapshot) -> life.Pattern:
            pattern, selected = snapshot.pattern, snapshot.selection
            own: life.Pattern = selected.contents(pattern).cells if selected else pattern
            return own.with_rule(pattern.rule).with_generation(pattern.generation)

        return self._session.runner.query(cells, label)

    def lift(self) -> life.Reply[Lifted | None]:
        def lifted(snapshot: life.Snapshot) -> Lifted | None:
            selected: Selected | None = snapshot.selection
            return selected.lift(snapshot.pattern).measured() if selected else None

        return self._session.runner.query(lifted, "move")

    def edit(
        self, label: str, change: Callable[[life.Pattern, Selected], life.Edited]
    ) -> life.Reply[life.Snapshot]:
        """Change both the pattern and the selection, if there is one by then."""
        return self._session.runner.edit_selected(
            lambda pattern, selected: change(pattern, selected) if selected else pattern, label
        )

    def rewrite(
        self, label: str, change: Callable[[life.Pattern, life.Rect], life.Pattern]
    ) -> None:
        """Replace all that is inside the rectangle with what `change` makes of it."""

        def edit(pattern: life.Pattern, selected: Selected) -> life.Edited:
            rect = selected.frame_at(pattern.generation)
            inside = change(pattern.crop(rect).with_rule(pattern.rule.unbounded()), rect)
            return life.Edited(pattern.clear(rect) | inside.with_rule(pattern.rule), Selected(rect))

        self.edit(label, edit)

    def transform(self, label: str, change: Change) -> life.Reply[life.Snapshot]:
        """Take the selected cells out, change them, and put them back."""

        def edit(pattern: life.Pattern, selected: Selected) -> life.Edited:
            lifted = selected.lift(pattern)
            piece = change(lifted.piece, pattern.rule)
            whole, losses = piece.landed_on(lifted.beneath, PasteMode.OR)
            picked = None
            if selected.picked:
                piece = replace(piece, rect=piece.cells.bounds or piece.rect)
                picked = _as_object(piece, pattern, selected.picked.identity.label)
            lifted = Lifted(piece, lifted.beneath, whole).measured()
            moved = Selected(piece.rect, picked, lifted, bool(picked or any(piece.moved)))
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

    def update(self) -> None:
        self._count()
        self._follow()

    def _count(self) -> None:
        frame, pattern, jobs = self.frame, self._session.pattern, self._session.jobs
        if not frame or self.picked:
            self._counted = self._population = None
            return
        # Cropping takes turns with the stepper, so a run is counted only now and then.
        is_recent = time.monotonic() < self._counted_at + SECONDS_BETWEEN_CHECKS
        rests = is_recent and self._session.runner.running
        if rests or self._counted == (frame, pattern) or jobs.active(_COUNTING):
            return

        def count() -> int:
            return pattern.alive().crop(frame).population

        def show(population: int | None) -> None:
            self._population, self._counted_at = population, time.monotonic()

        self._counted = frame, pattern
        jobs.start("count", count, show, failed=lambda _: show(None), lane=_COUNTING)

    def _follow(self) -> None:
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
            "follow", lambda: selected.picked.found_in(pattern) is not None, done, lane=_LANE
        )
