"""The processes that compile kernels, and the order in which they do.

numba compiles under one lock and holds the GIL, so only another process can use another core, or
leave a window its frames. They start at the first kernel that the cache lacks, go on to the others
that Life needs, and end when idle or with this process. See `compiling` for their side.
"""

import atexit
import base64
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import TYPE_CHECKING

from life_engine.crew import threads
from life_engine.kernels.cache import KernelName, fetch, keep, key

if TYPE_CHECKING:
    from subprocess import Popen

# Each takes a few hundred megabytes, and more would only wait for the longest kernel.
MOST_PROCESSES = 6
_IDLE_SECONDS = 2.0
_NEWS_SECONDS = 0.01
# Not multiprocessing, which would run the program's main module again.
_PROGRAM = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:];"
    "from life_engine.kernels.compiling import serve; serve()"
)
_TILES = ("run_passes", "put_leaves", "publish", "wake_tiles", "prune")
# A window opens without these, which its own thread never calls: tiles, collection, and files.
_BEHIND_A_WINDOW = (
    *_TILES,
    *("mark", "copy_entries", "mark_journal"),
    *("scan_lines", "scatter", "format_runs", "format_lines"),
)
# The longest kernel that any run needs, then the others, and then the longest of the rest.
_FIRST = (
    *("resume_jump", "scan_runs", "gather", "number_rows", "find_rows", "first_line"),
    *("count_cells", "list_leaves", *_TILES, "resume_rewrite", "stretch_onto"),
)


class _Urgency(IntEnum):
    AWAITED = 0
    LIKELY = 1
    SPARE = 2  # compiled only while nothing else is, so on one core


def _place(name: KernelName) -> int:
    return _FIRST.index(name.function) if name.function in _FIRST else len(_FIRST)


def _is_in_pool() -> bool:
    """Whether this is a worker of multiprocessing, whose fellows have the other cores."""
    module = sys.modules.get("multiprocessing")
    return bool(module and module.parent_process())


def _launch() -> "Popen[bytes]":
    import subprocess

    # In a frozen or embedded Python, the executable is the host program.
    if getattr(sys, "frozen", False) or "python" not in os.path.basename(sys.executable).lower():  # noqa: PTH119
        raise OSError
    # Out of the terminal's reach, since a program may catch Ctrl+C and go on.
    return subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        process_group=None if os.name == "nt" else 0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _compile_in(process: "Popen[bytes]", name: KernelName) -> None:
    assert process.stdin and process.stdout
    process.stdin.write(f"{name.module} {name.function}\n".encode())
    process.stdin.flush()
    for line in process.stdout:
        # Another key means that the sources have changed since this process read them.
        match line.split():
            case b"compiled", its_key, code if line.endswith(b"\n"):
                if its_key.decode() == key(name.module):
                    keep(name, base64.b64decode(code))
                return
    raise BrokenPipeError


class Compilers:
    """Orders for kernels, and a thread to tend each process. An order is tried once."""

    def __init__(self) -> None:
        self._on_demand: dict[KernelName, bool] = {}
        self._begin()
        atexit.register(self._close)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._begin)

    def _begin(self) -> None:
        self._changed = threading.Condition()
        self._waiting: dict[KernelName, _Urgency] = {}
        self._in_hand: dict[KernelName, _Urgency] = {}
        self._settled: set[KernelName] = set()
        self._tenders: set[threading.Thread] = set()
        self._processes: set[Popen[bytes]] = set()
        self._has_looked_ahead = self._closed = False

    def enrol(self, name: KernelName, on_demand: bool) -> None:
        self._on_demand[name] = on_demand

    def essentials(self, for_window: bool = False) -> list[KernelName]:
        """What Life needs, or the part of it that a window needs in order to open."""
        later = _BEHIND_A_WINDOW if for_window else ()
        names = [name for name, on_demand in self._on_demand.items() if not on_demand]
        return [name for name in names if name.function not in later]

    def waiting_for(self, names: Sequence[KernelName]) -> Iterator[float]:
        """Yields the fraction done, every few milliseconds, until these have been compiled."""
        if not (missing := self._order(names, _Urgency.AWAITED)):
            return
        if not self._has_looked_ahead and not _is_in_pool():
            self._has_looked_ahead = True
            self._order(self.essentials(), _Urgency.LIKELY)
        while left := missing - self._settled:
            yield 1 - len(left) / len(missing)
            with self._changed:
                if not missing <= self._settled:
                    self._changed.wait(_NEWS_SECONDS)

    def has_or_orders(self, name: KernelName) -> bool:
        return not self._order([name], _Urgency.LIKELY) and fetch(name) is not None

    def order_the_rest(self) -> None:
        self._order(self.essentials(), _Urgency.LIKELY)
        self._order(list(self._on_demand), _Urgency.SPARE)

    def _order(self, names: Sequence[KernelName], urgency: _Urgency) -> set[KernelName]:
        """Returns those that are still to come."""
        missing = [name for name in names if name not in self._settled and not fetch(name)]
        with self._changed:
            for name in missing:
                if name not in self._settled and name not in self._in_hand:
                    self._waiting[name] = min(urgency, self._waiting.get(name, urgency))
            self._staff()
        return set(missing)

    def _cores(self) -> int:
        return 1 if _is_in_pool() else min(threads(), MOST_PROCESSES)

    def _staff(self) -> None:
        """Start as many processes as have work. One on a spare kernel holds up no other."""
        orders = [*self._waiting.values(), *self._in_hand.values()]
        pressing = min(len(orders) - orders.count(_Urgency.SPARE), self._cores())
        wanted = max(pressing + (_Urgency.SPARE in self._in_hand.values()), bool(orders))
        while len(self._tenders) < wanted and not self._closed:
            tender = threading.Thread(target=self._tend, name="compiler", daemon=True)
            try:
                tender.start()
            except RuntimeError:  # Python is closing down, or the system has no more threads.
                break
            self._tenders.add(tender)
        if not self._tenders:
            self._settled |= self._waiting.keys()
            self._waiting.clear()
        self._changed.notify_all()

    def _next(self) -> KernelName | None:
        name = min(self._waiting, key=lambda n: (self._waiting[n], _place(n)), default=None)
        if name is None or (self._waiting[name] is _Urgency.SPARE and self._in_hand):
            return None
        return name

    def _take(self) -> KernelName | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._next(), _IDLE_SECONDS)
            if self._closed or not (name := self._next()):
                self._tenders.discard(threading.current_thread())
                return None
            self._in_hand[name] = self._waiting.pop(name)
            return name

    def _tend(self) -> None:
        process = None
        while name := self._take():
            try:
                if not fetch(name):  # Another launch may have compiled it meanwhile.
                    process = process or self._start()
                    _compile_in(process, name)
            except Exception:  # Whoever waits compiles it, and meets any error that is in it.
                self._end(process)
                process = None
            with self._changed:
                del self._in_hand[name]
                self._settled.add(name)
                self._changed.notify_all()
        self._end(process)

    def _start(self) -> "Popen[bytes]":
        process = _launch()
        with self._changed:
            self._processes.add(process)
            if self._closed:
                process.kill()
        return process

    def _end(self, process: "Popen[bytes] | None") -> None:
        if process:
            with suppress(OSError), process:
                process.kill()
            with self._changed:
                self._processes.discard(process)

    def _close(self) -> None:
        with self._changed:
            self._closed, tenders = True, list(self._tenders)
            for process in self._processes:
                process.kill()
            self._changed.notify_all()
        for tender in tenders:
            tender.join(_IDLE_SECONDS)


compilers = Compilers()
