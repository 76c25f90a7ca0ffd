"""The open pattern with its past: what the runner's commands act on."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from life_engine.errors import Cancelled, PatternError
from life_engine.geometry import LEAF_SIDE
from life_engine.pattern import Pattern
from life_engine.progress import watching
from life_engine.runner.job import Mailbox, Notice
from life_engine.runner.populations import BUCKETS, Span
from life_engine.runner.timeline import Edit, Edits, Timeline, edit_in_force, edits_from, replay
from life_engine.runner.undo import Moment, UndoEntry, UndoHistory
from life_engine.store import Rank, memory_usage, on_memory_pressure

SHOW_STOPS_EVERY_SECONDS = 0.1
# A past this small is kept when memory runs out: losing it would not save the work in hand.
NEGLIGIBLE_SHARE_OF_BUDGET = 1 / 16
BYTES_A_LEAF = 256  # with its share of the nodes above it
# The graph is filled in only if that takes little memory, and this much of the processor's time.
MOST_CELLS_TO_COUNT = 200_000
COUNTING_SECONDS, COUNTING_TRIAL_SECONDS = 2.0, 0.1
MOST_GENERATIONS_TO_COUNT = 50_000

_KEPT: Any = object()


class Snapshot(NamedTuple):
    """All that a window shows of the document. The pattern's population and bounds are computed."""

    pattern: Pattern
    origin: Pattern  # as last opened or edited: stepping alone leads from it to `pattern`
    revision: int  # names the origin
    unsaved: bool
    undo_label: str | None
    redo_label: str | None
    start: int  # the timeline's first generation
    end: int  # and the furthest reached
    edited_at: tuple[int, ...]
    populations: tuple[tuple[int, int], ...]  # (generation, population), in order
    counted: tuple[Span, ...]  # where every generation was counted: the samples hold the extremes
    edits: Edits  # the start and each later edit, with its `pattern` and `revision`
    selection: Any

    @property
    def is_all_counted(self) -> bool:
        """Whether the highest and lowest of `populations` are those of the whole timeline."""
        return self.start == self.end or self.counted == ((self.start, self.end),)


class Edited(NamedTuple):
    """What a change may return in place of a bare pattern.

    Undo and redo bring a `selection` along, if one is given. `remarks` become notices.
    """

    pattern: Pattern
    selection: Any = _KEPT
    remarks: tuple[str, ...] = ()


def _measured(pattern: Pattern) -> Pattern:
    """Fill the pattern's caches here, so that the window's thread only reads."""
    _ = pattern.population, pattern.bounds
    if pattern.rule.states > 2:
        pattern.state_at(0, 0)  # which compiles the drawing of states, the first time
    return pattern


