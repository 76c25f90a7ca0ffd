"""How long starting takes, cold and warm, beside another checkout. Run it on an idle machine.

Run: python tests/benchmarks/starting.py [OTHER_CHECKOUT]

Each figure is the time on the clock from launching Python. The window is SDL's dummy one. It
*shows* at the first frame with the opening pattern, and *steps* when that has moved on. The other
checkout's cold window is left out, unless --all is given, since it takes longest.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WARM_REPEATS = 7
RUN = ["-m", "life_viewer", "run", "r-pentomino", "-g", "1103"]
IMPORT = ["-c", "import life_engine"]
WINDOW = """
import sys, time
from life_viewer import app, cli

frame, launched, seen, longest = app.App.frame, float(sys.argv[1]), [], 0.0

def watched(self):
    global longest
    start = time.perf_counter()
    drew = frame(self)
    longest = max(longest, time.perf_counter() - start) if seen else 0.0
    pattern = self.editor.session.pattern
    if drew and pattern and (not seen or pattern.generation):
        seen.append(time.time() - launched)
    if len(seen) == 2:
        print(*seen, longest, flush=True)
        raise KeyboardInterrupt
    return drew

app.App.frame = watched
cli.main([])
"""


class Checkout:
    def __init__(self, root, scratch):
        self.scratch, self.figures = Path(tempfile.mkdtemp(dir=scratch)), {}
        packages = [str(root.resolve() / folder) for folder in ("engine", "viewer", "assets")]
        self.environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(packages),
            "PYTHONPYCACHEPREFIX": str(Path(scratch, "bytecode")),
            "PYTHONDONTWRITEBYTECODE": "",
            "INFINITE_LIFE_HOME": str(self.scratch / "home"),
            "SDL_VIDEODRIVER": "dummy",
        }
        # An installed program comes with its bytecode.
        refresh = "from numba.core.registry import cpu_target as t; t.target_context.refresh()"
        self.python("-c", f"import life_viewer.app, life_viewer.cli.commands; {refresh}")

    def python(self, *arguments):
        command = [sys.executable, *arguments]
        options = {"env": self.environment, "cwd": self.scratch, "timeout": 300}
        return subprocess.run(command, check=True, capture_output=True, **options).stdout

    def empty_cache(self):
        self.environment["INFINITE_LIFE_CACHE"] = tempfile.mkdtemp(dir=self.scratch)

    def note(self, label, seconds):
        self.figures.setdefault(label, []).append(seconds)

    def time(self, label, arguments):
        start = time.perf_counter()
        self.python(*arguments)
        self.note(label, time.perf_counter() - start)

    def time_window(self, label):
        shows, steps, longest = map(float, self.python("-c", WINDOW, str(time.time())).split())
        self.note(f"{label} window shows", shows)
        self.note(f"{label} window steps", steps)
        self.note(f"{label} window's longest frame", longest)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", type=Path)
    parser.add_argument("--all", action="store_true")
    arguments = parser.parse_args()
    roots = filter(None, (Path(__file__).parents[2], arguments.other))
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = [Checkout(root, scratch) for root in roots]
        for checkout in checkouts if arguments.all else checkouts[:1]:
            checkout.empty_cache()
            checkout.time_window("cold")
        for checkout in checkouts:
            checkout.empty_cache()
            checkout.time("cold run", RUN)
            checkout.python("-c", "import life_engine; life_engine.warm_up()")
        for _ in range(WARM_REPEATS):
            for checkout in checkouts:
                checkout.time("warm import", IMPORT)
                checkout.time("warm run", RUN)
                checkout.time_window("warm")
    print(f"{'seconds':30}{'this':>8}{'other':>8}{'ratio':>8}")
    for label in checkouts[0].figures:
        row = [statistics.median(c.figures[label]) for c in checkouts if label in c.figures]
        row += [row[0] / row[1]] if len(row) == 2 else []
        print(f"{label:30}" + "".join(f"{figure:8.3f}" for figure in row))


if __name__ == "__main__":
    main()
