"""Everything that numba compiles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For importing numba and the kernels: they make many objects, and no garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # This makes them old, without a walk through them.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
