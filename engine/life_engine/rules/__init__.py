"""Rules and the grids that they run on."""

from life_engine.rules.diagram import Diagram
from life_engine.rules.family import Family
from life_engine.rules.folders import add_rule_folder, golly_folders, rule_folders, user_rule_folder
from life_engine.rules.grid import Grid, Join
from life_engine.rules.parsing import UnknownRuleError, parse_rule, spelled_rule, unmistakable
from life_engine.rules.presets import RULE_PRESETS
from life_engine.rules.rule import LIFE, Rule

__all__ = [
    "LIFE",
    "RULE_PRESETS",
    "Diagram",
    "Family",
    "Grid",
    "Join",
    "Rule",
    "UnknownRuleError",
    "add_rule_folder",
    "golly_folders",
    "parse_rule",
    "rule_folders",
    "spelled_rule",
    "unmistakable",
    "user_rule_folder",
]
