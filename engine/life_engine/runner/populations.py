"""The population graph's data."""

from bisect import bisect_left
from itertools import groupby
from operator import itemgetter

BUCKETS = 512
MOST_SAMPLES = 4 * BUCKETS


class Populations:
    """Exact (generation, population) samples, in order. Thinning keeps the peaks and troughs."""

    def __init__(self) -> None:
        self.samples: list[tuple[int, int]] = []

    def add(self, generation: int, population: int) -> None:
        place = slice(self._count_before(generation), self._count_before(generation + 1))
        self.samples[place] = [(generation, population)]
        if len(self.samples) > MOST_SAMPLES:
            self._thin()

    def drop_from(self, generation: int) -> None:
        del self.samples[self._count_before(generation) :]

    def drop_before(self, generation: int) -> None:
        del self.samples[: self._count_before(generation)]

    def _count_before(self, generation: int) -> int:
        return bisect_left(self.samples, generation, key=itemgetter(0))

    def _thin(self) -> None:
        first, last = self.samples[0], self.samples[-1]
        width = (last[0] - first[0]) // BUCKETS + 1
        kept = {first, last}
        for _, bucket in groupby(self.samples, key=lambda sample: sample[0] // width):
            ranked = sorted(bucket, key=itemgetter(1))
            kept |= {ranked[0], ranked[-1]}
        self.samples = sorted(kept)
