"""Which stepper is ahead, from their measured progress.

Tiles are predictable: their cost a generation changes slowly. HashLife is somewhat slower while it
learns, and may then be faster without limit. So HashLife runs on credit, in seconds. A jump pays
its own time and earns what tiles would have taken, and tiles take over when the credit is gone.
While they run, a share of their time is put by, and HashLife is tried again when that reaches a
stake, which doubles with each failure.
"""

from life_engine.stepping.tile_cost import TileCost
from life_engine.store.store import Root

# Seconds for each distinct leaf: the first stake at a stride of 1, and the most given on trust.
_STAKE, _TRUST = 24e-6, 30e-6
_LEAST_STAKE, _LEAST_TRUST = 300e-6, 1e-3
_TRUSTED_SHARE = 0.2
# HashLife may save this share of its time, up to so many seconds, to outlast a collection.
_RESERVE_SHARE, _LARGEST_RESERVE = 0.25, 1.0
# Even a soup this small loses less on HashLife than a change of stepper costs.
_FEW_LEAVES = 128
# What tiles put by: a share of their time, or if it is more, of the time they have yet to take.
_LEAST_SHARE, _SHARE_OF_THE_REST = 0.05, 0.012
# HashLife must be ahead by a margin, since it takes far more memory.
_HANDICAP = 0.8
# Neither a wrong guess for tiles nor HashLife's slow start explains a lead of so many times.
_CLEAR_LEAD = 4
_SETUPS_BEFORE_A_LOOK = 10
_FIRST_JUMP_PASSES = 64


class Odds:
    """The account for one line of descent, stepped `count` generations a call at this stride."""

    def __init__(self, count: int, stride: int) -> None:
        self.jumping = True
        self._tiles, self._tiles_ruled_out = TileCost(count, stride), False
        self._credit = self._trust = self._stake = 0.0
        # A short stride means short steps or a dear rule, where HashLife has less to gain.
        self._leaf_stake = _STAKE / stride
        self._jump_time = self._earned = self._next_guess = 0.0
        self._first_log2 = (_FIRST_JUMP_PASSES * stride).bit_length() - 1
        self._won = 0  # generations in the jumps that beat tiles, since tiles last ran
        self._jump_to_beat = (0, 0.0)  # generations and seconds, during a look at tiles

    @property
    def jump_log2(self) -> int:
        """Jumps double while they win, so the pattern cannot outgrow the guess by much."""
        return max(self._won.bit_length(), self._first_log2)

    @property
    def jump_is_due(self) -> bool:
        return self._credit >= self._stake

    def is_hopeless(self, root: Root, remaining: int, generations: int, seconds: float) -> bool:
        """Whether to call off a jump of so many generations from `root`, unfinished after so long.

        Its progress is no guide, since HashLife does the dearest part first.
        """
        return self._is_behind(root, remaining, _CLEAR_LEAD * generations, seconds)

    def jumped(self, root: Root, remaining: int, generations: int, seconds: float) -> None:
        """Note a finished jump, which led to `root`."""
        self._jump_time += seconds
        if self._jump_time < _LEAST_STAKE or self._tiles_ruled_out or not root.id:
            self._won += generations
            return
        if self._is_behind(root, remaining, generations, seconds):
            self.called_off(seconds)
            return
        if seconds > self._worth(generations) and self._jump_time > self._next_guess:
            self._guess(root, remaining)  # It may only seem to lose, as the pattern has grown.
        saved = self._worth(generations) - seconds
        self._earned += saved + seconds
        self._won += generations * (saved > 0)
        reserve = min(_RESERVE_SHARE * self._jump_time, _LARGEST_RESERVE)
        most = max(self._credit, self._stake, seconds, reserve)
        self._credit = max(min(self._credit + saved, most), 0)
        if self._is_worth_a_look(generations, seconds):
            self._guess(root, remaining)
            if self._is_worth_a_look(generations, seconds):
                self.jumping, self._jump_to_beat = False, (generations, seconds)

    def called_off(self, seconds: float) -> None:
        if self._tiles.seconds_measured:
            self._stake = max(2 * self._stake, seconds)
        self.jumping, self._credit = False, 0.0

    def tiled(self, remaining: int, generations: int, seconds: float) -> None:
        """Note a stretch on tiles."""
        self._won = 0
        self._tiles.measure(generations, seconds)
        # Far from the goal, even a long trial is cheap beside what tiles alone would take.
        rest = self._worth(remaining) / (self._tiles.seconds_measured + _LEAST_STAKE)
        self._credit += seconds * min(max(_SHARE_OF_THE_REST * rest, _LEAST_SHARE), 1)

    def try_jumping(self, root: Root, remaining: int) -> None:
        """Go back to HashLife from `root`, if the stake is still met now that its size is known."""
        (generations, seconds), self._jump_to_beat = self._jump_to_beat, (0, 0.0)
        if self._tiles.seconds_for(generations) < seconds:
            # The credit was earned against a wrong guess.
            self._credit = min(self._credit, _TRUSTED_SHARE * self._worth(remaining))
        if root.id:
            self._tiles.calibrate(root)
            self._raise_stake()
        self.jumping = self.jump_is_due

    def rule_out_tiles(self) -> None:
        self.jumping = self._tiles_ruled_out = True

    def _worth(self, generations: int) -> float:
        """What a jump of so many generations earns."""
        return _HANDICAP * self._tiles.seconds_for(generations)

    def _is_behind(self, root: Root, remaining: int, generations: int, seconds: float) -> bool:
        if self._tiles_ruled_out or seconds <= self._credit + self._worth(generations):
            return False
        if self._tiles.survey.root == root.id:
            return self._tiles.survey.fits_tiles
        self._guess(root, remaining)
        return not self.jumping or self._is_behind(root, remaining, generations, seconds)

    def _is_worth_a_look(self, generations: int, seconds: float) -> bool:
        """Whether to measure tiles, because the guess leaves doubt and a trial is cheap by now."""
        survey = self._tiles.survey
        return (
            not self._tiles.seconds_measured
            and self._jump_time > _SETUPS_BEFORE_A_LOOK * (survey.setup_seconds + _LEAST_TRUST)
            and self._worth(generations) < _CLEAR_LEAD * seconds
            and self._earned < _CLEAR_LEAD * self._jump_time
            and survey.fits_tiles
        )

    def _guess(self, root: Root, remaining: int) -> None:
        """Bring the guess for tiles up to date, and with it the stake and HashLife's trust."""
        is_first = not self._tiles.survey.leaves
        self._tiles.guess(root)
        self._next_guess, survey = 1.5 * self._jump_time, self._tiles.survey
        self._raise_stake()
        if not survey.fits_tiles:
            self._credit += self._jump_time + 5 * survey.setup_seconds
        elif is_first and survey.is_soup and survey.leaves > _FEW_LEAVES:
            self.jumping = False
        elif not self._tiles.seconds_measured:
            most = _TRUST * max(survey.distinct, _FEW_LEAVES)
            trust = min(_TRUSTED_SHARE * self._worth(remaining), most)
            trust = max(trust + _LEAST_TRUST + survey.setup_seconds / 2, self._trust)
            self._credit, self._trust = self._credit + trust - self._trust, trust

    def _raise_stake(self) -> None:
        self._stake = max(self._stake, self._leaf_stake * self._tiles.survey.distinct, _LEAST_STAKE)
