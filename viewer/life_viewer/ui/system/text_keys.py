"""The keys of a text box that pygame_gui lacks or gets wrong: the clipboard's, and by words."""

import re
from contextlib import suppress

from life_viewer.editor.keys.chords import is_mac
from life_viewer.ui.kit.widgets import TextBox
from life_viewer.ui.system import system_clipboard

_WORD = re.compile(r"\W*\w*")


def press(text_box: TextBox, chord: str) -> bool:
    """False for any other key."""
    *modifiers, key = chord.split("+")
    by_words = ["Alt" if is_mac() else "Ctrl"]
    if chord in ("Ctrl+V", "Ctrl+Shift+V"):
        text_box.put_over_selection(system_clipboard.get_text())
    elif chord in ("Ctrl+C", "Ctrl+X"):
        _copy(text_box, cuts=key == "X")
    elif key in ("Left", "Right") and modifiers in (by_words, [*by_words, "Shift"]):
        text_box.move_caret(_word_edge(text_box, key == "Right"), selects="Shift" in modifiers)
    elif key in ("Backspace", "Delete") and modifiers == by_words:
        _delete_to(text_box, _word_edge(text_box, key == "Delete"))
    elif chord == "Ctrl+Backspace":  # a Mac's, back to the start of the line
        _delete_to(text_box, text_box.get_text().rfind("\n", 0, text_box.edit_position) + 1)
    else:
        return False
    return True


def _copy(text_box: TextBox, cuts: bool) -> None:
    start, end = text_box.replaced_range
    if start != end:
        with suppress(OSError):  # what the clipboard refuses is not cut
            system_clipboard.put_text(text_box.get_text()[start:end])
            if cuts:
                text_box.put_over_selection("")


def _word_edge(text_box: TextBox, forward: bool) -> int:
    text, caret = text_box.get_text(), int(text_box.edit_position)
    word = _WORD.match(text[caret:] if forward else text[:caret][::-1])
    return caret + (word.end() if word else 0) * (1 if forward else -1)


def _delete_to(text_box: TextBox, edge: int) -> None:
    start, end = text_box.replaced_range
    if start == end:
        text_box.move_caret(edge, selects=True)
    text_box.put_over_selection("")
