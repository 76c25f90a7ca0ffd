"""Going somewhere, naming it, and measuring the way."""

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.editor import Editor
from life_viewer.editor.moving.navigator import Navigator
from life_viewer.editor.moving.ruler import Ruler
from life_viewer.editor.moving.signs import Signs


def _needs_cells(editor: Editor) -> str:
    return "" if editor.session.pattern else "The field is empty"


def _needs_signs(editor: Editor) -> str:
    return "" if Signs.of(editor).directions.signs else "The pattern has no named places or labels"


# fmt: off
AREA = Area("Places", [
    [
        Action("nearest", "Go to the nearest cells", "Home",
               lambda e: Navigator.of(e).go_to_nearest(), obstacle=_needs_cells, also="lost life"),
        Action("go_to_place", "Go to a place or label…", "Ctrl+Shift+J",
               lambda e: Signs.of(e).choose_place(), obstacle=_needs_signs, also="bookmark"),
    ],
    [
        Action("name_place", "Name this place…", "Ctrl+B", lambda e: Signs.of(e).name_place(),
               also="bookmark poi"),
        Action("label", "Add or change a label…", "Shift+T", lambda e: Signs.of(e).start_label(),
               is_on=lambda e: Signs.of(e).is_labelling, also="text annotate lifeviewer"),
        Action("remove_label", "Remove a place or label…", "",
               lambda e: Signs.of(e).choose_to_remove(), obstacle=_needs_signs, also="delete"),
    ],
    [
        Action("ruler", "Ruler", "Z", lambda e: Ruler.of(e).toggle(),
               is_on=lambda e: Ruler.of(e).is_out, also="measure distance lane ticks"),
    ],
])
# fmt: on
