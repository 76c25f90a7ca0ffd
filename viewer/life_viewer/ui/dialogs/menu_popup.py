"""A menu that drops from a button of the toolbar, and the submenu that opens beside it."""

import time
from collections.abc import Callable, Sequence

import pygame

from life_viewer.editor.asking.questions import Choice, Menu, Questions
from life_viewer.editor.keys.main_menu import Submenu
from life_viewer.ui.dialogs.dialog import Modal
from life_viewer.ui.kit.look import SMALL, Look, Point, put
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.widgets import MODAL, Gui, Panel

MenuRow = Choice | None  # None is a line between groups

_NARROWEST, _WIDEST, _ROW, _GAP, _PADDING, _INDENT = 230, 440, 24, 7, 6, 26
# The pointer may cross other rows on its way into a submenu.
_SECONDS_BEFORE_SWITCHING = 0.2


def _rows(choices: Sequence[Choice]) -> list[MenuRow]:
    return [row for each in choices for row in ((None, each) if each.starts_group else (each,))]


def _row_height(look: Look, row: MenuRow) -> int:
    return look.px(_ROW if row else _GAP)


def _place(gui: Gui, choices: Sequence[Choice], corner: Point) -> pygame.Rect:
    """As large as the choices need, and moved from the corner as far as the window requires."""
    look, (width, height) = gui.look, gui.window_resolution
    padding = look.px(_PADDING)
    room = pygame.Rect(0, 0, width, height).inflate(-2 * padding, -2 * padding)
    lengths = (
        look.font(13).size(look.editable(f"{each.label[:99]}{each.detail[:99]}"))[0]
        for each in choices
    )
    wanted = max(lengths, default=0) + look.px(_INDENT + 50)
    size = (
        min(max(wanted, look.px(_NARROWEST)), look.px(_WIDEST)),
        min(sum(_row_height(look, row) for row in _rows(choices)) + 2 * padding, room.height),
    )
    return pygame.Rect(corner, size).clamp(room)


def _fill(
    panel: Panel, choices: Sequence[Choice], choose: Callable[[MenuRow], None]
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

    panel.add_card(radius=8)
    inside = panel.area.inflate(-2 * look.px(_PADDING), -2 * look.px(_PADDING))
    rows: RowList[MenuRow] = RowList(
        panel, inside, "card", paint, lambda r: _row_height(look, r), lambda r, _: choose(r), bool
    )
    rows.show_rows(_rows(choices))
    return rows


class MenuPopup(Modal):
    closes_on_a_click_outside = True

    def __init__(self, gui: Gui, questions: Questions, menu: Menu, corner: Point) -> None:
        super().__init__(gui, _place(gui, menu.choices, corner), questions, menu)
        self.list = _fill(self, menu.choices, self._choose)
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
            top = int(self.rect.top)
            corner = int(self.rect.right) - 2, top + self.list.row_rect(self.list.current).top
            self._subpanel = Panel(self.gui, _place(self.gui, row.choices, corner), MODAL + 6)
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
