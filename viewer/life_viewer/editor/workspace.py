"""All that one window holds: its tabs, and what they share."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

import life_engine as life
from life_viewer.editor.asking.questions import Choice, Confirm, Questions
from life_viewer.editor.editing.clipboard import SharedClipboard, SystemClipboard
from life_viewer.editor.editor import Editor
from life_viewer.editor.filing import last_launch, restoring
from life_viewer.editor.filing.shelves import Shelves
from life_viewer.editor.filing.thumbnails import Thumbnails
from life_viewer.editor.guard import Guard
from life_viewer.editor.notices import Notices, Revision
from life_viewer.editor.session import Session
from life_viewer.editor.window import NoWindow, Window
from life_viewer.recovery import Abandoned
from life_viewer.scripting.folder import Script
from life_viewer.scripting.process import Launcher
from life_viewer.settings import SettingsFile
from life_viewer.sources import Opened


class Workspace:
    """Each tab is an `Editor`, and `editor` is the one in sight. `jobs` belong to no tab."""

    def __init__(self, settings: SettingsFile, clipboard: SystemClipboard) -> None:
        self.settings = settings
        self.revision = Revision()
        self.questions = Questions()
        self.notices = Notices(self.revision)
        self.guard = Guard(self.notices)
        self.clipboard = SharedClipboard(clipboard)
        self.jobs = life.Jobs()
        self.thumbnails = Thumbnails(self.jobs)
        self.shelves = Shelves(self.jobs, settings, self.notices)
        self.window: Window = NoWindow()
        self.launcher = Launcher()
        self.last_script: Script | None = None
        self.has_quit = False
        self.last_tabs = last_launch.tabs_in(settings.values)
        self.lost_work: list[Abandoned] = []
        self.tabs: list[Editor] = []
        self.editor = self._make_tab()

    def start(self, *sources: str) -> None:
        """Open each of `sources` in a tab, or else the welcome, and offer any lost work."""
        for source in sources:
            self.editor.files.open_source(source)
        if not sources:
            self.editor.welcome()
        restoring.look_for_lost_work(self)

    def _make_tab(self) -> Editor:
        tab = Editor(self, Session(self.settings, self.questions, self.notices, self.revision))
        self.tabs.append(tab)
        return tab

    def free_name(self, name: str) -> str:
        """With a number after it, if a tab has this name already."""
        taken = {tab.files.name for tab in self.tabs}
        numbered = (f"{name} {number}" for number in count(2))
        return next(each for each in chain([name], numbered) if each not in taken)

    def add_tab(self) -> Editor:
        """An empty tab, in front and last in the row."""
        tab = self._make_tab()
        self.show(tab)
        return tab

    def vacant_tab(self) -> Editor:
        return self.editor if self.editor.files.is_vacant else self.add_tab()

    def tab_of(self, path: Path) -> Editor | None:
        for tab in self.tabs:
            with suppress(OSError):
                if tab.files.path and os.path.samefile(tab.files.path, path):  # noqa: PTH121
                    return tab
        return None

    def new_tab(self) -> None:
        blank = life.empty(self.editor.session.pattern.rule)
        self.add_tab().files.put(Opened(blank))

    def duplicate_tab(self) -> None:
        """The copy has the same timeline, view, selection and speed, but no file and no undo."""
        original = self.editor

        def duplicate() -> None:
            runner, frame = original.session.runner, original.selection.frame

            def finish(tab: Editor) -> None:
                tab.selection.select(frame)
                tab.session.runner.set_speed(runner.speed)

            snapshot = runner.snapshot
            self.add_tab().files.put(
                Opened(snapshot.pattern),
                finish,
                edits=[edit.pattern for edit in snapshot.edits],
                unsaved=original.files.holds_work,
                view=original.camera.view,
                title=self.free_name(f"{original.files.name.partition(' (copy)')[0]} (copy)"),
                takes_tab=True,
            )

        original.files.when_free(duplicate)

    def show(self, tab: Editor) -> None:
        if tab is not self.editor and tab in self.tabs:
            last, self.editor = self.editor, tab
            tab.take_over_from(last)
            last.hide()
            self.revision.touch()

    def show_next(self, steps: int) -> None:
        self.show(self.tabs[(self.tabs.index(self.editor) + steps) % len(self.tabs)])

    def move_tab(self, tab: Editor, place: int) -> None:
        self.tabs.remove(tab)
        self.tabs.insert(max(place, 0), tab)

    def close_tab(self, tab: Editor) -> None:
        """Ask about its work first. The last tab leaves an empty one."""

        def remove() -> None:
            if tab not in self.tabs:
                return
            place = self.tabs.index(tab)
            self.tabs.remove(tab)
            if not self.tabs:
                self.new_tab()
            elif tab is self.editor:
                self.show(self.tabs[min(place, len(self.tabs) - 1)])
            tab.close()
            tab.files.recovery.close()
            self.revision.touch()

        self._let_go([tab], "Close", remove)

    def quit(self) -> None:
        def leave() -> None:
            self.has_quit = True

        self._let_go(self.tabs, "Quit", leave)

    def _let_go(self, tabs: list[Editor], verb: str, proceed: Callable[[], object]) -> None:
        """Ask about each tab in turn, and again about one that is edited while another is saved."""
        released: dict[Editor, int] = {}

        def last_revision(tab: Editor) -> int:
            return tab.session.runner.snapshot.edits[-1].revision

        def ask(just_released: Editor | None = None) -> None:
            if just_released:
                released[just_released] = last_revision(just_released)
            for tab in tabs:
                is_busy = tab.session.runner.busy and tab not in released
                if is_busy or (tab.files.holds_work and released.get(tab) != last_revision(tab)):
                    self.show(tab)
                    tab.files.let_go(partial(ask, tab))
                    return
            proceed()

        def stop_and_ask() -> None:
            for tab in tabs:
                if tab.session.slow_edit:
                    tab.session.runner.cancel()
            ask()

        slow_edits = [job for tab in tabs if (job := tab.session.slow_edit)]
        reasons = [f"“{job.label}” is still at work." for job in slow_edits[:1]]
        if any(tab.files.is_writing for tab in tabs):
            reasons.append("A file is still being written.")
        if reasons:
            choices = [Choice(f"{verb} anyway", stop_and_ask), Choice("Wait")]
            self.questions.ask(Confirm(f"{verb} now?", " ".join(reasons), choices))
        else:
            ask()

    def poll(self) -> None:
        """Take in what the other threads have finished."""
        news = self.jobs.news
        with self.guard():
            for notice in (*self.jobs.poll(), *self.settings.poll()):
                self.notices.say(*notice)
        if self.jobs.news != news:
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
        for tab in self.tabs:
            with self.guard():
                tab.files.update()

    def close(self) -> None:
        """The recovery copies go only if the user chose to quit."""
        last_launch.remember(self)
        for tab in self.tabs:
            tab.close()
            if self.has_quit:
                tab.files.recovery.close()
        self.jobs.close()
        self.launcher.close()
        self.settings.close()
