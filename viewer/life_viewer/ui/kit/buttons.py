"""Buttons, and the slider."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from life_viewer.ui.kit.look import BODY, SMALL, Look, put
from life_viewer.ui.kit.widgets import Panel, Sheet, is_left_press, is_left_release


class _Style(NamedTuple):
    fill: str | None
    hovered_fill: str
    ink: str = "text"
    size: int = BODY
    bold: bool = False


_STYLES = {
    None: _Style("raised", "line"),
    "@flat": _Style(None, "raised"),
    "@chip": _Style(None, "raised", "muted", SMALL),
    "@primary": _Style("accent", "accent_hover", "on_accent", bold=True),
}


class Button(Sheet):
    """A button with an icon or a label, whose tooltip shows even when it is lit or disabled."""

    def __init__(
        self,
        panel: Panel,
        rect: pygame.Rect,
        command: Callable[[], object],
        *,
        label: str = "",
        icon: str | None = None,
        style: str | None = None,
        tip: str = "",
        key: str = "",
    ) -> None:
        super().__init__(panel, rect, height=3)
        self.text, self.tip, self.key = label, tip, key
        self.is_enabled = True
        self._command, self._icon, self._style = command, icon, _STYLES[style]
        self._is_lit = self._is_held = False

    def show_state(self, enabled: bool = True, lit: bool = False, icon: str | None = None) -> None:
        self.is_enabled, self._is_lit, self._icon = enabled, lit, icon or self._icon

    def tooltip(self) -> pygame.Surface | None:
        if self._is_held or not self.tip:
            return None
        look, margin = self.look, self.look.px(10)
        words, key = look.text(self.tip, size=13), look.text(self.key, "muted", 13)
        width = words.width + key.width + margin * (3 if self.key else 2)
        card = pygame.Surface((width, look.px(28)), pygame.SRCALPHA)
        look.box(card, card.get_rect(), "raised", "faint")
        put(card, words, midleft=(margin, card.height // 2))
        put(card, key, midright=(width - margin, card.height // 2))
        return card

    def process_event(self, event: pygame.Event) -> bool:
        if is_left_press(event) and self.rect.collidepoint(event.pos):
            self._is_held = self.is_enabled
            return True
        if is_left_release(event) and self._is_held:
            self._is_held = False
            if self.is_enabled and self.rect.collidepoint(event.pos):
                self._command()
            return True
        return False

    def draw(self, window: pygame.Surface) -> None:
        look, style = self.look, self._style
        fill, ink = style.hovered_fill if self.hovered or self._is_held else style.fill, style.ink
        if not self.is_enabled:
            fill, ink = None, "faint"
        elif self._is_lit:
            fill, ink = "accent_wash", "accent"
        if self.changed((fill, ink, self._icon, self.text)):
            surface = self.blank()
            if fill:
                look.box(surface, surface.get_rect(), fill)
            if self._icon:
                face = look.icon(self._icon, ink)
            else:
                face = look.text(self.text, ink, style.size, style.bold, surface.width)
            put(surface, face, center=surface.get_rect().center)
        super().draw(window)


def button_width(look: Look, label: str) -> int:
    return max(look.px(84), look.font(bold=True).size(label)[0] + look.px(28))


class Slider(Sheet):
    """A slider over the whole numbers up to `steps`, whose knob jumps to a click on its track."""

    def __init__(
        self, panel: Panel, rect: pygame.Rect, steps: int, moved: Callable[[int], None]
    ) -> None:
        super().__init__(panel, rect, height=3)
        self._steps, self._moved = steps, moved
        self._travel = max(rect.width - rect.height, 1)  # the knob is as wide as it is high
        self._value, self._is_held = 0, False

    def process_event(self, event: pygame.Event) -> bool:
        if is_left_press(event) and self.rect.inflate(0, self.rect.height).collidepoint(event.pos):
            self._is_held = True
        elif event.type != pygame.MOUSEMOTION or not event.buttons[0]:
            self._is_held &= not (is_left_release(event) or event.type == pygame.MOUSEMOTION)
            return False
        if self._is_held:
            along = (self.local(event.pos)[0] - self.rect.height / 2) / self._travel
            self._value = round(pygame.math.clamp(along, 0, 1) * self._steps)
            self._moved(self._value)
        return self._is_held

    def show_value(self, value: int) -> None:
        """While the knob is held, it stays under the pointer."""
        self._value = self._value if self._is_held else value
        is_lit = self.hovered or self._is_held
        if self.changed((self._value, is_lit)):
            look, surface = self.look, self.blank()
            left = self._travel * self._value // self._steps
            knob = pygame.Rect(left, 0, surface.height, surface.height)
            track = surface.get_rect().inflate(0, look.px(4) - surface.height)
            look.box(surface, track, "line", radius=2)
            look.box(surface, track.move_to(width=knob.centerx), "accent", radius=2)
            look.box(surface, knob, "accent" if is_lit else "text", radius=knob.width)
