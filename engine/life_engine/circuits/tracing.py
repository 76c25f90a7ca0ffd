"""Following a ship through reflectors and conduits."""

import heapq
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Literal, NamedTuple

from life_engine.analysis import pick
from life_engine.analysis.arguments import checked, checked_limit
from life_engine.circuits.movers import Mover
from life_engine.circuits.reactions import Waypoint, react
from life_engine.circuits.shapes import Shape, on_plane, square, stamped
from life_engine.errors import PatternError
from life_engine.geometry import Rect, wrap
from life_engine.pattern import Pattern
from life_engine.progress import portion, report

DEFAULT_LIMIT = 1_000_000
# A trace gives up after this many flights, or this many generations of reactions in all.
MAX_FLIGHTS = 500
MAX_REACTING = 40_000
# A ship has left when it is this far outside the box that the pattern began with.
_CLEAR = 64
# For so long after its output, a reflector may still send ships to clear up after itself.
_TIDYING = 256

Ending = Literal["leaves", "stops", "loop", "unknown"]


class Turn(NamedTuple):
    """At `generation` the ship is first disturbed, `ticks` after the turn before, or the start.

    `ship` and `heading` tell what comes out.
    """

    generation: int
    x: float
    y: float
    ticks: int
    ship: str
    heading: str


@dataclass(frozen=True)
class Trace:
    """A signal's way. Where it splits, `path` is the branch that goes on longest.

    Places run on across the seam. `period` is the time round a loop, where it ends in one.
    """

    path: tuple[Waypoint, ...]
    turns: tuple[Turn, ...]
    branches: tuple[tuple[Waypoint, ...], ...]
    ending: Ending
    period: int | None = None

    def place_at(self, generation: int) -> tuple[float, float] | None:
        """Where the signal is then, or None before the start and after the end."""
        first, last = self.path[0].generation, self.path[-1].generation
        if self.period and generation > last:
            generation = last - (last - generation) % self.period
        if not first <= generation <= last:
            return None
        after = bisect_right(self.path, generation, key=lambda point: point.generation)
        one, other = self.path[after - 1], self.path[min(after, len(self.path) - 1)]
        share = (generation - one.generation) / max(other.generation - one.generation, 1)
        return one.x + share * (other.x - one.x), one.y + share * (other.y - one.y)

    @property
    def fate(self) -> str:
        """The ending in words."""
        last = self.path[-1].generation
        return {
            "leaves": "it leaves the pattern",
            "stops": f"it is stopped at about generation {last:,}",
            "loop": f"it comes round again after {self.period or 0:,} ticks",
            "unknown": f"what follows generation {last:,} is unknown",
        }[self.ending]


@dataclass
class _Leg:
    """A way through a reaction, and then the flight of the ship that comes out, if one does."""

    parent: "_Leg | None"
    points: list[Waypoint]
    ship: Mover | None = None
    ending: Ending | None = "unknown"  # None once other legs go on from it
    period: int | None = None
    # Where and how the ship is in its last undisturbed generation.
    arrival: bytes = b""

    def lineage(self) -> Iterator["_Leg"]:
        leg: _Leg | None = self
        while leg:
            yield leg
            leg = leg.parent


def trace(pattern: Pattern, x: int, y: int, limit: int = DEFAULT_LIMIT) -> Trace:
    """Follow the ship, or other active object, at (x, y) for up to `limit` generations."""
    start = checked(pattern, "the pattern").alive()
    limit = checked_limit(limit)
    with portion(0, 0):
        if not (picked := pick(start, x, y)):
            raise PatternError(f"there is nothing to follow at ({x}, {y})")
        found, signal = picked.identity, on_plane(picked.pattern)
        if found.period and not found.cycle.moves:
            raise PatternError("this stays where it is; a ship or an active region can be traced")
        tracer = _Tracer(start, start.generation + limit)
        if found.kind == "spaceship":
            tracer.launch(None, [], Mover.of(signal, *found.cycle), start)
        else:
            shape = Shape.of(signal)
            leg = _Leg(None, [Waypoint(start.generation, *shape.centre.tolist())])
            tracer.legs.append(leg)
            tracer.react(leg, start, shape)
        tracer.run()
    return _as_trace(tracer.legs)


