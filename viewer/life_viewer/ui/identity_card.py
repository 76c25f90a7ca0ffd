"""What identify found: the pattern's kind and figures, and the census of what it leaves."""

from functools import partial

import pygame

from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.editor.findings import Card, Findings, Identifier
from life_viewer.ui.look import SMALL, TITLE, put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.thumbnail import draw_thumbnail
from life_viewer.ui.widgets import FLOATING, Button, Gui, Panel

Row = tuple[int, str, str]  # count, name, apgcode

_WIDTH, _MARGIN, _HEADER, _FACT, _ROW, _FOOTER = 290, 14, 58, 22, 40, 44


def _title(findings: Findings) -> str:
    found = findings.identity
    title = found.kind if found.name == "unknown" else found.name
    if found.kind == "soup":
        title = "it dies out" if found.census is not None and not found.census else "it settles"
    return title[0].upper() + title[1:]


def _facts(findings: Findings) -> list[tuple[str, str]]:
    found = findings.identity
    is_soup = found.kind == "soup" and found.settles_at is not None
    objects = found.census.total() if found.census else 0
    facts = {
        "Kind": found.period and found.kind,
        "Name": found.period and found.name == "unknown" and found.name,
        "Period": found.period and wording.count(found.period),
        "Speed": found.speed,
        "Moves by": found.speed and f"{found.dx}, {found.dy} each period",
        "apgcode": found.apgcode,
        "At generation": is_soup and wording.count(found.settles_at or 0),
        "Leaves" if is_soup else "Made of": objects > (not is_soup)
        and wording.counted(objects, "object"),
    }
    return [(label, str(value)) for label, value in facts.items() if value]


class IdentityCard(Panel):
    def __init__(self, gui: Gui, editor: Editor, field: pygame.Rect, shown: Card) -> None:
        findings, is_stale = shown
        look, found = gui.look, findings.identity
        facts, inner = _facts(findings), _WIDTH - 2 * _MARGIN
        rows = found.objects() if facts and facts[-1][0] in ("Leaves", "Made of") else []
        limit = found.limit_reached and f"Limit reached: {found.limit_reached}."
        remark = look.paragraph(limit or "", look.px(inner), "preview", SMALL)
        top = _HEADER + _FACT * len(facts) + (remark.height / look.scale + 4 if limit else 0) + 6
        height = min(
            top + _ROW * len(rows) + _FOOTER, max(field.height / look.scale - 76, top + _FOOTER)
        )
        rect = look.rect(0, 0, _WIDTH, height)
        rect.topright = field.right - look.px(10), field.top + look.px(66)
        super().__init__(gui, rect, FLOATING)
        self._editor = editor

        card, left = self.add_card().surface, look.px(_MARGIN)
        title = look.text(_title(findings), size=TITLE, bold=True, width=look.px(inner - 24))
        card.blit(title, (left, look.px(10)))
        subject = f"{findings.subject} at generation {wording.count(findings.generation, 9)}"
        subject, ink = (
            ("Out of date: the field has changed", "preview") if is_stale else (subject, "muted")
        )
        card.blit(look.text(subject, ink, SMALL, width=look.px(inner)), (left, look.px(33)))
        for place, (label, value) in enumerate(facts):
            y = look.px(_HEADER + place * _FACT)
            card.blit(look.text(label, "muted", 13), (left, y))
            card.blit(look.text(value, size=13, width=look.px(inner - 96)), (left + look.px(96), y))
        card.blit(remark, (left, look.px(_HEADER + len(facts) * _FACT + 2)))

        room = look.rect(8, top, _WIDTH - 16, max(height - top - _FOOTER, 1))
        self._list: RowList[Row] = RowList(
            self, room, "card", self._paint, lambda _: look.px(_ROW), selectable=lambda _: False
        )
        self._list.show_rows(rows)
        Button(self, look.rect(_WIDTH - 36, 8, 28, 28), self._close, icon="close", style="@flat")
        copy = partial(editor.clipboard.put_text, found.describe())
        Button(self, look.rect(_MARGIN, height - 38, 104, 28), copy, label="Copy as text")
        if found.kind == "soup" and found.settles_at is not None and not is_stale:
            go = partial(editor.session.runner.go_to, found.settles_at)
            Button(self, look.rect(_MARGIN + 112, height - 38, 84, 28), go, label="Go there")

    def _close(self) -> None:
        Identifier.of(self._editor).dismiss()

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
        look, (count, name, code) = self.look, row
        picture = look.rect(6, 3, 34, 34).move(rect.topleft)
        draw_thumbnail(surface, picture, look, self._editor.thumbnails, code)
        number = look.text(wording.count(count), bold=True)
        right = put(surface, number, midright=(rect.right - look.px(6), rect.centery)).left
        left = picture.right + look.px(10)
        width = right - left - look.px(8)
        surface.blit(look.text(name, size=13, width=width), (left, rect.y + look.px(2)))
        surface.blit(look.text(code, "muted", 11, width=width), (left, rect.y + look.px(20)))

    def refresh(self) -> None:
        self._list.redraw(self._editor.thumbnails.version)
