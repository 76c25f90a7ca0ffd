"""Which part of the torus a picture shows, in exact integers."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from life_engine import FIELD_SIDE, Rect, wrap

MIN_ZOOM = -27
MAX_ZOOM = 6
CLOSEST_FIT_ZOOM = 5
FIT_SHARE = 0.94

# A point is one pixel at the closest zoom. Rows of points count from the cell row y = 1, where the
# squares of `Pattern.shade` start.
POINTS_PER_CELL = 1 << MAX_ZOOM
FIELD_POINTS = FIELD_SIDE * POINTS_PER_CELL
FIRST_ROW = 1


class Squares(NamedTuple):
    """A block of the squares that `Pattern.shade` measures, each 2**scale_log2 cells wide."""

    column: int
    row: int
    width: int
    height: int
    scale_log2: int


@dataclass(frozen=True)
class View:
    """A picture of `width` by `height` pixels, at 2**zoom pixels a cell.

    `left` and `top` are its corner in points. They are not rounded to the zoom, so zooming out and
    back in returns to the very same place.
    """

    width: int
    height: int
    zoom: int = 3
    left: int = 0
    top: int = -FIRST_ROW * POINTS_PER_CELL

    def __post_init__(self) -> None:
        object.__setattr__(self, "left", self.left % FIELD_POINTS)
        object.__setattr__(self, "top", self.top % FIELD_POINTS)

    @property
    def min_zoom(self) -> int:
        """The zoom at which the whole torus first fits."""
        return max(min(self.width, self.height).bit_length() - FIELD_SIDE.bit_length(), MIN_ZOOM)

    @property
    def zoom_text(self) -> str:
        """Pixels to cells, as in 8:1, 1:64 or 1:2^20."""
        if self.zoom >= 0:
            return f"{1 << self.zoom}:1"
        return f"1:{1 << -self.zoom}" if self.zoom >= -10 else f"1:2^{-self.zoom}"

    @property
    def centre(self) -> tuple[int, int]:
        """The cell in the middle."""
        return self.cell_at(*self._middle)

    @property
    def field_pixels(self) -> int:
        """The side of the torus. A picture larger than this shows it more than once."""
        return FIELD_POINTS // self._points_per_pixel

    @property
    def square_pixels(self) -> int:
        """The side of a square: a cell up close, and one pixel otherwise."""
        return 1 << max(self.zoom, 0)

    @property
    def offset(self) -> tuple[int, int]:
        """How many pixels of the first square lie outside the picture, leftward and upward."""
        left, top = self._corner_pixel
        return left % self.square_pixels, top % self.square_pixels

    @property
    def squares(self) -> Squares:
        """The squares that show, wholly or in part."""
        (left, top), (cut_x, cut_y), side = self._corner_pixel, self.offset, self.square_pixels
        width, height = -(-(self.width + cut_x) // side), -(-(self.height + cut_y) // side)
        return Squares(left // side, top // side, width, height, max(-self.zoom, 0))

    def cell_at(self, pixel_x: int, pixel_y: int) -> tuple[int, int]:
        """The cell under a pixel; when zoomed out, one of them."""
        corner = self.pan(pixel_x, pixel_y)
        return wrap(corner.left // POINTS_PER_CELL), wrap(corner.top // POINTS_PER_CELL + FIRST_ROW)

    def pixel_of(self, x: int, y: int) -> tuple[int, int]:
        """A cell's top-left pixel, which may lie outside the picture."""
        left, top, _, _ = self.pixel_rect(Rect(x, y, 1, 1))
        return left, top

    def pixel_rect(self, rect: Rect) -> tuple[int, int, int, int]:
        """The pixels (left, top, width, height) that show a rectangle, not clipped to the picture.

        Of the rectangle's repeats round the torus, this is the nearest to the middle.
        """
        (corner_x, corner_y), (middle_x, middle_y) = self._corner_pixel, self._middle
        left, width = self._pixel_span(rect.x, rect.width, corner_x + middle_x)
        top, height = self._pixel_span(rect.y - FIRST_ROW, rect.height, corner_y + middle_y)
        return left - corner_x, top - corner_y, width, height

    def pan(self, right: int, down: int) -> "View":
        """Moved by this many pixels; the cells appear to move the other way."""
        unit = self._points_per_pixel
        return replace(self, left=self.left + right * unit, top=self.top + down * unit)

    def zoom_by(self, levels: int, about: tuple[int, int] | None = None) -> "View":
        """Closer or further, within limits. The pixel `about`, or the middle, keeps its cell."""
        x, y = about or self._middle
        zoom = min(max(self.zoom + levels, self.min_zoom), MAX_ZOOM)
        return replace(self.pan(x, y), zoom=zoom).pan(-x, -y)

    def resize(self, width: int, height: int) -> "View":
        """Another size, with the same middle."""
        resized = replace(self.pan(*self._middle), width=width, height=height)
        return resized.pan(-(width // 2), -(height // 2))

    def centre_on(self, x: int, y: int) -> "View":
        return self._centre_on(Rect(x, y, 1, 1))

    def fit(self, rect: Rect) -> "View":
        """Centred on the rectangle, as close as shows all of it with a little room."""
        for zoom in range(CLOSEST_FIT_ZOOM, self.min_zoom - 1, -1):
            view = replace(self, zoom=zoom)._centre_on(rect)
            _, _, width, height = view.pixel_rect(rect)
            if width <= self.width * FIT_SHARE and height <= self.height * FIT_SHARE:
                break
        return view

    @property
    def _points_per_pixel(self) -> int:
        return 1 << (MAX_ZOOM - self.zoom)

    @property
    def _corner_pixel(self) -> tuple[int, int]:
        return self.left // self._points_per_pixel, self.top // self._points_per_pixel

    @property
    def _middle(self) -> tuple[int, int]:
        return self.width // 2, self.height // 2

    def _centre_on(self, rect: Rect) -> "View":
        left = (2 * rect.x + rect.width) * POINTS_PER_CELL // 2
        top = (2 * (rect.y - FIRST_ROW) + rect.height) * POINTS_PER_CELL // 2
        middle_x, middle_y = self._middle
        return replace(self, left=left, top=top).pan(-middle_x, -middle_y)

    def _pixel_span(self, start: int, cells: int, near: int) -> tuple[int, int]:
        """On one axis: the first pixel and the count of pixels, in the repeat nearest a pixel."""
        unit, period = self._points_per_pixel, self.field_pixels
        first = start * POINTS_PER_CELL // unit
        count = -(-(start + cells) * POINTS_PER_CELL // unit) - first
        turns = (near - first - count // 2 + period // 2) // period
        return first + turns * period, count
