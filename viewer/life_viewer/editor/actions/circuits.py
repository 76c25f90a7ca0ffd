"""Finding parts, and trying how they work together."""

from life_viewer.editor.actions.action import Area

AREA = Area("Circuits", [])
