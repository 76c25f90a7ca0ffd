"""Following a signal while it is not a ship: it is whatever differs from the field without it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from life_engine.circuits.movers import Mover, as_ship, islands
from life_engine.circuits.shapes import Shape
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.progress import report

# A signal is lost when it has more cells than this.
MAX_CELLS = 1000
# It is lost too where the field without it is a wreck, since everything differs there. A sign of
# that is more cells than a few disturbed catalysts have, which are there only without it.
_MOST_MISSING = 64

_STEP = 4
# The whole field is run this many generations at once, and the signal's surroundings in steps.
_STAGE = 64
_MARGIN = 24
# What repeats within a smaller box than this is an oscillator, and not a signal in a loop.
_LEAST_LOOP = 16


class Waypoint(NamedTuple):
    generation: int
    x: float
    y: float


class Trail(NamedTuple):
    """A piece of the signal, and the piece that it came from."""

    generation: int
    shape: Shape
    parent: "Trail | None"

    def waypoints(self) -> list[Waypoint]:
        """Its way here, thinned out, since the middle of a reaction jumps about."""
        found, trail = list[Waypoint](), self.parent
        while trail and trail.parent:
            if (
                found[-1].generation if found else self.generation
            ) - trail.generation >= _STAGE // 2:
                found.append(Waypoint(trail.generation, *trail.shape.centre.tolist()))
            trail = trail.parent
        return found[::-1]


class Output(NamedTuple):
    """A ship that comes out, and the whole field at that generation or a little before."""

    ship: Mover
    field: Pattern
    trail: Trail


class Reaction(NamedTuple):
    outputs: list[Output]
    ending: Literal["stops", "loop", "unknown"]
    last: Trail
    ends_at: int
    period: int | None = None


def react(field: Pattern, signal: Shape, most_generations: int) -> Reaction:
    """Run until the signal has become ships, and whatever else it leaves stays in its place.

    Only what moves on from the signal is followed. The field without it may break down elsewhere.
    """
    rule, plane = field.rule, field.rule.unbounded()
    last = Trail(field.generation, signal, None)
    tips, outputs = [last], list[Output]()
    first_places = {signal.form: signal.cells[0]}
    standing: set[bytes] = set()
    states: dict[bytes, int] = {}
    centres = []
    for whole, built, bare in _steps(field, field - signal.pattern(rule), tips, most_generations):
        generation, view = built.generation, _box(tips).grow(_MARGIN)
        extra = built.masked(built.crop(view).differences(bare.crop(view)))
        if extra.population > MAX_CELLS or _is_at_join(field, _box(tips)):
            break
        if (bare.crop(_box(tips).grow(_STEP)) - built).population > _MOST_MISSING:
            break
        pieces, active = islands(Shape.of(extra).beside(signal)), []
        for piece in pieces:
            parent = _nearest(tips, piece, _STEP * rule.reach)
            if not parent or piece.key in standing:
                continue
            trail = Trail(generation, piece, parent)
            # Only a form that has been seen elsewhere can be a ship's.
            moved = (first_places.setdefault(piece.form, piece.cells[0]) != piece.cells[0]).any()
            if moved and (ship := as_ship(piece, plane, generation)):
                outputs.append(Output(ship, whole, trail))
            else:
                active.append(trail)
        if not active:
            return Reaction(outputs, "stops", last, generation)
        tips[:], standing = active, {piece.key for piece in pieces}
        last = max(tips, key=lambda tip: len(tip.shape.cells))
        centres.append(last.shape.centre)
        state = b"".join(tip.shape.key for tip in tips)
        if steps := len(centres) - states.setdefault(state, len(centres)):
            if np.ptp(centres[-steps:], axis=0).max() < _LEAST_LOOP:
                return Reaction(outputs, "stops", last, generation)
            return Reaction(outputs, "loop", last, generation, steps * _STEP)
    return Reaction(outputs, "unknown", last, last.generation)


def _steps(
    field: Pattern, without: Pattern, tips: list[Trail], generations: int
) -> Iterator[tuple[Pattern, Pattern, Pattern]]:
    """At each step: the latest whole field, then the tips' surroundings with and without them."""
    for _ in range(0, generations, _STAGE):
        around = _box(tips).grow(_MARGIN + 2 * _STAGE * field.rule.reach)
        built, bare = (each if field.rule.grid else each.crop(around) for each in (field, without))
        for _ in range(0, _STAGE, _STEP):
            report()
            built, bare = built.advance(_STEP), bare.advance(_STEP)
            yield field, built, bare
        field, without = field.advance(_STAGE), without.advance(_STAGE)


def _box(tips: list[Trail]) -> Rect:
    cells = np.concatenate([tip.shape.cells for tip in tips])
    return Shape(cells, np.ones(len(cells), np.uint8)).box


def _is_at_join(field: Pattern, box: Rect) -> bool:
    grid = field.rule.grid
    return bool(grid and grid.joins and not grid.holds(box.grow(_STEP * field.rule.reach)))


def _nearest(tips: list[Trail], piece: Shape, reach: int) -> Trail | None:
    cells = np.concatenate([tip.shape.cells for tip in tips])
    gaps = np.abs(cells[:, None] - piece.cells).max(axis=2).min(axis=1)
    ends = np.cumsum([len(tip.shape.cells) for tip in tips])
    nearest = tips[int(np.searchsorted(ends, gaps.argmin(), side="right"))]
    return nearest if gaps.min() <= reach else None
