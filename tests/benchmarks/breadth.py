"""Time every feature through Python, the command line, the runner and the window.

    python tests/benchmarks/breadth.py [SECTION ...] [--input NAME_OR_FILE ...] [--action NAME ...]

Times are wall times. Each column comes from a fresh process, with the kernels already loaded.
frames.py times the window at every zoom.
"""

import argparse
import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from statistics import median

import actions
import frames
from frames import fresh

import life_engine as life
from life_viewer import app, library
from life_viewer.field import View, export_image


def named(name):
    return library.find(name).pattern()


def soup(side, rule="B3/S23"):
    return life.random_fill(life.Rect(0, 0, side, side), 0.4, seed=5, rule=rule)


INPUTS = {
    "gun": lambda: named("Simkin glider gun").advance(500),
    "soup 2048": lambda: soup(2048).advance(50),
    "breeder 10^12": lambda: named("Gosper's breeder").advance(2**25),
    "History 1024": lambda: soup(1024, "LifeHistory").advance(50),
}
SMALL_AND_LARGE = ("gun", "soup 2048")  # for the sections that take long
IDENTIFY_LIMIT = 2000
PATIENCE_SECONDS = 1
COMMAND_PATIENCE_SECONDS = 3
PLAYING_SECONDS = 1
STEPS_BACK = 20
HEADINGS = {"window": "window, ms (frame / busy)", "runner": "runner (median / worst)"}
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def shown(duration):
    if duration < 1e-3:
        return f"{duration * 1e6:.1f} us"
    return f"{duration * 1e3:.1f} ms" if duration < 1 else f"{duration:.2f} s"


def timed(work):
    """How long the work takes, or how long it takes to be refused."""
    start = time.perf_counter()

    def give_up(_):
        if time.perf_counter() - start > PATIENCE_SECONDS:
            raise life.Cancelled

    try:
        with life.watching(give_up):
            return shown(seconds(work))
    except life.Cancelled:
        return f"over {PATIENCE_SECONDS} s"
    except (life.LifeError, subprocess.CalledProcessError):
        return f"refused, {shown(time.perf_counter() - start)}"
    except subprocess.TimeoutExpired:
        return f"over {COMMAND_PATIENCE_SECONDS} s"


