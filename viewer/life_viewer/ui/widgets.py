"""pygame_gui's controls, fitted to this window's look and habits."""

import html
from collections.abc import Callable, Hashable
from functools import cache

import pygame
from pygame_gui import UIManager
from pygame_gui.core import ObjectID, UIContainer, UIElement
from pygame_gui.elements import UIButton, UIHorizontalSlider, UITextEntryBox, UITextEntryLine

from life_viewer.ui.gui_theme import gui_theme
from life_viewer.ui.look import BODY, Look, Point

TOOLTIP_DELAY = 0.35
KEY_REPEAT = (350, 33)  # milliseconds before the first repeat, and between repeats

# Panels lie in these layers, each far enough above the last to clear its controls.
DOCKED, FLOATING, MODAL = 1, 20, 40


class Gui(UIManager):
    """The controls of one window. It learns of the pointer from events, already in pixels."""

    def __init__(self, size: Point, look: Look) -> None:
        super().__init__(size, gui_theme(look), enable_live_theme_updates=False)
        self.look = look
        self.mouse_position = (-1, -1)
        # pygame_gui's own cache of these takes long to spell its keys, and they are huge.
        build = cache(self.ui_theme.build_all_combined_ids)
        self.ui_theme.build_all_combined_ids = lambda *ids: build(  # type: ignore[method-assign]
            *(each and tuple(each) for each in ids)
        )

    def _update_mouse_position(self) -> None:
        pass

    @property
    def entry(self) -> "Entry | TextArea | None":
        """The text field that takes the keys, if any does."""
        fields = (item for item in self.get_focus_set() or () if isinstance(item, Entry | TextArea))
        return next((field for field in fields if field.is_focused and field.alive()), None)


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

    def blank(self) -> pygame.Surface:
        self.surface.fill(self._background)
        return self.surface

    def changed(self, content: Hashable) -> bool:
        """Whether this differs from the content last asked about."""
        changed, self._shown = content != self._shown, content
        return changed

    def local(self, position: Point) -> Point:
        return position[0] - int(self.rect.x), position[1] - int(self.rect.y)


class Button(UIButton):
    """A button with an icon or a label, whose tooltip shows even when it is lit or disabled."""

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
        self.look = panel.look
        self._icon = icon
        self._ink = "on_accent" if style == "@primary" else "text"
        object_id = ObjectID(class_id=style, object_id=None)
        super().__init__(
            rect, label, panel.gui, panel, None, 3, object_id=object_id, command=lambda: command()
        )
        self._tip = ("", "")
        self.show_tip(tip or "", key)

    def show_tip(self, tip: str, key: str) -> None:
        if tip and (tip, key) != self._tip:
            self._tip = tip, key
            hint = f'   <font color="{self.look.colours["muted"]}">{html.escape(key)}</font>'
            text = html.escape(tip) + (hint if key else "")
            width = self.look.text(f"{tip}   {key}".strip(), size=13).width + self.look.px(26)
            self.set_tooltip(text, delay=TOOLTIP_DELAY, wrap_width=width)

    def _set_any_images_from_theme(self) -> bool:
        if self._icon:
            normal, lit, dim = (
                [self.look.icon(self._icon, ink).premul_alpha()]
                for ink in (self._ink, "accent", "faint")
            )
            self.normal_images = self.hovered_images = normal
            self.selected_images = normal if self._ink == "on_accent" else lit
            self.disabled_images = dim
        return True

    def show_state(self, enabled: bool = True, lit: bool = False, icon: str | None = None) -> None:
        if icon and icon != self._icon:
            self._icon = icon
            self._set_any_images_from_theme()
            self.rebuild()
        if enabled != self.is_enabled:
            self.enable() if enabled else self.disable()
        self.is_selected = lit
        if self.drawable_shape and not self.held:
            self.drawable_shape.set_active_state(self._get_appropriate_state_name())

    def can_hover(self) -> bool:
        return not self.held


def button_width(look: Look, label: str) -> int:
    return max(look.px(84), look.text(label, size=BODY, bold=True).width + look.px(28))


