"""The editor of one tab: its core, and the commands that concern all of it."""

from typing import TYPE_CHECKING

import life_engine as life
from life_viewer import library
from life_viewer.editor.asking.notes_form import NotesForm
from life_viewer.editor.editing.clipboard import Clipboard
from life_viewer.editor.editing.ghost import Ghost
from life_viewer.editor.editing.preview import Preview
from life_viewer.editor.editing.selection import Selection
from life_viewer.editor.editing.tools import Pointer
from life_viewer.editor.extension import Extension
from life_viewer.editor.filing.files import Files
from life_viewer.editor.filing.thumbnails import Thumbnails
from life_viewer.editor.moving.camera import Camera
from life_viewer.editor.moving.navigator import Navigator
from life_viewer.editor.session import ANALYSIS, USER_LANES, Session
from life_viewer.editor.window import Window
from life_viewer.field import Activity, View
from life_viewer.settings import Settings
from life_viewer.sources import Opened

if TYPE_CHECKING:
    from life_viewer.editor.workspace import Workspace

GLIDE_VIEWS_PER_SECOND = 0.9
EDGE_SCROLL_PER_SECOND = 10  # times the distance by which a drag has left the field
OPENING_SPEED = life.Speed(4)


class Editor:
    """One tab of a workspace."""

    def __init__(self, workspace: "Workspace", session: Session) -> None:
        self.workspace = workspace
        self.session = session
        self.extensions: dict[type[Extension], Extension] = {}
        self.camera: Camera = Camera(*self.settings.window_size)
        self.selection: Selection = Selection(session)
        self.ghost: Ghost = Ghost(session)
        self.pointer: Pointer = Pointer(session, self.camera, self.selection, self.ghost)
        self.clipboard: Clipboard = Clipboard(session, workspace.clipboard)
        self.files: Files = Files(self)
        self.preview: Preview = Preview(session)
        self.thumbnails: Thumbnails = workspace.thumbnails
        self.activity: Activity = Activity()
        self.is_welcoming = False
        self.glide = (0, 0)
        self._view_shown = self.camera.view
        self._was_running = False
        Navigator.of(self)

    @property
    def settings(self) -> Settings:
        return self.session.settings.values

    @property
    def window(self) -> Window:
        return self.workspace.window

    def welcome(self) -> None:
        self.files.load("open", lambda: Opened(library.opening().pattern()), Editor._welcome)

    def _welcome(self) -> None:
        self.is_welcoming = True
        self.camera.show(self.camera.view.zoom_by(-1).rested())
        self.session.runner.set_speed(OPENING_SPEED)
        self.session.runner.run()

    def opened(self, view: View | None) -> None:
        """A new pattern is in the runner. With no view to return to, it is fitted."""
        self.pointer.release(cancelled=True)
        self.pointer.rest_brush()
        self.session.jobs.cancel(ANALYSIS)
        runner = self.session.runner
        runner.set_speed(life.Speed(min(runner.speed.level, life.Speed().level)))
        self.activity.clear()
        self.is_welcoming = False
        if view:
            self.camera.show(view)
        else:
            Navigator.of(self).begin()
        for extension in self._extensions():
            extension.opened()

    def hide(self) -> None:
        """A tab that is out of sight takes no time. Its run goes on when it is back."""
        self.pointer.release()
        self.pointer.on_field, self.glide = False, (0, 0)
        self._was_running = self.session.runner.running
        if self._was_running:
            self.session.runner.pause()
        for extension in self._extensions():
            extension.hidden()

    def take_over_from(self, other: "Editor") -> None:
        """Come into sight. The tool and the pointer's place belong to the hand, not to a tab."""
        self.camera.resize(other.camera.view.width, other.camera.view.height)
        mine, theirs = self.pointer, other.pointer
        mine.tool, mine.pixel, mine.on_field = theirs.tool, theirs.pixel, theirs.on_field
        mine.last_shape, mine.shift = theirs.last_shape, theirs.shift
        self.ghost.mode = other.ghost.mode
        if self._was_running:
            self.session.runner.run()

    def _extensions(self) -> list[Extension]:
        """A copy, since one extension may bring another into being."""
        return list(self.extensions.values())

    def update(self, seconds: float) -> None:
        """Call once a frame while the tab is in sight, with the time since the last."""
        if self.session.runner.snapshot.unsaved or self.selection.selected or self.ghost.active:
            self.is_welcoming = False
        camera, before = self.camera, self.camera.view
        reach = GLIDE_VIEWS_PER_SECOND * max(before.width, before.height)
        right, down = (
            round(seconds * (reach * glide + EDGE_SCROLL_PER_SECOND * overshoot))
            for glide, overshoot in zip(self.glide, self.pointer.overshoot(), strict=True)
        )
        camera.pan(right, down)
        camera.advance(seconds, self.settings.motion)
        self.selection.update()
        self.pointer.suit_brush(self.session.pattern.rule)
        if camera.locked and not self.selection.picked:
            camera.locked = False
            self.session.say("The camera has let go of the object")
        if self.pointer.drag is None:
            camera.follow(self.session.pattern, self.selection.picked)
        elif camera.view != before:
            self.pointer.drag.follow()
        for extension in self._extensions():
            extension.update(seconds)
        if camera.view != self._view_shown:
            self._view_shown = camera.view
            self.session.touch()
        self.preview.update(self.pointer.placement or self.selection.resting, camera.view)

    def toggle(self, setting: str) -> None:
        self.session.settings.change(**{setting: not getattr(self.settings, setting)})

    def toggle_run(self) -> None:
        runner = self.session.runner
        runner.pause() if runner.running else runner.run()

    def reset(self) -> None:
        session = self.session
        if session.runner.snapshot.edited_at:
            session.say("Reset drops the edits made after the start; undo brings them back")
        session.runner.reset()

    def escape(self) -> None:
        """Stop the most immediate thing: a drag, what is in hand, work or a run, the selection."""
        session = self.session
        is_working = session.runner.busy or session.jobs.active(*USER_LANES)
        if self.pointer.drag:
            self.pointer.release(cancelled=True)
        elif self.ghost.active and not session.slow_job:
            self.ghost.dismiss()
        elif self.pointer.borrowed:
            self.pointer.borrowed = None
        elif is_working or session.runner.running:
            for job in session.jobs.active(*USER_LANES):
                job.cancel()
                session.say(f"Cancelled: {job.label}")
            session.runner.cancel()
        else:
            self.selection.select(None)
            self.is_welcoming = False
            session.dismiss_notices()
            for extension in self._extensions():
                extension.dismiss()

    def open_clipboard(self) -> None:
        if not (read := self.clipboard.contents()):
            return

        def opened() -> Opened:
            loaded = read()
            return Opened(loaded.pattern, notices=loaded.notices)

        self.session.after_edits(lambda: self.files.load("open the clipboard", opened))

    def put_questions_aside(self) -> bool:
        """Make way for a request from outside. Notes being typed are work too, so they stay."""
        questions = self.session.questions
        if any(isinstance(question, NotesForm) for question in questions.stack):
            self.session.say("Apply or cancel the comments first")
            return False
        questions.stack.clear()
        self.pointer.release()
        return True

    def close(self) -> None:
        # A tab lies in reference cycles, and its patterns must not wait for Python's collector.
        self.extensions.clear()
        self.session.runner.replace(life.empty())
        self.session.close()
