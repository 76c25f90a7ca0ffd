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
MAX_SAMPLES = 1 << 16

_SHORTEST_SPACING, _LONGEST_SPACING = 1 << 8, 1 << 12
# A fit has at least this many samples to spare.
_CONFIRMATIONS = 8
# From this many samples on, a population that is not rising is given up.
_TRIAL = 256
_JUMP_SECONDS = 2.0
# A law is checked until this many times the age at which it set in, or it is not granted.
_LEAST_REACH = 2048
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


class _Polynomials(NamedTuple):
    """The latest samples, taken `lag` apart, lie on a polynomial."""

    populations: list[int]
    degree: int
    lag: int

    def _row(self, sample: int) -> tuple[int, list[int]]:
        """The last samples that are in phase with one, and the number of the first of them."""
        first = len(self.populations) - (self.degree + 1) * self.lag
        first += (sample - first) % self.lag
        return first, self.populations[first :: self.lag]

    def predict(self, sample: int) -> int:
        first, row = self._row(sample)
        laps = (sample - first) // self.lag
        return sum(comb(laps, i) * _difference(row[: i + 1]) for i in range(self.degree + 1))

    def coefficient(self, spacing: int) -> Fraction:
        return _leading(self._row(0)[1], self.lag * spacing)


def _leading(populations: Sequence[int], apart: int) -> Fraction:
    degree = len(populations) - 1
    return Fraction(_difference(populations), factorial(degree) * apart**degree)


def _fit(populations: list[int], ahead: dict[int, int]) -> tuple[_Polynomials, int] | None:
    """The lowest degree and shortest lag that the samples obey, and from which sample on.

    `ahead` has the populations of later samples, at which earlier fits failed.
    """
    values, count = np.array([each - populations[0] for each in populations]), len(populations)
    for degree in range(MAX_DEGREE + 1):
        weights = [(-1) ** i * comb(degree + 1, i) for i in range(degree + 2)]
        longest = min(count // (degree + 2), (count - _CONFIRMATIONS) // (degree + 1))
        lags = np.arange(1, longest + 1)
        latest = sum(weight * values[count - 1 - i * lags] for i, weight in enumerate(weights))
        for lag in lags[latest == 0].tolist():
            report()
            fit, tested = _Polynomials(populations, degree, lag), count - (degree + 1) * lag
            if any(at >= count and fit.predict(at) != known for at, known in ahead.items()):
                continue
            misses = np.flatnonzero(
                sum(weight * values[i * lag :][:tested] for i, weight in enumerate(weights))
            )
            since = int(misses[-1]) + 1 if len(misses) else 0
            if tested - since >= max(lag, _CONFIRMATIONS):
                return fit, since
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


def _samples(start: Pattern, spacing: int) -> Iterator[tuple[list[int], Pattern]]:
    """Ever more populations, with the last one's pattern, for as long as a law seems possible."""
    latest, populations = start, [start.population]
    while len(populations) < MAX_SAMPLES:
        for _ in range(1 + len(populations) // 16):
            report()
            latest = latest.advance(spacing)
            populations.append(latest.population)
            if (count := len(populations)).bit_count() > 1:
                continue
            if _is_chaos(latest) if count < _TRIAL else not _is_rising(populations):
                return
        yield populations, latest


def _power_of_two(most: int) -> int:
    return 1 << max(most, 1).bit_length() - 1


def _jumps(pattern: Pattern, born: int, spacing: int) -> Iterator[Pattern]:
    """The pattern at twice its age and so on, while it cannot have gone round the torus."""
    assert pattern.bounds
    corner, side = list(to_tree(*pattern.bounds[:2])), max(pattern.bounds[2:])
    while True:
        age, light = pattern.generation - born, pattern.rule.reach
        jump = _power_of_two(min(age, (FIELD_SIDE - side - 2) // (2 * light)))
        if jump < max(age // 16, spacing):
            return
        yield (pattern := pattern.advance(jump))
        # Its bounds would not do: they may be the short way round.
        side = 0
        for axis, edge in enumerate(corner):
            gap, length = extent(pattern._root, bool(axis), edge - light * jump)
            corner[axis], side = edge - light * jump + gap, max(side, length)


def find_law(start: Pattern, born: int, limit: int, seconds: float) -> Law | None:
    """The law of a pattern that has been run since generation `born`, if `seconds` find one.

    Raises LimitError if it obeys one for more than `limit` generations, but not to the end.
    """
    spacing = _power_of_two((start.generation - born) // 4)
    spacing = min(max(spacing, _SHORTEST_SPACING), _LONGEST_SPACING)
    ahead: dict[int, int] = {}
    refusal = ""
    with Patience(seconds) as patience:
        for populations, latest in _samples(start, spacing):
            if not (found := _fit(populations, ahead)):
                continue
            fit, since = found
            if not fit.degree or fit.coefficient(spacing) <= 0:
                break
            seeming = f"for a while it grows as {term(fit.coefficient(spacing), fit.degree)}"
            patience.seconds = 2 * patience.spent + _JUMP_SECONDS
            for later in _jumps(latest, born, spacing):
                sample = (later.generation - start.generation) // spacing
                is_obeyed = later.population == fit.predict(sample)
                # What has grown so far, for so long, has not settled within the limit either.
                if latest.generation - born > limit and latest.population > 4 * populations[0]:
                    ending = "could not be followed past" if is_obeyed else "has left that law by"
                    refusal = f"{seeming}, but {ending} generation {later.generation}"
                if not is_obeyed:
                    ahead[sample] = later.population
                    break
                latest = later
                # Each doubling costs about the same for as long as the pattern stays regular.
                patience.seconds = 2 * patience.spent + _JUMP_SECONDS
            else:
                first, period = start.advance(since * spacing), fit.lag * spacing
                if latest.generation - born < _LEAST_REACH * (first.generation - born):
                    break
                if coefficients := _coefficients(first, fit.degree, period):
                    return Law(fit.degree, coefficients, period, first, latest.generation)
                return None
            patience.seconds = seconds
    if refusal:
        raise LimitError(refusal)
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
        count, odd = divmod(len(found) - _CONFIRMATIONS, 2)
        if count > 0 and not odd and found[count:] == found[:-count]:
            return tuple(found[:count])
        patterns = [pattern.advance(1) for pattern in patterns]
    return ()
