"""HashLife or tiles: whichever is ahead, from their measured progress.

Tiles are predictable: their cost a generation changes slowly. HashLife is somewhat slower while it
learns, and may then be faster without limit. So HashLife runs on credit, in seconds. A jump pays
its own time and earns what tiles would have taken, and tiles take over when the credit is gone.
While they run, a share of their time is put by, and HashLife is tried again when that reaches the
price of a trial, which doubles with each failure.
"""

from enum import Enum, auto

from life_engine.stepping.policy import Chooser, Method, Milestone, Task
from life_engine.stepping.program import walks_diagram
from life_engine.stepping.tile_cost import TileCost
from life_engine.store.planes import ids_of

# Seconds for each distinct leaf: the first price at a pass length of 1, and the largest head start.
_PRICE, _HEAD_START = 24e-6, 30e-6
_LEAST_PRICE, _LEAST_HEAD_START = 300e-6, 1e-3
_HEAD_START_SHARE = 0.2
# It gets this share of the tiles' set-up too, but not in single steps, where it fills memory.
_SETUP_SHARE = 0.5
# With small leaves, HashLife has so many times as much to learn before it pays.
_SMALL_LEAVES_FACTOR = 32
# HashLife may save this share of its time, up to so many seconds, to outlast a collection.
_RESERVE_SHARE, _LARGEST_RESERVE = 0.25, 1.0
# Even a soup this small loses less on HashLife than a change of stepper costs.
_FEW_LEAVES = 128
# What tiles put by: a share of their time, or if it is more, of the time they have yet to take.
_LEAST_SHARE, _SHARE_OF_THE_REST = 0.05, 0.012
# Tiles that walk a diagram seldom stay ahead, so they put by more.
_WALKING_SHARE = 0.2
# HashLife must be ahead by a margin, since it takes far more memory: most of all in single steps.
_HANDICAP, _SINGLE_STEP_HANDICAP = 0.8, 0.5
# Neither a wrong guess for tiles nor HashLife's slow start explains a lead of so many times.
_CLEAR_LEAD = 4
_SETUPS_BEFORE_A_LOOK = 10
_FIRST_JUMP_PASSES = 64
# Fresh tiles step every cell, which under many states can cost a hundred times their later pace.
_SLICES_TO_MEASURE = 3


class State(Enum):
    ON_CREDIT = auto()  # HashLife runs while its credit lasts
    LOOKING = auto()  # tiles run just long enough to be measured
    SAVING_UP = auto()  # tiles run until they have put by the price of a trial
    NO_ROOM_FOR_TILES = auto()  # HashLife runs, however slow


