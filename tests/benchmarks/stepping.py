"""Stepping speed and memory beside Golly and lifelib, as ratios from one run (Linux only).

python tests/benchmarks/stepping.py PATTERNS [SECTION ...]

PATTERNS holds workloads.tsv and the files that it names. The peers are `bgolly` and the
`python-lifelib` package, which may live in another environment (--lifelib-python). Memory is
measured with GNU time.
"""

import argparse
import csv
import itertools
import math
import multiprocessing
import os
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from chart import bar_chart
from contestants import Job, Result, golly, in_python

import life_engine as life
from life_engine.kernels.jit import require
from life_engine.kernels.streams import resume_streams

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
# Never used for tuning.
UNSEEN = {
    "HashLife/hexadecimal.mc.gz": 2**22,
    "HashLife/mosquito5.mc": 2**24,
    "HashLife/jagged.mc": 2**24,
    "HashLife/totalperiodic.mc": 2**20,
    "HashLife/gotts-dots.mc": 2**28,
    "HashLife/metapixel-p216-gun.mc.gz": 2**20,
    "HashLife/wedge-grow.mc": 2**28,
    "Life/Breeders/switch-engine-breeder.rle": 2**20,
    "Life/Methuselahs/iwona.rle": 30_000,
    "Life/Puffers/puffer-train.rle": 10**6,
}
# Engineered patterns on which HashLife starts slowly, or which soon outgrow the tiles.
HARD_CHOICES = {
    "Life/Breeders/LWSS-breeder.rle": 10**4,
    "Life/Breeders/pi-blink-breeder2.rle": 10**6,
    "Life/Guns/2c5-spaceship-gun-p690.rle": 10**5,
}
# Shorter runs drown in the noise of subtracting bgolly's time to load.
MEASURABLE_SECONDS = 0.05
RULES = [
    "B36/S23",
    "B3678/S34678",
    "B3/S2-i34q",
    "B2-a3i/S23-a4z",
    "B2/S34H",
    "B13/S012V",
    "B013468/S0245",
]
# A contestant is stopped once it has taken this many times as long as the best of its side.
PATIENCE, OUR_PATIENCE = 1.5, 4
FIRST_TIMEOUT = 300
OUR_SIDE = ("ours", "alone", "released", "hashlife", "tiles")


def _title(file):
    return Path(file).name.split(".")[0]


