"""Time the window: frames at every zoom, launch, and idle load.

    python tests/benchmarks/frames.py [PATTERN_FOLDER] [--only SECTION ...]

From PATTERN_FOLDER it takes caterpillar, metapixel-galaxy and hydra (.mc.gz), and for
`states` the WireWorld computer, ../states/patterns/WireWorld-primes.mc. Soups are always included.
It uses the display if there is one (try xvfb-run -s "-screen 0 1920x1080x24"), and SDL's dummy
driver otherwise. Times are wall times, a frame's including its flip; the last column of a table of
frames is the processor time of the window's thread, which a busy machine inflates less.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import life_engine as life
from driver import Driver
from life_viewer import app, library
from life_viewer.field import MAX_ZOOM

SIZE = (1920, 1080)
FRAME_MS = 1000 / 60
WORKLOADS = ("caterpillar", "metapixel-galaxy", "hydra")
FRAMES_A_NOTCH = 3

FIRST_PICTURE = """
import os
from life_viewer import app
from life_viewer.cli import main
frame = app.App.frame
def frame_then_leave(self):
    if frame(self) and self.editor.session.pattern:
        os._exit(0)
app.App.frame = frame_then_leave
main()
"""


def fresh(function, *arguments):
    """Call a function in a new process, where nothing is memoised."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, life.warm_up) as pool:
        return pool.submit(function, *arguments).result()


def use_any_display():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")


def opened(pattern, **settings):
    driver = Driver(window_size=SIZE, **settings)
    driver.session.questions.stack.clear()  # the offer to restore the last window's work
    driver.resize(SIZE)
    driver.runner.replace(pattern)
    driver.settle()
    driver.press("Esc", "F")
    return driver


def timed_frame(driver):
    """One frame's wall and processor milliseconds, after which it waits as the app's loop does."""
    started, used = time.perf_counter(), time.thread_time()
    driver.app.frame()
    spent, used = time.perf_counter() - started, time.thread_time() - used
    time.sleep(max(FRAME_MS / 1000 - spent, 0))
    return spent * 1000, used * 1000


def sweep_zooms(driver):
    """Rows of zoom, wall and processor time: out to the whole torus by the wheel, and flying back.

    The view moves in every frame, so that no frame can reuse the last one's picture.
    """
    camera, rows = driver.editor.camera, []
    camera.show(camera.view.zoom_to(MAX_ZOOM))
    driver.session.settings.change(motion=True)
    for _ in range(2 * (MAX_ZOOM - camera.view.min_zoom)):
        camera.zoom(-1)
        for _ in range(FRAMES_A_NOTCH):
            camera.pan(3 if len(rows) % 2 else -3, 0)
            times = timed_frame(driver)
            rows.append((camera.view.zoom, *times))
    camera.fit(driver.session.pattern)
    while camera.is_moving:
        times = timed_frame(driver)
        rows.append((camera.view.zoom, *times))
    return np.array(rows)


def table_of_frames(patterns):
    heads = f"{'median':>8}{'99%':>8}{'worst':>8}{'in time':>9}{'at zoom':>9}{'99% busy':>10}"
    print(f"{'ms a frame':38}{heads}")
    for name, pattern in patterns.items():
        for state in ("idle", "running", "running, activity"):
            driver = opened(pattern, activity="activity" in state)
            if state != "idle":
                driver.runner.set_speed(life.Speed(life.Speed().level + 10 * (state == "running")))
                driver.runner.run()
            zooms, wall, busy = sweep_zooms(driver).T
            driver.close()
            figures = "".join(f"{ms:8.1f}" for ms in np.percentile(wall, (50, 99, 100)))
            print(
                f"{name + ', ' + state:38}{figures}{np.mean(wall < FRAME_MS):9.1%}"
                f"{f'2^{zooms[busy.argmax()]:.1f}':>9}{np.percentile(busy, 99):10.1f}",
                flush=True,
            )


def soup(rule, side=4096):
    return life.random_fill(life.Rect(0, 0, side, side), 0.4, seed=1, rule=rule)


def frames(folder):
    patterns = {name: life.load(folder / f"{name}.mc.gz") for name in WORKLOADS if folder}
    table_of_frames(patterns | {"soup 4096": soup("B3/S23")})


def states(folder):
    computer = folder and folder.parent / "states/patterns/WireWorld-primes.mc"
    patterns = {"WireWorld computer": life.load(computer)} if computer else {}
    soups = {"Generations soup": "345/2/4", "hexagonal soup": "B2/S34H"}
    table_of_frames(patterns | {name: soup(rule) for name, rule in soups.items()})


def launch(_):
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", FIRST_PICTURE], check=True)
        seconds.append(time.perf_counter() - started)
    print(f"from the command to the first picture of the pattern: {np.median(seconds):.2f} s")


def idle(_):
    driver = opened(library.opening().pattern())
    for seconds in (1, 4):  # The first spell lets the thumbnails and the tooltip timer end.
        started, used = time.perf_counter(), time.process_time()
        while time.perf_counter() < started + seconds:
            timed_frame(driver)
    print(f"paused and idle: {(time.process_time() - used) / seconds:.1%} of one core")
    driver.close()


def main():
    sections = {each.__name__: each for each in (frames, states, launch, idle)}
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("folder", nargs="?", type=Path, metavar="PATTERN_FOLDER")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    arguments = parser.parse_args()
    use_any_display()
    life.warm_up()
    app.favour_frames()
    for name in arguments.only:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            os.environ["INFINITE_LIFE_HOME"] = home
            sections[name](arguments.folder)
        print()


if __name__ == "__main__":
    main()
