"""The lines that mark the torus's seam and a bounded grid's border."""

import math

import numpy as np
from numpy.typing import NDArray

from life_engine import FIELD_SIDE, Rect, Rule
from life_viewer.field.palettes import BORDER, EMPTY, PALETTES, SEAM, packed
from life_viewer.field.view import Position, View

SEAM_CELL = -FIELD_SIDE // 2
FAINT = 60  # how far a pixel's channels may be from the background's, for a line to cover it


def draw_edges(canvas: NDArray[np.uint32], view: View, rule: Rule, theme: str) -> None:
    ground, seam, border = packed([PALETTES[theme][entry] for entry in (EMPTY, SEAM, BORDER)])
    slant = view.pixels_across(0, 1)
    slope = slant[0] / slant[1]

    def draw_under(ys: NDArray[np.int64], xs: NDArray[np.int64], colour: np.uint32) -> None:
        """Lines never hide a live cell."""
        ys, xs = np.broadcast_arrays(ys, xs)
        seen = (xs >= 0) & (xs < view.width) & (ys >= 0) & (ys < view.height)
        ys, xs = ys[seen], xs[seen]
        channels = canvas[ys, xs].view(np.uint8).reshape(-1, 4).astype(int)
        is_faint = abs(channels - np.array([ground]).view(np.uint8)).max(axis=1) <= FAINT
        canvas[ys[is_faint], xs[is_faint]] = colour

    def down(through: Position, span: Position, colour: np.uint32) -> None:
        start = through[0] + (0.5 - through[1]) * slope
        if start >= 0 and start + view.height * slope < view.width:
            ys = _pixels(*span, view.height)
            draw_under(ys, np.floor(start + ys * slope).astype(np.int64), colour)

    def across(y: float, span: Position, colour: np.uint32) -> None:
        if 0 <= y < view.height:
            draw_under(np.array(math.floor(y)), _pixels(*span, view.width), colour)

    if rule.grid:
        # Just outside the grid, except along an open side.
        rect = rule.grid.rect
        (left, top), (right, _), (last, bottom), (first, _) = view.corners(rect)
        gap = 0.5 + view.scale / 3 * view.hexagonal
        ends = (top - gap, bottom + gap) if rect.height < FIELD_SIDE else (0, view.height)
        for x in (left - gap, right + gap) if rect.width < FIELD_SIDE else ():
            down((x, top), ends, border)
        rows = ((top - gap, left, right), (bottom + gap, first, last))
        for y, start, end in rows if rect.height < FIELD_SIDE else ():
            ends = (start - gap, end + gap) if rect.width < FIELD_SIDE else (0, view.width)
            across(y, ends, border)
    x, y = view.corners(Rect(SEAM_CELL, SEAM_CELL, 0, 0))[0]
    width, height = FIELD_SIDE * view.scale, FIELD_SIDE * slant[1]
    repeats = int((view.width + view.height) // height)
    for turn in range(-repeats, repeats + 1):
        down((x + turn * width - 0.5, y), (0, view.height), seam)
        across(y + turn * height - 0.5, (0, view.width), seam)


def _pixels(start: float, end: float, count: int) -> NDArray[np.int64]:
    return np.arange(min(max(math.floor(start), 0), count), min(max(math.floor(end) + 1, 0), count))
