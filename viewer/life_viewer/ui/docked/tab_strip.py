"""The row of tabs above the field, which is there only while there are several."""

import pygame

from life_viewer.editor.editor import Editor
from life_viewer.editor.workspace import Workspace
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.look import Point, put
from life_viewer.ui.kit.widgets import DOCKED, Gui, Sheet

HEIGHT = 32
_WIDEST, _NARROWEST, _CROSS, _BUTTON, _PADDING = 200, 96, 24, 28, 12


class TabStrip(ActionPanel):
    """Tabs narrow to fit. If there are still too many, it shows those round the one in front."""

    def __init__(self, gui: Gui, workspace: Workspace, rect: pygame.Rect) -> None:
        super().__init__(gui, workspace.editor, rect, DOCKED)
        self._workspace = workspace
        self._sheet = Sheet(self, self.area, "panel")
        x = rect.width / self.look.scale - 2 * _BUTTON - 6
        self._room = self.look.px(x - 4)
        for place, name in enumerate(("new_tab", "choose_tab")):
            self.add_action(name, self.look.rect(x + place * _BUTTON, 2, _BUTTON, _BUTTON - 1))
        self._first = 0
        self._dragged: Editor | None = None

    def places(self) -> dict[Editor, pygame.Rect]:
        """The tabs that show, on the strip's own surface."""
        look, tabs = self.look, self._workspace.tabs
        count = min(len(tabs), self._room // look.px(_NARROWEST))
        width = min(self._room // count, look.px(_WIDEST))
        front = tabs.index(self._workspace.editor)
        self._first = min(max(self._first, front - count + 1), front, len(tabs) - count)
        return {
            tab: pygame.Rect(place * width, 0, width, self.area.height)
            for place, tab in enumerate(tabs[self._first : self._first + count])
        }

    def _tab_at(self, position: Point) -> tuple[Editor | None, bool]:
        """And whether the place is on its cross."""
        point = self._sheet.local(position)
        for tab, rect in self.places().items():
            if rect.collidepoint(point):
                return tab, point[0] >= rect.right - self.look.px(_CROSS)
        return None, False

    def process_event(self, event: pygame.Event) -> bool:
        workspace = self._workspace
        if event.type == pygame.MOUSEBUTTONDOWN:
            tab, is_on_cross = self._tab_at(event.pos)
            is_left = event.button == pygame.BUTTON_LEFT
            if tab and (event.button == pygame.BUTTON_MIDDLE or (is_left and is_on_cross)):
                workspace.close_tab(tab)
            elif tab and is_left:
                workspace.show(tab)
                self._dragged = tab
        elif event.type == pygame.MOUSEMOTION and self._dragged:
            tab, _ = self._tab_at((event.pos[0], self.rect.centery))
            if not event.buttons[0] or self._dragged not in workspace.tabs:
                self._dragged = None
            elif tab:
                workspace.move_tab(self._dragged, workspace.tabs.index(tab))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragged = None
        elif event.type == pygame.MOUSEWHEEL and self._sheet.hovered and event.y:
            workspace.show_next(-1 if event.y > 0 else 1)
        return super().process_event(event)

    def refresh(self) -> None:
        self.editor = self._workspace.editor
        super().refresh()
        pointer = self.gui.mouse_position if self._sheet.hovered else (-1, -1)
        hovered, is_on_cross = self._tab_at(pointer)
        places = self.places()
        labels = tuple((tab, tab.files.name, tab.files.holds_work) for tab in places)
        if self._sheet.changed((labels, self.editor, hovered, is_on_cross)):
            look, surface = self.look, self._sheet.blank()
            edge = (0, surface.height - look.hairline, surface.width, look.hairline)
            surface.fill(look.colours["line"], edge)
            for tab, rect in places.items():
                self._draw_tab(tab, rect, tab is hovered, tab is hovered and is_on_cross)

    def _draw_tab(
        self, tab: Editor, rect: pygame.Rect, is_hovered: bool, is_on_cross: bool
    ) -> None:
        look, surface, in_front = self.look, self._sheet.surface, tab is self.editor
        if in_front:
            surface.fill(look.colours["field"], rect)
            surface.fill(look.colours["accent"], rect.move_to(height=look.px(2)))
        elif is_hovered:
            surface.fill(look.colours["raised"], rect.move_to(height=rect.height - look.hairline))
        surface.fill(look.colours["line"], rect.move_to(width=look.hairline, x=rect.right - 1))
        ink = "text" if in_front else "muted"
        name = look.text(tab.files.name, ink, 13, width=rect.width - look.px(_PADDING + _CROSS))
        put(surface, name, midleft=(rect.x + look.px(_PADDING), rect.centery))
        middle = rect.right - look.px(_CROSS / 2 + 1), rect.centery
        if tab.files.holds_work and not is_hovered:
            pygame.draw.aacircle(surface, look.colours[ink], middle, look.px(3))
        elif in_front or is_hovered:
            put(surface, look.icon("close", "text" if is_on_cross else "muted", 13), center=middle)
