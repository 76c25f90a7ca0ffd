"""The small dialogs: a confirmation, a prompt, the pattern's notes, and a menu."""

from functools import partial

import pygame

import life_engine as life
from life_viewer.editor.questions import Choice, Confirm, Menu, Notes, Prompt, Questions
from life_viewer.ui.dialog import BUTTON_HEIGHT, HEADER, MARGIN, Dialog, Modal
from life_viewer.ui.look import SMALL, Point, put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.widgets import Button, Canvas, Entry, Gui, TextArea

_SIDEWAYS = {"Right": 1, "Tab": 1, "Left": -1, "Shift+Tab": -1}


class ConfirmDialog(Dialog):
    WIDTH = 460

    def __init__(self, gui: Gui, questions: Questions, confirm: Confirm) -> None:
        look = gui.look
        message = look.paragraph(confirm.message, look.px(self.WIDTH - 2 * MARGIN))
        height = HEADER + message.height / look.scale + BUTTON_HEIGHT + 2 * MARGIN
        super().__init__(gui, questions, confirm, confirm.title, self.WIDTH, height)
        self.card.blit(message, self.body)
        self._choices = confirm.choices
        self._buttons = self.add_buttons(
            [(each.label, partial(questions.choose, confirm, each)) for each in confirm.choices]
        )
        self._current = len(self._choices) - 1
        self._ring = Canvas(self, self.area, height=2)

    def press(self, chord: str) -> bool:
        if chord in ("Enter", "Space"):
            self.questions.choose(self.asked, self._choices[self._current])
        self._current = (self._current + _SIDEWAYS.get(chord, 0)) % len(self._choices)
        return super().press(chord)

    def refresh(self) -> None:
        if self._ring.changed(self._current):
            ring = pygame.Rect(self._buttons[self._current].relative_rect)
            ring.inflate_ip(self.look.px(6), self.look.px(6))
            self.look.box(self._ring.blank(), ring, None, "accent", radius=8)


class PromptDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, prompt: Prompt) -> None:
        super().__init__(gui, questions, prompt, prompt.title, 440, 190)
        self._prompt = prompt
        self.add_buttons([("Cancel", self.close), (prompt.verb, self._submit)])
        self._entry = Entry(self, self.take_top(32, gap=6), prompt.text)
        self._remark = Canvas(self, self.body, "card", height=2)
        self.fields.append(self._entry)
        self._entry.take_keys()

    def _submit(self) -> None:
        self._prompt.text = self._entry.text
        try:
            self._prompt.accept(self._entry.text)
        except life.LifeError as error:
            self._prompt.problem = str(error)
        else:
            self.close()

    def press(self, chord: str) -> bool:
        if chord == "Enter":
            self._submit()
        return chord == "Enter" or super().press(chord)

    def refresh(self) -> None:
        super().refresh()
        prompt = self._prompt
        if prompt.text != self._entry.text:
            prompt.text, prompt.problem = self._entry.text, ""
        if self._remark.changed(prompt.problem):
            text, colour = (prompt.problem, "danger") if prompt.problem else (prompt.hint, "muted")
            self._remark.blank().blit(self.look.paragraph(text, self.body.width, colour, SMALL))


class NotesDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, notes: Notes) -> None:
        super().__init__(gui, questions, notes, "About this pattern", 720, 560)
        self._notes = notes
        self.add_buttons([("Cancel", self.close), ("Apply", self._submit)])
        self._name = self._add_line("Name", notes.name)
        self._author = self._add_line("Author", notes.author)
        self._pager = Canvas(self, self.take_top(20, gap=4), "card", height=2)
        self.look.box(self.card, self.body, "well", "line")
        inside = self.body.inflate(-self.look.px(10), -self.look.px(14))
        self._area = TextArea(self, inside, notes.pages[notes.page], self._spill)
        self.fields += [self._area, self._name, self._author]
        self._turners = [
            Button(
                self,
                self.footer.move_to(width=self.look.px(84)).move(self.look.px(x), 0),
                partial(self._turn_page, step),
                label=label,
            )
            for label, step, x in (("Previous", -1, 0), ("Next", 1, 94))
        ]

    def _add_line(self, label: str, text: str) -> Entry:
        strip, indent = self.take_top(30, gap=8), self.look.px(60)
        put(self.card, self.look.text(label, "muted"), midleft=strip.midleft)
        return Entry(self, strip.move_to(x=strip.x + indent, width=strip.width - indent), text)

    def _edited(self, old: str, new: str, shown: int | None = None) -> str:
        """Lines that were only shown, to this many characters, stay as the file had them."""
        originals = {self.look.editable(line)[:shown]: line for line in old.split("\n")}
        return "\n".join(originals.get(line, line) for line in new.split("\n"))

    def _record(self) -> None:
        notes = self._notes
        notes.pages[notes.page] = self._edited(notes.pages[notes.page], self._area.get_text())
        notes.name = self._edited(notes.name, self._name.text, Entry.LONGEST)
        notes.author = self._edited(notes.author, self._author.text, Entry.LONGEST)

    def _spill(self, text: str) -> None:
        notes = self._notes
        notes.fill_page(self._edited(notes.pages[notes.page], text))
        self._area.show_text(notes.pages[notes.page])

    def _turn_page(self, step: int) -> None:
        self._record()
        self._notes.page = (self._notes.page + step) % len(self._notes.pages)
        self._area.show_text(self._notes.pages[self._notes.page])

    def _submit(self) -> None:
        self._record()
        self.close()
        self._notes.accept(self._notes)

    def _escape(self) -> None:
        """Esc is pressed out of habit, so it must not throw typing away unasked."""
        self._record()
        if not self._notes.is_changed:
            self.close()
            return
        choices = [Choice("Discard", self.close), Choice("Keep editing")]
        message = "What you typed has not been applied."
        self.questions.ask(Confirm("Discard your changes?", message, choices))

    def press(self, chord: str) -> bool:
        focused = self.gui.entry
        if chord in ("Ctrl+Enter", "Ctrl+S") or (chord == "Enter" and focused is not self._area):
            self._submit()
        elif chord == "Esc":
            self._escape()
        elif chord in ("Tab", "Shift+Tab") and focused in self.fields:
            place = self.fields.index(focused) + _SIDEWAYS[chord]
            self.gui.set_focus_set(self.fields[place % len(self.fields)])
        elif chord in ("PageUp", "PageDown") and len(self._notes.pages) > 1:
            self._turn_page(1 if chord == "PageDown" else -1)
        else:
            return super().press(chord)
        return True

    def refresh(self) -> None:
        super().refresh()
        self._record()
        page, pages = self._notes.page + 1, len(self._notes.pages)
        if self._pager.changed((page, pages)):
            for button in self._turners:
                button.show() if pages > 1 else button.hide()
            label = "Comments" + f", page {page} of {pages}" * (pages > 1)
            self._pager.blank().blit(self.look.text(label, "muted"))


class MenuPopup(Modal):
    WIDTH, ROW, GAP, PADDING = 300, 24, 7, 6

    def __init__(self, gui: Gui, questions: Questions, menu: Menu, corner: Point) -> None:
        look, window = gui.look, pygame.Rect((0, 0), gui.window_resolution)
        rows: list[Choice | None] = []
        for choice in menu.choices:
            rows += [None, choice] if choice.starts_group else [choice]

        def row_height(row: Choice | None) -> int:
            return look.px(self.ROW if row else self.GAP)

        padding = look.px(self.PADDING)
        height = min(sum(map(row_height, rows)) + 2 * padding, window.height - corner[1] - padding)
        rect = pygame.Rect(corner, (look.px(self.WIDTH), height))
        super().__init__(gui, rect.clamp(window.inflate(-2 * padding, 0)), questions, menu)
        self.add_card(radius=8)
        inside = self.area.inflate(-2 * padding, -2 * padding)
        self._list = RowList(
            self, inside, "card", self._paint, row_height, lambda row, _: self._choose(row), bool
        )
        self._list.show_rows(rows)

    def _choose(self, choice: Choice | None) -> None:
        if choice:
            self.questions.choose(self.asked, choice)

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, choice: Choice | None) -> None:
        look = self.look
        if choice is None:
            surface.fill(look.colours["line"], (rect.x, rect.centery, rect.width, look.hairline))
            return
        if choice.ticked:
            put(surface, look.icon("check", "accent", 14), midleft=(look.px(6), rect.centery))
        label = look.text(choice.label, "text" if choice.enabled else "faint", 13)
        left = put(surface, label, midleft=(look.px(26), rect.centery)).right
        detail = look.text(choice.detail, "muted", SMALL, width=rect.right - left - look.px(20))
        put(surface, detail, midright=(rect.right - look.px(8), rect.centery))

    def press(self, chord: str) -> bool:
        if chord == "Enter":
            self._choose(self._list.current_row)
        return self._list.navigate(chord) or super().press(chord)

    def clicked_outside(self) -> None:
        self.close()

    def refresh(self) -> None:
        self._list.redraw()