def _most_leaves(measured: Pattern) -> int:
    _, _, width, height = measured.bounds or (0, 0, 0, 0)
    return min(measured.occupied().population, (width // LEAF_SIDE + 2) * (height // LEAF_SIDE + 2))


def _identity(pattern: Pattern) -> tuple[object, ...]:
    notes = pattern.name, pattern.author, pattern.comments
    return pattern, pattern.generation, str(pattern.rule), notes


class Document:
    """Each method either finishes, or raises and leaves a whole and true state.

    One thread calls them, but memory pressure may come from any, in the middle of its work.
    So `_lock` guards the bookkeeping, and is never held while the engine works.
    """

    def __init__(self, pattern: Pattern, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._lock = threading.RLock()
        self.replace(pattern, [pattern], unsaved=False)
        on_memory_pressure(self._release_replays, rank=Rank.CHECKPOINTS)
        on_memory_pressure(self._release_past, rank=Rank.UNDO)

    def replace(self, pattern: Pattern, edits: Sequence[Pattern], unsaved: bool) -> None:
        for each in (pattern, *edits):
            _measured(each)
        with self._lock:
            self._timeline = Timeline(edits, pattern.generation)
            self._history = UndoHistory()
            self._selection: Any = None
            self._saved = None if unsaved else self._timeline.edits[-1].revision
            self._enter(self._timeline.edits, pattern, self._timeline.end)

    def mark_saved(self, revision: int) -> None:
        with self._lock:
            self._saved = revision
            self._show(self.pattern)

    def select(self, selection: Any) -> None:
        with self._lock:
            self._selection = selection
            self.snapshot: Snapshot = self.snapshot._replace(selection=selection)

    def edit(
        self, change: Callable[[Pattern, Any], Pattern | Edited], label: str, group: object
    ) -> None:
        """Change the present. What came after it no longer follows, and leaves the timeline."""
        before = self.pattern
        result = change(before, self._selection)
        pattern, selection, remarks = result if isinstance(result, Edited) else Edited(result)
        _measured(pattern)
        with self._lock:
            if _identity(pattern) != _identity(before):
                entry = self._history.record(label, self._moment(), group)
                entry.is_edit = True
                if selection is not _KEPT:
                    first = entry.selections[0] if entry.selections else self._selection
                    entry.selections, self._selection = (first, selection), selection
                renumbered = pattern.generation != before.generation
                edits = () if renumbered else self._timeline.edits
                earlier = (edit for edit in edits if edit.generation < pattern.generation)
                self._enter((*earlier, Edit(pattern)), pattern, pattern.generation)
            elif selection is not _KEPT:
                self.select(selection)
        for remark in remarks:
            self._mailbox.post(Notice(remark))

    def make_start(self) -> None:
        """Forget the generations before the present. Later edits stay."""
        with self._lock:
            timeline, present = self._timeline, self.pattern
            if timeline.start < present.generation:
                self._history.record("new start", self._moment(), object())
                later = edits_from(timeline.edits, present.generation)[1:]
                self._enter((Edit(present), *later), present, timeline.end)

    def reset(self) -> None:
        """Go back to the start, as it was last edited, and drop the edits made later."""
        with self._lock:
            first = self._timeline.edits[0]
            if self._timeline.end > first.generation:
                self._history.record("reset", self._moment(), object())
                self._enter((first,), first.pattern, first.generation)

    def ahead(self, generations: int) -> Pattern:
        """A later pattern on the timeline, in one stride, to be given to `move_to`."""
        target = self.pattern.generation + generations
        base = self._nearest(target)
        return _measured(base.advance(target - base.generation))

    def move_to(self, pattern: Pattern, label: str, group: object) -> None:
        with self._lock:
            if self._timeline.start <= pattern.generation != self.pattern.generation:
                self._history.record(label, self._moment(), group)
                self._timeline.visit(pattern)
                self._timeline.end = max(self._timeline.end, pattern.generation)
                self._show(pattern)

    def go_to(self, target: int, label: str, group: object) -> None:
        """Travel along the timeline. If cancelled, stay as near to the target as it got."""

        def approach(pattern: Pattern) -> None:
            if target - pattern.generation < abs(target - self.pattern.generation):
                self.move_to(pattern, label, group)

        reached = self._nearest(target)
        shown_at = time.monotonic()
        try:
            for stop in replay(reached, target, exploring=target > self._timeline.end):
                reached = _measured(stop)
                with self._lock:
                    self._timeline.visit(reached)
                if time.monotonic() - shown_at > SHOW_STOPS_EVERY_SECONDS:
                    approach(reached)
                    shown_at = time.monotonic()
        except Cancelled:
            approach(reached)
            raise
        approach(reached)

    def fill_graph(self, is_called_off: Callable[[], bool]) -> None:
        """Count the generations that were skipped: a spread first, then all.

        Raises `Cancelled` when it is called off, or looks too dear.
        """
        with self._lock:
            timeline = self._timeline
            populations, start, end = timeline.populations, timeline.start, timeline.end
            if max(population for _, population in populations.samples) > MOST_CELLS_TO_COUNT:
                return
            spread = list(
                populations.gaps(start, end, 1 << ((end - start) // BUCKETS).bit_length())
            )
        self._count(spread, is_called_off)
        with self._lock:
            rest = list(populations.uncounted(start, end))
        if sum(span.stop - span.start for span in rest) <= MOST_GENERATIONS_TO_COUNT:
            self._count(rest, is_called_off)

    def _count(self, spans: list[range], is_called_off: Callable[[], bool]) -> None:
        generations = deque(generation for span in spans for generation in span)
        if not (total := len(generations)):
            return
        pattern, began, shown_at = None, time.thread_time(), time.monotonic()

        def check(_: float | None = None) -> None:
            allowed = COUNTING_TRIAL_SECONDS + COUNTING_SECONDS * (1 - len(generations) / total)
            if is_called_off() or time.thread_time() - began > allowed:
                raise Cancelled

        try:
            while generations:
                generation = generations.popleft()
                known = self._nearest(generation)
                if pattern is None or pattern.generation < known.generation:
                    pattern = known
                with watching(check):
                    pattern = pattern.advance(generation - pattern.generation)
                if (population := pattern.population) > MOST_CELLS_TO_COUNT:
                    raise Cancelled
                with self._lock:
                    if generation >= self._timeline.start:
                        self._timeline.populations.add(generation, population)
                    if time.monotonic() - shown_at > SHOW_STOPS_EVERY_SECONDS:
                        self._show(self.pattern)
                        shown_at = time.monotonic()
                check()
        finally:
            with self._lock:
                self._show(self.pattern)

    def before_last_edit(self) -> Pattern | None:
        with self._lock:
            last = next((entry for entry in reversed(self._history.past) if entry.is_edit), None)
        return self._pattern_at(last.moment) if last else None

    def undo(self) -> None:
        self._cross(self._history.past, self._history.future)

    def redo(self) -> None:
        self._cross(self._history.future, self._history.past)

    def _cross(self, source: deque[UndoEntry], destination: deque[UndoEntry]) -> None:
        """Go to the moment of one stack's next entry, and leave the way back on the other."""
        with self._lock:
            if not source:
                return
            entry = source[-1]
        moment = entry.moment
        pattern = self._pattern_at(moment)
        with self._lock:
            if source:  # Memory pressure may have emptied it meanwhile.
                source.pop()
            entry.moment, entry.group = self._moment(), None
            if entry.selections:
                self._selection, entry.selections = entry.selections[0], entry.selections[::-1]
            self._history.push(destination, entry)
            self._enter(moment.edits, pattern, moment.end)

    def _pattern_at(self, moment: Moment) -> Pattern:
        with self._lock:
            pattern = moment.shortcut
            if pattern is None:
                pattern = self._timeline.nearest(moment.generation, moment.edits)
        return _measured(pattern.advance(moment.generation - pattern.generation))

    def _nearest(self, target: int) -> Pattern:
        with self._lock:
            edits, present = self._timeline.edits, self.pattern
            if target < self._timeline.start:
                raise PatternError(f"the timeline starts at generation {self._timeline.start:,}")
            known = self._timeline.nearest(target, edits)
            return present if known.generation <= present.generation <= target else known

    def _moment(self) -> Moment:
        timeline = self._timeline
        return Moment(timeline.edits, self.pattern.generation, timeline.end, self.pattern)

    def _enter(self, edits: Edits, pattern: Pattern, end: int) -> None:
        self._timeline.switch_to(edits, end)
        self._timeline.visit(pattern)
        self._show(pattern)

    def _show(self, pattern: Pattern) -> None:
        timeline, past, future = self._timeline, self._history.past, self._history.future
        edit = edit_in_force(timeline.edits, pattern.generation)
        self.pattern = pattern
        self.snapshot = Snapshot(
            pattern=pattern,
            origin=edit.pattern,
            revision=edit.revision,
            unsaved=timeline.edits[-1].revision != self._saved,
            undo_label=past[-1].label if past else None,
            redo_label=future[-1].label if future else None,
            start=timeline.start,
            end=timeline.end,
            edited_at=tuple(edit.generation for edit in timeline.edits[1:]),
            populations=tuple(timeline.populations.samples),
            counted=tuple(timeline.populations.counted),
            edits=timeline.edits,
            selection=self._selection,
        )

    def _past_bytes(self) -> int:
        """About the most that the edits hold beside the cells in force, if they share nothing."""
        edits = self._timeline.edits
        held = set(edits).union(*(moment.edits for moment in self._history.moments()))
        # Edits that differ only in their rule or notes hold the same cells.
        leaves = {edit.pattern.planes(): _most_leaves(edit.pattern) for edit in held}
        del leaves[edit_in_force(edits, self.pattern.generation).pattern.planes()]
        return BYTES_A_LEAF * sum(len(planes) * count for planes, count in leaves.items())

    def _release_replays(self) -> bool:
        """Give up some of the patterns that can be computed again."""
        with self._lock:
            return self._timeline.checkpoints.release() or self._history.release_shortcuts()

    def _release_past(self) -> bool:
        """Give up the oldest undo steps, and the part of the timeline that only they need."""
        with self._lock:
            timeline = self._timeline
            if self._release_replays():  # some have been made since every holder was asked
                return True
            if self._past_bytes() < memory_usage()[1] * NEGLIGIBLE_SHARE_OF_BUDGET:
                return False
            start, dropped_undo = timeline.start, self._history.release_oldest()
            # Most of what undo holds, the timelines hold too, so they must forget it as well.
            moments = self._history.moments()
            earliest = min([self.pattern.generation, *(moment.generation for moment in moments)])
            for moment in moments:
                moment.edits = edits_from(moment.edits, earliest)
            timeline.forget_before(earliest)
            losses = ["the oldest undo steps were dropped"] if dropped_undo else []
            if timeline.start != start:
                losses.append(f"the timeline now starts at generation {timeline.start:,}")
            if losses:
                self._mailbox.post(Notice(f"Memory is short: {', and '.join(losses)}"))
                self._show(self.pattern)
            return bool(losses)
