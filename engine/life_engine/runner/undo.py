"""The undo history."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from life_engine.pattern import Pattern
from life_engine.runner.timeline import Edits

MOST_ENTRIES = 10_000
ENTRIES_WITH_SHORTCUTS = 32


@dataclass
class Moment:
    """A place on a timeline. `shortcut` is the pattern there, kept only to save a replay."""

    edits: Edits
    generation: int
    end: int
    shortcut: Pattern | None


@dataclass
class UndoEntry:
    """One thing to undo or redo, by going to `moment`. Changes of one `group` share an entry.

    `selections` are the one to go back to and the one left behind, if the change set a selection.
    """

    label: str
    moment: Moment
    group: object
    is_edit: bool = False
    selections: tuple[Any, Any] | None = None


class UndoHistory:
    """Two stacks, each with its next entry last."""

    def __init__(self) -> None:
        self.past: deque[UndoEntry] = deque(maxlen=MOST_ENTRIES)
        self.future: deque[UndoEntry] = deque()

    def record(self, label: str, before: Moment, group: object) -> UndoEntry:
        """The entry for a change about to be made."""
        self.future.clear()
        if not self.past or self.past[-1].group is not group:
            self.push(self.past, UndoEntry(label, before, group))
        return self.past[-1]

    def push(self, stack: deque[UndoEntry], entry: UndoEntry) -> None:
        stack.append(entry)
        if len(stack) > ENTRIES_WITH_SHORTCUTS:
            stack[-ENTRIES_WITH_SHORTCUTS - 1].moment.shortcut = None

    def moments(self) -> list[Moment]:
        return [entry.moment for entry in (*self.past, *self.future)]

    def release_shortcuts(self) -> bool:
        moments = [moment for moment in self.moments() if moment.shortcut is not None]
        for moment in moments:
            moment.shortcut = None
        return bool(moments)

    def release_oldest(self) -> bool:
        """Drop the older half of what can be undone, or failing that, of what can be redone."""
        stack = self.past or self.future
        count = (len(stack) + 1) // 2
        for _ in range(count):
            stack.popleft()
        return count > 0
