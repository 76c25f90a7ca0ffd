"""The dialog that chooses a file to open or to write."""

from functools import partial
from pathlib import Path

import pygame

from life_viewer.editor.asking.file_chooser import FileChooser, Listed
from life_viewer.editor.asking.questions import Questions
from life_viewer.editor.wording import printable
from life_viewer.ui.dialogs.dialog import Dialog
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import SMALL, put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Sheet


class FileDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, chooser: FileChooser) -> None:
        super().__init__(gui, questions, chooser, chooser.title, 620, 540)
        look = self.look
        self._chooser = chooser
        self.add_buttons([("Cancel", self.close), (chooser.verb, partial(self._submit, False))])
        self._problem = Sheet(self, self.footer, "card", height=2)

        strip = self.take_top(30, gap=8)
        square = strip.move_to(width=strip.height)
        flat = partial(Button, self, style="@flat")
        flat(square, chooser.go_up, icon="up", tip="Parent folder", key="Ctrl+Up")
        square = square.move(square.width, 0)
        flat(square, lambda: chooser.enter(Path.home()), icon="home", tip="Home folder")
        strip.width, strip.x = strip.right - square.right, square.right
        self._place = Sheet(self, strip, "card", height=2)

        hint = "File name" if chooser.formats else "Type to filter, or give a path; Tab completes"
        self._text_box = TextLine(self, self.take_top(32), chooser.text, hint)
        self._typed = self._text_box.text
        self.text_boxes.append(self._text_box)
        self._text_box.take_keys(len(self._typed) - len(chooser.suffix))
        self._formats = self._add_formats() if len(chooser.formats) > 1 else {}
        self._list: RowList[Listed] = RowList(
            self, self.body, "card", self._paint, lambda _: look.px(30), self._clicked
        )

    def _add_formats(self) -> dict[str, Button]:
        rect, buttons = self.take_bottom(26, gap=8), {}
        for label, suffix in self._chooser.formats.items():
            rect.width = self.look.text(label, size=SMALL).width + self.look.px(20)
            choose = partial(self._chooser.use_format, suffix)
            buttons[suffix] = Button(self, rect, choose, label=label, style="@chip", tip=suffix)
            rect = rect.move(rect.width + self.look.px(4), 0)
        return buttons

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: Listed) -> None:
        look = self.look
        icon = "clock" if row.is_recent else "folder" if row.is_folder else "file"
        ink = "faint" if icon == "file" else "accent"
        put(surface, look.icon(icon, ink, 16), midleft=(look.px(8), rect.centery))
        detail = look.text(row.detail, "muted", SMALL, width=rect.width // 2)
        right = put(surface, detail, midright=(rect.right - look.px(10), rect.centery)).left
        name = look.text(row.name, width=right - look.px(48))
        put(surface, name, midleft=(look.px(34), rect.centery))

    def _clicked(self, row: Listed, double: bool) -> None:
        self._chooser.highlight(row)
        if double:
            self._chooser.submit(row)

    def _submit(self, enters: bool = True) -> None:
        self._exchange()
        self._chooser.submit(self._list.current_row, enters=enters)

    def press(self, chord: str) -> bool:
        self._exchange()
        if chord == "Enter":
            self._submit()
        elif chord == "Tab":
            caret = self._chooser.complete(self._list.current_row)
            self._exchange()
            self._text_box.select_text(caret, caret)
        elif chord == "Ctrl+Up":
            self._chooser.go_up()
        elif self._list.navigate(chord):
            if row := self._list.current_row:
                self._chooser.highlight(row)
        else:
            return super().press(chord)
        return True

    def _exchange(self) -> None:
        """Give the chooser what was typed, and show what it has made of it."""
        if self._text_box.text != self._typed:
            self._chooser.type(self._text_box.text)
        self._text_box.show_text(self._chooser.text)
        self._typed = self._text_box.text
        self._list.show_rows(self._chooser.rows)

    def refresh(self) -> None:
        super().refresh()
        self._exchange()
        self._list.redraw()
        look, chooser = self.look, self._chooser
        for suffix, button in self._formats.items():
            button.show_state(lit=suffix == chooser.suffix)
        if self._place.changed(chooser.folder):
            surface = self._place.blank()
            path, room = printable(str(chooser.folder)), surface.width - look.px(8)
            while look.font().size(path)[0] > room:
                path = "…" + path[1 + len(path) // 20 + 1 :]
            put(surface, look.text(path, "muted"), midleft=(look.px(8), surface.height // 2))
        if self._problem.changed(chooser.problem):
            surface = self._problem.blank()
            problem = look.paragraph(chooser.problem, surface.width, "danger", SMALL)
            surface.blit(problem, (0, max(0, (surface.height - problem.height) // 2)))
