"""Choosing cells, and moving them in space and time."""

from functools import partial

from life_viewer.editor.actions.action import Action, Area, needs_piece, needs_selection
from life_viewer.editor.asking import forms
from life_viewer.editor.cells.piece import Change
from life_viewer.editor.editing import commands
from life_viewer.editor.editor import Editor

_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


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


def _nudge(editor: Editor, way: str, cells: int) -> None:
    commands.nudge(editor, cells * _WAYS[way][0], cells * _WAYS[way][1])


def _nudges(cells: int, suffix: str, modifiers: str) -> list[Action]:
    return [
        Action(
            f"nudge_{way.lower()}{suffix.replace(' ', '_')}",
            f"Nudge {way.lower()}{suffix}",
            f"{modifiers}+{way}",
            partial(_nudge, way=way, cells=cells),
            obstacle=needs_piece,
            repeats=True,
        )
        for way in _WAYS
    ]


# fmt: off
AREA = Area("Selection", [
    [
        Action("select_all", "Select all", "Ctrl+A", lambda e: e.selection.select_all()),
        Action("select_none", "Select none", "Ctrl+K", lambda e: e.selection.select(None),
               icon="close"),
        Action("shrink", "Shrink to its cells", "S", lambda e: e.selection.shrink(),
               icon="shrink", obstacle=needs_selection, also="tighten selection"),
    ],
    [
        _transform("turn_right", "Rotate right", ">", "turn_right", lambda p, _: p.turned(90)),
        _transform("turn_left", "Rotate left", "<", "turn_left", lambda p, _: p.turned(-90)),
        _transform("flip_x", "Flip left for right", "X", "flip_x", lambda p, _: p.flipped("x")),
        _transform("flip_y", "Flip top for bottom", "Y", "flip_y", lambda p, _: p.flipped("y")),
    ],
    [
        _transform("phase_on", "Advance it alone", "Ctrl+Space .", "step",
                   lambda piece, rule: piece.stepped(1, rule)),
        _transform("phase_back", "Move it back a phase", ", Ctrl+Shift+Space", "back",
                   lambda piece, rule: piece.stepped(-1, rule)),
        Action("retime", "Advance or rewind it by…", "Shift+B", forms.retime, icon="retime",
               obstacle=needs_piece, also="recipe gliders ticks phase"),
    ],
    [
        Action("move_by", "Move by…", "V", forms.move, obstacle=needs_piece, also="shift offset"),
        *_nudges(1, "", "Alt"),
        *_nudges(10, " by ten", "Alt+Shift"),
    ],
], mouse={
    "Shift+drag": "Select",
    "Shift+click": "Extend the selection",
    "Drag a selection": "Move its cells; then Shift keeps the move straight",
    "Drag a handle": "Resize the selection",
})
# fmt: on
