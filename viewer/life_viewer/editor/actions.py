"""The one table of actions. Keys, buttons, menus, tooltips, help and the guide all come from it."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import life_engine as life
from life_viewer.editor import prompts
from life_viewer.editor.editor import Editor
from life_viewer.editor.piece import Change
from life_viewer.editor.questions import Choice, Help, Menu
from life_viewer.editor.tools import Tool

INTERFACE_SCALES = (0.0, 1.0, 1.25, 1.5, 2.0)
# Any other action first ends the drag, which would otherwise act on cells that have changed.
DURING_A_DRAG = {"stop", "zoom_in", "zoom_out", "preview_further", "preview_nearer"}


@dataclass(frozen=True)
class Action:
    """`obstacle` gives the reason why it cannot be done now, or nothing."""

    name: str
    label: str
    chords: str  # with spaces between them
    run: Callable[[Editor], object]
    icon: str | None = None
    obstacle: Callable[[Editor], str] = lambda editor: ""
    is_on: Callable[[Editor], bool] = lambda editor: False
    repeats: bool = False

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.chords.split())

    @property
    def key(self) -> str:
        """The first key, as this platform names it."""
        return shown_key(self.keys[0])

    def perform(self, editor: Editor) -> None:
        if self.name not in DURING_A_DRAG:
            editor.pointer.release()
        if obstacle := self.obstacle(editor):
            editor.session.say(obstacle)
        else:
            self.run(editor)


def shown_key(chord: str) -> str:
    return chord.replace("Ctrl", "Cmd") if sys.platform == "darwin" else chord


def _needs_selection(editor: Editor) -> str:
    return "" if editor.selection.selected else "Select something first: hold Shift and drag"


def _needs_piece(editor: Editor) -> str:
    return "" if editor.ghost.active else _needs_selection(editor)


def _needs_object(editor: Editor) -> str:
    return "" if editor.selection.picked else "Pick an object first: press F3 and click on it"


def _needs_past(editor: Editor) -> str:
    snapshot = editor.session.runner.snapshot
    at_start = snapshot.pattern.generation == snapshot.start and not editor.session.runner.busy
    return "This is where the timeline starts" if at_start else ""


def _needs_history(direction: str) -> Callable[[Editor], str]:
    def obstacle(editor: Editor) -> str:
        runner = editor.session.runner
        exists = getattr(runner.snapshot, f"{direction}_label") or runner.busy
        return "" if exists else f"Nothing to {direction}"

    return obstacle


def _tool(tool: Tool, label: str, key: str) -> Action:
    def choose(editor: Editor) -> None:
        editor.pointer.tool = tool
        editor.ghost.dismiss()

    return Action(
        tool.value, label, key, choose, tool.value, is_on=lambda e: e.pointer.tool is tool
    )


def _setting(name: str, label: str, keys: str, icon: str | None = None) -> Action:
    return Action(
        name, label, keys, lambda e: e.toggle(name), icon, is_on=lambda e: getattr(e.settings, name)
    )


def _transform(name: str, label: str, keys: str, icon: str, change: Change) -> Action:
    return Action(
        name,
        label,
        keys,
        lambda editor: editor.transform(label.lower(), change),
        icon=icon,
        obstacle=_needs_piece,
        repeats="phase" in name,
    )


def _wish(name: str, label: str, keys: str) -> Action:
    return Action(name, label, keys, lambda editor: editor.wishes.append(name))


def _change_speed(editor: Editor, levels: int) -> None:
    runner = editor.session.runner
    runner.set_speed(life.Speed(runner.speed.level + levels))


def _toggle_theme(editor: Editor) -> None:
    editor.session.settings.change(theme="light" if editor.settings.theme == "dark" else "dark")


def _cycle_paste_mode(editor: Editor) -> None:
    editor.ghost.cycle_mode()
    if not editor.ghost.active:
        editor.session.say(f"Paste mode: {editor.ghost.mode.value}")


def _choose_interface_size(editor: Editor) -> None:
    def choose(scale: float) -> None:
        editor.session.settings.change(interface_scale=scale)
        editor.wishes.append("room")

    choices = [
        Choice(
            f"{scale:.0%}" if scale else "Follow the screen",
            partial(choose, scale),
            ticked=scale == editor.settings.interface_scale,
        )
        for scale in INTERFACE_SCALES
    ]
    editor.session.questions.ask(Menu("menu", choices))


def _open_menu(editor: Editor) -> None:
    choices = [
        Choice(
            action.label,
            partial(action.perform, editor),
            action.key,
            ticked=action.is_on(editor),
            enabled=not action.obstacle(editor),
            starts_group=place == 0 and group is not MENU[0],
        )
        for group in MENU
        for place, action in enumerate(named(group))
    ]
    editor.session.questions.ask(Menu("menu", choices))


# fmt: off
GROUPS: dict[str, tuple[Action, ...]] = {
    "Time": (
        Action("run", "Run or pause", "Enter", Editor.toggle_run, icon="play"),
        Action("stop", "Stop or cancel", "Esc", Editor.escape, icon="close"),
        Action("next", "One generation", "Space", lambda e: e.session.runner.step(),
               icon="step", repeats=True),
        Action("step", "One step at this speed", "Tab",
               lambda e: e.session.runner.step(e.session.runner.speed.step), repeats=True),
        Action("back", "One generation back", "B Backspace",
               lambda e: e.session.runner.step_back(),
               icon="back", obstacle=_needs_past, repeats=True),
        Action("reset", "Reset to the start", "Ctrl+R", Editor.reset, icon="reset"),
        Action("go_to", "Go to generation…", "Ctrl+G", prompts.go_to_generation),
        Action("faster", "Faster", "+ =", lambda e: _change_speed(e, 1), repeats=True),
        Action("slower", "Slower", "-", lambda e: _change_speed(e, -1), repeats=True),
        _wish("rule", "Type a rule", "R"),
        Action("rule_presets", "Choose a rule", "Shift+R", Editor.choose_rule, icon="down"),
    ),
    "Tools": (
        _tool(Tool.DRAW, "Draw", "F2"),
        _tool(Tool.PICK, "Pick an object", "F3"),
        _tool(Tool.SELECT, "Select", "F4"),
        _tool(Tool.PAN, "Pan", "F5"),
        Action("identify", "Identify", "F6", Editor.identify, icon="identify"),
        Action("lock", "Lock the camera on the object", "C", lambda e: e.camera.toggle_lock(),
               icon="lock", obstacle=_needs_object, is_on=lambda e: e.camera.locked),
        Action("preview_further", "Preview further ahead", "P",
               lambda e: e.preview.look_further(1)),
        Action("preview_nearer", "Preview less far", "Shift+P",
               lambda e: e.preview.look_further(-1)),
    ),
    "Edit": (
        Action("undo", "Undo", "Ctrl+Z", lambda e: e.session.runner.undo(),
               icon="undo", obstacle=_needs_history("undo"), repeats=True),
        Action("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda e: e.session.runner.redo(),
               icon="redo", obstacle=_needs_history("redo"), repeats=True),
        Action("select_all", "Select all", "Ctrl+A", lambda e: e.selection.select_all()),
        Action("select_none", "Select none", "Ctrl+K", lambda e: e.selection.select(None),
               icon="close"),
        Action("cut", "Cut", "Ctrl+X", Editor.cut, icon="cut", obstacle=_needs_selection),
        Action("copy", "Copy as RLE", "Ctrl+C", Editor.copy, icon="copy"),
        Action("paste", "Paste", "Ctrl+V", Editor.paste),
        Action("paste_mode", "Paste mode: or, xor, copy", "Shift+M", _cycle_paste_mode),
        Action("clear", "Clear inside", "Delete", lambda e: e.selection.clear_inside(),
               icon="trash", obstacle=_needs_selection),
        Action("clear_outside", "Clear outside", "Shift+Delete",
               lambda e: e.selection.clear_outside(), icon="crop", obstacle=_needs_selection),
        _transform("turn_right", "Rotate right", ">", "turn_right", lambda p, _: p.turned(90)),
        _transform("turn_left", "Rotate left", "<", "turn_left", lambda p, _: p.turned(-90)),
        _transform("flip_x", "Flip left for right", "X", "flip_x", lambda p, _: p.flipped("x")),
        _transform("flip_y", "Flip top for bottom", "Y", "flip_y", lambda p, _: p.flipped("y")),
        _transform("phase_on", "Advance it alone", "Ctrl+Space .", "step",
                   lambda piece, rule: piece.stepped(1, rule)),
        _transform("phase_back", "Move it back a phase", ", Ctrl+Shift+Space", "back",
                   lambda piece, rule: piece.stepped(-1, rule)),
        Action("fill", "Random fill", "Ctrl+5",
               lambda e: e.selection.fill(e.settings.fill_density), obstacle=_needs_selection),
        Action("fill_with", "Random fill at a density…", "Ctrl+Shift+5", prompts.random_fill,
               icon="dice", obstacle=_needs_selection),
    ),
    "View": (
        Action("zoom_in", "Zoom in", "] Ctrl++ Ctrl+=", lambda e: e.camera.zoom(1), repeats=True),
        Action("zoom_out", "Zoom out", "[ Ctrl+-", lambda e: e.camera.zoom(-1), repeats=True),
        Action("fit", "Fit the pattern", "F", lambda e: e.camera.fit(e.session.pattern),
               icon="fit", is_on=lambda e: e.camera.fitting),
        Action("keep_fitting", "Keep fitting", "T",
               lambda e: e.camera.toggle_fitting(e.session.pattern),
               is_on=lambda e: e.camera.fitting),
        Action("origin", "Centre on the origin", "M", lambda e: e.camera.centre_on(0, 0)),
        Action("jump", "Jump to coordinates…", "Ctrl+J", prompts.jump_to_coordinates),
        _setting("grid", "Grid", "L"),
        _setting("activity", "Activity colours", "A"),
        Action("theme", "Light theme", "D", _toggle_theme,
               is_on=lambda e: e.settings.theme == "light"),
        _setting("timeline_open", "Timeline", "G"),
        _setting("log_graph", "Logarithmic graph", "Shift+G"),
        Action("interface_size", "Interface size…", "Ctrl+U", _choose_interface_size),
        _wish("full_screen", "Full screen", "F11"),
    ),
    "Files": (
        Action("new", "New", "Ctrl+N", lambda e: e.files.new(), icon="file"),
        Action("open", "Open…", "Ctrl+O", lambda e: e.files.choose_file(), icon="folder"),
        Action("open_clipboard", "Open the clipboard", "Ctrl+Shift+O", Editor.open_clipboard),
        _setting("library_open", "Pattern library", "Ctrl+L", icon="library"),
        _wish("search", "Search the library", "Ctrl+F /"),
        Action("save", "Save", "Ctrl+S", lambda e: e.files.save(), icon="save"),
        Action("save_as", "Save as…", "Ctrl+Shift+S", lambda e: e.files.save_as()),
        Action("export_picture", "Export a picture…", "Ctrl+E", prompts.export_picture),
        Action("export_animation", "Export an animation…", "Ctrl+Shift+E",
               prompts.export_animation),
        Action("comments", "Name and comments…", "I", prompts.edit_notes, icon="comments"),
        Action("menu", "Menu", "F10", _open_menu, icon="menu"),
        Action("help", "Help", "H ? F1", lambda e: e.session.questions.ask(Help()), icon="help"),
        Action("quit", "Quit", "Ctrl+Q", lambda e: e.files.quit()),
    ),
}
# fmt: on

MOUSE = {
    "Left drag": "Draw, or erase from a live cell",
    "Right or middle drag": "Pan",
    "Arrow keys": "Pan",
    "Wheel": "Zoom about the cursor",
    "Shift+drag": "Select",
    "Drag a selection": "Move its cells",
    "Click with a ghost": "Put it down",
    "Shift+click with a ghost": "Put down a copy",
}

MENU = (
    "new open open_clipboard save save_as export_picture export_animation",
    "undo redo select_all copy paste comments",
    "identify go_to jump keep_fitting",
    "grid activity timeline_open theme interface_size full_screen",
    "help quit",
)

ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
BY_KEY = {key: action for action in ACTIONS.values() for key in action.keys}


def named(names: str) -> list[Action]:
    return [ACTIONS[name] for name in names.split()]
