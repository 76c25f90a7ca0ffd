"""How much room the desktop has for a window, in the points that windows are measured in."""

from dataclasses import dataclass

from life_viewer.ui.kit.look import Point

# X11 does not say how dense a screen is; with this many rows it is taken to be of double density.
DENSE_ROWS = 2000
# The points to leave above a window and below it, for its title and the system's own bars.
_BARS = {"windows": (32, 48), "cocoa": (66, 0), "x11": (64, 0), "wayland": (64, 0)}


@dataclass(frozen=True)
class Desktop:
    """`reported` is SDL's size for it: in pixels on Windows, and in points elsewhere."""

    driver: str
    reported: Point
    pixel_ratio: float

    @property
    def zoom(self) -> int:
        """How much to enlarge the interface where the system does not."""
        says_density = self.driver in ("windows", "cocoa") or self.pixel_ratio != 1
        return 2 if not says_density and self.reported[1] >= DENSE_ROWS else 1

    @property
    def _bars(self) -> Point:
        return _BARS.get(self.driver, (0, 0))

    @property
    def _room(self) -> Point:
        ratio = self.pixel_ratio if self.driver == "windows" else 1
        width, height = (int(side / ratio) for side in self.reported)
        return width, height - sum(self._bars)

    def fitted(self, size: Point) -> Point:
        width, height = map(min, size, self._room)
        return width, height

    def first_size(self, remembered: Point, smallest: Point) -> Point:
        width, height = map(max, (side * self.zoom for side in remembered), smallest)
        return self.fitted((width, height))

    def corner_for(self, size: Point) -> Point:
        """Where a window of this size lies in the middle of the room."""
        width, height = self._room
        return (width - size[0]) // 2, self._bars[0] + (height - size[1]) // 2
