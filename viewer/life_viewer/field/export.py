"""The view as a PNG picture or an animated GIF."""

import operator
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import BinaryIO

from life_engine import Pattern, PatternError, Rect, portion, replacing, report
from life_viewer.field.activity import Activity
from life_viewer.field.gif import MOST_COLOURS, ColourTable, write_gif
from life_viewer.field.painting import Canvas, paint_field
from life_viewer.field.view import View

LONGEST_SIDE_PIXELS = 16_384
MOST_FRAMES = 100_000
# Where pixels mix cells, more levels than this leaves would be noise that does not compress.
BLENDED_TOLERANCE = 16


def check_export(path: Path, view: View, frames: int) -> None:
    """Raise `PatternError` if `export_image` would refuse, before any long work is done."""
    if path.suffix.lower() not in (".png", ".gif"):
        raise PatternError(f"{path}: the name of a picture must end in .png or .gif")
    if path.suffix.lower() == ".png" and frames > 1:
        raise PatternError(f"{path}: a PNG holds one frame; end the name in .gif to animate")
    if not 1 <= frames <= MOST_FRAMES:
        raise PatternError(f"an animation has 1 to {MOST_FRAMES:,} frames")
    if not all(1 <= side <= LONGEST_SIDE_PIXELS for side in (view.width, view.height)):
        raise PatternError(f"each side of a picture is 1 to {LONGEST_SIDE_PIXELS:,} pixels")


def export_image(
    pattern: Pattern,
    view: View,
    path: Path,
    *,
    frames: int = 1,
    step: int = 1,
    theme: str = "dark",
    grid_lines: bool = True,
    activity: bool = False,
) -> None:
    """Write a .png, or a looping .gif with `step` generations between frames, all or nothing."""
    check_export(path, view, frames)
    view = view.with_hexagons(pattern.rule.is_hexagonal)
    trails = Activity() if activity else None
    pictures = (
        paint_field(frame, view, theme, grid_lines=grid_lines, edges=True, activity=trails)
        for frame in _frames(pattern, frames, step)
    )
    try:
        with replacing(path) as file:
            if path.suffix.lower() == ".gif":
                write_gif(file, pictures, tolerance=0 if view.is_crisp else BLENDED_TOLERANCE)
            else:
                _write_png(file, next(pictures))
    except OSError as error:
        raise PatternError(f"{path}: {error.strerror or error}") from error


def animation_bounds(pattern: Pattern, frames: int, step: int) -> Rect:
    """A rectangle that holds every frame's cells, or the origin if there are none."""
    return reduce(operator.or_, _frames(pattern, frames, step)).bounds or Rect(0, 0, 1, 1)


def _frames(pattern: Pattern, count: int, step: int) -> Iterator[Pattern]:
    yield pattern
    for done in range(1, count):
        report(done / count)
        with portion(done / count, (done + 1) / count):
            pattern = pattern.advance(step)
        yield pattern


def _write_png(file: BinaryIO, canvas: Canvas) -> None:
    from PIL import Image

    image = Image.frombuffer("RGB", canvas.shape[::-1], canvas, "raw", "BGRX", 0, 1)
    if image.getcolors(MOST_COLOURS):  # then a byte a pixel is exact, quicker and smaller
        table = ColourTable(tolerance=0)
        image = table.image(table.indices(canvas))
    image.save(file, "PNG")