class Slider(UIHorizontalSlider):
    """A slider over whole numbers, whose knob jumps to a click on its track."""

    def __init__(
        self, panel: Panel, rect: pygame.Rect, steps: int, moved: Callable[[int], None]
    ) -> None:
        self._track = Canvas(panel, rect, height=2)
        super().__init__(rect, 0.0, (0.0, float(steps)), panel.gui, panel)
        self.starting_height = 3
        self.change_layer(panel.get_starting_height() + 3)
        if self.button_container:
            self.button_container.change_layer(panel.get_starting_height() + 3)
        self._moved = moved

    def process_event(self, event: pygame.Event) -> bool:
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        reach = self.rect.inflate(0, self.rect.height)
        if not (pressed and self.sliding_button and reach.collidepoint(event.pos)):
            return False
        along = (event.pos[0] - self.rect.x - self.sliding_button_width / 2) / self.scrollable_width
        value = round(pygame.math.clamp(along, 0, 1) * self.value_range[1])
        self.set_current_value(float(value))
        self._moved(value)
        self.sliding_button.held = True
        return True

    def show_value(self, value: int) -> None:
        """Report the knob's place while it is held, and follow `value` while it is not."""
        if self.grabbed_slider:
            if round(self.current_value) != value:
                self._moved(round(self.current_value))
        elif self.current_value != value:
            self.set_current_value(float(value))
        if self._track.changed(self.scroll_position):
            look, surface = self._track.look, self._track.blank()
            track = surface.get_rect().inflate(0, look.px(4) - surface.height)
            look.box(surface, track, "line", radius=2)
            track.width = int(self.scroll_position) + self.sliding_button_width // 2
            look.box(surface, track, "accent", radius=2)


class Entry(UITextEntryLine):
    """One line of text, outlined in the accent colour while it takes the keys."""

    LONGEST = 1024

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str = "", hint: str = "", height: int = 2
    ) -> None:
        super().__init__(rect, panel.gui, panel)
        self.panel = panel
        self.look = panel.look
        self.starting_height = height
        self.change_layer(panel.get_starting_height() + height)
        self.set_text_length_limit(self.LONGEST)
        self.show_text(text)
        self._hint = hint
        self._add_trim(rect)

    def _add_trim(self, rect: pygame.Rect) -> None:
        self._trim = Canvas(self.panel, rect, height=self.starting_height + 1)
        self._trim.hover_point = lambda *_: False  # type: ignore[method-assign]

    def place(self, rect: pygame.Rect) -> None:
        selected, position = self.select_range, self.edit_position
        self.set_relative_position(rect.topleft)
        self.set_dimensions(rect.size)
        self.rebuild()
        self.select_range, self.edit_position = selected, position
        self.cursor_has_moved_recently = True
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


class TextArea(UITextEntryBox):
    """Several lines of plain text. If a paste makes them too long, `overflowed` gets them all."""

    LONGEST, MOST_LINES = 5000, 100

    def __init__(
        self, panel: Panel, rect: pygame.Rect, text: str, overflowed: Callable[[str], None]
    ) -> None:
        super().__init__(rect, "", panel.gui, panel)
        self.panel = panel
        self._overflowed = overflowed
        self.look = panel.look
        self.should_html_unescape_input_text = False
        self.change_layer(panel.get_starting_height() + 2)
        self.show_text(text)

    def show_text(self, text: str) -> None:
        self.select_range = [0, 0]
        self.set_text("\n".join(map(self.look.editable, text.split("\n"))))
        self.edit_position = 0

    def process_event(self, event: pygame.Event) -> bool:
        """Each edit lays the text out afresh: pygame_gui's edits in place can lose their way."""
        start, end = replaced_range(self)
        is_key = self.is_focused and event.type == pygame.KEYDOWN
        if self.is_focused and event.type == pygame.TEXTINPUT:
            self._replace(start, end, event.text)
        elif is_key and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._replace(start, end, "\n")
        elif is_key and event.key == pygame.K_BACKSPACE:
            self._replace(max(start - (start == end), 0), end, "")
        elif is_key and event.key == pygame.K_DELETE:
            self._replace(start, end + (start == end), "")
        else:
            return super().process_event(event)
        return True

    def _replace(self, start: int, end: int, text: str) -> None:
        scrolled = self.scroll_bar.start_percentage if self.scroll_bar else 0.0
        self.show_text(self.html_text[:start] + text + self.html_text[end:])
        self.edit_position = min(start + len(text), len(self.html_text))
        if self.scroll_bar:
            self.scroll_bar.set_scroll_from_start_percentage(scrolled)

    def put_over_selection(self, text: str) -> None:
        start, end = replaced_range(self)
        pasted = "\n".join(text.splitlines())
        text = self.html_text[:start] + pasted + self.html_text[end:]
        if len(text) > self.LONGEST or text.count("\n") > self.MOST_LINES:
            self._overflowed(text)
        else:
            self._replace(start, end, pasted)

    def unfocus(self) -> None:
        super().unfocus()
        pygame.key.set_repeat(*KEY_REPEAT)


def replaced_range(field: Entry | TextArea) -> tuple[int, int]:
    """The characters that new text takes the place of."""
    start, end = sorted(field.select_range)
    return (start, end) if start != end else (field.edit_position, field.edit_position)
