"""Reserving memory, and sharing out the budget."""

import mmap
import threading
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.kernels.jit import unchecked
from life_engine.kernels.pages import touch_pages

HUGE_PAGE = 2 << 20


def reserve(shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """Zeros, aligned to a page, that cost memory only as they are touched and until dropped."""
    size = max(prod(shape) * np.dtype(dtype).itemsize, 1)
    huge = size >= HUGE_PAGE // 2 and hasattr(mmap, "MADV_HUGEPAGE")
    # A private mapping, so that a forked process gets its own copy.
    block = mmap.mmap(-1, size + 2 * HUGE_PAGE * huge, access=mmap.ACCESS_COPY)
    start = 0
    if huge:
        start = -np.frombuffer(block, np.uint8).ctypes.data % HUGE_PAGE
        with suppress(OSError):  # the kernel may have been built without huge pages
            block.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(shape, dtype, block, start)


def touch_soon(array: NDArray[Any]) -> None:
    """Have another core fault in reserved memory, which can cost as much as filling it."""
    memory = array.reshape(-1).view(np.uint8)
    # Compiled here: a fork or an exit must not catch another thread inside the compiler.
    touch = unchecked(touch_pages)
    threading.Thread(target=touch, args=[memory], name="pages", daemon=True).start()


def new_record(dtype: np.dtype[Any]) -> Any:
    """A zeroed record that kernels can change in place."""
    return np.zeros(1, dtype)[0]


class Shares(NamedTuple):
    """A budget in bytes. Tiles may also use what the heap has not yet touched of its share."""

    heap: int
    table: int  # there are two tables while one is rebuilt
    heap_and_tiles: int

    @classmethod
    def of(cls, budget: int) -> "Shares":
        return cls(budget * 19 // 32, budget * 9 // 64, budget * 23 // 32)
