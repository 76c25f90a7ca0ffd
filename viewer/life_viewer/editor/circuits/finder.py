"""The copies of a part: kept up to date, marked, visited and replaced."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells import shapes, states
from life_viewer.editor.measuring import measured
from life_viewer.editor.overlay import Overlay
from life_viewer.field.marks import Box, Mark, Stencil

INK = "preview"
# Up to this many copies get a box each, which shows them at any zoom.
MOST_BOXES = 400
# While the field runs, the search takes one part in this many of a core's time.
REST_PER_SEARCH = 5
VISIT_MARGIN, VISIT_ZOOM = 24, 3
_SEARCHING, _VISITING = "finding", "visiting"


@dataclass(frozen=True, eq=False)
class Sought:
    """`look` finds the copies in a field. With no `part`, they cannot be replaced."""

    name: str
    look: Callable[[life.Pattern], life.Matches | None]
    part: life.Pattern | None = None


@dataclass(frozen=True, eq=False)
class FoundCopies:
    """Made on another thread, and ready to draw."""

    field: life.Pattern
    matches: life.Matches | None
    mask: life.Pattern
    boxes: tuple[life.Rect, ...]

    @classmethod
    def of(cls, field: life.Pattern, matches: life.Matches | None) -> "FoundCopies":
        mask = measured(matches.mask if matches else life.empty())
        few = matches if matches and matches.count <= MOST_BOXES else ()
        return cls(field, matches, mask, tuple(match.place for match in few))

    @property
    def count(self) -> int:
        return self.matches.count if self.matches else 0


class Finder(Overlay):
    """`number` counts from 0 to the copy that was last visited."""

    sought: Sought | None = None
    found: FoundCopies | None = None
    number: int | None = None
    _visited: life.Rect | None = None
    _rests_until = 0.0

    @property
    def is_current(self) -> bool:
        return self.found is not None and self.found.field == self.session.pattern

    def find_selection(self) -> None:
        picked = self.editor.selection.picked
        name = picked.identity.name if picked else "unknown"

        def start(part: life.Pattern) -> None:
            label = "the selection" if name == "unknown" else name
            self.begin(Sought(label, partial(life.find, part=part), part))

        self.editor.selection.read("find").then(start)

    def begin(self, sought: Sought, known: FoundCopies | None = None, visit: bool = False) -> None:
        """`known` saves the first search, if it is of the field as it is."""
        self.dismiss()
        field = self.session.pattern

        def work() -> FoundCopies:
            return (
                known
                if known and known.field == field
                else FoundCopies.of(field, sought.look(field))
            )

        def show(found: FoundCopies) -> None:
            self.sought, self.found = sought, found
            if sought.part and not found.count:
                self.session.say("No copies: cells outside the selection touch it")
            if visit:
                self.visit(1)

        self.session.analyse("find", work, show)

    def update(self, seconds: float) -> None:
        session, sought = self.session, self.sought
        if not sought or self.is_current or session.jobs.active(_SEARCHING):
            return
        field, started = session.pattern, time.monotonic()
        if session.runner.running and started < self._rests_until:
            return

        def show(found: FoundCopies) -> None:
            self._rests_until = started + REST_PER_SEARCH * (time.monotonic() - started)
            self.found, self._visited = found, None

        def failed(problem: str) -> None:
            self.dismiss()
            session.warn(problem)

        def work() -> FoundCopies:
            return FoundCopies.of(field, sought.look(field))

        session.jobs.start("find", work, show, failed=failed, lane=_SEARCHING)

    def visit(self, step: int) -> None:
        if not (self.found and (matches := self.found.matches)):
            return
        number = min(step, 0) if self.number is None else self.number + step
        self.number = number = number % matches.count
        jobs = self.session.jobs
        jobs.start("visit", lambda: matches[number].place, self._go, lane=_VISITING, latest=True)

    def _go(self, place: life.Rect) -> None:
        self._visited, camera = place, self.editor.camera
        camera.fit_rect(place.grow(VISIT_MARGIN), max(camera.goal.zoom, VISIT_ZOOM))

    def delete_all(self) -> None:
        self._replace("delete all", "Deleted", lambda part: part - part)

    def replace_with_clipboard(self) -> None:
        if read := self.editor.clipboard.contents():
            self._replace("replace all", "Replaced", lambda part: _centred(read().pattern, part))

    def replace_with_selection(self) -> None:
        """One that lies over the part's own place is that copy, changed, and keeps its offset."""
        cells, frame = self.editor.selection.read("replace all"), self.editor.selection.frame

        def placed(part: life.Pattern) -> life.Pattern:
            is_over = frame and part.crop(frame)
            return cells.result() if is_over else _centred(cells.result(), part)

        self._replace("replace all", "Replaced", placed)

    def _replace(self, label: str, verb: str, make: Callable[[life.Pattern], life.Pattern]) -> None:
        if not (self.sought and (part := self.sought.part)):
            return

        def change(field: life.Pattern) -> life.Edited:
            new, losses = states.converted(make(part), field.rule.unbounded())
            if not (matches := life.find(field, part)):
                raise life.PatternError("there are no copies now")
            remark = f"{verb} {copies(matches.count)}"
            return life.Edited(matches.replaced(new), remarks=(remark, *losses))

        self.session.runner.edit(change, label)

    def marks(self) -> Iterator[Mark]:
        if not (found := self.found):
            return
        if not self.is_current:
            yield Stencil(found.mask, INK, over=self.session.pattern)
            return
        yield Stencil(found.mask, INK)
        sight = self.editor.camera.view.squares.rect
        for box in found.boxes:
            if sight.grow(max(box.width, box.height)).contains(box.x, box.y):
                yield Box(box, INK, margin=2)
        if self._visited:
            yield Box(self._visited, INK, fill=0.15, margin=5, width=2)

    def dismiss(self) -> None:
        self.session.jobs.cancel(_SEARCHING, _VISITING)
        self.sought = self.found = self.number = self._visited = None

    def hidden(self) -> None:
        self.session.jobs.cancel(_SEARCHING)


def copies(count: int) -> str:
    return "1 copy" if count == 1 else f"{wording.count(count, 20)} copies"


def _centred(cells: life.Pattern, on: life.Pattern) -> life.Pattern:
    free = cells.with_rule(cells.rule.unbounded())
    return shapes.centred(free, on.bounds) if on.bounds else free
