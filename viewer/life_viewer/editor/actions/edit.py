"""Undo, the clipboard, and clearing."""

from collections.abc import Callable

from life_viewer.editor.actions.action import Action, Area, needs_selection
from life_viewer.editor.editing import commands
from life_viewer.editor.editor import Editor


def _needs_history(direction: str) -> Callable[[Editor], str]:
    def obstacle(editor: Editor) -> str:
        runner = editor.session.runner
        exists = getattr(runner.snapshot, f"{direction}_label") or runner.busy
        return "" if exists else f"Nothing to {direction}"

    return obstacle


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
])
# fmt: on
