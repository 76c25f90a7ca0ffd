"""Progress and cancelling: long work reports to the watcher of the thread that it runs on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` every few milliseconds during the engine's work inside the block.

    It gets the fraction done, or None when there is no news, and may raise to abandon the work.
    """
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(fraction: float | None = None) -> None:
    """Tell the watcher, if there is one, and give it the chance to cancel."""
    if watcher := _watcher.get():
        watcher(fraction)


@contextmanager
def portion(start: float, end: float) -> Iterator[None]:
    """Count the work inside the block as the part of the whole from `start` to `end`."""
    outer = _watcher.get()

    def scale(fraction: float | None) -> None:
        if outer:
            outer(None if fraction is None else start + fraction * (end - start))

    with watching(scale):
        yield
