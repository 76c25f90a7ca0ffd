"""Which key runs which action: the defaults, as this platform and the user have changed them.

A chord is spelled "Ctrl+Alt+Shift+Z", with its modifiers in that order.
"""

import sys
from collections.abc import Mapping
from functools import lru_cache

from life_viewer.settings import Settings


def shown_key(chord: str) -> str:
    """The chord as this platform names it."""
    return chord.replace("Ctrl", "Cmd") if sys.platform == "darwin" else chord


class Keymap:
    def __init__(self, defaults: Mapping[str, str]) -> None:
        self._chords = {name: tuple(chords.split()) for name, chords in defaults.items()}
        self._names = {chord: name for name, chords in self._chords.items() for chord in chords}

    def chords(self, name: str) -> tuple[str, ...]:
        return self._chords.get(name, ())

    def shown(self, name: str) -> str:
        """The action's first key as this platform names it, or "" if it has none."""
        return next(map(shown_key, self.chords(name)), "")

    def name_for(self, chord: str) -> str | None:
        return self._names.get(chord)


@lru_cache(maxsize=1)
def _keymap() -> Keymap:
    from life_viewer.editor.actions import ACTIONS

    return Keymap({name: action.default_keys for name, action in ACTIONS.items()})


def of(settings: Settings) -> Keymap:
    return _keymap()


def key_name(settings: Settings, name: str) -> str:
    """How a message refers to an action: by its key, or, if it has none, by its label in quotes."""
    from life_viewer.editor.actions import ACTIONS

    return of(settings).shown(name) or f"“{ACTIONS[name].title}”"
