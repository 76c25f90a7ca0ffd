"""The pattern library at the left: a search box, patterns and folders, and a caption."""

import math
import time
from dataclasses import dataclass
from functools import partial

import pygame

from life_viewer import library
from life_viewer.editor import wording
from life_viewer.editor.filing.browsing import Browsing
from life_viewer.editor.filing.shelves import Item, ShelfFolder, ShelfRow, Subfolder
from life_viewer.editor.keys.keymap import key_name
from life_viewer.editor.workspace import Workspace
from life_viewer.folders import PatternFile, Synopsis
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import SMALL, put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import DOUBLE_CLICK_SECONDS, Gui, Panel, Sheet
from life_viewer.ui.surface.thumbnail import draw_thumbnail

WIDTH, NARROW_WIDTH = 264, 216
_CAPTION_HEIGHT = 104
_STAMP_WIDTH = 56
_ADVICE = "Click a pattern to open it, or Stamp to add it to the field."


@dataclass
class Whereabouts:
    """What outlasts the panel, which a resize rebuilds."""

    typed: str = ""
    caret: int | None = None  # while the search box has the focus
    highlighted: int | None = None
    scrolled: float = 0.0  # in points


def _detail(item: Item, is_found: bool) -> str:
    if isinstance(item, library.BundledPattern):
        return wording.dimensions(item.width, item.height) + f" · {item.author}" * bool(item.author)
    if is_found and item.route:
        return " / ".join(item.route)
    title, author, rule, comments, problem = item.synopsis or Synopsis()
    return problem or author or comments or title or rule


def _caption(item: Item) -> tuple[str, str]:
    if isinstance(item, library.BundledPattern):
        return item.name, item.description
    title, author, rule, comments, problem = item.synopsis or Synopsis()
    return title or item.name, " · ".join(filter(None, (problem, author, rule, comments)))


