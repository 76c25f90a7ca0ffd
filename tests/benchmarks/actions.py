"""Time every row of the action table, and each gesture of the mouse, in a 1920x1080 window.

    python tests/benchmarks/breadth.py window [--action NAME ...]

Each is done in a fresh tab, with everything selected, and its questions are answered. It fails if
an action cannot be reached, so a new one that needs more has to be added to BEFORE.
"""

import os
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

import frames
import pygame

import life_engine as life
from life_viewer import app, library, recovery
from life_viewer.editor.actions import ACTIONS
from life_viewer.editor.asking.questions import Menu
from life_viewer.editor.cells.lattice import CellShape
from life_viewer.editor.cells.symmetry import Symmetry
from life_viewer.editor.editing.building import set_symmetry
from life_viewer.field import MAX_ZOOM
from life_viewer.sources import Opened
from life_viewer.storage import scripts_folder

PATIENCE_SECONDS = 0.7
ROOMY_MS = 12
MOST_QUESTIONS = 3
FIRST_FRAMES = 30  # no hand is quicker than these
FRAMES_AFTER = 2  # for what follows an answer, such as thumbnails
UNREACHED = "not reached "
COMMENTS = ("[[ TRACK 0 0.1 ]]", *["A line of comment, about as long as those in most files."] * 12)
SCRIPT = "def run(tab):\n    tab.pattern |= tab.pattern.shift(40, 0)\n"

# What is done first, by the names of actions and gestures.
BEFORE = {
    "copy": "open_clipboard paste tile_with_clipboard",
    "invert": "undo compare_past",
    "invert undo": "redo",
    "invert compare_past": "fit_differences stop_comparing",
    "scripts": "script_again",
    "history": "clear_envelope next_state previous_state eyedropper repaint",
    "next": "back reset make_start drag_timeline",
    "name_place": "go_to_place remove_label",
    "click_glider": "lock trace find_copies retime phase_back",
    "click_glider copy find_copies": "next_copy previous_copy replace_with_clipboard "
    "replace_with_selection delete_copies stop_finding",
    "click_glider trace": "follow_trace fit_trace stop_tracing",
    "select_glider_and_eater": "collide",
    "hold_eater": "snap snap_back",
    "copy paste": "move_ghost put_ghost_down",
    "select_none draw zoom_close": "drag",
    "select_none line zoom_close": "drag_line",
    "select_none flood zoom_close": "click_flood",
    "select_none rectangle": "drag_rectangle",
    "select_none ellipse": "drag_ellipse",
    "select_none eightfold draw zoom_close": "drag_mirrored",
    "select_none select": "drag_to_select",
    "ruler": "drag_ruler",
    "label": "click_label",
    "zoom_closest": "drag_overview",
    "history zoom_close": "draw_states",
}
NEEDS = {name: steps.split() for steps, names in BEFORE.items() for name in names.split()}
# What is typed into each question or field, before Enter.
TYPED = {
    "open": ["input.mc"],
    "stamp_file": ["input.mc"],
    "save": ["saved"],
    "save_as": ["saved as"],
    "save_stamp": ["stamp"],
    "comments": ["Name"],
    "export_animation": ["10"],
    "search": ["glider"],
    "rule": ["B36/S23"],
    "retime": ["-40"],
    "move_by": ["12, -5"],
    "go_to": ["100"],
    "jump": ["900, 900"],
    "name_place": ["Here"],
    "click_label": ["Here"],
    "commands": ["fit"],
    "help": ["zoom"],
}


def with_glider_and_eater(pattern):
    """They lie clear of its top left corner, and the glider flies away from it."""
    x, y, _, _ = pattern.bounds
    glider = library.find("glider").pattern().rotate(180)
    glider, eater = (
        part.shift(x - way - part.bounds.x, y - way - part.bounds.y).with_rule(pattern.rule)
        for part, way in ((glider, 40), (library.find("eater 1").pattern().rotate(180), 60))
    )
    return pattern | glider | eater, glider, eater


class ObstacleError(Exception):
    pass


