"""How chords are spelled, and what differs about them on a Mac.

A chord is "Meta+Ctrl+Alt+Shift+Z", with any of the modifiers, in that order. Ctrl is the key for
commands: Cmd on a Mac. Meta is the other one: Control on a Mac, and elsewhere the Windows key.
"""

import re
import sys
from collections.abc import Mapping
from functools import lru_cache

MODIFIERS = ("Meta", "Ctrl", "Alt", "Shift")
_CHORD = re.compile("".join(rf"(?:({name})\+)?" for name in MODIFIERS) + r"(\w+|\S)")

_MAC_NAMES = {
    "Meta": "Control",
    "Ctrl": "Cmd",
    "Alt": "Option",
    "Enter": "Return",
    "Backspace": "Delete",
    "Delete": "Fn+Delete",
}
# The system's own menu acts on this one, and the program hears it too.
MAC_FULL_SCREEN = "Meta+Ctrl+F"
# The chords that macOS takes, and what stands in for each of them.
_MAC_STAND_INS = {
    "Ctrl+Space": "",
    "Ctrl+Shift+Space": "",
    "Meta+Space": "",
    "Ctrl+H": "",
    "Ctrl+M": "",
    "Ctrl+`": "",
    "Ctrl+?": "",
    "Ctrl+Shift+Q": "",
    "Ctrl+Shift+3": "Ctrl+Alt+3",
    "Ctrl+Shift+4": "Ctrl+Alt+4",
    "Ctrl+Shift+5": "Ctrl+Alt+5",
    "Ctrl+Tab": "Meta+Tab Ctrl+}",
    "Ctrl+Shift+Tab": "Meta+Shift+Tab Ctrl+{",
    "F11": MAC_FULL_SCREEN,
    MAC_FULL_SCREEN: MAC_FULL_SCREEN,
}
_MAC_DEFAULTS = _MAC_STAND_INS | {
    # The key marked "delete" is Backspace.
    "Backspace": "",
    "Delete": "Backspace Delete",
    "Shift+Delete": "Shift+Backspace Shift+Delete",
    # Function keys need Fn.
    "F2": "Ctrl+1 F2",
    "F3": "Ctrl+2 F3",
    "F4": "Ctrl+3 F4",
    "F5": "Ctrl+4 F5",
    "F6": "Ctrl+Shift+I F6",
}


def is_mac() -> bool:
    return sys.platform == "darwin"


def is_chord(text: str) -> bool:
    return bool(_CHORD.fullmatch(text))


def is_the_systems(chord: str) -> bool:
    return is_mac() and chord in _MAC_STAND_INS


def defaults_for(chords: str, mac: bool) -> tuple[str, ...]:
    """An action's default keys, with a Mac's own in place of those that do not suit it."""
    changed: Mapping[str, str] = _MAC_DEFAULTS if mac else {}
    return tuple(new for chord in chords.split() for new in changed.get(chord, chord).split())


@lru_cache(maxsize=1024)
def spelled(chord: str, mac: bool) -> str:
    """The chord in the words that are printed on the keys."""
    names = _MAC_NAMES if mac else {"Meta": "Win"}
    match = _CHORD.fullmatch(chord)
    return "+".join(names.get(key, key) for key in match.groups() if key) if match else chord


def shown_key(chord: str) -> str:
    return spelled(chord, is_mac())
