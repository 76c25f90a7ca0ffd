"""Advancing a root with whichever stepper is ahead. The result never depends on the choice."""

import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from life_engine.errors import Cancelled
from life_engine.kernels.evolve import TABLE
from life_engine.kernels.tiles import MAX_STRIDE
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.jumps import MAX_LOG2, Jumper
from life_engine.stepping.odds import Odds
from life_engine.stepping.program import program_for
from life_engine.stepping.tile_field import TileField, TilesFull
from life_engine.store.budget import Rank, budget
from life_engine.store.planes import Planes
from life_engine.store.store import HeapFull, Root, release_something

# A change of stride wakes every tile, so steps shorter than this use one that divides them.
_SHORT_STEP = 128
# Tiles hand over when a multiple of this is left, which spares HashLife its dear short jumps.
_ROUND_NUMBER = 256
# On a bounded grid, the state is compared with an earlier one this often, to skip whole cycles.
_CYCLE_CHECK_GENERATIONS = 1024

# Waiting for the processor or the lock says nothing about a stepper. Windows counts a thread's time
# too coarsely to use.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class _CalledOff(Exception):
    """A jump has fallen far behind the tiles."""


def _stride_for(rule: Rule, count: int) -> int:
    # A table costs too much to spend on a margin, and a grid's border needs every generation.
    if rule.grid or program_for(rule.phases)[0] == TABLE:
        return 1
    if count >= _SHORT_STEP:
        return MAX_STRIDE
    stride = min(count, MAX_STRIDE)
    while count % stride:
        stride -= 1
    return stride


class Run:
    """One call of `advance`: how far it has come."""

    def __init__(self, root: Root, rule: Rule, generation: int, count: int) -> None:
        self.root, self.rule, self.count, self.remaining = root, rule, count, count
        self.stride = _stride_for(rule, count)
        self.max_log2 = MAX_LOG2
        self._made_room = False
        self._end = generation + count

    @property
    def generation(self) -> int:
        return self._end - self.remaining

    def report(self, further: int = 0) -> None:
        report((self.count - self.remaining + further) / self.count)

    def make_room_for_tiles(self) -> bool:
        """Drop the tiles that threads keep between calls. Says whether this run had not yet."""
        _idle_tiles.release()
        first_time, self._made_room = not self._made_room, True
        return first_time


class _IdleTiles(weakref.WeakKeyDictionary["Stepper", TileField]):
    """Each stepper's tiles between its calls. They are the first to go when memory is short."""

    def release(self) -> bool:
        had_tiles = bool(self)
        self.clear()
        return had_tiles


_idle_tiles = _IdleTiles()
budget.add_holder(_idle_tiles.release, Rank.CACHE)


