"""Filling and repeating, soups, and the states of a rule that has many."""

from life_viewer.editor.actions.action import Action, Area, needs_piece, needs_selection
from life_viewer.editor.asking import forms
from life_viewer.editor.editing import building
from life_viewer.editor.editing.painting import Sampling
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.keymap import key_name


def _needs_states(editor: Editor) -> str:
    return "" if editor.session.pattern.rule.states > 2 else "This rule has only two states"


def _needs_markers(editor: Editor) -> str:
    if editor.session.pattern.rule.has_markers:
        return ""
    return f"Only the History form has an envelope: use {key_name(editor.settings, 'history')}"


def _change_state(editor: Editor, by: int) -> None:
    rule = editor.session.pattern.rule
    editor.pointer.choose_state((editor.pointer.brush.state_under(rule) + by) % rule.states)


# fmt: off
AREA = Area("Build", [
    [
        Action("repeat", "Repeat…", "Ctrl+D", forms.repeat, icon="repeat", obstacle=needs_piece,
               also="duplicate array stream copies"),
        Action("tile", "Tile the selection…", "", forms.tile, obstacle=needs_selection,
               also="agar"),
        Action("tile_with_clipboard", "Tile it with the clipboard", "Ctrl+Shift+V",
               building.tile_with_clipboard, obstacle=needs_selection),
        Action("invert", "Invert", "Ctrl+I", building.invert, obstacle=needs_selection),
    ],
    [
        Action("fill", "Random fill", "Ctrl+5", building.fill, obstacle=needs_selection),
        Action("fill_with", "Random fill at a density…", "Ctrl+Shift+5", forms.random_fill,
               icon="dice", obstacle=needs_selection),
        Action("soup", "New random soup", "N", building.new_soup),
        Action("soup_with", "Choose a soup…", "Shift+N", forms.soup,
               also="random size density symmetry seed"),
    ],
    [
        Action("history", "History form", "Alt+H", building.toggle_history,
               is_on=lambda e: e.session.pattern.rule.has_markers, also="LifeHistory envelope"),
        Action("clear_envelope", "Clear the envelope", "", building.clear_trail,
               obstacle=_needs_markers, also="history trail"),
        Action("next_state", "Next state", "Q", lambda e: _change_state(e, 1),
               obstacle=_needs_states, repeats=True, also="colour palette"),
        Action("previous_state", "Previous state", "Shift+Q", lambda e: _change_state(e, -1),
               obstacle=_needs_states, repeats=True, also="colour palette"),
        Action("eyedropper", "Eyedropper", "E", lambda e: e.pointer.toggle_borrowed(Sampling),
               icon="eyedropper", obstacle=_needs_states,
               is_on=lambda e: e.pointer.borrowed is Sampling, also="state colour"),
        Action("repaint", "Give its live cells this state", "Shift+E", building.repaint,
               obstacle=lambda e: _needs_states(e) or needs_selection(e), also="mark colour"),
    ],
])
# fmt: on
