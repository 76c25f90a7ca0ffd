"""Moving cells through time on their own: forward by the rule, and back if their parts repeat."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells import states
from life_viewer.editor.cells.shapes import first_cell

PERIOD_SEARCH_GENERATIONS = 4096
MOST_STUBBORN_OBJECTS = 16
_THINNING_ROUNDS = 8
_REACH_OF_A_CLASH = 6


class _Body(NamedTuple):
    """Cells that come back after `period` generations, (dx, dy) away."""

    cells: life.Pattern
    period: int
    dx: int
    dy: int

    @classmethod
    def of(cls, cells: life.Pattern, found: life.Identity) -> "_Body | None":
        return cls(cells, *found.cycle) if found.repeats else None

    def before(self, generations: int) -> life.Pattern:
        laps, rest = divmod(-generations, self.period)
        cells = self.cells.advance(rest).with_rule(self.cells.rule.unbounded())
        return cells.shift(laps * self.dx, laps * self.dy)

    def with_its_like(self, field: life.Pattern) -> "_Body":
        """Together with all in the field that moves as it does, found on the tree."""
        for _ in range(_THINNING_ROUNDS):
            returned = field.advance(self.period).shift(-self.dx, -self.dy)
            if returned == field:
                return self if self.cells - field else self._replace(cells=field)
            field &= returned
        return self


def retimed(cells: life.Pattern, generations: int) -> life.Pattern:
    """The cells so many generations on, or back. They leave no trail, and other marks stay."""
    if generations % cells.rule.background_period:
        raise life.PatternError("under a flashing rule, cells move two generations at a time")
    if not cells.rule.has_markers:
        return cells.advance(generations) if generations >= 0 else _earlier(cells, -generations)
    has_boundary = bool(cells.where(states.BOUNDARY))
    if generations >= 0:
        mask = states.live((cells if has_boundary else cells.alive()).advance(generations))
    else:
        mask = states.live(_earlier(cells.alive(), -generations))
    state, *others = cells.masked(states.live(cells)).state_counts() or [states.ALIVE]
    if others or state == states.ALIVE:
        result = states.with_live(cells, mask)
    else:  # an object that is marked all over keeps its mark
        result = cells.painted(states.live(cells), 0).painted(mask, state)
    if generations < 0 and has_boundary and result.advance(-generations).alive() != cells.alive():
        raise life.PatternError("Cannot go back exactly: a boundary cell is in the way")
    return result


def _earlier(cells: life.Pattern, generations: int) -> life.Pattern:
    """What becomes exactly these cells in so many generations."""
    if not cells.bounds:
        return cells
    rule = cells.rule
    # An agar, or a ship that lies across a join, repeats only on its grid.
    spans_grid = rule.grid and any(cells.bounds[side] == rule.grid.rect[side] for side in (2, 3))
    if spans_grid and (earlier := _as_a_whole(cells, cells, generations)):
        return earlier
    alone = cells.with_rule(rule.unbounded())
    try:
        earlier = _rewound(list(_parts(alone)), generations)
        if not rule.grid or (earlier := _folded(earlier, rule)).advance(generations) == cells:
            return earlier
        problem = "the grid's edge is in the way"
    except life.PatternError as obstacle:
        problem = str(obstacle)
    # A large ship may repeat only with all its pieces.
    for whole in dict.fromkeys((alone, cells)):
        if earlier := _as_a_whole(whole, cells, generations):
            return earlier
    raise life.PatternError(f"Cannot go back exactly: {problem}")


def _as_a_whole(whole: life.Pattern, cells: life.Pattern, generations: int) -> life.Pattern | None:
    """The past of `cells`, if they repeat as `whole`, which is they on their grid or off it."""
    if not (part := _Body.of(whole, life.identify(whole, PERIOD_SEARCH_GENERATIONS))):
        return None
    earlier = _folded(part.before(generations), cells.rule)
    return earlier if not cells.rule.grid or earlier.advance(generations) == cells else None


def _folded(cells: life.Pattern, rule: life.Rule) -> life.Pattern:
    """What has left by one edge comes in by the opposite one. Other joins fail the check after."""
    if rule.grid and cells.bounds:
        x, y, width, height = rule.grid.rect
        if rule.grid.topology == "T":
            laps = (cells.bounds.x - x) // width, (cells.bounds.y - y) // height
            cells = cells.shift(-laps[0] * width, -laps[1] * height)
        cells |= cells.shift(width, 0) | cells.shift(-width, 0)
        cells |= cells.shift(0, height) | cells.shift(0, -height)
    return cells.with_rule(rule)


def _pick(cells: life.Pattern, x: int, y: int, reach: int) -> life.PickedObject | None:
    with suppress(life.LimitError):
        return life.pick(cells, x, y, reach)
    return None


def _parts(cells: life.Pattern) -> Iterator[_Body]:
    """One for each way of moving, so a million blocks cost no more than one."""
    stubborn, problems = cells - cells, []
    while cells:
        place = first_cell(cells)
        picked = _pick(cells, *place, 0)
        own = cells.masked(picked.pattern) if picked else cells
        if picked and (part := _Body.of(own, picked.identity)):
            part = part.with_its_like(cells)
            own = part.cells
            yield part
        else:
            emits = picked.identity.kind if picked and picked.identity.period else None
            problem = "emits, so it can only go forward" if emits else "does not repeat"
            problems.append(f"the {emits or 'part'} at {place[0]}, {place[1]} {problem}")
            own = own if len(problems) < MOST_STUBBORN_OBJECTS else cells
            stubborn |= own
        cells -= own
    if stubborn:
        if not (part := _Body.of(stubborn, life.identify(stubborn, PERIOD_SEARCH_GENERATIONS))):
            raise life.PatternError(problems[0])
        yield part


def _rewound(parts: list[_Body], generations: int) -> life.Pattern:
    """The parts, each taken back alone, if together they do the same. Leaps double, then halve."""

    def before(count: int) -> life.Pattern:
        scene, *others = (part.before(count) for part in parts)
        for other in others:
            scene |= other
        return scene

    reached, scene = 0, before(0)
    unit = leap = scene.rule.background_period
    has_failed = False
    while reached < generations:
        leap = min(leap, generations - reached)
        earlier = before(reached + leap)
        if not (clash := earlier.advance(leap).differences(scene)):
            reached, scene = reached + leap, earlier
            leap *= 1 if has_failed else 2
        elif leap > unit:
            leap, has_failed = max(leap // unit // 2, 1) * unit, True
        else:
            raise life.PatternError(_describe(parts, first_cell(clash), reached))
    return scene


def _describe(parts: list[_Body], place: tuple[int, int], generations: int) -> str:
    """Name the objects that were near a place so many generations ago, by where they are now."""
    names = []
    for part in parts:
        if picked := _pick(part.before(generations), *place, _REACH_OF_A_CLASH):
            now = picked.pattern.advance(generations).bounds or life.Rect(*place, 1, 1)
            name = "object" if picked.identity.name == "unknown" else picked.identity.name
            names.append(f"the {name} at {now.x}, {now.y}")
    who = " and ".join(names[:2]) if len(names) > 1 else "its parts near {}, {}".format(*place)
    return f"{who} meet beyond {wording.counted(generations, 'generation')} back"
