"""The scale of speeds, and the pacing of a run."""

import math
import time
from collections import deque
from dataclasses import dataclass, replace
from typing import ClassVar

from life_engine.errors import PatternError
from life_engine.runner.stride import StrideTuner

FRAMES_PER_SECOND = 60
SLOW_RATES = (1, 2, 4, 8, 15, 30)
LARGEST_STEP_LOG2 = 64

RATE_WINDOW_SECONDS = 1.0


@dataclass(frozen=True, order=True)
class Speed:
    """One scale, from 1 generation a second at level 0 to 2^64 a frame at `TOP_LEVEL`.

    A level past either end is that end. The default is one generation a frame. Every step is a
    multiple of `unit`, so with a unit of 30 a gun of that period stands still at any level.
    """

    TOP_LEVEL: ClassVar[int] = len(SLOW_RATES) + LARGEST_STEP_LOG2

    level: int = len(SLOW_RATES)
    unit: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", min(max(self.level, 0), self.TOP_LEVEL))
        if not 1 <= self.unit <= 1 << LARGEST_STEP_LOG2:
            raise PatternError(f"a step is from 1 to 2^{LARGEST_STEP_LOG2} generations")

    @classmethod
    def of(cls, step: int, steps_per_second: float = FRAMES_PER_SECOND) -> "Speed":
        """Exactly this step, at the nearest rate that the scale has."""
        rates = (*SLOW_RATES, FRAMES_PER_SECOND)
        level = min(range(len(rates)), key=lambda level: abs(rates[level] - steps_per_second))
        if level == len(SLOW_RATES) and step > 0 and step.bit_count() == 1:
            return cls(level + step.bit_length() - 1)
        return cls(level, step)

    def __str__(self) -> str:
        if self.step == 1:
            return f"{self.steps_per_second} gen/s"
        if self.steps_per_second < FRAMES_PER_SECOND:
            return f"{self.step} gen × {self.steps_per_second}/s"
        doublings = max(self.level - len(SLOW_RATES), 0)
        if doublings < 10:
            return f"{self.step} gen/frame"
        return f"{f'{self.unit}·' * (self.unit > 1)}2^{doublings} gen/frame"

    @property
    def step(self) -> int:
        """Generations in one step."""
        return self.unit << max(self.level - len(SLOW_RATES), 0)

    @property
    def steps_per_second(self) -> int:
        return SLOW_RATES[self.level] if self.level < len(SLOW_RATES) else FRAMES_PER_SECOND

    def at(self, level: int) -> "Speed":
        """Another level, with the same unit."""
        return replace(self, level=level)

    def faster(self) -> "Speed":
        return self.at(self.level + 1)

    def slower(self) -> "Speed":
        return self.at(self.level - 1)


class Pacer:
    """Cuts a run's steps into strides, says when the next is due, and measures the rate reached."""

    def __init__(self, speed: Speed, stepped_at: float | None = None) -> None:
        """A run that was only interrupted gives the time of its last step, and keeps its beat."""
        self._speed = speed
        self.tuner = StrideTuner(speed.step)
        last = -math.inf if stepped_at is None else stepped_at
        self._due = max(time.monotonic(), last + 1 / speed.steps_per_second)
        self._generations = 0
        self._marks: deque[tuple[float, int]] = deque()

    @property
    def seconds_to_wait(self) -> float:
        return self._due - time.monotonic()

    @property
    def next_stride(self) -> int:
        """A stride starts at a multiple of its size in a step, and none runs past a step's end."""
        size, done = self.tuner.size, self._generations % self._speed.step
        return min(size, done & -done or size, self._speed.step - done)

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
        if stride == self.tuner.size:
            self.tuner.record(seconds)
        if self._generations % self._speed.step == 0:
            self._due = max(self._due + 1 / self._speed.steps_per_second, now)
        self._marks.append((now, self._generations))
        while len(self._marks) > 2 and now - self._marks[1][0] > RATE_WINDOW_SECONDS:
            self._marks.popleft()
