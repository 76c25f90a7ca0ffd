"""Small pictures of patterns, drawn in the background as they are asked for."""

import time
from collections import OrderedDict
from functools import partial
from typing import NamedTuple

import life_engine as life
from life_viewer.field import Canvas, paint_thumbnail
from life_viewer.folders import PatternFile

MOST_KEPT, MOST_WAITING = 500, 48
# A glance at a folder must not take the time and memory of opening its giants.
LARGEST_FILE_BYTES, LARGEST_PACKED_BYTES, MOST_SECONDS = 2_000_000, 200_000, 2.0

Portrayed = life.Pattern | str | PatternFile  # a text is the pattern itself


class _Wanted(NamedTuple):
    source: Portrayed
    side: int
    theme: str


def _read(file: PatternFile) -> life.Pattern:
    is_packed = file.path.suffix.lower() in (".gz", ".zip")
    is_large = file.size > (LARGEST_PACKED_BYTES if is_packed else LARGEST_FILE_BYTES)
    deadline = time.thread_time() + MOST_SECONDS

    def watch(_: float | None) -> None:
        if is_large or time.thread_time() > deadline:
            raise life.LifeError("too large for a thumbnail")

    watch(None)
    with life.watching(watch):
        return file.read().pattern


def _draw(source: Portrayed, side: int, theme: str) -> Canvas:
    if isinstance(source, PatternFile):
        source = _read(source)
    pattern = life.parse(source) if isinstance(source, str) else source
    return paint_thumbnail(pattern, side, side, theme)


class Thumbnails:
    """`version` changes whenever a picture arrives, and then those in sight are asked for again.

    One is drawn at a time, and only the latest requests wait, so scrolling leaves no backlog.
    """

    def __init__(self, jobs: life.Jobs) -> None:
        self.version = 0
        self._jobs = jobs
        self._pictures: OrderedDict[_Wanted, Canvas | None] = OrderedDict()
        self._waiting: OrderedDict[_Wanted, None] = OrderedDict()
        self._in_hand: _Wanted | None = None

    def get(self, source: Portrayed, side: int, theme: str) -> Canvas | None:
        """None until the picture is ready, or if there can be none."""
        wanted = _Wanted(source, side, theme)
        if wanted in self._pictures:
            self._pictures.move_to_end(wanted)
            return self._pictures[wanted]
        if wanted != self._in_hand:
            self._waiting[wanted] = None
            self._waiting.move_to_end(wanted)
            if len(self._waiting) > MOST_WAITING:
                self._waiting.popitem(last=False)
            self._draw_next()
        return None

    def _draw_next(self) -> None:
        if self._waiting and not self._in_hand:
            wanted = self._in_hand = self._waiting.popitem()[0]
            self._jobs.start(
                "thumbnail",
                partial(_draw, *wanted),
                partial(self._keep, wanted),
                failed=lambda problem: self._keep(wanted, None),
                lane="thumbnails",
            )

    def _keep(self, wanted: _Wanted, picture: Canvas | None) -> None:
        self._pictures[wanted], self._in_hand = picture, None
        if len(self._pictures) > MOST_KEPT:
            self._pictures.popitem(last=False)
        self.version += 1
        self._draw_next()
