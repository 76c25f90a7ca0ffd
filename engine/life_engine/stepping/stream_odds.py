"""When to step opposed streams apart: by measure, against the better of the other two steppers.

Two layers cost several times as much as one where they gain nothing, so they get a trial only on a
sparse pattern whose pace has stopped improving and has far to go. They then run on credit, as
HashLife does against tiles.
"""

from life_engine.stepping.odds import Odds
from life_engine.stepping.policy import Chooser, Method, Milestone, Policy, Task
from life_engine.stepping.streams import can_start_streams, has_streams
from life_engine.stepping.tile_cost import FARTHEST, Survey
from life_engine.stepping.tiler import most_leaves

# In seconds: the work before a first trial, and what must be left at the present pace.
_FIRST_TRIAL, _LONG_RUN = 0.25, 4.0
_TRIAL_SHARE = 0.05  # of what is left
# After a trial, the next waits until the work has taken so many times as long.
_SPACING = 4
# Even while streams win, the others' pace is measured afresh now and then.
_LEAST_STAY = 30.0
# A pace is steady if it is at least this share of the one before.
_STEADY = 0.6
_MOST_CELLS_A_LEAF, _FEWEST_LEAVES = 14, 200
_FIRST_JUMPS = 8  # the trial's credit would buy so many of the first jump


class StreamOdds(Chooser):
    """Passes everything on to the odds between HashLife and tiles, unless streams are running."""

    def __init__(self, task: Task) -> None:
        self._others, self._rule = Odds(task), task.rule
        self.method = self._others.method
        self._seconds = self._credit = self._pace = self._steady_pace = 0.0
        self._next_change = _FIRST_TRIAL
        self._won = 0

    @property
    def jump_log2(self) -> int:
        return self._won.bit_length() if self.method is Method.STREAMS else self._others.jump_log2

    @property
    def tiles_should_pause(self) -> bool:
        return self._others.tiles_should_pause or self._seconds > self._next_change

    def still_jumping(self, start: Milestone, generations: int, seconds: float) -> None:
        if self.method is not Method.STREAMS:
            self._others.still_jumping(start, generations, seconds)
            self.method = self._others.method
        elif seconds > self._credit + self._time_for(generations):
            self._seconds += seconds
            self._leave_streams()

    def jumped(self, end: Milestone, generations: int, seconds: float) -> None:
        if self.method is not Method.STREAMS:
            self._others.jumped(end, generations, seconds)
            self._note_pace(generations, seconds)
            self._consider_streams(end)
            return
        self._seconds += seconds
        saved = self._time_for(generations) - seconds
        self._credit = min(self._credit + saved, self._seconds)
        self._won += generations * (saved > 0)
        if self._credit < 0 or self._seconds > self._next_change:
            self._leave_streams()

    def tiled(self, remaining: int, generations: int, seconds: float) -> None:
        self._others.tiled(remaining, generations, seconds)
        self._note_pace(generations, seconds)

    def tiles_paused(self, milestone: Milestone) -> None:
        self._others.tiles_paused(milestone)
        self._consider_streams(milestone)

    def tiles_do_not_fit(self) -> None:
        self._others.tiles_do_not_fit()
        self.method = self._others.method

    def _time_for(self, generations: int) -> float:
        return min(generations, FARTHEST) * self._steady_pace

    def _note_pace(self, generations: int, seconds: float) -> None:
        earlier, self._pace = self._pace, seconds / min(generations, FARTHEST)
        self._steady_pace = self._pace if self._pace > _STEADY * earlier > 0 else 0.0
        self._seconds += seconds

    def _consider_streams(self, milestone: Milestone) -> None:
        self.method = self._others.method
        if self._seconds < self._next_change:
            return
        rest = self._time_for(milestone.remaining)
        self._next_change = 1.25 * self._seconds
        if rest < _LONG_RUN or not (has_streams(self._rule) and milestone.planes[0].id):
            return
        survey = Survey.of(milestone.planes, most_leaves(1))
        if survey.leaves < _FEWEST_LEAVES or survey.cells_a_leaf > _MOST_CELLS_A_LEAF:
            self._next_change = _SPACING * self._seconds
        elif can_start_streams():
            self.method, self._credit = Method.STREAMS, min(_TRIAL_SHARE * rest, self._seconds)
            self._won = int(self._credit / self._steady_pace / _FIRST_JUMPS)
            self._next_change = _SPACING * self._seconds + _LEAST_STAY

    def _leave_streams(self) -> None:
        was_ahead = self._seconds > self._next_change and self._credit > 0
        self.method, self._pace = self._others.method, 0.0
        self._next_change = self._seconds + _FIRST_TRIAL if was_ahead else _SPACING * self._seconds


ADAPTIVE = Policy(StreamOdds, quick_nodes=300)
