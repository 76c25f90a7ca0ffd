"""Where a still part can stand in a ship's path, act on the ship, and survive."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from life_engine.analysis import Identity, identify
from life_engine.analysis.arguments import checked
from life_engine.analysis.cells import inside
from life_engine.circuits.colliding import contents
from life_engine.circuits.encounters import Encounter, encounters
from life_engine.circuits.movers import Mover, as_ship, islands
from life_engine.circuits.shapes import (
    MAX_PART_CELLS,
    Shape,
    on_plane,
    orientations,
    square,
    stamped,
)
from life_engine.errors import PatternError
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.progress import portion, report

# A ship is looked for this far from the part, in this many generations to come.
SIGHT = 64
HORIZON = 4096
# Its path may pass this far from the part's box, which may slide this many steps along it.
SIDEWAYS = 12
_SLIDES = sorted(range(-12, 13), key=abs)
_PLACES_EACH = 3
# The part must be back, and what comes out be clear of it, within this many generations.
RECOVERY = 512
_GLANCE = 32
# In a stream the part may be busy, so it need only be whole in one of this many generations.
_WATCH = 64


class Fit(NamedTuple):
    """The part in a place where it works. `output` is what leaves it, or is left beside it."""

    pattern: Pattern
    output: Identity
    description: str


class _Effect(NamedTuple):
    encounter: Encounter
    output: Identity
    description: str


def snap(pattern: Pattern, part: Pattern) -> list[Fit]:
    """The places and orientations near the part in which it acts on a passing ship, and survives.

    Each is tried in the pattern itself. Those that send ships on come first, then those that eat,
    then those that leave something behind.
    Ships that come with the part are left out. Raises PatternError if the rest is not still,
    or if no ship comes near.
    """
    field = checked(pattern, "the pattern").alive()
    part = checked(part, "the part").with_rule(field.rule.unbounded())
    part = _without_ships(part.with_generation(field.generation))
    if not part or part.advance(part.rule.background_period) != part:
        raise PatternError("only a still part can be snapped to a path; take out any signal in it")
    shape = Shape.of(part)
    with portion(0, 0):
        ship = _passing_ship(field, shape)
    with portion(0, 0.7):
        effects = list(_effects(ship, shape))
    ranked = []
    for done, effect in enumerate(effects):
        report(fraction := 0.7 + 0.3 * done / len(effects))
        with portion(fraction, fraction):
            places = _working_places(
                field, effect.encounter, shape, ship.generation - field.generation
            )
            for rank, placed in zip(range(_PLACES_EACH), places, strict=False):
                moved = float(np.hypot(*(placed.centre - shape.centre)))
                cells = placed.pattern(pattern.rule, pattern.generation)
                fit = Fit(cells, effect.output, effect.description)
                ranked.append(((_usefulness(fit.output), rank, moved), fit))
    return [fit for _, fit in sorted(ranked, key=lambda pair: pair[0])]


def _without_ships(part: Pattern) -> Pattern:
    """A reflector is usually posted with the ship that is about to hit it."""
    if part.advance(part.rule.background_period) == part:
        return part
    bare = on_plane(part)
    for island in islands(Shape.of(bare)):
        if as_ship(island, bare.rule, bare.generation):
            part = part.painted(island.pattern(bare.rule), 0)
    return part


def _usefulness(output: Identity) -> int:
    """0 if only ships come out, 1 if nothing does, and 2 if something stays."""
    if not output.census:
        return 1
    return 0 if all(code.startswith("xq") for code in output.census) else 2


def _in_sight(field: Pattern, view: Rect, generations: int) -> Pattern:
    """All that can affect the view for so many generations."""
    return field if field.rule.grid else field.crop(view.grow(generations * field.rule.reach))


def _passing_ship(field: Pattern, part: Shape) -> Mover:
    """Of the ships that first come in sight, the one whose path is nearest."""
    view, near = part.box.grow(SIGHT), max(part.box[2:]) / 2 + SIDEWAYS
    scene, good_for = field, 0
    for time in range(0, HORIZON + 1, _GLANCE):
        report()
        if time >= good_for:  # The part of the field that is run grows with the wait.
            good_for = min(4 * time + _GLANCE, HORIZON + 1)
            scene = _in_sight(field, view, good_for).advance(time)
        else:
            scene = scene.advance(_GLANCE)
        seen, misses = on_plane(scene.crop(view)), []
        if seen.population > MAX_PART_CELLS:
            break
        for island in islands(Shape.of(seen).beside(part)):
            if not inside(view.grow(-2), island.cells).all():
                continue  # It may be the edge of something larger.
            if ship := as_ship(island, seen.rule, seen.generation):
                (x, y), (vx, vy) = part.centre - island.centre, ship.velocity
                miss = abs(x * vy - y * vx) / np.hypot(vx, vy)
                if x * vx + y * vy > 0 and miss <= near:
                    misses.append((miss, ship))
        if misses:
            return min(misses, key=lambda pair: pair[0])[1]
    raise PatternError(f"no ship passes here in the next {HORIZON:,} generations")


def _effects(ship: Mover, part: Shape) -> Iterator[_Effect]:
    """Every orientation and lane in which the part, alone with the ship, survives it."""
    rule, flashes = ship.rule, ship.rule.background_period
    turns = {turned.form: turned for turned in map(part.turned, orientations(rule))}
    # Encounters count from generation 0, and the field's generation may be of any size.
    ship = ship._replace(generation=ship.generation % flashes)
    for done, turned in enumerate(turns.values()):
        report(done / len(turns))
        turned = turned.shift(np.rint(part.centre - turned.centre).astype(np.int64))
        alone = turned.pattern(rule, ship.generation)
        if alone.advance(flashes) != alone:
            continue  # The rule is not the same in every direction.
        with portion(done / len(turns), done / len(turns)):
            for encounter in encounters(ship, Mover.of(alone, flashes, 0, 0)):
                if effect := _effect(encounter, alone):
                    yield effect


def _effect(encounter: Encounter, part: Pattern) -> _Effect | None:
    start = encounter.start()
    wait = RECOVERY + (encounter.first - part.generation) % part.rule.background_period
    after = start.advance(wait)
    if after.masked(part) != part or encounter.misses(start):
        return None
    rest = after - part
    output = identify(rest, RECOVERY)
    if output.settles_at != rest.generation or output.census is None:
        return None
    if after.advance(RECOVERY) != rest.advance(RECOVERY) | part:
        return None
    return _Effect(encounter, output, _described(encounter.ship, rest, output))


def _described(ship: Mover, rest: Pattern, output: Identity) -> str:
    if not rest:
        return f"eats the {ship.name}"
    pieces = [as_ship(island, rest.rule, rest.generation) for island in islands(Shape.of(rest))]
    if not (ships := [piece for piece in pieces if piece]):
        return f"leaves {contents(output)}"
    if len(pieces) == 1 and ships[0].name == ship.name:
        return f"sends the {ship.name} {ships[0].heading}"
    headings = " and ".join(sorted({each.heading for each in ships}))
    return f"gives {contents(output)}, flying {headings}"


def _working_places(
    field: Pattern, encounter: Encounter, near: Shape, seen_after: int
) -> Iterator[Shape]:
    """The encounter's target, moved into the path of the ship that is seen so many ticks on."""
    ship = encounter.ship
    step = np.array([ship.dx, ship.dy])
    target = encounter.target.at(field.generation).shift(-encounter.offset).beside(near)
    nearest = round((near.centre - target.centre) @ step / (step @ step))
    for slide in _SLIDES:
        placed = target.shift((nearest + slide) * step)
        flight = (placed.centre - ship.phases[0].centre) @ step / (step @ step) * ship.period
        if _works(field, placed, seen_after + max(int(flight), 0) + RECOVERY):
            yield placed


def _works(field: Pattern, placed: Shape, wait: int) -> bool:
    """Whether the part stands clear now, and after the wait has acted and is whole."""
    rule = field.rule
    part = placed.pattern(rule, field.generation)
    room = stamped(part.occupied(), square(2 * rule.reach))
    if field.masked(room) or len(placed.cells) > part.population:
        return False
    without = _in_sight(field, placed.box.grow(SIGHT), wait + _WATCH)
    built, without = (without | part).advance(wait), without.advance(wait)
    if not (built.differences(without) - part.advance(wait).occupied()):
        return False
    built = _in_sight(built, placed.box, _WATCH)
    for _ in range(_WATCH):
        if built.masked(part) == part:
            return True
        built = built.advance(1)
    return False
