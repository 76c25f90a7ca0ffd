"""The law by which a population grows: a polynomial in time, for each phase of some period.

It is fitted to populations a power of two apart, which is HashLife's cheapest step. Then it has to
predict the population exactly at each doubling of the time, until the pattern nears the width of
the torus.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb, factorial
from typing import NamedTuple

import numpy as np

from life_engine.analysis.errors import LimitError
from life_engine.analysis.patience import Patience
from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, to_tree
from life_engine.pattern import Pattern
from life_engine.progress import report
from life_engine.store.reading import extent

MAX_DEGREE = 2  # nothing on a plane grows faster
MAX_SAMPLES = 4096
SEARCH_SECONDS = 2.0

_SHORTEST_STRIDE, _LONGEST_STRIDE = 1 << 8, 1 << 16
# A fit has at least this many samples to spare.
_CONFIRMATIONS = 8
# A law is checked until this many times the age at which it set in, or it is not granted.
_LEAST_REACH = 256
_MAX_PHASES = 1024
_CHAOS_SIDE = 1024


class Law(NamedTuple):
    """From `first` on, populations `period` apart lie on a polynomial.

    Its leading coefficient may differ between phases: `coefficients` has one each, from `first`.
    """

    degree: int
    coefficients: tuple[Fraction, ...]
    period: int  # not the shortest
    first: Pattern
    checked_to: int

    @property
    def coefficient(self) -> Fraction:
        return sum(self.coefficients, Fraction()) / len(self.coefficients)


def term(coefficient: Fraction, degree: int) -> str:
    """Such as "t/6", "22t/7" or "t^2/768"."""
    times, over = coefficient.as_integer_ratio()
    power = "t" if degree == 1 else f"t^{degree}"
    return f"{times if times != 1 else ''}{power}{f'/{over}' if over != 1 else ''}"


def _difference(values: Sequence[int]) -> int:
    """The highest finite difference of the values."""
    order = len(values) - 1
    return sum((-1) ** (order - i) * comb(order, i) * value for i, value in enumerate(values))


class _Fit(NamedTuple):
    """From sample `since` on, those that are `lag` apart lie on a polynomial."""

    populations: list[int]
    degree: int
    lag: int
    since: int

    def _row(self, sample: int) -> list[int]:
        return self.populations[self.since + (sample - self.since) % self.lag :: self.lag]

    def predict(self, sample: int) -> int:
        row, laps = self._row(sample), (sample - self.since) // self.lag
        return sum(comb(laps, i) * _difference(row[: i + 1]) for i in range(self.degree + 1))

    def coefficient(self, stride: int) -> Fraction:
        return _leading(self._row(self.since)[: self.degree + 1], self.lag * stride)


def _leading(populations: Sequence[int], apart: int) -> Fraction:
    degree = len(populations) - 1
    return Fraction(_difference(populations), factorial(degree) * apart**degree)


def _fit(populations: list[int]) -> _Fit | None:
    """The lowest degree, and then the shortest lag, that the latest samples obey."""
    values, count = np.array([each - populations[0] for each in populations]), len(populations)
    for degree in range(MAX_DEGREE + 1):
        weights = [(-1) ** i * comb(degree + 1, i) for i in range(degree + 2)]
        lags = np.arange(
            1, min(count // (degree + 2), (count - _CONFIRMATIONS) // (degree + 1)) + 1
        )
        latest = sum(weight * values[count - 1 - i * lags] for i, weight in enumerate(weights))
        for lag in lags[latest == 0].tolist():
            tested = count - (degree + 1) * lag
            misses = np.flatnonzero(
                sum(weight * values[i * lag :][:tested] for i, weight in enumerate(weights))
            )
            since = int(misses[-1]) + 1 if len(misses) else 0
            if tested - since >= max(lag, _CONFIRMATIONS):
                return _Fit(populations, degree, lag, since)
    return None


def _is_rising(populations: list[int]) -> bool:
    quarter = len(populations) // 4
    early, late = populations[quarter : 2 * quarter], populations[-quarter:]
    return min(late) > min(early) and max(late) > max(early)


def _is_chaos(pattern: Pattern) -> bool:
    """Whether it has filled a wide area with leaves of which few are alike."""
    _, _, width, height = pattern.bounds or (0, 0, 0, 0)
    area = width * height // LEAF_SIDE**2
    if min(width, height) < _CHAOS_SIDE or area > pattern.population:
        return False
    return len(pattern.occupied().to_tree().leaves) > area // 3


def _sample(start: Pattern, stride: int) -> tuple[_Fit, Pattern] | None:
    """A fit that grows, and the last pattern sampled."""
    latest, populations = start, [start.population]
    while len(populations) < MAX_SAMPLES:
        for _ in range(1 + len(populations) // 16):
            report()
            latest = latest.advance(stride)
            populations.append(latest.population)
            count = len(populations)
            if count >= 16 and count.bit_count() == 1 and not _is_rising(populations):
                return None
        if len(populations) < 16 and _is_chaos(latest):
            return None
        if fit := _fit(populations):
            return (fit, latest) if fit.degree and fit.coefficient(stride) > 0 else None
    return None


def _power_of_two(most: int) -> int:
    return 1 << max(most, 1).bit_length() - 1


def _jumps(pattern: Pattern, born: int, stride: int) -> Iterator[Pattern]:
    """The pattern at twice its age and so on, while it cannot have gone round the torus."""
    assert pattern.bounds
    corner, side = list(to_tree(*pattern.bounds[:2])), max(pattern.bounds[2:])
    while True:
        age, light = pattern.generation - born, pattern.rule.reach
        jump = _power_of_two(min(age, (FIELD_SIDE - side - 2) // (2 * light)))
        if jump < max(age // 16, stride):
            return
        yield (pattern := pattern.advance(jump))
        # Its bounds would not do: they may be the short way round.
        side = 0
        for axis, edge in enumerate(corner):
            gap, length = extent(pattern._root, bool(axis), edge - light * jump)
            corner[axis], side = edge - light * jump + gap, max(side, length)


def find_law(start: Pattern, born: int, limit: int) -> Law | None:
    """The law of a pattern that has been run since generation `born`, if one can be found.

    Raises LimitError if it obeys one for more than `limit` generations, but not to the end.
    """
    obeyed, ending = born, "could not be followed further"
    with Patience(SEARCH_SECONDS) as patience:
        while obeyed - born <= limit:
            stride = _power_of_two((start.generation - born) // 4)
            stride = min(max(stride, _SHORTEST_STRIDE), _LONGEST_STRIDE)
            if not (sampled := _sample(start, stride)):
                return None
            fit, latest = sampled
            seeming, obeyed = term(fit.coefficient(stride), fit.degree), latest.generation
            patience.seconds = 2 * patience.spent + SEARCH_SECONDS
            for later in _jumps(latest, born, stride):
                if later.population != fit.predict((later.generation - start.generation) // stride):
                    start = later
                    break
                obeyed = later.generation
                # Each doubling costs about the same for as long as the pattern stays regular.
                patience.seconds = 2 * patience.spent + SEARCH_SECONDS
            else:
                first, period = start.advance(fit.since * stride), fit.lag * stride
                if obeyed - born < _LEAST_REACH * (first.generation - born):
                    break
                phases = _coefficients(first, fit.degree, period)
                return Law(fit.degree, phases, period, first, obeyed) if phases else None
        else:
            ending = f"has left that law by generation {start.generation}"
    if obeyed - born > limit:
        raise LimitError(f"it grows as {seeming} until generation {obeyed}, but {ending}")
    return None


def _coefficients(first: Pattern, degree: int, period: int) -> tuple[Fraction, ...]:
    """The leading coefficient in each generation, until it repeats. Beacons make it vary."""
    patterns = [first]
    for _ in range(degree):
        patterns.append(patterns[-1].advance(period))
    found: list[Fraction] = []
    while len(found) < _MAX_PHASES:
        report()
        found.append(_leading([pattern.population for pattern in patterns], period))
        phases, odd = divmod(len(found) - _CONFIRMATIONS, 2)
        if phases > 0 and not odd and found[phases:] == found[:-phases]:
            return tuple(found[:phases])
        patterns = [pattern.advance(1) for pattern in patterns]
    return ()
