"""End to end: the installed command in a real X window, worked with xdotool and xclip."""

import os
import shutil
import subprocess
import sys
import time

import pytest

import life_engine as life
from life_viewer.recovery import LATER_FILE
from reference import cells_of, drawn, step

MISSING = [program for program in ("Xvfb", "xdotool", "xclip") if not shutil.which(program)]
pytestmark = pytest.mark.skipif(
    bool(MISSING) and os.environ.get("CI") != "true", reason=f"needs {', '.join(MISSING)}"
)

# An empty field opens with cell (0, 0) in its middle, at 16 pixels a cell.
ORIGIN, CELL = (772, 322), 16


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


@pytest.fixture(scope="module")
def display():
    life.warm_up()  # so that the window finds the kernels compiled
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    command.append("-noreset")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


class Window:
    def __init__(self, environment, folder, *arguments):
        self.environment = environment
        command = [sys.executable, "-m", "life_viewer", *arguments]
        self.process = subprocess.Popen(command, env=environment, cwd=folder)
        search = ("search", "--onlyvisible", "--pid", self.process.pid)
        self.id = wait_for(lambda: self.xdotool(*search).split())[-1]
        wait_for(lambda: " - Infinite Life" in self.title, seconds=120)
        self.xdotool("windowraise", self.id, "windowfocus", "--sync", self.id)

    def run(self, *command):
        run = subprocess.run(
            [*map(str, command)], env=self.environment, capture_output=True, timeout=30
        )
        return run.stdout.decode(errors="replace")

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    @property
    def title(self):
        return self.xdotool("getwindowname", self.id)

    def keys(self, *keys):
        self.xdotool("key", "--delay", 40, *keys)

    def type(self, text):
        self.xdotool("type", text)
        self.keys("Return")

    def drag(self, *cells, shift=False):
        moves = [
            ("mousemove", "--window", self.id, ORIGIN[0] + CELL * x, ORIGIN[1] + CELL * y)
            for x, y in cells
        ]
        steps = [moves[0], ("mousedown", 1), *moves[1:], ("mouseup", 1)]
        for command in [("keydown", "shift"), *steps, ("keyup", "shift")] if shift else steps:
            self.xdotool(*command)

    def offer(self, text, encoding="utf-8"):
        """Put text on the clipboard as another program would. xclip ends with the X server."""
        command = ["xclip", "-selection", "clipboard"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(
            command, env=self.environment, input=text.encode(encoding), check=True, **quiet
        )
        wait_for(lambda: self.clipboard.split()[-1:] == text.split()[-1:])

    @property
    def clipboard(self):
        return self.run("xclip", "-selection", "clipboard", "-o")

    def cells(self):
        """The whole pattern, as Ctrl+C gives it to other programs."""
        self.offer("nothing yet")
        self.keys("ctrl+k", "ctrl+c")
        return cells_of(life.parse(wait_for(lambda: self.clipboard.removeprefix("nothing yet"))))

    def new(self):
        wait_for(lambda: "Gosper" in self.title)
        self.keys("ctrl+n")
        wait_for(lambda: "Untitled" in self.title)


@pytest.fixture
def launch(display, tmp_path):
    environment = os.environ | {
        "DISPLAY": display,
        "SDL_VIDEODRIVER": "x11",
        "INFINITE_LIFE_HOME": str(tmp_path / "home"),
    }
    windows = []

    def launch(*arguments):
        windows.append(Window(environment, tmp_path, *arguments))
        return windows[-1]

    yield launch
    for window in windows:
        window.process.kill()
        window.process.wait()


def test_paint_paste_move_undo_save_and_reopen(launch, tmp_path):
    window = launch()
    window.new()
    window.drag((-10, -5), (-4, -5))
    stroke = drawn("OOOOOOO", -10, -5)
    assert window.cells() == stroke

    window.offer("#C café\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n", "latin-1")
    window.keys("ctrl+v")
    window.drag((1, 1))
    window.drag((0, 0), (2, 2), shift=True)
    window.drag((1, 1), (4, 3), (9, 6))
    moved = stroke | drawn(".O. ..O OOO", 8, 5)
    assert window.cells() == moved
    window.keys("ctrl+z")
    assert window.cells() == stroke | drawn(".O. ..O OOO")

    window.keys("ctrl+y", "ctrl+s")
    window.type("work")
    wait_for(lambda: window.title.startswith("work.rle"))
    window.keys("ctrl+q")
    assert window.process.wait(30) == 0
    assert cells_of(life.load(tmp_path / "work.rle")) == moved

    window = launch()
    window.keys("ctrl+o")
    window.type("work.rle")
    wait_for(lambda: window.title.startswith("work.rle"))
    assert window.cells() == moved


def test_the_work_of_two_killed_windows_comes_back(launch, tmp_path):
    def copies():
        return {frozenset(cells_of(life.load(file))) for file in tmp_path.rglob(LATER_FILE)}

    drawings = {frozenset(drawn("OOOOO", 0, row)) for row in (1, 2)}
    works = {frozenset(step(cells)) for cells in drawings}
    windows = []
    for row in (1, 2):
        windows.append(launch())
        windows[-1].new()
        windows[-1].drag((0, row), (4, row))
        windows[-1].keys("space")
    wait_for(lambda: copies() == works)
    windows[0].process.kill()
    windows[1].process.terminate()
    assert all(window.process.wait(30) < 0 for window in windows)

    def restore(window):
        """Enter may come before the question does, but one too many would start a run."""
        time.sleep(0.5)
        window.keys("Return")
        patience = time.monotonic() + 8
        wait_for(lambda: window.title.startswith("*") or time.monotonic() > patience)
        return window.title.startswith("*")

    restored, reset = set(), set()
    window = launch()
    assert any(restore(window) for _ in range(4))
    time.sleep(1)  # for the second tab
    for _ in works:
        restored.add(frozenset(window.cells()))
        window.keys("ctrl+r")
        reset.add(frozenset(window.cells()))
        window.keys("ctrl+Tab")
    assert (restored, reset) == (works, drawings)


def test_a_copy_of_any_size_leaves_the_window_alive(launch, tmp_path):
    for side, is_passed_on in ((1800, True), (5000, False)):
        soup = life.random_fill(life.Rect(0, 0, side, side), 0.4, seed=1)
        life.save(soup, tmp_path / "soup.mc")
        window = launch("soup.mc")
        wait_for(lambda: window.title.startswith("soup.mc"))  # noqa: B023
        window.offer("nothing yet")
        window.keys("ctrl+c")
        text = wait_for(lambda: window.clipboard.removeprefix("nothing yet"))  # noqa: B023
        assert life.parse(text) == soup if is_passed_on else "too many" in text
        window.keys("ctrl+shift+o")
        wait_for(lambda: window.title.startswith("Untitled"))  # noqa: B023


def test_no_display_is_one_line(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["INFINITE_LIFE_HOME"] = str(tmp_path)
    command = [sys.executable, "-m", "life_viewer"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert run.returncode != 0
    [line] = run.stderr.splitlines()
    assert "no display" in line
