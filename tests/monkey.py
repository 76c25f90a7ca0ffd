"""A seeded monkey that abuses the window under a small memory budget.

    NUMBA_BOUNDSCHECK=1 python tests/monkey.py --seconds 600 [--seed N] [--patterns FOLDER]

Rounds of random input, at every window size, in several tabs and on any number of threads,
alternate with three checks: edits whose result is worked out on plain sets; edits and tools under
other rules, which one undo must take back; and a large soup, run in a second tab and changed by a
script. Throughout, any two frames of one history must agree with the reference stepper. It
writes only inside its own temporary folder. The seed fixes the input; timing still varies.
"""

import argparse
import faulthandler
import gc
import logging
import os
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pygame

import life_engine as life
import reference
import reference_states
from driver import Driver
from life_viewer import library
from life_viewer.app import favour_frames
from life_viewer.editor.actions import ACTIONS, AREAS
from life_viewer.editor.asking.file_chooser import FileChooser
from life_viewer.storage import scripts_folder

BUDGET_MEGABYTES = 64
HANG_SECONDS = 90
LONGEST_FRAME_SECONDS = 2
MOST_GROWTH_MEGABYTES = 48
MOST_PRESSES_TO_CALM = 20
MOST_REPLAYED_CELL_STEPS = 20_000

CHORDS = [chord for action in ACTIONS.values() for chord in action.default_keys.split()]
KEYS = [*CHORDS, *["Enter", "Esc", "Tab", "Up", "Down", "Left", "PageDown", "Ctrl+V"] * 4]
KEYS += ["Shift+Home", "End", "Ctrl+Left", "Ctrl+Shift+Right", "Ctrl+Backspace", "Shift+Up"]
KEYS.remove("Ctrl+Q")
SCALES = [0.0, *(quarters / 4 for quarters in range(2, 17))]
THREADS = (None, 1, 2, 3, 8)
LONGEST_SIDES = (400, 2000, 2000, 4000)
TRIANGLES = "R1,C2,S3-5,B4,NL"
TYPED = [
    *("12", "1e9", "2^70", "-3", "2^31, 2^31", "0, 0", "50%", "glider", "saved", "saved.mc.gz"),
    *("B36/S23", "B3/S23", "B0/S2", "B3/S23:T30,20", "B3/S23:K20*,20", "B2-a/S12", "/2/3"),
    *("LifeHistory", "LifeSuper", "WireWorld", "345/2/4", "R2,C0,M1,S6..9,B7..8,NM", "W110"),
    *("B2/S34H", TRIANGLES, "0", "1", "3, 4", "5, 5, 2", "30", "1e30, -1e30", "64 x 64"),
    *("<b>&amp;", "%{x}", "日本語", "\u200d", "\u0301e\u0301\u00ad", "\U0001f600", "x" * 30),
]
PASTED = [
    *("", "no pattern", "x = 2, y = 1, rule = B2/S\n2o!", "1000000000o!", "a\tb\x01\n\n<i>"),
    "x = 5, y = 2, rule = LifeHistory\nABCDE$F3A!",
    "x = 4, y = 1, rule = WireWorld\nBA2C!",
    '#C [[ ZOOM 3 X 9 STEP 7 LABEL 1 1 4 "<b>here" TRACK 1/4 1/4 ]]\nbo$2bo$3o!',
]
SCRIPTS = {
    "shift": "tab.pattern = tab.pattern.shift(1, 0)",
    "ask": "tab.say(tab.ask('What?'))",
    "open": "tab.open(tab.pattern)",
    "fail": "tab.pattern.crop(tab.selection).shift(1 / 0, 0)",
    "endless": "while True: __import__('time').sleep(1)",
    "crash": "__import__('os')._exit(3)",
}
LIFE_LAW = reference_states.counting({3}, {2, 3})
LAWS = {
    "LifeHistory": reference_states.history(LIFE_LAW),
    "LifeSuper": reference_states.super_(LIFE_LAW),
    "345/2/4": reference_states.generations(reference_states.counting({2}, {3, 4, 5}), 4),
}
COMMANDS = [action for action in ACTIONS.values() if action.name != "quit"]
# Those that may change the selected cells.
EDITS = [a for area in AREAS if area.title in ("Selection", "Build") for a in area.actions]
BRUSHES = ("draw", "line", "rectangle", "ellipse", "flood")
TOOLS = (*BRUSHES, "pick", "select", "pan", "ruler", "label", "eyedropper", "symmetry", "trace")
ROUND_OF_EDITS = (
    "paint", "paint", "paste", "move", "flip", "clear", "step", "run", "undo", "back"
)  # fmt: skip


