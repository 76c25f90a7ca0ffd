"""One timed run of one program, each in a fresh process.

A run is timed from a loaded pattern to the result's population. Run as a script, this file is the
child process for the contestants that are written in Python.
"""

import json
import subprocess
import sys
import time
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

PEER_MEGABYTES = 4000


class Job(NamedTuple):
    name: str
    file: Path
    generations: int
    population: int | None = None  # the right answer, where it is known
    one_by_one: bool = False  # a snapshot and a population for every generation
    megabytes: int | None = None


class Result(NamedTuple):
    seconds: float
    population: int
    megabytes: float  # at the peak, above the idle process


def _run(command, timeout):
    """Seconds, output and peak megabytes; None if it takes too long or fails."""
    # GNU time measures the peak: a child of this process would inherit its high-water mark.
    command = ["time", "-f", "%M", "timeout", timeout, *command]
    start = time.perf_counter()
    child = subprocess.run([*map(str, command)], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    return (
        None if child.returncode else (seconds, child.stdout, int(child.stderr.split()[-1]) / 1024)
    )


def golly(algorithm, job, timeout, options=()):
    """bgolly, less a run that only loads. The job's file starts at generation 0."""
    command = ["bgolly", "-a", algorithm, "-M", PEER_MEGABYTES, *["-i", 1] * job.one_by_one]
    command += options
    loading = _run([*command, "-m", 0, job.file], 60)
    whole = loading and _run([*command, "-m", job.generations, job.file], timeout + loading[0])
    if not whole:
        return None
    population = whole[1].split()[-1].replace(",", "")
    return Result(whole[0] - loading[0], int(population), whole[2])


def in_python(contestant, job, timeout, python=sys.executable, checkout=None):
    task = json.dumps([contestant, *job._replace(file=str(job.file))])
    path = [f"PYTHONPATH={checkout}/engine"] if checkout else []
    finished = _run(["env", *path, python, __file__, task], timeout + 3)
    return finished and Result(*json.loads(finished[1].splitlines()[-1]))


def _memory(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith(field))


def _time(load, advance, count, job):
    idle, pattern = _memory("VmRSS"), load(job.file)
    start = time.perf_counter()
    for generations in [1] * job.generations if job.one_by_one else [job.generations]:
        pattern = advance(pattern, generations)
        population = count(pattern)
    return Result(time.perf_counter() - start, population, _memory("VmHWM") - idle)


def _lifelib(layers, job):
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(memory=PEER_MEGABYTES, n_layers=layers)
    return _time(
        tree.load, lambda pattern, generations: pattern[generations], attrgetter("population"), job
    )


def _released(job):
    """Another checkout, which is first on the path, through its public names alone."""
    import life_engine as life

    life.warm_up()
    return _time(life.load, life.Pattern.advance, attrgetter("population"), job)


def _runner(job):
    """As the window plays, a generation a frame, with checkpoints for rewinding."""
    import life_engine as life

    def play(pattern, generations):
        runner = life.Runner(pattern)
        runner.set_speed(life.Speed.of(1))
        runner.run()
        while runner.snapshot.pattern.generation < generations:
            time.sleep(1 / 60)
        return runner.snapshot.pattern

    life.warm_up()
    return _time(life.load, play, attrgetter("population"), job._replace(one_by_one=False))


def _ours(stepper, job):
    import life_engine as life
    from life_engine.kernels.jit import require
    from life_engine.kernels.streams import resume_streams
    from life_engine.stepping.policy import Method, always
    from life_engine.stepping.stepper import use_policy
    from life_engine.stepping.stream_odds import ADAPTIVE

    life.warm_up()
    if job.megabytes:
        life.set_memory_budget(job.megabytes)
    if stepper == "alone":
        life.set_threads(1)
    # What is loaded on demand is loaded now, and the rule is compiled, so none of it counts.
    require(resume_streams)
    if life.describe(job.file).rule != str(life.LIFE):
        cell = life.from_cells([(0, 0)], life.load(job.file).rule)
        for method in (Method.HASHLIFE, Method.TILES):
            use_policy(always(method))
            cell.advance(1)
    use_policy(ADAPTIVE if stepper in ("ours", "alone") else always(Method[stepper.upper()]))
    return _time(life.load, life.Pattern.advance, lambda end: end.occupied().population, job)


if __name__ == "__main__":
    contestant, *fields = json.loads(sys.argv[1])
    others = {
        "lifelib": partial(_lifelib, 1),
        "streamlife": partial(_lifelib, -1),
        "released": _released,
        "runner": _runner,
    }
    print(json.dumps(others.get(contestant, partial(_ours, contestant))(Job(*fields))))
