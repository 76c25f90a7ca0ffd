"""One line of text to edit."""

import pygame

from life_viewer.ui.kit.look import BODY, Point, put
from life_viewer.ui.kit.text_box import TextBox, nearest_gap
from life_viewer.ui.kit.widgets import Panel

_PADDING = 9


class TextLine(TextBox):
    """It is outlined in the accent colour while it has the keys, and scrolls with its caret."""

    LONGEST = 1024

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str = "", hint: str = "", height: int = 2
    ) -> None:
        super().__init__(panel, rect, height=height)
        self._hint = hint
        self._scrolled = 0
        self.show_text(text)

    def show_text(self, text: str) -> None:
        text = self.look.editable(text[: self.LONGEST])
        if text != self.text:
            self.text = text
            self.select_text(len(text), len(text))

    def take_keys(self, selected: int | None = None) -> None:
        """With the first `selected` characters, or all, ready to type over."""
        super().take_keys()
        self.select_text(0, len(self.text) if selected is None else selected)

    def type(self, text: str) -> None:
        start, end = self.selected
        super().type(text[: self.LONGEST - len(self.text) + end - start])

    def paste(self, text: str) -> None:
        self.type(self.look.editable(text[: self.LONGEST].strip()))

    def position_under(self, pixel: Point) -> int:
        x = self.local(pixel)[0] - self.look.px(_PADDING) + self._scrolled
        return nearest_gap(self.look.font(), self.text, x)

    def draw(self, window: pygame.Surface) -> None:
        if self.changed((self.text, self.anchor, self.caret, self.is_focused)):
            border = "accent" if self.is_focused else "line"
            self.look.box(self.blank(), self.area, "well", border)
            self.draw_text()
        super().draw(window)

    def draw_text(self) -> None:
        look, font = self.look, self.look.font()
        inside = self.area.inflate(-2 * look.px(_PADDING), font.get_height() - self.area.height)
        if not self.text:
            hint = look.text(self._hint, "muted", width=inside.width)
            put(self.surface, hint, midleft=(inside.x + look.px(2), inside.centery))
        caret, width = (font.size(self.text[:count])[0] for count in (self.caret, None))
        room = inside.width - look.px(2)
        scrolled = min(max(self._scrolled, caret - room), caret, max(width - room, 0))
        self._scrolled = scrolled if self.is_focused else 0
        self.surface.set_clip(inside)
        self.draw_run(inside.move(-self._scrolled, 0), 0, self.text, BODY, has_caret=True)
        self.surface.set_clip(None)
