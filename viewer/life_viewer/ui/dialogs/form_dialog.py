"""A dialog of a few labelled rows."""

from functools import partial

import pygame

import life_engine as life
from life_viewer.editor.asking.questions import Form, FormRow, Questions
from life_viewer.ui.dialogs.dialog import BUTTON_HEIGHT, HEADER, MARGIN, Dialog, show_remark
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import put
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Sheet

_WIDTH, _LABEL, _ROW, _GAP, _REMARK = 480, 112, 32, 6, 40
_CHOICES_ACROSS, _CHOICE_ROW = 3, 26
_ONWARD = {"Tab": 1, "Down": 1, "Shift+Tab": -1, "Up": -1}


def _height(row: FormRow) -> int:
    return -(-len(row.choices) // _CHOICES_ACROSS) * _CHOICE_ROW or _ROW


class FormDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, form: Form) -> None:
        tall = sum(_height(row) + _GAP for row in form.rows)
        height = HEADER + tall + _REMARK + BUTTON_HEIGHT + MARGIN + 10
        super().__init__(gui, questions, form, form.title, _WIDTH, height)
        look, self._form = self.look, form
        self.add_buttons([("Cancel", self.close), (form.verb, self._submit)])
        self._text_boxes: list[tuple[FormRow, TextLine]] = []
        self._choices: list[tuple[FormRow, str, Button]] = []
        for row in form.rows:
            strip = self.take_top(_height(row), gap=_GAP)
            label = look.text(row.label, "muted", 13)
            put(self.card, label, midleft=(strip.x, strip.y + look.px(_ROW) // 2))
            strip = strip.move_to(width=strip.width - look.px(_LABEL)).move_to(right=strip.right)
            if row.choices:
                self._add_choices(row, strip)
            else:
                self._text_boxes.append((row, TextLine(self, strip, row.text, row.hint)))
        self._remark = Sheet(self, self.body, "card", height=2)
        self.text_boxes += [text_box for _, text_box in self._text_boxes]
        self._text_boxes[0][1].take_keys()

    def _add_choices(self, row: FormRow, area: pygame.Rect) -> None:
        width, height = area.width // _CHOICES_ACROSS, self.look.px(_CHOICE_ROW)
        for place, choice in enumerate(row.choices):
            line, column = divmod(place, _CHOICES_ACROSS)
            rect = pygame.Rect(area.x + column * width, area.y + line * height, width, height)
            choose = partial(self._change, row, choice)
            button = Button(self, rect, choose, label=choice, style="@chip")
            self._choices.append((row, choice, button))

    def _change(self, row: FormRow, text: str) -> None:
        if text != row.text:
            row.text, self._form.problem = text, ""

    def _take_texts(self) -> None:
        for row, text_box in self._text_boxes:
            self._change(row, text_box.text)

    def _submit(self) -> None:
        self._take_texts()
        try:
            self._form.accept(*(row.text for row in self._form.rows))
        except life.LifeError as error:
            self._form.problem = str(error)
        else:
            self.close()

    def press(self, chord: str) -> bool:
        if chord in _ONWARD:
            self.pass_keys(_ONWARD[chord])
        elif chord == "Enter":
            self._submit()
        else:
            return super().press(chord)
        return True

    def refresh(self) -> None:
        super().refresh()
        self._take_texts()
        for row, choice, button in self._choices:
            button.show_state(lit=row.text == choice)
        show_remark(self._remark, self._form.hint, self._form.problem)
