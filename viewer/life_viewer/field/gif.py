"""Animated GIFs, written frame by frame, since `Image.save` would hold them all in memory."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from life_viewer.field.painting import Canvas

if TYPE_CHECKING:
    from PIL.Image import Image

ColourIndices = NDArray[np.uint8]

FRAME_MILLISECONDS = 50
MOST_COLOURS = 255
_CLEAR = 0  # the index of no colour: in a frame, the last one shows through
_PLAINLY_DIFFERENT = 32  # in any one channel
_RGB = 0xFFFFFF
_KEEP_FRAME = 1
_TRAILER = b";"


class ColourTable:
    """Colours, numbered as they turn up. One within `tolerance` of another takes its number."""

    def __init__(self, tolerance: int) -> None:
        self.has_run_out = False  # whether a colour had to take a plainly different one's number
        self._tolerance = tolerance
        self._colours: list[NDArray[np.int16]] = []
        self._index_of = np.zeros(_RGB + 1, np.uint8)

    def indices(self, canvas: Canvas) -> ColourIndices:
        codes = np.bitwise_and(canvas, _RGB, dtype=np.intp)
        indices: ColourIndices = self._index_of.take(codes)
        if not indices.all():
            self._learn(*np.unique(codes[indices == _CLEAR], return_counts=True))
            indices = self._index_of.take(codes)
        return indices

    def image(self, indices: ColourIndices) -> "Image":
        from PIL import Image

        image = Image.fromarray(indices)
        image.putpalette(np.array([self._colours[0], *self._colours], np.uint8).tobytes())
        return image

    def _learn(self, codes: NDArray[np.intp], counts: NDArray[np.intp]) -> None:
        """Plainly different colours get room first, and among them the commonest."""
        codes = codes[np.argsort(-counts)]
        channels = np.array([codes >> 16, codes >> 8 & 255, codes & 255], np.int16)
        nearest, errors = np.zeros(len(codes), np.uint8), np.full(len(codes), 256, np.int16)

        def offer(index: int, colour: NDArray[np.int16]) -> None:
            distances = abs(channels - colour[:, None]).max(axis=0)
            nearest[distances < errors] = index
            np.minimum(errors, distances, out=errors)

        for index, colour in enumerate(self._colours, 1):
            offer(index, colour)
        for tolerance in (_PLAINLY_DIFFERENT, self._tolerance):
            while len(self._colours) < MOST_COLOURS and (is_far := errors > tolerance).any():
                self._colours.append(channels[:, is_far.argmax()].copy())
                offer(len(self._colours), self._colours[-1])
        self.has_run_out |= bool(errors.max() > _PLAINLY_DIFFERENT)
        self._index_of[codes] = nearest


def write_gif(file: BinaryIO, pictures: Iterable[Canvas], tolerance: int) -> None:
    """A looping animation. After the first, a frame holds only the rectangle that has changed."""
    from PIL import GifImagePlugin

    table, last = ColourTable(tolerance), None
    for picture in pictures:
        is_changed = np.ones(picture.shape, bool) if last is None else picture != last
        rows, columns = _span(is_changed, axis=0), _span(is_changed, axis=1)
        indices = table.indices(picture[rows, columns])
        if table.has_run_out:
            table = ColourTable(tolerance)
            indices = table.indices(picture[rows, columns])
        # Leaving the unchanged pixels clear suits a quiet pattern, but not a boiling one.
        image = table.image(min(indices, indices * is_changed[rows, columns], key=_count_runs))
        if last is None:
            header, _ = GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})
            file.writelines(header)
        frame = GifImagePlugin.getdata(
            image,
            (columns.start, rows.start),
            duration=FRAME_MILLISECONDS,
            transparency=_CLEAR,
            disposal=_KEEP_FRAME,
            include_color_table=True,
        )
        file.writelines(frame)
        last = picture
    file.write(_TRAILER)


def _span(flags: NDArray[np.bool_], axis: int) -> slice:
    """From the first line with one set to the last. A frame has at least one pixel."""
    places = np.flatnonzero(flags.any(axis=1 - axis))
    return slice(int(places[0]), int(places[-1]) + 1) if len(places) else slice(0, 1)


def _count_runs(indices: ColourIndices) -> int:
    return int(np.count_nonzero(indices[:, 1:] != indices[:, :-1]))
