"""The lines that are shown to the user for a while, and the count of what there is to redraw."""

import time

import life_engine as life

MOST_NOTICES = 3


class Revision:
    """Goes up whenever the window may look different. It is redrawn only then."""

    def __init__(self) -> None:
        self.number = 0

    def touch(self) -> None:
        self.number += 1


class Notices:
    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._expiries: dict[life.Notice, float] = {}

    @property
    def shown(self) -> tuple[life.Notice, ...]:
        return tuple(self._expiries)[-MOST_NOTICES:]

    def say(self, text: str, is_error: bool = False) -> None:
        """Show a notice, for as long as it takes to read."""
        seconds = min(2.5 + len(text) / 20, 12) + 4 * is_error
        notice = life.Notice(text, is_error)
        self._expiries.pop(notice, None)
        self._expiries[notice] = time.monotonic() + seconds
        self._revision.touch()

    def dismiss(self) -> None:
        self._expiries.clear()
        self._revision.touch()

    def update(self) -> None:
        now = time.monotonic()
        for notice in [notice for notice, end in self._expiries.items() if end <= now]:
            del self._expiries[notice]
            self._revision.touch()
