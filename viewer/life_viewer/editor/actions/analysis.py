"""Asking what a pattern is."""

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.editor import Editor

# fmt: off
AREA = Area("Analysis", [
    [Action("identify", "Identify", "F6", Editor.identify, icon="identify", also="census period")],
])
# fmt: on
