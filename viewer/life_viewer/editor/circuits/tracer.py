"""A signal's path on the field, and the camera that stays with it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells.shapes import first_cell
from life_viewer.editor.overlay import Overlay
from life_viewer.field import View
from life_viewer.field.marks import Box, Dot, Mark, Plate, Polyline

INK = "selection"
# A stretch of the path that is shorter than this on the screen has no room for its label.
LEAST_LABELLED_POINTS = 48


class SignalTracer(Overlay):
    trace: life.Trace | None = None
    is_following = False
    _revision = 0
    _view_set: View | None = None

    @property
    def is_stale(self) -> bool:
        return self._revision != self.session.runner.snapshot.revision

    def start(self) -> None:
        """From the selection, or else from what is under the pointer."""
        selected, cell = self.editor.selection.selected, self.editor.pointer.cell
        # No edit can come between two requests that are made together.
        whole = self.session.runner.query(lambda snapshot: snapshot, "trace")

        def work(chosen: life.Pattern) -> life.Trace:
            if selected and not chosen.alive():
                raise life.PatternError("there are no live cells in the selection")
            start = first_cell(chosen.alive()) if selected else cell
            return life.trace(whole.result().pattern, *start)

        def show(trace: life.Trace) -> None:
            self.trace, self._revision = trace, whole.result().revision
            self.is_following, self._view_set = True, None

        def begin(chosen: life.Pattern) -> None:
            self.session.analyse("trace", lambda: work(chosen), show)

        self.dismiss()
        self.editor.selection.read("trace").then(begin)

    def toggle_following(self) -> None:
        self.is_following, self._view_set = not self.is_following, None

    def fit(self) -> None:
        if self.trace:
            xs, ys = ([round(point[axis]) for point in self.trace.path] for axis in (1, 2))
            box = life.Rect(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
            self.is_following = False
            self.editor.camera.fit_rect(box.grow(16))

    def update(self, seconds: float) -> None:
        if not (self.trace and self.is_following) or self.is_stale or self.editor.pointer.drag:
            return
        camera, before = self.editor.camera, self._view_set
        view = camera.view
        is_alike = before and replace(view, left=before.left, top=before.top) == before
        if before and (camera.fitting or camera.locked or (is_alike and view != before)):
            self.is_following = False  # The user has taken the camera.
        elif place := self.trace.place_at(self.session.pattern.generation):
            camera.centre_on(*place, fly=False)
            self._view_set = camera.view

    def marks(self) -> Iterator[Mark]:
        if not (trace := self.trace):
            return
        ink = "faint" if self.is_stale else INK
        for branch in trace.branches:
            yield Polyline([(x, y) for _, x, y in branch], "faint")
        if len(trace.path) > 1:
            yield Polyline([(x, y) for _, x, y in trace.path], ink, 1.5, trace.ending == "leaves")
        if self.is_stale:
            return
        for turn in trace.turns:
            yield Dot((turn.x, turn.y), ink)
        yield from self._labels(trace)
        if place := trace.place_at(self.session.pattern.generation):
            yield Box(
                life.Rect(round(place[0]), round(place[1]), 1, 1).grow(2), "preview", margin=3
            )

    def _labels(self, trace: life.Trace) -> Iterator[Plate]:
        """The ticks from each turn to the next, half way between them."""
        view, stops = self.editor.camera.view, [turn[:3] for turn in trace.turns]
        least = self.editor.pointer.px(LEAST_LABELLED_POINTS)
        if trace.period and stops:
            last = trace.path[-1]
            stops.append((last.generation + 1, last.x, last.y))
        for (first, *one), (second, *other) in pairwise(stops):
            middle = trace.place_at(int(first + second) // 2)
            if middle and math.dist(one, other) * view.scale >= least:
                yield Plate(wording.count(int(second - first)), middle, INK)

    def dismiss(self) -> None:
        self.trace, self.is_following = None, False
