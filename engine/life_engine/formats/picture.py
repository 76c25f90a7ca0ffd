"""PNG pictures: a pixel or a square of them for each cell, the commoner shade being dead."""

import operator
from collections.abc import Callable, Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.formats.draft import Draft
from life_engine.formats.lattice import Edges, find_lattice
from life_engine.formats.stretches import build, runs_of_array
from life_engine.progress import portion, report

_STRIP_PIXELS = 1 << 18
# Transparent pixels have shade 0, and opaque ones this plus a 16-bit brightness.
_BLACK = 1 << 16
_BRIGHTNESS = (77, 150, 29)

# Bands of whole rows from the top down, each with its first row's number.
_Strips = Iterator[tuple[int, NDArray[np.bool_]]]


def read(stream: IO[bytes], draft: Draft) -> None:
    from PIL.PngImagePlugin import PngImageFile

    try:
        image = PngImageFile(stream)
        pixel_bytes = 1 if image.mode in ("1", "L", "P") else 4
        draft.allowance.spend(image.width * image.height * pixel_bytes)
        image.load()
    except PatternError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise PatternError(f"a damaged PNG picture: {error}") from None

    def strips() -> Iterator[tuple[int, NDArray[np.int32]]]:
        rows = max(1, _STRIP_PIXELS // image.width)
        for top in range(0, image.height, rows):
            report(top / image.height)
            strip = image.crop((0, top, image.width, min(top + rows, image.height)))
            if strip.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
                yield top, np.asarray(strip, np.int32) + _BLACK
                continue
            *colours, alpha = (np.asarray(band, np.int32) for band in strip.convert("RGBA").split())
            brightness = sum(map(operator.mul, colours, _BRIGHTNESS))
            yield top, (brightness + _BLACK) * (alpha >= 128)

    counts = np.zeros(2 * _BLACK, np.int64)
    with portion(0, 0.3):
        for _, shades in strips():
            counts += np.bincount(shades.ravel(), minlength=len(counts))
    used = np.flatnonzero(counts)
    # Round a picture that has two shades of its own, transparency is only a margin.
    has_margin = used[0] == 0 and len(used) > 2 and counts[0] < counts[1:].sum()
    middle = (used[int(has_margin)] + used[-1]) // 2
    light_is_alive = counts[middle + 1 :].sum() <= counts[: middle + 1].sum()
    if len(used) > 2:
        draft.notices.append(f"The picture's {len(used)} shades were split into light and dark.")

    def live_pixels() -> _Strips:
        for top, shades in strips():
            yield top, ((shades > middle) == light_is_alive) & (shades >= has_margin)

    with portion(0.3, 0.6):
        cells = _cells(live_pixels, image.width, image.height, draft)
    with portion(0.6, 1):
        build((runs_of_array(alive, top) for top, alive in cells), 0, 0, draft)


def _cells(pixels: Callable[[], _Strips], width: int, height: int, draft: Draft) -> _Strips:
    """The cells of a picture that may have been enlarged."""
    columns, rows = (Edges(*np.zeros((2, side + 1), np.bool_)) for side in (width, height))
    above = np.zeros((1, width), np.int8)
    has_fine_detail = False
    for top, alive in pixels():
        across = np.diff(alive.view(np.int8), axis=1, prepend=np.int8(0), append=np.int8(0))
        down = np.diff(alive.view(np.int8), axis=0, prepend=above)
        above = alive[-1:].view(np.int8)
        for sign, column_edges, row_edges in zip((1, -1), columns, rows, strict=True):
            column_edges |= (across == sign).any(axis=0)
            row_edges[top : top + len(alive)] = (down == sign).any(axis=1)
        has_fine_detail |= bool(((across[:, :-1] == 1) & (across[:, 1:] == -1)).any())
    rows.ends[-1] = above.any()

    def sampled(pitch: int, x: int, y: int) -> _Strips:
        for top, alive in pixels():
            skipped = (y - top) % pitch
            yield (top + skipped) // pitch, alive[skipped::pitch, x::pitch]

    lattice = find_lattice(columns, rows)
    if lattice:
        with portion(1, 1):
            has_neighbours = any(map(_has_neighbours, (alive for _, alive in sampled(*lattice))))
        # Squares that all stand alone are blocks, not cells that would die at once.
        pitch = lattice.pitch if has_neighbours or lattice.pitch % 2 else lattice.pitch // 2
        if pitch > 1:
            draft.tell(f"The picture was read as {pitch} by {pitch} pixels to a cell.")
            first = (lattice.x, lattice.y)
            if pitch < lattice.pitch:
                first = (lattice.x + pitch // 2) % pitch, (lattice.y + pitch // 2) % pitch
            return sampled(pitch, *first)
    elif columns.starts.any() and not has_fine_detail:
        draft.tell("The picture looks enlarged, but unevenly, so each pixel was read as a cell.")
    return pixels()


def _has_neighbours(alive: NDArray[np.bool_]) -> bool:
    north, south = alive[:-1], alive[1:]
    pairs = [(alive[:, :-1], alive[:, 1:]), (north, south)]
    pairs += [(north[:, :-1], south[:, 1:]), (north[:, 1:], south[:, :-1])]
    return any((one & other).any() for one, other in pairs)
