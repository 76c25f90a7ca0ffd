"""What is slow only the first time is done ahead, a step in each frame that has time to spare."""

import string
from collections.abc import Callable, Iterator

from life_viewer.ui.kit.look import BODY, SMALL, TITLE, Look, looks_at
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Panel

_LETTERS = string.ascii_letters + string.digits + "+-.,·…"
_FONTS = ((TITLE, True), (BODY, True), (13, True), (SMALL, True), (BODY, False), (13, False))


def rehearse(gui: Gui, toolbar_for: Callable[[Look], Panel]) -> Iterator[None]:
    """`toolbar_for` builds a look's toolbar, in a Gui of its own, and keeps it."""
    yield
    for size, bold in _FONTS:
        gui.look.text(_LETTERS, size=size, bold=bold)
        yield
    panel = Panel(gui, gui.look.rect(0, 0, 700, 32))
    TextLine(panel, panel.area, _LETTERS)
    panel.kill()
    yield
    for look in looks_at(gui.look.scale):
        if look is not gui.look:
            toolbar = toolbar_for(look)
            yield
            toolbar.refresh()
            toolbar.gui.update(0)
            yield
