"""The colour mode that shows newborn cells and fading trails."""

import weakref
from collections import deque
from itertools import islice

import numpy as np

from life_engine import FIELD_SIDE, Pattern
from life_viewer.field.palettes import FRESH_TRAIL, NEWBORN
from life_viewer.field.shading import Picture, shade, where_alive
from life_viewer.field.view import Squares

FADE_PER_FRAME = 2
TRAIL_FRAMES = FRESH_TRAIL // FADE_PER_FRAME
# How many squares may be shaded to give trails to a part that has just come into view.
CATCH_UP_SQUARES = 700_000
DEAREST_SCALE_LOG2 = 4  # up to this, a square takes longer to shade the more cells it has
NOWHERE = Squares(0, 0, 0, 0, 0)


class Activity:
    """Remembers the last few frames of one view. Trails fade as the pattern advances."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Forget the past, as when another pattern is opened."""
        # The latest first. The timeline keeps recent frames alive unless memory is short.
        self._earlier: deque[weakref.ref[Pattern]] = deque(maxlen=TRAIL_FRAMES)
        self._pattern: Pattern | None = None
        self._previous: Pattern | None = None  # held, since newborn cells cannot be told without it
        self._fades = 0
        # One picture may mix two scales, an even and an odd.
        self._scales = [_Trails(self._earlier), _Trails(self._earlier)]

    @property
    def frames(self) -> list[Pattern]:
        """Those that may have left trails."""
        frames = (self._pattern, *(reference() for reference in self._earlier))
        return [frame for frame in frames if frame is not None]

    def colour(self, pattern: Pattern, squares: Squares) -> Picture:
        """Like `shade`, with NEWBORN and trails."""
        if self._pattern is not None and pattern.generation < self._pattern.generation:
            self.clear()
        if self._pattern is not None and pattern.generation > self._pattern.generation:
            self._earlier.appendleft(weakref.ref(self._pattern))
            self._previous = self._pattern
            self._fades += 1
        self._pattern = pattern
        return self._scales[squares.scale_log2 % 2].colour(pattern, squares, self._fades)


class _Trails:
    """`_trails` covers `_squares`. It holds FRESH_TRAIL where the previous frame was alive, and
    less for each frame before that.
    """

    def __init__(self, earlier: deque[weakref.ref[Pattern]]) -> None:
        self._earlier = earlier
        self._fades = 0
        self._squares = NOWHERE
        self._trails: Picture = np.zeros((0, 0), np.uint8)
        # Kept from frame to frame, since fresh memory costs more than all the arithmetic.
        self._alive = self._scratch = self._trails

    def colour(self, pattern: Pattern, squares: Squares, fades: int) -> Picture:
        """`fades` counts the frames so far. If this scale has missed one, it starts afresh."""
        if fades == self._fades + 1:
            self._trails -= where_alive(self._trails, FADE_PER_FRAME, self._scratch)
            np.maximum(self._trails, self._alive, out=self._trails)
        elif fades != self._fades:
            self._squares = NOWHERE
        self._fades = fades
        if squares != self._squares:
            self._move_to(squares)
        picture = shade(pattern, squares)
        where_alive(picture, FRESH_TRAIL, self._alive)
        if fades:
            # Arithmetic is many times faster than a masked copy. Trails and NEWBORN lie below all
            # densities, so the greatest of the three wins once the newborn cells are cleared.
            np.less_equal(self._alive, self._trails, out=self._scratch.view(np.bool_))
            picture *= self._scratch
            self._scratch ^= 1
            self._scratch *= NEWBORN
            picture |= self._scratch
            np.maximum(picture, self._trails, out=picture)
        return picture

    def _move_to(self, new: Squares) -> None:
        """Keep the trails that stay in view, and work out the others from the earlier frames."""
        old, trails = self._squares, np.zeros((new.height, new.width), np.uint8)
        period = FIELD_SIDE >> new.scale_log2
        dx = (old.column - new.column + period // 2) % period - period // 2
        dy = (old.row - new.row + period // 2) % period - period // 2
        left, right = max(dx, 0), min(dx + old.width, new.width)
        top, bottom = max(dy, 0), min(dy + old.height, new.height)
        if old.scale_log2 == new.scale_log2 and left < right and top < bottom:
            kept = self._trails[top - dy : bottom - dy, left - dx : right - dx]
            trails[top:bottom, left:right] = kept
        else:
            left = right = top = bottom = 0
        exposed = trails.size - (right - left) * (bottom - top)
        cost = exposed << min(new.scale_log2, DEAREST_SCALE_LOG2)
        affordable = islice(self._earlier, max(CATCH_UP_SQUARES // max(cost, 1), 1))
        frames = {
            FRESH_TRAIL - age * FADE_PER_FRAME: frame
            for age, reference in enumerate(affordable)
            if (frame := reference()) is not None
        }
        for x, y, part in (
            (0, 0, trails[:top]),
            (0, bottom, trails[bottom:]),
            (0, top, trails[top:bottom, :left]),
            (right, top, trails[top:bottom, right:]),
        ):
            height, width = part.shape
            squares = Squares(new.column + x, new.row + y, width, height, new.scale_log2)
            for freshness, frame in frames.items() if part.size else ():
                picture = shade(frame, squares)
                np.maximum(part, where_alive(picture, freshness, picture), out=part)
        self._squares, self._trails = new, trails
        if trails.shape != self._alive.shape:
            self._alive, self._scratch = np.empty_like(trails), np.empty_like(trails)
