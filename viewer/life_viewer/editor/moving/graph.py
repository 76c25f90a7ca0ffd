"""The timeline's scales: generations across, population up."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

import life_engine as life
from life_viewer.editor import wording

PlotPoint = tuple[int, float]
Tick = tuple[int, str]

MOST_POPULATION_STEPS = 3
TICK_DIGITS = 7  # longer numbers are shortened, or counted from the axis's start


def round_step(least: int) -> int:
    """The first of 1, 2, 5, 10, 20… that is at least this."""
    power: int = 10 ** int(math.log10(max(least, 1)))
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power >= least)


@dataclass(frozen=True)
class Graph:
    """A snapshot's past laid out on `width` by `height` pixels, y downward."""

    snapshot: life.Snapshot
    width: int
    height: int
    logarithmic: bool

    @cached_property
    def highest(self) -> int:
        """Of the samples. It is the peak only if every generation was counted."""
        return max(population for _, population in self.snapshot.populations)

    @cached_property
    def floor(self) -> int:
        """The foot of the axis: 0, unless the variation would then be lost in a thin band."""
        lowest = min(population for _, population in self.snapshot.populations)
        return lowest if self.highest / 2 < lowest < self.highest else 0

    @property
    def summary(self) -> str:
        is_known, highest = self.snapshot.is_all_counted, wording.count(self.highest)
        if self.floor:
            spread = f"varies by {wording.count(self.highest - self.floor)}"
            span = f"{wording.count(self.floor)} to {highest}"
            span = f"about {highest}" if span == f"{highest} to {highest}" else span
            return f"Population {span}   ·   {spread}{'' if is_known else ' where counted'}"
        if is_known:
            return f"Population   ·   peak {highest}"
        return f"Population   ·   highest counted {highest}"

    def x_of(self, generation: int) -> int:
        start, end = self.snapshot.start, self.snapshot.end
        return (generation - start) * (self.width - 1) // max(end - start, 1)

    def generation_at(self, x: int) -> int:
        start, end, last = self.snapshot.start, self.snapshot.end, self.width - 1
        return start + (2 * min(max(x, 0), last) * (end - start) + last) // (2 * last)

    def y_of(self, population: int) -> float:
        rise, most = population - self.floor, self.highest - self.floor or 1
        if not self.logarithmic:
            return (self.height - 1) * (1 - rise / most)
        unit = self.floor + 1
        return (self.height - 1) * (1 - math.log1p(rise / unit) / math.log1p(most / unit))

    def sample_near(self, x: int) -> tuple[int, int]:
        """The known generation and population nearest to a pixel."""
        samples, generation = self.snapshot.populations, self.generation_at(x)
        place = bisect_left(samples, (generation, 0))
        return min(samples[max(place - 1, 0) : place + 1], key=lambda s: abs(s[0] - generation))

    def strokes(self) -> tuple[list[list[PlotPoint]], list[PlotPoint]]:
        """Lines where every generation was counted, and the lone samples in between."""
        samples = self.snapshot.populations
        points = [(self.x_of(g), self.y_of(population)) for g, population in samples]
        lines, dots, done = [], [], 0
        for first, last in self.snapshot.counted:
            start, end = bisect_left(samples, (first, 0)), bisect_right(samples, (last, math.inf))
            if end - start > 1 and points[end - 1][0] > points[start][0]:
                dots += points[done:start]
                lines.append(points[start:end])
                done = end
        return lines, dots + points[done:]

    def population_ticks(self) -> list[Tick]:
        highest = self.highest
        if self.floor:
            low, high = (wording.count(number, 2 * TICK_DIGITS) for number in (self.floor, highest))
            if highest >= 100**TICK_DIGITS and highest - self.floor < highest // 100:
                high = f"+{wording.count(highest - self.floor, TICK_DIGITS)}"
            return [(self.floor, low), (highest, high)]
        if self.logarithmic and highest >= 10:
            last = len(str(highest)) - 1
            powers = range(last, 0, -math.ceil(last / (MOST_POPULATION_STEPS - 1)))
            numbers = [0, *(10**power for power in reversed(powers))]
        else:
            numbers = [*range(0, highest + 1, round_step(highest // MOST_POPULATION_STEPS + 1))]
        return [(number, wording.count(number, TICK_DIGITS)) for number in numbers]

    def generation_ticks(self, spacing: int) -> list[Tick]:
        """Round generations, at least `spacing` pixels apart."""
        start, end = self.snapshot.start, self.snapshot.end
        step = round_step(-(-(end - start) * spacing // self.width))
        if end < 10**TICK_DIGITS or step * 1000 > end:
            generations = range(start + -start % step, end + 1, step)
            return [(each, wording.count(each, TICK_DIGITS)) for each in generations]
        ages = range(step, end - start + 1, step)
        later = [(start + age, f"+{wording.count(age, TICK_DIGITS)}") for age in ages]
        return [(start, wording.count(start, 2 * TICK_DIGITS)), *later]
