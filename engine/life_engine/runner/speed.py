"""The scale of speeds, and the pacing of a run."""

import time
from collections import deque
from dataclasses import dataclass
from typing import ClassVar

from life_engine.runner.stride import Stride

FRAMES_PER_SECOND = 60
SLOW_RATES = (1, 2, 4, 8, 15, 30)
LARGEST_STEP_LOG2 = 64

RATE_WINDOW_SECONDS = 1.0


@dataclass(frozen=True, order=True)
class Speed:
    """One scale, from 1 generation a second at level 0 to 2^64 a frame at `TOP_LEVEL`.

    A level past either end is that end. The default is one generation a frame.
    """

    TOP_LEVEL: ClassVar[int] = len(SLOW_RATES) + LARGEST_STEP_LOG2

    level: int = len(SLOW_RATES)

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", min(max(self.level, 0), self.TOP_LEVEL))

    def __str__(self) -> str:
        if self.step == 1:
            return f"{self.steps_per_second} gen/s"
        size = self.step if self.step < 1024 else f"2^{self.step.bit_length() - 1}"
        return f"{size} gen/frame"

    @property
    def step(self) -> int:
        """Generations in one step: a power of two."""
        return 1 << max(self.level - len(SLOW_RATES), 0)

    @property
    def steps_per_second(self) -> int:
        return SLOW_RATES[self.level] if self.level < len(SLOW_RATES) else FRAMES_PER_SECOND

    def faster(self) -> "Speed":
        return Speed(self.level + 1)

    def slower(self) -> "Speed":
        return Speed(self.level - 1)


class Pacer:
    """Cuts a run's steps into strides, says when the next is due, and measures the rate reached."""

    def __init__(self, speed: Speed) -> None:
        self._speed = speed
        self.stride = Stride(speed.step)
        self._due = time.monotonic()
        self._generations = 0
        self._marks: deque[tuple[float, int]] = deque()

    @property
    def seconds_to_wait(self) -> float:
        return self._due - time.monotonic()

    @property
    def next_stride(self) -> int:
        """A stride starts at a multiple of its size, so strides add up to whole steps."""
        size = self.stride.size
        return min(size, self._generations & -self._generations or size)

    @property
    def rate(self) -> float:
        """Generations a second, lately."""
        if len(self._marks) < 2:
            return 0.0
        (start, first), (end, last) = self._marks[0], self._marks[-1]
        return (last - first) / max(end - start, 1e-9)

    def record(self, seconds: float) -> None:
        """Note that the next stride has been made, and how long it took."""
        now, stride = time.monotonic(), self.next_stride
        self._generations += stride
        if stride == self.stride.size:
            self.stride.record(seconds)
        if self._generations % self._speed.step == 0:
            self._due = max(self._due + 1 / self._speed.steps_per_second, now)
        self._marks.append((now, self._generations))
        while len(self._marks) > 2 and now - self._marks[1][0] > RATE_WINDOW_SECONDS:
            self._marks.popleft()
