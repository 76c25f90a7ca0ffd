"""The way from one view to another, zooming out as far as it takes to keep both in mind."""

import math

from life_viewer.field import View

SHORTEST_SECONDS, LONGEST_SECONDS = 0.25, 1.1
SECONDS_PER_DOUBLING = 0.06


class Flight:
    """The path of van Wijk and Nuij, along which the picture seems to move at an even pace.

    With the distance across and the width of the view upward, it is an arc of a circle, on which
    `_angles` are the ends in hyperbolic measure. Flights of a zoom alone have no arc.
    """

    def __init__(self, start: View, end: View) -> None:
        self.start, self.end = start, end
        self._way = start.way_to(end)
        self._elapsed = 0.0
        self._angles: tuple[float, float] | None = None
        first, last = (max(view.width, view.height) / view.scale / 2 for view in (start, end))
        length, distance = abs(math.log(first / last)), math.hypot(*self._way)
        if distance > min(first, last) / 1000:
            rise = last * last - first * first
            self._angles = (
                -math.asinh((rise + distance * distance) / (2 * first * distance)),
                -math.asinh((rise - distance * distance) / (2 * last * distance)),
            )
            length = self._angles[1] - self._angles[0]
        seconds = SHORTEST_SECONDS + SECONDS_PER_DOUBLING * length / math.log(2)
        self._seconds = min(seconds, LONGEST_SECONDS)

    @property
    def is_over(self) -> bool:
        return self._elapsed >= self._seconds

    def advance(self, seconds: float) -> View:
        self._elapsed += seconds
        if self.is_over:
            return self.end
        share = (1 - math.cos(math.pi * self._elapsed / self._seconds)) / 2
        if self._angles is None:
            zoom, left = self.start.zoom + (self.end.zoom - self.start.zoom) * share, 1 - share
        else:
            first, last = self._angles
            angle = first + (last - first) * share
            zoom = self.start.zoom + math.log2(math.cosh(angle) / math.cosh(first))
            # Of tanh(last) - tanh(angle), in a form that keeps its digits near the end.
            left = math.sinh(last - angle) / math.sinh(last - first)
            left *= math.cosh(first) / math.cosh(angle)
        return self.end.zoom_to(zoom).shift(-left * self._way[0], -left * self._way[1])
