"""The selection: a rectangle, or one picked object, and the edits that act on it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import life_engine as life
from life_viewer.editor.piece import Change, PasteMode, Piece
from life_viewer.editor.session import Session

SECONDS_BETWEEN_CHECKS = 0.1
_LANE = "tracking"


@dataclass(frozen=True)
class Lifted:
    """`whole` taken apart into the selected cells and the others.

    While the field is still `whole`, the next move starts from these parts. So a selection that
    passes over other cells neither sweeps them up nor wipes them out.
    """

    piece: Piece
    beneath: life.Pattern
    whole: life.Pattern


@dataclass(frozen=True)
class Selected:
    rect: life.Rect
    picked: life.PickedObject | None = None
    lifted: Lifted | None = None
    was_moved: bool = False

    def frame_at(self, generation: int) -> life.Rect:
        """The rectangle, which travels with a picked spaceship."""
        if not self.picked or generation == self.picked.pattern.generation:
            return self.rect
        x, y = self.picked.centre_at(generation)
        width, height = self.rect.width, self.rect.height
        corner = math.floor(x - width / 2 + 0.5), math.floor(y - height / 2 + 0.5)
        return life.Rect(0, 0, width, height).shift(*corner)

    def is_lifted_from(self, pattern: life.Pattern) -> bool:
        whole = self.lifted.whole if self.lifted else None
        return whole is not None and whole == pattern and whole.generation == pattern.generation

    def object_in(self, pattern: life.Pattern) -> life.Pattern | None:
        """The picked object as it is in `pattern`, or None if it is no longer there."""
        assert self.picked
        elapsed = pattern.generation - self.picked.pattern.generation
        is_predictable = not elapsed or self.picked.identity.period
        if pattern.rule != self.picked.pattern.rule or not is_predictable:
            return None
        odd = elapsed % len(pattern.rule.phases)
        own = self.picked.stepped(elapsed - odd).pattern.advance(odd)
        return None if own - pattern else own

    def contents(self, pattern: life.Pattern) -> Piece:
        """All that is inside the rectangle, or the object alone."""
        if self.picked:
            return self.lift(pattern).piece
        return Piece.of(pattern.crop(self.rect), self.rect)

    def lift(self, pattern: life.Pattern) -> Lifted:
        if self.lifted and self.is_lifted_from(pattern):
            # Equal patterns may differ in their notes, which may have been edited since.
            notes = pattern.name, pattern.author, pattern.comments
            return replace(self.lifted, beneath=self.lifted.beneath.with_notes(*notes))
        own = self.object_in(pattern) if self.picked else pattern.crop(self.rect)
        if own is None:
            raise life.PatternError("the object has changed; pick it again")
        return Lifted(Piece.of(own, None if self.picked else self.rect), pattern - own, pattern)


_NOTHING = Selected(life.Rect(0, 0, 0, 0))


@dataclass(eq=False)
class _Slot:
    """Edits wait their turn on the runner's thread, and each leaves its result here for the next.

    Selecting something else makes a new slot, so that it cannot disturb the edits still waiting.
    """

    selected: Selected


def _pick_alone(piece: Piece, field: life.Pattern) -> life.PickedObject | None:
    cells = piece.cells.with_rule(field.rule).with_generation(field.generation)
    return life.pick(cells, *cells.cells()[0].tolist()) if cells else None


class Selection:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._slot: _Slot | None = None
        self._checked: tuple[object, float] = (None, 0.0)

    @property
    def selected(self) -> Selected | None:
        return self._slot.selected if self._slot else None

    @property
    def picked(self) -> life.PickedObject | None:
        return self._slot.selected.picked if self._slot else None

    @property
    def frame(self) -> life.Rect | None:
        selected = self.selected
        return selected.frame_at(self._session.pattern.generation) if selected else None

    def select(self, rect: life.Rect | None) -> None:
        self._slot = _Slot(Selected(rect)) if rect else None

    def select_all(self) -> None:
        def select(pattern: life.Pattern) -> Selected | None:
            return Selected(pattern.bounds) if pattern.bounds else None

        self._select_in_turn("select all", select, "There are no cells to select")

    def pick(self, x: int, y: int, reach: int) -> None:
        seen = self._session.pattern

        def select(pattern: life.Pattern) -> Selected | None:
            # The click was aimed at the frame on the screen, which a run may have left behind.
            picked = life.pick(
                seen if seen.generation < pattern.generation else pattern, x, y, reach
            )
            if not (picked and picked.pattern.bounds):
                return None
            selected = Selected(picked.pattern.bounds, picked)
            return replace(selected, lifted=selected.lift(pattern))

        self._select_in_turn("pick", select, "")

    def _select_in_turn(
        self, label: str, select: Callable[[life.Pattern], Selected | None], if_nothing: str
    ) -> None:
        slot = self._slot = _Slot(_NOTHING)

        def fill(pattern: life.Pattern) -> bool:
            selected = select(pattern)
            slot.selected = selected or slot.selected
            return selected is not None

        def done(found: bool) -> None:
            if not found:
                self._drop(slot)
                if if_nothing:
                    self._session.say(if_nothing)

        self._session.consult(label, fill, done, lambda: self._drop(slot))

    def _drop(self, slot: _Slot) -> None:
        if self._slot is slot:
            self._slot = None

    def reader(self) -> Callable[[life.Pattern], Piece]:
        """A function for the runner's thread: what is selected by then, or else everything."""
        slot = self._slot
        return (lambda pattern: slot.selected.contents(pattern)) if slot else Piece.of

    def lift(self, done: Callable[[Lifted], object]) -> None:
        if slot := self._slot:
            self._session.consult("move", lambda pattern: slot.selected.lift(pattern), done)

    def transform(
        self,
        label: str,
        change: Change,
        ended: Callable[[bool], object] = lambda succeeded: None,
    ) -> None:
        """Take the selected cells out, change them, and put them back."""

        def edit(selected: Selected, pattern: life.Pattern) -> tuple[Selected, life.Pattern, int]:
            lifted = selected.lift(pattern)
            piece = change(lifted.piece, pattern.rule)
            whole, dropped = piece.landed_on(lifted.beneath, PasteMode.OR)
            picked = None
            if selected.picked:
                piece = Piece.of(piece.cells, piece.cells.bounds or piece.rect)
                picked = _pick_alone(piece, pattern)
            return (
                Selected(piece.rect, picked, Lifted(piece, lifted.beneath, whole), was_moved=True),
                whole,
                dropped,
            )

        self._edit(label, edit, ended)

    def clear_inside(self, label: str = "clear") -> None:
        def edit(selected: Selected, pattern: life.Pattern) -> tuple[Selected, life.Pattern, int]:
            if selected.picked:
                return _NOTHING, selected.lift(pattern).beneath, 0
            return Selected(selected.rect), pattern.clear(selected.rect), 0

        self._edit(label, edit)

    def clear_outside(self) -> None:
        def edit(selected: Selected, pattern: life.Pattern) -> tuple[Selected, life.Pattern, int]:
            kept, _ = selected.contents(pattern).landed_on(pattern - pattern, PasteMode.OR)
            return selected, kept, 0

        self._edit("clear outside", edit)

    def fill(self, density: float) -> None:
        def edit(selected: Selected, pattern: life.Pattern) -> tuple[Selected, life.Pattern, int]:
            rect = selected.frame_at(pattern.generation)
            soup = life.random_fill(rect, density, rule=pattern.rule)
            return Selected(rect), pattern.clear(rect) | soup, 0

        self._edit("random fill", edit)

    def _edit(
        self,
        label: str,
        edit: Callable[[Selected, life.Pattern], tuple[Selected, life.Pattern, int]],
        ended: Callable[[bool], object] = lambda succeeded: None,
    ) -> None:
        """Change both the pattern and the selection. Undo and redo bring the selection along."""
        slot = self._slot
        if slot is None:
            ended(False)
            return
        before = after = slot.selected

        def change(pattern: life.Pattern) -> tuple[life.Pattern, int]:
            nonlocal before, after
            before = slot.selected
            after, pattern, dropped = edit(before, pattern)
            _ = pattern.population, pattern.bounds  # the last work that could be cancelled
            slot.selected = after
            return pattern, dropped

        def restore(selected: Selected) -> None:
            self._slot = _Slot(selected)

        self._session.edit_on_grid(
            label,
            change,
            ended=ended,
            undone=lambda: restore(before),
            redone=lambda: restore(after),
        )

    def update(self) -> None:
        """Let go of a selection that has become empty, or of an object that has been destroyed."""
        slot, session = self._slot, self._session
        if slot is None or session.runner.busy:
            return
        selected, pattern = slot.selected, session.pattern
        if not selected.rect.width:
            self._drop(slot)
        checked, checked_at = self._checked
        moment = (pattern.generation, session.runner.snapshot.revision)
        if not selected.picked or selected.is_lifted_from(pattern) or checked == moment:
            return
        if time.monotonic() < checked_at + SECONDS_BETWEEN_CHECKS or session.jobs.active(_LANE):
            return

        def done(is_there: bool) -> None:
            if not is_there and slot.selected is selected:
                self._drop(slot)

        self._checked = (moment, time.monotonic())
        session.jobs.start(
            "follow", lambda: selected.object_in(pattern) is not None, done, lane=_LANE
        )
