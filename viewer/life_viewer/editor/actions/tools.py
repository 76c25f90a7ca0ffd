"""The tools of the pointer, and the preview."""

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.editor import Editor
from life_viewer.editor.tools import Tool


def _tool(tool: Tool, label: str, key: str) -> Action:
    def choose(editor: Editor) -> None:
        editor.pointer.tool, editor.pointer.borrowed = tool, None
        editor.ghost.dismiss()

    return Action(
        tool.value, label, key, choose, tool.value, is_on=lambda e: e.pointer.tool is tool
    )


# fmt: off
AREA = Area("Tools", [
    [
        _tool(Tool.DRAW, "Draw", "F2"),
        _tool(Tool.PICK, "Pick an object", "F3"),
        _tool(Tool.SELECT, "Select", "F4"),
        _tool(Tool.PAN, "Pan", "F5"),
    ],
    [
        Action("preview_further", "Preview further ahead", "P",
               lambda e: e.preview.look_further(1), keeps_drag=True),
        Action("preview_nearer", "Preview less far", "Shift+P",
               lambda e: e.preview.look_further(-1), keeps_drag=True),
    ],
], mouse={
    "Left drag": "Draw, or erase from a live cell",
    "Shift+drag": "Select",
    "Drag a selection": "Move its cells",
    "Click with a ghost": "Put it down",
    "Shift+click with a ghost": "Put down a copy",
})
# fmt: on
