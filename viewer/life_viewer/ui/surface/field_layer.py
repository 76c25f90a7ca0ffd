"""The field, with the marks of the tab's overlays over it."""

import time
from functools import cache

import numpy as np
import pygame

from life_viewer.editor.editing.hand_marks import beneath_hand, hand_marks
from life_viewer.editor.editor import Editor
from life_viewer.editor.overlay import Overlay
from life_viewer.field import Canvas, View, paint_field
from life_viewer.field.marks import Stencil, Values
from life_viewer.field.painting import fineness
from life_viewer.field.palettes import Colour
from life_viewer.ui.kit.look import Look
from life_viewer.ui.surface.mark_pen import MarkPen

# Mixing two scales of squares is left out where it would cost the frame.
_BLENDING_COST = 2.3
_MOST_BLENDING_SECONDS = 0.008
_ROOM_TO_GROW = 2


def surface_of(canvas: Canvas) -> pygame.Surface:
    """A surface that shares a picture's memory."""
    surface = pygame.image.frombuffer(canvas.data, canvas.shape[::-1], "BGRA")
    surface.set_alpha(None)
    return surface


@cache
def _inks(look: Look) -> dict[str, Colour]:
    colours = {name: pygame.Color(code) for name, code in look.colours.items()}
    return {name: (colour.r, colour.g, colour.b) for name, colour in colours.items()}


class FieldLayer:
    def __init__(self) -> None:
        self.rect = pygame.Rect()
        self._painted: object = None
        self._seconds = 0.0  # that the last picture took, or would have with no blending
        # It outlasts tabs, themes and sizes, since its first touch costs more than a picture.
        self._memory = np.zeros(0, np.uint32)

    def _canvas_for(self, view: View) -> Canvas:
        pixels = view.width * view.height
        if pixels > len(self._memory):
            self._memory = np.zeros(pixels * _ROOM_TO_GROW, np.uint32)
        return self._memory[:pixels].reshape(view.height, view.width)

    def draw(self, window: pygame.Surface, look: Look, editor: Editor) -> None:
        view, settings = editor.camera.view, editor.settings
        canvas = self._canvas_for(view)
        overlays = [each for each in editor.extensions.values() if isinstance(each, Overlay)]
        stand_ins = (overlay.stand_in() for overlay in overlays)
        choices = (beneath_hand(editor) if editor.pointer.carrying else None, *stand_ins)
        pattern = next((each for each in choices if each is not None), editor.session.pattern)
        marks = [mark for overlay in overlays for mark in overlay.marks()]
        marks += hand_marks(editor, pattern)
        cell_marks = [mark for mark in marks if isinstance(mark, Stencil | Values)]
        # Most frames that are drawn change only a panel or the pointer.
        switches = settings.grid, settings.activity
        subject = (pattern, pattern.generation, view, cell_marks, look, *switches)
        if subject != self._painted:
            self._painted = subject
            blends = fineness(view) > 0 and self._seconds * _BLENDING_COST < _MOST_BLENDING_SECONDS
            started = time.perf_counter()
            paint_field(
                pattern,
                view,
                look.theme,
                grid_lines=settings.grid,
                edges=True,
                activity=editor.activity if settings.activity else None,
                marks=cell_marks,
                inks=_inks(look),
                boldness=look.hairline,
                blends=blends,
                canvas=canvas,
            )
            self._seconds = (time.perf_counter() - started) / (_BLENDING_COST if blends else 1)
        surface = window.subsurface(self.rect)
        surface.blit(surface_of(canvas))
        pen = MarkPen(surface, view, look)
        for mark in marks:
            pen.draw(mark)
