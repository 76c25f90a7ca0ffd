"""Undo, the clipboard, and what can be done to a selection or a ghost."""

from collections.abc import Callable

from life_viewer.editor import commands, prompts
from life_viewer.editor.actions.action import Action, Area, needs_piece, needs_selection
from life_viewer.editor.editor import Editor
from life_viewer.editor.piece import Change


def _needs_history(direction: str) -> Callable[[Editor], str]:
    def obstacle(editor: Editor) -> str:
        runner = editor.session.runner
        exists = getattr(runner.snapshot, f"{direction}_label") or runner.busy
        return "" if exists else f"Nothing to {direction}"

    return obstacle


def _transform(name: str, label: str, keys: str, icon: str, change: Change) -> Action:
    return Action(
        name,
        label,
        keys,
        lambda editor: commands.transform(editor, label.lower(), change),
        icon=icon,
        obstacle=needs_piece,
        repeats="phase" in name,
    )


def _cycle_paste_mode(editor: Editor) -> None:
    editor.ghost.cycle_mode()
    if not editor.ghost.active:
        editor.session.say(f"Paste mode: {editor.ghost.mode.value}")


# fmt: off
AREA = Area("Edit", [
    [
        Action("undo", "Undo", "Ctrl+Z", lambda e: e.session.runner.undo(),
               icon="undo", obstacle=_needs_history("undo"), repeats=True),
        Action("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda e: e.session.runner.redo(),
               icon="redo", obstacle=_needs_history("redo"), repeats=True),
    ],
    [
        Action("select_all", "Select all", "Ctrl+A", lambda e: e.selection.select_all()),
        Action("select_none", "Select none", "Ctrl+K", lambda e: e.selection.select(None),
               icon="close"),
        Action("cut", "Cut", "Ctrl+X", commands.cut, icon="cut", obstacle=needs_selection),
        Action("copy", "Copy as RLE", "Ctrl+C", lambda e: e.clipboard.copy(), icon="copy"),
        Action("paste", "Paste", "Ctrl+V", commands.paste),
        Action("paste_mode", "Paste mode: or, xor, copy", "Shift+M", _cycle_paste_mode),
        Action("clear", "Clear inside", "Delete", lambda e: e.selection.clear_inside(),
               icon="trash", obstacle=needs_selection, also="delete erase"),
        Action("clear_outside", "Clear outside", "Shift+Delete",
               lambda e: e.selection.clear_outside(), icon="crop", obstacle=needs_selection,
               also="crop"),
    ],
    [
        _transform("turn_right", "Rotate right", ">", "turn_right", lambda p, _: p.turned(90)),
        _transform("turn_left", "Rotate left", "<", "turn_left", lambda p, _: p.turned(-90)),
        _transform("flip_x", "Flip left for right", "X", "flip_x", lambda p, _: p.flipped("x")),
        _transform("flip_y", "Flip top for bottom", "Y", "flip_y", lambda p, _: p.flipped("y")),
        _transform("phase_on", "Advance it alone", "Ctrl+Space .", "step",
                   lambda piece, rule: piece.stepped(1, rule)),
        _transform("phase_back", "Move it back a phase", ", Ctrl+Shift+Space", "back",
                   lambda piece, rule: piece.stepped(-1, rule)),
    ],
    [
        Action("fill", "Random fill", "Ctrl+5",
               lambda e: e.selection.fill(e.settings.fill_density), obstacle=needs_selection),
        Action("fill_with", "Random fill at a density…", "Ctrl+Shift+5", prompts.random_fill,
               icon="dice", obstacle=needs_selection),
    ],
])
# fmt: on
