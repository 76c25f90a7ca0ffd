"""A scrolling list that draws only the rows in sight, so that its length costs nothing."""

import time
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

import pygame
from pygame_gui.elements import UIVerticalScrollBar

from life_viewer.ui.look import Point
from life_viewer.ui.widgets import Canvas, Panel

Row = TypeVar("Row")

_BAR_WIDTH = 6
_WHEEL_STEP = 60
_SMALLEST_HANDLE = 0.08
_ROWS_A_PAGE = 10
_STEPS = {"Up": -1, "Down": 1, "PageUp": -_ROWS_A_PAGE, "PageDown": _ROWS_A_PAGE}


class _ScrollBar(UIVerticalScrollBar):
    def process_event(self, event: pygame.Event) -> bool:
        return False  # the list takes the wheel: the bar's own steps are too coarse for long lists


class RowList(Canvas, Generic[Row]):
    """`paint(surface, rect, row)` draws a row. `clicked(row, double)` hears of clicks on one."""

    def __init__(
        self,
        panel: Panel,
        rect: pygame.Rect,
        background: str,
        paint: Callable[[pygame.Surface, pygame.Rect, Row], None],
        row_height: Callable[[Row], int],
        clicked: Callable[[Row, bool], None] = lambda row, double: None,
        selectable: Callable[[Row], bool] = lambda row: True,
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
        width = self.look.px(_BAR_WIDTH)
        bar = pygame.Rect(rect.right - width, rect.top, width, rect.height)
        self._bar = _ScrollBar(bar, 1.0, panel.gui, panel)
        if self._bar.button_container:
            self._bar.button_container.change_layer(panel.get_starting_height() + 3)

    def show_rows(self, rows: Sequence[Row]) -> None:
        if rows is self.rows:
            return
        self.rows, self.current = rows, None
        self._version += 1
        self._tops = [0, *accumulate(map(self._row_height, rows))]
        if self._overflow:
            self._bar.show()
            self._bar.set_visible_percentage(
                max(_SMALLEST_HANDLE, self.rect.height / self._tops[-1])
            )
        else:
            self._bar.hide()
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
        return self._index_at(self.ui_manager.get_mouse_position()) if self.hovered else None

    def _index_at(self, position: Point) -> int | None:
        index = bisect_right(self._tops, self.local(position)[1] + self.offset) - 1
        return index if 0 <= index < len(self.rows) and self._selectable(self.rows[index]) else None

    def row_rect(self, index: int) -> pygame.Rect:
        """Where a row is on the list's own surface."""
        width = self.surface.width - self.look.px(_BAR_WIDTH + 3) * bool(self._overflow)
        top, bottom = self._tops[index : index + 2]
        return pygame.Rect(0, top - self.offset, width, bottom - top)

    def scroll_to(self, offset: float) -> None:
        self.offset = round(pygame.math.clamp(offset, 0, self._overflow))
        travel = 1 - self._bar.visible_percentage
        self._bar.set_scroll_from_start_percentage(travel * self.offset / (self._overflow or 1))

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
        self.current = stops[max(0, min(place + step, len(stops) - 1))]
        row = self.row_rect(self.current)
        hidden = min(row.top, 0) or max(row.bottom - self.surface.height, 0)
        self.scroll_to(0 if self.current == stops[0] else self.offset + hidden)
        return True

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEWHEEL:
            if self.rect.collidepoint(self.ui_manager.get_mouse_position()) and (
                self.hovered or self._bar.hovered
            ):
                self.scroll_to(self.offset - event.precise_y * self.look.px(_WHEEL_STEP))
                return True
        elif event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            index = self._index_at(event.pos)
            if event.button == pygame.BUTTON_LEFT and index is not None:
                last, when = self._last_click
                now = time.monotonic()
                double = last == index and now - when < self.ui_manager.get_double_click_time()
                self._last_click = (-1 if double else index, now)
                self.current = index
                self._clicked(self.rows[index], double)
            return True
        return False

    def redraw(self, content: Hashable = None) -> None:
        """Draw the rows in sight, if they or `content` have changed."""
        if self._bar.grabbed_slider:
            along = self._bar.start_percentage / (1 - self._bar.visible_percentage or 1)
            self.offset = round(self._overflow * (1 if along > 0.99 else along))
        hovered = self._hovered_index
        if not self.changed((self._version, self.offset, self.current, hovered, content)):
            return
        surface = self.blank()
        for index in range(max(0, bisect_right(self._tops, self.offset) - 1), len(self.rows)):
            rect = self.row_rect(index)
            if rect.top >= surface.height:
                break
            if index in (self.current, hovered):
                self.look.box(surface, rect, "accent_wash" if index == self.current else "raised")
            self._paint(surface, rect, self.rows[index])
