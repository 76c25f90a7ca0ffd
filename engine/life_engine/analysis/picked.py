"""An object that has been picked: where it will be, and whether it is still there."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from life_engine.analysis.edges import folded
from life_engine.analysis.emitters import is_steady
from life_engine.analysis.identify import identify
from life_engine.analysis.identity import Identity
from life_engine.analysis.moves import holds_cells, remapped
from life_engine.analysis.scope import plane_rule
from life_engine.arguments import checked_int
from life_engine.errors import PatternError
from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect
from life_engine.pattern import Pattern
from life_engine.rules import Rule
from life_engine.rules.grid import TORUS

_LIMIT = 4096


@dataclass(frozen=True)
class PickedObject:
    """An object in its place. `_alone` is off any grid, in one piece where it lay across a join."""

    identity: Identity
    pattern: Pattern
    _alone: Pattern = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        _ = self._alone.bounds  # so that `centre_at` never waits for the engine

    @classmethod
    def of(cls, part: Pattern, name: str = "") -> "PickedObject":
        """These very cells as one object, under a name of the caller's if one is given."""
        alone = part.with_rule(plane_rule(part.rule))
        identity = identify(alone, _LIMIT)
        if not identity.period:
            identity = Identity("unknown", part.rule, limit_reached="it does not repeat")
        return cls(replace(identity, rule=part.rule, label=name or identity.label), part, alone)

    @cached_property
    def _is_steady(self) -> bool:
        """Whether it is back after each period. A young puffer has yet to grow its tail."""
        if self.identity.repeats or not self.identity.period:
            return self.identity.repeats
        return is_steady(self._alone.alive(), self.identity.cycle)

    def stepped(self, generations: int) -> "PickedObject":
        """The object as it is, or was, that many generations away, to put in the field now.

        What a gun, puffer or rake has emitted in whole periods is left out.
        """
        rule, generation = self.pattern.rule, self.pattern.generation
        if checked_int(generations, "the number of generations") % rule.background_period:
            raise PatternError("under a flashing rule, an object moves two generations at a time")
        if generations < 0 and not self._is_steady:
            raise PatternError("only an object with a period can be moved back in time")
        period, dx, dy = self.identity.cycle
        laps, rest = divmod(int(generations), period) if self._is_steady else (0, generations)
        alone = self._alone.advance(rest).shift(laps * dx, laps * dy).with_generation(generation)
        alone = alone.masked(alone.alive())
        return replace(self, pattern=placed(alone, rule), _alone=alone)

    def found_in(self, pattern: Pattern) -> Pattern | None:
        """Its cells in an earlier or later state of the field, or None if they are not there."""
        elapsed = pattern.generation - self.pattern.generation
        is_foreseen = not elapsed or self._is_steady or (elapsed > 0 and self.identity.period)
        if pattern.rule.base != self.pattern.rule.base or not is_foreseen:
            return None
        odd = elapsed % pattern.rule.background_period
        own = self.stepped(elapsed - odd).pattern.advance(odd).alive()
        return pattern.masked(own) if holds_cells(pattern.alive(), own) else None

    def centre_at(self, generation: int) -> tuple[float, float]:
        """Where its middle is at that generation if nothing disturbs it, gliding evenly."""
        (period, dx, dy), grid = self.identity.cycle, self.pattern.rule.grid
        x, y, width, height = Rect(-HALF_FIELD, -HALF_FIELD, FIELD_SIDE, FIELD_SIDE)
        if grid and grid.topology == TORUS:
            x, y, width, height = grid.rect
        box = self._alone.bounds or Rect(0, 0, 1, 1)

        def glide(middle: float, step: int, low: int, side: int) -> float:
            # Whole laps go first, in exact integers.
            travel = step * (generation - self.pattern.generation) % (side * period)
            return (middle + travel / period - low) % side + low

        return (
            glide(box.x + box.width / 2, dx, x, width),
            glide(box.y + box.height / 2, dy, y, height),
        )


def placed(alone: Pattern, rule: Rule) -> Pattern:
    """An object put on the rule's grid, if it has one, and folded over its joins."""
    return remapped(alone, partial(folded, grid=rule.grid), rule) if rule.grid else alone
