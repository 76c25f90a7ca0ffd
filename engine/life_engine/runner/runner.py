"""The threads that own the open pattern: requests go in, snapshots and replies come out."""

import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from life_engine.errors import Cancelled, LifeError
from life_engine.pattern import Pattern
from life_engine.rules import Rule
from life_engine.runner.agenda import NOTHING, Agenda, Kind, Reply, Request
from life_engine.runner.document import Document, Edited, Snapshot
from life_engine.runner.job import Callback, Job, Mailbox, Notice, describe_error
from life_engine.runner.jobs import CLOSING_SECONDS
from life_engine.runner.speed import Pacer, Speed

Result = TypeVar("Result")

IDLE_SECONDS_BEFORE_COUNTING = 0.2


class Runner:
    """Runs, edits and rewinds a pattern in the background. No method but `wait` and `close` blocks.

    Requests are carried out in order. Read `snapshot` and call `poll` once a frame. An error
    becomes a notice and leaves the last good state; a command's error also pauses the run.
    """

    def __init__(self, pattern: Pattern) -> None:
        self._mailbox = Mailbox()
        self._document = Document(pattern, self._mailbox)
        self._changed = threading.Condition()
        self._agenda = Agenda()
        # What the thread does when it has no command, and drops at once for any.
        self._striding: Job | None = None
        self._counting: Job | None = None
        self._count_at: float | None = None
        self._speed = Speed()
        self._pacer: Pacer | None = None
        self._stepped_at: float | None = None
        # The undo groups of the run and of the gesture under way.
        self._run: object | None = None
        self._gesture: object | None = None
        self._awaited_selection: tuple[Request, Any] | None = None
        self._closed = False
        self._threads = [
            threading.Thread(target=self._serve, args=(next_task,), name=name, daemon=True)
            for name, next_task in (("runner", self._next_task), ("queries", self._next_query))
        ]
        for thread in self._threads:
            thread.start()

    @property
    def snapshot(self) -> Snapshot:
        return self._document.snapshot

    @property
    def selection(self) -> Any:
        """The snapshot's, or the one that is waiting its turn to replace it."""
        awaited = self._awaited_selection
        return awaited[1] if awaited else self.snapshot.selection

    @property
    def running(self) -> bool:
        return self._run is not None

    @property
    def speed(self) -> Speed:
        return self._speed

    @property
    def rate(self) -> float:
        """The generations a second that the run is reaching; 0 when there is none."""
        pacer = self._pacer
        return pacer.rate if pacer else 0.0

    @property
    def busy(self) -> bool:
        """Whether a command or query is unfinished. A run is neither."""
        return bool(self._agenda)

    @property
    def job(self) -> Job | None:
        """The request or stride in hand, for showing progress once it has taken a while."""
        with self._changed:
            return self._agenda[0].job if self._agenda else self._striding

    @property
    def edit_in_hand(self) -> Job | None:
        """The first unfinished edit. Unlike a jump, it holds up every query behind it."""
        with self._changed:
            return next((each.job for each in self._agenda if each.kind is Kind.EDIT), None)

    @property
    def news(self) -> int:
        """A count that rises with each callback and notice that `poll` delivers."""
        return self._mailbox.delivered

    def poll(self) -> list[Notice]:
        """Call the callbacks that are due, on this thread, and return the new notices."""
        return self._mailbox.collect()

    def run(self) -> None:
        with self._changed:
            if self._run is None:
                self._run, self._stepped_at = object(), None
            self._interrupt(Kind.JUMP)

    def pause(self) -> None:
        """Stop the run, and any travel that is taking long."""
        with self._changed:
            self._run = None
            self._interrupt(Kind.TRAVEL)

    def cancel(self) -> None:
        """Pause, and abandon any edit or query that is taking long too."""
        with self._changed:
            self._run = None
            self._interrupt(Kind.TRAVEL | Kind.EDIT | Kind.QUERY)

    def set_speed(self, speed: Speed) -> None:
        with self._changed:
            if speed != self._speed:
                self._speed = speed
                self._interrupt(NOTHING)

    def step(self, generations: int = 1) -> Reply[Snapshot]:
        """Pause, and go forward."""
        kind = Kind.NUDGE if generations == 1 else Kind.JUMP
        return self._travel(kind, "step", lambda now: now + generations, NOTHING)

    def step_back(self) -> Reply[Snapshot]:
        """Pause, and go back one generation."""
        return self._travel(Kind.NUDGE, "step back", lambda now: now - 1, Kind.JUMP)

    def go_to(self, generation: int) -> Reply[Snapshot]:
        """Pause, and go to any generation from the timeline's start on. The latest request wins."""
        with self._changed:
            self._agenda.cancel_waiting_jumps()
            return self._travel(Kind.JUMP, "go to generation", lambda _: generation, Kind.TRAVEL)

    def begin_gesture(self) -> None:
        """Hold the run, and make all until `end_gesture` one undo entry: a stroke, or a scrub."""
        with self._changed:
            self._gesture = object()
            self._interrupt(NOTHING)

    def end_gesture(self) -> None:
        with self._changed:
            self._gesture = None
            self._changed.notify_all()

    def query(self, read: Callable[[Snapshot], Result], label: str = "query") -> Reply[Result]:
        """What `read` makes of the snapshot after the requests before it. Time is not disturbed.

        During a run or a long jump, the snapshot is the one on show.
        """
        with self._changed:
            seen = None if self._agenda.has_commands else self.snapshot

            def work() -> Result:
                now = self.snapshot
                return read(seen._replace(selection=now.selection) if seen else now)

            return self._enqueue(Kind.QUERY, label, work)

    def before_last_edit(self) -> Reply[Pattern | None]:
        """The pattern that the last edit in the undo history was made to, if there is one."""
        return self.query(lambda _: self._document.before_last_edit(), "look back")

    def select(self, selection: Any) -> None:
        """Make any immutable value the selection, for the requests that follow."""
        with self._changed:
            if self._agenda.only_jumps:
                self._document.select(selection)
            else:
                self.select_by(lambda _: selection, meanwhile=selection)

    def select_by(
        self, choose: Callable[[Snapshot], Result], label: str = "select", meanwhile: Any = None
    ) -> Reply[Result]:
        """A query whose answer becomes the selection. Until then `selection` is `meanwhile`."""

        def read(snapshot: Snapshot) -> Result:
            selection = choose(snapshot)
            self._document.select(selection)
            return selection

        with self._changed:
            reply = self.query(read, label)
            self._awaited_selection = self._agenda[-1], meanwhile
            return reply

    def edit(
        self, change: Callable[[Pattern], Pattern | Edited], label: str = "edit"
    ) -> Reply[Snapshot]:
        """Apply `change` to the pattern as it is by then, on the runner's thread. A run goes on."""
        return self.edit_selected(lambda pattern, _: change(pattern), label)

    def edit_selected(
        self, change: Callable[[Pattern, Any], Pattern | Edited], label: str = "edit"
    ) -> Reply[Snapshot]:
        """Like `edit`, but `change` also gets the selection as it is by then."""
        work = partial(self._document.edit, change, label, self._gesture or object())
        return self._command(Kind.EDIT, label, work, Kind.TRAVEL)

    def set_rule(self, rule: Rule | str) -> Reply[Snapshot]:
        return self.edit(lambda pattern: pattern.with_rule(rule), "rule change")

    def make_start(self) -> Reply[Snapshot]:
        """Start the timeline at the present, so that `reset` comes back here. It can be undone."""
        return self._command(Kind.EDIT, "new start", self._document.make_start, Kind.TRAVEL)

    def reset(self) -> Reply[Snapshot]:
        """Pause, and go back to the start, without the edits made since. It can be undone."""
        return self._pause_for(Kind.EDIT, "reset", self._document.reset, Kind.TRAVEL)

    def undo(self) -> Reply[Snapshot]:
        return self._pause_for(Kind.EDIT, "undo", self._document.undo, Kind.TRAVEL)

    def redo(self) -> Reply[Snapshot]:
        return self._pause_for(Kind.EDIT, "redo", self._document.redo, Kind.TRAVEL)

    def replace(
        self, pattern: Pattern, *, edits: Sequence[Pattern] = (), unsaved: bool = False
    ) -> Reply[Snapshot]:
        """Pause, and start afresh on `pattern`, with nothing selected and nothing to undo.

        If `edits` are given, in rising generations, they are the timeline, and `pattern` is on it.
        """
        work = partial(self._document.replace, pattern, edits or [pattern], unsaved)
        return self._pause_for(Kind.OPEN, "open", work, Kind.TRAVEL | Kind.EDIT)

    def mark_saved(self, snapshot: Snapshot) -> None:
        """Note that this snapshot's pattern is in a file. Edits made since then stay unsaved."""
        self._document.mark_saved(snapshot.revision)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until no command or query is unfinished. Returns False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._agenda, timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.cancel()
        deadline = time.monotonic() + CLOSING_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _travel(
        self, kind: Kind, label: str, target: Callable[[int], int], interrupts: Kind
    ) -> Reply[Snapshot]:
        group = self._gesture or object()

        def work() -> None:
            self._document.go_to(target(self._document.pattern.generation), label, group)

        return self._pause_for(kind, label, work, interrupts)

    def _pause_for(
        self, kind: Kind, label: str, work: Callback, interrupts: Kind
    ) -> Reply[Snapshot]:
        with self._changed:
            self._run = None
            return self._command(kind, label, work, interrupts)

    def _command(self, kind: Kind, label: str, work: Callback, interrupts: Kind) -> Reply[Snapshot]:
        def obey() -> Snapshot:
            work()
            return self.snapshot

        with self._changed:
            self._interrupt(interrupts)
            return self._enqueue(kind, label, obey)

    def _enqueue(self, kind: Kind, label: str, work: Callable[[], Result]) -> Reply[Result]:
        reply: Reply[Result] = Reply(self._mailbox)
        self._agenda.append(Request(kind, Job(label), work, reply))
        self._changed.notify_all()
        return reply

    def _interrupt(self, kinds: Kind) -> None:
        """Stop what is done between commands, and hurry requests of these kinds. Under the lock."""
        for job in filter(None, (self._striding, self._counting)):
            job.cancel()
        self._pacer = None
        self._count_at = time.monotonic() + IDLE_SECONDS_BEFORE_COUNTING
        self._agenda.hurry(kinds)
        self._changed.notify_all()

    def _serve(self, next_task: Callable[[], Callback | None]) -> None:
        while task := next_task():
            task()
            del task  # or it would pin its patterns for as long as the thread rests

    def _next_task(self) -> Callback | None:
        with self._changed:
            while self._agenda or not self._closed:
                seconds = None
                if command := self._agenda.next_command():
                    return partial(self._carry_out, command)
                if self._agenda.has_commands or self._gesture:
                    pass
                elif self._run:
                    pacer = self._pacer = self._pacer or Pacer(self._speed, self._stepped_at)
                    if (seconds := pacer.seconds_to_wait) <= 0:
                        job = self._striding = Job("run")
                        return partial(self._play, job, pacer)
                elif self._count_at and (seconds := self._count_at - time.monotonic()) <= 0:
                    job = self._counting = Job("count")
                    self._count_at = None
                    return partial(self._count, job)
                self._changed.wait(seconds)
            return None

    def _next_query(self) -> Callback | None:
        with self._changed:
            while self._agenda or not self._closed:
                query, seconds = self._agenda.next_query()
                if query:
                    return partial(self._carry_out, query)
                self._changed.wait(seconds)
            return None

    def _carry_out(self, request: Request) -> None:
        kind, job, work, reply = request
        answer: Callback | None = None
        if reply.set_running_or_notify_cancel():
            try:
                answer = partial(reply.set_result, job.perform(work))
            except BaseException as error:  # even SystemExit must not end the thread
                if not isinstance(error, Cancelled):
                    self._report(error, pauses=kind is not Kind.QUERY)
                elif kind in Kind.EDIT | Kind.QUERY:
                    self._mailbox.post(Notice(f"Cancelled: {job.label}"))
                traceback.clear_frames(error.__traceback__)  # they hold half-made patterns
                answer = partial(reply.set_exception, error)
        with self._changed:
            self._agenda.remove(request)
            if self._awaited_selection and self._awaited_selection[0] is request:
                self._awaited_selection = None
            if answer:
                answer()
            self._changed.notify_all()

    def _play(self, job: Job, pacer: Pacer) -> None:
        def work() -> None:
            started = time.perf_counter()
            pattern = self._document.ahead(pacer.next_stride)
            with self._changed:
                # After a pause or a click, the pattern on the screen is the one that counts.
                if not job.cancelled:
                    self._document.move_to(pattern, "run", self._run)
                    pacer.record(time.perf_counter() - started)
                    self._stepped_at = time.monotonic()

        job.hurry(pacer.tuner.patience)
        try:
            job.perform(work)
        except Cancelled:
            if not job.cancelled:
                pacer.tuner.stall()
        except BaseException as error:
            self._report(error, pauses=True)
        with self._changed:
            self._striding = None

    def _count(self, job: Job) -> None:
        try:
            with suppress(Cancelled, LifeError):  # the graph then stays as it is
                self._document.fill_graph(lambda: job.cancelled)
        except BaseException as error:
            self._report(error, pauses=False)

    def _report(self, error: BaseException, pauses: bool) -> None:
        if pauses:
            with self._changed:
                self._run = self._pacer = None
        self._mailbox.post(Notice(describe_error(error), is_error=True))
