"""The window's side of a script's process."""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

import life_engine as life
from life_viewer.scripting import channel

Item = TypeVar("Item")

SECONDS_BETWEEN_REPORTS = 0.01


def wait_for(queue: SimpleQueue[Item]) -> Item:
    """The queue's next item. The wait can be cancelled like any of the engine's work."""
    while True:
        life.report()
        with suppress(Empty):
            return queue.get(timeout=SECONDS_BETWEEN_REPORTS)


class ScriptProcess:
    """Good for one script. It imports the engine at once, so it may be started ahead of need."""

    def __init__(self) -> None:
        # With -P, nothing is imported from the current folder, which may be a download.
        command = [sys.executable, "-P", "-m", "life_viewer.scripting.host"]
        command += [str(life.memory_budget()), *map(str, life.rule_folders())]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._letters: SimpleQueue[bytes] = SimpleQueue()
        reading = (self._letters, self._process.stdout)
        threading.Thread(target=channel.read_into, args=reading, daemon=True).start()

    def run(
        self, start: channel.Start, say: Callable[[str], object], ask: Callable[[channel.Ask], str]
    ) -> channel.Finished:
        """Raises LifeError if the script fails, and `Cancelled`. The process ends in any case."""
        assert self._process.stdin
        try:
            channel.send_without_waiting(self._process.stdin, start)
            while letter := wait_for(self._letters):
                message = channel.unpack(letter)
                if isinstance(message, channel.Finished):
                    return message
                if isinstance(message, channel.Failed):
                    raise life.LifeError(f"Error in {message.problem}")
                if isinstance(message, channel.Ask):
                    channel.send_without_waiting(self._process.stdin, ask(message))
                else:
                    say(message.text)
            raise life.LifeError(f"The script {start.script.name} crashed, and changed nothing")
        finally:
            self.close()

    def close(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()


class Launcher:
    """Keeps at most one process waiting, which makes the next script start at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: ScriptProcess | None = None

    def prepare(self) -> None:
        with self._lock:
            self._waiting = self._waiting or ScriptProcess()

    def take(self) -> ScriptProcess:
        with self._lock:
            process, self._waiting = self._waiting, None
        return process or ScriptProcess()

    def close(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.close()
            self._waiting = None
