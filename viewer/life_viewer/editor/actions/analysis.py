"""Asking what a pattern is."""

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.findings import Identifier

# fmt: off
AREA = Area("Analysis", [
    [
        Action("identify", "Identify", "F6", lambda e: Identifier.of(e).identify(),
               icon="identify", also="census period"),
    ],
])
# fmt: on
