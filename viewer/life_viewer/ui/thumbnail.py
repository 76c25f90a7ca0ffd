"""A pattern's small picture in a row of a list."""

import pygame

from life_viewer.editor.thumbnails import Thumbnails
from life_viewer.field import PALETTES
from life_viewer.ui.field_layer import palette_surface
from life_viewer.ui.look import Look


def draw_thumbnail(
    surface: pygame.Surface, rect: pygame.Rect, look: Look, thumbnails: Thumbnails, text: str
) -> None:
    look.box(surface, rect, "field", radius=4)
    inside = rect.inflate(-look.px(4), -look.px(4))
    picture = thumbnails.get(text, inside.width)
    if picture is not None:
        surface.blit(palette_surface(picture, PALETTES[look.theme]), inside)
