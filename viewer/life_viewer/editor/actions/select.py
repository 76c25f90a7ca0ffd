"""Selection."""

from life_viewer.editor.actions.action import Area

AREA = Area("Selection", [])
