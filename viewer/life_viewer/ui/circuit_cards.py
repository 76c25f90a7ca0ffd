"""The cards for circuits: a bar each for the copies and the trace, and one list."""

from functools import partial
from typing import NamedTuple

import pygame

from life_viewer.editor import wording
from life_viewer.editor.circuits.finder import Finder, Search, copies
from life_viewer.editor.circuits.lists import Lister, Listing, Row
from life_viewer.editor.circuits.tracer import Tracer
from life_viewer.editor.compare import Comparison
from life_viewer.editor.editor import Editor
from life_viewer.editor.findings import Identifier
from life_viewer.field import paint_thumbnail
from life_viewer.ui.action_buttons import ActionPanel
from life_viewer.ui.field_layer import surface_of
from life_viewer.ui.look import SMALL, TITLE, put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.widgets import FLOATING, Button, Canvas, Gui, Panel

_EDGE, _BAR_WIDTH, _BAR_HEIGHT, _BUTTON = 10, 372, 50, 30
_WIDTH, _TOP, _MARGIN, _HEADER, _FOOTER = 320, 66, 14, 58, 44
_BENEATH = 130  # the room that the list leaves for the overview and the bars
_VISITS = ("previous_copy", "next_copy")
_CHANGES = ("replace_with_clipboard", "replace_with_selection", "delete_copies")


class _Bar(ActionPanel):
    """Two lines and some buttons, in the field's bottom left corner, over `below` other bars."""

    def __init__(
        self, gui: Gui, editor: Editor, field: pygame.Rect, actions: tuple[str, ...], below: int
    ) -> None:
        look = gui.look
        width = min(_BAR_WIDTH, field.width / look.scale - 2 * _EDGE)
        rect = look.rect(0, 0, width, _BAR_HEIGHT)
        rise = look.px(_EDGE + below * (_BAR_HEIGHT + _EDGE))
        rect.bottomleft = field.left + look.px(_EDGE), field.bottom - rise
        super().__init__(gui, editor, rect, FLOATING)
        self.add_card()
        room = width - len(actions) * _BUTTON - 8
        self._caption = Canvas(self, look.rect(12, 4, room - 12, _BAR_HEIGHT - 8), "card", 2)
        for place, name in enumerate(actions):
            self.add_action(name, look.rect(room + place * _BUTTON, 10, _BUTTON, _BUTTON))

    def caption(self) -> tuple[str, str]:
        raise NotImplementedError

    def refresh(self) -> None:
        super().refresh()
        title, detail = self.caption()
        if self._caption.changed((title, detail)):
            look, surface = self.look, self._caption.blank()
            surface.blit(look.text(title, size=13, bold=True, width=surface.width), (0, look.px(2)))
            surface.blit(look.text(detail, "muted", SMALL, width=surface.width), (0, look.px(21)))


class Stacked(NamedTuple):
    search: Search
    below: int


def search(editor: Editor) -> Stacked | None:
    shown = Finder.of(editor).search
    return Stacked(shown, int(Comparison.of(editor).other is not None)) if shown else None


class CopiesBar(_Bar):
    def __init__(self, gui: Gui, editor: Editor, field: pygame.Rect, stacked: Stacked) -> None:
        shown, below = stacked
        actions = (*_VISITS, *(_CHANGES if shown.part else ()), "stop_finding")
        super().__init__(gui, editor, field, actions, below)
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
        elif finder.search and finder.search.part and found.matches and not found.matches.period:
            detail += ", in this phase"
        return copies(found.count), detail


def bars_below_trace(editor: Editor) -> int | None:
    others = (Finder.of(editor).search, Comparison.of(editor).other)
    return sum(other is not None for other in others) if Tracer.of(editor).trace else None


class TraceBar(_Bar):
    def __init__(self, gui: Gui, editor: Editor, field: pygame.Rect, below: int) -> None:
        super().__init__(gui, editor, field, ("follow_trace", "fit_trace", "stop_tracing"), below)

    def caption(self) -> tuple[str, str]:
        tracer = Tracer.of(self.editor)
        if not tracer.trace:
            return "", ""
        title = f"A signal with {wording.counted(len(tracer.trace.turns), 'turn')}"
        if tracer.is_stale:
            return title, "Out of date: the field has changed"
        return title, wording.sentence(tracer.trace.fate)


def listing(editor: Editor) -> Listing | None:
    """The card for Identify lies in the same place, and covers this one while it shows."""
    return None if Identifier.of(editor).findings else Lister.of(editor).listing


class ListCard(Panel):
    def __init__(self, gui: Gui, editor: Editor, field: pygame.Rect, shown: Listing) -> None:
        look, rows = gui.look, shown.rows
        self._side = 46 if any(len(row.pictures) > 1 for row in rows) else 34
        room = field.height / look.scale - _TOP - _EDGE - _BENEATH - _HEADER - _FOOTER
        body = max(min(max(len(rows), 1) * (self._side + 6), room), self._side + 6)
        rect = look.rect(0, 0, _WIDTH, _HEADER + body + _FOOTER)
        rect.topright = field.right - look.px(_EDGE), field.top + look.px(_TOP)
        super().__init__(gui, rect, FLOATING)
        self._lister, self._detail = Lister.of(editor), shown.detail
        self._pictures: dict[Row, list[pygame.Surface]] = {}
        inner = _WIDTH - 2 * _MARGIN
        title = look.text(shown.title, size=TITLE, bold=True, width=look.px(inner - 24))
        self.add_card().surface.blit(title, (look.px(_MARGIN), look.px(10)))
        self._subtitle = Canvas(self, look.rect(_MARGIN, 33, inner, 20), "card", 2)
        self.list: RowList[Row] = RowList(
            self,
            look.rect(8, _HEADER, _WIDTH - 16, body),
            "card",
            self._paint,
            lambda _: look.px(self._side + 6),
            self._choose,
            empty="None",
        )
        self.list.show_rows(rows)
        close = look.rect(_WIDTH - 36, 8, 28, 28)
        Button(self, close, self._lister.dismiss, icon="close", style="@flat")
        copy = partial(editor.clipboard.put_text, shown.text)
        Button(self, look.rect(_MARGIN, _HEADER + body + 6, 104, 28), copy, label="Copy as text")

    def _choose(self, row: Row, is_double: bool) -> None:
        row.choose()

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
        look, side = self.look, self.look.px(self._side - 4)
        if row not in self._pictures:
            canvases = (paint_thumbnail(each, side, side, look.theme) for each in row.pictures)
            self._pictures[row] = [surface_of(canvas).copy() for canvas in canvases]
        left = rect.left + look.px(6)
        for place, picture in enumerate(self._pictures[row]):
            if place:
                arrow = look.icon("right", "muted", 12)
                left = put(surface, arrow, midleft=(left, rect.centery)).right
            frame = look.rect(0, 0, self._side, self._side).move_to(midleft=(left, rect.centery))
            look.box(surface, frame, "field", radius=4)
            put(surface, picture, center=frame.center)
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
        self.list.redraw()
        hovered = self.list.hovered_row
        text, ink = self._detail, "muted"
        if self._lister.is_stale:
            text, ink = "Out of date: the field has changed", "preview"
        elif hovered and hovered.detail:  # A long name is cut short in its row.
            text, ink = hovered.title, "text"
        if self._subtitle.changed(text):
            surface = self._subtitle.blank()
            surface.blit(self.look.text(text, ink, SMALL, width=surface.width), (0, 0))
