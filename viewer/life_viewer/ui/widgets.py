"""pygame_gui's controls, fitted to this window's look and habits."""

import html
from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple, cast

import pygame
from pygame_gui import UIManager
from pygame_gui.core import UIAppearanceTheme, UIContainer, UIElement
from pygame_gui.elements import UITextEntryLine

from life_viewer.ui.gui_theme import gui_theme, style_of
from life_viewer.ui.look import BODY, SMALL, Look, Point, looks_at, put

TOOLTIP_DELAY = 0.35
KEY_REPEAT = (350, 33)  # milliseconds before the first repeat, and between repeats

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

    def focus_on(self, field: "TextField") -> None:
        self.set_focus_set(cast(UIElement, field))

    @property
    def entry(self) -> "TextField | None":
        """The text field that takes the keys, if any does."""
        focused = (item for item in self.get_focus_set() or () if item.is_focused and item.alive())
        return next((item for item in focused if isinstance(item, TextField)), None)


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
        """Act on a key while one of its text fields has the focus. False leaves it to the field."""
        if chord == "Esc":
            self.gui.set_focus_set(None)
        return chord == "Esc"

    def refresh(self) -> None:
        """Bring the controls up to date with the editor."""

    def add_card(self, radius: int = 10) -> "Canvas":
        card = Canvas(self, self.area)
        self.look.box(card.blank(), self.area, "card", "line", radius)
        return card


class Canvas(UIElement):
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


class _Style(NamedTuple):
    fill: str | None
    hovered_fill: str
    ink: str = "text"
    size: int = BODY
    bold: bool = False


_STYLES = {
    None: _Style("raised", "line"),
    "@flat": _Style(None, "raised"),
    "@chip": _Style(None, "raised", "muted", SMALL),
    "@primary": _Style("accent", "accent_hover", "on_accent", bold=True),
}


