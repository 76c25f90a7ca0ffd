"""The field, with the preview, the carried cells and the selection over it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame.typing import ColorLike

import life_engine as life
from life_viewer.editor.camera import moved_by_cells
from life_viewer.editor.editor import Editor
from life_viewer.editor.piece import PasteMode, Placement
from life_viewer.editor.tools import Stroke
from life_viewer.field import PALETTES, View, draw_field
from life_viewer.field.palettes import NEWBORN
from life_viewer.field.shading import Picture
from life_viewer.ui.look import Look

# Palette entries that the field's own drawing leaves free.
PREVIEW, CARRIED, OVERLAP = range(NEWBORN + 1, NEWBORN + 4)
PREVIEW_OPACITY = 0.5
SELECTION_OPACITY = 0.13
SMALLEST_HOVER_ZOOM = 3


def palette_surface(picture: Picture, palette: Sequence[ColorLike]) -> pygame.Surface:
    height, width = picture.shape
    surface = pygame.image.frombuffer(picture.data, (width, height), "P")
    surface.set_palette(palette)
    return surface


def _pixels(view: View, rect: life.Rect, margin: int = 0) -> pygame.Rect:
    """A rectangle's pixels, cut off a little outside the view, since pygame's have only 32 bits."""
    left, top, width, height = view.pixel_rect(rect)
    slack = margin + 16
    x, right = (min(max(edge, -slack), view.width + slack) for edge in (left, left + width))
    y, bottom = (min(max(edge, -slack), view.height + slack) for edge in (top, top + height))
    return pygame.Rect(x, y, right - x, bottom - y).inflate(2 * margin, 2 * margin)


class FieldLayer:
    def __init__(self, look: Look, editor: Editor) -> None:
        self.rect = pygame.Rect()
        self._look, self._editor = look, editor
        colour = {name: pygame.Color(code) for name, code in look.colours.items()}
        self._palette = [pygame.Color(entry) for entry in PALETTES[look.theme]]
        self._palette[PREVIEW] = colour["field"].lerp(colour["preview"], PREVIEW_OPACITY)
        self._palette[CARRIED] = colour["selection"]
        self._palette[OVERLAP] = colour["danger"]
        self._tinted = [
            entry.lerp(colour["selection"], SELECTION_OPACITY) for entry in self._palette
        ]
        self._content: object = None
        self._picture: Picture = np.zeros((1, 1), np.uint8)

    def draw(self, window: pygame.Surface) -> None:
        editor, view, settings = self._editor, self._editor.camera.view, self._editor.settings
        placement, future = editor.pointer.placement, editor.preview.pattern
        pattern = placement.beneath if placement else editor.session.pattern
        content = (pattern, pattern.generation, view, placement, future, settings)
        if content != self._content:
            self._content = content
            self._picture = self._compose(pattern, view, placement, future)
        surface = window.subsurface(self.rect)
        image = palette_surface(self._picture, self._palette)
        surface.blit(image)
        if placement:
            self._outline(surface, _pixels(view, placement.rect, self._look.hairline))
        if (frame := editor.selection.frame) and not (placement and editor.pointer.carrying):
            margin = self._look.px(3) + view.square_pixels // 2 if editor.selection.picked else 0
            area = _pixels(view, frame, margin)
            image.set_palette(self._tinted)
            surface.blit(image, inside := area.clip(surface.get_rect()), inside)
            self._outline(surface, area.inflate(2 * self._look.hairline, 2 * self._look.hairline))
        pointer = editor.pointer
        if pointer.on_field and view.zoom >= SMALLEST_HOVER_ZOOM and pointer.drag_for() is Stroke:
            self._outline(surface, _pixels(view, life.Rect(*pointer.cell, 1, 1)), "muted")

    def _outline(self, surface: pygame.Surface, rect: pygame.Rect, ink: str = "selection") -> None:
        pygame.draw.rect(surface, self._look.colours[ink], rect, self._look.hairline)

    def _compose(
        self,
        pattern: life.Pattern,
        view: View,
        placement: Placement | None,
        future: life.Pattern | None,
    ) -> Picture:
        settings = self._editor.settings
        activity = self._editor.activity if settings.activity else None
        picture = draw_field(pattern, view, grid=settings.grid, marks=True, activity=activity)
        if future:
            part, alive = self._overlay(picture, future, future.bounds, view)
            alive &= part < NEWBORN
            np.putmask(part, alive, PREVIEW)
        if placement:
            dx, dy = placement.offset
            piece, seen_from = placement.piece, moved_by_cells(view, -dx, -dy)
            part, alive = self._overlay(picture, piece.cells, piece.rect, seen_from)
            taken = (part > OVERLAP) | (part == NEWBORN)
            if placement.mode is PasteMode.COPY:
                np.putmask(part, taken, 0)
            np.putmask(part, alive, CARRIED)
            if placement.mode is not PasteMode.COPY and view.zoom >= 0:
                np.putmask(part, alive & taken, OVERLAP)
        return picture

    def _overlay(
        self, picture: Picture, cells: life.Pattern, rect: life.Rect | None, view: View
    ) -> tuple[Picture, NDArray[np.bool_]]:
        """The part of the picture that a rectangle covers, and where in it the cells are alive."""
        whole = pygame.Rect(0, 0, view.width, view.height)
        area = _pixels(view, rect).clip(whole) if rect else whole
        if not area:
            return picture[:0, :0], np.zeros((0, 0), np.bool_)
        part_view = replace(view.pan(*area.topleft), width=area.width, height=area.height)
        alive = draw_field(cells, part_view, grid=self._editor.settings.grid) > NEWBORN
        return picture[area.top : area.bottom, area.left : area.right], alive
