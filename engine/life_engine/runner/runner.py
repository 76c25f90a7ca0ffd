"""The thread that owns the open pattern: commands go in, snapshots come out."""

import threading
import time
from collections import deque
from collections.abc import Callable
from enum import Flag, auto
from functools import partial
from typing import NamedTuple

from life_engine.errors import Cancelled
from life_engine.pattern import Pattern
from life_engine.rules import Rule
from life_engine.runner.document import Document, Snapshot
from life_engine.runner.job import Callback, Job, Mailbox, Notice, describe_error
from life_engine.runner.jobs import CLOSING_SECONDS
from life_engine.runner.speed import Pacer, Speed

# An interrupted command gets this long to finish, so that quick ones never lose to the next key.
GRACE_SECONDS = 0.02


class Kind(Flag):
    """Sorts commands by what may interrupt them. Any command interrupts a run's stride."""

    OPEN = auto()
    EDIT = auto()
    NUDGE = auto()  # by one generation
    JUMP = auto()
    TRAVEL = NUDGE | JUMP


NOTHING = Kind(0)


class Command(NamedTuple):
    kind: Kind
    job: Job
    work: Callback
    abandoned: Callback | None = None


class Runner:
    """Runs, edits and rewinds a pattern in the background. No method but `wait` and `close` blocks.

    Commands are carried out in order. Read `snapshot` and call `poll` once a frame. An error
    pauses the run, becomes a notice, and leaves the last good state.
    """

    def __init__(self, pattern: Pattern) -> None:
        self._mailbox = Mailbox()
        self._document = Document(pattern, self._mailbox)
        self._changed = threading.Condition()
        # The first command is the one in hand.
        self._commands: deque[Command] = deque()
        self._striding: Job | None = None
        self._speed = Speed()
        self._pacer: Pacer | None = None
        # The undo groups of the run and of the gesture under way.
        self._run: object | None = None
        self._gesture: object | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="runner", daemon=True)
        self._thread.start()

    @property
    def snapshot(self) -> Snapshot:
        return self._document.snapshot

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
        """Whether a command is unfinished. A run is not a command."""
        return bool(self._commands)

    @property
    def job(self) -> Job | None:
        """The command or stride in hand, for showing progress once it has taken a while."""
        with self._changed:
            return self._commands[0].job if self._commands else self._striding

    def poll(self) -> list[Notice]:
        """Call the callbacks that are due, on this thread, and return the new notices."""
        return self._mailbox.collect()

    def run(self) -> None:
        with self._changed:
            self._run = self._run or object()
            self._interrupt(Kind.JUMP)

    def pause(self) -> None:
        """Stop the run, and any travel that is taking long."""
        with self._changed:
            self._run = None
            self._interrupt(Kind.TRAVEL)

    def cancel(self) -> None:
        """Pause, and abandon any edit that is taking long too."""
        with self._changed:
            self._run = None
            self._interrupt(Kind.TRAVEL | Kind.EDIT)

    def set_speed(self, speed: Speed) -> None:
        with self._changed:
            if speed != self._speed:
                self._speed = speed
                self._interrupt(NOTHING)

    def step(self, generations: int = 1) -> None:
        """Pause, and go forward."""
        kind = Kind.NUDGE if generations == 1 else Kind.JUMP
        self._travel(kind, "step", lambda now: now + generations, NOTHING)

    def step_back(self) -> None:
        """Pause, and go back one generation."""
        self._travel(Kind.NUDGE, "step back", lambda now: now - 1, Kind.JUMP)

    def go_to(self, generation: int) -> None:
        """Pause, and go to any generation from the timeline's start on. The latest request wins."""
        with self._changed:
            for waiting in list(self._commands)[:0:-1]:
                if waiting.kind is not Kind.JUMP:
                    break
                waiting.job.cancel()
            self._travel(Kind.JUMP, "go to generation", lambda _: generation, Kind.TRAVEL)

    def begin_gesture(self) -> None:
        """Hold the run, and make all until `end_gesture` one undo entry: a stroke, or a scrub."""
        with self._changed:
            self._gesture = object()
            self._interrupt(NOTHING)

    def end_gesture(self) -> None:
        with self._changed:
            self._gesture = None
            self._changed.notify_all()

    def edit(
        self,
        change: Callable[[Pattern], Pattern],
        label: str = "edit",
        *,
        applied: Callback | None = None,
        reverted: Callback | None = None,
    ) -> None:
        """Apply `change` to the pattern as it is by then, on the runner's thread. A run goes on.

        `poll` calls `applied` when the edit succeeds or is redone, and `reverted` when it fails,
        is cancelled or is undone.
        """
        group = self._gesture or object()

        def work() -> None:
            self._document.edit(change, label, group, applied, reverted)

        self._submit(Command(Kind.EDIT, Job(label), work, reverted), Kind.TRAVEL)

    def set_rule(self, rule: Rule | str) -> None:
        self.edit(lambda pattern: pattern.with_rule(rule), "rule change")

    def reset(self) -> None:
        """Pause, and go back to the start, without the edits made since. It can be undone."""
        self._pause_for(Command(Kind.EDIT, Job("reset"), self._document.reset), Kind.TRAVEL)

    def undo(self) -> None:
        self._pause_for(Command(Kind.EDIT, Job("undo"), self._document.undo), Kind.TRAVEL)

    def redo(self) -> None:
        self._pause_for(Command(Kind.EDIT, Job("redo"), self._document.redo), Kind.TRAVEL)

    def replace(
        self,
        pattern: Pattern,
        *,
        origin: Pattern | None = None,
        unsaved: bool = False,
        applied: Callback | None = None,
    ) -> None:
        """Pause, and start afresh on `pattern`, with nothing to undo. Then `poll` calls `applied`.

        The timeline starts at `origin`, if that is given: stepping must lead from it to `pattern`.
        """

        def work() -> None:
            self._document.replace(pattern, pattern if origin is None else origin, unsaved)
            self._mailbox.post(applied)

        self._pause_for(Command(Kind.OPEN, Job("open"), work), Kind.TRAVEL | Kind.EDIT)

    def mark_saved(self, snapshot: Snapshot) -> None:
        """Note that this snapshot's pattern is in a file. Edits made since then stay unsaved."""
        self._document.mark_saved(snapshot.revision)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until no command is unfinished. Returns False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._commands, timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.cancel()
        self._thread.join(CLOSING_SECONDS)

    def _travel(
        self, kind: Kind, label: str, target: Callable[[int], int], interrupts: Kind
    ) -> None:
        group = self._gesture or object()

        def work() -> None:
            self._document.go_to(target(self._document.pattern.generation), label, group)

        self._pause_for(Command(kind, Job(label), work), interrupts)

    def _pause_for(self, command: Command, interrupts: Kind) -> None:
        with self._changed:
            self._run = None
            self._submit(command, interrupts)

    def _submit(self, command: Command, interrupts: Kind) -> None:
        with self._changed:
            self._interrupt(interrupts)
            self._commands.append(command)

    def _interrupt(self, kinds: Kind) -> None:
        """Stop the stride in hand, and hurry the commands of these kinds. The lock is held."""
        if self._striding:
            self._striding.cancel()
        self._pacer = None
        for command in self._commands if kinds else ():
            if command.kind in kinds:
                command.job.hurry(GRACE_SECONDS)
        self._changed.notify_all()

    def _serve(self) -> None:
        while task := self._next_task():
            task()

    def _next_task(self) -> Callback | None:
        with self._changed:
            while not self._commands:
                if self._closed:
                    return None
                if self._run is None or self._gesture:
                    self._changed.wait()
                    continue
                pacer = self._pacer = self._pacer or Pacer(self._speed)
                if pacer.seconds_to_wait <= 0:
                    job = self._striding = Job("run")
                    return partial(self._play, job, pacer)
                self._changed.wait(pacer.seconds_to_wait)
            return self._obey

    def _obey(self) -> None:
        command = self._commands[0]
        if not self._attempt(command.job, command.work, command.kind is Kind.EDIT):
            self._mailbox.post(command.abandoned)
        with self._changed:
            self._commands.popleft()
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

        job.hurry(pacer.stride.patience)
        if not self._attempt(job, work) and not job.cancelled:
            pacer.stride.stall()
        with self._changed:
            self._striding = None

    def _attempt(self, job: Job, work: Callback, cancelled_notice: bool = False) -> bool:
        try:
            job.perform(work)
        except Cancelled:
            if cancelled_notice:
                self._mailbox.post(Notice(f"Cancelled: {job.label}"))
            return False
        except Exception as error:
            with self._changed:
                self._run = self._pacer = None
            self._mailbox.post(Notice(describe_error(error), is_error=True))
            return False
        return True
