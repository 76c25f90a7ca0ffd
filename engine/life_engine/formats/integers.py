"""Lines of integers, as in macrocell and Life 1.06."""

from collections.abc import Iterator

import numpy as np

from life_engine.formats.text import CHUNK_BYTES, Line, Text
from life_engine.kernels import text as kernels
from life_engine.kernels.jit import IntRows

_BATCH = 1 << 13


def scan_lines(text: Text, start: int, width: int) -> Iterator[IntRows | Line]:
    """Batches of lines of `width` integers (see the kernel), and singly every other line.

    A batch is overwritten by the next, and offsets in the text last only until then.
    """
    cursor = np.array([start], np.int64)
    lines = np.empty((_BATCH, width + 1), np.int64)
    while True:
        at = int(cursor[kernels.AT])
        # The kernel needs whole lines.
        stop = min(text.data.rfind(b"\n") + 1, at + CHUNK_BYTES)
        if at >= stop:
            if text.has_end:
                return
            cursor[kernels.AT] = text.slide(at)
            continue
        text.report(at)
        if made := kernels.scan_lines(text.array, stop, cursor, lines):
            yield lines[:made]
        elif cursor[kernels.AT] == at:
            line = text.line(at)
            cursor[kernels.AT] = line.end
            if line.text:
                yield line


def format_lines(lines: IntRows) -> bytes:
    out = np.empty(lines.size * kernels.MAX_NUMBER_BYTES, np.uint8)
    return out[: kernels.format_lines(lines, out)].tobytes()
