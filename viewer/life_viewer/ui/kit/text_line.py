"""One line of text to edit."""

import pygame
from pygame_gui.elements import UITextEntryLine

from life_viewer.ui.kit.gui_theme import style_of
from life_viewer.ui.kit.widgets import Panel, Sheet, TextBox
from life_viewer.ui.system.keyboard import KEY_REPEAT


class TextLine(UITextEntryLine, TextBox):
    """One line of text, outlined in the accent colour while it takes the keys."""

    LONGEST = 1024

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str = "", hint: str = "", height: int = 2
    ) -> None:
        super().__init__(rect, panel.gui, panel, object_id=style_of(panel.look, "entry"))
        self.panel = panel
        self.look = panel.look
        self.starting_height = height
        self.change_layer(panel.get_starting_height() + height)
        self.set_text_length_limit(self.LONGEST)
        self.show_text(text)
        self._hint = hint
        self._add_trim(rect)

    def _add_trim(self, rect: pygame.Rect) -> None:
        """The box beneath the text, and a sheet over it."""
        self._well = Sheet(self.panel, rect, height=self.starting_height - 1)
        self.look.box(self._well.surface, self._well.surface.get_rect(), "well", "line")
        self._trim = Sheet(self.panel, rect, height=self.starting_height + 1)
        self._trim.hover_point = lambda *_: False  # type: ignore[method-assign]

    def place(self, rect: pygame.Rect) -> None:
        selected, position = self.select_range, self.edit_position
        self.set_relative_position(rect.topleft)
        self.set_dimensions(rect.size)
        self.rebuild()
        self.select_range, self.edit_position = selected, position
        self.cursor_has_moved_recently = True
        self._well.kill()
        self._trim.kill()
        self._add_trim(rect)

    def show_text(self, text: str) -> None:
        text = self.look.editable(text)[: self.LONGEST]
        if text != self.text:
            self.select_range = [0, 0]
            self.set_text(text)

    def take_keys(self, selected: int | None = None) -> None:
        """Take the focus, with the first `selected` characters, or all, ready to type over."""
        self.ui_manager.set_focus_set(self)
        self.edit_position = len(self.text) if selected is None else selected
        self.select_range = [0, self.edit_position]
        self.cursor_has_moved_recently = True

    def put_over_selection(self, text: str) -> None:
        text = text[: self.LONGEST].strip()
        start, end = self.replaced_range
        self.show_text(self.text[:start] + text + self.text[end:])
        self.edit_position = min(start + len(text), len(self.text))
        self.cursor_has_moved_recently = True

    def unfocus(self) -> None:
        super().unfocus()
        pygame.key.set_repeat(*KEY_REPEAT)

    def update(self, time_delta: float) -> None:
        super().update(time_delta)
        if self._trim.changed((self.is_focused, bool(self.text) if self.is_focused else self.text)):
            self.draw_trim(self._trim.blank())

    def draw_trim(self, surface: pygame.Surface) -> None:
        """What lies over the text."""
        look = self.look
        if self.is_focused:
            look.box(surface, surface.get_rect(), None, "accent")
        if not self.text:
            hint = look.text(self._hint, "muted", width=surface.width - look.px(20))
            surface.blit(hint, hint.get_rect(midleft=(look.px(11), surface.height // 2)))