class Bench:
    def __init__(self, options, scratch):
        self.options, self.scratch = options, scratch
        self.hashlife = {"Golly HashLife": partial(golly, "HashLife")}
        self.quicklife = {"Golly QuickLife": self._quicklife}
        self.lifelib = {
            title: partial(in_python, name, python=options.lifelib_python)
            for title, name in (("lifelib", "lifelib"), ("lifelib StreamLife", "streamlife"))
        }
        # Raced beside the rivals, and shown in columns of their own.
        self.controls = {"alone": partial(in_python, "alone")} if options.alone else {}
        if options.released:
            self.controls["released"] = partial(in_python, "released", checkout=options.released)
        self.peers = self.lifelib | self.hashlife | self.quicklife

    def job(self, name, pattern, generations, **details):
        """Every contestant reads the same file, written at generation 0."""
        file = self.scratch / f"{len([*self.scratch.iterdir()])}.mc"
        pattern = pattern.with_generation(0).with_notes("", "", ())
        life.save(pattern, file)
        life.save(pattern, file.with_suffix(".rle"))
        return Job(name, file, generations, **details)

    def from_golly(self, generations_by_file):
        for file, generations in generations_by_file.items():
            yield self.job(_title(file), life.load(GOLLY_PATTERNS / file), generations)

    def _quicklife(self, job, timeout):
        return golly("QuickLife", job._replace(file=job.file.with_suffix(".rle")), timeout)

    def soup(self, side, generations, density=0.4, seed=1, rule="B3/S23", **details):
        pattern = life.random_fill((-side // 2, -side // 2, side, side), density, seed, rule)
        name = (
            f"soup {side}"
            + f", density {density}" * (density != 0.4)
            + f", {rule}" * (rule != "B3/S23")
        )
        return self.job(name, pattern, generations, **details)

    def workload(self, name, generations=None, **details):
        with (self.options.patterns / "workloads.tsv").open() as table:
            for row in csv.DictReader(table, delimiter="\t"):
                title = _title(row["file"])
                if name in (None, title):
                    population = None if generations else int(row["population_after"])
                    pattern = life.load(self.options.patterns / row["file"])
                    steps = generations or int(row["generations"])
                    yield self.job(title, pattern, steps, population=population, **details)

    def suite_jobs(self):
        yield from self.workload(None)
        yield from (self.soup(*size) for size in ((256, 16_384), (1024, 4096), (4096, 1024)))

    def race(self, job, rivals):
        """Median results, from alternating runs. Rivals that fall far behind are left out."""
        runs = {name: [] for name in ("ours", *rivals)}
        contestants, best = {"ours": partial(in_python, "ours"), **rivals}, {}
        for number in range(self.options.rounds):
            for name in [*runs]:
                side = "ours" if name in OUR_SIDE else "peers"
                if side == "peers" and number >= (self.options.peer_rounds or self.options.rounds):
                    continue
                patience = OUR_PATIENCE if side == "ours" else PATIENCE
                timeout = patience * best[side] + 0.5 if side in best else FIRST_TIMEOUT
                if result := contestants[name](job, timeout):
                    runs[name].append(result)
                    best[side] = min(best.get(side, FIRST_TIMEOUT), result.seconds)
                elif name == "ours":
                    sys.exit(f"{job.name}: our run failed")
                else:
                    del runs[name]
        populations = {result.population for results in runs.values() for result in results}
        if len(populations | {job.population} - {None}) != 1:
            sys.exit(f"{job.name}: the populations differ: {runs}")
        return {
            name: Result(*map(statistics.median_low, zip(*results, strict=True)))
            for name, results in runs.items()
        }

    def table(self, jobs, rivals):
        """`rivals` are contestants by name, or a function that gives those for a job."""
        times = "Ours, s | Fastest rival | Its s | Times faster | Our MB | Golly's MB"
        print(
            f"| Workload | Generations | {times} |", *(f"{name} / ours |" for name in self.controls)
        )
        print("|---|--:|--:|---|--:|--:|--:|--:|" + "--:|" * len(self.controls))
        ratios = {name: {} for name in ("rival", *self.controls)}
        for job in jobs:
            if not re.search(self.options.only, job.name):
                continue
            results = self.race(job, self.controls | (rivals(job) if callable(rivals) else rivals))
            ours = results.pop("ours")
            others = {name: results.pop(name) for name in self.controls if name in results}
            name, others["rival"] = min(results.items(), key=lambda item: item[1].seconds)
            gollys = [result for name, result in results.items() if name.startswith("Golly")]
            memory = f"{min(gollys).megabytes:.0f}" if gollys else ""
            for side, result in others.items():
                ratios[side][job.name] = result.seconds / ours.seconds
            print(
                f"| {job.name} | {job.generations:,} | {ours.seconds:.3g} | {name} "
                f"| {others['rival'].seconds:.3g} | {ratios['rival'][job.name]:.2f} "
                f"| {ours.megabytes:.0f} | {memory} |",
                *(f"{ratios[side].get(job.name, math.nan):.2f} |" for side in self.controls),
                flush=True,
            )
        print()
        for side, values in ratios.items():
            if values:
                mean, least = statistics.geometric_mean(values.values()), min(values.values())
                print(f"{side} / ours: geometric mean {mean:.2f}, least {least:.2f}")
        return ratios["rival"]


def suite(bench):
    """The 13 workloads."""
    ratios = bench.table(bench.suite_jobs(), bench.peers)
    if bench.options.chart:
        title = "Times faster than the fastest of Golly and lifelib"
        bench.options.chart.write_text(bar_chart(title, ratios), encoding="utf-8")


def unseen(bench):
    """Patterns from Golly's collection, and other soups, that tuning never used."""
    jobs = bench.from_golly(UNSEEN)
    soups = [(300, 12_000, 0.5, 7), (1500, 3000, 0.25, 8), (3000, 1500, 0.6, 9)]
    bench.table([*jobs, *(bench.soup(*soup) for soup in soups)], bench.peers)


def _measurable_run(file):
    """For Life, the first power of ten that takes a while, if there is one before the seam."""
    try:
        pattern = life.load(file).with_generation(0)
    except life.PatternError:
        return None
    start = time.thread_time()
    for generations in (10**power for power in range(2, 10) if pattern.rule == life.LIFE):
        pattern = pattern.advance(generations - pattern.generation)
        if time.thread_time() - start > MEASURABLE_SECONDS:
            return generations
    return None


def corpus(bench):
    """Every Life pattern in PATTERNS/corpus that is not Golly's and takes long enough to time."""
    gollys = {_title(file) for file in GOLLY_PATTERNS.rglob("*")}
    files = sorted((bench.options.patterns / "corpus").rglob("*.*"))
    files = [file for file in files if _title(file) not in gollys]
    life.warm_up()
    # A process for each file, so that none finds the results or the full table of another.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        runs = dict(zip(files, pool.map(_measurable_run, files, 1), strict=True))
    jobs = (bench.job(_title(file), life.load(file), run) for file, run in runs.items() if run)
    bench.table(jobs, bench.peers)


def choice(bench):
    """The automatic choice beside each of our own steppers alone."""
    hydra = life.load(bench.options.patterns / "workloads/hydra.mc.gz")
    jobs = [*bench.suite_jobs(), bench.job("hydra", hydra, 2**12), bench.soup(2048, 10**6)]
    jobs += bench.from_golly(HARD_CHOICES)
    bench.table(jobs, {name: partial(in_python, name) for name in ("hashlife", "tiles")})


def playing(bench):
    """One generation at a time, with a snapshot and a population for each."""
    jobs = [bench.soup(1024, 4096, one_by_one=True), bench.soup(4096, 1024, one_by_one=True)]
    jobs += bench.workload("caterpillar", 64, one_by_one=True)
    bench.table(jobs, bench.quicklife | bench.hashlife)
    [job] = bench.workload("caterpillar", 600, one_by_one=True)
    for name in ("ours", "runner") if re.search(bench.options.only, job.name) else ():
        seconds, _, megabytes = in_python(name, job, FIRST_TIMEOUT)
        print(f"{job.name}, {name}: {job.generations / seconds:.1f} a second, {megabytes:.0f} MB")


def rules(bench):
    """Other rules, and a bounded grid."""
    jobs = [bench.soup(1024, 1024, rule=rule) for rule in RULES]
    jobs.append(bench.soup(1000, 4096, rule="B3/S23:T1000,1000"))
    bench.table(jobs, bench.quicklife)


def streams(bench):
    """Streams of ships that pass each other in opposite directions."""
    demonoid = life.load(bench.options.patterns / "workloads/opposed-streams.mc.gz")
    jobs = [bench.job("opposed-streams", demonoid, 2**20, population=48_403)]
    for name, text, (dx, dy) in (
        ("gliders", "bo$2bo$3o!", (1, 1)),
        ("LWSS", "o2bo$4bo$o3bo$b4o!", (2, 0)),
    ):
        random, ships = (
            np.random.default_rng(1),
            [life.parse(text).advance(n).cells() for n in range(64)],
        )
        first, second = (
            life.from_cells(
                np.concatenate(
                    [
                        ships[random.integers(64)] + (32 * n * dx, 32 * n * dy)
                        for n in range(-8000, 8000)
                    ]
                )
            )
            for _ in range(2)
        )
        jobs.append(
            bench.job(f"two streams of {name}", first | second.rotate(180).shift(0, 48), 2**18)
        )
    bench.table(jobs, {"lifelib StreamLife": bench.lifelib["lifelib StreamLife"]})


def pool(bench):
    """One process for each core, all stepping at once: with all the cores, and with one each."""
    cores = len(os.sched_getaffinity(0))
    contestants = {"ours": partial(in_python, "ours"), **bench.controls}
    for job in [*bench.workload("demonoid"), bench.soup(4096, 2048)]:
        seconds = {name: [] for name in contestants}
        for _, (name, run) in itertools.product(range(bench.options.rounds), contestants.items()):
            with ThreadPoolExecutor(cores) as processes:
                results = processes.map(run, [job] * cores, [FIRST_TIMEOUT] * cores)
                seconds[name].append(max(result.seconds for result in results))
        print(
            job.name,
            *(f"{name} {statistics.median(each):.2f} s" for name, each in seconds.items()),
            sep="; ",
        )


def _longest_silence(pattern, generations, seconds):
    """Work can be cancelled wherever it reports."""
    times = [time.perf_counter()]

    def watch(_):
        times.append(time.perf_counter())
        if times[-1] - times[0] > seconds:
            raise life.Cancelled

    with suppress(life.Cancelled), life.watching(watch):
        while True:
            pattern = pattern.advance(generations)
    return max(np.diff([*times, time.perf_counter()]))


def interrupts(bench):
    """The longest wait for a cancel in eight seconds of work, on all cores."""
    life.warm_up()
    require(resume_streams)
    files = bench.options.patterns / "workloads"
    runs = {"hydra": 2**20, "opposed-streams": 2**22, "caterpillar": 1}
    for name, generations in runs.items():
        wait = _longest_silence(life.load(files / f"{name}.mc.gz"), generations, 8)
        print(f"{name}: {wait * 1000:.0f} ms")
    wait = _longest_silence(life.random_fill((0, 0, 8192, 8192), 0.4, 1), 10**4, 8)
    print(f"soup 8192: {wait * 1000:.0f} ms")


def budget(bench):
    """A pattern that wants more memory than it is given."""
    bench.table(bench.workload("unlimited-novelty", megabytes=128), bench.lifelib)


def main(description, sections):
    sections = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("patterns", type=Path)
    parser.add_argument("sections", nargs="*", default=[*sections], help=", ".join(sections))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-rounds", type=int, help="fewer rounds for Golly and lifelib")
    parser.add_argument("--only", default="", help="run the workloads whose names match this")
    parser.add_argument("--chart", type=Path, help="write the suite's ratios here, as SVG")
    parser.add_argument("--alone", action="store_true", help="race ours on one thread too")
    parser.add_argument("--released", type=Path, help="race this other checkout too")
    parser.add_argument("--lifelib-python", default=sys.executable)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for section in options.sections:
            print(f"\n## {sections[section].__doc__}\n")
            sections[section](Bench(options, Path(scratch)))


if __name__ == "__main__":
    main(
        __doc__, [suite, unseen, corpus, choice, playing, rules, streams, pool, interrupts, budget]
    )