class Odds(Chooser):
    """The account for one line of descent."""

    def __init__(self, task: Task) -> None:
        # With many states, tiles are cheap to start and HashLife is not.
        self._enter(State.ON_CREDIT if task.rule.states == 2 else State.SAVING_UP)
        self._tiles, self._task = TileCost(task), task
        self._credit = self._head_start = self._price = 0.0
        self._jump_time = self._earned = self._next_guess = self._next_look = 0.0
        self._won = 0  # generations in the jumps that beat tiles, since tiles last ran
        self._first_jump = _FIRST_JUMP_PASSES * task.pass_length
        self._jump_to_beat = (0, 0.0)  # generations and seconds, while LOOKING

    def _enter(self, state: State) -> None:
        on_tiles = state in (State.LOOKING, State.SAVING_UP)
        self.state, self.method = state, Method.TILES if on_tiles else Method.HASHLIFE
        self._slices_on_tiles = 0

    @property
    def jump_log2(self) -> int:
        """Jumps double while they win, so the pattern cannot outgrow the guess by much."""
        return max(self._won.bit_length(), self._first_jump.bit_length() - 1)

    @property
    def tiles_should_pause(self) -> bool:
        if self._task.rule.states > 2 and self._slices_on_tiles < _SLICES_TO_MEASURE:
            return False
        return self._credit >= max(self._price, _LEAST_PRICE * (self.state is State.SAVING_UP))

    def still_jumping(self, start: Milestone, generations: int, seconds: float) -> None:
        """Its progress is no guide, since HashLife does the dearest part first."""
        self._give_way_if_behind(start, _CLEAR_LEAD * generations, seconds)

    def jumped(self, end: Milestone, generations: int, seconds: float) -> None:
        self._jump_time += seconds
        is_settled = self.state is State.NO_ROOM_FOR_TILES or not any(ids_of(end.planes))
        if self._jump_time < _LEAST_PRICE or is_settled:
            self._won += generations
            return
        self._give_way_if_behind(end, generations, seconds)
        if self.state is not State.ON_CREDIT:
            return
        if seconds > self._worth(generations) and self._jump_time > self._next_guess:
            self._guess(end)  # It may only seem to lose, as the pattern has grown.
        saved = self._worth(generations) - seconds
        self._earned += saved + seconds
        self._won += generations * (saved > 0)
        reserve = min(_RESERVE_SHARE * self._jump_time, _LARGEST_RESERVE)
        most = max(self._credit, self._price, seconds, reserve)
        self._credit = max(min(self._credit + saved, most), 0)
        if self._is_worth_a_look(generations, seconds):
            self._guess(end)
            if self._is_worth_a_look(generations, seconds):
                self._jump_to_beat = (generations, seconds)
                self._next_look = _CLEAR_LEAD * self._jump_time
                self._enter(State.LOOKING)

    def tiled(self, remaining: int, generations: int, seconds: float) -> None:
        self._won, self._slices_on_tiles = 0, self._slices_on_tiles + 1
        self._tiles.measure(generations, seconds)
        # Far from the goal, even a long trial is cheap beside what tiles alone would take.
        rest = self._worth(remaining) / (self._tiles.seconds_measured + _LEAST_PRICE)
        least = _WALKING_SHARE if walks_diagram(self._task.rule) else _LEAST_SHARE
        self._credit += seconds * min(max(_SHARE_OF_THE_REST * rest, least), 1)

    def tiles_paused(self, milestone: Milestone) -> None:
        """Go back to HashLife, if the price is still met now that the pattern's size is known."""
        if not self.tiles_should_pause:
            return
        generations, seconds = self._jump_to_beat
        if self.state is State.LOOKING and self._tiles.seconds_for(generations) < seconds:
            # The credit was earned against a wrong guess.
            self._credit = min(self._credit, _HEAD_START_SHARE * self._worth(milestone.remaining))
        is_first = not self._tiles.survey.leaves
        if any(ids_of(milestone.planes)):
            self._tiles.calibrate(milestone.planes)
            self._raise_price()
        if self._task.rule.states > 2:
            if is_first and (walks_diagram(self._task.rule) or not self._tiles.survey.is_soup):
                self._give_head_start(milestone, _SMALL_LEAVES_FACTOR * _HEAD_START)
            # Each jump ends by unpacking the whole pattern, which only a long one can pay for.
            self._first_jump = self._tiles.generations_in(self._credit)
        self._enter(State.ON_CREDIT if self._credit >= self._price else State.SAVING_UP)

    def tiles_do_not_fit(self) -> None:
        self._enter(State.NO_ROOM_FOR_TILES)

    def _worth(self, generations: int) -> float:
        """What a jump of so many generations earns."""
        handicap = _HANDICAP if self._task.generations > 1 else _SINGLE_STEP_HANDICAP
        return handicap * self._tiles.seconds_for(generations)

    def _give_way_if_behind(self, milestone: Milestone, generations: int, seconds: float) -> None:
        def is_behind() -> bool:
            allowed = self._credit + self._worth(generations)
            return self.state is State.ON_CREDIT and seconds > allowed

        if not is_behind():
            return
        if self._tiles.survey.ids != ids_of(milestone.planes):
            self._guess(milestone)
        if self.state is State.SAVING_UP or (is_behind() and self._tiles.survey.fits_tiles):
            if self._tiles.seconds_measured:
                self._price = max(2 * self._price, seconds)
            self._credit = 0.0
            self._enter(State.SAVING_UP)

    def _is_worth_a_look(self, generations: int, seconds: float) -> bool:
        """Whether to measure tiles, because the guess leaves doubt and a trial is cheap by now."""
        survey = self._tiles.survey
        setup = survey.setup_seconds + _LEAST_HEAD_START
        if self._jump_time < _SETUPS_BEFORE_A_LOOK * setup or not survey.fits_tiles:
            return False
        if self._task.rule.states > 2:
            # A few cells may do all the work, as an ant does, so the leaves say little.
            return self._jump_time > self._next_look
        return (
            not self._tiles.seconds_measured
            and self._worth(generations) < _CLEAR_LEAD * seconds
            and self._earned < _CLEAR_LEAD * self._jump_time
        )

    def _guess(self, milestone: Milestone) -> None:
        """Bring the guess for tiles up to date, and with it the price and the head start."""
        is_first = not self._tiles.survey.leaves
        self._tiles.guess(milestone.planes)
        self._next_guess, survey = 1.5 * self._jump_time, self._tiles.survey
        self._raise_price()
        if not survey.fits_tiles:
            self._credit += self._jump_time + 5 * survey.setup_seconds
        elif is_first and survey.is_soup and survey.leaves > _FEW_LEAVES:
            self._enter(State.SAVING_UP)
        elif not self._tiles.seconds_measured:
            self._give_head_start(milestone, _HEAD_START)

    def _give_head_start(self, milestone: Milestone, seconds_a_leaf: float) -> None:
        survey = self._tiles.survey
        most = seconds_a_leaf * max(survey.distinct, _FEW_LEAVES)
        start = min(_HEAD_START_SHARE * self._worth(milestone.remaining), most)
        setup = survey.setup_seconds * (_SETUP_SHARE if self._task.generations > 1 else 0)
        start = max(start + _LEAST_HEAD_START + setup, self._head_start)
        self._credit, self._head_start = self._credit + start - self._head_start, start

    def _raise_price(self) -> None:
        # A short pass length means short steps or a dear rule, where HashLife has less to gain.
        leaf_price = _PRICE / self._task.pass_length
        self._price = max(self._price, leaf_price * self._tiles.survey.distinct, _LEAST_PRICE)
