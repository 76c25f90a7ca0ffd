"""The window itself: its look, and the ways to find the other actions."""

from functools import partial

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.asking.questions import Choice, Menu
from life_viewer.editor.editor import Editor

INTERFACE_SCALES = (0.0, 1.0, 1.25, 1.5, 2.0)


def _toggle_theme(editor: Editor) -> None:
    editor.session.settings.change(theme="light" if editor.settings.theme == "dark" else "dark")


def _choose_interface_size(editor: Editor) -> None:
    def choose(scale: float) -> None:
        editor.session.settings.change(interface_scale=scale)
        editor.window.make_room()

    choices = [
        Choice(
            f"{scale:.0%}" if scale else "Follow the screen",
            partial(choose, scale),
            ticked=scale == editor.settings.interface_scale,
        )
        for scale in INTERFACE_SCALES
    ]
    editor.session.questions.ask(Menu("interface_size", choices))


# These list the whole table, so they are imported once it is complete.


def _find_command(editor: Editor) -> None:
    from life_viewer.editor.keys.command_search import CommandSearch

    editor.session.questions.ask(CommandSearch(editor))


def _open_help(editor: Editor, page: str = "") -> None:
    from life_viewer.editor.keys.command_search import HelpPages

    editor.session.questions.ask(HelpPages(editor, page))


def _open_menu(editor: Editor) -> None:
    from life_viewer.editor.keys.main_menu import main_menu

    editor.session.questions.ask(main_menu(editor))


# fmt: off
AREA = Area("Window", [
    [
        Action("theme", "Light theme", "D", _toggle_theme,
               is_on=lambda e: e.settings.theme == "light", also="dark"),
        Action("interface_size", "Interface size…", "Ctrl+U", _choose_interface_size,
               also="scale"),
        Action("full_screen", "Full screen", "F11", lambda e: e.window.toggle_full_screen()),
    ],
    [
        Action("menu", "Menu", "F10", _open_menu, icon="menu"),
        Action("commands", "Find a command…", "Ctrl+Shift+P", _find_command, icon="search",
               also="palette script"),
        Action("change_keys", "Change keys…", "Ctrl+,", lambda e: _open_help(e, "Files"),
               icon="keyboard", also="shortcuts bindings rebind"),
        Action("help", "Help", "H ? F1", _open_help, icon="help", also="life rules mouse"),
    ],
])
# fmt: on
