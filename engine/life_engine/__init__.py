"""Conway's Game of Life and its relatives, exact on a torus 2^32 cells wide."""

from importlib import import_module
from typing import TYPE_CHECKING

from life_engine.kernels import collector_paused

with collector_paused():
    from life_engine.atomic import replacing
    from life_engine.building import empty, filled, from_array, from_cells, random_fill
    from life_engine.crew import set_threads
    from life_engine.errors import Cancelled, LifeError, MemoryBudgetError, PatternError
    from life_engine.geometry import FIELD_SIDE, Rect, wrap
    from life_engine.kernels import lineage, match, stretches, text  # noqa: F401  (for `warm_up`)
    from life_engine.kernels.jit import warm_up
    from life_engine.notes import Anchor
    from life_engine.pattern import Pattern
    from life_engine.progress import portion, report, watching
    from life_engine.rules import (
        LIFE,
        RULE_PRESETS,
        Family,
        Grid,
        Rule,
        UnknownRuleError,
        add_rule_folder,
        golly_folders,
        parse_rule,
        rule_folders,
        user_rule_folder,
    )
    from life_engine.store import (
        Rank,
        borrowing,
        memory_budget,
        memory_usage,
        on_memory_pressure,
        set_memory_budget,
        spare_bytes,
    )
    from life_engine.stretching import Ruling, Tiling, stretch

# Many programs need none of these, so each is imported when one of its names is first used.
if TYPE_CHECKING:
    from life_engine.analysis import (
        Emission,
        Identity,
        LimitError,
        PickedObject,
        census,
        common_name,
        identify,
        pick,
    )
    from life_engine.circuits import (
        Fit,
        Match,
        Matches,
        Orientation,
        Outcome,
        PartsList,
        Trace,
        Turn,
        collisions,
        find,
        laid_out,
        part_at,
        parts_list,
        snap,
        trace,
    )
    from life_engine.files import (
        SAVE_FORMATS,
        Archive,
        Description,
        Loaded,
        describe,
        format_for,
        load,
        parse,
        read,
        save,
        to_text,
    )
    from life_engine.lifeviewer import Directions, Sign, directions, with_signs, without_sign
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
else:

    def __getattr__(name: str) -> object:
        parts = "files", "lifeviewer", "runner", "analysis", "circuits"
        for part in parts if name in __all__ else ():
            if hasattr(module := import_module(f"{__name__}.{part}"), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "FIELD_SIDE",
    "LIFE",
    "RULE_PRESETS",
    "SAVE_FORMATS",
    "Anchor",
    "Archive",
    "Cancelled",
    "Description",
    "Directions",
    "Edited",
    "Emission",
    "Family",
    "Fit",
    "Grid",
    "Identity",
    "Job",
    "Jobs",
    "LifeError",
    "LimitError",
    "Loaded",
    "Match",
    "Matches",
    "MemoryBudgetError",
    "Notice",
    "Orientation",
    "Outcome",
    "PartsList",
    "Pattern",
    "PatternError",
    "PickedObject",
    "Rank",
    "Rect",
    "Reply",
    "Rule",
    "Ruling",
    "Runner",
    "Sign",
    "Snapshot",
    "Speed",
    "Tiling",
    "Trace",
    "Turn",
    "UnknownRuleError",
    "add_rule_folder",
    "borrowing",
    "census",
    "collisions",
    "common_name",
    "describe",
    "describe_error",
    "directions",
    "empty",
    "filled",
    "find",
    "format_for",
    "from_array",
    "from_cells",
    "golly_folders",
    "identify",
    "laid_out",
    "load",
    "memory_budget",
    "memory_usage",
    "on_memory_pressure",
    "parse",
    "parse_rule",
    "part_at",
    "parts_list",
    "pick",
    "portion",
    "random_fill",
    "read",
    "replacing",
    "report",
    "rule_folders",
    "save",
    "set_memory_budget",
    "set_threads",
    "snap",
    "spare_bytes",
    "stretch",
    "to_text",
    "trace",
    "user_rule_folder",
    "warm_up",
    "watching",
    "with_signs",
    "without_sign",
    "wrap",
]
