"""Moving the view, and what is drawn on and under the field."""

from life_viewer.editor.actions.action import Action, Area, needs_object, needs_selection, switch
from life_viewer.editor.asking import prompts
from life_viewer.editor.editor import Editor
from life_viewer.editor.moving.navigator import Navigator
from life_viewer.editor.moving.signs import Signs

PAN_STEPS_ACROSS = 4


def _pan(direction: str, right: int, down: int) -> Action:
    def step(editor: Editor) -> None:
        view = editor.camera.view
        reach = min(view.width, view.height) // PAN_STEPS_ACROSS
        editor.camera.pan(right * reach, down * reach)

    label, key = f"Pan {direction}", direction.title()
    return Action(f"pan_{direction}", label, key, step, keeps_drag=True, glide=(right, down))


def _needs_track(editor: Editor) -> str:
    has_track = Signs.of(editor).directions.track
    return "" if has_track else "The pattern's comments have no [[ TRACK ]] to give its speed"


# fmt: off
AREA = Area("View", [
    [
        Action("zoom_in", "Zoom in", "] Ctrl++ Ctrl+=", lambda e: e.camera.zoom(2),
               repeats=True, keeps_drag=True),
        Action("zoom_out", "Zoom out", "[ Ctrl+-", lambda e: e.camera.zoom(-2),
               repeats=True, keeps_drag=True),
        Action("fit", "Fit the pattern", "F", lambda e: Navigator.of(e).fit(),
               icon="fit", is_on=lambda e: e.camera.fitting),
        Action("fit_selection", "Fit the selection", "Shift+F",
               lambda e: Navigator.of(e).fit_selection(), obstacle=needs_selection),
        Action("keep_fitting", "Keep fitting", "T",
               lambda e: e.camera.toggle_fitting(e.session.pattern),
               is_on=lambda e: e.camera.fitting),
        Action("lock", "Lock the camera on the object", "C", lambda e: e.camera.toggle_lock(),
               icon="lock", obstacle=needs_object, is_on=lambda e: e.camera.locked, also="follow"),
        Action("track", "Move with the pattern", "", lambda e: Navigator.of(e).toggle_tracking(),
               obstacle=_needs_track, is_on=lambda e: Navigator.of(e).is_tracking,
               also="follow lifeviewer"),
        Action("origin", "Centre on the origin", "M", lambda e: e.camera.centre_on(0, 0)),
        Action("jump", "Jump to coordinates…", "Ctrl+J", prompts.jump_to_coordinates),
    ],
    [_pan("left", -1, 0), _pan("right", 1, 0), _pan("up", 0, -1), _pan("down", 0, 1)],
    [
        switch("grid", "Grid lines", "L"),
        switch("activity", "Activity colours", "A"),
        switch("overview", "Overview", "O"),
        switch("labels", "Labels", "Shift+L"),
        switch("motion", "Smooth motion", ""),
        switch("timeline_open", "Timeline", "G"),
        switch("log_graph", "Logarithmic scale for the graph", "Shift+G"),
    ],
], mouse={
    "Right or middle drag": "Pan",
    "Wheel": "Zoom about the cursor",
})
# fmt: on
