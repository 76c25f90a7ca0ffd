"""The help: Life's rules, the mouse, and a page of commands for each area, with their keys."""

import pygame

from life_viewer.editor.actions import MOUSE
from life_viewer.editor.asking.questions import CANCEL, Choice, Confirm, Questions
from life_viewer.editor.keys import keymap
from life_viewer.editor.keys.command_search import Command, HelpPages, commands, search
from life_viewer.editor.keys.key_change import KeyChange
from life_viewer.ui.dialogs.dialog import Dialog
from life_viewer.ui.dialogs.primer import draw_primer
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.command_list import ROW, draw_row, key_cap, key_caps
from life_viewer.ui.kit.look import SMALL, put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.text_line import TextLine
from life_viewer.ui.kit.widgets import Gui, Sheet

HelpRow = Command | str  # or a gesture of the mouse

_PRIMER, _GESTURES, _CHANGED = "Life’s rules", "Mouse", "Changed keys"
_SIDE, _GUTTER, _GESTURE_WIDTH = 140, 18, 180
_PAGE_TURNS = {"Tab": 1, "Shift+Tab": -1}


class HelpPagesDialog(Dialog):
    closes_on_a_click_outside = True

    def __init__(self, gui: Gui, questions: Questions, question: HelpPages) -> None:
        super().__init__(gui, questions, question, "Help", 760, 576)
        look, self._question = self.look, question
        self._commands = commands(question.editor)
        self._keys = keymap.of(question.editor.settings)
        corner = look.rect(0, 12, 30, 30).move_to(right=self.area.right - look.px(12))
        Button(self, corner, self.close, icon="close", style="@flat")

        side = self.body.move_to(width=look.px(_SIDE))
        self.body.left = side.right + look.px(_GUTTER)
        self.body.width -= side.width + look.px(_GUTTER)
        box = corner.move_to(left=self.body.left, width=corner.left - self.body.left - look.px(8))
        self._text_box = TextLine(self, box, question.query, "Search commands and keys")
        self._text_box.take_keys()
        self.text_boxes.append(self._text_box)

        pages = [_PRIMER, _GESTURES, *dict.fromkeys(area for area, _ in self._commands)]
        pages += [_CHANGED] * bool(question.editor.settings.keys and self._rows_of(_CHANGED))
        if question.page not in pages:
            question.page, question.row = _PRIMER, None
        self.pages: RowList[str] = RowList(
            self, side, "card", self._paint_page, lambda _: look.px(ROW), lambda p, _: self._turn(p)
        )
        self.pages.show_rows(pages)
        self._primer = Sheet(self, self.body.move(0, look.px(4)), "card", height=3)
        foot = self.take_bottom(26, gap=4)
        advice = look.text("Click a command to change its keys", "muted", SMALL)
        self._advice = Sheet(self, advice.get_rect(midleft=foot.midleft), "card", height=2)
        self._advice.blank().blit(advice)
        reset = foot.move_to(width=look.px(110)).move_to(right=foot.right)
        self._reset = Button(self, reset, self._ask_to_reset, label="Reset all keys", style="@chip")
        self.list: RowList[HelpRow] = RowList(
            self,
            self.body,
            "card",
            self._paint,
            lambda _: look.px(ROW),
            lambda row, _: self._change_keys(row),
            lambda row: isinstance(row, Command),
            empty="No command has that name or key",
        )
        self._show()
        self.list.select(question.row)

    def _rows_of(self, page: str) -> list[HelpRow]:
        if page == _GESTURES:
            return [*MOUSE]
        if page == _CHANGED:
            return [command for command in self._commands if self._is_changed(command.action.name)]
        return [command for command in self._commands if command.area == page]

    def _is_changed(self, name: str) -> bool:
        return self._keys.is_changed(name) or bool(self._keys.lost(name))

    def _show(self) -> None:
        page, query = self._question.page, self._question.query.strip()
        self.pages.select(None if query else self.pages.rows.index(page))
        rows = search(self._commands, query, self._keys) if query else self._rows_of(page)
        self.list.show_rows(rows)
        has_commands = bool(query) or page not in (_PRIMER, _GESTURES)
        is_primer = page == _PRIMER and not query
        if is_primer and self._primer.changed(True):
            draw_primer(self._primer.blank(), self.look, self._question.editor.settings)
        for control, is_shown in (
            (self._primer, is_primer),
            (self.list, not is_primer),
            (self._advice, has_commands),
            (self._reset, has_commands and bool(self._question.editor.settings.keys)),
        ):
            control.visible = is_shown

    def _turn(self, page: str) -> None:
        self._question.page, self._question.query = page, ""
        self._text_box.show_text("")
        self._show()

    def _follow_typing(self) -> None:
        if self._text_box.text != self._question.query:
            self._question.query = self._text_box.text
            self._show()
            self.list.navigate("Down")

    def _change_keys(self, row: HelpRow | None) -> None:
        if isinstance(row, Command):
            self._question.row = self.list.current
            self.questions.ask(KeyChange(self._question.editor, row.action))

    def _ask_to_reset(self) -> None:
        settings = self._question.editor.session.settings
        reset = Choice("Reset", lambda: settings.change(keys=()))
        message = "Every command gets its default keys back."
        self.questions.ask(Confirm("Reset all keys?", message, [CANCEL, reset]))

    def _paint_page(self, surface: pygame.Surface, rect: pygame.Rect, page: str) -> None:
        label = self.look.text(page, size=13, width=rect.width - self.look.px(14))
        put(surface, label, midleft=(self.look.px(10), rect.centery))

    def _paint(self, surface: pygame.Surface, rect: pygame.Rect, row: HelpRow) -> None:
        look = self.look
        if isinstance(row, str):
            cap = put(surface, key_cap(look, row), midleft=rect.midleft)
            left = max(cap.right + look.px(10), look.px(_GESTURE_WIDTH))
            meaning = look.text(MOUSE[row], size=13, width=rect.right - left)
            put(surface, meaning, midleft=(left, rect.centery))
            return
        area, action = row
        caps = key_caps(look, self._keys, action.name)
        detail = "" if self.pages.current_row == area else area
        draw_row(surface, rect, look, action.title, caps, icon=action.icon, detail=detail)

    def press(self, chord: str) -> bool:
        self._follow_typing()
        pages, question = self.pages.rows, self._question
        if chord in _PAGE_TURNS:
            self._turn(pages[(pages.index(question.page) + _PAGE_TURNS[chord]) % len(pages)])
        elif chord == "Enter" and self.list.current_row:
            self._change_keys(self.list.current_row)
        elif chord in ("Enter", "F1"):
            self.close()
        else:
            return self.list.navigate(chord) or super().press(chord)
        return True

    def refresh(self) -> None:
        super().refresh()
        self._follow_typing()
        self.pages.redraw()
        self.list.redraw()
