"""The dialog that listens for a command's new key."""

from life_viewer.editor.asking.questions import Questions
from life_viewer.editor.keys.chords import shown_key
from life_viewer.editor.keys.key_change import KeyChange
from life_viewer.ui.dialogs.dialog import Dialog
from life_viewer.ui.kit.command_list import key_caps
from life_viewer.ui.kit.look import TITLE, put
from life_viewer.ui.kit.widgets import Gui, Sheet


class KeyDialog(Dialog):
    def __init__(self, gui: Gui, questions: Questions, change: KeyChange) -> None:
        super().__init__(gui, questions, change, change.action.title, 520, 256)
        look, self._change = self.look, change
        buttons = self.add_buttons(
            [
                ("Default", change.restore),
                ("No key", change.remove),
                ("Cancel", self.close),
                ("Add", change.add),
                ("Replace", change.replace),
            ]
        )
        self._binders = buttons[-2:]
        strip, caps = self.take_top(22), key_caps(look, change.keys, change.action.name)
        label = look.text("Its keys now" if caps else "It has no key", "muted", 13)
        x = put(self.card, label, midleft=strip.midleft).right + look.px(4)
        for cap in caps:
            x = put(self.card, cap, midleft=(x + look.px(4), strip.centery)).right
        self._well = Sheet(self, self.take_top(52, gap=8), "card", height=2)
        self._remark = Sheet(self, self.body, "card", height=2)

    def press(self, chord: str) -> bool:
        """Enter is a key like any other until one has been pressed, and then accepts that."""
        if chord == "Enter" and self._change.is_usable:
            self._change.replace()
        elif chord == "Esc":
            self.close()
        elif chord:
            self._change.chord = chord
        return True

    def refresh(self) -> None:
        look, change = self.look, self._change
        for button in self._binders:
            button.show_state(enabled=change.is_usable)
        if self._well.changed(change.chord):
            well, conflict = self._well.blank(), change.conflict
            look.box(well, well.get_rect(), "well", "accent")
            text = look.text("Press the new key", "muted")
            if change.chord:
                text = look.text(shown_key(change.chord), size=TITLE, bold=True)
            put(well, text, center=well.get_rect().center)
            self._remark.blank().blit(look.paragraph(conflict, self.body.width, "danger", 13))
