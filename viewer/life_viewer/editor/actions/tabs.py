"""Tabs, comparing them, and running scripts on them."""

from functools import partial

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.analysis.compare import Comparison
from life_viewer.editor.asking.questions import Choice, Menu
from life_viewer.editor.editor import Editor
from life_viewer.editor.filing.scripts import Scripts, choose_script


def _needs_other_tab(editor: Editor) -> str:
    return "" if len(editor.workspace.tabs) > 1 else "There is no other tab"


def _choose_tab(editor: Editor) -> None:
    workspace = editor.workspace
    choices = [
        Choice(
            tab.files.name,
            partial(workspace.show, tab),
            "not saved" * tab.files.holds_work,
            ticked=tab is editor,
        )
        for tab in workspace.tabs
    ]
    workspace.questions.ask(Menu("choose_tab", choices))


def _choose_tab_to_compare(editor: Editor) -> None:
    compare = Comparison.of(editor).with_tab
    others = [tab for tab in editor.workspace.tabs if tab is not editor]
    if len(others) == 1:
        compare(others[0])
    else:
        choices = [Choice(tab.files.name, partial(compare, tab)) for tab in others]
        editor.session.questions.ask(Menu("compare_tab", choices))


def _needs_comparison(editor: Editor) -> str:
    return "" if Comparison.of(editor).other else "Nothing is being compared"


def _needs_differences(editor: Editor) -> str:
    found = Comparison.of(editor).differences
    return _needs_comparison(editor) or ("" if found and found.bounds else "No cell is coloured")


def _needs_last_script(editor: Editor) -> str:
    return "" if editor.workspace.last_script else "No script has been run yet"


def _run_last_script(editor: Editor) -> None:
    if script := editor.workspace.last_script:
        Scripts.of(editor).run(script)


# fmt: off
AREA = Area("Tabs and scripts", [
    [
        Action("new_tab", "New tab", "Ctrl+T", lambda e: e.workspace.new_tab(), icon="new_tab"),
        Action("duplicate_tab", "Duplicate the tab", "Ctrl+Shift+D",
               lambda e: e.workspace.duplicate_tab(), also="copy clone"),
        Action("close_tab", "Close the tab", "Ctrl+W", lambda e: e.workspace.close_tab(e)),
    ],
    [
        Action("next_tab", "Next tab", "Ctrl+Tab Ctrl+PageDown",
               lambda e: e.workspace.show_next(1), obstacle=_needs_other_tab, repeats=True),
        Action("previous_tab", "Previous tab", "Ctrl+Shift+Tab Ctrl+PageUp",
               lambda e: e.workspace.show_next(-1), obstacle=_needs_other_tab, repeats=True),
        Action("choose_tab", "Go to a tab…", "", _choose_tab, icon="down",
               obstacle=_needs_other_tab),
    ],
    [
        Action("compare_past", "Compare with before the last edit", "Shift+C",
               lambda e: Comparison.of(e).with_past(), also="difference"),
        Action("compare_tab", "Compare with another tab…", "Shift+D", _choose_tab_to_compare,
               obstacle=_needs_other_tab, also="difference"),
        Action("fit_differences", "Fit the differences", "", lambda e: Comparison.of(e).fit(),
               icon="fit", obstacle=_needs_differences, also="compare"),
        Action("stop_comparing", "Stop comparing", "", lambda e: Comparison.of(e).dismiss(),
               icon="close", obstacle=_needs_comparison),
    ],
    [
        Action("scripts", "Run a script…", "Shift+F12", choose_script, also="python"),
        Action("script_again", "Run the last script again", "F12", _run_last_script,
               obstacle=_needs_last_script, also="python repeat"),
    ],
], mouse={"Drag a tab": "Move it along the row", "Middle click on a tab": "Close it"})
# fmt: on
