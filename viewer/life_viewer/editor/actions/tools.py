"""The tools of the pointer, the brush, and the preview."""

from dataclasses import replace

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.asking import forms
from life_viewer.editor.editing.tools import SHAPES, Tool
from life_viewer.editor.editor import Editor


def _tool(tool: Tool, label: str, key: str, also: str = "") -> Action:
    return Action(
        tool.value,
        label,
        key,
        lambda editor: editor.pointer.choose(tool),
        tool.value,
        is_on=lambda editor: editor.pointer.tool is tool,
        also=also,
    )


def _next_shape(editor: Editor) -> None:
    """The one last used, and then the others in turn."""
    pointer, tools = editor.pointer, list(SHAPES)
    pointer.choose(tools[(tools.index(pointer.last_shape) + (pointer.tool in tools)) % len(tools)])


def _toggle_solid(editor: Editor) -> None:
    editor.pointer.brush = replace(editor.pointer.brush, is_solid=not editor.pointer.brush.is_solid)


def _toggle_eraser(editor: Editor) -> None:
    editor.pointer.choose_state(0 if editor.pointer.brush.state else 1)


# fmt: off
AREA = Area("Tools", [
    [
        _tool(Tool.DRAW, "Draw", "F2", also="pencil"),
        _tool(Tool.PICK, "Pick an object", "F3"),
        _tool(Tool.SELECT, "Select", "F4"),
        _tool(Tool.PAN, "Pan", "F5"),
    ],
    [
        Action("shapes", "Shapes", "U", _next_shape, icon="shapes",
               is_on=lambda e: e.pointer.tool in SHAPES),
        _tool(Tool.LINE, "Line", ""),
        _tool(Tool.RECTANGLE, "Rectangle", "", also="box square"),
        _tool(Tool.ELLIPSE, "Ellipse", "", also="circle oval"),
        _tool(Tool.FLOOD, "Flood fill", "", also="bucket"),
    ],
    [
        Action("solid", "Solid shapes", "Shift+U", _toggle_solid, icon="solid",
               is_on=lambda e: e.pointer.brush.is_solid, also="filled"),
        Action("eraser", "Erase", "0", _toggle_eraser, icon="eraser",
               is_on=lambda e: not e.pointer.brush.state),
        Action("symmetry", "Draw with symmetry…", "Shift+S", forms.choose_symmetry,
               icon="symmetry", is_on=lambda e: e.pointer.brush.kaleidoscope is not None,
               also="mirror"),
    ],
    [
        Action("preview_further", "Preview further ahead", "P",
               lambda e: e.preview.look_further(1), keeps_drag=True),
        Action("preview_nearer", "Preview less far", "Shift+P",
               lambda e: e.preview.look_further(-1), keeps_drag=True),
    ],
], mouse={
    "Left drag": "Draw, or erase from a live cell",
    "Shift while shaping": "A straight line, a square or a circle",
    "Click with a ghost": "Put it down",
    "Shift+click with a ghost": "Put down a copy",
})
# fmt: on
