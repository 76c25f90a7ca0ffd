"""Another pattern laid over a tab's and run in step with it, with the differences coloured."""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.editor.measuring import measured
from life_viewer.editor.overlay import Overlay
from life_viewer.field.marks import Mark, Stencil

HERE_INK, THERE_INK = "preview", "selection"
# For this long the field shows the last generation compared, so that the colours fit its cells.
LONGEST_LAG_SECONDS, LONGEST_LAG_OF_A_RUN_SECONDS = 0.15, 1.0
_LANE = "compare"


class Other(NamedTuple):
    """What is compared with. Its generations are the tab's plus `offset`."""

    title: str
    edits: Callable[[], Sequence[life.Pattern]]  # its timeline, as it is now
    offset: int = 0
    tab: Editor | None = None


class Differences(NamedTuple):
    """`only_here` also has the cells that both have, but in different states."""

    here: life.Pattern
    origin: life.Pattern  # the edit from which `there` was run
    there: life.Pattern
    only_here: life.Pattern
    only_there: life.Pattern
    bounds: life.Rect | None


def _differences(
    here: life.Pattern, origin: life.Pattern, known: life.Pattern, generation: int
) -> Differences:
    there = known.advance(generation - known.generation)
    # Markers are left out: the envelope that a difference leaves behind would drown it.
    mine, theirs = here.alive(), there.alive()
    differing = mine.differences(theirs)
    only_here = measured(differing.masked(mine.occupied()))
    only_there = measured(differing - only_here)
    return Differences(here, origin, there, only_here, only_there, differing.bounds)


def _timeline_of(tab: Editor) -> list[life.Pattern]:
    return [edit.pattern for edit in tab.session.runner.snapshot.edits]


class Comparison(Overlay):
    """`differences` is None while they are unknown. They are worked out in the background."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.other: Other | None = None
        self.differences: Differences | None = None
        self.remark = ""  # why there are none
        self._latest: Differences | None = None
        self._asked: tuple[life.Pattern, life.Pattern] | None = None
        self._asked_at = 0.0

    def with_tab(self, tab: Editor) -> None:
        """Generation for generation; one that starts later than this is now, from its start."""
        offset = max(tab.session.runner.snapshot.start - self.session.pattern.generation, 0)
        self._begin(Other(tab.files.name, partial(_timeline_of, tab), offset, tab))

    def with_past(self) -> None:
        """The pattern compared with stays the same through any further edits."""

        def begin(before: life.Pattern | None) -> None:
            if before is None:
                self.session.say("There is no edit to look back before")
                return
            edits = [e for e in _timeline_of(self.editor) if e.generation < before.generation]
            title = f"itself before the edit at {wording.count(before.generation, 9)}"
            offset = max(before.generation - self.session.runner.snapshot.end, 0)
            self._begin(Other(title, lambda: [*edits, before], offset))

        self.session.runner.before_last_edit().then(begin)

    def _begin(self, other: Other) -> None:
        self.dismiss()
        self.other = other

    def dismiss(self) -> None:
        self.hidden()
        self.other = self._latest = None
        self.session.touch()

    def hidden(self) -> None:
        self.session.jobs.cancel(_LANE)
        self.differences = self._asked = None

    def fit(self) -> None:
        if self.differences and self.differences.bounds:
            self.editor.camera.fit_rect(self.differences.bounds.grow(8))

    def update(self, seconds: float) -> None:
        if self.other and self.other.tab and self.other.tab not in self.editor.workspace.tabs:
            self.session.say(f"The comparison has ended, since {self.other.title} was closed")
            self.dismiss()
        if self.other is None:
            return
        session, here, edits = self.session, self.session.pattern, self.other.edits()
        generation = here.generation + self.other.offset
        count = bisect_right(edits, generation, key=lambda edit: edit.generation)
        if not count:
            self.session.jobs.cancel(_LANE)
            self._asked = None
            self._show(None, "It starts at a later generation")
            return
        origin, is_working = edits[count - 1], session.jobs.active(_LANE)
        is_new = not (self._asked and self._asked[0] is here and self._asked[1] is origin)
        # While the field runs, every frame is a new question; let each answer finish.
        if is_new and not (is_working and session.runner.running):
            self._ask(here, origin, generation)
        patience = LONGEST_LAG_OF_A_RUN_SECONDS if session.runner.running else LONGEST_LAG_SECONDS
        if session.jobs.active(_LANE) and time.monotonic() > self._asked_at + patience:
            self._show(None, "Catching up…")

    def _ask(self, here: life.Pattern, origin: life.Pattern, generation: int) -> None:
        jobs, last = self.session.jobs, self._latest
        can_go_on = last and last.origin is origin and last.there.generation <= generation
        known = last.there if last and can_go_on else origin
        if not jobs.active(_LANE):
            self._asked_at = time.monotonic()
        self._asked = here, origin
        work = partial(_differences, here, origin, known, generation)
        failed = partial(self._show, None)
        jobs.start("compare", work, self._show, failed=failed, lane=_LANE, latest=True)

    def _show(self, differences: Differences | None, remark: str = "") -> None:
        if differences is not self.differences or remark != self.remark:
            self.differences, self.remark = differences, remark
            self.session.touch()
        if differences:
            self._latest, self._asked_at = differences, time.monotonic()

    def stand_in(self) -> life.Pattern | None:
        return self.differences.here if self.differences else None

    def marks(self) -> Iterator[Mark]:
        if found := self.differences:
            for mask, ink in ((found.only_there, THERE_INK), (found.only_here, HERE_INK)):
                if mask:
                    yield Stencil(mask, ink)
