"""The frame that all dialogs share."""

from collections.abc import Callable, Sequence

import pygame

from life_viewer.editor.asking.questions import Question, Questions
from life_viewer.ui.kit.buttons import Button, button_width
from life_viewer.ui.kit.look import SMALL, TITLE, Look, Point
from life_viewer.ui.kit.text_box import TextBox
from life_viewer.ui.kit.widgets import MODAL, Gui, Panel, Sheet, Veil

MARGIN = 20
BUTTON_HEIGHT = 32
HEADER = 52
BELOW_TOOLBAR = 64
_BUTTON_GAP = 10


def buttons_width(look: Look, labels: Sequence[str]) -> int:
    gaps = look.px(_BUTTON_GAP) * (len(labels) - 1)
    return sum(button_width(look, label) for label in labels) + gaps


def show_remark(sheet: Sheet, hint: str, problem: str) -> None:
    """The problem with an answer, or else the hint."""
    if sheet.changed((hint, problem)):
        ink = "danger" if problem else "muted"
        sheet.blank().blit(sheet.look.paragraph(problem or hint, sheet.surface.width, ink, SMALL))


class Modal(Panel):
    """Shows a question, and takes all input until it is closed."""

    closes_on_a_click_outside = False  # only dialogs that can lose nothing do

    def __init__(
        self, gui: Gui, rect: pygame.Rect, questions: Questions, question: Question
    ) -> None:
        super().__init__(gui, rect, MODAL)
        self.questions = questions
        self.asked = question
        gui.text_box = None

    def close(self) -> None:
        self.questions.close(self.asked)

    def press(self, chord: str) -> bool:
        """Act on a key. False leaves it to the text box that has the focus."""
        if chord == "Esc":
            self.close()
        return chord == "Esc"

    def covers(self, position: Point) -> bool:
        return True  # so that nothing beneath lights up or shows a tooltip

    def process_event(self, event: pygame.Event) -> bool:
        is_outside = event.type == pygame.MOUSEBUTTONDOWN and not self.rect.collidepoint(event.pos)
        if is_outside and self.closes_on_a_click_outside:
            self.close()
        return event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)


class Dialog(Modal):
    """A titled card in the middle of the window. `body` is the room below the title."""

    def __init__(
        self,
        gui: Gui,
        questions: Questions,
        question: Question,
        title: str,
        width: float,
        height: float,
    ) -> None:
        look, window = gui.look, gui.rect
        largest = pygame.Rect(0, 0, window.width - look.px(24), window.height - look.px(24))
        rect = look.rect(0, 0, width, height).clip(largest)
        rect.center = window.center
        super().__init__(gui, rect, questions, question)
        self._veil = Veil(gui)
        self.card = self.add_card().surface
        margin = look.px(MARGIN)
        self.body = pygame.Rect(margin, look.px(HEADER), rect.width - 2 * margin, 0)
        self.body.height = rect.height - margin - self.body.top
        heading = look.text(title, size=TITLE, bold=True, width=self.body.width)
        self.card.blit(heading, (margin, look.px(16)))
        self.text_boxes: list[TextBox] = []

    def take_top(self, height: float, gap: float = 10) -> pygame.Rect:
        strip = pygame.Rect(self.body.topleft, (self.body.width, self.look.px(height)))
        self.body.top += strip.height + self.look.px(gap)
        self.body.height -= strip.height + self.look.px(gap)
        return strip

    def take_bottom(self, height: float, gap: float = 10) -> pygame.Rect:
        strip = self.body.move_to(height=self.look.px(height)).move_to(bottom=self.body.bottom)
        self.body.height -= strip.height + self.look.px(gap)
        return strip

    def add_buttons(self, commands: Sequence[tuple[str, Callable[[], object]]]) -> list[Button]:
        """A row at the bottom right, the main button last. `footer` is the room beside it."""
        self.footer = self.take_bottom(BUTTON_HEIGHT)
        buttons: list[Button] = []
        squeeze = min(self.footer.width / buttons_width(self.look, [c[0] for c in commands]), 1)
        for label, command in reversed(commands):
            rect = self.footer.move_to(width=int(button_width(self.look, label) * squeeze))
            rect.right = self.footer.right
            self.footer.width -= rect.width + int(self.look.px(_BUTTON_GAP) * squeeze)
            style = None if buttons else "@primary"
            buttons.insert(0, Button(self, rect, command, label=label, style=style))
        return buttons

    def refresh(self) -> None:
        if self.text_boxes and self.gui.text_box is None:
            self.gui.text_box = self.text_boxes[0]

    def pass_keys(self, step: int) -> None:
        """To the next text box, or the one before."""
        boxes, box = self.text_boxes, self.gui.text_box
        box = boxes[(boxes.index(box) + step) % len(boxes) if box in boxes else 0]
        box.take_keys()

    def kill(self) -> None:
        self._veil.kill()
        super().kill()
