"""The question that gives an action other keys."""

from collections.abc import Sequence
from dataclasses import dataclass

from life_viewer.editor.actions import Action
from life_viewer.editor.asking.questions import Question
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys import keymap
from life_viewer.editor.keys.chords import is_the_systems, shown_key
from life_viewer.editor.keys.command_search import commands


@dataclass(eq=False)
class KeyChange(Question):
    """The keys of one action. `chord` is the new one, once it has been pressed."""

    editor: Editor
    action: Action
    chord: str = ""

    @property
    def keys(self) -> keymap.Keymap:
        return keymap.of(self.editor.settings)

    @property
    def is_usable(self) -> bool:
        return bool(self.chord) and not is_the_systems(self.chord)

    @property
    def conflict(self) -> str:
        """What stands against the new chord or, before there is one, against the action's own."""
        if is_the_systems(self.chord):
            return f"The system keeps {shown_key(self.chord)} for itself. Press another key."
        if self.chord:
            rival = self._rival(self.chord)
            return rival and f"{shown_key(self.chord)} runs “{rival}”, which would lose it."
        lost = self.keys.lost(self.action.name)
        return " ".join(f"{shown_key(c)} now runs “{self._rival(c)}” instead." for c in lost)

    def _rival(self, chord: str) -> str:
        name = self.keys.name_for(chord)
        if name is None or name == self.action.name:
            return ""
        titles = {action.name: action.title for _, action in commands(self.editor)}
        return titles.get(name, name)

    def replace(self) -> None:
        if self.is_usable:
            self._bind([self.chord])

    def add(self) -> None:
        if self.is_usable:
            self._bind([*self.keys.chords(self.action.name), self.chord])

    def remove(self) -> None:
        self._bind([])

    def restore(self) -> None:
        self._bind(self.keys.defaults.get(self.action.name, ()))

    def _bind(self, chords: Sequence[str]) -> None:
        session = self.editor.session
        session.settings.change(keys=self.keys.rows_with(self.action.name, chords))
        session.questions.close(self)
