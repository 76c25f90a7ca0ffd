"""What can come of a ship hitting a target."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import Any

import numpy as np

from life_engine.analysis import Identity, LimitError, identify
from life_engine.analysis.arguments import checked
from life_engine.analysis.symmetry import symmetries
from life_engine.building import empty
from life_engine.circuits.encounters import Encounter, encounters
from life_engine.circuits.movers import Mover, islands
from life_engine.circuits.shapes import Orientation, Shape, on_plane, orientations
from life_engine.errors import PatternError
from life_engine.files import to_text
from life_engine.pattern import Pattern
from life_engine.progress import portion, report
from life_engine.rules import Rule

DEFAULT_LIMIT = 20_000
MAX_PERIOD = 1024
MAX_COLLISIONS = 50_000
# A start has the ship at least this many generations from its target.
_RUN_UP = 8


@dataclass(frozen=True)
class Outcome:
    """What `count` different collisions lead to. `pattern` is the start that settles soonest.

    It has the target where it was given. `census` is None if `identity` could not tell it.
    """

    pattern: Pattern
    identity: Identity
    count: int

    @property
    def census(self) -> Counter[str] | None:
        return self.identity.census

    @property
    def name(self) -> str:
        return contents(self.identity)

    def summary(self) -> str:
        return f"{self.name} ({self.count:,} collision{'s' * (self.count != 1)})"

    def as_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "census": None if self.census is None else dict(self.census),
            "settles_at": self.identity.settles_at,
            "count": self.count,
            "rle": to_text(self.pattern),
        }


def contents(identity: Identity) -> str:
    """What is left, in a line: "4 × blinker, glider", "nothing" or "unknown"."""
    if identity.census is None:
        return {"unknown": "unknown", "soup": "unnamed objects"}.get(
            identity.kind
        ) or identity.summary()
    named = [
        (count, code if name == "unknown" else name) for count, name, code in identity.objects()
    ]
    return ", ".join(f"{n} × {name}" if n > 1 else name for n, name in named) or "nothing"


def collisions(ship: Pattern, target: Pattern, limit: int = DEFAULT_LIMIT) -> list[Outcome]:
    """An outcome for each census, the simplest first, from every heading, lane and timing.

    The target may be still, oscillate or move. Each collision is run for up to `limit` generations.
    """
    target = on_plane(checked(target, "the target"))
    ship = on_plane(checked(ship, "the ship"))
    if ship.rule != target.rule:
        raise PatternError(f"the ship is under {ship.rule}, and the target under {target.rule}")
    with portion(0, 0):
        moving, standing = _mover(ship, "the ship"), _mover(target, "the target")
        if not moving.heading:
            moving, standing = standing, moving
        if not moving.heading:
            raise PatternError("neither of the two is a spaceship")
        different = _different(moving, standing)
    outcomes: dict[Hashable, Outcome] = {}
    for done, encounter in enumerate(different):
        report(done / len(different))
        with portion(done / len(different), done / len(different)):
            if encounter.misses(encounter.start()):
                continue
            start = _with_run_up(encounter)
            outcome = Outcome(start, identify(start, limit), 1)
            key = _kind_of(outcome)
        if known := outcomes.get(key):
            soonest = min(known, outcome, key=lambda each: each.identity.settles_at or 0)
            outcome = replace(soonest, count=known.count + 1)
        outcomes[key] = outcome
    return sorted(outcomes.values(), key=_complexity)


def _kind_of(outcome: Outcome) -> Hashable:
    """Equal for equal outcomes. Where there is no census, what has settled is told by its look."""
    start, identity = outcome.pattern, outcome.identity
    if identity.census is not None:
        return frozenset(identity.census.items())
    if identity.kind != "soup" or identity.settles_at is None:
        return outcome.name
    left, same = start.advance(identity.settles_at - start.generation), _symmetries(start.rule)
    pieces = islands(Shape.of(left))
    return tuple(sorted(min(piece.turned(each).form for each in same) for piece in pieces))


def _complexity(outcome: Outcome) -> tuple[bool, int, str]:
    census = outcome.census
    return census is None, census.total() if census else 0, outcome.name


def _mover(pattern: Pattern, what: str) -> Mover:
    if not pattern:
        raise PatternError(f"{what} has no cells")
    pattern = pattern.with_generation(pattern.generation % pattern.rule.background_period)
    found = identify(pattern, MAX_PERIOD)
    if not (found.repeats and found.period):
        raise PatternError(f"{what} does not repeat within {MAX_PERIOD:,} generations")
    if found.period > MAX_PERIOD:
        raise LimitError(f"{what} has period {found.period:,}, and the limit is {MAX_PERIOD:,}")
    return Mover.of(pattern, *found.cycle)


def _symmetries(rule: Rule) -> list[Orientation]:
    """The orientations that are known to change nothing of how a pattern behaves."""
    every = orientations(rule)
    if not rule.table:
        return [every[0]]
    true = symmetries(rule.table).transpose(0, 2, 1).reshape(-1, 4).tolist()
    return [each for each in every if list(each[1:]) in true]


def _headings(ship: Mover) -> Iterator[Mover]:
    """The ship in each orientation in which the rule lets it fly."""
    for orientation in orientations(ship.rule):
        [[dx, dy]] = orientation.of_cells(np.array([[ship.dx, ship.dy]])).tolist()
        turned = ship.phases[0].turned(orientation).pattern(ship.rule, ship.generation)
        if turned.advance(ship.period) == turned.shift(dx, dy):
            yield Mover.of(turned, ship.period, dx, dy)


def _different(ship: Mover, target: Mover) -> list[Encounter]:
    """One of all the encounters that are mirror images or turns of each other."""
    same, found = _symmetries(ship.rule), dict[Hashable, Encounter]()
    flown: set[bytes] = set()
    for turned in _headings(ship):
        if turned.phases[0].form in flown and ship.rule.background_period == 1:
            continue  # It is another phase of a ship that has been tried.
        flown.update(phase.form for phase in turned.phases)
        for encounter in encounters(turned, target):
            report()
            both = encounter.undisturbed(encounter.first)
            form = min(both.turned(orientation).form for orientation in same)
            found.setdefault((form, encounter.first % ship.rule.background_period), encounter)
            if len(found) > MAX_COLLISIONS:
                raise LimitError(f"there are more than {MAX_COLLISIONS:,} collisions to try")
    return list(found.values())


def _with_run_up(encounter: Encounter) -> Pattern:
    target = encounter.target
    laps = (encounter.first - _RUN_UP - target.generation) // target.period
    both = encounter.undisturbed(target.generation + laps * target.period)
    return both.shift((-laps * target.dx, -laps * target.dy)).pattern(
        target.rule, target.generation
    )


def laid_out(outcomes: Sequence[Outcome]) -> Pattern:
    """The starts in rows, in order, so far apart that each settles before it meets another.

    The ships that leave them may collide later.
    """
    if not outcomes:
        return empty()
    rule, generation = outcomes[0].pattern.rule, outcomes[0].pattern.generation
    last = max(outcome.identity.settles_at or 0 for outcome in outcomes)
    spacing = 2 * max(_spread(outcome.pattern, last) for outcome in outcomes) + 20
    columns, sheet = isqrt(len(outcomes) - 1) + 1, empty(rule).with_generation(generation)
    for number, outcome in enumerate(outcomes):
        report(number / len(outcomes))
        row, column = divmod(number, columns)
        x, y, _, _ = Shape.of(outcome.pattern).box
        sheet |= outcome.pattern.shift(column * spacing - x, row * spacing - y)
    names = [f"{number}. {outcome.name}" for number, outcome in enumerate(outcomes, 1)]
    return sheet.with_notes(comments=[f"In rows of {columns}, {spacing} cells apart:", *names])


def _spread(start: Pattern, generations: int) -> int:
    """How far from its first corner a pattern reaches in so many generations, at most."""
    step, farthest = 16, 0
    x, y, _, _ = Shape.of(start).box
    for _ in range(0, generations + 1, step):
        if box := start.shift(-x, -y).bounds:
            farthest = max(farthest, -box.x, -box.y, box.x + box.width, box.y + box.height)
        start = start.advance(step)
    return farthest + step * start.rule.reach
