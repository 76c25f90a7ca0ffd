"""The keys of a text field that pygame_gui lacks or gets wrong: the clipboard's, and by words."""

import re
from contextlib import suppress

from life_viewer.editor.chords import is_mac
from life_viewer.ui import system_clipboard
from life_viewer.ui.widgets import TextField, replaced_range

_WORD = re.compile(r"\W*\w*")


def press(field: TextField, chord: str) -> bool:
    """False for any other key."""
    *modifiers, key = chord.split("+")
    by_words = ["Alt" if is_mac() else "Ctrl"]
    if chord in ("Ctrl+V", "Ctrl+Shift+V"):
        field.put_over_selection(system_clipboard.get_text())
    elif chord in ("Ctrl+C", "Ctrl+X"):
        _copy(field, cuts=key == "X")
    elif key in ("Left", "Right") and modifiers in (by_words, [*by_words, "Shift"]):
        field.move_caret(_word_edge(field, key == "Right"), selects="Shift" in modifiers)
    elif key in ("Backspace", "Delete") and modifiers == by_words:
        _delete_to(field, _word_edge(field, key == "Delete"))
    elif chord == "Ctrl+Backspace":  # a Mac's, back to the start of the line
        _delete_to(field, field.get_text().rfind("\n", 0, field.edit_position) + 1)
    else:
        return False
    return True


def _copy(field: TextField, cuts: bool) -> None:
    start, end = replaced_range(field)
    if start != end:
        with suppress(OSError):  # what the clipboard refuses is not cut
            system_clipboard.put_text(field.get_text()[start:end])
            if cuts:
                field.put_over_selection("")


def _word_edge(field: TextField, forward: bool) -> int:
    text, caret = field.get_text(), int(field.edit_position)
    word = _WORD.match(text[caret:] if forward else text[:caret][::-1])
    return caret + (word.end() if word else 0) * (1 if forward else -1)


def _delete_to(field: TextField, edge: int) -> None:
    start, end = replaced_range(field)
    if start == end:
        field.move_caret(edge, selects=True)
    field.put_over_selection("")
