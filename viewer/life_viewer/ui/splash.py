"""What the window shows while the kernels load, or on the first launch, compile."""

import time

import pygame

from life_viewer.ui.floating.progress import draw_progress
from life_viewer.ui.kit.look import SMALL, Look, put

# The engine cannot be asked yet, so the glider's four phases are written out.
_GLIDER = (".o. ..o ooo", "o.o .oo .o.", "..o o.o .oo", "o.. .oo oo.")
_CELL = 18


def draw_splash(window: pygame.Surface, look: Look, fraction: float | None) -> None:
    x, y = window.get_rect().center
    for row, line in enumerate(_GLIDER[int(time.monotonic() * 4) % 4].split()):
        for column, cell in enumerate(line):
            rect = look.rect((column - 1.5) * _CELL, row * _CELL - 110, _CELL - 2, _CELL - 2)
            look.box(window, rect.move(x, y), "accent" if cell == "o" else "panel", radius=3)
    put(window, look.text("Infinite Life", size=24, bold=True), center=(x, y - look.px(24)))
    draw_progress(window, look.rect(-140, 10, 280, 4).move(x, y), look, fraction)
    remark = "Compiling the engine for this computer…"
    put(window, look.text(remark, "muted", SMALL), center=(x, y + look.px(38)))
