"""Several lines of plain text to edit."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import pygame

from life_viewer.ui.kit.look import Point
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.text_box import TextBox, nearest_gap
from life_viewer.ui.kit.widgets import Panel

_SIZE, _INDENT, _ROOM_FOR_THE_BAR = 13, 5, 14
_LONGEST_ROW = 300  # characters; more than fit


class _TextRow(NamedTuple):
    start: int
    text: str


def _fitting(font: pygame.Font, text: str, width: float) -> int:
    """How many of the first characters fit."""
    counts = range(1, min(len(text), _LONGEST_ROW) + 1)
    return bisect_right(counts, width, key=lambda count: font.size(text[:count])[0])


@lru_cache(maxsize=256)
def _wrapped(font: pygame.Font, line: str, width: int) -> list[_TextRow]:
    """Cut after a space where there is one."""
    rows, start = [], 0
    while len(line) - start > _LONGEST_ROW or font.size(line[start:])[0] > width:
        count = max(_fitting(font, line[start:], width), 1)
        end = line.rfind(" ", start, start + count + 1) + 1 or start + count
        rows.append(_TextRow(start, line[start:end]))
        start = end
    return [*rows, _TextRow(start, line[start:])]


class TextArea(TextBox, RowList[_TextRow]):
    """If a paste makes the text too long, `overflowed` gets it all."""

    LONGEST, MOST_LINES = 5000, 100

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str, overflowed: Callable[[str], None]
    ) -> None:
        self._font = panel.look.font(_SIZE)
        self._pitch = pitch = self._font.get_linesize()
        super().__init__(
            panel, rect, "well", self._draw_row, lambda _: pitch, selectable=lambda _: False
        )
        self._overflowed = overflowed
        self.show_text(text)

    def show_text(self, text: str) -> None:
        lines = [self.look.editable(line) for line in text.split("\n")]
        width = self.surface.width - self.look.px(_INDENT + _ROOM_FOR_THE_BAR)
        rows, start = [], 0
        for line in lines:
            rows += [_TextRow(start + at, run) for at, run in _wrapped(self._font, line, width)]
            start += len(line) + 1
        self.text, self.anchor, self.caret = "\n".join(lines), 0, 0
        self.show_rows(rows)

    def select_text(self, anchor: int, caret: int) -> None:
        super().select_text(anchor, caret)
        self.bring_into_sight(self._caret_row)

    def type(self, text: str) -> None:
        offset = self.offset
        super().type(text)
        self.scroll_to(offset)
        self.bring_into_sight(self._caret_row)

    def paste(self, text: str) -> None:
        start, end = self.selected
        whole = self.text[:start] + "\n".join(text.splitlines()) + self.text[end:]
        if len(whole) > self.LONGEST or whole.count("\n") > self.MOST_LINES:
            self._overflowed(whole)
        else:
            self.type("\n".join(map(self.look.editable, text.splitlines())))

    def press(self, chord: str) -> bool:
        if is_enter := chord in ("Enter", "Shift+Enter"):
            self.type("\n")
        return is_enter or super().press(chord)

    def destination(self, key: str) -> int | None:
        index, page = self._caret_row, self.surface.height // self._pitch
        start, run = self.rows[index]
        if down := {"Up": -1, "Down": 1, "PageUp": -page, "PageDown": page}.get(key):
            return self._position_in(index + down, self._font.size(run[: self.caret - start])[0])
        return {"Home": start, "End": self._end_of(index)}.get(key, super().destination(key))

    @property
    def _caret_row(self) -> int:
        return bisect_right(self.rows, self.caret, key=lambda row: row.start) - 1

    def _end_of(self, index: int) -> int:
        return self.rows[index + 1].start - 1 if index + 1 < len(self.rows) else len(self.text)

    def is_over_text(self, pixel: Point) -> bool:
        return self.is_over_rows(pixel)

    def position_under(self, pixel: Point) -> int:
        x, y = self.local(pixel)
        return self._position_in((y + self.offset) // self._pitch, x - self.look.px(_INDENT))

    def _position_in(self, index: int, x: int) -> int:
        if not 0 <= index < len(self.rows):
            return 0 if index < 0 else len(self.text)
        start, run = self.rows[index]
        return min(start + nearest_gap(self._font, run, x), self._end_of(index))

    def draw(self, window: pygame.Surface) -> None:
        self.redraw((self.is_focused, self.anchor, self.caret))
        super().draw(window)

    def _draw_row(self, surface: pygame.Surface, rect: pygame.Rect, row: _TextRow) -> None:
        has_caret = row is self.rows[self._caret_row]
        self.draw_run(rect.move(self.look.px(_INDENT), 0), *row, _SIZE, has_caret)
