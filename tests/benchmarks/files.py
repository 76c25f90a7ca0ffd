"""Loading and saving, beside bgolly: python tests/benchmarks/files.py [--runs N] [FILE ...]

Without files it makes a glider, and soups whose RLE takes 17 MB and ten times that. Every run is a
fresh process. Memory is the peak above that of an idle one. bgolly's load is its time less that of
loading one cell, and its save is what -o adds; only our save waits for the disk.

With --text it times awkward texts at one size and at ten times that, which should take ten times
as long, and fails if one takes over twenty.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import life_engine as life

SOUP_SIDES = {"17MB": 4820, "170MB": 15240}
# A child inherits its parent's peak memory, so a small process stands between us and bgolly.
TIMER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


HEADER, CELLS = "x = 3, y = 3, rule = B3/S23", "\nbo$2bo$3o!\n"
# Each is a start, a piece that is repeated, and an end.
TEXTS = {
    "blanks after a header": (HEADER, " ", CELLS),
    "blanks in a header": ("x = 3, y = 3,", " ", "rule = B3/S23" + CELLS),
    "commas after a header": (HEADER, ", ", "?" + CELLS),
    "keys in a header": (HEADER, ", a = 1", CELLS),
    "sizes in prose": ("So ", "x = 1, y = 2 ", CELLS),
    "lines of sizes": ("So\n", "x = 1, y = 2 is\n", ""),
    "blanks in prose": ("So", " ", "so" + CELLS),
    "blanks in tags": ("#CXRLE Pos", " ", "\n" + HEADER + CELLS),
    "a long rule tag": ("#R ", "2 ", "\n" + HEADER + CELLS),
    "many tags": ("", "#R B3/S23\n", HEADER + CELLS),
    "blank lines": ("", "\n", "Hi" + CELLS),
    "comments": ("", "#C a comment\n", HEADER + CELLS),
    "one comment": ("#C ", "a", "\n" + HEADER + CELLS),
    "prose before": ("", "Some words, for $5!\n", HEADER + CELLS),
    "prose after": (HEADER + CELLS, "Some words.\n", ""),
    "one line of prose": ("So ", "bob 12 ", CELLS),
    "joined comments": ("", "#C a ", HEADER + " bo$2bo$3o!"),
    "quoted RLE": ("> x = 0, y = 0\n", "> bo2bo$o$o3bo$4o$\n", "> !"),
    "RLE in prose": ("So ", "bo2bo$o$o3bo$4o$\n", "! There."),
    "deep quoting": ("", "> ", "o!"),
    "open markup": ("So ", "[code=<pre {{a", CELLS),
    "code blocks": ("", "`a` ", CELLS),
    "rule files": (HEADER + CELLS, "@RULE A\n", ""),
    "a grid": ("", "0,1,1,0,0,1,0,0,0,1\n", ""),
    "a wide grid": ("", "0 1 ", "\n1 1 1"),
    "a list of lists": ("[", "[0, 1, 1], ", "]"),
    "brackets": ("[", "] ", ""),
    "decimals": ("", "0.0 1.0 ", "2"),
    "a picture": ("So:\n", "--X-XX---X\n", ""),
    "many pictures": ("", "So:\n:)\n", ""),
    "digits": ("", "1", ""),
    "dots": ("So ", ".", "?"),
    "Life 1.05": ("#Life 1.05\n", "#P 0 0\n.*\n", ""),
    "macrocell in prose": ("So\n[M2]\n", "*$\n", "Bye"),
    "blank lines in prose": ("So\n", "\n", "Hi" + CELLS),
    "values in a word": ("So ", "a=1:", CELLS),
    "speakers": ("", "<ann> ", CELLS),
    "joined strings": ('s = "bo', '$o" +\n"2bo', '!"'),
    "truth values": ("", "True, False, ", "?"),
    "ruled lines": ("", "+---+\n|.O.|\n", ""),
    "a cell list": ("[", "12, -5, ", "]"),
    "MCell": ("#MCell 4\n", "#L A.A$\n", ""),
}
TEXT_BYTES = 100_000


def time_texts():
    def seconds(start, piece, end, size):
        text = start + piece * (size // len(piece)) + end
        began = time.process_time()
        with suppress(life.PatternError):
            life.parse(text)
        return time.process_time() - began

    life.warm_up()
    print(f"{'text':24} {'100 kB, ms':>11} {'1 MB, ms':>11} {'ratio':>6}")
    slow = []
    for name, parts in TEXTS.items():
        short, long = (
            min(seconds(*parts, size) for _ in range(2)) for size in (TEXT_BYTES, 10 * TEXT_BYTES)
        )
        print(f"{name:24} {short * 1000:11.1f} {long * 1000:11.1f} {long / short:6.1f}", flush=True)
        slow += [name] * (long > 20 * short)
    sys.exit(f"Not linear: {', '.join(slow)}" if slow else 0)


def megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def measure_ours(source, target):
    life.warm_up()
    life.parse(life.to_text(life.parse("o!"), life.format_for(target)))
    idle = megabytes("VmRSS")
    start = time.perf_counter()
    pattern = life.load(source)
    loaded, peak = time.perf_counter(), megabytes("VmHWM")
    life.save(pattern, target)
    print(json.dumps([loaded - start, time.perf_counter() - loaded, peak - idle]))


def ours(source, target):
    command = [sys.executable, __file__, "--measure", source, target]
    return json.loads(subprocess.check_output(command))


def golly(source, target, one_cell):
    algorithm = "HashLife" if ".mc" in source.suffixes else "QuickLife"

    def run(*arguments):
        command = ["bgolly", "-a", algorithm, "-M", "4000", "-q", "-q", "-m", "0", *arguments]
        return map(float, subprocess.check_output([sys.executable, "-c", TIMER, *command]).split())

    (idle_time, idle), (load, peak), (both, _) = (
        run(one_cell),
        run(source),
        run("-o", target, source),
    )
    return load - idle_time, both - load, peak - idle


def make_samples(folder):
    patterns = {"glider": life.parse("bo$2bo$3o!")}
    for name, side in SOUP_SIDES.items():
        patterns[f"soup-{name}"] = life.random_fill(life.Rect(0, 0, side, side), 0.4, seed=1)
    for name, pattern in patterns.items():
        for suffix in (".rle", ".mc", ".rle.gz") if name == "soup-17MB" else (".rle", ".mc"):
            life.save(pattern, path := folder / (name + suffix))
            yield path


def compare(source, folder, runs):
    ending = (".mc" if ".mc" in source.suffixes else ".rle") + ".gz" * (source.suffix == ".gz")
    target, one_cell = folder / f"saved{ending}", folder / "cell.rle"
    one_cell.write_text("x = 1, y = 1\no!\n")
    samples = [(*ours(source, target), *golly(source, target, one_cell)) for _ in range(runs)]
    load, save, memory, *peer = (median(column) for column in zip(*samples, strict=True))

    def beside(own, other):
        # bgolly's figures are differences, which mean nothing at a millisecond or so.
        ratio = f"{other / own:.1f}x" if other > 0.005 else "-"
        return f"{own * 1000:9.1f} {max(other, 0) * 1000:9.1f} {ratio:>6}"

    print(
        f"{source.name:24} {source.stat().st_size / 1e6:7.1f} {beside(load, peer[0])}"
        f" {beside(save, peer[1])} {memory:8.0f} {peer[2]:8.0f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--text", action="store_true", help="show that reading time is linear")
    options = parser.parse_args()
    if options.text:
        time_texts()
    if options.measure:
        measure_ours(*options.files)
        return
    times = " ".join(f"{job + ' ms':>9} {'bgolly':>9} {'faster':>6}" for job in ("load", "save"))
    print(f"{'file':24} {'MB':>7} {times} {'load MB':>8} {'bgolly':>8}")
    with tempfile.TemporaryDirectory() as name:
        for source in options.files or make_samples(Path(name)):
            compare(source, Path(name), options.runs)


if __name__ == "__main__":
    main()