class LibraryPanel(Panel):
    def __init__(
        self, gui: Gui, workspace: Workspace, rect: pygame.Rect, whereabouts: Whereabouts
    ) -> None:
        super().__init__(gui, rect)
        look = self.look
        self._workspace, self._whereabouts = workspace, whereabouts
        self._shelves = workspace.shelves
        back = Sheet(self, self.area, "panel").blank()
        back.fill(look.colours["line"], (rect.width - look.hairline, 0, look.hairline, rect.height))
        self._width = rect.width / look.scale
        self._bottom = rect.height / look.scale - _CAPTION_HEIGHT
        box = look.rect(10, 10, self._width - 52, 32)
        self.search = TextLine(self, box, whereabouts.typed, "Search patterns")
        beside, tip = look.rect(self._width - 39, 10, 32, 32), "Add a folder or zip"
        Button(
            self,
            beside,
            lambda: self._browsing.choose_folder(),
            icon="add_folder",
            style="@flat",
            tip=tip,
        )
        box = look.rect(0, self._bottom, self._width - 1, _CAPTION_HEIGHT)
        self._caption = Sheet(self, box, "panel", 2)
        self.caption = ("", "")
        self._entered = (-1, -1), 0.0  # where and when a folder was last clicked
        self._chips: dict[str, Button] = {}
        self._of_folder: list[Button | Sheet] = []
        self._rows_place = self._shelves.place
        self._lay_out()
        self._followed = (self._browsing.item, whereabouts.caret is not None)
        self._show_rows()
        self.list.select(whereabouts.highlighted)
        self.list.scroll_to(look.px(whereabouts.scrolled))
        if whereabouts.caret is not None:
            self.search.take_keys()
            self.search.select_text(whereabouts.caret, whereabouts.caret)
        else:
            self._highlight(self._browsing.item)

    @property
    def _browsing(self) -> Browsing:
        return Browsing.of(self._workspace.editor)

    def kill(self) -> None:
        whereabouts = self._whereabouts
        whereabouts.typed, whereabouts.highlighted = self.search.text, self.list.current
        whereabouts.caret = self.search.caret if self.search.is_focused else None
        whereabouts.scrolled = self.list.offset / self.look.scale
        super().kill()

    def _lay_out(self) -> None:
        """All that lies between the search box and the caption."""
        look, folder = self.look, self._shelves.folder
        for control in (*self._chips.values(), *self._of_folder):
            control.kill()
        self._chips, self._of_folder, self._listed = {}, [], self._shelves.place
        top = self._add_folder_bar(folder) if folder else self._add_chips()
        heights = {str: look.px(30), Subfolder: look.px(32)}
        of_pattern = look.px(48)
        self.list: RowList[ShelfRow] = RowList(
            self,
            look.rect(6, top, self._width - 10, self._bottom - top),
            "panel",
            self._paint,
            lambda row: heights.get(type(row), of_pattern),
            self._clicked,
            lambda row: not isinstance(row, str),
        )
        self._of_folder.append(self.list)

    def _add_chips(self) -> float:
        """One for each kind, each in the first line with room. Returns where they end."""
        look, ends = self.look, [8.0]
        for kind in library.KINDS:
            label = kind.capitalize()
            width = look.text(label, size=SMALL).width / look.scale + 12
            if min(ends) + width > self._width - 8:
                ends.append(8.0)
            line = next(line for line, end in enumerate(ends) if end + width <= self._width - 8)
            choose = partial(self._shelves.choose_kind, kind)
            rect = look.rect(ends[line], 48 + 23 * line, width, 22)
            self._chips[kind] = Button(self, rect, choose, label=label, style="@chip")
            ends[line] += width + 1
        return 51 + 23 * len(ends)

    def _add_folder_bar(self, folder: ShelfFolder) -> float:
        look, flat = self.look, partial(Button, self, style="@flat")
        up = flat(look.rect(8, 48, 30, 30), self._shelves.go_up, icon="up", tip="Go up")
        title = Sheet(self, look.rect(42, 48, self._width - 84, 30), "panel", 2)
        name = look.text(folder.name, size=13, bold=True, width=title.surface.width)
        put(title.blank(), name, midleft=(0, title.surface.height // 2))
        self._of_folder += [up, title]
        if folder.shelf.is_added and not folder.route:
            rect, remove = look.rect(self._width - 38, 48, 30, 30), self._shelves.remove
            tip = "Remove from the library"
            self._of_folder.append(flat(rect, partial(remove, folder.shelf), icon="close", tip=tip))
        return 82

    def _is_over_stamp(self) -> bool:
        x, _ = self.list.local(self.gui.mouse_position)
        return x >= self.list.row_rect(0).right - self.look.px(_STAMP_WIDTH + 6)

    def _clicked(self, row: ShelfRow, double: bool) -> None:
        # The second click of a double one on a folder falls on a row of what is in it.
        (last_position, when), position = self._entered, self.gui.mouse_position
        is_soon = time.monotonic() - when < DOUBLE_CLICK_SECONDS
        if double or (is_soon and math.dist(position, last_position) < self.look.px(4)):
            return
        if isinstance(row, Subfolder):
            self._entered = position, time.monotonic()
        self._use(row, stamp=self._is_over_stamp())

    def _use(self, row: ShelfRow | None, stamp: bool) -> None:
        if isinstance(row, Subfolder):
            self._shelves.enter(row.folder)
        elif isinstance(row, library.BundledPattern | PatternFile):
            self.gui.text_box = None
            self._browsing.stamp(row) if stamp else self._browsing.open(row)

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: ShelfRow) -> None:
        look = self.look
        if isinstance(row, str):
            heading = look.text(row.upper(), "muted", 11, bold=True)
            put(surface, heading, bottomleft=(look.px(6), rect.bottom - look.px(4)))
        elif isinstance(row, Subfolder):
            put(surface, look.icon("folder", "accent", 16), midleft=(look.px(8), rect.centery))
            count = look.text("" if row.patterns is None else f"{row.patterns:,}", "muted", SMALL)
            right = put(surface, count, midright=(rect.right - look.px(8), rect.centery)).left
            name = look.text(row.folder.name, width=right - look.px(40))
            put(surface, name, midleft=(look.px(32), rect.centery))
        else:
            self._paint_item(surface, rect, row)

    def _paint_item(self, surface: pygame.Surface, rect: pygame.Rect, item: Item) -> None:
        look = self.look
        picture = look.rect(4, 4, 40, 40).move(rect.topleft)
        source = item.text if isinstance(item, library.BundledPattern) else item
        draw_thumbnail(surface, picture, look, self._workspace.thumbnails, source)
        left, right = picture.right + look.px(10), rect.right - look.px(6)
        if item is self.list.hovered_row:
            stamp = look.rect(0, 0, _STAMP_WIDTH, 26).move_to(midright=(right, rect.centery))
            fill, ink = ("accent", "on_accent") if self._is_over_stamp() else ("line", "text")
            look.box(surface, stamp, fill)
            put(surface, look.text("Stamp", ink, SMALL), center=stamp.center)
            right = stamp.left - look.px(4)
        detail = _detail(item, bool(self._shelves.query))[:80]
        surface.blit(look.text(item.name, width=right - left), (left, rect.y + look.px(5)))
        surface.blit(
            look.text(detail, "muted", SMALL, width=right - left), (left, rect.y + look.px(25))
        )

    def press(self, chord: str) -> bool:
        """A key while the search box has the focus."""
        self._show_rows()
        if chord in ("Enter", "Shift+Enter", "Down"):
            self._shelves.catch_up()
            self._show_rows()
        if chord in ("Enter", "Shift+Enter"):
            if self.list.current is None:
                self.list.navigate("Down")
            self._use(self.list.current_row, stamp=chord != "Enter")
        elif chord == "Ctrl+Up":
            self._shelves.go_up()
        elif chord == "Esc":
            self.search.show_text("")
            self.gui.text_box = None
        else:
            return self.list.navigate(chord)
        return True

    def _show_rows(self) -> None:
        """Give the shelves what was typed, and show what they list."""
        shelves, (folder, query, _) = self._shelves, self._listed
        if (shelves.folder, shelves.query) != (folder, query):
            self.search.show_text(shelves.query)
        if shelves.folder != folder:
            self._lay_out()
        shelves.search(self.search.text)
        if shelves.rows is not self.list.rows:
            row, offset = self.list.current_row, self.list.offset
            self.list.show_rows(shelves.rows)
            is_same_list, self._rows_place = shelves.place == self._rows_place, shelves.place
            if not self.search.is_focused:
                self._highlight(self._browsing.item)
            elif is_same_list:
                self._highlight(row)
            self.list.scroll_to(offset if is_same_list else 0)
        self._listed = shelves.place

    def _highlight(self, row: ShelfRow | None) -> None:
        rows = self.list.rows
        self.list.select(rows.index(row) if row is not None and row in rows else None)

    def refresh(self) -> None:
        self._show_rows()
        for kind, chip in self._chips.items():
            chip.show_state(lit=kind == self._shelves.kind)
        # The highlight is the keyboard's during a search, and otherwise marks what is open.
        item, is_typing = followed = self._browsing.item, self.search.is_focused
        if followed != self._followed:
            self._followed = followed
            self._highlight(None if is_typing else item)
        elif not is_typing and self.list.current_row not in (None, item):
            self.list.current = None
        hovered = self.list.hovered_row
        self.list.redraw((self._workspace.thumbnails.version, hovered and self._is_over_stamp()))
        self.caption = self._caption_of(hovered or self.list.current_row)
        if self._caption.changed(self.caption):
            self._draw_caption(*self.caption)

    def _caption_of(self, row: ShelfRow | None) -> tuple[str, str]:
        shelves = self._shelves
        if isinstance(row, Subfolder):
            return row.folder.name, str(row.folder.shelf.path.joinpath(*row.folder.route))
        if isinstance(row, library.BundledPattern | PatternFile):
            return _caption(row)
        if shelves.is_reading and (shelves.query or shelves.folder):
            return "Reading the folders…", _ADVICE
        if shelves.query and shelves.folder and not shelves.rows:
            return "Nothing found in this folder", "Go up to search more widely."
        if not shelves.rows:
            return ("Nothing found", "") if shelves.query else ("No patterns here", "")
        if shelves.folder:
            key = key_name(self._workspace.settings.values, "next_pattern")
            return shelves.folder.name, f"{_ADVICE} {key} opens the next."
        return f"{len(library.entries())} classic patterns", _ADVICE

    def _draw_caption(self, title: str, words: str) -> None:
        look, surface = self.look, self._caption.blank()
        surface.fill(look.colours["line"], (0, 0, surface.width, look.hairline))
        margin, width = look.px(12), surface.width - look.px(24)
        room = surface.height - look.px(30)
        surface.blit(look.text(title, size=13, bold=True, width=width), (margin, look.px(8)))
        while (text := look.paragraph(words, width, "muted", SMALL)).height > room:
            fitting = words[: len(words) * (room + look.px(SMALL)) // text.height][: len(words) - 2]
            words = (fitting.rpartition(" ")[0] or fitting).rstrip(",.") + "…"
        surface.blit(text, (margin, look.px(28)))
