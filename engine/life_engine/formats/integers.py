"""Lines of integers, as in macrocell and Life 1.06."""

from collections.abc import Iterator

import numpy as np

from life_engine.formats.text import CHUNK_BYTES, Line, Text
from life_engine.kernels import text as kernels
from life_engine.kernels.jit import IntRows

_BATCH = 1 << 13


def scan_lines(text: Text, start: int, width: int) -> Iterator[IntRows | Line]:
    """Batches of lines of `width` integers (see the kernel), and singly every other line.

    A batch is overwritten by the next.
    """
    cursor = np.array([start], np.int64)
    lines = np.empty((_BATCH, width + 1), np.int64)
    while (at := int(cursor[kernels.AT])) < len(text):
        text.report(at)
        made = kernels.scan_lines(text.array, min(at + CHUNK_BYTES, len(text)), cursor, lines)
        if made:
            yield lines[:made]
        elif cursor[kernels.AT] == at:
            line = text.line(at)
            cursor[kernels.AT] = line.end
            if line.text:
                yield line


def format_lines(lines: IntRows) -> bytes:
    out = np.empty(lines.size * kernels.MAX_NUMBER_BYTES, np.uint8)
    return out[: kernels.format_lines(lines, out)].tobytes()
