"""Seconds that identify takes for growing patterns, and for ordinary soups.

python tests/benchmarks/analysis.py
"""

import argparse
import time

import life_engine as life
from life_viewer import library

GROWING = ("Gosper glider gun", "puffer train", "spacefiller", "Gosper's breeder")


def timed(patterns):
    began, busy = time.perf_counter(), time.process_time()
    found = [life.identify(pattern) for pattern in patterns]
    return (
        found,
        f"{time.perf_counter() - began:6.2f} s ({time.process_time() - busy:.2f} s of CPU)",
    )


def soups(side, seeds):
    return [life.random_fill(life.Rect(0, 0, side, side), 0.5, seed) for seed in seeds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soups-only", action="store_true")
    arguments = parser.parse_args()
    life.warm_up()
    timed(soups(16, range(1000, 1005)))
    for name in () if arguments.soups_only else GROWING:
        [found], seconds = timed([library.find(name).pattern()])
        print(f"{name:24}{seconds}  {found.summary()}")
    for side, count in ((16, 200), (64, 20), (512, 1)):
        _, seconds = timed(soups(side, range(count)))
        print(f"{f'{count} of side {side}, random':24}{seconds}")


if __name__ == "__main__":
    main()
