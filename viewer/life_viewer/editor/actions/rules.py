"""Changing the rule."""

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.editing import commands

# fmt: off
AREA = Area("Rule", [
    [
        Action("rule", "Type a rule", "R", lambda e: e.window.type_rule()),
        Action("rule_presets", "Choose a rule", "Shift+R", commands.choose_rule, icon="down"),
    ],
])
# fmt: on
