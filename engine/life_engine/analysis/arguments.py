"""Checking what callers pass in."""

from life_engine.arguments import checked_int
from life_engine.errors import PatternError
from life_engine.pattern import Pattern


def checked(pattern: object, what: str) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"{what} must be a Pattern, not {type(pattern).__name__}")
    return pattern


def checked_limit(generations: int) -> int:
    if checked_int(generations, "the limit") < 1:
        raise PatternError(f"the limit must be at least 1 generation, not {generations}")
    return int(generations)
