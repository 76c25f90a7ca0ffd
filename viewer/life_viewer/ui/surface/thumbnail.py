"""A pattern's small picture in a row of a list."""

import pygame

from life_viewer.editor.filing.thumbnails import Portrayed, Thumbnails
from life_viewer.folders import PatternFile
from life_viewer.ui.kit.look import Look, put
from life_viewer.ui.surface.field_layer import surface_of


def draw_thumbnail(
    surface: pygame.Surface,
    rect: pygame.Rect,
    look: Look,
    thumbnails: Thumbnails,
    source: Portrayed,
) -> None:
    look.box(surface, rect, "field", radius=4)
    inside = rect.inflate(-look.px(4), -look.px(4))
    picture = thumbnails.get(source, inside.width, look.theme)
    if picture is not None:
        surface.blit(surface_of(picture), inside)
    elif isinstance(source, PatternFile):
        put(surface, look.icon("file", "faint", 16), center=rect.center)
