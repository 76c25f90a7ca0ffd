"""What all controls are made of, and which of them the pointer and the keys reach."""

import time
from bisect import insort
from collections.abc import Hashable
from typing import TYPE_CHECKING

import pygame

from life_viewer.ui.kit.look import Look, Point

if TYPE_CHECKING:
    from life_viewer.ui.kit.text_box import TextBox

# Panels lie in these layers, each far enough above the last to clear its controls.
DOCKED, FLOATING, MODAL = 1, 20, 40
NOWHERE = (-1, -1)
DOUBLE_CLICK_SECONDS = 0.5
TOOLTIP_SECONDS = 0.35
_VEIL_OPACITY = 128  # exactly half, which SDL blends much faster than any other
_VEIL_ROWS = 16


class Gui:
    """The `controls` of one window, from the lowest up. `text_box` is the one that has the keys."""

    def __init__(self, size: Point, look: Look) -> None:
        self.rect, self.look = pygame.Rect((0, 0), size), look
        self.controls: list[Control] = []
        self.text_box: TextBox | None = None
        self.mouse_position = NOWHERE
        self.hovered: Control | None = None
        self._hovered_at = 0.0

    def control_at(self, position: Point) -> "Control | None":
        return next((c for c in reversed(self.controls) if c.visible and c.covers(position)), None)

    def process_event(self, event: pygame.Event) -> None:
        """Offer an event of the mouse to each control from the top down, until one takes it."""
        self.update_hovered()
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._hovered_at = time.monotonic()
        if is_left_press(event) and self.control_at(event.pos) is not self.text_box:
            self.text_box = None
        for control in self.controls[::-1]:
            if control.visible and control.process_event(event):
                break

    def update_hovered(self) -> None:
        if (control := self.control_at(self.mouse_position)) is not self.hovered:
            self.hovered, self._hovered_at = control, time.monotonic()

    def draw(self, window: pygame.Surface) -> None:
        for control in self.controls:
            if control.visible:
                control.draw(window)
        is_due = time.monotonic() > self._hovered_at + TOOLTIP_SECONDS
        if self.hovered and is_due and (tip := self.hovered.tooltip()):
            beside, gap = self.hovered.rect, self.look.px(4)
            rect = tip.get_rect(midtop=(beside.centerx, beside.bottom + gap))
            if not self.rect.contains(rect.move_to(left=0)):
                rect.bottom = beside.top - gap
            window.blit(tip, rect.clamp(self.rect))


class Control:
    """`rect` is in the window's pixels. Within a layer, the later lies higher."""

    cursor = "arrow"

    def __init__(self, gui: Gui, rect: pygame.Rect, layer: int) -> None:
        self.gui, self.look = gui, gui.look
        self.rect, self.layer = rect.copy(), layer
        self.visible = True
        insort(gui.controls, self, key=lambda control: control.layer)

    @property
    def hovered(self) -> bool:
        return self.gui.hovered is self

    @property
    def area(self) -> pygame.Rect:
        """Itself, counted from its own corner."""
        return pygame.Rect((0, 0), self.rect.size)

    def local(self, position: Point) -> Point:
        return position[0] - self.rect.x, position[1] - self.rect.y

    def covers(self, position: Point) -> bool:
        return self.rect.collidepoint(position)

    def process_event(self, event: pygame.Event) -> bool:
        """True keeps the event from the controls beneath."""
        return False

    def draw(self, window: pygame.Surface) -> None:
        pass

    def tooltip(self) -> pygame.Surface | None:
        return None

    def kill(self) -> None:
        self.visible = False
        if self in self.gui.controls:
            self.gui.controls.remove(self)
        if self.gui.text_box is self:
            self.gui.text_box = None
        if self.hovered:
            self.gui.hovered = None


class Panel(Control):
    """A rectangle of controls. What lies beneath gets no clicks."""

    def __init__(self, gui: Gui, rect: pygame.Rect, layer: int = DOCKED) -> None:
        super().__init__(gui, rect, layer)
        self.sheets: list[Sheet] = []

    def process_event(self, event: pygame.Event) -> bool:
        return event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos)

    def press(self, chord: str) -> bool:
        """Act on a key while one of its text boxes has the keys. False leaves it to the box."""
        if chord == "Esc":
            self.gui.text_box = None
        return chord == "Esc"

    def refresh(self) -> None:
        """Bring the controls up to date with the editor."""

    def follow(self, rect: pygame.Rect) -> bool:
        """Suit another rectangle than it was built for. False if it must be built again."""
        return False

    def move_to(self, corner: Point) -> None:
        way = self.local(corner)
        for control in (self, *self.sheets):
            control.rect.move_ip(way)

    def add_card(self, radius: int = 10) -> "Sheet":
        card = Sheet(self, self.area)
        self.look.box(card.surface, self.area, "card", "line", radius)
        return card

    def kill(self) -> None:
        for sheet in self.sheets[:]:
            sheet.kill()
        super().kill()


class Veil(Control):
    """Dims all that lies beneath a dialog, with a strip that is small enough to stay in cache."""

    def __init__(self, gui: Gui) -> None:
        super().__init__(gui, gui.rect, MODAL - 1)
        self._strip = pygame.Surface((self.rect.width, _VEIL_ROWS))
        self._strip.fill(self.look.colours["veil"])
        self._strip.set_alpha(_VEIL_OPACITY)

    def draw(self, window: pygame.Surface) -> None:
        window.fblits((self._strip, (0, y)) for y in range(0, self.rect.height, _VEIL_ROWS))


class Sheet(Control):
    """A surface to draw on, redrawn only when what it shows has changed.

    It is given its rectangle within the panel, and its `height` above it.
    """

    def __init__(
        self, panel: Panel, rect: pygame.Rect, background: str | None = None, height: int = 1
    ) -> None:
        rect = rect.move_to(width=max(rect.width, 1), height=max(rect.height, 1))
        super().__init__(panel.gui, rect.move(panel.rect.topleft), panel.layer + height)
        self.panel = panel
        panel.sheets.append(self)
        self.surface = pygame.Surface(rect.size, 0 if background else pygame.SRCALPHA)
        self._background = self.look.colours[background] if background else (0, 0, 0, 0)
        self._shown: Hashable = object()

    @property
    def place(self) -> pygame.Rect:
        """Its rectangle within the panel."""
        return self.rect.move_to(topleft=self.panel.local(self.rect.topleft))

    @place.setter
    def place(self, rect: pygame.Rect) -> None:
        self.rect = rect.move(self.panel.rect.topleft)
        if rect.size != self.surface.size:
            self.surface = pygame.Surface(rect.size, self.surface.get_flags())
            self._shown = object()

    def blank(self) -> pygame.Surface:
        self.surface.fill(self._background)
        return self.surface

    def changed(self, content: Hashable) -> bool:
        """Whether this differs from the content last asked about."""
        changed, self._shown = content != self._shown, content
        return changed

    def draw(self, window: pygame.Surface) -> None:
        window.blit(self.surface, self.rect)

    def kill(self) -> None:
        """Its memory is wanted for the next sheet at once, and cycles may keep the rest."""
        super().kill()
        self.surface = pygame.Surface((1, 1))
        if self in self.panel.sheets:
            self.panel.sheets.remove(self)


def is_left_press(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def is_left_release(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT
