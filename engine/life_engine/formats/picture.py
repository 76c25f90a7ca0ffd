"""PNG pictures: one pixel a cell, the commoner shade being dead."""

import operator
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.formats.allowance import Allowance
from life_engine.formats.document import Document
from life_engine.formats.stretches import build_trees, runs_of_array
from life_engine.progress import portion, report

_STRIP_PIXELS = 1 << 18
# Transparent pixels have shade 0, and opaque ones this plus a 16-bit brightness.
_BLACK = 1 << 16
_BRIGHTNESS = (77, 150, 29)


def read(stream: IO[bytes], allowance: Allowance, document: Document) -> None:
    from PIL.PngImagePlugin import PngImageFile

    try:
        image = PngImageFile(stream)
        allowance.spend(image.width * image.height * (1 if image.mode in ("1", "L", "P") else 4))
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
    with portion(0, 0.4):
        for _, shades in strips():
            counts += np.bincount(shades.ravel(), minlength=len(counts))
    used = np.flatnonzero(counts)
    # Round a picture that has two shades of its own, transparency is only a margin.
    has_margin = used[0] == 0 and len(used) > 2 and counts[0] < counts[1:].sum()
    middle = (used[int(has_margin)] + used[-1]) // 2
    light_is_alive = counts[middle + 1 :].sum() <= counts[: middle + 1].sum()
    if len(used) > 2:
        document.notices.append(f"The picture's {len(used)} shades were split into light and dark.")
    with portion(0.4, 1):
        runs = (
            runs_of_array(((shades > middle) == light_is_alive) & (shades >= has_margin), top)
            for top, shades in strips()
        )
        document.trees = build_trees(runs, 0, 0, allowance)
