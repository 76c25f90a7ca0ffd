"""Reserving memory."""

import mmap
import os
from contextlib import suppress
from functools import partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_engine.crew import in_passing
from life_engine.errors import MemoryBudgetError
from life_engine.kernels.jit import unchecked
from life_engine.kernels.pages import touch_pages

HUGE_PAGE = 2 << 20
# A forked process must get its own copy. Windows has no fork, and charges such a mapping twice.
_ACCESS = mmap.ACCESS_COPY if hasattr(os, "fork") else mmap.ACCESS_WRITE


def reserve(shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """Zeros, aligned to a page, that cost memory only as they are touched and until dropped."""
    size = max(prod(shape) * np.dtype(dtype).itemsize, 1)
    huge = size >= HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE")
    try:
        block = mmap.mmap(-1, size + 2 * HUGE_PAGE * huge, access=_ACCESS)
    except OSError as error:
        raise MemoryBudgetError(
            f"the system will not give {size >> 20:,} MB more memory; set a smaller memory budget"
        ) from error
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
    in_passing(partial(unchecked(touch_pages), memory))


def new_record(dtype: np.dtype[Any]) -> Any:
    """A zeroed record that kernels can change in place."""
    return np.zeros(1, dtype)[0]
