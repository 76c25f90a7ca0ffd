"""From a pattern and a view to a picture in colour."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from life_engine import FIELD_SIDE, Pattern, Rect, Rule, Ruling, Tiling, stretch
from life_viewer.field import palettes
from life_viewer.field.activity import Activity
from life_viewer.field.edges import draw_edges
from life_viewer.field.marks import Ink, Stencil, Values
from life_viewer.field.palettes import ALIVE, NEWBORN, PALETTES, SHADES_PER_HALVING, Colour, packed
from life_viewer.field.shading import Picture, embolden, in_blocks, shade, shade_states
from life_viewer.field.states import state_colours
from life_viewer.field.view import FIRST_ROW, RESTS_PER_DOUBLING, Squares, View

Canvas = NDArray[np.uint32]  # [y, x] of 0xFFRRGGBB

GRID_LINES_FADE_IN = (4, 8)  # pixels a cell
BOLD_LINE_PERIOD = 10
SMALLEST_HEXAGON_PIXELS = 2
FEWEST_THUMBNAIL_CELLS = 7
# With many states, hue tells the state, and strength the log2 of the density.
STRENGTHS = {-12: 0.25, -6: 0.4, -4: 0.75, -1: 1.0}


def paint_field(
    pattern: Pattern,
    view: View,
    theme: str = "dark",
    *,
    grid_lines: bool = False,
    edges: bool = False,
    activity: Activity | None = None,
    marks: Iterable[Stencil | Values] = (),
    inks: Mapping[str, Colour] | None = None,
    boldness: int = 1,
    blends: bool = True,
    dims: bool = True,
    canvas: Canvas | None = None,
) -> Canvas:
    """The picture, in `canvas` if one of the view's size is given.

    `grid_lines` show only up close. `edges` are the torus's seam and a bounded grid's border.
    `inks` are the colours that marks name. Far out, small objects are spread by `boldness` squares.
    A picture that `blends` mixes in finer squares by their `fineness`, which takes twice as long.
    In one that `dims`, many states are fainter where they are sparse.
    """
    if canvas is None:
        canvas = np.empty((view.height, view.width), np.uint32)
    painter = _Painter(canvas, view, (0, 0), theme, grid_lines, boldness, dims)
    scale_log2 = view.squares.scale_log2
    finer = fineness(view) if blends else 0
    if finer < 1:
        painter.paint_pattern(pattern, scale_log2, activity, 1)
    if finer > 0:
        painter.paint_pattern(pattern, scale_log2 - 1, activity, finer)
    if edges:
        draw_edges(canvas, view, pattern.rule, theme)
    for mark in marks:
        if isinstance(mark, Stencil):
            painter.paint_cells(mark, inks or {})
        else:
            painter.paint_values(mark, inks or {})
    return canvas


def fineness(view: View) -> float:
    """Just short of a pixel wide, the next finer squares fade in, so that they never pop.

    That is between two resting zooms, so a picture at rest has squares of one size.
    """
    scale_log2 = view.squares.scale_log2
    share = (view.zoom + scale_log2 - 1) * RESTS_PER_DOUBLING + 1 if scale_log2 else 0
    return 0 if share < 0.1 else 1 if share > 0.9 else share


def paint_thumbnail(pattern: Pattern, width: int, height: int, theme: str) -> Canvas:
    view = View(width, height, hexagonal=pattern.rule.is_hexagonal)
    closest = math.log2(min(width, height) / FEWEST_THUMBNAIL_CELLS)
    view = view.fit(pattern.bounds or Rect(0, 0, 1, 1), closest)
    return paint_field(pattern, view, theme, boldness=0, dims=False)


@cache
def _density_palette(theme: str) -> NDArray[np.uint32]:
    return packed(PALETTES[theme])


def _palette_of(colours: Iterable[Colour], opacity: float) -> NDArray[np.uint32]:
    """For values from 1. 0 is clear."""
    palette, given = np.zeros(256, np.uint32), packed([(0, 0, 0), *colours], opacity)[1:256]
    palette[1 : 1 + len(given)] = given
    return palette


@lru_cache(maxsize=8)
def _shaded_states(rule: Rule, theme: str) -> NDArray[np.uint32]:
    """The colour of each [shade, state]. Trails show in state 0, and newborn cells as they are."""
    colours = np.array(state_colours(rule, theme))
    stops = [ALIVE + SHADES_PER_HALVING * log2 for log2 in STRENGTHS]
    strengths = np.interp(range(256), stops, list(STRENGTHS.values()))[:, None, None]
    palette = np.zeros((256, 256), np.uint32)
    palette[:, : len(colours)] = packed(colours[0] + (colours - colours[0]) * strengths)
    palette[NEWBORN, 1:] = palette[ALIVE, 1:]
    palette[:NEWBORN, 0] = _density_palette(theme)[:NEWBORN]
    return palette


def _faded(palette: NDArray[np.uint32], opacity: float) -> NDArray[np.uint32]:
    if opacity == 1:
        return palette
    channels = palette.view(np.uint8) * np.uint16(opacity * 256) >> 8
    return channels.astype(np.uint8).view(np.uint32)


@dataclass(frozen=True)
class _Painter:
    """Paints the part of a canvas that begins at `corner`, and that `view` is the view of."""

    canvas: Canvas
    view: View
    corner: tuple[int, int]
    theme: str
    grid_lines: bool
    boldness: int
    dims: bool

    def paint_pattern(
        self, pattern: Pattern, scale_log2: int, activity: Activity | None, opacity: float
    ) -> None:
        squares = self.view.squares_at(scale_log2)
        if scale_log2:  # where there is no line to draw on the empty ones
            frames = (pattern, *(activity.frames if activity else ()))
            squares = _trimmed(squares, [frame.bounds for frame in frames], self.view.hexagonal)
        squares = self._with_room(squares)
        densities = _faded(_density_palette(self.theme), opacity)
        if pattern.rule.states == 2:
            picture = activity.colour(pattern, squares) if activity else shade(pattern, squares)
            self._embolden(squares, NEWBORN, picture)
            self._lay(picture, densities, squares)
            return
        states, palette = shade_states(pattern, squares), _shaded_states(pattern.rule, self.theme)
        if (self.dims and scale_log2 > 1) or activity:  # a square of four cells is never sparse
            shades = activity.colour(pattern, squares) if activity else shade(pattern, squares)
            self._embolden(squares, 1, states, shades)
            self._lay(states, _faded(palette, opacity), squares, shades)
        else:
            self._embolden(squares, 1, states)
            self._lay(states, _faded(palette[ALIVE], opacity), squares)

    def paint_cells(self, mark: Stencil, inks: Mapping[str, Colour]) -> None:
        bounds, (dx, dy) = mark.pattern.bounds, mark.offset
        part = bounds and self._within(mark.within or bounds.shift(dx, dy))
        if not part:
            return
        moved = replace(part, view=part.view.shift(-dx, -dy))
        squares = moved._with_room(moved.view.squares_at(self.view.squares.scale_log2))
        if mark.colour is None:
            picture = shade_states(mark.pattern, squares)
            colours = state_colours(mark.pattern.rule, self.theme)[1:]
        else:
            picture = shade_states(mark.pattern.occupied(), squares)
            colours = (_colour(mark.colour, inks),)
        x, y, _, _ = squares.rect.shift(dx, dy)
        for other, is_wanted in ((mark.over, True), (mark.under, False)):
            if other is not None:
                picture *= (other.shade(x, y, *squares[2:]) > 0) == is_wanted
        if mark.within:
            left, top, width, height = mark.within
            picture *= _inside(x - left, squares.width, width, squares.scale_log2)
            picture *= _inside(y - top, squares.height, height, squares.scale_log2)[:, None]
        moved._embolden(squares, 1, picture)
        moved._lay(picture, _palette_of(colours, mark.opacity), squares)

    def paint_values(self, mark: Values, inks: Mapping[str, Colour]) -> None:
        height, width = mark.values.shape
        if part := self._within(Rect(mark.x, mark.y, width, height)):
            squares = part.view.squares_at(self.view.squares.scale_log2)
            palette = _palette_of((_colour(ink, inks) for ink in mark.colours), mark.opacity)
            part._lay(_pooled(mark, squares), palette, squares)

    def _within(self, rect: Rect) -> "_Painter | None":
        """A painter of no more pixels than the rectangle's cells can touch."""
        view, (left, top, width, height) = self.view, self.view.pixel_rect(rect)
        if view.field_pixels < max(width, height) + 2 * max(view.width, view.height):
            return self  # it may show twice
        margin = 2 * self.boldness + 3 + view.square_pixels * view.hexagonal
        right = min(left + width + margin, view.width)
        bottom = min(top + height + margin, view.height)
        left, top = max(left - margin, 0), max(top - margin, 0)
        if left >= right or top >= bottom:
            return None
        part = view.part(left, top, right - left, bottom - top)
        return replace(self, view=part, corner=(left, top))

    def _with_room(self, squares: Squares) -> Squares:
        return in_blocks(squares) if squares.scale_log2 and self.boldness else squares

    def _embolden(self, squares: Squares, least_alive: int, *pictures: Picture) -> None:
        if squares.scale_log2 and self.boldness:
            embolden(pictures[0] >= least_alive, list(pictures), self.boldness)

    def _lay(
        self,
        picture: Picture,
        palette: NDArray[np.uint32],
        squares: Squares,
        shades: Picture | None = None,
    ) -> None:
        view = self.view
        side, pitch = view.pixels_across(1, 0)[0], view.pixels_across(0, 1)[1]
        size = 1 << squares.scale_log2
        is_pointed = view.hexagonal and view.scale >= SMALLEST_HEXAGON_PIXELS
        left, top = view.corner_of(squares)
        tiling = Tiling(left, top, side * size, pitch * size, view.hexagonal, is_pointed)
        ruling = self._ruling(squares, is_ground=bool(palette.flat[0]))
        area = (*self.corner, view.width, view.height)
        stretch(picture, palette, tiling, self.canvas, area, ruling, shades)

    def _ruling(self, squares: Squares, is_ground: bool) -> Ruling | None:
        """Over the ground, the lines are gaps through which its own show."""
        strength = float(np.interp(self.view.scale, GRID_LINES_FADE_IN, (0, 1)))
        if not (self.grid_lines and strength):
            return None
        if not is_ground:
            return Ruling(strength)
        thin, bold = _density_palette(self.theme)[[palettes.GRID_LINE, palettes.BOLD_LINE]].tolist()
        if self.view.hexagonal:
            return Ruling(strength, bold)
        # The tenth lines fall out of step at the seam, and follow the side that the middle is on.
        x, y = self.view.centre
        left, top, _, _ = squares.rect
        first = (x - left) % FIELD_SIDE - x, (y - top) % FIELD_SIDE - y
        return Ruling(strength, thin, bold, BOLD_LINE_PERIOD, *first)


