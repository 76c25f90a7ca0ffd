"""What all of one tab shares: its runner and jobs, and the ways to the user."""

from collections.abc import Callable
from typing import TypeVar

import life_engine as life
from life_viewer.editor.asking.questions import Questions
from life_viewer.editor.notices import Notices, Revision
from life_viewer.settings import SettingsFile

# The lanes of the jobs that the user asked for, which show their progress and stop on Esc.
FILES, INPUT, ANALYSIS, EXPORT = USER_LANES = ("files", "input", "analysis", "export")

Result = TypeVar("Result")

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

    @property
    def slow_edit(self) -> life.Job | None:
        """An edit that has been at work for a while, such as a script. It may never end."""
        job = self.runner.edit_in_hand
        return job if job and job.seconds > SECONDS_BEFORE_PROGRESS else None

    def analyse(
        self, label: str, work: Callable[[], Result], show: Callable[[Result], object]
    ) -> None:
        """One question at a time: this one takes the place of any that is still being answered."""
        self.jobs.cancel(ANALYSIS)
        self.jobs.start(label, work, show, lane=ANALYSIS)

    def after_edits(
        self, then: Callable[[], object], cancelled: Callable[[], object] | None = None
    ) -> None:
        """Go on once the snapshot holds all the edits that have been asked for."""
        if self.runner.busy:
            self.runner.query(lambda _: None, "edit").then(lambda _: then(), cancelled)
        else:
            then()

    def poll(self) -> None:
        """Take in what the other threads have finished."""
        runner, jobs = self.runner, self.jobs
        state = (runner.snapshot, runner.selection, runner.running, runner.busy)
        is_same, self._seen, news = state == self._seen, state, runner.news + jobs.news
        for notice in (*runner.poll(), *jobs.poll()):
            self.say(*notice)
        if not is_same or runner.news + jobs.news != news:
            self.touch()

    def close(self) -> None:
        self._seen = None
        self.runner.close()
        self.jobs.close()
