"""From a pattern and a view to a palette picture."""

import math
from dataclasses import replace

import numpy as np

from life_engine import FIELD_SIDE, Pattern, Rect
from life_viewer.field.activity import Activity
from life_viewer.field.palettes import BORDER, GRID, NEWBORN, SEAM
from life_viewer.field.shading import Picture, shade
from life_viewer.field.view import View

SMALLEST_GRID_PIXELS = 8
WIDEST_WORD_BYTES = 8
SEAM_CELL = -FIELD_SIDE // 2


def draw_field(
    pattern: Pattern,
    view: View,
    *,
    grid: bool = False,
    marks: bool = False,
    activity: Activity | None = None,
) -> Picture:
    """A new contiguous array [y, x] of indices into one of `PALETTES`; 0 is empty space.

    `grid` shows only up close. `marks` are the torus's seam and a bounded grid's border.
    """
    view = view.zoom_to(math.floor(view.zoom)) if view.zoom % 1 else view
    view = replace(view, zoom=int(view.zoom))
    picture = activity.colour(pattern, view.squares) if activity else shade(pattern, view.squares)
    if view.square_pixels > 1:
        picture = _enlarge(picture, view, grid and view.square_pixels >= SMALLEST_GRID_PIXELS)
    if marks and pattern.rule.grid:
        _draw_border(picture, view, pattern.rule.grid.rect)
    if marks:
        _draw_seam(picture, view)
    return picture


def _enlarge(cells: Picture, view: View, grid: bool) -> Picture:
    """Each cell as a square of pixels. The grid takes a cell's last row and column."""
    side, (cut_x, cut_y) = view.square_pixels, view.offset
    # Multiplying by 0x0101... copies a byte across a word, several times faster than np.repeat.
    word_bytes = min(side, WIDEST_WORD_BYTES)
    words = cells.astype(f"u{word_bytes}")
    words *= int.from_bytes(b"\1" * word_bytes)
    if side > word_bytes:
        words = words.repeat(side // word_bytes, axis=1)
    rows = words.view(np.uint8)
    if grid:
        rows[:, side - 1 :: side] = GRID
    picture = rows[(np.arange(view.height) + cut_y) // side, cut_x : cut_x + view.width]
    if grid:
        picture[side - 1 - cut_y :: side] = GRID
    return picture


def _draw_seam(picture: Picture, view: View) -> None:
    x, y = view.pixel_of(SEAM_CELL, SEAM_CELL)
    period = view.field_pixels
    _draw_under(picture[:, (x - 1) % period :: period], SEAM)
    _draw_under(picture[(y - 1) % period :: period], SEAM)


def _draw_border(picture: Picture, view: View, rect: Rect) -> None:
    """A line just outside the grid, except along an open side."""
    left, top, width, height = view.pixel_rect(rect)
    rows = slice(None) if rect.height == FIELD_SIDE else _span(top - 1, height + 2)
    columns = slice(None) if rect.width == FIELD_SIDE else _span(left - 1, width + 2)
    for x in (left - 1, left + width) if rect.width < FIELD_SIDE else ():
        _draw_under(picture[rows, _span(x, 1)], BORDER)
    for y in (top - 1, top + height) if rect.height < FIELD_SIDE else ():
        _draw_under(picture[_span(y, 1), columns], BORDER)


def _span(start: int, length: int) -> slice:
    return slice(max(start, 0), max(start + length, 0))


def _draw_under(line: Picture, value: int) -> None:
    """Marks never hide a live cell."""
    line[line < NEWBORN] = value
