"""How far slow work has got."""

import time

import pygame

from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.look import Look
from life_viewer.ui.kit.widgets import FLOATING, Gui, Sheet

_SWEEP_SECONDS = 1.4
_LEAST_VISIBLE = 0.01


def draw_progress(
    surface: pygame.Surface, rect: pygame.Rect, look: Look, fraction: float | None
) -> None:
    """A bar that fills, or, while there is no telling how far the work is, one that sweeps."""
    look.box(surface, rect, "line", radius=2)
    if fraction and fraction > _LEAST_VISIBLE:
        filled = rect.move_to(width=round(rect.width * min(fraction, 1)))
    else:
        filled = rect.move_to(width=rect.width // 4)
        along = time.monotonic() / _SWEEP_SECONDS % 1
        filled.x += round(along * (rect.width + filled.width)) - filled.width
    look.box(surface, filled.clip(rect), "accent", radius=2)


class ProgressCard(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect) -> None:
        look = gui.look
        rect = look.rect(0, 0, 400, 52).move_to(
            midbottom=(field_rect.centerx, field_rect.bottom - look.px(10))
        )
        super().__init__(gui, editor, rect, FLOATING)
        self.add_card(radius=8)
        self._sheet = Sheet(self, look.rect(14, 6, 290, 40), "card", 2)
        self.add_action("stop", look.rect(316, 11, 72, 30), "Cancel", style=None)

    def refresh(self) -> None:
        if job := self.editor.session.slow_job:
            look, surface = self.look, self._sheet.blank()
            label = wording.sentence(job.label) + "…"
            surface.blit(look.text(label, size=13, width=surface.width), (0, look.px(3)))
            draw_progress(surface, look.rect(0, 28, 290, 4), look, job.fraction)