class Stepper:
    """What one thread keeps between calls, so that playing on from a result starts warm."""

    def __init__(self) -> None:
        self._jumper = Jumper()
        self._odds = Odds(1, 1)
        self._odds_are_for: tuple[int, Rule, int] | None = None

    def advance(self, root: Root, rule: Rule, generation: int, count: int) -> Root:
        if not (root.id and count):
            return root
        run = Run(root, rule, generation, count)
        if rule.grid:
            self._advance_on_grid(run)
            return run.root
        step_class = min(count, _SHORT_STEP)
        if self._odds_are_for != (root.id, rule, step_class):
            self._odds = Odds(count, run.stride)
        odds = self._odds
        while run.remaining and run.root.id:
            if odds.jumping:
                self.jump(run, odds)
                continue
            try:
                self.tile(run, odds)
            except TilesFull:
                if not run.make_room_for_tiles():
                    odds.rule_out_tiles()
        self._odds_are_for = (run.root.id, rule, step_class)
        return run.root

    def jump(self, run: Run, odds: Odds) -> None:
        """One HashLife jump, unless it proves hopeless or runs out of memory."""
        # Short jumps go first, while a growing pattern is still small.
        log2 = min(odds.jump_log2, run.max_log2)
        count = run.remaining & (2 << log2) - 1 or 1 << log2
        if count.bit_length() > 60 or log2 == run.max_log2 or len(run.rule.phases) > 1:
            count = min(count & -count, 1 << log2)
        start = _clock()

        def watch(fraction: float) -> None:
            if odds.is_hopeless(run.root, run.remaining, count, _clock() - start):
                raise _CalledOff
            run.report(int(fraction * 2**30) * count >> 30)

        parity = run.generation % len(run.rule.phases)
        try:
            run.root = self._jumper.jump(run.root, run.rule.phases, parity, count, watch)
        except _CalledOff:
            odds.called_off(_clock() - start)
        except HeapFull:
            run.max_log2 = (count.bit_length() - 1) // 2
            if count == 1:
                release_something()
        else:
            run.max_log2 = min(run.max_log2 + 1, MAX_LOG2)
            run.remaining -= count
            odds.jumped(run.root, run.remaining or run.count, count, _clock() - start)
            run.report()

    @contextmanager
    def _on_tiles(self, run: Run) -> Iterator[TileField]:
        """Inside the block, tiles hold the run's cells in place of its root."""
        tiles = _idle_tiles.pop(self, None)
        if not tiles or tiles.rule != run.rule:
            tiles = TileField(run.rule)
        tiles.load(run.root, run.generation, run.remaining % run.stride or run.stride)
        _idle_tiles[self] = tiles
        try:
            yield tiles
        except TilesFull:
            _idle_tiles.pop(self, None)
            run.root = tiles.publish()
            raise
        run.root = tiles.publish()

    def tile(self, run: Run, odds: Odds) -> None:
        """Run on tiles to the end, or until a jump is due."""
        # The first two passes wake every tile, so they say little about the pace.
        warm, goal = run.remaining - 3 * run.stride, 0
        with self._on_tiles(run) as tiles:
            start = _clock()
            while run.remaining > goal:
                done = tiles.step(run.remaining - goal, run.stride)
                run.remaining -= done
                if done and run.remaining:
                    odds.tiled(run.remaining, done, (now := _clock()) - start)
                    start = now
                    if not goal and run.remaining < warm and odds.jump_is_due:
                        goal = (run.remaining - 1) // _ROUND_NUMBER * _ROUND_NUMBER
                run.report()
        if not run.remaining:
            # Every call ends by publishing, so that counts in the pace of the next.
            odds.tiled(0, done, _clock() - start)
        if odds.jump_is_due:
            odds.try_jumping(run.root, run.remaining or run.count)

    def tile_for(self, run: Run, generations: int) -> None:
        goal = run.remaining - generations
        with self._on_tiles(run) as tiles:
            while run.remaining > goal:
                run.remaining -= tiles.step(run.remaining - goal, run.stride)
                run.report()

    def _advance_on_grid(self, run: Run) -> None:
        """Tiles only, with Brent's search for a cycle."""
        landmark, since_landmark, patience = run.root, 0, _CYCLE_CHECK_GENERATIONS
        while run.remaining:
            try:
                self.tile_for(run, min(run.remaining, _CYCLE_CHECK_GENERATIONS))
            except TilesFull:
                if not run.make_room_for_tiles():
                    raise budget.exceeded("stepping this grid") from None
                landmark, since_landmark = run.root, 0
                continue
            since_landmark += _CYCLE_CHECK_GENERATIONS
            if run.root.id == landmark.id:
                run.remaining %= since_landmark
            elif since_landmark >= patience:
                landmark, since_landmark, patience = run.root, 0, 2 * patience


class _PerThread(threading.local):
    idle: Stepper | None = None


_per_thread = _PerThread()


def advance(planes: Planes, rule: Rule, generation: int, count: int) -> Planes:
    [root] = planes
    # A stepper is kept only if it stopped at a place of its own choosing, which Ctrl+C does not.
    stepper, _per_thread.idle = _per_thread.idle or Stepper(), None
    try:
        root = stepper.advance(root, rule, generation, count)
    except Cancelled:
        _per_thread.idle = stepper
        raise
    _per_thread.idle = stepper
    return (root,)
