"""Where the window looks, and the two ways in which it can move by itself."""

import math

import life_engine as life
from life_viewer.field import View

Pixel = tuple[int, int]


def moved_by_cells(view: View, dx: float, dy: float) -> View:
    return view.shift(dx, dy)


class Camera:
    """`fitting` keeps the whole pattern in sight, and `locked` keeps a picked object centred."""

    def __init__(self, width: int, height: int) -> None:
        self.view = View(width, height).centre_on(0, 0)
        self.fitting = False
        self.locked = False
        self._notches = 0.0

    def advance(self, seconds: float, is_animated: bool) -> None:
        """Call once a frame."""

    def show(self, view: View) -> None:
        self.view = view.resize(self.view.width, self.view.height).zoom_by(0)
        self.fitting = self.locked = False

    def resize(self, width: int, height: int) -> None:
        self.view = self.view.resize(width, height)

    def pan(self, right: int, down: int) -> None:
        if right or down:
            self.show(self.view.pan(right, down))

    def zoom(self, notches: float, about: Pixel | None = None) -> None:
        levels = int(self._notches + notches)
        self._notches += notches - levels
        self.view = self.view.zoom_by(levels, None if self.locked else about)
        self.fitting = False

    def centre_on(self, x: float, y: float, fly: bool = True) -> None:
        self.show(self.view.centre_on(x, y))

    def fly_to(self, view: View) -> None:
        self.show(view.zoom_to(math.floor(view.zoom)))

    def fit_rect(self, rect: life.Rect, closest: float = 5) -> None:
        self.fly_to(self.view.fit(rect, closest))

    def fit(self, pattern: life.Pattern, fly: bool = True) -> None:
        rect = pattern.bounds or (pattern.rule.grid.rect if pattern.rule.grid else None)
        empty = View(self.view.width, self.view.height, zoom=4).centre_on(0, 0)
        self.view, self.locked = self.view.fit(rect) if rect else empty, False
        self.view = self.view.zoom_to(math.floor(self.view.zoom))

    def toggle_fitting(self, pattern: life.Pattern) -> None:
        self.fitting = not self.fitting
        if self.fitting:
            self.fit(pattern)

    def toggle_lock(self) -> None:
        self.locked, self.fitting = not self.locked, False

    def follow(self, pattern: life.Pattern, picked: life.PickedObject | None) -> None:
        if self.locked and picked:
            x, y = picked.centre_at(pattern.generation)
            view = self.view.centre_on(math.floor(x), math.floor(y))
            self.view = moved_by_cells(view, x % 1 - 0.5, y % 1 - 0.5)
        elif self.fitting and pattern.bounds and not self._suits(pattern.bounds):
            self.fit(pattern)

    def _suits(self, rect: life.Rect) -> bool:
        """A view that is good enough stays, or an oscillator would shake it."""
        view = self.view
        left, top, width, height = view.pixel_rect(rect)
        inside = 0 <= left <= view.width - width and 0 <= top <= view.height - height
        return inside and view.fit(rect).zoom <= view.zoom + 1
