"""The dialog that edits the pattern's name, author and comments."""

from functools import partial

from life_viewer.editor.asking.notes_form import NotesForm
from life_viewer.editor.asking.questions import Choice, Confirm, Questions
from life_viewer.ui.dialogs.dialog import Dialog
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import put
from life_viewer.ui.kit.text_area import TextArea
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Sheet


class NotesDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, notes: NotesForm) -> None:
        super().__init__(gui, questions, notes, "About this pattern", 720, 560)
        self._notes = notes
        self.add_buttons([("Cancel", self.close), ("Apply", self._submit)])
        self._name = self._add_line("Name", notes.name)
        self._author = self._add_line("Author", notes.author)
        self._pager = Sheet(self, self.take_top(20, gap=4), "card", height=2)
        self.look.box(self.card, self.body, "well", "line")
        inside = self.body.inflate(-self.look.px(10), -self.look.px(14))
        self._area = TextArea(self, inside, notes.pages[notes.page], self._spill)
        self.text_boxes += [self._area, self._name, self._author]
        self._turners = [
            Button(
                self,
                self.footer.move_to(width=self.look.px(84)).move(self.look.px(x), 0),
                partial(self._turn_page, step),
                label=label,
            )
            for label, step, x in (("Previous", -1, 0), ("Next", 1, 94))
        ]

    def _add_line(self, label: str, text: str) -> TextLine:
        strip, indent = self.take_top(30, gap=8), self.look.px(60)
        put(self.card, self.look.text(label, "muted"), midleft=strip.midleft)
        return TextLine(self, strip.move_to(x=strip.x + indent, width=strip.width - indent), text)

    def _edited(self, old: str, new: str, shown: int | None = None) -> str:
        """Lines that were only shown, to this many characters, stay as the file had them."""
        originals = {self.look.editable(line)[:shown]: line for line in old.split("\n")}
        return "\n".join(originals.get(line, line) for line in new.split("\n"))

    def _record(self) -> None:
        notes = self._notes
        notes.pages[notes.page] = self._edited(notes.pages[notes.page], self._area.text)
        notes.name = self._edited(notes.name, self._name.text, TextLine.LONGEST)
        notes.author = self._edited(notes.author, self._author.text, TextLine.LONGEST)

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
        focused = self.gui.text_box
        if chord in ("Ctrl+Enter", "Ctrl+S") or (chord == "Enter" and focused is not self._area):
            self._submit()
        elif chord == "Esc":
            self._escape()
        elif chord in ("Tab", "Shift+Tab"):
            self.pass_keys(1 if chord == "Tab" else -1)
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
                button.visible = pages > 1
            label = "Comments" + f", page {page} of {pages}" * (pages > 1)
            self._pager.blank().blit(self.look.text(label, "muted"))
