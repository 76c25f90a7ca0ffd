"""Where the window looks, and how it gets there."""

import math
from fractions import Fraction
from typing import NamedTuple

import life_engine as life
from life_viewer.editor.moving.flight import Flight
from life_viewer.field import MAX_ZOOM, View
from life_viewer.field.view import CLOSEST_FIT_ZOOM, Pixel

NOTCHES_PER_DOUBLING = 2
EMPTY_ZOOM = 4
EASING_SECONDS = 0.05  # in which a zoom covers all but 1/e of what is left
CLOSE_ENOUGH = 0.002  # doublings
# A touchpad zooms by any amount. This long after its last event, the view comes to rest.
SECONDS_BEFORE_REST = 0.15
LOOSEST_FIT = 0.75  # doublings by which a pattern may shrink before a fitting camera follows it
ROOM_TO_GROW = 0.25


class Covered(NamedTuple):
    """The pixels along the view's top and right that a bar and a card hide."""

    top: int = 0
    right: int = 0


class Camera:
    """`view` is what shows now, and `goal` where it will rest.

    `fitting` keeps the whole pattern in sight, and `locked` keeps a picked object centred.
    """

    def __init__(self, width: int, height: int) -> None:
        self.view = View(width, height).centre_on(0, 0)
        self.covered = Covered()
        self.fitting = False
        self.locked = False
        self._is_animated = False
        self._flight: Flight | None = None
        self._about: Pixel | None = None
        self._fit_middle: Pixel | None = None  # until the view is moved from where a fit put it
        self._zooming = False
        # The sum of the notches, unrounded, so that as many back undo them.
        self._wanted_zoom: float | None = None
        self._seconds_to_rest = 0.0

    @property
    def goal(self) -> View:
        if self._flight:
            return self._flight.end
        if self._zooming and self._wanted_zoom is not None:
            return self.view.zoom_to(self.view.resting_zoom(self._wanted_zoom), self._about)
        return self.view

    @property
    def is_moving(self) -> bool:
        return self._zooming or self._flight is not None

    def advance(self, seconds: float, is_animated: bool) -> None:
        """Call once a frame."""
        self._is_animated = is_animated
        if not is_animated:
            self._arrive()
        elif self._flight:
            self.view = self._flight.advance(seconds)
            self._flight = None if self._flight.is_over else self._flight
        elif self._zooming and self._wanted_zoom is not None:
            self._seconds_to_rest -= seconds
            is_held = self._seconds_to_rest > 0
            left = (self._wanted_zoom if is_held else self.goal.zoom) - self.view.zoom
            if abs(left) < CLOSE_ENOUGH and not is_held:
                self._arrive()
            else:
                share = 1 - math.exp(-seconds / EASING_SECONDS)
                self.view = self.view.zoom_by(left * share, self._about)

    def show(self, view: View) -> None:
        """Be there at once."""
        self._let_go()
        self._go(view, fly=False)

    def fly_to(self, view: View) -> None:
        self._let_go()
        self._go(view, fly=True)

    def resize(self, width: int, height: int) -> None:
        self._arrive()
        self.view, self._fit_middle = self.view.resize(width, height), None

    def pan(self, right: int, down: int) -> None:
        if right or down:
            self._let_go()
            self._stop_flying()
            self.view = self.view.pan(right, down)

    def carry(self, dx: Fraction, dy: Fraction) -> None:
        """Move along with the pattern by so many cells, whatever else is under way."""
        self.view = self.view.shift(dx, dy)
        if self._flight:
            self._flight.end = self._flight.end.shift(dx, dy)

    def zoom(self, notches: float, about: Pixel | None = None) -> None:
        """With no pixel to zoom about, what was last fitted stays where it is."""
        self._stop_flying()
        wanted = self.view.zoom if self._wanted_zoom is None else self._wanted_zoom
        wanted += notches / NOTCHES_PER_DOUBLING
        self._wanted_zoom = min(max(wanted, self.view.min_zoom), MAX_ZOOM)
        self._about = None if self.locked else about or self._fit_middle
        self._seconds_to_rest = SECONDS_BEFORE_REST if notches % 1 else 0
        self._zooming, self.fitting = True, False
        if not self._is_animated:
            self._arrive()

    def centre_on(self, x: float, y: float, fly: bool = True) -> None:
        """Without `fly`, a zoom that is under way goes on, so this can follow something."""
        self._let_go()
        if fly:
            self._go(self.goal.centre_on(x, y), fly=True)
        else:
            self._hold_on(x, y)

    def fit_rect(self, rect: life.Rect, closest: float = CLOSEST_FIT_ZOOM) -> None:
        self._let_go()
        self._go_to_rect(rect, closest, fly=True)

    def _go_to_rect(self, rect: life.Rect, closest: float, fly: bool) -> None:
        view = self._view_of(rect, closest)
        self._go(view, fly)
        if view != view.fit(rect, closest):
            left, top, width, height = view.pixel_rect(rect)
            self._fit_middle = left + width // 2, top + height // 2

    def _view_of(self, rect: life.Rect, closest: float = CLOSEST_FIT_ZOOM) -> View:
        """In the middle of the view, or if it would be covered there, of what is left."""
        whole = self.view.fit(rect, closest)
        left, top, width, _ = whole.pixel_rect(rect)
        above = self.covered.top * (top < self.covered.top)
        beside = self.covered.right * (left + width > whole.width - self.covered.right)
        clear = whole.resize(whole.width - beside, whole.height - above).fit(rect, closest)
        return clear.part(0, -above, whole.width, whole.height)

    def shows_all_of(self, rect: life.Rect, covered: Covered) -> bool:
        view = self.goal
        left, top, width, height = view.pixel_rect(rect)
        fits_across = 0 <= left <= view.width - covered.right - width
        return fits_across and covered.top <= top <= view.height - height

    def fit(self, pattern: life.Pattern, fly: bool = True, rect: life.Rect | None = None) -> None:
        """Show all of the pattern, or the `rect` that stands for it."""
        self._take_shape(pattern)
        rect = rect or pattern.bounds or (pattern.rule.grid.rect if pattern.rule.grid else None)
        self.locked = False
        if rect:
            self._go_to_rect(rect, CLOSEST_FIT_ZOOM, fly)
        else:
            self._go(self.view.zoom_to(EMPTY_ZOOM).centre_on(0, 0), fly)

    def toggle_fitting(self, pattern: life.Pattern) -> None:
        self.fitting = not self.fitting
        if self.fitting:
            self.fit(pattern)

    def toggle_lock(self) -> None:
        self.locked, self.fitting = not self.locked, False

    def follow(self, pattern: life.Pattern, picked: life.PickedObject | None) -> None:
        self._take_shape(pattern)
        if self.locked and picked:
            x, y = picked.centre_at(pattern.generation)
            self._hold_on(x - 0.5, y - 0.5)
        elif self.fitting and pattern.bounds and not self._flight:
            self._keep_fitting(pattern.bounds)

    def _keep_fitting(self, rect: life.Rect) -> None:
        """A view that is good enough stays, or an oscillator would shake it."""
        view, best = self.view, self._view_of(rect)
        left, top, width, height = view.pixel_rect(rect)
        if not self.shows_all_of(rect, self.covered) or best.zoom > view.zoom + LOOSEST_FIT:
            roomy = self._view_of(rect, best.resting_zoom(best.zoom - ROOM_TO_GROW, math.floor))
            # A flight could not keep up with a pattern that leaps.
            is_near = max(abs(left), abs(top), width, height) < 2 * max(view.width, view.height)
            self._go(roomy if roomy.zoom > best.zoom - LOOSEST_FIT else best, fly=is_near)

    def _take_shape(self, pattern: life.Pattern) -> None:
        if self.view.hexagonal != pattern.rule.is_hexagonal:
            self._arrive()
            self.view = self.view.with_hexagons(pattern.rule.is_hexagonal).rested()

    def _hold_on(self, x: float, y: float) -> None:
        self._stop_flying()
        self.view, self._about = self.view.centre_on(x, y), None

    def _let_go(self) -> None:
        self.fitting = self.locked = False
        self._fit_middle = None

    def _go(self, view: View, fly: bool) -> None:
        view = view.resize(self.view.width, self.view.height)
        self._zooming, self._wanted_zoom, self._fit_middle = False, None, None
        if fly and self._is_animated and view != self.view:
            self._flight = Flight(self.view, view)
        else:
            self.view, self._flight = view, None

    def _stop_flying(self) -> None:
        """Where the flight has got to, and then to the nearest zoom at which to rest."""
        if self._flight:
            self._flight, self._about = None, None
            self._zooming, self._wanted_zoom, self._seconds_to_rest = True, self.view.zoom, 0

    def _arrive(self) -> None:
        self.view = self.goal
        self._flight, self._zooming = None, False
