"""Advancing cells with whichever stepper a policy chooses."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from life_engine.errors import Cancelled
from life_engine.kernels.tiles import MAX_PASS_LENGTH
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.jumps import MAX_LOG2, Jumper
from life_engine.stepping.policy import Chooser, Method, Milestone, Policy, Task
from life_engine.stepping.ranged import advance_ranged
from life_engine.stepping.stream_odds import ADAPTIVE
from life_engine.stepping.streams import StreamJumper
from life_engine.stepping.tiler import Tiler, TilesFull
from life_engine.store.budget import Idle, budget
from life_engine.store.planes import Planes, ids_of
from life_engine.store.store import HeapFull, Root, release_something

# A change of pass length wakes every tile, so steps shorter than this use one that divides them.
_SHORT_STEP = 128
_LONGEST_QUICK_STEP = 1024
# Tiles hand over when a multiple of this is left, which spares HashLife its dear short jumps.
_ROUND_NUMBER = 256
# On a bounded grid, the state is compared with an earlier one this often, to skip whole cycles.
_CYCLE_CHECK_GENERATIONS = 1024


class _CalledOff(Exception):
    """The method has changed during a jump."""


def _pass_length_for(rule: Rule, count: int) -> int:
    # A grid's border needs every generation.
    if rule.grid or rule.states > 2:
        return 1
    if count >= _SHORT_STEP:
        return MAX_PASS_LENGTH
    pass_length = min(count, MAX_PASS_LENGTH)
    while count % pass_length:
        pass_length -= 1
    return pass_length


class Run:
    """One call of `advance`: how far it has come."""

    def __init__(self, planes: Planes, rule: Rule, generation: int, count: int) -> None:
        self.planes, self.rule, self.count, self.remaining = planes, rule, count, count
        self.pass_length = _pass_length_for(rule, count)
        self.max_log2 = MAX_LOG2
        self._made_room = False
        self._end = generation + count

    @property
    def generation(self) -> int:
        return self._end - self.remaining

    @property
    def milestone(self) -> Milestone:
        return Milestone(self.planes, self.remaining or self.count)

    def report(self, further: int = 0) -> None:
        report((self.count - self.remaining + further) / self.count)

    def make_room_for_tiles(self) -> bool:
        """Drop the tiles that threads keep between calls. Says whether this run had not yet."""
        _idle_tiles.release()
        first_time, self._made_room = not self._made_room, True
        return first_time


_idle_tiles, _idle_streams = Idle["Stepper", Tiler](), Idle["Stepper", StreamJumper]()


class Stepper:
    """What one thread keeps between calls, so that playing on from a result starts warm."""

    def __init__(self, policy: Policy = ADAPTIVE) -> None:
        self.policy = policy
        self._jumper = Jumper()
        self._chooser = Chooser(Method.HASHLIFE)
        self._chooser_is_for: object = None

    def advance(self, planes: Planes, rule: Rule, generation: int, count: int) -> Planes:
        if not (count and any(ids := ids_of(planes))):
            return planes
        step_class = min(count, _SHORT_STEP)
        is_new = self._chooser_is_for != (ids, rule, step_class)
        if is_new and (root := self._step_if_quick(planes, rule, count)):
            return (root,)
        run = Run(planes, rule, generation, count)
        if rule.grid:
            self._advance_on_grid(run)
            return run.planes
        if is_new:
            self._chooser = self.policy.choose(Task(rule, count, run.pass_length))
        while run.remaining and any(ids):
            _METHODS[self._chooser.method](self, run, self._chooser)
            ids = ids_of(run.planes)
        self._chooser_is_for = (ids, rule, step_class)
        return run.planes

    def _step_if_quick(self, planes: Planes, rule: Rule, count: int) -> Root | None:
        nodes = self.policy.quick_nodes
        if (
            not nodes
            or count > _LONGEST_QUICK_STEP
            or rule.grid
            or len(planes) + rule.background_period > 2
        ):
            return None
        self._jumper.prepare(rule)
        return self._jumper.jump_if_quick(planes[0], count, nodes)

    def jump(self, run: Run, chooser: Chooser) -> None:
        """One HashLife jump, unless it is called off or runs out of memory."""
        # Short jumps go first, while a growing pattern is still small.
        log2 = min(chooser.jump_log2, run.max_log2)
        count = run.remaining & (2 << log2) - 1 or 1 << log2
        clock, method = self.policy.clock, chooser.method
        by_powers = method is Method.STREAMS or run.rule.background_period > 1
        if by_powers or count.bit_length() > 60 or log2 == run.max_log2:
            count = min(count & -count, 1 << log2)
        jumper: Jumper | StreamJumper = self._jumper
        if method is Method.STREAMS:
            jumper = _idle_streams.pop(self, None) or StreamJumper()
        jumper.prepare(run.rule)
        start = clock()

        def watch(fraction: float) -> None:
            chooser.still_jumping(run.milestone, count, clock() - start)
            if chooser.method is not method:
                raise _CalledOff
            run.report(int(fraction * 2**30) * count >> 30)

        parity = run.generation % run.rule.background_period
        try:
            run.planes = jumper.jump(run.planes, parity, count, watch)
        except _CalledOff:
            pass
        except HeapFull:
            run.max_log2 = (count.bit_length() - 1) // 2
            if count == 1:
                release_something()
        else:
            run.max_log2 = min(run.max_log2 + 1, MAX_LOG2)
            run.remaining -= count
            chooser.jumped(run.milestone, count, clock() - start)
            if isinstance(jumper, StreamJumper) and chooser.method is Method.STREAMS:
                _idle_streams[self] = jumper
            run.report()

    @contextmanager
    def _on_tiles(self, run: Run) -> Iterator[Tiler]:
        """Inside the block, tiles hold the run's cells in place of its planes."""
        tiler = _idle_tiles.pop(self, None)
        if not tiler or tiler.rule != run.rule:
            tiler = Tiler(run.rule)
        tiler.load(run.planes, run.generation, run.remaining % run.pass_length or run.pass_length)
        _idle_tiles[self] = tiler
        try:
            yield tiler
        except TilesFull:
            _idle_tiles.pop(self, None)
            run.planes = tiler.publish()
            raise
        run.planes = tiler.publish()

    def tile(self, run: Run, chooser: Chooser) -> None:
        """Run on tiles to the end, or until the chooser would think again."""
        # The first two passes wake every tile, so they say little about the pace.
        warm, goal, clock = run.remaining - 3 * run.pass_length, 0, self.policy.clock
        try:
            with self._on_tiles(run) as tiler:
                start = clock()
                while run.remaining > goal:
                    done = tiler.step(run.remaining - goal, run.pass_length)
                    run.remaining -= done
                    if done and run.remaining > goal:  # A slice that is cut short misleads.
                        chooser.tiled(run.remaining, done, (now := clock()) - start)
                        start = now
                        if not goal and run.remaining < warm and chooser.tiles_should_pause:
                            unit = _ROUND_NUMBER // MAX_PASS_LENGTH * run.pass_length
                            goal = (run.remaining - 1) // unit * unit
                    run.report()
        except TilesFull:
            if not run.make_room_for_tiles():
                chooser.tiles_do_not_fit()
            return
        if not run.remaining:
            # Every call ends by publishing, so that counts in the pace of the next.
            chooser.tiled(0, done, clock() - start)
        chooser.tiles_paused(run.milestone)

    def tile_for(self, run: Run, generations: int) -> None:
        goal = run.remaining - generations
        with self._on_tiles(run) as tiler:
            while run.remaining > goal:
                run.remaining -= tiler.step(run.remaining - goal, run.pass_length)
                run.report()

    def _advance_on_grid(self, run: Run) -> None:
        """Tiles only, with Brent's search for a cycle."""
        landmark, since_landmark, patience = run.planes, 0, _CYCLE_CHECK_GENERATIONS
        while run.remaining:
            try:
                self.tile_for(run, min(run.remaining, _CYCLE_CHECK_GENERATIONS))
            except TilesFull:
                if not run.make_room_for_tiles():
                    raise budget.exceeded("stepping this grid") from None
                landmark, since_landmark = run.planes, 0
                continue
            since_landmark += _CYCLE_CHECK_GENERATIONS
            if ids_of(run.planes) == ids_of(landmark):
                run.remaining %= since_landmark
            elif since_landmark >= patience:
                landmark, since_landmark, patience = run.planes, 0, 2 * patience


_METHODS = {Method.HASHLIFE: Stepper.jump, Method.TILES: Stepper.tile, Method.STREAMS: Stepper.jump}


class _PerThread(threading.local):
    idle: Stepper | None = None


_per_thread, _policy = _PerThread(), ADAPTIVE


def use_policy(policy: Policy) -> None:
    """Have every thread's `advance` follow this policy."""
    global _policy
    _policy = policy


def advance(planes: Planes, rule: Rule, generation: int, count: int) -> Planes:
    if rule.ranged:
        return advance_ranged(planes, rule, generation, count)
    # A stepper is kept only if it stopped at a place of its own choosing, which Ctrl+C does not.
    stepper, _per_thread.idle = _per_thread.idle, None
    if not stepper or stepper.policy is not _policy:
        stepper = Stepper(_policy)
    try:
        planes = stepper.advance(planes, rule, generation, count)
    except Cancelled:
        _per_thread.idle = stepper
        raise
    _per_thread.idle = stepper
    return planes
