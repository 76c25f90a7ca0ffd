"""Editing text with the keys and the mouse, whether it is one line or many."""

import re
import time
from bisect import bisect_left
from contextlib import suppress

import pygame

from life_viewer.editor.keys.chords import is_mac
from life_viewer.ui.kit.look import Point
from life_viewer.ui.kit.widgets import DOUBLE_CLICK_SECONDS, Sheet, is_left_press
from life_viewer.ui.system import system_clipboard

_WORD, _TO_THE_END_OF_A_WORD = re.compile(r"\w+"), re.compile(r"\W*\w*")


def nearest_gap(font: pygame.Font, text: str, x: int) -> int:
    """How many characters lie before the gap that is nearest to so many pixels along."""

    def width(count: int) -> int:
        return font.size(text[:count])[0]

    after = bisect_left(range(len(text)), x, key=width)
    return min((max(after - 1, 0), after), key=lambda count: abs(width(count) - x))


class TextBox(Sheet):
    """Positions count characters. What lies between `anchor` and `caret` is selected."""

    cursor = "text"
    text = ""
    anchor = caret = 0
    _is_dragged = False
    _pressed_at = (-1, 0.0)

    def show_text(self, text: str) -> None:
        raise NotImplementedError

    def position_under(self, pixel: Point) -> int:
        raise NotImplementedError

    def destination(self, key: str) -> int | None:
        """Where this key takes the caret, if it is one that moves it."""
        last = len(self.text)
        steps = {"Left": max(self.caret - 1, 0), "Right": min(self.caret + 1, last)}
        return (steps | {"Home": 0, "End": last}).get(key)

    @property
    def is_focused(self) -> bool:
        return self.gui.text_box is self

    @property
    def selected(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    def take_keys(self) -> None:
        self.gui.text_box = self

    def select_text(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret = min(anchor, len(self.text)), min(caret, len(self.text))

    def type(self, text: str) -> None:
        """In place of what is selected."""
        start, end = self.selected
        self.show_text(self.text[:start] + text + self.text[end:])
        self.select_text(start + len(text), start + len(text))

    def paste(self, text: str) -> None:
        raise NotImplementedError

    def press(self, chord: str) -> bool:
        """False for a key that does nothing here."""
        selects, move = "Shift+" in chord, chord.replace("Shift+", "")
        start, end = self.selected
        if move == "Ctrl+V" or chord == "Shift+Insert":
            self.paste(system_clipboard.get_text())
        elif chord in ("Ctrl+C", "Ctrl+X", "Ctrl+Insert"):
            self._copy(cuts=chord == "Ctrl+X")
        elif chord == "Ctrl+A":
            self.select_text(0, len(self.text))
        elif move.endswith(("Backspace", "Delete")):
            to = self._reach(move.replace("Backspace", "Left").replace("Delete", "Right"))
            if start == end and to is not None:
                self.select_text(start, to)
            self.type("")
        elif chord in ("Left", "Right") and start != end:
            self.select_text(*(start if chord == "Left" else end,) * 2)
        elif (to := self._reach(move)) is not None:
            self.select_text(self.anchor if selects else to, to)
        else:
            return False
        return True

    def _reach(self, chord: str) -> int | None:
        """Like `destination`, with the modifiers that go by words, lines and the whole text."""
        by_words, last = "Alt" if is_mac() else "Ctrl", len(self.text)
        if chord == f"{by_words}+Left":
            return self.caret - _word_length(self.text[: self.caret][::-1])
        if chord == f"{by_words}+Right":
            return self.caret + _word_length(self.text[self.caret :])
        ends = {"Ctrl+Home": 0, "Ctrl+Up": 0, "Ctrl+End": last, "Ctrl+Down": last}
        key = {"Ctrl+Left": "Home", "Ctrl+Right": "End"}.get(chord, chord)  # a Mac's
        return ends.get(chord, self.destination(key))

    def _copy(self, cuts: bool) -> None:
        start, end = self.selected
        if start != end:
            with suppress(OSError):  # what the clipboard refuses is not cut
                system_clipboard.put_text(self.text[start:end])
                if cuts:
                    self.type("")

    def is_over_text(self, pixel: Point) -> bool:
        return self.covers(pixel)

    def process_event(self, event: pygame.Event) -> bool:
        if is_left_press(event) and self.is_over_text(event.pos):
            self._press_button(self.position_under(event.pos))
        elif event.type == pygame.MOUSEMOTION and self._is_dragged and event.buttons[0]:
            self.select_text(self.anchor, self.position_under(event.pos))
        else:
            self._is_dragged &= event.type == pygame.MOUSEWHEEL
            return super().process_event(event)
        return True

    def _press_button(self, position: int) -> None:
        """A double click selects a word."""
        (last, when), now = self._pressed_at, time.monotonic()
        extends = self.is_focused and pygame.key.get_mods() & pygame.KMOD_SHIFT
        self.select_text(self.anchor if extends else position, position)
        self.gui.text_box, self._is_dragged, self._pressed_at = self, True, (position, now)
        if position == last and now < when + DOUBLE_CLICK_SECONDS:
            for word in _WORD.finditer(self.text):
                if word.start() <= position <= word.end():
                    self.select_text(*word.span())
                    self._is_dragged = False

    def draw_run(self, rect: pygame.Rect, first: int, run: str, size: int, has_caret: bool) -> None:
        """Some of the text, from position `first`, with the selection or the caret in it."""
        look, surface, font = self.look, self.surface, self.look.font(size)
        start, end = (max(position - first, 0) for position in self.selected)
        surface.blit(look.whole_line(run, "text", size), rect)
        if not self.is_focused:
            return
        left, right = (rect.x + font.size(run[:count])[0] for count in (start, end))
        clip = surface.get_clip()
        if start < end and start <= len(run):
            surface.set_clip(rect.move_to(x=left, width=max(right - left, 2)).clip(clip))
            surface.fill(look.colours["accent"])
            surface.blit(look.whole_line(run, "on_accent", size), rect)
            surface.set_clip(clip)
        elif has_caret and self.anchor == self.caret:
            surface.fill(look.colours["accent"], rect.move_to(x=left, width=look.px(2)).clip(clip))


def _word_length(text: str) -> int:
    word = _TO_THE_END_OF_A_WORD.match(text)
    return word.end() if word else 0
