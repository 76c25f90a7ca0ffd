"""Conway's Game of Life and its relatives, exact on a torus 2^32 cells wide."""

from life_engine.analysis import (
    Identity,
    LimitError,
    PickedObject,
    census,
    common_name,
    identify,
    pick,
)
from life_engine.atomic import replacing
from life_engine.building import empty, filled, from_array, from_cells, random_fill
from life_engine.errors import Cancelled, LifeError, MemoryBudgetError, PatternError
from life_engine.files import SAVE_FORMATS, Loaded, format_for, load, parse, read, save, to_text
from life_engine.geometry import FIELD_SIDE, Rect, wrap
from life_engine.kernels.jit import warm_up
from life_engine.pattern import Pattern
from life_engine.progress import portion, report, watching
from life_engine.rules import LIFE, RULE_PRESETS, Family, Grid, Rule, add_rule_folder, parse_rule
from life_engine.runner import (
    Edited,
    Job,
    Jobs,
    Notice,
    Reply,
    Runner,
    Snapshot,
    Speed,
    describe_error,
)
from life_engine.store import (
    Rank,
    borrowing,
    memory_usage,
    on_memory_pressure,
    set_memory_budget,
    spare_bytes,
)
from life_engine.stretching import Ruling, Tiling, stretch

__all__ = [
    "FIELD_SIDE",
    "LIFE",
    "RULE_PRESETS",
    "SAVE_FORMATS",
    "Cancelled",
    "Edited",
    "Family",
    "Grid",
    "Identity",
    "Job",
    "Jobs",
    "LifeError",
    "LimitError",
    "Loaded",
    "MemoryBudgetError",
    "Notice",
    "Pattern",
    "PatternError",
    "PickedObject",
    "Rank",
    "Rect",
    "Reply",
    "Rule",
    "Ruling",
    "Runner",
    "Snapshot",
    "Speed",
    "Tiling",
    "add_rule_folder",
    "borrowing",
    "census",
    "common_name",
    "describe_error",
    "empty",
    "filled",
    "format_for",
    "from_array",
    "from_cells",
    "identify",
    "load",
    "memory_usage",
    "on_memory_pressure",
    "parse",
    "parse_rule",
    "pick",
    "portion",
    "random_fill",
    "read",
    "replacing",
    "report",
    "save",
    "set_memory_budget",
    "spare_bytes",
    "stretch",
    "to_text",
    "warm_up",
    "watching",
    "wrap",
]
