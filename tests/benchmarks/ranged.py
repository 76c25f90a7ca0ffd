"""Larger than Life beside bgolly, as ratios of processor time from one run (Unix only).

python tests/benchmarks/ranged.py PATTERNS [PART OF A NAME]

PATTERNS holds states/patterns/, with Golly's alien bugs.
Every rule is in the spelling that bgolly 3.3 reads.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import life_engine as life

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns/Larger-than-Life")
BUGS = "R5,C0,M1,S34..58,B34..45,NM"


def soup(side, rule, density=0.5):
    return life.random_fill((-side // 2, -side // 2, side, side), density, 1, rule)


def alien_bug(reach, patterns):
    bug = life.load(patterns / f"states/patterns/r{reach}-alien-bug.rle").with_generation(0)
    [(s_low, s_high)], [(b_low, b_high)] = bug.rule.ranged.survival, bug.rule.ranged.birth
    return bug.with_rule(f"R{reach},C0,M1,S{s_low + 1}..{s_high + 1},B{b_low}..{b_high},NM")


def workloads(patterns):
    yield "Bugs, torus", soup(1024, f"{BUGS}:T1024,1024"), 1024
    yield "Bugs, open field", soup(600, BUGS), 300
    yield "Bugsmovie", soup(1000, "R10,C0,M1,S123..212,B123..170,NM:T1000,1000"), 300
    yield "Waffle", soup(1000, "R7,C0,M1,S100..200,B75..170,NM:T1000,1000"), 300
    yield "Diamond, 4 states", soup(300, "R4,C4,M1,S9..18,B8..12,NN:T300,300", 0.3), 300
    yield "Circle", soup(500, "R6,C0,M1,S38..66,B38..51,NC:T500,500", 0.45), 200
    yield "255 states", soup(600, "R10,C255,M1,S2..3,B3..3,NM:T600,600", 0.01), 600
    yield "Range 100", alien_bug(100, patterns), 1000
    yield "Range 500", alien_bug(500, patterns), 128
    for name, generations in (("BugCollection", 2000), ("SoldierBugs", 5000)):
        yield name, life.load(GOLLY_PATTERNS / f"{name}.rle").with_generation(0), generations


def golly(file, generations):
    """Seconds and the population."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [
        "bgolly",
        "-a",
        "Larger than Life",
        "-m",
        str(generations),
        "-i",
        str(generations or 1),
    ]
    output = subprocess.run([*command, file], capture_output=True, text=True, check=True).stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds, int(output.split()[-1].replace(",", ""))


def ours(pattern, steps):
    start = time.process_time()
    for step in steps:
        pattern = pattern.advance(step)
        population = pattern.population
    return time.process_time() - start, population


def main(patterns, only=""):
    soup(8, BUGS).advance(1)
    print("| Workload | Generations | Ours, s | One at a time, s | Golly, s | Times faster |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "start.rle")
        for name, pattern, generations in workloads(Path(patterns)):
            if only in name:
                life.save(pattern, file)
                (loading, _), (theirs, expected) = golly(file, 0), golly(file, generations)
                whole, population = ours(pattern, [generations])
                singly, again = ours(pattern, [1] * generations)
                if not population == again == expected:
                    sys.exit(
                        f"{name}: populations {population} and {again}, but Golly's {expected}"
                    )
                ratios.append((theirs - loading) / whole)
                figures = f"{whole:.3f} | {singly:.3f} | {theirs - loading:.3f} | {ratios[-1]:.1f}"
                print(f"| {name} | {generations:,} | {figures} |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
