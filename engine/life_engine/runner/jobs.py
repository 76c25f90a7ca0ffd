"""Cancellable background jobs, whose results are collected on the window's thread."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from life_engine.errors import Cancelled
from life_engine.runner.job import Callback, Job, Mailbox, Notice, describe_error

Result = TypeVar("Result")

# A superseded job may finish if it is this young, or a stream of requests would never show one.
SUPERSEDED_LIFETIME_SECONDS = 0.1
CLOSING_SECONDS = 2.0


class Jobs:
    """Jobs run in lanes. Each lane is one lasting thread, so lanes never wait for each other.

    Call every method from one thread.
    """

    def __init__(self) -> None:
        self._mailbox = Mailbox()
        self._changed = threading.Condition()
        # The first job of a lane is the one in hand.
        self._lanes: dict[str, deque[tuple[Job, Callback]]] = {}
        self._uncollected: dict[Job, str] = {}
        self._closed = False

    def start(
        self,
        label: str,
        work: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        lane: str = "files",
        latest: bool = False,
    ) -> Job:
        """Queue `work`; `poll` later gives its result to `done`, or its error's line to `failed`.

        Without `failed`, an error becomes a notice. Neither is called after `Job.cancel`.
        With `latest`, the lane's earlier jobs give way to this one.
        """
        job = Job(label)

        def finish(deliver: Callback | None) -> None:
            del self._uncollected[job]
            if deliver and not job.cancelled:
                deliver()

        def perform() -> None:
            deliver: Callback | None = None
            try:
                result = job.perform(work)
                deliver = partial(done, result) if done else None
            except Cancelled:
                pass
            except BaseException as error:  # even SystemExit must not end the lane
                if failed:
                    deliver = partial(failed, describe_error(error))
                else:
                    self._mailbox.post(Notice(describe_error(error), is_error=True))
            self._mailbox.post(partial(finish, deliver))

        self._uncollected[job] = lane
        with self._changed:
            queue = self._queue(lane)
            if latest and queue:
                in_hand, *waiting = (earlier for earlier, _ in queue)
                in_hand.hurry(SUPERSEDED_LIFETIME_SECONDS - in_hand.seconds)
                for earlier in waiting:
                    earlier.cancel()
            queue.append((job, perform))
            self._changed.notify_all()
        return job

    @property
    def news(self) -> int:
        """A count that rises with each callback and notice that `poll` delivers."""
        return self._mailbox.delivered

    def poll(self) -> list[Notice]:
        """Call `done` or `failed` for each job that has ended, and return the other errors."""
        return self._mailbox.collect()

    def active(self, *lanes: str) -> list[Job]:
        """The jobs, oldest first, whose results are still to come: in these lanes, or in all."""
        return [
            job
            for job, lane in self._uncollected.items()
            if not job.cancelled and (lane in lanes or not lanes)
        ]

    def cancel(self, *lanes: str) -> None:
        """Cancel the jobs in these lanes, or in all."""
        for job in self.active(*lanes):
            job.cancel()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until every lane is idle. Returns False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: not any(self._lanes.values()), timeout)

    def close(self) -> None:
        """Cancel everything, and let the threads end."""
        self.cancel()
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self.wait(CLOSING_SECONDS)

    def _queue(self, lane: str) -> deque[tuple[Job, Callback]]:
        if lane not in self._lanes:
            queue = self._lanes[lane] = deque()
            threading.Thread(target=self._serve, args=(queue,), name=lane, daemon=True).start()
        return self._lanes[lane]

    def _serve(self, queue: deque[tuple[Job, Callback]]) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: queue or self._closed)
                if not queue:
                    return
            queue[0][1]()
            with self._changed:
                queue.popleft()
                self._changed.notify_all()
