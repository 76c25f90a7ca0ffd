"""Conway's Game of Life and its relatives, exact on a torus 2^32 cells wide."""

from life_engine.errors import Cancelled, LifeError, MemoryBudgetError, PatternError
from life_engine.geometry import FIELD_SIDE, Rect, wrap
from life_engine.kernels.jit import warm_up
from life_engine.progress import portion, report, watching
from life_engine.rules import LIFE, RULE_PRESETS, Grid, Rule, parse_rule

__all__ = [
    "FIELD_SIDE",
    "LIFE",
    "RULE_PRESETS",
    "Cancelled",
    "Grid",
    "LifeError",
    "MemoryBudgetError",
    "PatternError",
    "Rect",
    "Rule",
    "parse_rule",
    "portion",
    "report",
    "warm_up",
    "watching",
    "wrap",
]
