"""What identify found: the pattern's kind and figures, and what it leaves or emits."""

from functools import partial

import pygame

from life_viewer.editor import wording
from life_viewer.editor.analysis.findings import Card, Identifier
from life_viewer.editor.analysis.identity_words import (
    CellsOfPeriod,
    Fact,
    Heading,
    IdentityRow,
    Objects,
    Remark,
)
from life_viewer.editor.editor import Editor
from life_viewer.ui.floating.cards import MARGIN, ReportCard
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import SMALL, Look, put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.widgets import Gui
from life_viewer.ui.surface.thumbnail import draw_thumbnail

_WIDTH, _LABEL = 290, 96
_INNER = _WIDTH - 2 * MARGIN
_INSET = 6  # of the rows' text from the edge of the list
_HEIGHTS = {Fact: 22, Heading: 28, Objects: 40, CellsOfPeriod: 22}


def _paragraph(look: Look, remark: Remark) -> pygame.Surface:
    ink = "preview" if remark.is_warning else "muted"
    return look.paragraph(remark.text, look.px(_INNER), ink, SMALL)


def _height(look: Look, row: IdentityRow) -> int:
    if isinstance(row, Remark):
        return _paragraph(look, row).height + look.px(4)
    return look.px(_HEIGHTS[type(row)])


class IdentityCard(ReportCard):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, shown: Card) -> None:
        findings, is_stale = shown
        look, found = gui.look, findings.identity
        wanted = sum(_height(look, row) for row in findings.rows) / look.scale + 1
        super().__init__(gui, editor, field_rect, _WIDTH, wanted)
        self._colours, self._ink = findings.map.colours, "muted" if is_stale else "text"

        subject = f"{findings.subject} at generation {wording.count(findings.generation, 9)}"
        self.show_heading(findings.title, subject, is_stale)
        self._list: RowList[IdentityRow] = RowList(
            self, self.body, "card", self._paint, partial(_height, look), selectable=lambda _: False
        )
        self._list.show_rows(findings.rows)

        self.add_buttons(Identifier.of(editor).dismiss, findings.text)
        second = self.copy_button.move(look.px(112), 0).move_to(width=look.px(116))
        if is_stale:
            self.add_action("identify", second, "Identify again", None)
        elif found.kind == "soup" and found.settles_at is not None:
            go = partial(editor.session.runner.go_to, found.settles_at)
            Button(self, second, go, label="Go there")
        elif findings.map.marks:
            self.add_action("period_map", second, "Period map", None)

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: IdentityRow) -> None:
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
