"""Checking what callers pass in."""

import operator
from typing import Any

from life_engine.errors import PatternError
from life_engine.geometry import Rect
from life_engine.rules import Rule, parse_rule


def checked_int(number: Any, what: str) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise PatternError(f"{what} must be an integer, not {number!r}") from None


def checked_rect(rect: Any) -> Rect:
    try:
        x, y, width, height = map(operator.index, rect)
    except (TypeError, ValueError):
        raise PatternError(f"expected integers x, y, width and height, not {rect!r}") from None
    if width < 0 or height < 0:
        raise PatternError(f"a rectangle cannot measure {width} by {height}")
    return Rect(x, y, width, height)


def as_rule(rule: Rule | str) -> Rule:
    return rule if isinstance(rule, Rule) else parse_rule(str(rule))
