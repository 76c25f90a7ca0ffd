"""Buttons that stand for rows of the action table."""

import pygame

from life_viewer.editor.actions import ACTIONS
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys import keymap
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.widgets import Gui, Panel


class ActionPanel(Panel):
    """A panel whose buttons take their icons, tooltips and states from their actions."""

    def __init__(self, gui: Gui, editor: Editor, rect: pygame.Rect, layer: int) -> None:
        super().__init__(gui, rect, layer)
        self.editor = editor
        self.buttons: dict[str, Button] = {}

    def add_action(
        self, name: str, rect: pygame.Rect, label: str = "", style: str | None = "@flat"
    ) -> None:
        action = ACTIONS[name]
        self.buttons[name] = Button(
            self,
            rect,
            lambda: action.perform(self.editor),
            label=label,
            icon=None if label else action.icon,
            style=style,
            tip=action.title,
        )

    def refresh(self) -> None:
        # While a command is under way its outcome is unknown, and buttons would flicker.
        is_busy = self.editor.session.runner.busy
        keys = keymap.of(self.editor.settings)
        for name, button in self.buttons.items():
            action = ACTIONS[name]
            enabled = button.is_enabled if is_busy else not action.obstacle(self.editor)
            button.show_state(enabled, action.is_on(self.editor))
            if button.hovered:
                button.key = keys.shown(name)
