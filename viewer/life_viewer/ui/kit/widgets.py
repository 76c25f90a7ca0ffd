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
_VEIL_OPACITY = 128  # exactly half, which SDL blends much faster than any other
_VEIL_ROWS = 16


def _resize(container: UIContainer, size: Point) -> None:
    """pygame_gui would work out again where each control lies, though none moves."""
    container.rect.size = container.relative_rect.size = size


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

    def set_window_resolution(self, window_resolution: Point) -> None:
        self.window_resolution = self.ui_window_stack.window_resolution = window_resolution
        _resize(cast(UIContainer, self.root_container), window_resolution)

    def draw_ui(self, window_surface: pygame.Surface) -> None:
        for element in self.ui_group.sprites():
            if isinstance(element, Veil):
                element.draw(window_surface)
            elif element.visible and element.image:
                window_surface.blit(element.image, element.rect, None, element.blendmode)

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

    def resize(self, size: Point) -> None:
        _resize(self, size)
        self.area.size = size

    def follow(self, rect: pygame.Rect) -> bool:
        """Suit another rectangle than it was built for. False if it must be built again."""
        return False

    def clear(self) -> None:
        self.max_element_top_layer = -1  # or each that goes would have the others' layers counted
        super().clear()

    def add_card(self, radius: int = 10) -> "Sheet":
        card = Sheet(self, self.area)
        self.look.box(card.surface, self.area, "card", "line", radius)
        return card


class Veil(Panel):
    """Dims all that lies beneath a dialog, with a strip that is small enough to stay in cache."""

    def __init__(self, gui: Gui) -> None:
        super().__init__(gui, pygame.Rect((0, 0), gui.window_resolution), MODAL - 3)
        self._strip = pygame.Surface((self.area.width, _VEIL_ROWS))
        self._strip.fill(self.look.colours["veil"])
        self._strip.set_alpha(_VEIL_OPACITY)

    def draw(self, window: pygame.Surface) -> None:
        window.fblits((self._strip, (0, y)) for y in range(0, self.area.height, _VEIL_ROWS))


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

    def check_hover(self, time_delta: float, hovered_higher_element: bool) -> bool:
        """Every control is asked in every frame, and pygame_gui is slow to say no."""
        is_concerned = self.hovered or self.rect.collidepoint(self.ui_manager.get_mouse_position())
        return is_concerned and super().check_hover(time_delta, hovered_higher_element)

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
