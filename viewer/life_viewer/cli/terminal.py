"""What the command line writes: results, complaints and the progress bar."""

import sys
import time
from typing import Any

PROGRAM = "infinite-life"
BAR_DELAY_SECONDS = 0.3
BAR_FORMAT = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"


def _printable(line: str) -> str:
    """Names and comments come from files, and must not control the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def say(text: str) -> None:
    """Write a result to standard output."""
    lines = "\n".join(map(_printable, text.split("\n")))
    encoding = sys.stdout.encoding or "utf-8"
    print(lines.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def complain(line: str) -> None:
    print(f"{PROGRAM}: {_printable(line)}", file=sys.stderr)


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
            from tqdm import tqdm

            self._bar = tqdm(desc=self._label, total=1, bar_format=BAR_FORMAT, leave=False)
        if self._bar is not None:
            self._bar.n, self._bar.miniters = self._fraction, 0
            self._bar.update(0)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
