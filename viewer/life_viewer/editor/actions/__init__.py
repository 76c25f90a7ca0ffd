"""The one table of actions, with a module for each area.

Keys, buttons, menus, tooltips, help, the command search and the page of keys all come from it.
"""

from life_viewer.editor.actions import (
    analysis,
    build,
    circuits,
    edit,
    files,
    library,
    places,
    rules,
    select,
    tabs,
    time,
    tools,
    view,
    window,
)
from life_viewer.editor.actions.action import Action, Area

__all__ = ["ACTIONS", "AREAS", "MOUSE", "Action", "Area"]

_MODULES = (
    files, tabs, library, edit, select, build, tools, time, rules,
    view, places, analysis, circuits, window,
)  # fmt: skip

AREAS: tuple[Area, ...] = tuple(module.AREA for module in _MODULES if module.AREA.groups)
ACTIONS = {action.name: action for area in AREAS for action in area.actions}
# The first gestures that anyone needs come first.
MOUSE = dict(pair for area in (tools.AREA, view.AREA, *AREAS) for pair in area.mouse.items())
