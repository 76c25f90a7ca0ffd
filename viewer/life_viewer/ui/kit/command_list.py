"""How commands and their keys are drawn in a list."""

import pygame

from life_viewer.editor.keys.chords import shown_key
from life_viewer.editor.keys.keymap import Keymap
from life_viewer.ui.kit.look import SMALL, Look, put

ROW = 28


def key_cap(look: Look, key: str, ink: str = "text") -> pygame.Surface:
    label = look.text(key, ink, SMALL)
    cap = pygame.Surface(
        (max(label.width + look.px(12), look.px(20)), look.px(19)), pygame.SRCALPHA
    )
    look.box(cap, cap.get_rect(), "raised", "line", radius=4)
    put(cap, label, center=cap.get_rect().center)
    return cap


def key_caps(look: Look, keys: Keymap, name: str) -> list[pygame.Surface]:
    """The user's own keys are in the accent colour; those lost to another action, struck out."""
    ink = "accent" if keys.is_changed(name) else "text"
    lost = [key_cap(look, shown_key(chord), "danger") for chord in keys.lost(name)]
    for cap in lost:
        line = look.px(4), cap.height // 2, cap.width - look.px(8), look.hairline
        cap.fill(look.colours["danger"], line)
    return [key_cap(look, shown_key(chord), ink) for chord in keys.chords(name)] + lost


def draw_row(
    surface: pygame.Surface,
    rect: pygame.Rect,
    look: Look,
    label: str,
    caps: list[pygame.Surface],
    *,
    icon: str | None = None,
    detail: str = "",
    ink: str = "text",
) -> None:
    left, right = rect.left + look.px(32), rect.right - look.px(4)
    if icon:
        image = look.icon(icon, "muted" if ink == "text" else ink, 16)
        put(surface, image, midleft=(rect.left + look.px(8), rect.centery))
    for cap in reversed(caps):
        right = put(surface, cap, midright=(right - look.px(4), rect.centery)).left
    right -= look.px(8)
    title = look.text(label, ink, 13, width=right - left)
    left = put(surface, title, midleft=(left, rect.centery)).right + look.px(10)
    put(surface, look.text(detail, "muted", 11, width=right - left), midleft=(left, rect.centery))
