"""The one heap that all patterns share, and the operations on its roots."""

from life_engine.store.store import memory_usage, on_memory_pressure, set_memory_budget

__all__ = ["memory_usage", "on_memory_pressure", "set_memory_budget"]
