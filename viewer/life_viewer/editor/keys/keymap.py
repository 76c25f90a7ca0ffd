"""Which key runs which action: the defaults, as this platform and the user have changed them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from life_viewer.editor.keys.chords import defaults_for, is_chord, is_mac, is_the_systems, shown_key
from life_viewer.settings import Settings

Chords = tuple[str, ...]


class Keymap:
    """Each of `rows` is an action's name and all its chords, in place of its default ones.

    Where two actions claim a chord, the user's claim beats a default, and the earlier the later.
    """

    def __init__(self, defaults: Mapping[str, Chords], rows: Iterable[str] = ()) -> None:
        self.defaults = defaults
        self._own = {
            name: tuple(dict.fromkeys(filter(is_chord, chords)))
            for name, *chords in filter(None, map(str.split, rows))
        }
        self._claims = self._own | {n: keys for n, keys in defaults.items() if n not in self._own}
        self._names = {
            chord: name for name, chords in reversed(self._claims.items()) for chord in chords
        }

    def chords(self, name: str) -> Chords:
        return tuple(chord for chord in self._claims.get(name, ()) if self._names[chord] == name)

    def lost(self, name: str) -> Chords:
        """The chords that it claims, but which run another action."""
        return tuple(chord for chord in self._claims.get(name, ()) if self._names[chord] != name)

    def is_changed(self, name: str) -> bool:
        return name in self._own

    def shown(self, name: str) -> str:
        """The action's first key as this platform names it, or "" if it has none."""
        return next(map(shown_key, self.chords(name)), "")

    def name_for(self, chord: str) -> str | None:
        return None if is_the_systems(chord) else self._names.get(chord)

    def rows_with(self, name: str, chords: Sequence[str]) -> tuple[str, ...]:
        """The rows that give the action just these chords, and take them from any other."""
        own = {
            other: tuple(chord for chord in claimed if chord not in chords)
            for other, claimed in self._own.items()
        } | {name: tuple(dict.fromkeys(chords))}
        return tuple(
            " ".join((each, *keys))
            for each, keys in own.items()
            if keys != self.defaults.get(each, ())
        )


@lru_cache(maxsize=1)
def _keymap(rows: tuple[str, ...], mac: bool) -> Keymap:
    from life_viewer.editor.actions import ACTIONS  # whose messages name keys through this module

    return Keymap({name: defaults_for(a.default_keys, mac) for name, a in ACTIONS.items()}, rows)


def of(settings: Settings) -> Keymap:
    return _keymap(settings.keys, is_mac())


def key_name(settings: Settings, name: str) -> str:
    """How a message refers to an action: by its key, or, if it has none, by its label in quotes."""
    from life_viewer.editor.actions import ACTIONS

    return of(settings).shown(name) or f"“{ACTIONS[name].title}”"
