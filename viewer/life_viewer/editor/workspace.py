"""All that one window holds: its tabs, and what they share."""

import life_engine as life
from life_viewer.editor.clipboard import SystemClipboard
from life_viewer.editor.editor import Editor
from life_viewer.editor.guard import Guard
from life_viewer.editor.notices import Notices, Revision
from life_viewer.editor.questions import Questions
from life_viewer.editor.session import Session
from life_viewer.editor.thumbnails import Thumbnails
from life_viewer.editor.window import NoWindow, Window
from life_viewer.settings import SettingsFile


class Workspace:
    """Each tab is an `Editor`, and `editor` is the one in sight. `jobs` belong to no tab."""

    def __init__(self, settings: SettingsFile, clipboard: SystemClipboard) -> None:
        self.settings = settings
        self.revision = Revision()
        self.questions = Questions()
        self.notices = Notices(self.revision)
        self.guard = Guard(self.notices)
        self.clipboard = clipboard
        self.jobs = life.Jobs()
        self.thumbnails = Thumbnails(self.jobs)
        self.window: Window = NoWindow()
        self.editor = Editor(self, Session(settings, self.questions, self.notices, self.revision))
        self.tabs = [self.editor]

    def poll(self) -> None:
        """Take in what the other threads have finished."""
        under_way = self.jobs.active()
        with self.guard():
            for notice in (*self.jobs.poll(), *self.settings.poll()):
                self.notices.say(*notice)
        if self.jobs.active() != under_way:
            self.revision.touch()
        self.notices.update()
        for tab in self.tabs[:]:
            with self.guard():
                tab.session.poll()

    def update(self, seconds: float) -> None:
        """Call once a frame, with the time since the last."""
        self.poll()
        with self.guard():
            self.editor.update(seconds)

    def close(self) -> None:
        for tab in self.tabs:
            tab.close()
        self.jobs.close()
        self.settings.close()
