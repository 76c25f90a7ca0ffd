"""The bar along the top: buttons, the speed slider and the rule box."""

import math

import pygame

import life_engine as life
from life_viewer.editor.editing import commands
from life_viewer.editor.editor import Editor
from life_viewer.ui.docked.rule_line import RuleLine
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.buttons import Slider
from life_viewer.ui.kit.look import put
from life_viewer.ui.kit.widgets import DOCKED, Gui, Sheet

HEIGHT = 48
_BUTTON, _PITCH, _GAP = 32, 34, 13
_SPEED_TEXT, _LABEL = 104, 48
_SHORTEST_SLIDER, _USUAL_RULE_BOX = 44, 240

# The groups of buttons at the left and at the right, for windows of at least this width.
_LAYOUTS = {
    1200: ("menu library_open|new open save|undo redo", "fit identify comments help"),
    1000: ("menu library_open|undo redo", "fit identify help"),
    860: ("menu library_open|undo", "fit help"),
    0: ("menu library_open|undo", "help"),
}
_ALWAYS = "reset back run next|draw shapes pick select pan"

# The slider gives the slow speeds, which are the most used, more of its length.
_NOTCHES = 1000
_CURVE = 1.8


def _level_at(notch: int) -> int:
    return round(life.Speed.TOP_LEVEL * math.pow(notch / _NOTCHES, _CURVE))


def _notch_of(level: int) -> int:
    return round(_NOTCHES * math.pow(level / life.Speed.TOP_LEVEL, 1 / _CURVE))


class Toolbar(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, rect: pygame.Rect) -> None:
        super().__init__(gui, editor, rect, DOCKED)
        look = self.look
        self._rule_text = str(editor.session.pattern.rule)
        self._back = back = Sheet(self, rect, "panel").blank()
        back.fill(look.colours["line"], (0, rect.height - look.hairline, rect.width, look.hairline))
        width = rect.width / look.scale
        left, right = next(groups for least, groups in _LAYOUTS.items() if width >= least)
        x = 8.0
        for group in f"{left}|{_ALWAYS}".split("|"):
            x = self._add_group(group, x)
            back.fill(
                look.colours["line"], (look.px(x + 5), look.px(13), look.hairline, look.px(22))
            )
            x += _GAP
        end = width - 6 - _PITCH * len(right.split())
        self._add_group(right, end)
        self._add_speed_and_rule(x + 4, end - 6)

    def _add_group(self, names: str, x: float) -> float:
        for name in names.split():
            style = "@primary" if name == "run" else "@flat"
            self.add_action(name, self.look.rect(x, 8, _BUTTON, _BUTTON), style=style)
            x += _PITCH
        return x

    def _add_speed_and_rule(self, x: float, end: float) -> None:
        look = self.look
        room = end - x - _SPEED_TEXT - 26
        needed = look.font().size(look.editable(self._rule_text))[0] / look.scale + 26
        has_labels = room >= 310 and room - 2 * _LABEL - 100 >= needed
        room -= has_labels * 2 * _LABEL
        # A long rule takes room from the slider.
        rule_width = min(max(min(room * 0.55, _USUAL_RULE_BOX), needed), room - _SHORTEST_SLIDER)
        slider_width = min(room - rule_width, 180)

        def label(text: str, width: float) -> float:
            if has_labels:
                put(self._back, look.text(text, "muted"), midleft=(look.px(x), look.px(24)))
            return width * has_labels

        x += label("Speed", _LABEL)
        self.slider = Slider(self, look.rect(x, 17, slider_width, 14), _NOTCHES, self._slide)
        x += slider_width
        self._speed = Sheet(self, look.rect(x, 8, _SPEED_TEXT, 32), "panel", height=2)
        x += _SPEED_TEXT + 10 * has_labels
        x += label("Rule", _LABEL - 10)
        self.rule = RuleLine(self, look.rect(x, 8, rule_width, _BUTTON), self._rule_text)
        self.add_action("rule_presets", look.rect(x + rule_width + 2, 9, 24, 30))

    def _slide(self, notch: int) -> None:
        runner = self.editor.session.runner
        runner.set_speed(runner.speed.at(_level_at(notch)))

    def press(self, chord: str) -> bool:
        """A key while the rule box has the focus."""
        text = self.rule.text

        def offer_again() -> None:
            if self.visible and not (self.gui.text_box or self.editor.session.questions.top):
                self.rule.show_text(text)
                self.rule.take_keys()

        if chord == "Enter":
            commands.set_rule(self.editor, text).then(lambda _: None, offer_again)
        if chord in ("Esc", "Enter"):
            self.gui.text_box = None
        return chord in ("Esc", "Enter")

    def refresh(self) -> None:
        super().refresh()
        runner = self.editor.session.runner
        self.buttons["run"].show_state(icon="pause" if runner.running else "play")
        self.slider.show_value(_notch_of(runner.speed.level))
        if self._speed.changed(runner.speed):
            surface = self._speed.blank()
            room = surface.width - self.look.px(8)
            size = 13 if self.look.font(13).size(str(runner.speed))[0] <= room else 11
            text = self.look.text(str(runner.speed), size=size, width=room)
            put(surface, text, midleft=(self.look.px(8), surface.height // 2))
        if not self.rule.is_focused:
            self.rule.show_text(str(runner.snapshot.pattern.rule))
