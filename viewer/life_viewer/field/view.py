"""Which part of the torus a picture shows, in exact integers."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from life_engine import FIELD_SIDE, Rect, wrap

MIN_ZOOM = -27
MAX_ZOOM = 6
CLOSEST_FIT_ZOOM = 5
FIT_SHARE = 0.94
# A fit that would use less of the view gives up its margin, or else goes by quarters of a pixel.
LEAST_FIT_SHARE, TIGHT_FIT_SHARE = 0.82, 0.99
# Below two pixels a cell, the view rests on this many zooms to each doubling.
RESTS_PER_DOUBLING = 4

# Rows of hexagons lie this many cell widths apart: within 1% of regular, and exact in points.
HEXAGON_PITCH = Fraction(7, 8)
_GRAIN = 4 * HEXAGON_PITCH.numerator

# Places are counted in points, so small that a pixel is a whole number of them at any zoom. Rows of
# points count from the cell row y = 1, where the squares of `Pattern.shade` start.
POINTS_PER_CELL = math.lcm(*range(1, (1 << MAX_ZOOM) + 1)) * _GRAIN
FIELD_POINTS = FIELD_SIDE * POINTS_PER_CELL
FIRST_ROW = 1
_FIRST_RECORDS_POINTS = 64  # to a cell, in records that do not say

Pixel = tuple[int, int]
Position = tuple[float, float]


class Squares(NamedTuple):
    """A block of the squares that `Pattern.shade` measures, each 2**scale_log2 cells wide."""

    column: int
    row: int
    width: int
    height: int
    scale_log2: int

    @property
    def rect(self) -> Rect:
        """The cells that they cover."""
        x, y, width, height = (side << self.scale_log2 for side in self[:4])
        return Rect(wrap(x), wrap(y + FIRST_ROW), min(width, FIELD_SIDE), min(height, FIELD_SIDE))


@dataclass(frozen=True)
class View:
    """A picture of `width` by `height` pixels, at 2**zoom pixels a cell.

    `left` and `top` are a place in its first pixel, in points. They are not rounded to the zoom, so
    zooming out and back in returns to the very same place. In a `hexagonal` view each row lies half
    a cell left of the one above, so a rectangle of cells shows as a parallelogram.
    """

    width: int
    height: int
    zoom: float = 3
    left: int = 0
    top: int = -FIRST_ROW * POINTS_PER_CELL
    hexagonal: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "left", self.left % FIELD_POINTS)
        object.__setattr__(self, "top", self.top % FIELD_POINTS)

    def as_record(self) -> dict[str, Any]:
        return asdict(self) | {"points_per_cell": POINTS_PER_CELL}

    @classmethod
    def from_record(cls, record: Any) -> "View | None":
        """What `as_record` stored, or None if that is damaged."""
        if not isinstance(record, dict):
            return None
        zoom, points = record.get("zoom"), record.get("points_per_cell", _FIRST_RECORDS_POINTS)
        whole: list[Any] = [*map(record.get, ("width", "height", "left", "top")), points]
        if not all(type(number) is int for number in whole) or min(*whole[:2], points) < 1:
            return None
        if not (isinstance(zoom, int | float) and MIN_ZOOM <= zoom <= MAX_ZOOM):
            return None
        left, top = (place * POINTS_PER_CELL // points for place in whole[2:4])
        return cls(whole[0], whole[1], zoom, left, top, record.get("hexagonal") is True)

    @cached_property
    def scale(self) -> float:
        """Pixels to a cell: exactly a whole number, where the zoom means one."""
        scale = 2.0**self.zoom
        return float(round(scale)) if math.isclose(scale, round(scale)) else scale

    @property
    def is_crisp(self) -> bool:
        """Whether the edges of squares lie between pixels."""
        return self.scale.is_integer() or self.zoom % 1 == 0

    @property
    def min_zoom(self) -> int:
        """The zoom at which the whole torus first fits."""
        return max(min(self.width, self.height).bit_length() - FIELD_SIDE.bit_length(), MIN_ZOOM)

    @property
    def zoom_text(self) -> str:
        """Pixels to cells, as in 8:1, 1:2.8, 1:64 or 1:2^20."""
        if self.zoom < -10:
            return f"1:2^{round(-self.zoom, 1):g}"
        ratio = 2.0 ** abs(self.zoom)
        text = f"{round(ratio, 1 if ratio < 10 else 0):g}"
        return f"{text}:1" if self.zoom >= 0 else f"1:{text}"

    @property
    def middle(self) -> Pixel:
        return self.width // 2, self.height // 2

    @property
    def centre(self) -> tuple[int, int]:
        """The cell in the middle."""
        return self.cell_at(*self.middle)

    @property
    def field_pixels(self) -> int:
        """The side of the torus. A picture larger than this shows it more than once."""
        return FIELD_POINTS // self._unit

    @property
    def square_pixels(self) -> int:
        """The side of a cell in whole pixels, and at least one."""
        return max(int(self.scale), 1)

    @property
    def squares(self) -> Squares:
        """The squares that show, wholly or in part: cells up close, or else a pixel or two wide."""
        return self.squares_at(max(math.ceil(-self.zoom), 0))

    def squares_at(self, scale_log2: int) -> Squares:
        (left, top), (across, down) = self._corner, self._points(self.width, self.height)
        side, margin = POINTS_PER_CELL << scale_log2, int(self.hexagonal)
        column, row = left // side - margin, top // side - margin
        right, bottom = -(-(left + across) // side) + margin, -(-(top + down) // side) + margin
        return Squares(column, row, right - column, bottom - row, scale_log2)

    def corner_of(self, squares: Squares) -> Position:
        """Where in the picture some of this view's squares begin."""
        side, (left, top) = POINTS_PER_CELL << squares.scale_log2, self._corner
        return self._pixels(squares.column * side - left, squares.row * side - top)

    def cell_at(self, pixel_x: int, pixel_y: int) -> tuple[int, int]:
        """The cell under a pixel; when zoomed out, one of them."""
        if self.hexagonal and self.zoom >= 0:
            (left, top), (x, y) = self._corner, self._points(2 * pixel_x + 1, 2 * pixel_y + 1)
            column, row = _hexagon_at(left + x // 2, top + y // 2)
        else:
            x, y = self._points(pixel_x, pixel_y)
            column, row = (self.left + x) // POINTS_PER_CELL, (self.top + y) // POINTS_PER_CELL
        return wrap(column), wrap(row + FIRST_ROW)

    def place_at(self, pixel_x: int, pixel_y: int) -> Position:
        """Like `cell_at`, with fractions: whole numbers are the middles of cells."""
        view, half = self.pan(pixel_x, pixel_y), FIELD_POINTS // 2
        x, y = view.left, view.top + FIRST_ROW * POINTS_PER_CELL
        x, y = (x + half) % FIELD_POINTS - half, (y + half) % FIELD_POINTS - half
        return x / POINTS_PER_CELL - 0.5, y / POINTS_PER_CELL - 0.5

    def position_of(self, x: float, y: float) -> Position:
        """Where a place lies in the picture, or outside it, in the repeat nearest the middle.

        Whole numbers are the middles of cells, so a cell's corner is (x - 0.5, y - 0.5).
        """
        return self._pixels(*self._from_corner(_to_points(x), _to_points(y - FIRST_ROW)))

    def cells_across(self, right: int, down: int) -> tuple[int, int]:
        """The way in cells, to the nearest, that so many pixels stand for."""
        (x, y), half = self._points(right, down), POINTS_PER_CELL // 2
        return (x + half) // POINTS_PER_CELL, (y + half) // POINTS_PER_CELL

    def pixels_across(self, dx: float, dy: float) -> Position:
        """The way in pixels that so many cells stand for."""
        if self.hexagonal:
            dx, dy = dx - dy / 2, dy * float(HEXAGON_PITCH)
        return dx * self.scale, dy * self.scale

    def pixel_of(self, x: int, y: int) -> Pixel:
        """A pixel of a cell: a square's top left, or a hexagon's middle. It may lie outside."""
        if self.hexagonal:
            left, top = self.position_of(x, y)
            return math.floor(left), math.floor(top)
        return self.pixel_rect(Rect(x, y, 1, 1))[:2]

    def corners(self, rect: Rect) -> list[Position]:
        """A rectangle's corners in the picture, clockwise from its first cell's."""
        x, y = self._rect_from_corner(rect)
        right, bottom = x + rect.width * POINTS_PER_CELL, y + rect.height * POINTS_PER_CELL
        return [self._pixels(*at) for at in ((x, y), (right, y), (right, bottom), (x, bottom))]

    def pixel_rect(self, rect: Rect) -> tuple[int, int, int, int]:
        """The pixels (left, top, width, height) that show a rectangle, not clipped to the picture.

        Of the rectangle's repeats round the torus, this is the nearest to the middle.
        """
        (_, top), (right, _), _, (left, bottom) = self.corners(rect)
        if self.zoom >= 0:  # the pixels whose middles lie inside
            x, y, right, bottom = (math.ceil(edge - 0.5) for edge in (left, top, right, bottom))
            return x, y, right - x, bottom - y
        x, y = math.floor(left), math.floor(top)
        return x, y, math.ceil(right) - x, math.ceil(bottom) - y

    def pan(self, right: int, down: int) -> "View":
        """Moved by this many pixels; the cells appear to move the other way."""
        x, y = self._points(right, down)
        return replace(self, left=self.left + x, top=self.top + y)

    def shift(self, dx: float | Fraction, dy: float | Fraction) -> "View":
        """Moved by this many cells."""
        x, y = (round(Fraction(way) * POINTS_PER_CELL) for way in (dx, dy))
        return replace(self, left=self.left + x, top=self.top + y)

    def part(self, left: int, top: int, width: int, height: int) -> "View":
        """The view of some of the picture's pixels."""
        return replace(self.pan(left, top), width=width, height=height)

    def way_to(self, other: "View") -> Position:
        """The shortest way in cells from this view's middle to another's."""
        start, end, half = self.pan(*self.middle), other.pan(*other.middle), FIELD_POINTS // 2
        x = (end.left - start.left + half) % FIELD_POINTS - half
        y = (end.top - start.top + half) % FIELD_POINTS - half
        return x / POINTS_PER_CELL, y / POINTS_PER_CELL

    def zoom_to(self, zoom: float, about: Pixel | None = None) -> "View":
        """At this zoom, within limits. The pixel `about`, or the middle, keeps its place."""
        x, y = about or self.middle
        return replace(self.pan(x, y), zoom=min(max(zoom, self.min_zoom), MAX_ZOOM)).pan(-x, -y)

    def zoom_by(self, doublings: float, about: Pixel | None = None) -> "View":
        return self.zoom_to(self.zoom + doublings, about)

    def resting_zoom(self, zoom: float, rounding: Callable[[float], int] = round) -> float:
        """A zoom near this one at which to stop: up close, one that makes all cells alike."""
        zoom = min(max(zoom, self.min_zoom), MAX_ZOOM)
        if zoom < 1:
            return rounding(round(zoom * RESTS_PER_DOUBLING, 9)) / RESTS_PER_DOUBLING
        # Every other row of hexagons is half a cell along.
        pixels = 2 if self.hexagonal and zoom >= 3 else 1
        return math.log2(pixels * rounding(round(2**zoom / pixels, 9)))

    def rested(self) -> "View":
        return self.zoom_to(self.resting_zoom(self.zoom))

    def resize(self, width: int, height: int) -> "View":
        """Another size, with the same middle."""
        resized = replace(self.pan(*self.middle), width=width, height=height)
        return resized.pan(-(width // 2), -(height // 2))

    def with_hexagons(self, hexagonal: bool) -> "View":
        """With cells of either shape, and the same middle."""
        x, y = self.middle
        return replace(self.pan(x, y), hexagonal=hexagonal).pan(-x, -y)

    def centre_on(self, x: float, y: float) -> "View":
        middle_x, middle_y = self.middle
        centred = replace(self, left=_to_points(x), top=_to_points(y - FIRST_ROW))
        return centred.pan(-middle_x, -middle_y)

    def fit(self, rect: Rect, closest: float = CLOSEST_FIT_ZOOM, crisp: bool = False) -> "View":
        """Centred on the rectangle, as close as shows all of it with a little room.

        A `crisp` fit may fill less, but no pixel lies across two squares.
        """
        width, height = replace(self, zoom=0).pixel_rect(rect)[2:]
        full = min(self.width / max(width, 1), self.height / max(height, 1))
        usual, tight, least = (
            min(math.log2(full * share), closest)
            for share in (FIT_SHARE, TIGHT_FIT_SHARE, LEAST_FIT_SHARE)
        )
        zoom = self.resting_zoom(usual, math.floor)
        if zoom < least:
            zoom = self.resting_zoom(tight, math.floor)
        if 1 <= zoom < least and not crisp:
            zoom = max(zoom, math.log2(math.floor(round(4 * 2**usual, 9)) / 4))
        if crisp and not replace(self, zoom=zoom).is_crisp:
            zoom = math.floor(zoom)
        x, y = rect.x + (rect.width - 1) / 2, rect.y + (rect.height - 1) / 2
        return replace(self, zoom=zoom).centre_on(x, y)

    @cached_property
    def _unit(self) -> int:
        """The width of a pixel in points."""
        numerator, denominator = self.scale.as_integer_ratio()
        return POINTS_PER_CELL // _GRAIN * denominator // numerator * _GRAIN

    @cached_property
    def _corner(self) -> tuple[int, int]:
        """The picture's corner in points. Where it can be crisp, it is moved so that it is."""
        (x, y), unit = self._points(1, 1), self._unit
        left, top = self.left - x // 2, self.top - y // 2
        if not self.is_crisp:
            return left, top
        if not self.hexagonal:
            return self.left // unit * unit, self.top // unit * unit
        slant = top // 2 - POINTS_PER_CELL // 4
        return (left - slant + unit // 2) // unit * unit + slant, top

    def _points(self, right: int, down: int) -> tuple[int, int]:
        x, y = right * self._unit, down * self._unit
        if not self.hexagonal:
            return x, y
        y = y * HEXAGON_PITCH.denominator // HEXAGON_PITCH.numerator
        return x + y // 2, y

    def _pixels(self, x: int, y: int) -> Position:
        if self.hexagonal:
            x, y = x - y // 2, y * HEXAGON_PITCH.numerator // HEXAGON_PITCH.denominator
        return x / self._unit, y / self._unit

    def _from_corner(self, x: int, y: int) -> tuple[int, int]:
        """The way in points to that repeat of a place which is nearest to the middle."""
        (left, top), (middle_x, middle_y) = self._corner, self._points(*self.middle)
        half = FIELD_POINTS // 2
        return (
            (x - left - middle_x + half) % FIELD_POINTS - half + middle_x,
            (y - top - middle_y + half) % FIELD_POINTS - half + middle_y,
        )

    def _rect_from_corner(self, rect: Rect) -> tuple[int, int]:
        across, down = rect.width * POINTS_PER_CELL // 2, rect.height * POINTS_PER_CELL // 2
        left, top = rect.x * POINTS_PER_CELL, (rect.y - FIRST_ROW) * POINTS_PER_CELL
        x, y = self._from_corner(left + across, top + down)
        return x - across, y - down


def _to_points(cells: float) -> int:
    numerator, denominator = cells.as_integer_ratio()
    return numerator * POINTS_PER_CELL // denominator + POINTS_PER_CELL // 2


def _hexagon_at(x: int, y: int) -> tuple[int, int]:
    """The column and row at a place. The edge between two rows zigzags by a third of a row."""
    cell = POINTS_PER_CELL

    def along(row: int) -> int:
        return x - (y - row * cell - cell // 2) // 2

    lower = (y + cell // 2) // cell
    off_middle = abs(2 * (along(lower - 1) % cell) - cell)
    row = lower - (6 * (y - lower * cell) < cell - 2 * off_middle)
    return along(row) // cell, row
