"""The errors that the engine raises on purpose. Each message is one line, fit to show to a user."""


class LifeError(Exception):
    """The base of the engine's errors."""


class PatternError(LifeError, ValueError):
    """A file, text, rule or argument that cannot be used."""


class MemoryBudgetError(LifeError, MemoryError):
    """The work does not fit in the memory budget. Every existing pattern is unharmed."""


class Cancelled(LifeError):
    """Raised by a progress watcher to abandon the work that it watches."""
