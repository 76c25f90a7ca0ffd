"""What an action is, and the helpers that several areas use to make theirs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.keymap import key_name


@dataclass(frozen=True)
class Action:
    """`obstacle` gives the reason why it cannot be done now, or nothing."""

    name: str  # users' settings refer to it
    label: str
    default_keys: str  # chords with spaces between them, or ""
    run: Callable[[Editor], object]
    icon: str | None = None
    obstacle: Callable[[Editor], str] = lambda editor: ""
    is_on: Callable[[Editor], bool] = lambda editor: False
    repeats: bool = False
    keeps_drag: bool = False  # others first end a drag, which would act on cells that have changed
    glide: tuple[int, int] | None = None  # its key does not run it, but moves the view while held
    also: str = ""  # more words by which the command search finds it

    @property
    def title(self) -> str:
        return self.label.removesuffix("…")

    def perform(self, editor: Editor) -> None:
        if not self.keeps_drag:
            editor.pointer.release()
        if obstacle := self.obstacle(editor):
            editor.session.say(obstacle)
        else:
            self.run(editor)


@dataclass(frozen=True)
class Area:
    """One submenu and one section of the help. The menu draws a line between groups."""

    title: str
    groups: Sequence[Sequence[Action]]
    mouse: Mapping[str, str] = field(default_factory=dict)  # gestures, and what they do

    @property
    def actions(self) -> list[Action]:
        return [action for group in self.groups for action in group]


def switch(setting: str, label: str, keys: str, icon: str | None = None) -> Action:
    """An action that turns the setting of the same name on and off."""
    return Action(
        setting,
        label,
        keys,
        lambda editor: editor.toggle(setting),
        icon,
        is_on=lambda editor: getattr(editor.settings, setting),
    )


def needs_selection(editor: Editor) -> str:
    return "" if editor.selection.selected else "Select something first: hold Shift and drag"


def needs_piece(editor: Editor) -> str:
    return "" if editor.ghost.active else needs_selection(editor)


def needs_object(editor: Editor) -> str:
    if editor.selection.picked:
        return ""
    return f"Pick an object first: use {key_name(editor.settings, 'pick')} and click on it"