def leave_work_behind(path):
    """So that there are files to reopen, and work to restore."""
    driver = frames.Driver(str(path))
    driver.runner.edit(lambda pattern: pattern.shift(1, 0))
    until = time.monotonic() + 3 * recovery.SECONDS_BETWEEN_WRITES
    driver.until(lambda: time.monotonic() > until)
    driver.close()


class Walk:
    def __init__(self, path):
        home = Path(tempfile.mkdtemp(dir=path.parent))
        os.environ["INFINITE_LIFE_HOME"] = str(home)
        scripts_folder().mkdir(parents=True)
        (scripts_folder() / "double.py").write_text(SCRIPT)
        self.pattern, self.glider, self.eater = with_glider_and_eater(life.load(path))
        self.pattern = self.pattern.with_notes(comments=COMMENTS)
        for name in ("input.mc", "dropped.mc"):
            life.save(self.pattern, home / name)
        frames.fresh(leave_work_behind, home / "input.mc")
        self.driver = frames.opened(self.pattern.advance(1), folder=str(home))
        for _ in range(FIRST_FRAMES):
            self.driver.app.frame()
        self.settings = asdict(self.driver.editor.settings)
        self.frames, self.gave_up = [], False

    def gestures(self):
        driver = self.driver
        x, y = driver.screen.field.rect.center
        camera, selection = driver.editor.camera, driver.editor.selection
        near = [(x + 16 * step, y + 9 * step) for step in range(6)]
        both = (self.glider | self.eater).bounds

        def hold_eater():
            pygame.scrap.put_text(life.to_text(self.eater))
            camera.show(camera.view.zoom_to(3).centre_on(*self.eater.bounds[:2]))
            driver.post_move((x, y))
            driver.post_key("Ctrl+V")

        def drag_timeline():
            plot = driver.screen.timeline.plot_area.move(driver.screen.timeline.rect.topleft)
            driver.post_drag(plot.midright, plot.center, plot.midleft)

        def on(role, *shares):
            """A drag through places in a panel, given as shares of its width and height."""
            left, top, width, height = driver.screen.panels[role].rect
            driver.post_drag(*((int(left + width * a), int(top + height * b)) for a, b in shares))

        def drag_handle():
            corner = driver.at(driver.editor.pointer.handles[1, 1])
            driver.post_drag(corner, *near)

        def drop_file():
            driver.post(pygame.DROPFILE, file=str(Path(self.settings["folder"], "dropped.mc")))

        drags = "selection line rectangle ellipse mirrored to_select ruler"
        return {
            "eightfold": lambda: set_symmetry(driver.editor, Symmetry.D8, CellShape.SQUARE),
            **{f"drag_{name}": lambda: driver.post_drag(*near) for name in drags.split()},
            "drag_handle": drag_handle,
            "drag_overview": lambda: on("overview", (0.2, 0.2), (0.5, 0.5), (0.8, 0.6)),
            "drag_tab": lambda: on("tabs", (0.18, 0.5), (0.03, 0.5)),
            "draw_states": lambda: (on("palette", (0.5, 0.6)), driver.post_drag(*near)),
            "click_label": lambda: driver.post_drag((x, y)),
            "click_library": lambda: on("library", (0.3, 0.5)),
            "scroll_library": lambda: (driver.post_move((99, y)), driver.post_wheel(-9)),
            "drop_file": drop_file,
            "zoom_close": lambda: camera.show(camera.view.zoom_to(3)),
            "zoom_closest": lambda: camera.show(camera.view.zoom_to(MAX_ZOOM)),
            "wheel": lambda: (driver.post_move((x, y)), driver.post_wheel(-1)),
            "drag": lambda: driver.post_drag(*near),
            "drag_view": lambda: driver.post_drag(*near, button=pygame.BUTTON_RIGHT),
            "drag_timeline": drag_timeline,
            "click_flood": lambda: driver.post_drag((x, y)),
            "click_glider": lambda: selection.pick(*self.glider.cells()[0].tolist(), 2),
            "select_glider_and_eater": lambda: selection.select(both),
            "hold_eater": hold_eater,
            "move_ghost": lambda: driver.post_move((x + 9, y + 9)),
            "put_ghost_down": lambda: driver.post_drag((x, y)),
            "resize": lambda: setattr(driver.display.window, "size", (1800, 1000)),
        }

    def _frame(self, cause=lambda: None):
        """The cause counts as part of the frame, as a key's action does."""
        started, used = time.perf_counter(), time.thread_time()
        cause()
        self.driver.app.frame()
        self.frames.append((time.perf_counter() - started, time.thread_time() - used))

    def _answer(self, cause):
        """Frames until what it brings about is on the screen."""
        driver, deadline = self.driver, time.perf_counter() + PATIENCE_SECONDS
        self._frame(cause)
        while driver.runner.busy or driver.session.jobs.active():
            if time.perf_counter() > deadline:
                self.gave_up = True
                return
            time.sleep(0.002)
            self._frame()

    def _do(self, name):
        driver = self.driver

        def perform():
            if obstacle := ACTIONS[name].obstacle(driver.editor):
                raise ObstacleError(f"{name}: {obstacle}")
            ACTIONS[name].perform(driver.editor)
            driver.post(pygame.KEYUP, key=0, mod=0)

        self._answer(perform if name in ACTIONS else self.gestures()[name])
        texts = iter(TYPED.get(name, ()))
        for _ in range(MOST_QUESTIONS):
            if not (driver.question or driver.screen.gui.text_box) or self.gave_up:
                break
            for letter in next(texts, ""):
                self._frame(lambda letter=letter: driver.post_text(letter))
            if isinstance(driver.question, Menu):
                self._frame(lambda: driver.post_key("Down"))
            self._answer(lambda: driver.post_key("Enter"))

    def _start_afresh(self):
        driver, workspace = self.driver, self.driver.workspace
        workspace.questions.stack.clear()
        workspace.notices.dismiss()
        workspace.has_quit = False
        workspace.settings.change(**self.settings)
        old = workspace.tabs[1:]
        workspace.add_tab().files.put(Opened(self.pattern))
        for tab in old:
            workspace.tabs.remove(tab)
            tab.close()
            tab.files.recovery.close()
        if driver.display.windowed_size is None:
            driver.display.toggle_full_screen()
        driver.display.window.size = frames.SIZE
        driver.runner.wait()
        workspace.poll()
        driver.editor.pointer.tool = workspace.tabs[0].pointer.tool
        driver.editor.selection.select_all()
        self._answer(lambda: driver.post_move((0, 0)))

    def time(self, name):
        """Seconds to the answer, or None if patience ran out; the longest frame; its busy part."""
        self._start_afresh()
        for step in NEEDS.get(name, ()):
            self._do(step)
            self.driver.settle()
        self.frames, self.gave_up, started = [], False, time.perf_counter()
        self._do(name)
        seconds = None if self.gave_up else time.perf_counter() - started
        for _ in range(FRAMES_AFTER):
            time.sleep(0.002)
            self._frame()
        return seconds, *map(max, zip(*self.frames, strict=True))


def window(path, names=None):
    """The time to the answer, then the longest frame: on the clock / of the window's thread."""
    frames.use_any_display()
    app.favour_frames()
    walk, rows, late = Walk(path), {}, []
    busy = {}
    for name in names or (*ACTIONS, *walk.gestures()):
        try:
            seconds, longest, busiest = walk.time(name)
        except ObstacleError as error:
            print(error, file=sys.stderr)
            rows[name] = UNREACHED
            continue
        answer = f"{seconds * 1e3:.0f}" if seconds else f">{PATIENCE_SECONDS * 1e3:.0f}"
        is_late = longest * 1e3 > frames.FRAME_MS
        rows[name] = f"{answer} ({longest * 1e3:.1f} / {busiest * 1e3:.1f}){' !'[is_late]}"
        late.append(is_late)
        busy[name] = busiest * 1e3
    walk.driver.close()
    worst = max(busy, key=busy.get, default="")
    return rows | {
        "with a late frame (!)": f"{sum(late)} of {len(late)} ",
        f"busy for over {ROOMY_MS} ms": f"{sum(ms > ROOMY_MS for ms in busy.values())} ",
        "the busiest": f"{worst} {busy.get(worst, 0):.1f} ",
    }
