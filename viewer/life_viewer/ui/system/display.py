"""The operating system's window: its size, its density, and the look that suits them."""

import os
import sys
from contextlib import suppress

import pygame

import life_engine as life
from life_viewer.settings import Settings
from life_viewer.ui.kit.look import Look, Point, look_of
from life_viewer.ui.system.desktop import Desktop
from life_viewer.ui.system.keyboard import KEY_REPEAT

TITLE = "Infinite Life"
SMALLEST = (800, 600)
_SMALLEST_SCALE = 0.5


class Display:
    """Events and sizes come in the system's points, each `pixel_ratio` pixels wide."""

    def __init__(self, settings: Settings) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
        # A kill should end the program, leaving its recovery copy, and not open a dialog.
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
        os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
        os.environ.setdefault("SDL_MAC_CTRL_CLICK_EMULATE_RIGHT_CLICK", "1")
        if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
            # Left to choose, SDL would go on to try Wayland, which complains on standard error.
            os.environ.setdefault("SDL_VIDEODRIVER", "x11")
            # Where there is no graphics card, emulating one makes each frame many times slower.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        try:
            pygame.display.init()
            if pygame.display.get_driver() == "offscreen":
                raise pygame.error("no screen")
            self.window = pygame.Window(
                TITLE, SMALLEST, resizable=True, allow_high_dpi=True, hidden=True
            )
        except pygame.error as error:
            advice = "'infinite-life run' and 'render' need none"
            raise life.LifeError(f"there is no display ({error}); {advice}") from None
        self._desktop = Desktop(
            pygame.display.get_driver(), pygame.display.get_desktop_sizes()[0], self.pixel_ratio
        )
        self.window.minimum_size = self._desktop.fitted(SMALLEST)
        self._resize(self._desktop.first_size(settings.window_size, SMALLEST))
        self.window.show()
        pygame.font.init()
        pygame.key.set_repeat(*KEY_REPEAT)
        self.window.set_icon(look_of("dark", 1).icon("glider", "accent", 64))
        self._is_full_screen = False
        self._cursor = pygame.SYSTEM_CURSOR_ARROW

    @property
    def surface(self) -> pygame.Surface:
        return self.window.get_surface()

    @property
    def pixel_ratio(self) -> float:
        return self.surface.width / self.window.size[0]

    @property
    def windowed_size(self) -> Point | None:
        """The size to open at next time."""
        width, height = (round(side / self._desktop.zoom) for side in self.window.size)
        return None if self._is_full_screen else (width, height)

    def _resize(self, size: Point) -> None:
        self.window.size = size
        self.window.position = self._desktop.corner_for(size)

    def look(self, settings: Settings) -> Look:
        """At the scale asked for, or the largest below it at which everything still fits."""
        ratio, (width, height) = self.pixel_ratio, self.surface.size
        wanted = ratio * (settings.interface_scale or self._desktop.zoom)
        fitting = min(width * 4 // SMALLEST[0], height * 4 // SMALLEST[1]) / 4
        return look_of(settings.theme, max(min(round(wanted * 4) / 4, fitting), _SMALLEST_SCALE))

    def make_room(self, scale: float) -> None:
        """Grow, as far as the desktop allows, until an interface at this scale fits."""
        needed = self._desktop.fitted((round(SMALLEST[0] * scale), round(SMALLEST[1] * scale)))
        width, height = map(max, self.window.size, needed)
        if not self._is_full_screen and (width, height) != self.window.size:
            self._resize((width, height))

    def in_pixels(self, event: pygame.Event) -> pygame.Event:
        if hasattr(event, "pos"):
            event.pos = tuple(int(along * self.pixel_ratio) for along in event.pos)
        return event

    def toggle_full_screen(self) -> None:
        self._is_full_screen = not self._is_full_screen
        self.window.set_fullscreen(True) if self._is_full_screen else self.window.set_windowed()

    def show(self, title: str, cursor: int = pygame.SYSTEM_CURSOR_ARROW) -> None:
        if cursor != self._cursor:
            self._cursor = cursor
            with suppress(pygame.error):  # not every driver has cursors
                pygame.mouse.set_cursor(cursor)
        if title != self.window.title:
            self.window.title = title
        self.window.flip()

    def close(self) -> None:
        self.window.destroy()
