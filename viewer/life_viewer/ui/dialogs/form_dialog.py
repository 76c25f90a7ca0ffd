"""A dialog of a few labelled fields."""

from functools import partial

import pygame

import life_engine as life
from life_viewer.editor.asking.forms import Field, Form
from life_viewer.editor.asking.questions import Questions
from life_viewer.ui.dialogs.dialog import BUTTON_HEIGHT, HEADER, MARGIN, Dialog, show_remark
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import put
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Sheet

_WIDTH, _LABEL, _ROW, _GAP, _REMARK = 480, 112, 32, 6, 40
_CHOICES_ACROSS, _CHOICE_ROW = 3, 26
_ONWARD = {"Tab": 1, "Down": 1, "Shift+Tab": -1, "Up": -1}


def _height(field: Field) -> int:
    return -(-len(field.choices) // _CHOICES_ACROSS) * _CHOICE_ROW or _ROW


class FormDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, form: Form) -> None:
        rows = sum(_height(field) + _GAP for field in form.fields)
        height = HEADER + rows + _REMARK + BUTTON_HEIGHT + MARGIN + 10
        super().__init__(gui, questions, form, form.title, _WIDTH, height)
        look, self._form = self.look, form
        self.add_buttons([("Cancel", self.close), (form.verb, self._submit)])
        self._entries: list[tuple[Field, TextLine]] = []
        self._choices: list[tuple[Field, str, Button]] = []
        for field in form.fields:
            row = self.take_top(_height(field), gap=_GAP)
            label = look.text(field.label, "muted", 13)
            put(self.card, label, midleft=(row.x, row.y + look.px(_ROW) // 2))
            row = row.move_to(width=row.width - look.px(_LABEL)).move_to(right=row.right)
            if field.choices:
                self._add_choices(field, row)
            else:
                self._entries.append((field, TextLine(self, row, field.text, field.hint)))
        self._remark = Sheet(self, self.body, "card", height=2)
        self.inputs += [entry for _, entry in self._entries]
        self._entries[0][1].take_keys()

    def _add_choices(self, field: Field, area: pygame.Rect) -> None:
        width, height = area.width // _CHOICES_ACROSS, self.look.px(_CHOICE_ROW)
        for place, choice in enumerate(field.choices):
            row, column = divmod(place, _CHOICES_ACROSS)
            rect = pygame.Rect(area.x + column * width, area.y + row * height, width, height)
            choose = partial(self._change, field, choice)
            button = Button(self, rect, choose, label=choice, style="@chip")
            self._choices.append((field, choice, button))

    def _change(self, field: Field, text: str) -> None:
        if text != field.text:
            field.text, self._form.problem = text, ""

    def _take_texts(self) -> None:
        for field, entry in self._entries:
            self._change(field, entry.text)

    def _submit(self) -> None:
        self._take_texts()
        try:
            self._form.accept(*(field.text for field in self._form.fields))
        except life.LifeError as error:
            self._form.problem = str(error)
        else:
            self.close()

    def press(self, chord: str) -> bool:
        entries = [entry for _, entry in self._entries]
        if chord in _ONWARD:
            place = next((i for i, entry in enumerate(entries) if entry is self.gui.entry), -1)
            entries[(place + _ONWARD[chord]) % len(entries)].take_keys()
        elif chord == "Enter":
            self._submit()
        else:
            return super().press(chord)
        return True

    def refresh(self) -> None:
        super().refresh()
        self._take_texts()
        for field, choice, button in self._choices:
            button.show_state(lit=field.text == choice)
        show_remark(self._remark, self._form.hint, self._form.problem)
