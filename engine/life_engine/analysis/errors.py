"""The analysis's own error."""

from life_engine.errors import LifeError


class LimitError(LifeError):
    """The analysis reached one of its limits before it had an answer."""
