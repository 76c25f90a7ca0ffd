"""The timeline's scales: generations across, population up."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import life_engine as life


@dataclass(frozen=True)
class Graph:
    """A snapshot's past laid out on `width` by `height` pixels, y downward."""

    snapshot: life.Snapshot
    width: int
    height: int
    logarithmic: bool

    @cached_property
    def peak(self) -> int:
        return max(population for _, population in self.snapshot.populations)

    def x_of(self, generation: int) -> int:
        start, end = self.snapshot.start, self.snapshot.end
        return (generation - start) * (self.width - 1) // max(end - start, 1)

    def generation_at(self, x: int) -> int:
        start, end, last = self.snapshot.start, self.snapshot.end, self.width - 1
        return start + (2 * min(max(x, 0), last) * (end - start) + last) // (2 * last)

    def y_of(self, population: int) -> float:
        scale = math.log1p if self.logarithmic else float
        return (self.height - 1) * (1 - scale(population) / (scale(self.peak) or 1))

    def sample_near(self, x: int) -> tuple[int, int]:
        """The known generation and population nearest to a pixel."""
        samples, generation = self.snapshot.populations, self.generation_at(x)
        place = bisect_left(samples, (generation, 0))
        return min(samples[max(place - 1, 0) : place + 1], key=lambda s: abs(s[0] - generation))

    def points(self) -> list[tuple[int, float]]:
        return [
            (self.x_of(g), self.y_of(population)) for g, population in self.snapshot.populations
        ]