def resident_megabytes():
    """Zero where the system does not say."""
    if sys.platform != "linux":
        return 0
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def stepped(cells, generations):
    """Life on an array that has room to grow."""
    for _ in range(generations):
        rows = cells + np.roll(cells, 1, 0) + np.roll(cells, -1, 0)
        block = rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1)
        cells = (block == 3) | (block == 4) & cells
    return cells


class Monkey:
    def __init__(self, seed, folder, files=()):
        self.random = random.Random(seed)
        self.folder = folder
        self.counts = Counter()
        self.slowest_frame = 0.0
        self.memory = []
        self.texts = [entry.text for entry in library.entries()]
        self.files = [folder / "missing.rle", folder, folder / "broken.rle"]
        self.files[-1].write_text("x = 3, y = 3\n3o$?!")
        for number, file in enumerate(files):
            self.files.append(folder / f"{number}-{file.name}")
            self.files[-1].write_bytes(file.read_bytes())
        for number, text in enumerate(self.random.sample(self.texts, 12)):
            self.files.append(folder / f"{number}.rle")
            self.files[-1].write_text(text, encoding="utf-8")
        scripts_folder().mkdir(parents=True)
        for name, line in SCRIPTS.items():
            script = f'"""Script to {name}"""\ndef run(tab):\n    {line}\n'
            (scripts_folder() / f"{name}.py").write_text(script)
        self.driver = Driver(folder=str(folder), library_folders=(str(folder),))
        self.driver.display.window.minimum_size = (1, 1)  # a tiling window manager ignores it
        self._seen = None

    def play(self, seconds):
        deadline = time.monotonic() + seconds
        try:
            while True:
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
                for _ in range(60):
                    self.misbehave()
                self.calm_down()
                self.edit_with_care()
                self.edit_and_undo()
                self.run_in_another_tab()
                gc.collect()
                self.memory.append(resident_megabytes())
                if time.monotonic() > deadline:
                    break
        finally:
            faulthandler.cancel_dump_traceback_later()
            self.driver.workspace.has_quit = True  # or its recovery copies would stay locked
            self.driver.close()

    def frame(self):
        driver = self.driver
        # A file dialog that has wandered off is closed before it gets more input.
        for question in driver.session.questions.stack:
            if isinstance(question, FileChooser) and question.folder != self.folder:
                driver.session.questions.close(question)
        started = time.monotonic()
        driver.app.frame()
        self.slowest_frame = max(self.slowest_frame, time.monotonic() - started)
        assert not re.search(r"unexpected \w*(Error|error|Exception)", driver.notices), (
            driver.notices
        )
        self.compare_with_reference()

    def compare_with_reference(self):
        seen, now = self._seen, self.driver.runner.snapshot
        self._seen = now
        if seen is None or seen.revision != now.revision or now.pattern.rule.grid:
            return
        early, late = sorted((seen.pattern, now.pattern), key=lambda pattern: pattern.generation)
        span = late.generation - early.generation
        if 0 < span * max(early.population, late.population, 100) <= MOST_REPLAYED_CELL_STEPS:
            laws = {life.parse_rule(name): law for name, law in LAWS.items()}
            if early.rule.family is life.Family.LIFE:
                cells, table = reference.cells_of(early), early.rule.table
                expected = reference.step_table(cells, table, span, early.generation)
                assert reference.cells_of(late) == expected
                self.counts["frames replayed"] += 1
            elif early.rule in laws and early.occupied().population * span < 2000:
                states = reference_states.states_of(early)
                expected = reference_states.step(states, laws[early.rule], span)
                assert reference_states.states_of(late) == expected
                self.counts["frames replayed with states"] += 1

    def somewhere(self):
        """Any pixel, with a liking for the controls."""
        choose = self.random
        if choose.random() < 0.4:
            rect = choose.choice(self.driver.screen.gui.controls).rect
        else:
            rect = self.driver.display.surface.get_rect().inflate(20, 20)
        return tuple(int(rect[axis] + choose.random() * rect[axis + 2]) for axis in (0, 1))

    def on_field(self):
        rect = self.driver.screen.field.rect
        return tuple(rect[axis] + self.random.randrange(rect[axis + 2]) for axis in (0, 1))

    def misbehave(self):
        driver, choose = self.driver, self.random
        kinds = {"key": 40, "click": 14, "drag": 16, "wheel": 6, "type": 9, "paste": 6}
        kinds |= {"command": 20, "script": 1, "load": 3, "resize": 3, "wait": 5}
        kinds |= {"tool": 8, "threads": 1}
        [kind] = choose.choices([*kinds], kinds.values())
        if driver.question and kind in ("command", "script", "tool"):
            driver.post_key(choose.choice(("Enter", "Esc")))
            self.frame()
            return
        self.counts[kind] += 1
        in_chooser = isinstance(driver.question, FileChooser)
        if kind == "key":
            driver.post_key(choose.choice(KEYS).replace("/", "Ctrl+F"))
        elif kind in ("command", "script"):
            script = f"Script to {choose.choice([*SCRIPTS])}"
            self.post_command(choose.choice(COMMANDS).title if kind == "command" else script)
        elif kind == "tool":
            self.post_command(ACTIONS[choose.choice(TOOLS)].title)
            driver.post_drag(*(self.on_field() for _ in range(choose.randint(1, 3))))
        elif kind == "threads":
            life.set_threads(choose.choice(THREADS))
        elif kind in ("click", "drag"):
            driver.post_drag(
                *(self.somewhere() for _ in range(1 if kind == "click" else 3)),
                button=choose.choice((1, 1, 1, 1, 2, 3, 4)),
                shift=choose.random() < 0.3,
                release=choose.random() < 0.9,
            )
        elif kind == "wheel":
            driver.post_move(self.somewhere())
            driver.post_wheel(choose.choice((-20, -3, -1, 1, 3, 20)))
        elif kind == "type":
            if not driver.question:
                driver.post_key(choose.choice(("R", "R", "Ctrl+G", "Ctrl+J", "I", "Ctrl+F")))
            text = choose.choice(TYPED)
            driver.post_text(text.replace("/", "") if in_chooser else text)
            driver.post_key("Enter")
        elif kind == "paste":
            pygame.scrap.put_text(choose.choice(choose.choice((self.texts, self.texts, PASTED))))
            driver.post_key("Ctrl+V")
        elif kind == "load":
            driver.post(pygame.DROPFILE, file=str(choose.choice(self.files)))
        elif kind == "resize":
            # The scales are all that the settings take.
            sides = (choose.choice(LONGEST_SIDES) for _ in range(2))
            driver.display.window.size = [choose.randint(1, most) for most in sides]
            driver.session.settings.change(interface_scale=choose.choice(SCALES))
        else:
            time.sleep(choose.random() * 0.2)
        self.frame()
        if driver.runner.running:
            time.sleep(0.01)
            self.frame()

    def post_command(self, title):
        self.driver.post_key("Ctrl+Shift+P")
        self.driver.post_text(title)
        self.driver.post_key("Enter")

    def back_out(self):
        question = self.driver.question
        choices = {choice.label: choice for choice in getattr(question, "choices", ())}
        if "Discard" in choices:
            self.driver.session.questions.choose(question, choices["Discard"])
        else:
            self.driver.post_key("Esc")
        self.frame()

    def calm_down(self):
        """Esc, or Discard where typing is at stake, must quiet the window, and New empty it."""
        driver = self.driver
        driver.session.settings.change(interface_scale=0.0, keys=())
        driver.display.window.size = self.random.randint(800, 1700), self.random.randint(600, 1250)
        driver.post(pygame.MOUSEBUTTONUP, pos=(0, 0), button=pygame.BUTTON_LEFT)
        for _ in [*driver.workspace.tabs, None]:
            for _ in range(8):
                self.back_out()
            driver.post_key("Ctrl+Tab")
            self.frame()
        driver.settle()
        presses = 0
        while driver.question or driver.runner.running or driver.editor.ghost.active:
            presses += 1
            assert presses <= MOST_PRESSES_TO_CALM, f"no way out of {driver.question}"
            self.back_out()
            driver.settle()
        for _ in driver.workspace.tabs[1:]:
            driver.press("Ctrl+W")
            if driver.question:
                driver.choose("Don’t save")
        assert len(driver.workspace.tabs) == 1
        driver.press("Esc", "Esc")
        driver.answer("R", "Life")
        driver.press("Ctrl+N")
        if driver.question:
            driver.choose("Don’t save")
        driver.press("F2", "[")
        while driver.editor.ghost.mode.value != "Or":
            driver.press("Shift+M")
        if self.random.random() < 0.5:
            driver.answer("Ctrl+J", "2^31, 2^31")
        assert driver.cells == set() and driver.session.pattern.rule == life.LIFE

    def edit_with_care(self):
        driver, choose = self.driver, self.random
        centre_x, centre_y = driver.editor.camera.view.centre
        past = [set()]

        def rectangle(x, y, width, height):
            return reference.drawn(f"{'O' * width} " * height, x, y)

        def moved(cells, change):
            return {tuple(map(reference.wrap, change(*cell))) for cell in cells}

        for _ in range(10):
            kind, cells = choose.choice(ROUND_OF_EDITS), past[-1]
            x, y = centre_x + choose.randint(-9, 3), centre_y + choose.randint(-6, 3)
            width, height, dx, dy = (choose.randint(2, 7) for _ in range(4))
            inside = cells & rectangle(x, y, width, height)
            before = driver.session.pattern.generation
            if kind in ("move", "flip", "clear"):
                driver.drag((x, y), (x + width - 1, y + height - 1), shift=True)
            if kind == "paint":
                driver.drag((x, y), (x + width - 1, y))
                stroke = rectangle(x, y, width, 1)
                cells = cells - stroke if rectangle(x, y, 1, 1) <= cells else cells | stroke
            elif kind == "paste":
                driver.paste("b2o$2o$bo!", (x, y))
                cells = cells | reference.drawn(".OO OO. .O.", x - 1, y - 1)
            elif kind == "move":
                driver.drag((x, y), (x + dx, y - dy))
                cells = cells - inside | moved(inside, lambda i, j: (i + dx, j - dy))  # noqa: B023
            elif kind == "flip":
                driver.press("X")
                cells = cells - inside | moved(inside, lambda i, j: (2 * x + width - 1 - i, j))  # noqa: B023
            elif kind == "clear":
                driver.press("Delete")
                cells = cells - inside
            elif kind == "undo":
                if len(past) > 1:
                    driver.press("Ctrl+Z")
                    past.pop()
                    assert driver.cells == past[-1]
                    driver.press("Ctrl+K")
                continue
            else:
                driver.press(*{"step": ["Space"], "back": ["Space"], "run": ["Enter"] * 2}[kind])
                if kind == "back":
                    past.append(reference.step(cells))
                    driver.press("B")
                cells = reference.step(cells, driver.session.pattern.generation - before)
            driver.press("Ctrl+K")
            assert driver.cells == cells, kind
            if cells != past[-1] or kind == "back" or driver.session.pattern.generation != before:
                past.append(cells)
            self.counts["edits checked"] += 1

    def edit_and_undo(self):
        driver, choose = self.driver, self.random
        driver.answer("R", choose.choice([*LAWS, "WireWorld", "Life", "B2/S34H", TRIANGLES]))
        x, y = driver.editor.camera.view.centre
        for _ in range(4):
            driver.press("Ctrl+K", "F2", "Q")
            driver.drag((x - 3, y - choose.randint(0, 3)), (x + choose.randint(0, 3), y + 2))
            driver.press("Space")
            driver.drag((x - 4, y - 3), (x + 4, y + 3), shift=True)
            before, action = driver.session.pattern, choose.choice(EDITS)
            self.post_command(action.title)
            driver.settle()
            for chord in ("Enter", "Esc"):  # take what a dialog suggests, or else leave it
                if driver.question:
                    driver.press(chord)
            self.check_undo(before, action.name)
            if action.name.startswith("soup"):
                return
        driver.press("Shift+S", *["Down"] * choose.randint(1, 9), "Enter")
        self.post_command(ACTIONS[brush := choose.choice(BRUSHES)].title)
        before = driver.session.pattern
        driver.drag((x - 2, y - 1), (x + choose.randint(-4, 4), y + choose.randint(-3, 3)))
        self.check_undo(before, brush)

    def check_undo(self, before, name):
        driver = self.driver
        if (after := driver.session.pattern) != before:
            driver.press("Ctrl+Z")
            assert driver.session.pattern == before, name
            driver.press("Ctrl+Y")
            assert driver.session.pattern == after, name
            self.counts["commands undone"] += 1

    def run_in_another_tab(self):
        """The soup is large enough for helpers to be called."""
        driver, choose = self.driver, self.random
        life.set_threads(choose.choice(THREADS))
        first, untouched = driver.editor, driver.session.pattern
        side, generations = choose.randint(300, 900), choose.randint(1, 100)
        rect = life.Rect(choose.choice((0, 2**31 - 200)), -9, side, side)
        soup, room = life.random_fill(rect, 0.4, choose.randrange(1000)), rect.grow(generations + 1)
        driver.press("Ctrl+T")
        driver.runner.replace(soup)
        driver.answer("Ctrl+G", str(generations))
        expected = stepped(soup.to_array(room), generations)
        assert np.array_equal(driver.session.pattern.to_array(room), expected)
        self.counts["soups checked"] += 1
        if choose.random() < 0.2:
            self.post_command("Script to shift")
            driver.settle()
            assert np.array_equal(driver.session.pattern.to_array(room.shift(1, 0)), expected)
            self.counts["scripts checked"] += 1
        driver.press("Ctrl+Shift+Tab")
        assert driver.editor is first and driver.session.pattern == untouched


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--patterns", type=Path, help="a folder of further files to load")
    arguments = parser.parse_args()
    files = sorted(filter(Path.is_file, arguments.patterns.iterdir())) if arguments.patterns else ()
    files = [file.absolute() for file in files]
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    logging.basicConfig()
    logging.getLogger("life_engine").setLevel(logging.DEBUG)  # the tracebacks behind notices
    life.set_memory_budget(BUDGET_MEGABYTES)
    life.warm_up()
    favour_frames()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve() / "files"
        folder.mkdir()
        for home in ("INFINITE_LIFE_HOME", "HOME", "USERPROFILE"):
            os.environ[home] = str(folder.parent)
        monkey = Monkey(arguments.seed, folder, files)
        monkey.play(arguments.seconds)
    # Arenas and caches fill in the first half, so growth is judged in the second.
    half = len(monkey.memory) // 2
    early, late = max(monkey.memory[: half + 1]), statistics.median(monkey.memory[-15:])
    print(", ".join(f"{count} {kind}" for kind, count in monkey.counts.items()))
    print(f"slowest frame {monkey.slowest_frame * 1000:.0f} ms")
    print(f"resident memory {early:.0f} MB by half time, {late:.0f} MB at the end")
    assert monkey.slowest_frame < LONGEST_FRAME_SECONDS, "the window froze"
    assert half < 20 or late - early < MOST_GROWTH_MEGABYTES, "memory keeps growing"


if __name__ == "__main__":
    main()
