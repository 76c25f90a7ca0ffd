"""Every key and gesture, from the action table."""

from itertools import zip_longest

import pygame

from life_viewer.editor.actions import ACTIONS, GROUPS, MOUSE
from life_viewer.editor.chords import shown_key
from life_viewer.editor.questions import Help, Questions
from life_viewer.ui.command_list import key_cap
from life_viewer.ui.dialog import HEADER, MARGIN, Dialog
from life_viewer.ui.look import put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.widgets import Button, Gui

Line = tuple[str, tuple[str, ...] | None]  # a meaning and its keys, or a heading and None
Row = tuple[Line | None, ...]

_COLUMN, _ROW, _GUTTER = 372, 21, 28


def _sections() -> list[list[Line]]:
    groups = {"Mouse": [(meaning, (gesture,)) for gesture, meaning in MOUSE.items()]} | {
        title: [(action.title, tuple(action.default_keys.split())) for action in actions]
        for title, actions in GROUPS.items()
    }
    return [[(title, None), *lines] for title, lines in groups.items()]


def _rows(columns: int) -> list[Row]:
    """The sections in order, as many to each column, with a blank line between them."""
    sections = _sections()
    each = -(-len(sections) // columns)
    stacks = [
        [line for section in sections[first : first + each] for line in (None, *section)][1:]
        for first in range(0, len(sections), each)
    ]
    return list(zip_longest(*stacks))


class HelpDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, question: Help) -> None:
        look = gui.look
        columns = min(max(int(gui.window_resolution[0] / look.scale - 40) // _COLUMN, 1), 3)
        rows = _rows(columns)
        width, height = columns * _COLUMN + 2 * MARGIN, HEADER + len(rows) * _ROW + MARGIN + 4
        super().__init__(gui, questions, question, "Mouse and keys", width, height)
        corner = look.rect(0, 12, 30, 30).move_to(right=self.area.right - look.px(12))
        Button(self, corner, self.close, icon="close", style="@flat")
        self._list: RowList[Row] = RowList(
            self,
            self.body,
            "card",
            self._paint,
            lambda _: look.px(_ROW),
            selectable=lambda _: False,
        )
        self._list.show_rows(rows)

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Row) -> None:
        look = self.look
        pitch = (rect.width + look.px(_GUTTER)) // len(row)
        for column, line in enumerate(row):
            if line is None:
                continue
            text, keys = line
            left, right = column * pitch, (column + 1) * pitch - look.px(_GUTTER)
            for key in reversed(keys or ()):
                cap = key_cap(look, shown_key(key))
                right = put(surface, cap, midright=(right, rect.centery)).left - look.px(4)
            label = look.text(text, size=13, width=right - left)
            if keys is None:
                label = look.text(text.upper(), "accent", 11, bold=True)
            put(surface, label, midleft=(left, rect.centery))

    def press(self, chord: str) -> bool:
        if chord in (*ACTIONS["help"].default_keys.split(), "Enter"):
            self.close()
        return self._list.navigate(chord) or super().press(chord)

    def clicked_outside(self) -> None:
        self.close()

    def refresh(self) -> None:
        self._list.redraw()
