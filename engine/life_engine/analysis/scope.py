"""How much of the analysis applies under a rule."""

from dataclasses import replace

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


def has_triangles(rule: Rule) -> bool:
    """Then a move by an odd number of cells turns each triangle over, and changes what it does."""
    return bool(rule.ranged and rule.ranged.flips)


def plane_rule(rule: Rule, x: int = 0, y: int = 0) -> Rule:
    """The rule off any grid, under which cells act as they do when (x, y) is moved to (0, 0)."""
    left, top = rule.grid.rect[:2] if rule.grid else (0, 0)
    if rule.ranged and rule.ranged.flips and (x + y + left + top) % 2:
        upside_down = replace(rule.ranged, packed_weights=rule.ranged.weights[::-1].tobytes())
        return replace(rule, grid=None, ranged=upside_down)
    return rule.unbounded()