def is_left_press(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def is_left_release(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT


class Button(Canvas):
    """A button with an icon or a label, whose tooltip shows even when it is lit or disabled.

    pygame_gui's own takes a millisecond to build, and a change of theme builds fifty.
    """

    def __init__(
        self,
        panel: Panel,
        rect: pygame.Rect,
        command: Callable[[], object],
        *,
        label: str = "",
        icon: str | None = None,
        style: str | None = None,
        tip: str | None = None,
        key: str = "",
    ) -> None:
        super().__init__(panel, rect, height=3)
        self.text = label
        self._command, self._icon, self._style = command, icon, _STYLES[style]
        self._is_lit = self._is_held = False
        self._tip = ("", "")
        self.show_tip(tip or "", key)

    def show_tip(self, tip: str, key: str) -> None:
        if tip and (tip, key) != self._tip:
            self._tip = tip, key
            hint = f'   <font color="{self.look.colours["muted"]}">{html.escape(key)}</font>'
            text = html.escape(tip) + (hint if key else "")
            width = self.look.font(13).size(f"{tip}   {key}".strip())[0] + self.look.px(26)
            self.set_tooltip(
                text, style_of(self.look, "tip"), delay=TOOLTIP_DELAY, wrap_width=width
            )

    def show_state(self, enabled: bool = True, lit: bool = False, icon: str | None = None) -> None:
        self.is_enabled, self._is_lit, self._icon = enabled, lit, icon or self._icon

    def can_hover(self) -> bool:
        return not self._is_held

    def hide(self) -> None:
        super().hide()
        self.on_unhovered()

    def process_event(self, event: pygame.Event) -> bool:
        if is_left_press(event) and self.rect.collidepoint(event.pos):
            self._is_held = self.is_enabled
            self.on_unhovered()
            return True
        if is_left_release(event) and self._is_held:
            self._is_held = False
            if self.is_enabled and self.rect.collidepoint(event.pos):
                self._command()
            return True
        return False

    def update(self, time_delta: float) -> None:
        look, style = self.look, self._style
        fill, ink = style.hovered_fill if self.hovered or self._is_held else style.fill, style.ink
        if not self.is_enabled:
            fill, ink = None, "faint"
        elif self._is_lit:
            fill, ink = "accent_wash", "accent"
        if self.changed((fill, ink, self._icon, self.text)):
            surface = self.blank()
            if fill:
                look.box(surface, surface.get_rect(), fill)
            if self._icon:
                face = look.icon(self._icon, ink)
            else:
                face = look.text(self.text, ink, style.size, style.bold, surface.width)
            put(surface, face, center=surface.get_rect().center)


def button_width(look: Look, label: str) -> int:
    return max(look.px(84), look.font(bold=True).size(label)[0] + look.px(28))


class Slider(Canvas):
    """A slider over the whole numbers up to `steps`, whose knob jumps to a click on its track."""

    def __init__(
        self, panel: Panel, rect: pygame.Rect, steps: int, moved: Callable[[int], None]
    ) -> None:
        super().__init__(panel, rect, height=3)
        self._steps, self._moved = steps, moved
        self._travel = max(rect.width - rect.height, 1)  # the knob is as wide as it is high
        self._value, self._is_held = 0, False

    def process_event(self, event: pygame.Event) -> bool:
        if is_left_press(event) and self.rect.inflate(0, self.rect.height).collidepoint(event.pos):
            self._is_held = True
        elif event.type != pygame.MOUSEMOTION or not event.buttons[0]:
            self._is_held &= not (is_left_release(event) or event.type == pygame.MOUSEMOTION)
            return False
        if self._is_held:
            along = (self.local(event.pos)[0] - self.rect.height / 2) / self._travel
            self._value = round(pygame.math.clamp(along, 0, 1) * self._steps)
            self._moved(self._value)
        return self._is_held

    def show_value(self, value: int) -> None:
        """While the knob is held, it stays under the pointer."""
        self._value = self._value if self._is_held else value
        is_lit = self.hovered or self._is_held
        if self.changed((self._value, is_lit)):
            look, surface = self.look, self.blank()
            left = self._travel * self._value // self._steps
            knob = pygame.Rect(left, 0, surface.height, surface.height)
            track = surface.get_rect().inflate(0, look.px(4) - surface.height)
            look.box(surface, track, "line", radius=2)
            look.box(surface, track.move_to(width=knob.centerx), "accent", radius=2)
            look.box(surface, knob, "accent" if is_lit else "text", radius=knob.width)


class TextField:
    """What takes the keys. Positions count characters, and the names are pygame_gui's."""

    panel: Panel
    edit_position: int
    select_range: list[int]
    cursor_has_moved_recently: bool

    def get_text(self) -> str:
        raise NotImplementedError

    def put_over_selection(self, text: str) -> None:
        raise NotImplementedError

    def move_caret(self, to: int, selects: bool) -> None:
        start, end = replaced_range(self)
        anchor = end if self.edit_position == start else start
        self.select_range = sorted((anchor, to)) if selects else [0, 0]
        self.edit_position, self.cursor_has_moved_recently = to, True


class Entry(UITextEntryLine, TextField):
    """One line of text, outlined in the accent colour while it takes the keys."""

    LONGEST = 1024

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str = "", hint: str = "", height: int = 2
    ) -> None:
        super().__init__(rect, panel.gui, panel, object_id=style_of(panel.look, "entry"))
        self.panel = panel
        self.look = panel.look
        self.starting_height = height
        self.change_layer(panel.get_starting_height() + height)
        self.set_text_length_limit(self.LONGEST)
        self.show_text(text)
        self._hint = hint
        self._add_trim(rect)

    def _add_trim(self, rect: pygame.Rect) -> None:
        """The box beneath the text, and a canvas over it."""
        self._well = Canvas(self.panel, rect, height=self.starting_height - 1)
        self.look.box(self._well.surface, self._well.surface.get_rect(), "well", "line")
        self._trim = Canvas(self.panel, rect, height=self.starting_height + 1)
        self._trim.hover_point = lambda *_: False  # type: ignore[method-assign]

    def place(self, rect: pygame.Rect) -> None:
        selected, position = self.select_range, self.edit_position
        self.set_relative_position(rect.topleft)
        self.set_dimensions(rect.size)
        self.rebuild()
        self.select_range, self.edit_position = selected, position
        self.cursor_has_moved_recently = True
        self._well.kill()
        self._trim.kill()
        self._add_trim(rect)

    def show_text(self, text: str) -> None:
        text = self.look.editable(text)[: self.LONGEST]
        if text != self.text:
            self.select_range = [0, 0]
            self.set_text(text)

    def take_keys(self, selected: int | None = None) -> None:
        """Take the focus, with the first `selected` characters, or all, ready to type over."""
        self.ui_manager.set_focus_set(self)
        self.edit_position = len(self.text) if selected is None else selected
        self.select_range = [0, self.edit_position]
        self.cursor_has_moved_recently = True

    def put_over_selection(self, text: str) -> None:
        text = text[: self.LONGEST].strip()
        start, end = replaced_range(self)
        self.show_text(self.text[:start] + text + self.text[end:])
        self.edit_position = min(start + len(text), len(self.text))
        self.cursor_has_moved_recently = True

    def unfocus(self) -> None:
        super().unfocus()
        pygame.key.set_repeat(*KEY_REPEAT)

    def update(self, time_delta: float) -> None:
        super().update(time_delta)
        if self._trim.changed((self.is_focused, bool(self.text) if self.is_focused else self.text)):
            self.draw_trim(self._trim.blank())

    def draw_trim(self, surface: pygame.Surface) -> None:
        """What lies over the text."""
        look = self.look
        if self.is_focused:
            look.box(surface, surface.get_rect(), None, "accent")
        if not self.text:
            hint = look.text(self._hint, "muted", width=surface.width - look.px(20))
            surface.blit(hint, hint.get_rect(midleft=(look.px(11), surface.height // 2)))


def replaced_range(field: TextField) -> tuple[int, int]:
    """The characters that new text takes the place of."""
    start, end = sorted(field.select_range)
    return (start, end) if start != end else (field.edit_position, field.edit_position)
