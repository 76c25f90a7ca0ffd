"""Running a pattern until it has settled or shows a law of growth, and finding when it settled."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from life_engine.analysis.ash import Ash
from life_engine.analysis.cycles import Cycle, Recurrence, find_cycle, repeats, shortest
from life_engine.analysis.errors import LimitError
from life_engine.analysis.grouping import take_apart
from life_engine.analysis.laws import Law, find_law
from life_engine.analysis.meetings import Meeting, first_meeting
from life_engine.analysis.orbits import MAX_CELLS
from life_engine.analysis.remnant import Remnant, find_remnant
from life_engine.analysis.scope import has_objects, why_no_objects
from life_engine.errors import MemoryBudgetError
from life_engine.pattern import Pattern

# A pattern is given up when it has this many cells more than four times what it began with.
MAX_GROWTH = 250_000

# A multiple of the common periods. Ash made of those has the same population this much later.
_BEAT = 120
_FIRST_LEAP = 16
_LONG_LEAP = 256
_LARGE = 10_000
_SHORT_RUN = 8192
# The processor time for each search for a law, and for the one before a long run is given up.
LAW_SECONDS, LAST_LAW_SECONDS = 1.5, 6.0


class Settled(NamedTuple):
    """The first settled generation, with its ash, its remnant, or the cycle of the whole."""

    pattern: Pattern
    state: Ash | Remnant | Cycle


def settle(start: Pattern, limit: int) -> Settled | Law:
    """Run for about `limit` generations at most, or raise LimitError."""
    run = _Course(start, limit)
    leap, searched = _FIRST_LEAP, 0
    while searched < limit:
        # Ash is cheap to recognise, so it is looked for well before periods of a like length.
        # But a large pattern that keeps its size is more likely a machine than a soup.
        found = run.march(searched) if run.is_steady else None
        if not (found or run.is_steady):
            found = run.march(min(16 * leap**2, limit))
        found = found or (run.law() if run.is_rising else None)
        found = found or find_cycle(run.latest, leap, run.max_population)
        if not found and run.is_steady and searched:  # A large gun gains less than it fluctuates.
            found = run.law()
        if not found and run.is_steady and leap == 4 * _FIRST_LEAP and (ended := run.ended()):
            return ended
        searched = leap**2
        if searched >= limit:
            found = found or run.march(limit) or run.last_law()
        # A soup that has not come to rest by now is most likely still active.
        if leap > _FIRST_LEAP or run.has_kept_its_size or run.spent >= limit:
            found = found or run.examine(leap, merge_meetings=True)
        if isinstance(found, Law):
            return found
        if isinstance(found, Ash):
            return Settled(run.first_of(found), found)
        if found:
            pattern, cycle = found
            if start.rule.has_markers:  # which may have a longer period than the live cells
                cycle = shortest(cycle, partial(repeats, pattern))
            return Settled(run.first_repeating(Recurrence(pattern, cycle)), cycle)
        leap *= 4 if 4 * searched < limit else 2
    if not has_objects(start.rule):
        raise LimitError(
            f"it does not repeat as a whole within {limit} generations, "
            f"and {why_no_objects(start.rule)}"
        )
    if run.shortage:
        raise LimitError(f"it has no period up to {limit}, and {run.shortage}")
    if run.latest.population > MAX_CELLS and not start.rule.grid:
        raise LimitError(
            f"it has no period up to {limit}, and more than {MAX_CELLS} cells "
            "are too many to take apart"
        )
    raise LimitError(
        f"no period or settling was found within {limit} generations, "
        f"in which it went from {start.population} cells to {run.latest.population}"
    )


class _Course:
    """A pattern's history, as checkpoints that thin out with time."""

    def __init__(self, start: Pattern, limit: int) -> None:
        self._checkpoints, self._limit = [start], limit
        self.max_population = 4 * start.population + MAX_GROWTH
        # Generations run so far, not counting the waits for a ship to reach something.
        self.spent = 0
        self._pace = 0  # and counting them, which sets the length of a step
        self._places: set[tuple[int, int]] = set()  # of the meetings that were foreseen
        self._is_waiting = False
        self._law_sought = (start.generation, 0.0)
        self.shortage = ""  # why it could not be taken apart, when that was last tried

    @property
    def latest(self) -> Pattern:
        return self._checkpoints[-1]

    @property
    def is_steady(self) -> bool:
        return self.latest.population > max(_LARGE, self._checkpoints[0].population // 2)

    @property
    def has_kept_its_size(self) -> bool:
        return 0.5 < self.latest.population / self._checkpoints[0].population < 2

    def march(self, until: int) -> Ash | Recurrence | Law | None:
        """Run on, and examine the pattern whenever its population has come to rest."""
        while self.spent < until:
            here = self.latest
            if not here:
                return Recurrence(here, Cycle(here.rule.background_period))
            ahead = here.advance(_BEAT)
            resting = here.population == ahead.population == ahead.advance(_BEAT).population
            if resting and (ash := self.examine(_FIRST_LEAP, merge_meetings=False)):
                return ash
            step = max(_BEAT, min(self._pace, self._limit) // 4)
            step = step if self._is_waiting else min(step, until - self.spent)
            shortcut = self.latest is here and step >= _BEAT
            self._checkpoints.append(
                ahead.advance(step - _BEAT) if shortcut else self.latest.advance(step)
            )
            self._pace += step
            self.spent += 0 if self._is_waiting else step
            self._is_waiting = False
            if self.latest.population > self.max_population:
                if law := self.last_law():
                    return law
                raise LimitError(
                    f"it keeps growing: {self.latest.population} cells "
                    f"at generation {self.latest.generation}"
                )
        return None

    @property
    def is_rising(self) -> bool:
        born = self._checkpoints[0].generation
        age = self.latest.generation - born
        first, second = (
            [each for each in self._checkpoints if each.generation - born <= age // part][-1]
            for part in (4, 2)
        )
        return first.population <= second.population < self.latest.population

    def law(self, seconds: float = 0) -> Law | None:
        search = self.latest.generation, seconds or LAW_SECONDS
        if self.latest.rule.grid or search == self._law_sought:
            return None
        self._law_sought = search
        return find_law(self.latest, self._checkpoints[0].generation, self._limit, search[1])

    def last_law(self) -> Law | None:
        is_long = self._limit > _LONG_LEAP**2
        if self.is_rising:
            return self.law(LAST_LAW_SECONDS if is_long else 0)
        # In a short run, a slow gun gains less than it fluctuates.
        has_grown = self.latest.population > self._checkpoints[0].population
        return self.law() if has_grown and self._limit <= _SHORT_RUN else None

    def examine(self, leap: int, merge_meetings: bool) -> Ash | None:
        """The latest generation as ash. If only a collision is still to come, skip to that."""
        rule = self.latest.rule
        if rule.grid or not has_objects(rule) or not 0 < self.latest.population <= MAX_CELLS:
            return None
        population = self.latest.population
        # What has kept its size through a long search is probably a collection of machines.
        machines = leap >= _LONG_LEAP and self.has_kept_its_size
        earlier = self.latest if machines else None
        if earlier:
            self._checkpoints.append(earlier.advance(min(leap, MAX_CELLS // population)))
        self.shortage = ""
        try:
            found = take_apart(self.latest, leap, merge_meetings, earlier) if self.latest else None
        except MemoryBudgetError as error:  # A period of the whole may still be found on the tree.
            self.shortage = str(error)
            return None
        if isinstance(found, Meeting):
            # Ships in a loop meet in the same places, and one that pushes a block, in endless ones.
            cells = max(population, self._checkpoints[0].population)
            self._is_waiting = found.place not in self._places and len(self._places) < cells
            self._places.add(found.place)
            self._checkpoints.append(self.latest.advance(found.time + 1))
            return None
        return found

    def ended(self) -> Settled | None:
        """Where a machine that lets ships go has come to repeat, if a quick look ahead finds it."""
        start = self._checkpoints[0]
        if start.rule.grid or not has_objects(start.rule):
            return None
        if not (found := find_remnant(start, self._limit)):
            return None
        self._checkpoints, remnant = found
        first = self._first(remnant.predicts)
        while disturbed := remnant.disturbed(first.generation):
            first = _bisect(disturbed, self.latest, remnant.predicts)
        return Settled(first, remnant)

    def first_of(self, ash: Ash) -> Pattern:
        """The first generation from which the pattern is nothing but this ash."""
        # The population alone nearly always tells, and is far quicker.
        first = self._first(ash.predicts_population)
        if not ash.predicts(first):
            first = self._first(ash.predicts)
        # A ship can pass something, raise a spark and leave both as they were. The pattern then
        # matches its ash beforehand too, but has not settled.
        while first is not self.latest and (
            meeting := first_meeting(ash, first.generation - ash.generation, in_passing=True)
        ):
            disturbed = ash.pattern_at(meeting.time).advance(1)
            first = _bisect(disturbed, self.latest, ash.predicts)
        return first

    def first_repeating(self, found: Recurrence) -> Pattern:
        if found.pattern is not self.latest:
            self._checkpoints.append(found.pattern)
        return self._first(lambda pattern: repeats(pattern, found.cycle))

    def _first(self, holds: Callable[[Pattern], bool]) -> Pattern:
        """Where a property of the latest generation sets in."""
        later = self.latest
        for earlier in reversed(self._checkpoints[:-1]):
            if not holds(earlier):
                return _bisect(earlier, later, holds)
            later = earlier
        return later


def _bisect(before: Pattern, after: Pattern, holds: Callable[[Pattern], bool]) -> Pattern:
    """A generation at which a property holds, just after one at which it does not."""
    while (gap := after.generation - before.generation) > 1:
        # Powers of two are the engine's natural steps.
        middle = before.advance(1 << (gap - 1).bit_length() - 1)
        before, after = (before, middle) if holds(middle) else (middle, after)
    return after