def python_features(path):
    for rule in (
        "LifeHistory",
        "345/2/4",
        "WireWorld",
        "B3/S23:T99",
        BOSCO,
    ):  # Their kernels are loaded on demand.
        soup(64, rule).advance(9).to_array()
    life.find(soup(64), named("block"))
    rows = {"load macrocell": timed(lambda: life.load(path))}
    pattern, rle = life.load(path), path.with_suffix(".rle")
    rows["population and bounds"] = timed(lambda: (pattern.population, pattern.bounds))
    box = pattern.bounds
    half = life.Rect(box.x + box.width // 4, box.y + box.height // 4, box.width // 2, box.height)
    other, dot = pattern.shift(11, 5), life.from_cells([half[:2]], pattern.rule)
    view, block = View(800, 600).fit(box), named("block")
    scene, glider, eater = actions.with_glider_and_eater(pattern)
    corner = life.Rect(box.x, box.y, min(box.width, 2048), min(box.height, 2048))
    packed, wires = path.with_suffix(".mc.gz"), pattern.alive().with_rule("WireWorld")
    cell = glider.cells()[0].tolist()
    features = {
        "save macrocell": lambda: life.save(pattern, path.with_suffix(".copy.mc")),
        "save RLE": lambda: life.save(pattern, rle),
        "load RLE": lambda: life.load(rle),
        "to and from text": lambda: life.parse(life.to_text(pattern.crop(corner))),
        "save and load gzipped": lambda: (life.save(pattern, packed), life.load(packed)),
        "list the cells": lambda: life.from_cells(pattern.crop(corner).cells()),
        "describe a file": lambda: life.describe(path),
        "pickle": lambda: pickle.loads(pickle.dumps(pattern)),
        "to and from an array": lambda: life.from_array(
            pattern.to_array(corner), rule=pattern.rule
        ),
        "count the states": pattern.state_counts,
        "History and back": lambda: pattern.with_rule("LifeHistory").alive(),
        "differences": lambda: pattern.differences(other).population,
        "add a label": lambda: life.directions(life.with_signs(pattern, [life.Sign("A", 0, 0)])),
        "paint a cell": lambda: pattern ^ dot,
        "shift": lambda: pattern.shift(3, 7),
        "rotate": lambda: pattern.rotate(90),
        "flip": lambda: pattern.flip("x"),
        "crop": lambda: pattern.crop(half),
        "clear": lambda: pattern.clear(half),
        "paste (or)": lambda: pattern | other,
        "paste (xor)": lambda: pattern ^ other,
        "random fill": lambda: life.random_fill(half, 0.4, seed=2),
        "advance 1": lambda: pattern.advance(1).population,
        "advance 1000": lambda: pattern.advance(1000).population,
        "advance 1, HighLife": lambda: pattern.with_rule("B36/S23").advance(1).population,
        "advance 10, Generations": lambda: pattern.with_rule("345/2/4").advance(10).population,
        "advance 10, isotropic": lambda: pattern.with_rule("B2-a/S12").advance(10).population,
        "advance 10, hexagonal": lambda: pattern.with_rule("B2/S34H").advance(10).population,
        "advance 10, Super": lambda: pattern.with_rule("LifeSuper").advance(10).population,
        "advance 10, table": lambda: wires.advance(10).population,
        "advance 10, torus": lambda: pattern.with_rule("B3/S23:T1000").advance(10).population,
        "advance 1, range 5": lambda: pattern.crop(corner).with_rule(BOSCO).advance(1).population,
        "pick": lambda: life.pick(pattern, *view.centre),
        "find": lambda: life.find(pattern, block).count,
        "find and replace": lambda: life.find(pattern, block).replaced(life.empty(pattern.rule)),
        "list the parts": lambda: life.parts_list(pattern, library.parts()),
        "trace": lambda: life.trace(scene, *cell),
        "snap": lambda: life.snap(scene - eater, eater),
        "collisions": lambda: life.collisions(glider, eater),
        "export PNG": lambda: export_image(pattern, view, path.with_suffix(".png")),
        "export GIF, 30": lambda: export_image(pattern, view, path.with_suffix(".gif"), frames=30),
        "identify": lambda: life.identify(pattern, IDENTIFY_LIMIT),
        "census": lambda: life.census(pattern),
    }
    return rows | {name: timed(work) for name, work in features.items()}


def command_line(path):
    def command(*words):
        line = [sys.executable, "-m", "life_viewer", *map(str, words)]
        options = {"capture_output": True, "check": True, "timeout": COMMAND_PATIENCE_SECONDS}
        return timed(lambda: subprocess.run(line, **options))

    return {
        "start-up (run glider)": command("run", "glider", "-g", 4),
        "run -g 1000": command("run", path, "-g", 1000),
        "the same, one thread": command("run", path, "-g", 1000, "--threads", 1),
        "run under Generations": command("run", path, "-g", 100, "--rule", "345/2/4", "--json"),
        "convert to RLE": command("run", path, "-g", 0, "-o", path.with_suffix(".rle")),
        "identify": command("identify", path, "--limit", IDENTIFY_LIMIT),
        "find": command("find", path, "block", "--most", 10),
        "find and replace": command(
            "find", path, "block", "--most", 0, "--replace", "tub", "-o", path.with_name("new.mc")
        ),
        "collide (glider, block)": command("collide", "glider", "block"),
        "render PNG": command("render", path, "-o", path.with_suffix(".png")),
        "render GIF, 30": command("render", path, "--frames", 30, "-o", path.with_suffix(".gif")),
    }


def spread(durations):
    return f"{median(durations) * 1e3:.1f} / {max(durations) * 1e3:.0f} ms"


def runner_latency(path):
    """From a command to its snapshot. Pairs are the median / the worst."""
    runner = life.Runner(life.load(path))

    def answer(command, *arguments):
        return seconds(lambda: (command(*arguments), runner.wait()))

    def jump(generations):
        runner.step(generations)
        runner.wait(PATIENCE_SECONDS)
        answer(runner.cancel)

    def paint(x):
        return answer(runner.edit, lambda now: now ^ life.from_cells([(x, 0)], now.rule))

    def interrupt(start, wait, stop):
        start()
        time.sleep(wait)
        return stop()

    rows = {
        "paint": spread([paint(x) for x in range(10)]),
        "undo": spread([answer(runner.undo) for _ in range(10)]),
        "step": spread([answer(runner.step) for _ in range(10)]),
    }
    runner.set_speed(life.Speed(life.Speed.TOP_LEVEL))
    waits = [0.05 * index for index in range(1, 5)]
    for name, start in (("run", runner.run), ("jump", partial(runner.step, 2**60))):
        # An edit that does nothing ends as soon as the thread is free.
        stops = [interrupt(start, w, partial(answer, runner.edit, lambda p: p)) for w in waits]
        answer(runner.cancel)
        rows[f"interrupt a {name}"] = spread(stops)
        answer(runner.reset)
    answer(runner.replace, life.load(path).rotate(90))  # of which nothing is memoised
    for name, generations in (("1000", 1000), ("10^9", 10**9)):
        answer(runner.reset)
        rows[f"jump {name}"] = shown(seconds(partial(jump, generations)))
        start, now = runner.snapshot.start, runner.snapshot.pattern.generation
        if now < start + generations:
            rows[f"jump {name}"] = f"over {PATIENCE_SECONDS} s"
            break
        rows[f"step back after {name}"] = spread(
            [answer(runner.step_back) for _ in range(STEPS_BACK)]
        )
        places = [start + generations * tenth // 11 for tenth in (9, 2, 7, 4, 5)]
        rows[f"scrub within {name}"] = spread([answer(runner.go_to, place) for place in places])
    runner.close()
    return rows


def play(path, speed):
    """The generations that a 1920x1080 window plays, and the seconds until it shows the last."""
    os.environ["INFINITE_LIFE_HOME"] = tempfile.mkdtemp(dir=path.parent)
    frames.use_any_display()
    app.favour_frames()
    driver = frames.opened(life.load(path))
    runner, start = driver.runner, time.perf_counter()
    runner.set_speed(speed)
    runner.run()
    while time.perf_counter() < start + PLAYING_SECONDS:
        frames.timed_frame(driver)
    shown_before = runner.snapshot
    while runner.snapshot is shown_before and runner.running:
        frames.timed_frame(driver)
    snapshot, duration = runner.snapshot, time.perf_counter() - start
    driver.close()
    return snapshot.pattern.generation - snapshot.start, duration


def advance_alone(path, generations, speed):
    """A call of `advance` for each step, counted as no quicker than the speed allows."""
    pattern, total = life.load(path), 0
    _ = pattern.population
    for done in range(0, generations, speed.step):
        start, count = time.perf_counter(), min(speed.step, generations - done)
        pattern = pattern.advance(count)
        _ = pattern.population
        total += max(time.perf_counter() - start, count / speed.step / speed.steps_per_second)
    return total


def playing(path):
    """The window's rate as a share of the engine's own over the same generations."""

    def share(speed):
        generations, duration = fresh(play, path, speed)
        return fresh(advance_alone, path, generations, speed) / duration

    speeds = [life.Speed(life.Speed().level + log2) for log2 in (0, 64)]
    return {str(speed): f"{share(speed):.0%}" for speed in speeds}


def small_calls():
    """A glider, moved on by each call; beside lifelib, in turns, where that is installed."""

    def call_times(call, pattern):
        def again():
            nonlocal pattern
            pattern = call(pattern)

        while True:
            yield timeit.timeit(again, number=500) / 500

    gliders = [life.parse("bo$2bo$3o!")]
    if importlib.util.find_spec("lifelib"):
        import lifelib

        gliders.append(lifelib.load_rules("b3s23").lifetree(n_layers=1).pattern("bo$2bo$3o!"))
    calls = {
        "advance 1": lambda pattern: pattern.advance(1),
        "advance 100": lambda pattern: pattern.advance(100),
        "shift": lambda pattern: pattern.shift(3, 7),
    }
    rows = {}
    for name, call in calls.items():
        timers = [call_times(call, glider) for glider in gliders]
        turns = [[next(timer) for timer in timers] for _ in range(15)]
        ours, *peers = map(median, zip(*turns, strict=True))
        rows[name] = shown(ours) + "".join(f", {ours / peer:.1f}x lifelib's time" for peer in peers)
    return rows


def print_table(title, columns):
    names = dict.fromkeys(name for rows in columns.values() for name in rows)
    print(f"\n{title:28}" + "".join(f"{heading:>26}" for heading in columns))
    for name in names:
        cells = (f"{rows.get(name, '-'):>26}" for rows in columns.values())
        print(f"  {name:26}{''.join(cells)}", flush=True)


def main():
    sections = {
        "python": python_features,
        "command-line": command_line,
        "runner": runner_latency,
        "playing": playing,
        "window": actions.window,
    }
    everything = [*sections, "small-calls"]
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(everything)}")
    parser.add_argument("--input", nargs="+", help=f"files, or {', '.join(INPUTS)}")
    parser.add_argument("--action", nargs="+", help="the window's actions or gestures to time")
    arguments = parser.parse_args()
    wanted = arguments.sections or everything
    if unknown := set(wanted) - set(everything):
        parser.error(f"no such section: {', '.join(unknown)}")
    sections["window"] = partial(actions.window, names=arguments.action)
    life.warm_up()
    unreached = False
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["INFINITE_LIFE_HOME"], paths = folder, {}
        for title in filter(sections.get, wanted):
            columns = {}
            for name in arguments.input or (INPUTS if title == "python" else SMALL_AND_LARGE):
                if name not in paths:
                    paths[name] = Path(folder, f"{len(paths)}.mc")
                    life.save(INPUTS[name]() if name in INPUTS else life.load(name), paths[name])
                columns[Path(name).name[:24]] = fresh(sections[title], paths[name])
            print_table(HEADINGS.get(title, title), columns)
            unreached |= any(actions.UNREACHED in rows.values() for rows in columns.values())
    if "small-calls" in wanted:
        print_table("small-calls", {"glider": fresh(small_calls)})
    if unreached:
        sys.exit("Some actions were not reached: see BEFORE in actions.py")


if __name__ == "__main__":
    main()
