"""From key events to the chords of the action table, on any keyboard layout."""

import string

import pygame

from life_viewer.editor.keys.chords import MODIFIERS, is_mac

KEY_REPEAT = (350, 33)  # milliseconds before the first repeat, and between repeats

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


def _latin_key(event: pygame.Event) -> int:
    """The event's key, or, on a layout such as Cyrillic, the Latin key in the same place."""
    if not 0 < event.key < 128 and event.key not in _NAMED and event.scancode in _US_KEYS:
        return ord(_US_KEYS[event.scancode])
    return int(event.key)


def chord(event: pygame.Event) -> str | None:
    """A key press spelled as in the action table: "Ctrl+Shift+Z", "Enter", ">"."""
    command, meta = (pygame.KMOD_GUI, pygame.KMOD_CTRL)[:: 1 if is_mac() else -1]
    masks = meta, command, pygame.KMOD_ALT | pygame.KMOD_MODE, pygame.KMOD_SHIFT
    held = [name for name, mask in zip(MODIFIERS, masks, strict=True) if event.mod & mask]
    # A symbol counts however the layout makes it. Windows reports AltGr as Ctrl+Alt.
    is_typing = not event.mod & pygame.KMOD_GUI and (
        "Alt" in held or not event.mod & pygame.KMOD_CTRL
    )
    if is_typing and event.unicode and event.unicode in string.punctuation:
        return str(event.unicode)
    key = _latin_key(event)
    if key in _NAMED:
        return "+".join([*held, _NAMED[key]])
    if not 32 < key < 127:
        return None
    name = chr(key).upper()
    if "Shift" in held and not name.isalnum():
        held.remove("Shift")
        name = _US_SHIFTED.get(name, name)
    return "+".join([*held, name])
