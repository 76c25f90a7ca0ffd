"""Pictures of the field, made with no window, for the window and for export."""

from life_viewer.field.activity import Activity
from life_viewer.field.export import animation_bounds, check_export, export_image
from life_viewer.field.painting import Canvas, paint_field, paint_thumbnail
from life_viewer.field.palettes import PALETTES
from life_viewer.field.states import state_colours
from life_viewer.field.view import MAX_ZOOM, MIN_ZOOM, View

__all__ = [
    "MAX_ZOOM",
    "MIN_ZOOM",
    "PALETTES",
    "Activity",
    "Canvas",
    "View",
    "animation_bounds",
    "check_export",
    "export_image",
    "paint_field",
    "paint_thumbnail",
    "state_colours",
]
