"""The key to a comparison's colours, with the count of each."""

import pygame

from life_viewer.editor import wording
from life_viewer.editor.compare import HERE_INK, THERE_INK, Comparison, Other
from life_viewer.editor.editor import Editor
from life_viewer.ui.action_buttons import ActionPanel
from life_viewer.ui.look import SMALL, put
from life_viewer.ui.widgets import FLOATING, Canvas, Gui

_WIDTH, _HEIGHT, _BUTTON = 372, 50, 30


def subject(editor: Editor) -> Other | None:
    return Comparison.of(editor).other


class CompareCard(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, field: pygame.Rect, other: Other) -> None:
        look = gui.look
        rect = look.rect(0, 0, _WIDTH, _HEIGHT)
        rect.bottomleft = field.left + look.px(10), field.bottom - look.px(10)
        super().__init__(gui, editor, rect, FLOATING)
        room = _WIDTH - 2 * _BUTTON - 8
        title = look.text(f"Compared with {other.title}", size=13, width=look.px(room - 14))
        self.add_card().surface.blit(title, (look.px(12), look.px(6)))
        self._key = Canvas(self, look.rect(12, 26, room - 12, 20), "card", 2)
        for place, name in enumerate(("fit_differences", "stop_comparing")):
            self.add_action(name, look.rect(room + place * _BUTTON, 10, _BUTTON, _BUTTON))

    def refresh(self) -> None:
        super().refresh()
        comparison = Comparison.of(self.editor)
        entries = [("", wording.sentence(comparison.remark or "Catching up…"))]
        if found := comparison.differences:
            entries = [
                (ink, f"{wording.count(mask.population, 6)} only {where}")
                for ink, mask, where in (
                    (HERE_INK, found.only_here, "here"),
                    (THERE_INK, found.only_there, "there"),
                )
            ]
            entries = entries if found.bounds else [("", "No cell differs")]
        if self._key.changed(tuple(entries)):
            look, surface = self.look, self._key.blank()
            for place, (ink, text) in enumerate(entries):
                x, middle = place * surface.width // 2, surface.height // 2
                if ink:
                    swatch = look.rect(0, 0, 9, 9).move_to(midleft=(x, middle))
                    look.box(surface, swatch, ink, radius=2)
                    x += look.px(15)
                label = look.text(text, "muted", SMALL, width=surface.width - x)
                put(surface, label, midleft=(x, middle))
