"""The open pattern with its past: what the runner's commands act on."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from life_engine.errors import Cancelled, PatternError
from life_engine.geometry import LEAF_SIDE
from life_engine.pattern import Pattern
from life_engine.rules import LIFE
from life_engine.runner.job import Callback, Mailbox, Notice
from life_engine.runner.timeline import Edit, Story, Timeline, edit_in_force, replay, told_from
from life_engine.runner.undo import Entry, Moment, UndoHistory
from life_engine.store import memory_usage, on_memory_pressure

SHOW_STOPS_EVERY_SECONDS = 0.1
# A past this small is kept when memory runs out: losing it would not save the work in hand.
NEGLIGIBLE_SHARE_OF_BUDGET = 1 / 16
BYTES_A_LEAF = 256  # with its share of the nodes above it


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


def _measured(pattern: Pattern) -> Pattern:
    """Fill the pattern's caches here, so that the window's thread only reads."""
    _ = pattern.population, pattern.bounds
    return pattern


def _most_leaves(measured: Pattern) -> int:
    _, _, width, height = measured.bounds or (0, 0, 0, 0)
    return min(measured.population, (width // LEAF_SIDE + 2) * (height // LEAF_SIDE + 2))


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
        self.replace(pattern, pattern, unsaved=False)
        on_memory_pressure(self._release)

    def replace(self, pattern: Pattern, origin: Pattern, unsaved: bool) -> None:
        _measured(pattern)
        _measured(origin)
        with self._lock:
            self._timeline = Timeline(origin)
            self._history = UndoHistory()
            self._saved = None if unsaved else self._timeline.story[0].revision
            self._enter(self._timeline.story, pattern, pattern.generation)

    def mark_saved(self, revision: int) -> None:
        with self._lock:
            self._saved = revision
            self._show(self.pattern)

    def edit(
        self,
        change: Callable[[Pattern], Pattern],
        label: str,
        group: object,
        applied: Callback | None,
        reverted: Callback | None,
    ) -> None:
        """Change the present. What came after it no longer follows, and leaves the timeline."""
        before = self.pattern
        pattern = _measured(change(before))
        if _identity(pattern) != _identity(before):
            with self._lock:
                entry = self._history.record(label, self._moment(), group)
                entry.applied += filter(None, [applied])
                entry.reverted += filter(None, [reverted])
                renumbered = pattern.generation != before.generation
                story = () if renumbered else self._timeline.story
                earlier = (edit for edit in story if edit.generation < pattern.generation)
                self._enter((*earlier, Edit(pattern)), pattern, pattern.generation)
        self._mailbox.post(applied)

    def reset(self) -> None:
        """Go back to the start, as it was last edited, and drop the edits made later."""
        with self._lock:
            first = self._timeline.story[0]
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

    def undo(self) -> None:
        if entry := self._cross(self._history.past, self._history.future):
            for callback in reversed(entry.reverted):
                self._mailbox.post(callback)

    def redo(self) -> None:
        if entry := self._cross(self._history.future, self._history.past):
            for callback in entry.applied:
                self._mailbox.post(callback)

    def _cross(self, source: deque[Entry], destination: deque[Entry]) -> Entry | None:
        """Go to the moment of one stack's next entry, and leave the way back on the other."""
        with self._lock:
            if not source:
                return None
            entry = source[-1]
            moment, pattern = entry.moment, entry.moment.shortcut
            if pattern is None:
                pattern = self._timeline.nearest(moment.generation, moment.story)
        pattern = _measured(pattern.advance(moment.generation - pattern.generation))
        with self._lock:
            if source:  # Memory pressure may have emptied it meanwhile.
                source.pop()
            entry.moment, entry.group = self._moment(), None
            self._history.push(destination, entry)
            self._enter(moment.story, pattern, moment.end)
        return entry

    def _nearest(self, target: int) -> Pattern:
        with self._lock:
            story, present = self._timeline.story, self.pattern
            if target < self._timeline.start:
                raise PatternError(f"the timeline starts at generation {self._timeline.start:,}")
            known = self._timeline.nearest(target, story)
            return present if known.generation <= present.generation <= target else known

    def _moment(self) -> Moment:
        timeline = self._timeline
        return Moment(timeline.story, self.pattern.generation, timeline.end, self.pattern)

    def _enter(self, story: Story, pattern: Pattern, end: int) -> None:
        self._timeline.retell(story, end)
        self._timeline.visit(pattern)
        self._show(pattern)

    def _show(self, pattern: Pattern) -> None:
        timeline, past, future = self._timeline, self._history.past, self._history.future
        edit = edit_in_force(timeline.story, pattern.generation)
        self.pattern = pattern
        self.snapshot = Snapshot(
            pattern=pattern,
            origin=edit.pattern,
            revision=edit.revision,
            unsaved=timeline.story[-1].revision != self._saved,
            undo_label=past[-1].label if past else None,
            redo_label=future[-1].label if future else None,
            start=timeline.start,
            end=timeline.end,
            edited_at=tuple(edit.generation for edit in timeline.story[1:]),
            populations=tuple(timeline.populations.samples),
        )

    def _past_bytes(self) -> int:
        """About the most that the edits hold beside the cells in force, if they share nothing."""
        story = self._timeline.story
        edits = set(story).union(*(moment.story for moment in self._history.moments()))
        # Edits that differ only in their rule or notes hold the same cells.
        leaves = {edit.pattern.with_rule(LIFE): _most_leaves(edit.pattern) for edit in edits}
        del leaves[edit_in_force(story, self.pattern.generation).pattern.with_rule(LIFE)]
        return BYTES_A_LEAF * sum(leaves.values())

    def _release(self) -> bool:
        """Give up some patterns: first those that can be computed again, then the oldest past."""
        with self._lock:
            timeline = self._timeline
            if timeline.checkpoints.release() or self._history.release_shortcuts():
                return True
            if self._past_bytes() < memory_usage()[1] * NEGLIGIBLE_SHARE_OF_BUDGET:
                return False
            start, dropped_undo = timeline.start, self._history.release_oldest()
            # Most of what undo holds, the stories hold too, so they must forget it as well.
            moments = self._history.moments()
            earliest = min([self.pattern.generation, *(moment.generation for moment in moments)])
            for moment in moments:
                moment.story = told_from(moment.story, earliest)
            timeline.forget_before(earliest)
            losses = ["the oldest undo steps were dropped"] if dropped_undo else []
            if timeline.start != start:
                losses.append(f"the timeline now starts at generation {timeline.start:,}")
            if losses:
                self._mailbox.post(Notice(f"Memory is short: {', and '.join(losses)}"))
                self._show(self.pattern)
            return bool(losses)
