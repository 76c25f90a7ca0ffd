"""A growing table that moves to a temporary file once it is too large for memory."""

import mmap
import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_engine.progress import report

_FIRST_ROWS = 1 << 14
_ZEROS_BYTES = 1 << 20


class SpillingArray:
    """Columns of equal length, which start as zeros."""

    def __init__(self, dtypes: list[np.dtype[Any]], most_bytes_in_memory: int) -> None:
        self._dtypes = dtypes
        self._most_rows_in_memory = most_bytes_in_memory // sum(each.itemsize for each in dtypes)
        self._columns = [np.zeros(_FIRST_ROWS, dtype) for dtype in dtypes]
        self._maps: list[mmap.mmap] = []

    def columns(self, rows: int) -> list[NDArray[Any]]:
        """The columns, with at least this many rows. Those handed out before are out of date."""
        if rows > len(self._columns[0]):
            self._grow(rows)
        self._release()
        return self._columns

    def _grow(self, needed: int) -> None:
        fits = needed <= self._most_rows_in_memory
        # Zeros take no memory until they are touched, so in memory one step is enough.
        rows = self._most_rows_in_memory if fits else needed * 3 // 2
        for index, (old, dtype) in enumerate(zip(self._columns, self._dtypes, strict=True)):
            new = np.zeros(rows, dtype) if fits else self._on_disk(rows, dtype)
            step = _ZEROS_BYTES // dtype.itemsize
            for start in range(0, len(old), step):
                report()
                new[start : min(start + step, len(old))] = old[start : start + step]
                self._release()
            self._columns[index] = new
        del self._maps[: -len(self._columns)]

    def _on_disk(self, rows: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        with tempfile.TemporaryFile() as file:
            # With zeros written out, a full disk is an error here, and not a crash later.
            for _ in range(0, rows * dtype.itemsize, _ZEROS_BYTES):
                report()
                file.write(bytes(_ZEROS_BYTES))
            file.flush()
            self._maps.append(mmap.mmap(file.fileno(), 0))
        return np.ndarray(rows, dtype, self._maps[-1])

    def _release(self) -> None:
        """Mapped pages count as the process's memory until they are handed back."""
        if hasattr(mmap, "MADV_DONTNEED"):
            for mapping in self._maps:
                mapping.madvise(mmap.MADV_DONTNEED)
