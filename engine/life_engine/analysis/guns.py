"""The names of well-known guns, which have no apgcode to look up."""

from collections.abc import Iterator
from functools import cache, reduce
from importlib.resources import files
from operator import and_

from life_engine.analysis.ash import Ash
from life_engine.analysis.cycles import phases
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.moves import at_origin, holds_cells, turns
from life_engine.files import parse
from life_engine.pattern import Pattern
from life_engine.rules import LIFE

# Laps after which a gun has thrown off every spark that it ever does.
_RUNNING_IN = 2
_LEAP = 4


@cache
def _known() -> list[list[str]]:
    """Rows of name, period and RLE."""
    text = (files(__package__) / "guns.tsv").read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


def gun_name(running: Pattern, period: int) -> str:
    """The name of a pattern that is one known gun and what it has fired, or else ""."""
    for name, own_period, cells in _known() if running.rule == LIFE else ():
        if int(own_period) == period:
            known = parse(cells).advance(_RUNNING_IN * period)
            if any(_is_all_but_ships(gun, running) for gun in _laid_over(known, running, period)):
                return name
    return ""


def _stator(pattern: Pattern, period: int) -> Pattern:
    return reduce(and_, phases(pattern, period))


def _laid_over(known: Pattern, running: Pattern, period: int) -> Iterator[Pattern]:
    """Each phase of the known gun, in each way in which the two stators coincide."""
    stator, own = _stator(running, period), _stator(known, period)
    for turned, turned_stator in zip(turns(known), turns(own), strict=True):
        if stator.bounds and turned_stator.bounds and at_origin(turned_stator) == at_origin(stator):
            dx, dy = (stator.bounds[axis] - turned_stator.bounds[axis] for axis in range(2))
            yield from phases(turned.shift(dx, dy), period)


def _is_all_but_ships(gun: Pattern, running: Pattern) -> bool:
    if not holds_cells(running, gun):
        return False
    rest = take_apart(running - gun, _LEAP, merge_meetings=False)
    return isinstance(rest, Ash) and all(orbit.cycle.moves for orbit in rest.orbits)
