"""What the command line writes: results, complaints and the progress bar."""

import errno
import io
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

PROGRAM = "infinite-life"
BAR_DELAY_SECONDS = 0.3
BAR_FORMAT = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"


def prepare_streams() -> None:
    """Files and pipes get UTF-8, whatever the system's code page."""
    # A stream that was closed before the start is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _printable(line: str) -> str:
    """Names and comments come from files, and must not control the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def say(text: str) -> None:
    """Write a result to standard output."""
    _write("\n".join(map(_printable, text.split("\n"))) + "\n")


def send_file(text: str) -> None:
    """Write a file's text to standard output: exactly, unless a terminal would show it."""
    if sys.stdout.isatty():
        say(text.rstrip("\n"))
    else:
        _write(text)


def _write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise


def complain(line: str) -> None:
    print(f"{PROGRAM}: {_printable(line)}", file=sys.stderr)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off Ctrl+C and SIGTERM: tqdm cannot clear up a bar that is half made or half closed."""
    held: list[int] = []
    usual = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])


class ProgressBar:
    """A watcher that draws on standard error, if that is a terminal and the work takes a while."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._due = time.monotonic() + BAR_DELAY_SECONDS if sys.stderr.isatty() else float("inf")
        self._fraction = 0.0
        self._bar: Any = None

    def __call__(self, fraction: float | None) -> None:
        if fraction is not None:
            self._fraction = min(fraction, 1.0)
        if self._bar is None and time.monotonic() > self._due:
            with _signals_held():
                from tqdm import tqdm

                self._bar = tqdm(desc=self._label, total=1, bar_format=BAR_FORMAT, leave=False)
        if self._bar is not None:
            self._bar.n, self._bar.miniters = self._fraction, 0
            self._bar.update(0)

    def close(self) -> None:
        if self._bar is not None:
            with _signals_held():
                self._bar.close()
