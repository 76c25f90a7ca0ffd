"""Several lines of plain text to edit. pygame_gui's box takes more than a frame for each key."""

import re
import time
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import pygame

from life_viewer.ui.kit.look import Point
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.widgets import Panel, TextBox, is_left_press

_SIZE, _INDENT, _ROOM_FOR_THE_BAR = 13, 5, 14
_LONGEST_ROW = 300  # characters; more than fit
_WORD = re.compile(r"\w+")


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


class TextArea(RowList[_TextRow], TextBox):
    """If a paste makes the text too long, `overflowed` gets it all."""

    LONGEST, MOST_LINES = 5000, 100

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str, overflowed: Callable[[str], None]
    ) -> None:
        self._font = panel.look.font(_SIZE)
        self._pitch = pitch = self._font.get_linesize()
        super().__init__(
            panel, rect, "well", self._draw, lambda _: pitch, selectable=lambda _: False
        )
        self.panel, self._overflowed = panel, overflowed
        self.cursor_has_moved_recently = False
        self._anchor: int | None = None  # where the drag began
        self._pressed_at = (-1, 0.0)
        self.show_text(text)

    def get_text(self) -> str:
        return self._text

    def show_text(self, text: str) -> None:
        lines = [self.look.editable(line) for line in text.split("\n")]
        width = self.surface.width - self.look.px(_INDENT + _ROOM_FOR_THE_BAR)
        rows, start = [], 0
        for line in lines:
            rows += [_TextRow(start + at, part) for at, part in _wrapped(self._font, line, width)]
            start += len(line) + 1
        self._text, self.edit_position, self.select_range = "\n".join(lines), 0, [0, 0]
        self.show_rows(rows)

    def put_over_selection(self, text: str) -> None:
        start, end = self.replaced_range
        pasted = "\n".join(text.splitlines())
        text = self._text[:start] + pasted + self._text[end:]
        if len(text) > self.LONGEST or text.count("\n") > self.MOST_LINES:
            self._overflowed(text)
        else:
            self._replace(start, end, pasted)

    def _replace(self, start: int, end: int, text: str) -> None:
        offset, after = self.offset, self._text[end:]
        self.show_text(self._text[:start] + text + after)
        self.scroll_to(offset)
        self.move_caret(len(self._text) - len(after), selects=False)

    def process_event(self, event: pygame.Event) -> bool:
        if self.is_focused and event.type == pygame.TEXTINPUT:
            self._replace(*self.replaced_range, event.text)
        elif self.is_focused and event.type == pygame.KEYDOWN:
            self._press_key(event.key, event.mod)
        elif event.type == pygame.MOUSEMOTION and self._anchor is not None and event.buttons[0]:
            self.move_caret(self._position_under(event.pos), selects=True)
        elif is_left_press(event) and self.is_over_rows(event.pos):
            self._press_button(self._position_under(event.pos))
        else:
            self._anchor = None if event.type == pygame.MOUSEBUTTONUP else self._anchor
            return super().process_event(event)
        return True

    def _press_button(self, position: int) -> None:
        """A double click selects a word."""
        (last, when), now = self._pressed_at, time.monotonic()
        self._anchor, self._pressed_at = position, (position, now)
        self.move_caret(position, selects=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
        if position == last and now < when + self.ui_manager.get_double_click_time():
            for word in _WORD.finditer(self._text):
                if word.start() <= position <= word.end():
                    self.select_range, self.edit_position = [*word.span()], word.end()
                    self._anchor = None

    def _press_key(self, key: int, modifiers: int) -> None:
        start, end = self.replaced_range
        is_command = bool(modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI))
        selects = bool(modifiers & pygame.KMOD_SHIFT)
        if key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._replace(start, end, "\n")
        elif key == pygame.K_BACKSPACE:
            self._replace(max(start - (start == end), 0), end, "")
        elif key == pygame.K_DELETE:
            self._replace(start, end + (start == end), "")
        elif key == pygame.K_a and is_command and not modifiers & pygame.KMOD_ALT:
            self.select_range, self.edit_position = [0, len(self._text)], len(self._text)
        elif key in (pygame.K_LEFT, pygame.K_RIGHT) and start != end and not selects:
            self.move_caret(start if key == pygame.K_LEFT else end, selects)
        elif (position := self._destination(key, is_command)) is not None:
            self.move_caret(position, selects)

    def _destination(self, key: int, is_command: bool) -> int | None:
        caret, index, last = self.edit_position, self._caret_row, len(self._text)
        x = self._x_of(self.rows[index], caret)
        row_start, row_end = self.rows[index].start, self._end_of(index)
        if is_command:  # on a Mac, also with the arrows
            ends = {pygame.K_HOME: 0, pygame.K_UP: 0, pygame.K_END: last, pygame.K_DOWN: last}
            return (ends | {pygame.K_LEFT: row_start, pygame.K_RIGHT: row_end}).get(key)
        steps = {pygame.K_LEFT: max(caret - 1, 0), pygame.K_RIGHT: min(caret + 1, last)}
        page = self.surface.height // self._pitch
        down = {pygame.K_UP: -1, pygame.K_DOWN: 1, pygame.K_PAGEUP: -page, pygame.K_PAGEDOWN: page}
        if key in down:
            return self._position_in(index + down[key], x)
        return (steps | {pygame.K_HOME: row_start, pygame.K_END: row_end}).get(key)

    @property
    def _caret_row(self) -> int:
        return bisect_right(self.rows, self.edit_position, key=lambda row: row.start) - 1

    def _end_of(self, index: int) -> int:
        return self.rows[index + 1].start - 1 if index + 1 < len(self.rows) else len(self._text)

    def _x_of(self, row: _TextRow, position: int) -> int:
        return self.look.px(_INDENT) + self._font.size(row.text[: max(position - row.start, 0)])[0]

    def _position_under(self, pixel: Point) -> int:
        x, y = self.local(pixel)
        return self._position_in((y + self.offset) // self._pitch, x)

    def _position_in(self, index: int, x: int) -> int:
        if not 0 <= index < len(self.rows):
            return 0 if index < 0 else len(self._text)
        row = self.rows[index]
        before = row.start + _fitting(self._font, row.text, x - self.look.px(_INDENT))
        nearest = min((before, before + 1), key=lambda at: abs(self._x_of(row, at) - x))
        return min(nearest, self._end_of(index))

    def update(self, time_delta: float) -> None:
        if self.cursor_has_moved_recently:
            self.cursor_has_moved_recently = False
            self.bring_into_sight(self._caret_row)
        if self.hovered:
            self.ui_manager.set_text_hovered(True)
        self.redraw((self.is_focused, self.edit_position, *self.select_range))

    def _draw(self, surface: pygame.Surface, rect: pygame.Rect, row: _TextRow) -> None:
        look, corner = self.look, (self.look.px(_INDENT), rect.y)
        surface.blit(look.text(row.text, size=_SIZE), corner)
        if not self.is_focused:
            return
        start, end = self.replaced_range
        if start < end and start <= row.start + len(row.text) and end > row.start:
            left = self._x_of(row, start)
            surface.set_clip(rect.move_to(x=left, width=max(self._x_of(row, end) - left, 2)))
            surface.fill(look.colours["accent"])
            surface.blit(look.text(row.text, "on_accent", _SIZE), corner)
            surface.set_clip(None)
        elif start == end and row is self.rows[self._caret_row]:
            caret = rect.move_to(x=self._x_of(row, start), width=look.px(2))
            surface.fill(look.colours["accent"], caret.clip(surface.get_rect()))
