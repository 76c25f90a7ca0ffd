"""What all controls are made of: pygame_gui's tree of elements, which routes the pointer."""

from collections.abc import Hashable
from functools import cache
from typing import cast

import pygame
from pygame_gui import UIManager
from pygame_gui.core import UIAppearanceTheme, UIContainer, UIElement

from life_viewer.ui.kit.gui_theme import gui_theme
from life_viewer.ui.kit.look import Look, Point, looks_at

# Panels lie in these layers, each far enough above the last to clear its controls.
DOCKED, FLOATING, MODAL = 1, 20, 40


class Gui(UIManager):
    """The controls of one window. It learns of the pointer from events, already in pixels."""

    def __init__(self, size: Point, look: Look, twin: "Gui | None" = None) -> None:
        """A `twin` of the same scale lends its theme, which takes longer than a frame to load."""
        self.look, self._twin = look, twin
        super().__init__(size, enable_live_theme_updates=False)
        self.mouse_position = (-1, -1)

    def create_new_theme(self, theme_path: object = None) -> UIAppearanceTheme:
        if self._twin:
            return cast(UIAppearanceTheme, self._twin.ui_theme)
        themes = map(gui_theme, looks_at(self.look.scale))
        theme = super().create_new_theme({key: each[key] for each in themes for key in each})
        # pygame_gui's own cache of these takes long to spell its keys, and they are huge.
        build = cache(theme.build_all_combined_ids)
        theme.build_all_combined_ids = lambda *ids: build(  # type: ignore[method-assign]
            *(each and tuple(each) for each in ids)
        )
        return theme

    def _update_mouse_position(self) -> None:
        pass

    def focus_on(self, text_box: "TextBox") -> None:
        self.set_focus_set(cast(UIElement, text_box))

    @property
    def text_box(self) -> "TextBox | None":
        """The text box that takes the keys, if any does."""
        focused = (item for item in self.get_focus_set() or () if item.is_focused and item.alive())
        return next((item for item in focused if isinstance(item, TextBox)), None)


class Panel(UIContainer):
    """A rectangle of controls. What lies beneath gets no clicks."""

    def __init__(self, gui: Gui, rect: pygame.Rect, layer: int = DOCKED) -> None:
        super().__init__(rect, gui, starting_height=layer)
        self.gui = gui
        self.look = gui.look
        self.area = pygame.Rect((0, 0), rect.size)

    def process_event(self, event: pygame.Event) -> bool:
        return event.type == pygame.MOUSEBUTTONDOWN and bool(self.rect.collidepoint(event.pos))

    def press(self, chord: str) -> bool:
        """Act on a key while one of its text boxes has the focus. False leaves it to the box."""
        if chord == "Esc":
            self.gui.set_focus_set(None)
        return chord == "Esc"

    def refresh(self) -> None:
        """Bring the controls up to date with the editor."""

    def add_card(self, radius: int = 10) -> "Sheet":
        card = Sheet(self, self.area)
        self.look.box(card.blank(), self.area, "card", "line", radius)
        return card


class Sheet(UIElement):
    """A surface to draw on, redrawn only when what it shows has changed."""

    def __init__(
        self, panel: Panel, rect: pygame.Rect, background: str | None = None, height: int = 1
    ) -> None:
        rect = rect.move_to(width=max(rect.width, 1), height=max(rect.height, 1))
        super().__init__(rect, panel.gui, panel, starting_height=height, layer_thickness=1)
        self.look = panel.look
        self.blendmode = 0  # plain alpha, where pygame_gui's own images are premultiplied
        self.image = self.surface = pygame.Surface(rect.size, 0 if background else pygame.SRCALPHA)
        self._background = self.look.colours[background] if background else (0, 0, 0, 0)
        self._shown: Hashable = object()

    def _update_container_clip(self) -> None:
        """pygame_gui would show a clipped copy, which no later drawing reaches."""

    def blank(self) -> pygame.Surface:
        self.surface.fill(self._background)
        return self.surface

    def changed(self, content: Hashable) -> bool:
        """Whether this differs from the content last asked about."""
        changed, self._shown = content != self._shown, content
        return changed

    def local(self, position: Point) -> Point:
        return position[0] - int(self.rect.x), position[1] - int(self.rect.y)


class TextBox:
    """What takes the keys. Positions count characters, and the names are pygame_gui's."""

    panel: Panel
    edit_position: int
    select_range: list[int]
    cursor_has_moved_recently: bool

    @property
    def replaced_range(self) -> tuple[int, int]:
        """The characters that new text takes the place of."""
        start, end = sorted(self.select_range)
        return (start, end) if start != end else (self.edit_position, self.edit_position)

    def get_text(self) -> str:
        raise NotImplementedError

    def put_over_selection(self, text: str) -> None:
        raise NotImplementedError

    def move_caret(self, to: int, selects: bool) -> None:
        start, end = self.replaced_range
        anchor = end if self.edit_position == start else start
        self.select_range = sorted((anchor, to)) if selects else [0, 0]
        self.edit_position, self.cursor_has_moved_recently = to, True


def is_left_press(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def is_left_release(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT
