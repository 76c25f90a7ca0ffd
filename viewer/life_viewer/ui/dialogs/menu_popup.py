"""A menu that drops from a button, and the submenu that opens beside it."""

import time
from collections.abc import Callable, Sequence

import pygame

from life_viewer.editor.actions import ACTIONS
from life_viewer.editor.asking.questions import Choice, Menu, Questions
from life_viewer.editor.keys.main_menu import Submenu
from life_viewer.ui.dialogs.dialog import BELOW_TOOLBAR, Modal
from life_viewer.ui.kit.look import SMALL, Look, put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.widgets import MODAL, Gui, Panel

MenuRow = Choice | None  # None is a line between groups

_NARROWEST, _WIDEST, _ROW, _GAP, _PADDING, _INDENT = 230, 440, 24, 7, 6, 26
_NARROWEST_TITLED, _HEADING = 300, 32
# The pointer may cross other rows on its way into a submenu.
_SECONDS_BEFORE_SWITCHING = 0.2


def _rows(choices: Sequence[Choice]) -> list[MenuRow]:
    return [row for each in choices for row in ((None, each) if each.starts_group else (each,))]


def _row_height(look: Look, row: MenuRow) -> int:
    return look.px(_ROW if row else _GAP)


def _size(look: Look, choices: Sequence[Choice]) -> pygame.Rect:
    lengths = (
        look.font(13).size(look.editable(f"{each.label[:99]}{each.detail[:99]}"))[0]
        for each in choices
    )
    wanted = max(lengths, default=0) + look.px(_INDENT + 50)
    width = min(max(wanted, look.px(_NARROWEST)), look.px(_WIDEST))
    height = sum(_row_height(look, row) for row in _rows(choices)) + 2 * look.px(_PADDING)
    return pygame.Rect(0, 0, width, height)


def _in_window(gui: Gui, rect: pygame.Rect) -> pygame.Rect:
    margin = 2 * gui.look.px(_PADDING)
    room = gui.rect.inflate(-margin, -margin)
    return rect.move_to(height=min(rect.height, room.height)).clamp(room)


def _fill(
    panel: Panel, choices: Sequence[Choice], choose: Callable[[MenuRow], None], title: str = ""
) -> RowList[MenuRow]:
    look = panel.look

    def paint(surface: pygame.Surface, rect: pygame.Rect, choice: MenuRow) -> None:
        if choice is None:
            surface.fill(look.colours["line"], (rect.x, rect.centery, rect.width, look.hairline))
            return
        if choice.ticked:
            put(surface, look.icon("check", "accent", 14), midleft=(look.px(6), rect.centery))
        ink, room = "text" if choice.enabled else "faint", rect.width - look.px(_INDENT + 8)
        label = look.text(choice.label, ink, 13, width=room)
        left = put(surface, label, midleft=(look.px(_INDENT), rect.centery)).right
        detail = look.text(choice.detail, "muted", SMALL, width=rect.right - left - look.px(20))
        if isinstance(choice, Submenu):
            detail = look.icon("right", "muted", 16)
        put(surface, detail, midright=(rect.right - look.px(8), rect.centery))

    card = panel.add_card(radius=8).surface
    inside = panel.area.inflate(-2 * look.px(_PADDING), -2 * look.px(_PADDING))
    if title:
        heading = look.text(title, bold=True, width=inside.width - look.px(16))
        card.blit(heading, inside.move(look.px(8), look.px(4)))
        inside = inside.clip(inside.move(0, look.px(_HEADING)))
    rows: RowList[MenuRow] = RowList(
        panel, inside, "card", paint, lambda r: _row_height(look, r), lambda r, _: choose(r), bool
    )
    rows.show_rows(_rows(choices))
    return rows


class MenuPopup(Modal):
    """With no button to drop from, it lies where the command search does, under a title."""

    closes_on_a_click_outside = True

    def __init__(
        self, gui: Gui, questions: Questions, menu: Menu, button: pygame.Rect | None
    ) -> None:
        look, rect = gui.look, _size(gui.look, menu.choices)
        self.title = "" if button else ACTIONS[menu.action].title
        if button:
            rect.topleft = button.left, button.bottom + look.px(4)
        else:
            rect.size = max(rect.width, look.px(_NARROWEST_TITLED)), rect.height + look.px(_HEADING)
            rect.midtop = gui.rect.centerx, look.px(BELOW_TOOLBAR)
        super().__init__(gui, _in_window(gui, rect), questions, menu)
        self.list = _fill(self, menu.choices, self._choose, self.title)
        self.sublist: RowList[MenuRow] | None = None
        self._subpanel: Panel | None = None
        self._under_pointer: MenuRow = None
        self._pointed_at: float | None = None

    def _choose(self, choice: MenuRow) -> None:
        if isinstance(choice, Submenu):
            self._open(choice)
        elif choice:
            self.questions.choose(self.asked, choice)

    def _open(self, row: MenuRow) -> None:
        """Show this row's submenu, if it has one, in place of any other."""
        if self._subpanel:
            self._subpanel.kill()
        self._subpanel = self.sublist = self._pointed_at = None
        if isinstance(row, Submenu):
            self.list.current = self.list.rows.index(row)
            top = self.rect.top
            corner = self.rect.right - 2, top + self.list.row_rect(self.list.current).top
            rect = _size(self.look, row.choices).move(corner)
            self._subpanel = Panel(self.gui, _in_window(self.gui, rect), MODAL + 6)
            self.sublist = _fill(self._subpanel, row.choices, self._choose)

    def press(self, chord: str) -> bool:
        rows = self.sublist or self.list
        if chord == "Enter" or (chord == "Right" and isinstance(rows.current_row, Submenu)):
            self._choose(rows.current_row)
            if self.sublist and self.sublist is not rows:
                self.sublist.navigate("Down")
        elif chord == "Left":
            self._open(None)
        else:
            return rows.navigate(chord) or super().press(chord)
        return True

    def refresh(self) -> None:
        hovered, now = self.list.hovered_row, time.monotonic()
        if hovered is not self._under_pointer:
            self._under_pointer, self._pointed_at = hovered, now if hovered else None
        delay = _SECONDS_BEFORE_SWITCHING if self.sublist else 0
        if self._pointed_at is not None and now >= self._pointed_at + delay:
            self.list.current = None
            self._open(hovered)
        self.list.redraw()
        if self.sublist:
            self.sublist.redraw()

    def kill(self) -> None:
        self._open(None)
        super().kill()
