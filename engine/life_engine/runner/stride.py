"""How many generations a run asks of the engine at once, when the speed is more than it can do."""

import math

# Shorter strides cost nearly as much as this one, so it is the least unless it takes too long.
USUAL_LEAST_SIZE = 128
BRISK_SECONDS = 1 / 30
SLOW_SECONDS = 0.25
SLOWEST_SECONDS = 1.0
STALLED_SECONDS = 3.0
# A long stride on new ground gets this, and so many times what the brisk one before it took.
TRIAL_SECONDS, TRIAL_FACTOR = 0.02, 12
PARTS_OF_A_STALLED_STRIDE = 16
GOOD_SHARE_OF_BEST_RATE = 0.9
FIRST_REST_SECONDS, LONGEST_REST_SECONDS = 1.0, 16.0


class StrideTuner:
    """Long strides are faster on regular patterns. On chaos they only show fewer frames.

    The size doubles while strides are brisk. Past that, a survey tries ever longer ones, and the
    run rests on the shortest that was about as fast as any, since the steppers keep their work for
    a repeated size. Patterns change, so the survey is made again, at growing intervals.

    A pattern may turn to chaos inside a stride, which then never ends. Such a stride is abandoned
    and taken in parts, and so is the part that stalls in its turn, until the run is at the chaos.
    """

    def __init__(self, limit: int) -> None:
        self.size = min(USUAL_LEAST_SIZE, limit)
        self._limit = limit
        self._rates: dict[int, float] = {}
        self._rest_left = 0.0
        self._next_rest = FIRST_REST_SECONDS
        self._parts_left = 0
        self._trial_seconds: float | None = None

    @property
    def patience(self) -> float:
        """The seconds after which to abandon the next stride."""
        if self._trial_seconds and self.size > USUAL_LEAST_SIZE:
            return self._trial_seconds
        return STALLED_SECONDS if self.size > 1 else math.inf

    def stall(self) -> None:
        self._resize(self.size // PARTS_OF_A_STALLED_STRIDE)
        self._parts_left = PARTS_OF_A_STALLED_STRIDE

    def record(self, seconds: float) -> None:
        """Learn from a stride of the present size, and choose the next."""
        self._trial_seconds = None
        self._parts_left = max(self._parts_left - 1, 0)
        if seconds < BRISK_SECONDS:
            self._rates.clear()
            # At the limit, a slow stride is more likely a collection of garbage than chaos.
            if self.size < self._limit:
                self._trial_seconds = TRIAL_SECONDS + TRIAL_FACTOR * seconds
                self._resize(self.size * (1 if self._parts_left else 2))
        elif self._rest_left > 0:
            self._rest_left -= seconds
            may_shrink = self.size > USUAL_LEAST_SIZE or seconds > SLOWEST_SECONDS
            if (self._rest_left <= 0 and may_shrink) or seconds > 2 * SLOWEST_SECONDS:
                self._resize(self.size // 2)
        else:
            self._survey(seconds)

    def _resize(self, size: int) -> None:
        """To a power of two, or to the limit, which need not be one."""
        self.size = min(1 << (max(size, 1) - 1).bit_length(), self._limit)

    def _survey(self, seconds: float) -> None:
        self._rates[self.size] = self.size / seconds
        good = GOOD_SHARE_OF_BEST_RATE * max(self._rates.values())
        choice = min(size for size, rate in self._rates.items() if rate >= good)
        if self.size < self._limit and seconds < (
            SLOWEST_SECONDS if choice == self.size else SLOW_SECONDS
        ):
            self._resize(2 * self.size)
        else:
            self.size = choice
            self._rates.clear()
            self._rest_left = self._next_rest
            self._next_rest = min(2 * self._next_rest, LONGEST_REST_SECONDS)
