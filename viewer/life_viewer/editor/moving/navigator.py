"""Finding one's way: fitting, the opening view that a file asks for, and the way back to cells."""

import math
import operator
from functools import reduce
from typing import TYPE_CHECKING

import life_engine as life
from life_viewer.editor.extension import Extension
from life_viewer.editor.moving.camera import Covered
from life_viewer.editor.moving.signs import Signs
from life_viewer.field import View
from life_viewer.field.nearest import nearest_cell, shows_cells

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor

LONGEST_PERIOD = 1024
MOST_CELL_STEPS = 4_000_000  # that the search for a period may take
LARGEST_STEP = 1 << 64
LEAST_SHARE_IN_SIGHT = 0.6  # of the pattern's width and height, or the overview comes up
_LANE = "envelope"


def envelope(pattern: life.Pattern) -> life.Rect | None:
    """The bounds of all an oscillator's phases, or None if it does not soon repeat."""
    phases, cells = [pattern.alive()], 0
    while len(phases) <= LONGEST_PERIOD and phases[-1]:
        cells += phases[-1].population
        if cells > MOST_CELL_STEPS:
            break
        phases.append(phases[-1].advance(1))
        if phases[-1] == phases[0]:
            return reduce(operator.or_, (each.occupied() for each in (pattern, *phases))).bounds
    return None


class Navigator(Extension):
    """While `is_tracking`, the view moves at the speed that the pattern's TRACK command gives."""

    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self.is_tracking = False
        self._signs = Signs.of(editor)
        self._seen = editor.session.pattern
        self._fitted: tuple[life.Pattern, View] | None = None
        self._covered = Covered()
        self._sought: object = None
        self._nearest: tuple[int, int] | None = None

    def fit(self, fly: bool = True) -> None:
        """Show the cells at once, and then, if they oscillate, all that they will cover."""
        camera, pattern, jobs = self.editor.camera, self.session.pattern, self.session.jobs
        camera.fit(pattern, fly)
        goal = camera.goal
        self._fitted = pattern, goal

        def widen(rect: life.Rect | None) -> None:
            is_undisturbed = camera.goal == goal and not self.editor.pointer.drag
            if rect and rect != pattern.bounds and is_undisturbed:
                camera.fit(pattern, fly, rect)
                self._fitted = pattern, camera.goal

        jobs.cancel(_LANE)
        # Under a long reach, even a few cells take long to step.
        if 0 < pattern.population < MOST_CELL_STEPS // 2 and pattern.rule.reach == 1:
            jobs.start("fit", lambda: envelope(pattern), widen, failed=lambda _: None, lane=_LANE)

    def fit_selection(self) -> None:
        if frame := self.editor.selection.frame:
            self.editor.camera.fit_rect(frame)

    def begin(self) -> None:
        """Show a pattern that has just been opened, as its comments ask."""
        self.fit(fly=False)
        self._heed(fly=False)

    def opened(self) -> None:
        self._seen = self.session.pattern
        self.is_tracking = self._signs.directions.track is not None

    def _heed(self, fly: bool) -> None:
        camera, asked = self.editor.camera, self._signs.directions
        if asked.centre or asked.zoom:
            bounds = self.session.pattern.bounds
            view = camera.view.fit(bounds) if bounds else camera.view
            view = view.zoom_to(math.log2(asked.zoom)).rested() if asked.zoom else view
            view = view.centre_on(*map(float, asked.centre)) if asked.centre else view
            camera.fly_to(view) if fly else camera.show(view)
        if asked.step or asked.steps_per_second:
            step = min(asked.step or 1, LARGEST_STEP)
            self.session.runner.set_speed(life.Speed.of(step, asked.steps_per_second or 60))
        self.is_tracking = asked.track is not None

    def toggle_tracking(self) -> None:
        self.is_tracking = not self.is_tracking

    def update(self, seconds: float) -> None:
        before, pattern, camera = self._seen, self.session.pattern, self.editor.camera
        self._seen = pattern
        self._keep_fit()
        self._make_way()
        if pattern.anchor and not (before or before.anchor):  # pasted on an empty field
            self._heed(fly=True)
        elif self.is_tracking and not (camera.locked or camera.fitting):
            elapsed, track = pattern.generation - before.generation, self._signs.directions.track
            if elapsed and track:
                dx, dy = (speed * elapsed % life.FIELD_SIDE for speed in track)
                camera.carry(dx, dy)

    def _keep_fit(self) -> None:
        """An untouched fit is made again if the field shrinks, as when the row of tabs comes up."""
        if self._fitted:
            (pattern, fitted), view = self._fitted, self.editor.camera.goal
            if pattern != self.session.pattern or view != fitted.resize(view.width, view.height):
                self._fitted = None
            elif view.width < fitted.width or view.height < fitted.height:
                self.fit(fly=False)

    def _make_way(self) -> None:
        """If a card comes up over cells that were all in sight, they move out from under it."""
        camera = self.editor.camera
        before, self._covered = self._covered, camera.covered
        rect = self.editor.selection.frame or self.session.pattern.bounds
        if not rect or camera.covered.right <= before.right or camera.locked or camera.fitting:
            return
        beside = Covered(right=camera.covered.right)
        if camera.shows_all_of(rect, Covered()) and not camera.shows_all_of(rect, beside):
            camera.fit_rect(rect, camera.goal.zoom)

    @property
    def nearest_unseen(self) -> tuple[int, int] | None:
        """The nearest cell, if the view shows none."""
        pattern, view = self.session.pattern, self.editor.camera.view
        if (pattern, view) != self._sought:
            self._sought = pattern, view
            is_lost = bool(pattern) and not shows_cells(pattern, view)
            self._nearest = nearest_cell(pattern, *view.centre) if is_lost else None
        return self._nearest

    def go_to_nearest(self) -> None:
        camera = self.editor.camera
        if cell := nearest_cell(self.session.pattern, *camera.view.centre):
            camera.centre_on(*cell)

    @property
    def needs_overview(self) -> bool:
        """Whether the pattern is too large for the view, and much of it is out of sight."""
        bounds, view = self.session.pattern.bounds, self.editor.camera.view
        if bounds is None:
            return False
        left, top, width, height = view.pixel_rect(bounds)
        return any(
            length > room
            and min(start + length, room) - max(start, 0) < length * LEAST_SHARE_IN_SIGHT
            for start, length, room in ((left, width, view.width), (top, height, view.height))
        )
