"""A large machine that has come to repeat, and the ships that it let go on the way.

Such a machine is too intricate to take apart, but its period is found on the tree.
"""

from dataclasses import dataclass

import numpy as np

from life_engine.analysis.ash import Ash
from life_engine.analysis.cycles import Cycle, find_cycle, growth_limit
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.meetings import first_meeting
from life_engine.analysis.patience import Patience
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.progress import report

_SECONDS = 4.0
# A machine from which nothing has got away by this age is left to the other searches.
_FIRST_AGE = 1 << 14
_MARGIN = 256  # cells by which a machine may outgrow its first box
_MOST_SHIP_CELLS = 100_000
_LEAPS = (16, 64, 256)
_STAGE = 32  # generations


@dataclass(frozen=True)
class Remnant:
    """`core` goes round `cycle` in place, within `envelope`. All the `ships` have left for good."""

    core: Pattern
    cycle: Cycle
    envelope: Rect
    ships: Ash

    def _core_at(self, generation: int) -> Pattern:
        later = self.core.advance((generation - self.core.generation) % self.cycle.period)
        return later.with_generation(generation)

    def predicts(self, pattern: Pattern) -> bool:
        """Whether the core and the ships, taken back to the pattern's generation, make it up."""
        ships = self.ships.pattern_at(pattern.generation - self.ships.generation)
        core = self._core_at(pattern.generation)
        return pattern == core | ships and not core & ships

    def disturbed(self, since: int) -> Pattern | None:
        """A generation after `since` in which a passing ship has raised a spark, if one does."""
        ships, core = self.ships, self._core_at(since)
        if meeting := first_meeting(ships, since - ships.generation, in_passing=True):
            return self._after(ships.generation + meeting.time)
        for generation in range(since, ships.generation, _STAGE):
            flying = ships.pattern_at(generation - ships.generation)
            if _have_left(ships, generation - ships.generation, self.envelope):
                break
            if (near := flying.crop(self.envelope.grow(2 * _STAGE))) and (
                clash := _clash(core, near)
            ) is not None:
                return self._after(clash)
            core = core.advance(_STAGE)
        return None

    def _after(self, generation: int) -> Pattern:
        ships = self.ships.pattern_at(generation - self.ships.generation)
        return (self._core_at(generation) | ships).advance(1)


def _clash(core: Pattern, ships: Pattern) -> int | None:
    """The first generation of a stage after which the two are not as they would be apart."""
    assert ships.bounds
    # The cut does its damage at the speed of light, and so never reaches the ships.
    if not (core := core.crop(ships.bounds.grow(2 * _STAGE + 4))):
        return None
    both = core | ships
    for _ in range(_STAGE):
        report()
        both, core, ships = both.advance(1), core.advance(1), ships.advance(1)
        if both != core | ships:
            return both.generation - 1
    return None


def _have_left(ships: Ash, time: int, box: Rect) -> bool:
    """Whether each is beyond a side of the box, and not coming back."""
    cycles = np.array([orbit.cycle for orbit in ships.orbits])[ships.species]
    velocities = cycles[:, 1:] / cycles[:, :1]
    lows, highs = (ships.envelopes + time * velocities[:, None]).swapaxes(0, 1)
    x, y, width, height = box.grow(3)
    before, beyond = highs < (x, y), lows >= (x + width, y + height)
    return bool(((before & (velocities <= 0)) | (beyond & (velocities >= 0))).any(axis=1).all())


def _envelope(core: Pattern, period: int) -> Rect:
    """A box round every phase, from a sample of them."""
    step = max(period // 64, 1)
    ever = phase = core
    for _ in range(0, period, step):
        report()
        ever |= (phase := phase.advance(step)).with_generation(core.generation)
    assert ever.bounds
    return ever.bounds.grow(step)


def find_remnant(start: Pattern, limit: int) -> tuple[list[Pattern], Remnant] | None:
    """Generations from `start` up to about the `limit`, if the last of them is a remnant."""
    assert start.bounds
    home, history = start.bounds.grow(_MARGIN), [start]
    with Patience(_SECONDS):
        age = _FIRST_AGE
        while age < 2 * limit and limit >= _FIRST_AGE:
            latest = history[-1].advance(start.generation + age - history[-1].generation)
            history.append(latest)
            if not 0 < latest.clear(home).population <= _MOST_SHIP_CELLS:
                return None
            age *= 2
        if len(history) > 1 and (remnant := _remnant(history[-1], home)):
            return history, remnant
    return None


def _remnant(pattern: Pattern, home: Rect) -> Remnant | None:
    core, ships = pattern.crop(home), take_apart(pattern.clear(home), _LEAPS[0], False)
    if not (core and isinstance(ships, Ash) and all(each.cycle.moves for each in ships.orbits)):
        return None
    for leap in _LEAPS:
        if found := find_cycle(core, leap, growth_limit(core.population)):
            if found.pattern is not core or found.cycle.moves:
                return None
            envelope = _envelope(core, found.cycle.period)
            is_final = _have_left(ships, 0, envelope)
            return Remnant(core, found.cycle, envelope, ships) if is_final else None
    return None
