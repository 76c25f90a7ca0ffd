"""The menu: the commonest actions, and a submenu for each area."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from life_viewer.editor.actions import ACTIONS, AREAS, Action
from life_viewer.editor.asking.questions import Choice, Menu
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys import keymap

_FIRST, _LAST = "new open save save_as", "commands help quit"


@dataclass(frozen=True)
class Submenu(Choice):
    choices: Sequence[Choice] = ()


def _choices(editor: Editor, groups: Sequence[Sequence[Action]]) -> list[Choice]:
    keys = keymap.of(editor.settings)
    return [
        Choice(
            action.label,
            partial(action.perform, editor),
            keys.shown(action.name),
            ticked=action.is_on(editor),
            enabled=not action.obstacle(editor),
            starts_group=action is group[0] and group is not groups[0],
        )
        for group in groups
        for action in group
    ]


def main_menu(editor: Editor) -> Menu:
    first, last = ([ACTIONS[name] for name in names.split()] for names in (_FIRST, _LAST))
    choices = _choices(editor, [first, last])
    choices[len(first) : len(first)] = [
        Submenu(area.title, starts_group=area is AREAS[0], choices=_choices(editor, area.groups))
        for area in AREAS
    ]
    return Menu("menu", choices)
