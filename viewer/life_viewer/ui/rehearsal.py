"""What is slow only the first time is done ahead, a step in each frame that has time to spare."""

import string
from collections.abc import Iterator

import pygame

from life_viewer.editor.workspace import Workspace
from life_viewer.ui.docked import toolbar
from life_viewer.ui.kit.look import BODY, SMALL, TITLE, Look, looks_at
from life_viewer.ui.kit.widgets import Gui

_LETTERS = string.ascii_letters + string.digits + "+-.,·…"
_WIDE = 1920
_FONTS = ((TITLE, True), (BODY, True), (13, True), (SMALL, True), (BODY, False), (13, False))


def rehearse(look: Look, workspace: Workspace) -> Iterator[None]:
    """The letters of the dialogs' fonts, and the toolbar's icons in the other theme."""
    yield
    for size, bold in _FONTS:
        look.text(_LETTERS, size=size, bold=bold)
        yield
    for other in looks_at(look.scale):
        if other is not look:
            rect = other.rect(0, 0, _WIDE, toolbar.HEIGHT)
            bar = toolbar.Toolbar(Gui(rect.size, other), workspace.editor, rect)
            bar.refresh()
            for button in bar.buttons.values():
                yield
                button.draw(pygame.Surface((1, 1)))
