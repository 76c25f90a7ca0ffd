"""Running, rewinding and the speed."""

import life_engine as life
from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.asking import forms, prompts
from life_viewer.editor.editor import Editor
from life_viewer.editor.wording import count


def _needs_past(editor: Editor) -> str:
    snapshot = editor.session.runner.snapshot
    at_start = snapshot.pattern.generation == snapshot.start and not editor.session.runner.busy
    return "This is where the timeline starts" if at_start else ""


def _toggle_run(editor: Editor) -> None:
    """A ghost that the keys have put in its place is waiting for this one."""
    if editor.ghost.pinned:
        editor.ghost.land(editor.pointer.cell)
    else:
        editor.toggle_run()


def _make_start(editor: Editor) -> None:
    def tell(snapshot: life.Snapshot) -> None:
        editor.session.say(f"The timeline now starts at generation {count(snapshot.start)}")

    editor.session.runner.make_start().then(tell)


def _change_speed(editor: Editor, levels: int) -> None:
    runner = editor.session.runner
    runner.set_speed(runner.speed.at(runner.speed.level + levels))


# fmt: off
AREA = Area("Time", [
    [
        Action("run", "Run or pause", "Enter", _toggle_run, icon="play", also="play start"),
        Action("stop", "Stop or cancel", "Esc", Editor.escape, icon="close", keeps_drag=True),
        Action("next", "One generation", "Space", lambda e: e.session.runner.step(),
               icon="step", repeats=True),
        Action("step", "One step at this speed", "Tab",
               lambda e: e.session.runner.step(e.session.runner.speed.step), repeats=True),
        Action("back", "One generation back", "B Backspace",
               lambda e: e.session.runner.step_back(),
               icon="back", obstacle=_needs_past, repeats=True, also="rewind"),
        Action("reset", "Reset to the start", "Ctrl+R", Editor.reset, icon="reset"),
        Action("go_to", "Go to generation…", "Ctrl+G", prompts.go_to_generation),
    ],
    [
        Action("faster", "Faster", "+ =", lambda e: _change_speed(e, 1), repeats=True,
               also="speed"),
        Action("slower", "Slower", "-", lambda e: _change_speed(e, -1), repeats=True,
               also="speed"),
        Action("set_step", "Set the step…", "Ctrl+Shift+G", forms.set_step,
               also="speed strobe period"),
    ],
    [
        Action("make_start", "Make this the start", "Ctrl+Shift+R", _make_start,
               obstacle=_needs_past, also="reset timeline"),
        Action("set_generation", "Set the generation…", "", forms.set_generation,
               also="renumber zero"),
    ],
])
# fmt: on
