"""Seconds that identify takes for growing patterns, soups and files; then picks and parts.

python tests/benchmarks/analysis.py [FILE ...]
"""

import argparse
import random
import time

import life_engine as life
from life_viewer import library

GROWING = ("Gosper glider gun", "puffer train", "spacefiller", "Gosper's breeder")


def timed(patterns, work=life.identify):
    began, busy = time.perf_counter(), time.process_time()
    found = [work(pattern) for pattern in patterns]
    return (
        found,
        f"{time.perf_counter() - began:6.2f} s ({time.process_time() - busy:.2f} s of CPU)",
    )


def soups(side, seeds):
    return [life.random_fill(life.Rect(0, 0, side, side), 0.5, seed) for seed in seeds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soups-only", action="store_true")
    parser.add_argument("files", nargs="*")
    arguments = parser.parse_args()
    life.warm_up()
    timed(soups(16, range(1000, 1005)))
    for name in () if arguments.soups_only else GROWING:
        [found], seconds = timed([library.find(name).pattern()])
        print(f"{name:24}{seconds}  {found.summary()}")
    for side, count in ((16, 200), (64, 20), (512, 1)):
        _, seconds = timed(soups(side, range(count)))
        print(f"{f'{count} of side {side}, random':24}{seconds}")
    for file in arguments.files:
        [found], seconds = timed([life.load(file)])
        print(f"{file.rpartition('/')[2][:23]:24}{seconds}  {found.summary()}")
    if arguments.soups_only:
        return
    [soup] = soups(300, [1])
    ash, known = soup.advance(30_000), library.parts()
    for name, pattern in (("ash", ash), ("a live soup", soup.advance(500))):
        cells = random.Random(1).sample(sorted(pattern.cells().tolist()), 100)
        _, seconds = timed(cells, lambda cell, pattern=pattern: life.pick(pattern, *cell))
        print(f"{f'100 picks in {name}':24}{seconds}")
    life.find(ash, known[0])
    for turn in ("first", "second"):
        _, seconds = timed([ash], lambda pattern: life.parts_list(pattern, known))
        print(f"{f'the {turn} parts list':24}{seconds}")


if __name__ == "__main__":
    main()
