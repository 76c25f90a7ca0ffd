"""The editor of one tab: its parts, and the commands that need more than one of them."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import life_engine as life
from life_viewer import library
from life_viewer.editor.camera import Camera
from life_viewer.editor.clipboard import Clipboard
from life_viewer.editor.files import Files
from life_viewer.editor.ghost import Ghost
from life_viewer.editor.part import Part
from life_viewer.editor.piece import Change, Piece, Placement
from life_viewer.editor.preview import Preview
from life_viewer.editor.questions import Choice, Menu, Notes
from life_viewer.editor.selection import Selection
from life_viewer.editor.session import ANALYSIS, USER_LANES, Session
from life_viewer.editor.tools import Pointer
from life_viewer.editor.window import Window
from life_viewer.field import Activity, View
from life_viewer.settings import Settings
from life_viewer.sources import Opened

if TYPE_CHECKING:
    from life_viewer.editor.workspace import Workspace

GLIDE_VIEWS_PER_SECOND = 0.9
EDGE_SCROLL_PER_SECOND = 10  # times the distance by which a drag has left the field
OPENING_SPEED = life.Speed(4)


@dataclass(frozen=True, eq=False)
class Findings:
    """What identify said of the selection or the whole pattern, as it was at one generation."""

    subject: str
    generation: int
    identity: life.Identity


class Editor:
    """One tab of a workspace."""

    def __init__(self, workspace: "Workspace", session: Session) -> None:
        self.workspace = workspace
        self.session = session
        self.parts: dict[type[Part], Part] = {}
        self.camera = Camera(*self.settings.window_size)
        self.selection = Selection(session)
        self.ghost = Ghost(session)
        self.pointer = Pointer(session, self.camera, self.selection, self.ghost)
        self.clipboard = Clipboard(session, workspace.clipboard)
        self.files = Files(session, self._opened)
        self.preview = Preview(session)
        self.thumbnails = workspace.thumbnails
        self.activity = Activity()
        self.findings: Findings | None = None
        self.is_welcoming = False
        self.glide = (0, 0)
        self._view_shown = self.camera.view

    @property
    def settings(self) -> Settings:
        return self.session.settings.values

    @property
    def window(self) -> Window:
        return self.workspace.window

    def start(self, source: str | None) -> None:
        if source is None:
            self.files.load("open", lambda: Opened(library.opening().pattern()), self._welcome)
        else:
            self.files.open_source(source)
        self.files.offer_recovery()

    def _welcome(self) -> None:
        self.is_welcoming = True
        self.camera.zoom(-1)
        self.session.runner.set_speed(OPENING_SPEED)
        self.session.runner.run()

    def _opened(self, view: View | None) -> None:
        self.pointer.release(cancelled=True)
        self.selection.select(None)
        self.session.jobs.cancel(ANALYSIS)
        self.session.runner.set_speed(min(self.session.runner.speed, life.Speed()))
        self.activity.clear()
        self.findings, self.is_welcoming = None, False
        if view:
            self.camera.show(view)
        else:
            self.camera.fit(self.session.pattern)
        for part in self._parts():
            part.opened()

    def _parts(self) -> list[Part]:
        """A copy, since one part may bring another into being."""
        return list(self.parts.values())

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
        self.selection.update()
        if camera.locked and not self.selection.picked:
            camera.locked = False
            self.session.say("The camera has let go of the object")
        if self.pointer.drag is None:
            camera.follow(self.session.pattern, self.selection.picked)
        elif camera.view != before:
            self.pointer.drag.follow()
        for part in self._parts():
            part.update(seconds)
        if camera.view != self._view_shown:
            self._view_shown = camera.view
            self.session.touch()
        self.preview.update(self._previewed(), camera.view)
        self.files.update(camera.view)

    def _previewed(self) -> Placement | None:
        if placement := self.pointer.placement:
            return placement
        # An object that has been moved or turned is still being placed, until the field changes.
        selected = self.selection.selected
        if not (selected and selected.picked and selected.lifted and selected.was_moved):
            return None
        resting = Placement(selected.lifted.beneath, selected.lifted.piece, (0, 0))
        return resting if selected.is_lifted_from(self.session.pattern) else None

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
        """Stop the most immediate thing: a drag, a ghost, work or a run, then the selection."""
        session = self.session
        is_working = session.runner.busy or session.jobs.active(*USER_LANES)
        if self.pointer.drag:
            self.pointer.release(cancelled=True)
        elif self.ghost.active and not session.slow_job:
            self.ghost.dismiss()
        elif any(part.escape() for part in self._parts()):
            pass
        elif is_working or session.runner.running:
            for job in session.jobs.active(*USER_LANES):
                job.cancel()
                session.say(f"Cancelled: {job.label}")
            session.runner.cancel()
        else:
            self.selection.select(None)
            self.findings, self.is_welcoming = None, False
            session.dismiss_notices()
            for part in self._parts():
                part.dismiss()

    def transform(self, label: str, change: Change) -> None:
        """Change the ghost if there is one, and otherwise the selected cells."""
        (self.ghost if self.ghost.active else self.selection).transform(label, change)

    def copy(self) -> None:
        self.clipboard.copy(self.selection.reader(), is_whole=self.selection.selected is None)

    def cut(self) -> None:
        self.copy()
        self.selection.clear_inside("cut")

    def paste(self) -> None:
        if not (read := self.clipboard.reader()):
            return

        def make() -> tuple[Piece, tuple[str, ...]]:
            loaded, frame = read()
            remarks, rule = loaded.notices, loaded.pattern.rule
            if rule.grid and rule.grid != self.session.pattern.rule.grid:
                remarks += (f"Made for the bounded grid {rule}; Ctrl+Shift+O opens it on that",)
            return Piece.of(loaded.pattern, frame), remarks

        self.ghost.summon("Paste", make)

    def open_clipboard(self) -> None:
        if not (read := self.clipboard.reader()):
            return

        def opened() -> Opened:
            loaded, _ = read()
            return Opened(loaded.pattern, notices=loaded.notices)

        self.session.after_edits(lambda: self.files.load("open the clipboard", opened))

    def open_entry(self, entry: library.Entry) -> None:
        self.files.load(f"open {entry.name}", lambda: Opened(entry.pattern()))

    def stamp(self, entry: library.Entry) -> None:
        self.ghost.summon(entry.name, lambda: (Piece.of(entry.pattern()), ()))

    def set_rule(self, text: str) -> bool:
        """False, with a notice, if the text is no rule."""
        try:
            rule = life.parse_rule(text)
        except life.PatternError as error:
            self.session.warn(str(error))
            return False

        def change(pattern: life.Pattern) -> tuple[life.Pattern, int]:
            changed = pattern.with_rule(rule)
            return changed, pattern.population - changed.population

        self.session.edit_on_grid("rule change", change)
        return True

    def choose_rule(self) -> None:
        current = self.session.pattern.rule
        choices = [
            Choice(name, partial(self.set_rule, text), text, life.parse_rule(text) == current)
            for name, text in life.RULE_PRESETS.items()
        ]
        self.session.questions.ask(Menu("rule_presets", choices))

    def identify(self) -> None:
        read, selected = self.selection.reader(), self.selection.selected
        subject = "Whole pattern" if not selected else "Object" if selected.picked else "Selection"

        def show(findings: Findings) -> None:
            self.findings = findings

        def start(pattern: life.Pattern) -> None:
            def work() -> Findings:
                return Findings(subject, pattern.generation, life.identify(pattern))

            self.session.jobs.cancel(ANALYSIS)
            self.session.jobs.start("identify", work, show, lane=ANALYSIS)

        def cells(pattern: life.Pattern) -> life.Pattern:
            return read(pattern).cells.with_rule(pattern.rule).with_generation(pattern.generation)

        self.findings = None
        self.session.consult("identify", cells, start)

    def put_questions_aside(self) -> bool:
        """Make way for a request from outside. Notes being typed are work too, so they stay."""
        questions = self.session.questions
        if any(isinstance(question, Notes) for question in questions.stack):
            self.session.say("Apply or cancel the comments first")
            return False
        questions.stack.clear()
        self.pointer.release()
        return True

    def close(self) -> None:
        for part in self._parts():
            part.close()
        self.session.close()
        self.files.close()
