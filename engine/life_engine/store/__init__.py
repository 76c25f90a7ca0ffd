"""The one heap that all patterns share, and the operations on its roots."""

from life_engine.store.budget import Rank, keeping_undo, memory_budget, on_memory_pressure
from life_engine.store.store import borrowing, memory_usage, set_memory_budget, spare_bytes

__all__ = [
    "Rank",
    "borrowing",
    "keeping_undo",
    "memory_budget",
    "memory_usage",
    "on_memory_pressure",
    "set_memory_budget",
    "spare_bytes",
]
