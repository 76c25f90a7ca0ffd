"""The frames that the cards over the field share."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from life_viewer.editor.editor import Editor
from life_viewer.ui.floating import overview
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import SMALL, TITLE
from life_viewer.ui.kit.widgets import FLOATING, Gui, Sheet

EDGE = 10  # between a card and the field's edge
BELOW_CONTEXT_BAR = 66
MARGIN, _HEADER, _FOOTER = 14, 58, 48
OUT_OF_DATE = "Out of date: the field has changed"
_BAR_WIDTH, _BAR_HEIGHT, _BUTTON = 372, 50, 30


def show_caption(sheet: Sheet, title: str, detail: str) -> None:
    if sheet.changed((title, detail)):
        look, surface = sheet.look, sheet.blank()
        surface.blit(look.text(title, size=13, bold=True, width=surface.width), (0, look.px(2)))
        surface.blit(look.text(detail, "muted", SMALL, width=surface.width), (0, look.px(20)))


class CornerBar(ActionPanel):
    """A caption and some buttons, in the field's bottom left corner, over `below` other bars."""

    def __init__(
        self,
        gui: Gui,
        editor: Editor,
        field_rect: pygame.Rect,
        actions: Sequence[str],
        below: int = 0,
    ) -> None:
        look = gui.look
        width = min(_BAR_WIDTH, field_rect.width / look.scale - 2 * EDGE)
        rect = look.rect(0, 0, width, _BAR_HEIGHT)
        rise = look.px(EDGE + below * (_BAR_HEIGHT + EDGE))
        rect.bottomleft = field_rect.left + look.px(EDGE), field_rect.bottom - rise
        super().__init__(gui, editor, rect, FLOATING)
        self.add_card()
        room = width - len(actions) * _BUTTON - 8
        self._sheet = Sheet(self, look.rect(12, 4, room - 12, _BAR_HEIGHT - 8), "card", 2)
        for place, name in enumerate(actions):
            self.add_action(name, look.rect(room + place * _BUTTON, 10, _BUTTON, _BUTTON))


class ReportCard(ActionPanel):
    """A result at the field's right, with a body of up to this size in points under its heading."""

    def __init__(
        self, gui: Gui, editor: Editor, field_rect: pygame.Rect, width: float, body: float
    ) -> None:
        look = gui.look
        # It reaches the foot of the field only if a bar and the overview have room beside it.
        beside = field_rect.width - overview.map_rect(look, field_rect).width
        is_wide = beside >= look.px(_BAR_WIDTH + width + 4 * EDGE)
        room = field_rect.height - (0 if is_wide else look.px(_BAR_HEIGHT + EDGE))
        body = min(body, room / look.scale - EDGE - BELOW_CONTEXT_BAR - _HEADER - _FOOTER)
        rect = look.rect(0, 0, width, _HEADER + body + _FOOTER)
        rect.topright = (
            field_rect.right - look.px(EDGE),
            field_rect.top + look.px(BELOW_CONTEXT_BAR),
        )
        super().__init__(gui, editor, rect, FLOATING)
        self.add_card()
        self.body = look.rect(8, _HEADER, width - 16, body)
        self.copy_button = look.rect(MARGIN, _HEADER + body + 8, 104, 28)
        self._close_button = look.rect(width - 36, 8, 28, 28)
        self._heading = Sheet(self, look.rect(MARGIN, 10, width - 2 * MARGIN, 43), "card", 2)

    def add_buttons(self, close: Callable[[], object], text: str) -> None:
        Button(self, self._close_button, close, icon="close", style="@flat")
        copy = partial(self.editor.clipboard.put_text, text)
        Button(self, self.copy_button, copy, label="Copy as text")

    def show_heading(self, title: str, detail: str, is_stale: bool) -> None:
        if self._heading.changed((title, detail, is_stale)):
            look, surface = self.look, self._heading.blank()
            ink, room = "muted" if is_stale else "text", surface.width - look.px(24)
            surface.blit(look.text(title, ink, TITLE, bold=True, width=room))
            detail, ink = (OUT_OF_DATE, "preview") if is_stale else (detail, "muted")
            surface.blit(look.text(detail, ink, SMALL, width=surface.width), (0, look.px(23)))
