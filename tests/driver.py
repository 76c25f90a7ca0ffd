"""Drives the app as a user does, through pygame's own event queue."""

import re
import string
import time

import pygame

from life_viewer.app import App
from life_viewer.editor.session import USER_LANES
from life_viewer.settings import SettingsFile
from life_viewer.ui.system.display import Display
from reference import cells_of

KEY_NAMES = {"Enter": "return", "Esc": "escape", "PageUp": "page up", "PageDown": "page down"}
SHIFTED = {">": ".", "<": ",", "?": "/", "+": "="}
PATIENCE_SECONDS = 60
AWAITED_LANES = (*USER_LANES, "folders", "typed folders", "searching", "envelope")


class Onlooker:
    """What a user sees of a workspace: the tab in front."""

    def __init__(self, workspace):
        self.workspace = workspace

    @property
    def editor(self):
        return self.workspace.editor

    @property
    def session(self):
        return self.editor.session

    @property
    def runner(self):
        return self.session.runner

    @property
    def cells(self):
        return cells_of(self.session.pattern)

    @property
    def notices(self):
        return " | ".join(notice.text for notice in self.session.notices)

    @property
    def question(self):
        return self.session.questions.top


class Driver(Onlooker):
    def __init__(self, source=None, **settings):
        settings_file = SettingsFile()
        settings_file.change(**{"motion": False} | settings)
        self.display = Display(settings_file.values)
        pygame.event.clear()
        self.app = App(self.display, settings_file)
        super().__init__(self.app.workspace)
        self.workspace.start(*[source] if isinstance(source, str) else source or ())
        self.settle()

    def close(self):
        self.app.close()
        self.display.close()

    @property
    def screen(self):
        return self.app.screen

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.app.frame()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.002)
            self.app.frame()

    def settle(self):
        """Make frames until all that was asked for is done and shown."""

        def is_quiet():
            tabs, lanes = self.workspace.tabs, AWAITED_LANES
            was_busy = any(tab.session.runner.busy for tab in tabs)
            self.workspace.poll()
            return not (
                was_busy
                or self.editor.camera.is_moving
                or self.workspace.jobs.active(*lanes)
                or any(tab.session.runner.busy or tab.session.jobs.active(*lanes) for tab in tabs)
            )

        self.until(is_quiet)
        self.app.frame()

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def post_key(self, chord):
        """The events that a US keyboard sends for a chord such as "Ctrl+Shift+Z"."""
        name = re.sub(r"(Ctrl|Alt|Shift)\+", "", chord)
        ctrl, shift = "Ctrl+" in chord, "Shift+" in chord or name in SHIFTED
        key = pygame.key.key_code(KEY_NAMES.get(name) or SHIFTED.get(name, name).lower())
        text = " " if name == "Space" else name if name in string.punctuation else ""
        if name.isalnum() and len(name) == 1:
            text = name if shift else name.lower()
        text *= not (ctrl or "Alt+" in chord)
        mod = pygame.KMOD_LCTRL * ctrl | pygame.KMOD_LSHIFT * shift
        mod |= pygame.KMOD_LALT * ("Alt+" in chord)
        self.post(pygame.KEYDOWN, key=key, mod=mod, unicode=text, scancode=0)
        if text:
            self.post(pygame.TEXTINPUT, text=text)
        self.post(pygame.KEYUP, key=key, mod=0, unicode=text, scancode=0)

    def post_text(self, text):
        for character in text:
            self.post(pygame.KEYDOWN, key=0, mod=0, unicode="", scancode=0)
            self.post(pygame.TEXTINPUT, text=character)
            self.post(pygame.KEYUP, key=0, mod=0, unicode="", scancode=0)

    def post_move(self, position, held=False):
        self.post(pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=(held, False, False))

    def post_drag(self, *positions, button=pygame.BUTTON_LEFT, shift=False, release=True):
        shift_key = {"key": pygame.K_LSHIFT, "unicode": "", "scancode": 0}
        if shift:
            self.post(pygame.KEYDOWN, mod=pygame.KMOD_LSHIFT, **shift_key)
        self.post_move(positions[0])
        self.post(pygame.MOUSEBUTTONDOWN, pos=positions[0], button=button)
        for position in positions[1:]:
            self.post_move(position, held=True)
        if release:
            self.post(pygame.MOUSEBUTTONUP, pos=positions[-1], button=button)
        if shift:
            self.post(pygame.KEYUP, mod=0, **shift_key)

    def post_wheel(self, notches):
        self.post(pygame.MOUSEWHEEL, x=0, y=int(notches), precise_x=0.0, precise_y=float(notches))

    def press(self, *chords):
        for chord in chords:
            self.post_key(chord)
            self.settle()

    def type(self, text):
        self.post_text(text)
        self.settle()

    def click(self, position):
        self.post_drag(position)
        self.settle()

    def at(self, cell):
        """The window's pixel in the middle of a cell."""
        view, field = self.editor.camera.view, self.screen.field.rect
        x, y = view.position_of(*cell)
        return field.x + int(x // 1), field.y + int(y // 1)

    def drag(self, *cells, **how):
        self.post_drag(*map(self.at, cells), **how)
        self.settle()

    def paste(self, text, cell):
        pygame.scrap.put_text(text)
        self.press("Ctrl+V")
        self.drag(cell)

    def answer(self, chord, text):
        """Open a dialog or a field with a key, type into it, and press Enter."""
        self.press(chord)
        self.type(text)
        self.press("Enter")

    def choose(self, label):
        """Click the button with this label."""
        [button] = [c for c in self.screen.gui.controls if getattr(c, "text", None) == label]
        self.click(button.rect.center)

    def resize(self, size):
        self.display.window.size = size
        self.settle()
