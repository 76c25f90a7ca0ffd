"""Tabs, and comparing them."""

from life_viewer.editor.actions.action import Area

AREA = Area("Tabs", [])
