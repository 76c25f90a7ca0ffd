"""The dialog that finds a command or a script by name, and runs it."""

import pygame

from life_viewer.editor.asking.questions import Questions
from life_viewer.editor.keys import keymap
from life_viewer.editor.keys.command_search import Command, CommandSearch, commands, search
from life_viewer.ui.dialogs.dialog import BELOW_TOOLBAR, Modal
from life_viewer.ui.kit.command_list import ROW, draw_row, key_caps
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui

_WIDTH, _MARGIN, _TEXT_BOX, _ROWS = 560, 10, 34, 12


class SearchDialog(Modal):
    closes_on_a_click_outside = True

    def __init__(self, gui: Gui, questions: Questions, question: CommandSearch) -> None:
        look, inner, list_top = gui.look, _WIDTH - 2 * _MARGIN, _MARGIN + _TEXT_BOX + 6
        rect = look.rect(0, BELOW_TOOLBAR, _WIDTH, list_top + _ROWS * ROW + _MARGIN)
        rect.centerx = gui.rect.centerx
        super().__init__(gui, rect, questions, question)
        self._question, self._editor = question, question.editor
        self._commands = commands(self._editor)
        self._keys = keymap.of(self._editor.settings)
        self.add_card()
        hint = "Type the name of a command or a script"
        self._text_box = TextLine(
            self, look.rect(_MARGIN, _MARGIN, inner, _TEXT_BOX), question.query, hint
        )
        self._text_box.take_keys()
        self.list: RowList[Command] = RowList(
            self,
            look.rect(_MARGIN, list_top, inner, _ROWS * ROW),
            "card",
            self._paint,
            lambda _: look.px(ROW),
            lambda row, _: self._run(row),
            empty="No command has that name",
        )
        self._search()

    def _search(self) -> None:
        self._question.query = self._text_box.text
        self.list.show_rows(search(self._commands, self._text_box.text, self._keys))
        self.list.navigate("Down")

    def _follow_typing(self) -> None:
        if self._text_box.text != self._question.query:
            self._search()

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Command) -> None:
        area, action = row
        obstacle = action.obstacle(self._editor)
        draw_row(
            surface,
            rect,
            self.look,
            action.label,
            key_caps(self.look, self._keys, action.name),
            icon="check" if action.is_on(self._editor) else action.icon,
            detail=obstacle or area,
            ink="muted" if obstacle else "text",
        )

    def _run(self, row: Command | None) -> None:
        if row and self.asked in self.questions.stack:
            self.close()
            row.action.perform(self._editor)

    def press(self, chord: str) -> bool:
        self._follow_typing()
        if chord == "Enter":
            self._run(self.list.current_row)
        return chord == "Enter" or self.list.navigate(chord) or super().press(chord)

    def refresh(self) -> None:
        self.gui.text_box = self._text_box
        self._follow_typing()
        self.list.redraw()
