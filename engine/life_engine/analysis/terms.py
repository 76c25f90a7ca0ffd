"""How much of the analysis applies under a rule."""

from life_engine.analysis.cells import NEAR
from life_engine.pattern import Pattern
from life_engine.rules import Family, Rule

# Under History and Super this state kills its live neighbours. No other marker affects them.
_BOUNDARY = 6


def has_objects(rule: Rule) -> bool:
    """Whether patterns can be split into independent objects, which have apgcodes."""
    return rule.family is Family.LIFE


def why_no_objects(rule: Rule) -> str:
    if rule.has_markers:
        return f"objects are not told apart or named where cells of state {_BOUNDARY} act on them"
    rules = "rule tables" if rule.family is Family.TABLE else f"{rule.family.value} rules"
    return f"objects are not told apart or named under {rules}"


def near(rule: Rule) -> int:
    """Cells this far apart can affect each other in one generation."""
    return NEAR * rule.reach


def essence(pattern: Pattern) -> Pattern:
    """The pattern without the markers that have no effect on its live cells."""
    if pattern.rule.has_markers and (boundary := pattern.where(_BOUNDARY)):
        return pattern.alive().with_rule(pattern.rule).painted(boundary, _BOUNDARY)
    return pattern.alive()
