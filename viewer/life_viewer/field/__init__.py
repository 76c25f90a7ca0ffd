"""Pictures of the field, made with numpy alone, for the window and for export."""

from life_viewer.field.activity import Activity
from life_viewer.field.drawing import draw_field
from life_viewer.field.export import animation_bounds, check_export, export_image
from life_viewer.field.palettes import PALETTES, state_colours
from life_viewer.field.view import MAX_ZOOM, MIN_ZOOM, View

__all__ = [
    "MAX_ZOOM",
    "MIN_ZOOM",
    "PALETTES",
    "Activity",
    "View",
    "animation_bounds",
    "check_export",
    "draw_field",
    "export_image",
    "state_colours",
]
