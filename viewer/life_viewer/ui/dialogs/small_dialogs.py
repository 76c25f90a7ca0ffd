"""The small dialogs: a confirmation, and a prompt for one line."""

from functools import partial

import life_engine as life
from life_viewer.editor.asking.questions import Confirm, Prompt, Questions
from life_viewer.editor.wording import shortened
from life_viewer.ui.dialogs.dialog import (
    BUTTON_HEIGHT,
    HEADER,
    MARGIN,
    Dialog,
    buttons_width,
    show_remark,
)
from life_viewer.ui.kit.look import SMALL
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Sheet

_SIDEWAYS = {"Right": 1, "Tab": 1, "Left": -1, "Shift+Tab": -1}


class ConfirmDialog(Dialog):
    WIDTH, WIDEST = 460, 760

    def __init__(self, gui: Gui, questions: Questions, confirm: Confirm) -> None:
        look = gui.look
        row = buttons_width(look, [choice.label for choice in confirm.choices]) / look.scale
        width = min(max(self.WIDTH, row + 2 * MARGIN + 2), self.WIDEST)
        message = look.paragraph(shortened(confirm.message, 900), look.px(width - 2 * MARGIN))
        height = HEADER + message.height / look.scale + BUTTON_HEIGHT + 2 * MARGIN
        super().__init__(gui, questions, confirm, confirm.title, width, height)
        self._choices = confirm.choices
        self._buttons = self.add_buttons(
            [(each.label, partial(questions.choose, confirm, each)) for each in confirm.choices]
        )
        self.card.blit(message, self.body, ((0, 0), self.body.size))
        self._current = len(self._choices) - 1
        self._ring = Sheet(self, self.area, height=2)

    def press(self, chord: str) -> bool:
        if chord in ("Enter", "Space"):
            self.questions.choose(self.asked, self._choices[self._current])
        self._current = (self._current + _SIDEWAYS.get(chord, 0)) % len(self._choices)
        return super().press(chord)

    def refresh(self) -> None:
        if self._ring.changed(self._current):
            ring = self._buttons[self._current].place
            ring.inflate_ip(self.look.px(6), self.look.px(6))
            self.look.box(self._ring.blank(), ring, None, "accent", radius=8)


class PromptDialog(Dialog):
    WIDTH, ROOM_FOR_A_PROBLEM = 440, 52

    def __init__(self, gui: Gui, questions: Questions, prompt: Prompt) -> None:
        look = gui.look
        hint = look.paragraph(shortened(prompt.hint), look.px(self.WIDTH - 2 * MARGIN), size=SMALL)
        room = max(hint.height / look.scale, self.ROOM_FOR_A_PROBLEM)
        super().__init__(gui, questions, prompt, prompt.title, self.WIDTH, 154 + room)
        self._prompt = prompt
        self.add_buttons([("Cancel", self.close), (prompt.verb, self._submit)])
        self._text_box = TextLine(self, self.take_top(32, gap=6), prompt.text)
        self._remark = Sheet(self, self.body, "card", height=2)
        self.text_boxes.append(self._text_box)
        self._text_box.take_keys()

    def _submit(self) -> None:
        self._prompt.text = self._text_box.text
        try:
            self._prompt.accept(self._text_box.text)
        except life.LifeError as error:
            self._prompt.problem = shortened(str(error), 180)
        else:
            self.close()

    def press(self, chord: str) -> bool:
        if chord == "Enter":
            self._submit()
        return chord == "Enter" or super().press(chord)

    def refresh(self) -> None:
        super().refresh()
        prompt = self._prompt
        if prompt.text != self._text_box.text:
            prompt.text, prompt.problem = self._text_box.text, ""
        show_remark(self._remark, prompt.hint, prompt.problem)
