"""The key to a comparison's colours, with the count of each."""

import pygame

from life_viewer.editor import wording
from life_viewer.editor.analysis.compare import HERE_INK, THERE_INK, Comparison, Other
from life_viewer.editor.editor import Editor
from life_viewer.ui.floating.cards import CornerBar
from life_viewer.ui.kit.look import SMALL, put
from life_viewer.ui.kit.widgets import Gui


def subject(editor: Editor) -> Other | None:
    return Comparison.of(editor).other


class CompareCard(CornerBar):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, other: Other) -> None:
        super().__init__(gui, editor, field_rect, ("fit_differences", "stop_comparing"))
        self._title = f"Compared with {other.title}"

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
        if self._sheet.changed(tuple(entries)):
            look, surface = self.look, self._sheet.blank()
            surface.blit(look.text(self._title, size=13, width=surface.width), (0, look.px(2)))
            for place, (ink, text) in enumerate(entries):
                x, middle = place * surface.width // 2, look.px(31)
                if ink:
                    swatch = look.rect(0, 0, 9, 9).move_to(midleft=(x, middle))
                    look.box(surface, swatch, ink, radius=2)
                    x += look.px(15)
                label = look.text(text, "muted", SMALL, width=surface.width - x)
                put(surface, label, midleft=(x, middle))
