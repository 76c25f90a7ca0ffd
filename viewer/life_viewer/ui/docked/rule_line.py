"""The toolbar's box for the rule, which may be far longer than the room that it has."""

import pygame

from life_viewer.ui.kit.look import BODY, SMALL, put
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Panel

_PADDING, _SMALL_PADDING = 24, 14
_TINY = 10


class RuleLine(TextLine):
    """At rest a long rule is shown smaller, in up to two lines. For typing, the box widens."""

    def __init__(self, panel: Panel, rect: pygame.Rect, text: str) -> None:
        super().__init__(panel, rect, text, hint="B3/S23", height=5)
        self._home = rect  # where it lies at rest

    def take_over_from(self, old: "RuleLine") -> None:
        """Go on with the typing in a toolbar that has been built again."""
        self.show_text(old.text)
        self.take_keys()
        self.select_text(old.anchor, old.caret)

    def _fits(self, text: str, size: int) -> bool:
        padding = self.look.px(_PADDING if size == BODY else _SMALL_PADDING)
        return self.look.font(size).size(text)[0] <= self._home.width - padding

    def lines(self) -> tuple[list[str], int]:
        """What is shown at rest, and the size of its letters."""
        for size in (BODY, SMALL, _TINY):
            if self._fits(self.text, size):
                return [self.text], size
        slash, middle = self.text.find("/") + 1, -(-len(self.text) // 2)
        halves = [[self.text[:cut], self.text[cut:]] for cut in (slash, middle)]
        return next((h for h in halves if all(self._fits(x, _TINY) for x in h)), halves[1]), _TINY

    def draw(self, window: pygame.Surface) -> None:
        look, rect = self.look, self._home.copy()
        if self.is_focused:
            step = look.px(60)  # so that it does not move with every letter
            wanted = look.font().size(self.text)[0] + look.px(_PADDING)
            steps = max(-(-(wanted - rect.width) // step), 0)
            rect.width = min(rect.width + steps * step, self.panel.area.width - look.px(16))
            rect.left = max(self._home.right - rect.width, look.px(8))
        self.place = rect
        super().draw(window)

    def draw_text(self) -> None:
        look, surface, (lines, size) = self.look, self.surface, self.lines()
        if self.is_focused or size == BODY:
            super().draw_text()
            return
        pitch, room = look.px(12), surface.width - look.px(_SMALL_PADDING)
        for place, line in enumerate(lines):
            y = (surface.height + (2 * place + 1 - len(lines)) * pitch) // 2
            put(surface, look.text(line, size=size, width=room), midleft=(look.px(9), y))