class _Tracer:
    """Follows every ship that comes of the signal, the earliest first."""

    def __init__(self, start: Pattern, until: int) -> None:
        self.legs: list[_Leg] = []
        self._bounds, self._until = (start.bounds or Rect(0, 0, 0, 0)).grow(_CLEAR), until
        self._waiting: list[tuple[int, int, _Leg, Pattern]] = []
        self._launched: set[Hashable] = set()
        self._serial = count()
        self._reacting = 0

    def launch(self, parent: _Leg | None, way: list[Waypoint], ship: Mover, at: Pattern) -> None:
        leg = _Leg(parent, [*way, _waypoint(ship, ship.generation)], ship)
        self.legs.append(leg)
        self._launched.add(_course(ship))
        heapq.heappush(self._waiting, (ship.generation, next(self._serial), leg, at))

    def run(self) -> None:
        for _ in range(MAX_FLIGHTS):
            if not self._waiting or any(leg.ending == "loop" for leg in self.legs):
                return
            generation, _, leg, earlier = heapq.heappop(self._waiting)
            self._fly(leg, earlier.advance(generation - earlier.generation))

    def _fly(self, leg: _Leg, here: Pattern) -> None:
        """Steps double while the ship is whole, and then close in on its last such generation."""
        ship, step, is_hit = leg.ship, 1, False
        assert ship
        while step and here.generation < self._until and not self._has_left(ship, here.generation):
            report()
            later = here.advance(min(step, self._until - here.generation))
            if _is_whole(ship, later):
                here = later
            else:
                is_hit = True
            step = step // 2 if is_hit else 2 * step
        shape = ship.at(here.generation)
        leg.points.append(_waypoint(ship, here.generation))
        if step:
            leg.ending = "leaves" if self._has_left(ship, here.generation) else "unknown"
            return
        leg.arrival = shape.key
        for earlier in leg.lineage():
            if earlier is not leg and earlier.arrival == leg.arrival:
                leg.ending, leg.period = "loop", here.generation - earlier.points[-1].generation
                return
        self.react(leg, here, shape)

    def _has_left(self, ship: Mover, generation: int) -> bool:
        x, y, _, _ = ship.at(generation).box
        return not self._bounds.contains(x, y)

    def react(self, leg: _Leg, here: Pattern, signal: Shape) -> None:
        most = min(MAX_REACTING - self._reacting, self._until - here.generation)
        reaction, leg.ending = react(here, signal, most), None
        self._reacting += reaction.ends_at - here.generation
        # A ship may also come out on its own course, having only brushed past something.
        self._launched.discard(leg.ship and _course(leg.ship))
        for ship, whole_field, trail in reaction.outputs:
            if _course(ship) not in self._launched:
                self.launch(leg, trail.waypoints(), ship, whole_field)
        if reaction.ending != "stops" or self.legs[-1].parent is not leg:
            last = reaction.last
            way = [*last.waypoints(), Waypoint(last.generation, *last.shape.centre.tolist())]
            self.legs.append(_Leg(leg, way, None, reaction.ending, reaction.period))


def _waypoint(ship: Mover, generation: int) -> Waypoint:
    return Waypoint(generation, *ship.centre_at(generation).tolist())


def _course(ship: Mover) -> Hashable:
    """Equal for two sightings of one ship in one flight: how and where it was at generation 0."""
    laps, phase = divmod(-ship.generation, ship.period)
    x, y = ship.phases[phase].cells[0].tolist()
    return ship.phases[phase].form, wrap(x + laps * ship.dx), wrap(y + laps * ship.dy)


def _is_whole(ship: Mover, pattern: Pattern) -> bool:
    """Whether it is where it should be, with nothing touching it."""
    shape = ship.at(pattern.generation)
    cells = shape.pattern(ship.rule, pattern.generation)
    return on_plane(pattern.masked(stamped(cells.occupied(), square(1)))) == cells


def _as_trace(legs: list[_Leg]) -> Trace:
    def lasts(leg: _Leg) -> tuple[bool, int]:
        """Until its last ship sets out. One that gets away beats one that only tidies up."""
        flier = leg.parent if leg.ending == "stops" and leg.parent else leg
        until = flier.ship.generation if flier.ship else leg.points[-1].generation
        return leg.ending == "loop", until + _TIDYING * (leg.ending == "leaves")

    end = max((leg for leg in legs if leg.ending), key=lasts)
    main = [*end.lineage()][::-1]
    turns, since = [], main[0].points[0].generation
    for before, after in pairwise(main):
        if after.ship and not (before.ship and _course(before.ship) == _course(after.ship)):
            last = before.points[-1]
            generation = last.generation + 1
            turn = Turn(generation, last.x, last.y, generation - since, *_named(after.ship))
            turns.append(turn)
            since = generation
    on_main = set(map(id, main))
    branches = tuple(
        (leg.parent.points[-1], *leg.points)
        for leg in legs
        if leg.parent and id(leg) not in on_main
    )
    assert end.ending
    path = tuple(point for leg in main for point in leg.points)
    return Trace(path, tuple(turns), branches, end.ending, end.period)


def _named(ship: Mover) -> tuple[str, str]:
    return ship.name, ship.heading
