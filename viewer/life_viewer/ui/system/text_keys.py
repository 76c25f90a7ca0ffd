"""The keys of a text field that pygame_gui lacks or gets wrong: the clipboard's, and by words."""

import re
from contextlib import suppress

from life_viewer.editor.keys.chords import is_mac
from life_viewer.ui.kit.widgets import TextInput
from life_viewer.ui.system import system_clipboard

_WORD = re.compile(r"\W*\w*")


def press(entry: TextInput, chord: str) -> bool:
    """False for any other key."""
    *modifiers, key = chord.split("+")
    by_words = ["Alt" if is_mac() else "Ctrl"]
    if chord in ("Ctrl+V", "Ctrl+Shift+V"):
        entry.put_over_selection(system_clipboard.get_text())
    elif chord in ("Ctrl+C", "Ctrl+X"):
        _copy(entry, cuts=key == "X")
    elif key in ("Left", "Right") and modifiers in (by_words, [*by_words, "Shift"]):
        entry.move_caret(_word_edge(entry, key == "Right"), selects="Shift" in modifiers)
    elif key in ("Backspace", "Delete") and modifiers == by_words:
        _delete_to(entry, _word_edge(entry, key == "Delete"))
    elif chord == "Ctrl+Backspace":  # a Mac's, back to the start of the line
        _delete_to(entry, entry.get_text().rfind("\n", 0, entry.edit_position) + 1)
    else:
        return False
    return True


def _copy(entry: TextInput, cuts: bool) -> None:
    start, end = entry.replaced_range
    if start != end:
        with suppress(OSError):  # what the clipboard refuses is not cut
            system_clipboard.put_text(entry.get_text()[start:end])
            if cuts:
                entry.put_over_selection("")


def _word_edge(entry: TextInput, forward: bool) -> int:
    text, caret = entry.get_text(), int(entry.edit_position)
    word = _WORD.match(text[caret:] if forward else text[:caret][::-1])
    return caret + (word.end() if word else 0) * (1 if forward else -1)


def _delete_to(entry: TextInput, edge: int) -> None:
    start, end = entry.replaced_range
    if start == end:
        entry.move_caret(edge, selects=True)
    entry.put_over_selection("")
