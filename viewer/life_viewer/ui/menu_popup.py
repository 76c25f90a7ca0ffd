"""A menu that drops from a button of the toolbar."""

import pygame

from life_viewer.editor.questions import Choice, Menu, Questions
from life_viewer.ui.dialog import Modal
from life_viewer.ui.look import SMALL, Point, put
from life_viewer.ui.row_list import RowList
from life_viewer.ui.widgets import Gui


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
