"""What every part of one tab shares: its runner and jobs, and the ways to the user."""

from collections.abc import Callable
from typing import TypeVar

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.notices import Notices, Revision
from life_viewer.editor.questions import Questions
from life_viewer.settings import SettingsFile

Result = TypeVar("Result")

# The lanes of the jobs that the user asked for, which show their progress and stop on Esc.
FILES, INPUT, ANALYSIS, EXPORT = USER_LANES = ("files", "input", "analysis", "export")

SECONDS_BEFORE_PROGRESS = 0.15
SECONDS_BEFORE_A_RUN_IS_SLOW = 2.0


class Session:
    """The runner and the lanes of `jobs` are the tab's own. The rest is the workspace's."""

    def __init__(
        self, settings: SettingsFile, questions: Questions, notices: Notices, revision: Revision
    ) -> None:
        self.settings = settings
        self.questions = questions
        self.runner = life.Runner(life.empty())
        self.jobs = life.Jobs()
        self._notices = notices
        self._revision = revision
        self._seen: object = None
        self._unfinished_edits = 0

    @property
    def pattern(self) -> life.Pattern:
        return self.runner.snapshot.pattern

    @property
    def revision(self) -> int:
        """Goes up with each event, snapshot, finished job, notice and move of the camera."""
        return self._revision.number

    def touch(self) -> None:
        """Have the window redrawn for any other reason, such as an animation."""
        self._revision.touch()

    @property
    def notices(self) -> tuple[life.Notice, ...]:
        return self._notices.shown

    def say(self, text: str, is_error: bool = False) -> None:
        self._notices.say(text, is_error)

    def warn(self, text: str) -> None:
        self.say(text, is_error=True)

    def dismiss_notices(self) -> None:
        self._notices.dismiss()

    @property
    def slow_job(self) -> life.Job | None:
        """Work that the user is waiting for."""
        for job in (*self.jobs.active(*USER_LANES), self.runner.job):
            is_stride = job is self.runner.job and not self.runner.busy
            patience = SECONDS_BEFORE_A_RUN_IS_SLOW if is_stride else SECONDS_BEFORE_PROGRESS
            if job and job.seconds > patience:
                return job
        return None

    def edit(
        self,
        label: str,
        change: Callable[[life.Pattern], life.Pattern],
        *,
        ended: Callable[[bool], object] = lambda succeeded: None,
        undone: Callable[[], object] = lambda: None,
        redone: Callable[[], object] = lambda: None,
    ) -> None:
        """Change the pattern on the runner's thread, after all the edits asked for before."""
        has_ended = False

        def report(applied: bool) -> None:
            nonlocal has_ended
            if has_ended:
                redone() if applied else undone()
            else:
                has_ended = True
                self._unfinished_edits -= 1
                ended(applied)

        self._unfinished_edits += 1
        self.runner.edit(
            change, label, applied=lambda: report(True), reverted=lambda: report(False)
        )

    def consult(
        self,
        label: str,
        work: Callable[[life.Pattern], Result],
        done: Callable[[Result], object] = lambda result: None,
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """Work that changes nothing, but has to take its turn among the edits."""
        results: list[Result] = []

        def look(pattern: life.Pattern) -> life.Pattern:
            results.append(work(pattern))
            return pattern

        self.edit(label, look, ended=lambda ok: done(results.pop()) if ok else failed())

    def after_edits(self, then: Callable[[], object]) -> None:
        if self._unfinished_edits:
            self.consult("edit", lambda pattern: None, lambda _: then())
        else:
            then()

    def edit_on_grid(
        self,
        label: str,
        change: Callable[[life.Pattern], tuple[life.Pattern, int]],
        *,
        ended: Callable[[bool], object] = lambda succeeded: None,
        **callbacks: Callable[[], object],
    ) -> None:
        """An edit that also counts the cells that fell outside a bounded grid, to tell the user."""
        dropped = 0

        def counted(pattern: life.Pattern) -> life.Pattern:
            nonlocal dropped
            pattern, dropped = change(pattern)
            return pattern

        def tell(succeeded: bool) -> None:
            if succeeded and dropped:
                self.say(f"Dropped {wording.counted(dropped, 'cell')} outside the bounded grid")
            ended(succeeded)

        self.edit(label, counted, ended=tell, **callbacks)

    def poll(self) -> None:
        """Take in what the other threads have finished."""
        runner, under_way = self.runner, self.jobs.active()
        seen = (runner.snapshot, runner.running, runner.busy, self._unfinished_edits)
        for notice in (*runner.poll(), *self.jobs.poll()):
            self.say(*notice)
        if seen != self._seen or self.jobs.active() != under_way:
            self._seen = seen
            self.touch()

    def close(self) -> None:
        self.runner.close()
        self.jobs.close()