def _colour(ink: Ink, inks: Mapping[str, Colour]) -> Colour:
    return inks[ink] if isinstance(ink, str) else ink


def _trimmed(squares: Squares, rects: list[Rect | None], keeps_left: bool) -> Squares:
    """Without the empty squares round the rectangles. Slanted rows must begin left of the view."""
    scale_log2, period = squares.scale_log2, FIELD_SIDE >> squares.scale_log2

    def trim(first: int, count: int, spans: list[tuple[int, int]]) -> tuple[int, int]:
        low, high = count, 0
        for start, cells in spans:
            length = (cells >> scale_log2) + 2
            leftmost = ((start >> scale_log2) - first + length) % period - length
            for begin in range(leftmost, count, period):  # each repeat round the torus
                low, high = min(low, max(begin, 0)), max(high, min(begin + length, count))
        return (first + low, high - low) if low < high else (first, 1)

    found = [rect for rect in rects if rect]
    column, width = trim(squares.column, squares.width, [(r.x, r.width) for r in found])
    row, height = trim(squares.row, squares.height, [(r.y - FIRST_ROW, r.height) for r in found])
    if keeps_left:
        column, width = squares.column, column + width - squares.column
    return Squares(column, row, width, height, scale_log2)


def _inside(start: int, count: int, length: int, scale_log2: int) -> NDArray[np.bool_]:
    """Which of a line of squares, from the cell `start`, begin among the first `length` cells."""
    return (start + (np.arange(count) << scale_log2)) % FIELD_SIDE < length


def _pooled(mark: Values, squares: Squares) -> Picture:
    """The greatest value in each square."""
    values, places, period = mark.values, [], FIELD_SIDE >> squares.scale_log2
    spans = ((mark.y - FIRST_ROW, squares.row, squares.height), (mark.x, *squares[:3:2]))
    for axis, (first_cell, first_square, count) in enumerate(spans):
        cells = first_cell + np.arange(values.shape[axis])
        homes = ((cells >> squares.scale_log2) - first_square) % period
        seen = np.flatnonzero(homes < count)
        starts = np.flatnonzero(np.diff(homes[seen], prepend=-1))
        values = values.take(seen, axis)
        if len(starts) < len(seen):
            values = np.maximum.reduceat(values, starts, axis)
        places.append(homes[seen][starts])
    picture = np.zeros((squares.height, squares.width), np.uint8)
    picture[np.ix_(*places)] = values
    return picture
