"""Where the window looks, and the two ways in which it can move by itself."""

import math
from dataclasses import replace

import life_engine as life
from life_viewer.field import View
from life_viewer.field.view import POINTS_PER_CELL

Pixel = tuple[int, int]


def moved_by_cells(view: View, dx: float, dy: float) -> View:
    left, top = round(dx * POINTS_PER_CELL), round(dy * POINTS_PER_CELL)
    return replace(view, left=view.left + left, top=view.top + top)


class Camera:
    """`fitting` keeps the whole pattern in sight, and `locked` keeps a picked object centred."""

    def __init__(self, width: int, height: int) -> None:
        self.view = View(width, height).centre_on(0, 0)
        self.fitting = False
        self.locked = False

    def show(self, view: View) -> None:
        self.view = view.resize(self.view.width, self.view.height).zoom_by(0)
        self.fitting = self.locked = False

    def resize(self, width: int, height: int) -> None:
        self.view = self.view.resize(width, height)

    def pan(self, right: int, down: int) -> None:
        if right or down:
            self.show(self.view.pan(right, down))

    def zoom(self, levels: int, about: Pixel | None = None) -> None:
        self.view = self.view.zoom_by(levels, None if self.locked else about)
        self.fitting = False

    def centre_on(self, x: int, y: int) -> None:
        self.show(self.view.centre_on(x, y))

    def fit(self, pattern: life.Pattern) -> None:
        rect = pattern.bounds or (pattern.rule.grid.rect if pattern.rule.grid else None)
        empty = View(self.view.width, self.view.height, zoom=4).centre_on(0, 0)
        self.view, self.locked = self.view.fit(rect) if rect else empty, False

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
