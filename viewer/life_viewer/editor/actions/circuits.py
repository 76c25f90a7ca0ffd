"""Finding parts, and trying how they work together."""

from life_viewer.editor.actions.action import Action, Area, needs_selection
from life_viewer.editor.circuits.finder import Finder
from life_viewer.editor.circuits.lists import Lister
from life_viewer.editor.circuits.snapper import Snapper
from life_viewer.editor.circuits.tracer import SignalTracer
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.keymap import key_name


def _needs_search(editor: Editor) -> str:
    if Finder.of(editor).sought:
        return ""
    return f"Find something first: select it and use {key_name(editor.settings, 'find_copies')}"


def _needs_copies(editor: Editor) -> str:
    found = Finder.of(editor).found
    return _needs_search(editor) or ("" if found and found.count else "There are no copies")


def _needs_part(editor: Editor) -> str:
    sought = Finder.of(editor).sought
    if sought and not sought.part:
        return f"Select one of them and use {key_name(editor.settings, 'find_copies')} first"
    return _needs_copies(editor)


def _needs_ghost(editor: Editor) -> str:
    return "" if editor.ghost.active else "Hold a part first: paste it, or take it from the library"


def _needs_signal(editor: Editor) -> str:
    return "" if editor.selection.selected or editor.pointer.on_field else "Pick a ship first"


def _needs_trace(editor: Editor) -> str:
    if SignalTracer.of(editor).trace:
        return ""
    return f"Trace a ship first: pick it and use {key_name(editor.settings, 'trace')}"


# fmt: off
AREA = Area("Circuits", [
    [
        Action("find_copies", "Find copies of the selection", "Ctrl+Shift+F",
               lambda e: Finder.of(e).find_selection(), "find_copies", needs_selection,
               also="search count match"),
        Action("next_copy", "Next copy", "J", lambda e: Finder.of(e).visit(1),
               "right", _needs_copies, repeats=True, also="visit match"),
        Action("previous_copy", "Previous copy", "Shift+J", lambda e: Finder.of(e).visit(-1),
               "previous_copy", _needs_copies, repeats=True, also="visit match"),
        Action("replace_with_clipboard", "Replace every copy with the clipboard", "Ctrl+Shift+H",
               lambda e: Finder.of(e).replace_with_clipboard(), "replace_copies", _needs_part,
               also="all"),
        Action("replace_with_selection", "Replace every copy with the selection", "",
               lambda e: Finder.of(e).replace_with_selection(), "select",
               lambda e: _needs_part(e) or needs_selection(e), also="all"),
        Action("delete_copies", "Delete every copy", "", lambda e: Finder.of(e).delete_all(),
               "trash", _needs_part, also="all remove"),
        Action("stop_finding", "Put the marks away", "", lambda e: Finder.of(e).dismiss(),
               "close", _needs_search, also="find copies"),
    ],
    [
        Action("list_parts", "List the parts", "F9", lambda e: Lister.of(e).list_parts(),
               also="components count Snarks eaters"),
        Action("collide", "Try every collision", "Shift+F9",
               lambda e: Lister.of(e).list_collisions(), "collide", needs_selection,
               also="glider lanes outcomes synthesis"),
    ],
    [
        Action("snap", "Snap to a ship's path", "K", lambda e: Snapper.of(e).step(1),
               "snap", _needs_ghost, also="eater reflector lane fit"),
        Action("snap_back", "Snap to the place before", "Shift+K",
               lambda e: Snapper.of(e).step(-1), obstacle=_needs_ghost),
    ],
    [
        Action("trace", "Trace the signal", "W", lambda e: SignalTracer.of(e).start(),
               "trace", _needs_signal, also="follow glider path ticks"),
        Action("follow_trace", "Stay with the signal", "Shift+W",
               lambda e: SignalTracer.of(e).toggle_following(), "lock", _needs_trace,
               is_on=lambda e: SignalTracer.of(e).is_following, also="trace camera"),
        Action("fit_trace", "Fit the signal's path", "", lambda e: SignalTracer.of(e).fit(),
               "fit", _needs_trace, also="trace"),
        Action("stop_tracing", "Put the path away", "", lambda e: SignalTracer.of(e).dismiss(),
               "close", _needs_trace, also="trace"),
    ],
])
# fmt: on
