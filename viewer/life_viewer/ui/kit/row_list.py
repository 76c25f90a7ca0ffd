"""A scrolling list that draws only the rows in sight, so that its length costs nothing."""

import time
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

import pygame

from life_viewer.ui.kit.look import Point, put
from life_viewer.ui.kit.widgets import DOUBLE_CLICK_SECONDS, Panel, Sheet

Row = TypeVar("Row")

_BAR_WIDTH = 6
_WHEEL_STEP = 60
_SHORTEST_HANDLE = 28
_ROWS_A_PAGE = 10
_STEPS = {"Up": -1, "Down": 1, "PageUp": -_ROWS_A_PAGE, "PageDown": _ROWS_A_PAGE}


class RowList(Sheet, Generic[Row]):
    """`paint(surface, rect, row)` draws a row. `clicked(row, double)` hears of clicks on one.

    `empty` is shown when there are no rows.
    """

    def __init__(
        self,
        panel: Panel,
        rect: pygame.Rect,
        background: str,
        paint: Callable[[pygame.Surface, pygame.Rect, Row], None],
        row_height: Callable[[Row], int],
        clicked: Callable[[Row, bool], None] = lambda row, double: None,
        selectable: Callable[[Row], bool] = lambda row: True,
        empty: str = "",
    ) -> None:
        super().__init__(panel, rect, background, height=2)
        self.rows: Sequence[Row] = ()
        self.current: int | None = None
        self.offset = 0
        self._paint, self._row_height = paint, row_height
        self._clicked, self._selectable = clicked, selectable
        self._tops = [0]
        self._last_click = (-1, 0.0)
        self._version = 0
        self._empty = empty
        self._grip: int | None = None  # how far below its top the scroll bar's handle is held

    def show_rows(self, rows: Sequence[Row]) -> None:
        if rows is self.rows:
            return
        self.rows, self.current = rows, None
        self._version += 1
        self._tops = [0, *accumulate(map(self._row_height, rows))]
        self.scroll_to(0)

    @property
    def _overflow(self) -> int:
        return max(0, self._tops[-1] - self.surface.height)

    @property
    def current_row(self) -> Row | None:
        return None if self.current is None else self.rows[self.current]

    @property
    def hovered_row(self) -> Row | None:
        index = self._hovered_index
        return None if index is None else self.rows[index]

    @property
    def _hovered_index(self) -> int | None:
        return self._index_at(self.gui.mouse_position) if self.hovered else None

    def is_over_rows(self, position: Point) -> bool:
        return self.rect.collidepoint(position) and not self._is_over_bar(position)

    def _is_over_bar(self, position: Point) -> bool:
        return bool(self._overflow) and self.local(position)[0] >= self.row_rect(0).right

    def _index_at(self, position: Point) -> int | None:
        if self._grip is not None or self._is_over_bar(position):
            return None
        index = bisect_right(self._tops, self.local(position)[1] + self.offset) - 1
        return index if 0 <= index < len(self.rows) and self._selectable(self.rows[index]) else None

    def row_rect(self, index: int) -> pygame.Rect:
        """Where a row is on the list's own surface."""
        width = self.surface.width - self.look.px(_BAR_WIDTH + 3) * bool(self._overflow)
        top, bottom = self._tops[index : index + 2]
        return pygame.Rect(0, top - self.offset, width, bottom - top)

    def scroll_to(self, offset: float) -> None:
        self.offset = round(pygame.math.clamp(offset, 0, self._overflow))

    def _handle(self) -> pygame.Rect:
        width, height = self.surface.size
        length = max(height * height // max(self._tops[-1], 1), self.look.px(_SHORTEST_HANDLE))
        top = max(height - length, 0) * self.offset // (self._overflow or 1)
        return pygame.Rect(0, top, self.look.px(_BAR_WIDTH), length).move_to(right=width)

    def _drag_handle(self, y: int) -> None:
        travel = self.surface.height - self._handle().height
        self.scroll_to(self._overflow * (y - (self._grip or 0)) / max(travel, 1))

    def select(self, index: int | None) -> None:
        """Highlight this row, if there is one, and bring it into sight."""
        is_row = index is not None and index < len(self.rows) and self._selectable(self.rows[index])
        self.current = index if is_row else None
        if self.current is not None:
            self.bring_into_sight(self.current)

    def bring_into_sight(self, index: int) -> None:
        row = self.row_rect(index)
        self.scroll_to(self.offset + (min(row.top, 0) or max(row.bottom - self.rect.height, 0)))

    def navigate(self, chord: str) -> bool:
        """Move the highlight, or scroll if no row can take it. False for any other key."""
        step = _STEPS.get(chord)
        if step is None:
            return False
        stops = [index for index, row in enumerate(self.rows) if self._selectable(row)]
        if not stops:
            self.scroll_to(self.offset + step * self.look.px(_WHEEL_STEP))
            return True
        place = -1 if self.current is None else stops.index(self.current)
        self.select(stops[max(0, min(place + step, len(stops) - 1))])
        if self.current == stops[0]:
            self.scroll_to(0)
        return True

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEWHEEL and self.hovered:
            if self.rect.collidepoint(self.gui.mouse_position):
                self.scroll_to(self.offset - event.y * self.look.px(_WHEEL_STEP))
                return True
        elif event.type == pygame.MOUSEMOTION and self._grip is not None and event.buttons[0]:
            self._drag_handle(self.local(event.pos)[1])
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
            self._grip = None
        elif event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            if event.button == pygame.BUTTON_LEFT:
                self._click(event.pos)
            return True
        return False

    def _click(self, position: Point) -> None:
        if self._is_over_bar(position):
            handle, y = self._handle(), self.local(position)[1]
            self._grip = y - handle.top if handle.top <= y < handle.bottom else handle.height // 2
            self._drag_handle(y)
        elif (index := self._index_at(position)) is not None:
            last, when = self._last_click
            now = time.monotonic()
            double = last == index and now - when < DOUBLE_CLICK_SECONDS
            self._last_click = (-1 if double else index, now)
            self.current = index
            self._clicked(self.rows[index], double)

    def redraw(self, content: Hashable = None) -> None:
        """Draw the rows in sight, if they or `content` have changed."""
        hovered = self._hovered_index
        if not self.changed((self._version, self.offset, self.current, hovered, content)):
            return
        surface = self.blank()
        if self._overflow:
            self.look.box(surface, self._handle(), "faint", radius=3)
        if not self.rows:
            remark = self.look.text(self._empty, "muted", 13, width=surface.width)
            put(surface, remark, midtop=(surface.width // 2, self.look.px(16)))
        for index in range(max(0, bisect_right(self._tops, self.offset) - 1), len(self.rows)):
            rect = self.row_rect(index)
            if rect.top >= surface.height:
                break
            if index in (self.current, hovered):
                self.look.box(surface, rect, "accent_wash" if index == self.current else "raised")
            self._paint(surface, rect, self.rows[index])
