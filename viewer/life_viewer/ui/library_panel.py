"""The pattern library at the left: a search field, a list by kind, and a description."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby

import pygame

from life_viewer import library
from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.ui.look import SMALL, put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.thumbnail import draw_thumbnail
from life_viewer.ui.widgets import Button, Canvas, Entry, Gui, Panel

Row = library.Entry | str  # a pattern, or a heading

WIDTH, NARROW_WIDTH = 264, 216
_DESCRIPTION_HEIGHT = 104
_STAMP_WIDTH = 56
_ADVICE = "Click a pattern to open it, or Stamp to add it to the field."


@dataclass
class Place:
    """Where the user is in the library. It outlasts the panel, which a resize rebuilds."""

    query: str = ""
    kind: str | None = None
    scrolled: float = 0.0  # in points


def _rows(place: Place) -> list[Row]:
    found = library.search(place.query, place.kind)
    if place.query.strip():
        return [*found] or ["Nothing found"]
    return [row for kind, group in groupby(found, lambda e: e.kind) for row in (kind, *group)]


class LibraryPanel(Panel):
    def __init__(self, gui: Gui, editor: Editor, rect: pygame.Rect, place: Place) -> None:
        super().__init__(gui, rect)
        look = self.look
        self._editor, self._place = editor, place
        back = Canvas(self, self.area, "panel").blank()
        back.fill(look.colours["line"], (rect.width - look.hairline, 0, look.hairline, rect.height))
        width, height = rect.width / look.scale, rect.height / look.scale
        self.search = Entry(self, look.rect(10, 10, width - 21, 32), place.query, "Search patterns")
        top = height - _DESCRIPTION_HEIGHT
        self._description = Canvas(self, look.rect(0, top, width - 1, height - top), "panel", 2)
        self._chips: dict[str, Button] = {}
        list_top = self._add_chips(width - 8)
        self.list: RowList[Row] = RowList(
            self,
            look.rect(6, list_top, width - 10, top - list_top),
            "panel",
            self._paint,
            lambda row: look.px(30 if isinstance(row, str) else 48),
            self._clicked,
            lambda row: not isinstance(row, str),
        )
        self.list.show_rows(_rows(place))
        self.list.scroll_to(look.px(place.scrolled))

    def _add_chips(self, right: float) -> float:
        """One for each kind, in as many lines as they need. Returns where they end."""
        look, x, y = self.look, 8.0, 48.0
        for kind in library.KINDS:
            label = kind.capitalize()
            width = look.text(label, size=SMALL).width / look.scale + 12
            if x + width > right:
                x, y = 8, y + 23
            choose = partial(self._choose_kind, kind)
            rect = look.rect(x, y, width, 22)
            self._chips[kind] = Button(self, rect, choose, label=label, style="@chip")
            x += width + 1
        return y + 26

    def _choose_kind(self, kind: str) -> None:
        self._place.kind = None if kind == self._place.kind else kind
        self.list.show_rows(_rows(self._place))

    def _is_over_stamp(self) -> bool:
        x, _ = self.list.local(self.gui.get_mouse_position())
        return x >= self.list.row_rect(0).right - self.look.px(_STAMP_WIDTH + 6)

    def _clicked(self, row: Row, double: bool) -> None:
        if not double:
            self._use(row, stamp=self._is_over_stamp())

    def _use(self, row: Row | None, stamp: bool) -> None:
        if isinstance(row, library.Entry):
            self.gui.set_focus_set(None)
            self._editor.stamp(row) if stamp else self._editor.open_entry(row)

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
        look = self.look
        if isinstance(row, str):
            heading = look.text(row.upper(), "muted", 11, bold=True)
            put(surface, heading, bottomleft=(look.px(6), rect.bottom - look.px(4)))
            return
        picture = look.rect(4, 4, 40, 40).move(rect.topleft)
        draw_thumbnail(surface, picture, look, self._editor.thumbnails, row.text)
        left, right = picture.right + look.px(10), rect.right - look.px(6)
        if row is self.list.hovered_row:
            stamp = look.rect(0, 0, _STAMP_WIDTH, 26).move_to(midright=(right, rect.centery))
            fill, ink = ("accent", "on_accent") if self._is_over_stamp() else ("line", "text")
            look.box(surface, stamp, fill)
            put(surface, look.text("Stamp", ink, SMALL), center=stamp.center)
            right = stamp.left - look.px(4)
        detail = wording.dimensions(row.width, row.height) + f" · {row.author}" * bool(row.author)
        surface.blit(look.text(row.name, width=right - left), (left, rect.y + look.px(5)))
        surface.blit(
            look.text(detail, "muted", SMALL, width=right - left), (left, rect.y + look.px(25))
        )

    def press(self, chord: str) -> bool:
        """A key while the search field has the focus."""
        self._filter()
        if chord in ("Enter", "Shift+Enter"):
            if self.list.current is None:
                self.list.navigate("Down")
            self._use(self.list.current_row, stamp=chord != "Enter")
        elif chord == "Esc":
            self.search.show_text("")
            self.gui.set_focus_set(None)
        else:
            return self.list.navigate(chord)
        return True

    def _filter(self) -> None:
        if self.search.text != self._place.query:
            self._place.query, self._place.kind = self.search.text, None
            self.list.show_rows(_rows(self._place))

    def refresh(self) -> None:
        self._filter()
        for kind, chip in self._chips.items():
            chip.show_state(lit=kind == self._place.kind)
        self._place.scrolled = self.list.offset / self.look.scale
        hovered = self.list.hovered_row
        self.list.redraw((self._editor.thumbnails.version, hovered and self._is_over_stamp()))
        entry = hovered or self.list.current_row
        if self._description.changed(entry):
            self._describe(entry if isinstance(entry, library.Entry) else None)

    def _describe(self, entry: library.Entry | None) -> None:
        look, surface = self.look, self._description.blank()
        surface.fill(look.colours["line"], (0, 0, surface.width, look.hairline))
        margin, width = look.px(12), surface.width - look.px(24)
        room = surface.height - look.px(30)
        title = entry.name if entry else f"{len(library.entries())} classic patterns"
        surface.blit(look.text(title, size=13, bold=True, width=width), (margin, look.px(8)))
        words = entry.description if entry else _ADVICE
        while (text := look.paragraph(words, width, "muted", SMALL)).height > room:
            words = words.rpartition(" ")[0].rstrip(",.") + "…"
        surface.blit(text, (margin, look.px(28)))
