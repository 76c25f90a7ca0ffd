"""The line of figures along the bottom."""

import pygame

from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.ui.kit.look import put
from life_viewer.ui.kit.widgets import Gui, Panel, Sheet

HEIGHT = 28
_SIZE = 13
_DIGITS = (24, 15, 12, 9, 6)  # the most that are shown in full, tried until the line fits
_TAB_STOP = 24  # figures start at these, so that one that changes does not shake the next
_LONGEST_NAME = 40


def figures(editor: Editor, digits: int) -> tuple[tuple[str, str], ...]:
    runner, pattern = editor.session.runner, editor.session.pattern
    asked = runner.speed.step * runner.speed.steps_per_second
    speed = f"{wording.count(asked, 6)} gen/s"
    if runner.running:
        speed = f"{wording.rate(runner.rate)} of {speed}"
    shown = [
        ("Generation", wording.count(pattern.generation, digits)),
        ("Population", wording.count(pattern.population, digits)),
        ("Speed", speed),
        ("Zoom", editor.camera.view.zoom_text),
    ]
    if editor.pointer.on_field:
        cell, rule = editor.pointer.cell, pattern.rule
        shown.append(("Cursor", "{}, {}".format(*cell)))
        if rule.states > 2 and editor.camera.view.zoom >= 0:
            state = pattern.state_at(*cell)
            shown.append(("State", f"{state}  {rule.state_names[state][:_LONGEST_NAME]}".strip()))
    return tuple(shown)


class StatusBar(Panel):
    def __init__(self, gui: Gui, editor: Editor, rect: pygame.Rect) -> None:
        super().__init__(gui, rect)
        self._editor = editor
        self._sheet = Sheet(self, self.area, "panel")

    def refresh(self) -> None:
        if not self._sheet.changed(figures(self._editor, _DIGITS[0])):
            return
        for digits in _DIGITS:
            if self._draw(figures(self._editor, digits), roomy=digits > _DIGITS[-2]):
                return
        # What is under the cursor matters more than what the toolbar and the field also show.
        shown = figures(self._editor, _DIGITS[-1])
        self._draw(tuple(each for each in shown if each[0] not in ("Speed", "Zoom")), roomy=False)

    def _draw(self, shown: tuple[tuple[str, str], ...], roomy: bool) -> bool:
        """False if they do not all fit."""
        look, surface = self.look, self._sheet.blank()
        surface.fill(look.colours["line"], (0, 0, surface.width, look.hairline))
        x, middle, stop = look.px(14), surface.height // 2, look.px(_TAB_STOP) if roomy else 1
        for label, value in shown:
            x = put(surface, look.text(label, "muted", _SIZE), midleft=(x, middle)).right
            right = put(
                surface, look.text(value, size=_SIZE), midleft=(x + look.px(6), middle)
            ).right
            x = -(-(right + look.px(16)) // stop) * stop
        return right <= surface.width
