"""What a runner has been asked to do, the order in which it is done, and the replies."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from enum import Flag, auto
from functools import partial
from typing import Any, NamedTuple, TypeVar

from life_engine.runner.job import Callback, Job, Mailbox

Result = TypeVar("Result")

# An interrupted request gets this long to finish, so that quick ones never lose to the next key.
GRACE_SECONDS = 0.02
# A query waits this long for a jump to end, and then reads the stop that the jump has reached.
JUMP_PATIENCE_SECONDS = 0.25


class Reply(Future[Result]):
    """The outcome of a request. One that was abandoned raises `life.Cancelled`."""

    def __init__(self, mailbox: Mailbox) -> None:
        super().__init__()
        self._mailbox = mailbox

    @property
    def succeeded(self) -> bool:
        return self.done() and not self.cancelled() and self.exception() is None

    def then(self, done: Callable[[Result], object], failed: Callback | None = None) -> None:
        """Have the runner's `poll` call one of these. An error is a notice in either case."""

        def post(_: object) -> None:
            self._mailbox.post(partial(done, self.result()) if self.succeeded else failed)

        self.add_done_callback(post)


class Kind(Flag):
    """Sorts requests by what may interrupt them. All but queries are commands."""

    OPEN = auto()
    EDIT = auto()
    NUDGE = auto()  # by one generation
    JUMP = auto()
    QUERY = auto()
    TRAVEL = NUDGE | JUMP


NOTHING = Kind(0)


class Request(NamedTuple):
    kind: Kind
    job: Job
    work: Callable[[], Any]
    reply: Reply[Any]


class Agenda(deque[Request]):
    """The unfinished requests, oldest first. Each waits for all before it, with one exception:
    a query is answered beside a long jump, which may never end.
    """

    @property
    def has_commands(self) -> bool:
        return any(request.kind is not Kind.QUERY for request in self)

    @property
    def only_jumps(self) -> bool:
        return all(request.kind is Kind.JUMP for request in self)

    def next_command(self) -> Request | None:
        return self[0] if self and self[0].kind is not Kind.QUERY else None

    def next_query(self) -> tuple[Request | None, float | None]:
        """The query to answer now, or else the seconds after which there may be one."""
        first = next((request for request in self if request.kind is not Kind.JUMP), None)
        if first is None or first.kind is not Kind.QUERY:
            return None, None
        left = 0 if first is self[0] else JUMP_PATIENCE_SECONDS - self[0].job.seconds
        return (first, None) if left <= 0 else (None, left)

    def hurry(self, kinds: Kind) -> None:
        for request in self if kinds else ():
            if request.kind in kinds:
                request.job.hurry(GRACE_SECONDS)

    def cancel_waiting_jumps(self) -> None:
        """Those at the end, which no later request depends on."""
        for request in list(self)[:0:-1]:
            if request.kind is not Kind.JUMP:
                break
            request.job.cancel()
