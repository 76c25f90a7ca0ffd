"""What identify found: the pattern's kind and figures, and what it leaves or emits."""

from functools import partial

import pygame

from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.editor.findings import Card, Identifier
from life_viewer.editor.identity_words import CellsOfPeriod, Fact, Heading, Objects, Remark, Row
from life_viewer.ui.action_buttons import ActionPanel
from life_viewer.ui.look import SMALL, TITLE, Look, put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.thumbnail import draw_thumbnail
from life_viewer.ui.widgets import FLOATING, Button, Gui

_WIDTH, _MARGIN, _HEADER, _FOOTER, _LABEL = 290, 14, 58, 48, 96
_INNER = _WIDTH - 2 * _MARGIN
_INSET = 6  # of the rows' text from the edge of the list
_HEIGHTS = {Fact: 22, Heading: 28, Objects: 40, CellsOfPeriod: 22}


def _paragraph(look: Look, remark: Remark) -> pygame.Surface:
    ink = "preview" if remark.is_warning else "muted"
    return look.paragraph(remark.text, look.px(_INNER), ink, SMALL)


def _height(look: Look, row: Row) -> int:
    if isinstance(row, Remark):
        return _paragraph(look, row).height + look.px(4)
    return look.px(_HEIGHTS[type(row)])


class IdentityCard(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, field: pygame.Rect, shown: Card) -> None:
        findings, is_stale = shown
        look, found = gui.look, findings.identity
        wanted = sum(_height(look, row) for row in findings.rows) / look.scale + 1
        body = max(min(wanted, field.height / look.scale - 76 - _HEADER - _FOOTER), 1)
        height = _HEADER + body + _FOOTER
        rect = look.rect(0, 0, _WIDTH, height)
        rect.topright = field.right - look.px(10), field.top + look.px(66)
        super().__init__(gui, editor, rect, FLOATING)
        self._colours, self._ink = findings.map.colours, "muted" if is_stale else "text"

        card, left = self.add_card().surface, look.px(_MARGIN)
        title = look.text(findings.title, self._ink, TITLE, bold=True, width=look.px(_INNER - 24))
        card.blit(title, (left, look.px(10)))
        subject = f"{findings.subject} at generation {wording.count(findings.generation, 9)}"
        subject, ink = (
            ("Out of date: the field has changed", "preview") if is_stale else (subject, "muted")
        )
        card.blit(look.text(subject, ink, SMALL, width=look.px(_INNER)), (left, look.px(33)))
        room = look.rect(_MARGIN - _INSET, _HEADER, _INNER + 2 * _INSET, body)
        self._list: RowList[Row] = RowList(
            self, room, "card", self._paint, partial(_height, look), selectable=lambda _: False
        )
        self._list.show_rows(findings.rows)

        close = Identifier.of(editor).dismiss
        Button(self, look.rect(_WIDTH - 36, 8, 28, 28), close, icon="close", style="@flat")
        copy = partial(editor.clipboard.put_text, findings.text)
        Button(self, look.rect(_MARGIN, height - 40, 104, 28), copy, label="Copy as text")
        second = look.rect(_MARGIN + 112, height - 40, 116, 28)
        if is_stale:
            self.add_action("identify", second, "Identify again", None)
        elif found.kind == "soup" and found.settles_at is not None:
            go = partial(editor.session.runner.go_to, found.settles_at)
            Button(self, second, go, label="Go there")
        elif findings.map.marks:
            self.add_action("period_map", second, "Period map", None)

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
        look, ink = self.look, self._ink
        rect = rect.inflate(-2 * look.px(_INSET), 0)
        match row:
            case Fact(label, value):
                surface.blit(look.text(label, "muted", 13), rect)
                text = look.text(value, ink, 13, width=rect.width - look.px(_LABEL))
                surface.blit(text, rect.move(look.px(_LABEL), 0))
            case Heading(words):
                surface.blit(look.text(words, "muted", SMALL, bold=True), rect.move(0, look.px(8)))
            case Remark():
                surface.blit(_paragraph(look, row), rect.move(0, look.px(2)))
            case CellsOfPeriod(period, number):
                swatch = look.rect(0, 4, 12, 12).move(rect.topleft)
                pygame.draw.rect(surface, self._colours[period], swatch, border_radius=look.px(3))
                words = f"Rotor, period {period:,}" if period > 1 else "Stator"
                surface.blit(look.text(words, ink, 13), rect.move(look.px(20), 0))
                put(surface, look.text(wording.count(number), ink, 13), topright=rect.topright)
            case Objects():
                self._paint_objects(surface, rect, row)

    def _paint_objects(self, surface: pygame.Surface, rect: pygame.Rect, row: Objects) -> None:
        look = self.look
        picture = look.rect(0, 3, 34, 34).move(rect.topleft)
        draw_thumbnail(surface, picture, look, self.editor.thumbnails, row.apgcode)
        number = look.text(wording.count(row.number), self._ink, bold=True)
        left = picture.right + look.px(10)
        width = put(surface, number, midright=rect.midright).left - left - look.px(8)
        surface.blit(look.text(row.name, self._ink, 13, width=width), (left, rect.y + look.px(2)))
        surface.blit(look.text(row.detail, "muted", 11, width=width), (left, rect.y + look.px(20)))

    def refresh(self) -> None:
        super().refresh()
        self._list.redraw(self.editor.thumbnails.version)
