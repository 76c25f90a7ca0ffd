"""What tabs, comparing and scripts cost in a 1080p window.

python tests/benchmarks/workspace.py
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

import life_engine as life
from driver import Driver
from life_viewer.app import favour_frames
from life_viewer.editor.analysis.compare import Comparison
from life_viewer.editor.filing.scripts import script_choices
from life_viewer.sources import Opened
from life_viewer.storage import scripts_folder

SCRIPT = "def run(tab):\n    tab.pattern |= tab.pattern.shift(40, 0)\n"


def seconds_for(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def frames(app, seconds):
    """The time that each took, at 60 a second."""
    times = []
    for _ in range(60 * seconds):
        times.append(seconds_for(app.app.frame))
        time.sleep(max(1 / 60 - times[-1], 0))
    return times


def tell(what, times):
    worst = sorted(times)[len(times) * 99 // 100]
    print(f"{what}: median {statistics.median(times) * 1000:.1f} ms, 99% {worst * 1000:.1f} ms")


def idle_share(app):
    frames(app, 3)  # for the work in the background to end
    started = time.process_time()
    frames(app, 2)
    return f"{(time.process_time() - started) / 2:.1%} of a core"


def soup(seed, side):
    return Opened(life.random_fill(life.Rect(0, 0, side, side), 0.4, seed=seed))


def time_scripts(app):
    scripts_folder().mkdir(parents=True)
    (scripts_folder() / "double.py").write_text(SCRIPT)
    for what, pause in (("a short script, chosen at once", 0), ("chosen after 2 s", 2)):
        [choice] = script_choices(app.editor)
        time.sleep(pause)
        before = app.session.pattern
        print(f"{what}: {seconds_for(lambda: (choice.act(), app.settle())):.2f} s")  # noqa: B023
        assert app.session.pattern == before | before.shift(40, 0)


def time_comparing(app):
    app.editor.files.put(soup(0, 1000))
    app.settle()
    app.runner.edit(lambda pattern: pattern.clear(life.Rect(500, 500, 5, 5)))
    app.press("Shift+C")
    app.runner.run()
    tell("frames while a 1000x1000 soup runs, compared", frames(app, 4))
    app.press("Enter")
    app.until(lambda: Comparison.of(app.editor).differences)
    assert Comparison.of(app.editor).differences.bounds


def time_tabs(app):
    app.editor.files.put(soup(0, 200))
    print(f"idle with one tab: {idle_share(app)}")
    for seed in range(1, 20):
        app.runner.run()
        app.workspace.add_tab().files.put(soup(seed, 200))
        app.settle()
    print(f"idle with 19 running tabs out of sight: {idle_share(app)}")
    times = []
    for _ in range(40):
        app.post_key("Ctrl+Tab")
        times.append(seconds_for(app.app.frame))
    tell("the frame of a change of tab", times)


def main():
    life.warm_up()
    favour_frames()
    with tempfile.TemporaryDirectory() as home:
        os.environ["INFINITE_LIFE_HOME"] = home
        app = Driver("glider")
        app.resize((1920, 1080))
        for measure in (time_scripts, time_comparing, time_tabs):
            measure(app)
        app.close()


if __name__ == "__main__":
    main()
