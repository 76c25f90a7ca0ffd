"""Stepping the ghost through the places where it works on a passing ship."""

from collections.abc import Iterator

import life_engine as life
from life_viewer.editor.measuring import measured
from life_viewer.editor.overlay import Overlay
from life_viewer.field.marks import Mark, Plate


class Snapper(Overlay):
    _fits: tuple[life.Fit, ...] = ()
    _number = 0
    # The last edit before the fits were found, and where the ghost was pinned for the one shown.
    _holds_for: object = None

    @property
    def fit(self) -> life.Fit | None:
        """The one that the ghost shows, unless it has been moved or turned since."""
        ghost, runner = self.editor.ghost, self.session.runner
        if not (self._fits and self._holds_for == (runner.snapshot.revision, ghost.pinned)):
            return None
        fit, held = self._fits[self._number], self.editor.pointer.placement
        is_held = held and held.piece.cells.occupied() == fit.pattern.occupied()
        return fit if is_held or runner.busy else None

    def step(self, step: int) -> None:
        if self.fit:
            self._show(self._fits, self._number + step)
        else:
            self.session.after_edits(self._search)

    def _search(self) -> None:
        held, snapshot = self.editor.pointer.placement, self.session.runner.snapshot
        if not held:
            return

        def work() -> tuple[life.Fit, ...]:
            fits = life.snap(snapshot.pattern, held.piece.shifted(*held.offset).cells)
            for fit in fits:
                measured(fit.pattern)
            return tuple(fits)

        def done(fits: tuple[life.Fit, ...]) -> None:
            now = self.editor.pointer.placement
            is_same = self.session.runner.snapshot.revision == snapshot.revision
            if not (now and now.piece is held.piece and is_same):
                return
            if fits:
                self._show(fits, 0)
            else:
                self.session.say("There is no place near here where it acts and survives")

        self.session.analyse("snap", work, done)

    def _show(self, fits: tuple[life.Fit, ...], number: int) -> None:
        self._fits, self._number = fits, number % len(fits)
        self.editor.ghost.pin(fits[self._number].pattern)
        self._holds_for = self.session.runner.snapshot.revision, self.editor.ghost.pinned

    def marks(self) -> Iterator[Mark]:
        if (fit := self.fit) and (box := fit.pattern.bounds):
            text = f"It {fit.description} · {self._number + 1} of {len(self._fits)}"
            above = (box.x + (box.width - 1) / 2, box.y - 0.5)
            yield Plate(text, above, anchor="midbottom", offset=(0, -8), stays_in_sight=True)

    def opened(self) -> None:
        self._fits = ()
