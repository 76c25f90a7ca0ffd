"""The window and its loop."""

import ctypes
import gc
import os
import sys
import time
from contextlib import closing
from functools import partial

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.editor.workspace import Workspace
from life_viewer.settings import SettingsFile
from life_viewer.ui.controls import Controls
from life_viewer.ui.screen import Screen
from life_viewer.ui.splash import draw_splash
from life_viewer.ui.system import system_clipboard
from life_viewer.ui.system.display import TITLE, Display

FRAMES_PER_SECOND = 60
# Python code on other threads gives way this often; the default would stretch frames fourfold.
SWITCH_SECONDS = 0.0005
# How long a frame waits in all for the runner's answers, so that quick ones show in the same frame.
PATIENCE_SECONDS = 0.005
# Drawing goes on this long after an event, for tooltips to appear and submenus to open.
LINGER_SECONDS = 0.6
SECONDS_BEFORE_SPLASH = 0.6
SPLASH_FRAME_SECONDS = 0.125  # few, since the compilers need the cores
SECONDS_BETWEEN_TRIMS = 5

_COMMANDS = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_M_ARENA_MAX = -8


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), function, None)):
        call(*arguments)


def _return_freed_memory() -> None:
    """glibc keeps what each thread frees, so every lane would hold on to its largest job."""
    _tell_glibc("malloc_trim", 0)


class App:
    """A workspace in a window. `frame` does one frame's work, and draws only if there is news."""

    def __init__(self, display: Display, settings: SettingsFile) -> None:
        self.display = display
        self.workspace = Workspace(settings, system_clipboard)
        self.workspace.window = self
        self.screen = Screen(self.workspace, display.look(settings.values), display.surface.size)
        self._controls = Controls(self.workspace)
        self._shown = -1  # the revision last drawn
        self._framed_at = self._event_at = self._trimmed_at = time.monotonic()

    @property
    def editor(self) -> Editor:
        return self.workspace.editor

    def frame(self) -> bool:
        """Returns whether it drew."""
        now, workspace = time.monotonic(), self.workspace
        events = pygame.event.get()
        for event in events:
            with workspace.guard():
                self._controls.handle(self.display.in_pixels(event), self.screen)
            if event.type in _COMMANDS:
                self._catch_up(now)
        if events:
            self._event_at = now
            workspace.revision.touch()
            self._catch_up(now)
        workspace.update(min(now - self._framed_at, 0.1))
        self._framed_at = now

        shown = workspace.revision.number
        lingers = now < self._event_at + LINGER_SECONDS
        if shown == self._shown and not (lingers or self.editor.session.slow_job):
            return False
        self._shown = shown
        self._draw()
        if now > self._trimmed_at + SECONDS_BETWEEN_TRIMS:
            self._trimmed_at = now
            workspace.jobs.start("return memory", _return_freed_memory, lane="housekeeping")
        return True

    def _catch_up(self, frame_start: float) -> None:
        """Let the next event meet what this one has brought about."""
        self.editor.session.runner.wait(max(frame_start + PATIENCE_SECONDS - time.monotonic(), 0))
        self.workspace.poll()
        with self.workspace.guard():
            self._arrange()

    def _arrange(self) -> None:
        look, size = self.display.look(self.editor.settings), self.display.surface.size
        if look is not self.screen.look:
            self.screen.restyle(look, size)
        self.screen.arrange(size)

    def toggle_full_screen(self) -> None:
        self.display.toggle_full_screen()

    def make_room(self) -> None:
        self.display.make_room(self.editor.settings.interface_scale)

    def type_rule(self) -> None:
        self._arrange()
        if self.screen.toolbar:
            self.screen.toolbar.rule.take_keys()

    def search_library(self) -> None:
        self.workspace.settings.change(library_open=True)
        self._arrange()
        if self.screen.library:
            self.screen.library.search.take_keys()

    def _draw(self) -> None:
        editor = self.editor
        with self.workspace.guard():
            self._arrange()
        self.screen.draw(self.display.surface)
        mark = "*" * editor.files.holds_work
        title = f"{mark}{wording.printable(editor.files.name[:100])} - {TITLE}"
        self.display.show(title, self._controls.cursor(self.screen))

    def close(self) -> None:
        if size := self.display.windowed_size:
            self.editor.session.settings.change(window_size=size)
        self.workspace.close()


def favour_frames() -> None:
    """Tune the process for a window that stays open. Call it again once the engine is warm."""
    sys.setswitchinterval(SWITCH_SECONDS)
    # numba leaves so many objects that a full collection, if it walked them, would take frames.
    gc.freeze()
    # The end of each further arena, up to 64 MB, is never returned, and each thread would get one.
    _tell_glibc("mallopt", _M_ARENA_MAX, 2)


def _warm_up(display: Display, settings: SettingsFile) -> bool:
    """Keep the window alive until the engine can draw and edit. False if the user closed it."""
    jobs, look, problems = life.Jobs(), display.look(settings.values), list[str]()
    job = jobs.start("compile", partial(life.warm_up, background=True), failed=problems.append)
    try:
        while not jobs.wait(0):
            if pygame.event.get(pygame.QUIT):
                return False
            display.surface.fill(look.colours["field"])
            if job.seconds > SECONDS_BEFORE_SPLASH:
                draw_splash(display.surface, look, job.fraction)
            display.show(TITLE)
            jobs.wait(SPLASH_FRAME_SECONDS)
    finally:
        if not jobs.wait(0):
            # LLVM crashes if the process exits under it, so the kernel in hand is finished unseen.
            job.cancel()
            display.window.hide()
            jobs.wait()
    jobs.poll()
    jobs.close()
    if problems:
        raise life.LifeError(f"the engine cannot start: {problems[0]}")
    # Keys and clicks were aimed at nothing, but a dropped file is still wanted.
    pygame.event.clear([*_COMMANDS, pygame.TEXTINPUT])
    return True


def open_window(*sources: str) -> int:
    """Show `sources`, or a welcome, until the user quits. With no display, raises LifeError."""
    favour_frames()
    settings = SettingsFile()
    with closing(Display(settings.values)) as display:
        if not _warm_up(display, settings):
            return 0
        favour_frames()
        with closing(App(display, settings)) as app:
            app.workspace.guard.is_forgiving = True
            app.workspace.start(*sources)
            clock = pygame.Clock()
            while not app.workspace.has_quit:
                with app.workspace.guard():
                    app.frame()
                clock.tick(FRAMES_PER_SECOND)
    return 0
