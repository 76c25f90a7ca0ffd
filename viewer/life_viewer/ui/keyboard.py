"""From key events to the chords of the action table, on any keyboard layout."""

import string

import pygame

_NAMED = {
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_SPACE: "Space",
    pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace",
    pygame.K_DELETE: "Delete",
    pygame.K_LEFT: "Left",
    pygame.K_RIGHT: "Right",
    pygame.K_UP: "Up",
    pygame.K_DOWN: "Down",
    pygame.K_PAGEUP: "PageUp",
    pygame.K_PAGEDOWN: "PageDown",
    pygame.K_HOME: "Home",
    pygame.K_END: "End",
    pygame.K_INSERT: "Insert",
    pygame.K_KP_PLUS: "+",
    pygame.K_KP_MINUS: "-",
} | {getattr(pygame, f"K_F{number}"): f"F{number}" for number in range(1, 13)}

# What a US keyboard has printed on each physical key.
_US_KEYS: dict[int, str] = {
    getattr(pygame, f"KSCAN_{key.upper()}"): key for key in string.ascii_lowercase + string.digits
} | {
    pygame.KSCAN_MINUS: "-",
    pygame.KSCAN_EQUALS: "=",
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
    pygame.KSCAN_SLASH: "/",
}
_US_SHIFTED = dict(zip("-=[],./", "_+{}<>?", strict=True))


def latin_key(event: pygame.Event) -> int:
    """The event's key, or, on a layout such as Cyrillic, the Latin key in the same place."""
    if not 0 < event.key < 128 and event.key not in _NAMED and event.scancode in _US_KEYS:
        return ord(_US_KEYS[event.scancode])
    return int(event.key)


def chord(event: pygame.Event) -> str | None:
    """A key press spelled as in the action table: "Ctrl+Shift+Z", "Enter", ">". Cmd is Ctrl."""
    alt = event.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE)
    ctrl = "Ctrl+" * bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI))
    shift = "Shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    # A symbol counts however the layout makes it. Windows reports AltGr as Ctrl+Alt.
    if event.unicode and event.unicode in string.punctuation and (alt or not ctrl):
        return str(event.unicode)
    ctrl += "Alt+" * bool(alt)
    key = latin_key(event)
    if key in _NAMED:
        return ctrl + shift + _NAMED[key]
    if not 0 < key < 128:
        return None
    if chr(key).isalnum():
        return ctrl + shift + chr(key).upper()
    return ctrl + (_US_SHIFTED.get(chr(key), chr(key)) if shift else chr(key))
