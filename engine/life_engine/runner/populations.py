"""The population graph's data."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

BUCKETS = 512
MOST_SAMPLES = 4 * BUCKETS

Span = tuple[int, int]  # the first generation and the last


class Populations:
    """Exact (generation, population) samples, in order. Thinning keeps the peaks and troughs.

    In the spans of `counted` every generation has been seen, so the samples hold their extremes.
    Elsewhere nothing is known between one sample and the next.
    """

    def __init__(self) -> None:
        self.samples: list[tuple[int, int]] = []
        self.counted: list[Span] = []
        # Thinning has reached this generation, in buckets of at most this power of two.
        self._thinned_to, self._bucket = -1, 1

    def add(self, generation: int, population: int) -> None:
        first, last = self._count_before(generation), self._count_before(generation + 1)
        self.samples[first:last] = [(generation, population)]
        near = [g for g, _ in self.samples[max(first - 1, 0) : first + 2]]
        self._count(generation - (generation - 1 in near), generation + (generation + 1 in near))
        if len(self.samples) > MOST_SAMPLES:
            self._thin()

    def drop_from(self, generation: int) -> None:
        del self.samples[self._count_before(generation) :]
        if generation <= self._thinned_to:
            # What is left of a thinned bucket may have lost its own peak to a later, higher one.
            generation -= generation % self._bucket
            self._thinned_to = generation - 1
        spans = ((first, min(last, generation - 1)) for first, last in self.counted)
        self.counted = [(first, last) for first, last in spans if first < last]

    def drop_before(self, generation: int) -> None:
        del self.samples[: self._count_before(generation)]
        if generation <= self._thinned_to:
            generation += -generation % self._bucket
        spans = ((max(first, generation), last) for first, last in self.counted)
        self.counted = [(first, last) for first, last in spans if first < last]

    def uncounted(self, start: int, end: int) -> Iterator[range]:
        """The generations to add, for `counted` to be the one span from `start` to `end`."""
        for (_, last), (first, _) in pairwise([(start, start), *self.counted, (end, end)]):
            if last < first:
                yield range(last, first + 1)

    def gaps(self, start: int, end: int, spacing: int) -> Iterator[range]:
        """The generations to add, for samples to lie about `spacing` apart."""
        known = [start - spacing, *(generation for generation, _ in self.samples), end + spacing]
        for low, high in pairwise(known):
            if high - low >= 2 * spacing:
                yield range(low + spacing, high - spacing + 1, spacing)

    def _count(self, first: int, last: int) -> None:
        """Join a span to those that it touches."""
        low = high = bisect_left(self.counted, first - 1, key=itemgetter(1))
        while high < len(self.counted) and self.counted[high][0] <= last + 1:
            first, last = min(first, self.counted[high][0]), max(last, self.counted[high][1])
            high += 1
        if first < last:
            self.counted[low:high] = [(first, last)]

    def _count_before(self, generation: int) -> int:
        return bisect_left(self.samples, generation, key=itemgetter(0))

    def _thin(self) -> None:
        first, last = self.samples[0], self.samples[-1]
        width = 1 << ((last[0] - first[0]) // BUCKETS).bit_length()
        self._bucket = max(width, self._bucket) if self._thinned_to >= first[0] else width
        self._thinned_to = max(self._thinned_to, last[0])
        kept = {first, last}
        for _, bucket in groupby(self.samples, key=lambda sample: sample[0] // width):
            ranked = sorted(bucket, key=itemgetter(1))
            kept |= {ranked[0], ranked[-1]}
        self.samples = sorted(kept)
