"""The cards for circuits: a bar each for the copies and the trace, and one list."""

from typing import NamedTuple

import pygame

from life_viewer.editor import wording
from life_viewer.editor.analysis.compare import Comparison
from life_viewer.editor.analysis.findings import Identifier
from life_viewer.editor.circuits.finder import Finder, Sought, copies
from life_viewer.editor.circuits.lists import Lister, Listing, ListingRow
from life_viewer.editor.circuits.tracer import SignalTracer
from life_viewer.editor.editor import Editor
from life_viewer.ui.floating.cards import (
    OUT_OF_DATE,
    CornerBar,
    ReportCard,
    show_caption,
)
from life_viewer.ui.kit.look import put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.widgets import Gui
from life_viewer.ui.surface.thumbnail import draw_thumbnail

_WIDTH = 320
_VISITS = ("previous_copy", "next_copy")
_CHANGES = ("replace_with_clipboard", "replace_with_selection", "delete_copies")


class _Bar(CornerBar):
    def caption(self) -> tuple[str, str]:
        raise NotImplementedError

    def refresh(self) -> None:
        super().refresh()
        show_caption(self._sheet, *self.caption())


class Stacked(NamedTuple):
    sought: Sought
    below: int


def sought(editor: Editor) -> Stacked | None:
    shown = Finder.of(editor).sought
    return Stacked(shown, int(Comparison.of(editor).other is not None)) if shown else None


class CopiesBar(_Bar):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, stacked: Stacked) -> None:
        shown, below = stacked
        actions = (*_VISITS, *(_CHANGES if shown.part else ()), "stop_finding")
        super().__init__(gui, editor, field_rect, actions, below)
        self._name = shown.name

    def caption(self) -> tuple[str, str]:
        finder = Finder.of(self.editor)
        if not (found := finder.found):
            return "", ""
        detail = f"of {self._name}"
        if not finder.is_current:
            detail += f" at generation {wording.count(found.field.generation, 9)}"
        elif finder.number is not None and finder.number < found.count:
            detail += f" · number {wording.count(finder.number + 1)}"
        elif finder.sought and finder.sought.part and found.matches and not found.matches.period:
            detail += ", in this phase"
        return copies(found.count), detail


def bars_below_trace(editor: Editor) -> int | None:
    others = (Finder.of(editor).sought, Comparison.of(editor).other)
    return sum(other is not None for other in others) if SignalTracer.of(editor).trace else None


class TraceBar(_Bar):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, below: int) -> None:
        super().__init__(
            gui, editor, field_rect, ("follow_trace", "fit_trace", "stop_tracing"), below
        )

    def caption(self) -> tuple[str, str]:
        tracer = SignalTracer.of(self.editor)
        if not tracer.trace:
            return "", ""
        title = f"A signal with {wording.counted(len(tracer.trace.turns), 'turn')}"
        if tracer.is_stale:
            return title, OUT_OF_DATE
        return title, wording.sentence(tracer.trace.fate)


def listing(editor: Editor) -> Listing | None:
    """The card for Identify lies in the same place, and covers this one while it shows."""
    return None if Identifier.of(editor).findings else Lister.of(editor).listing


class ListCard(ReportCard):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, shown: Listing) -> None:
        look, rows = gui.look, shown.rows
        self._side = 46 if any(len(row.pictures) > 1 for row in rows) else 34
        body = max(len(rows), 1) * (self._side + 6)
        super().__init__(gui, editor, field_rect, _WIDTH, body)
        self._lister, self._listing = Lister.of(editor), shown
        self.list: RowList[ListingRow] = RowList(
            self,
            self.body,
            "card",
            self._paint,
            lambda _: look.px(self._side + 6),
            self._choose,
            empty="None",
        )
        self.list.show_rows(rows)
        self.add_buttons(self._lister.dismiss, shown.text)

    def _choose(self, row: ListingRow, is_double: bool) -> None:
        row.choose()

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: ListingRow) -> None:
        look, left = self.look, rect.left + self.look.px(6)
        for place, picture in enumerate(row.pictures):
            if place:
                arrow = look.icon("right", "muted", 12)
                left = put(surface, arrow, midleft=(left, rect.centery)).right
            frame = look.rect(0, 0, self._side, self._side).move_to(midleft=(left, rect.centery))
            draw_thumbnail(surface, frame, look, self.editor.thumbnails, picture)
            left = frame.right
        figure = look.text(row.figure, bold=True)
        right = put(surface, figure, midright=(rect.right - look.px(6), rect.centery)).left
        left += look.px(10)
        title = look.text(row.title, size=13, width=right - left - look.px(4))
        if row.detail:
            put(surface, title, bottomleft=(left, rect.centery))
            detail = look.text(row.detail, "muted", 11, width=right - left)
            put(surface, detail, topleft=(left, rect.centery + look.px(1)))
        else:
            put(surface, title, midleft=(left, rect.centery))

    def refresh(self) -> None:
        self.list.redraw(self.editor.thumbnails.version)
        hovered = self.list.hovered_row
        # A long name is cut short in its row.
        detail = hovered.title if hovered and hovered.detail else self._listing.detail
        self.show_heading(self._listing.title, detail, self._lister.is_stale)
