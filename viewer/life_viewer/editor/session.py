"""What every part of the editor shares: the runner, jobs, settings, and the ways to the user."""

import time
from collections.abc import Callable
from typing import TypeVar

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.questions import Questions
from life_viewer.settings import SettingsFile

Result = TypeVar("Result")

# The lanes of the jobs that the user asked for, which show their progress and stop on Esc.
FILES, INPUT, ANALYSIS, EXPORT = USER_LANES = ("files", "input", "analysis", "export")

MOST_NOTICES = 3
SECONDS_BEFORE_PROGRESS = 0.15
SECONDS_BEFORE_A_RUN_IS_SLOW = 2.0


class Session:
    def __init__(self, settings: SettingsFile) -> None:
        self.settings = settings
        self.runner = life.Runner(life.empty())
        self.jobs = life.Jobs()
        self.questions = Questions()
        self._expiries: dict[life.Notice, float] = {}
        self._unfinished_edits = 0

    @property
    def pattern(self) -> life.Pattern:
        return self.runner.snapshot.pattern

    @property
    def notices(self) -> tuple[life.Notice, ...]:
        return tuple(self._expiries)[-MOST_NOTICES:]

    def say(self, text: str, is_error: bool = False) -> None:
        """Show a notice, for as long as it takes to read."""
        seconds = min(2.5 + len(text) / 20, 12) + 4 * is_error
        notice = life.Notice(text, is_error)
        self._expiries.pop(notice, None)
        self._expiries[notice] = time.monotonic() + seconds

    def warn(self, text: str) -> None:
        self.say(text, is_error=True)

    def dismiss_notices(self) -> None:
        self._expiries.clear()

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
        for notice in (*self.runner.poll(), *self.jobs.poll(), *self.settings.poll()):
            self.say(*notice)
        now = time.monotonic()
        self._expiries = {notice: end for notice, end in self._expiries.items() if end > now}

    def close(self) -> None:
        self.runner.close()
        self.jobs.close()
        self.settings.close()
