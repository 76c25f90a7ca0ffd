"""The budget and collection. Each scenario runs in its own process, with its own small heap."""

import _thread
import gc
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import life_engine as life
from life_engine.stepping import jumps
from life_engine.stepping.policy import Chooser, Method, Policy, always
from life_engine.stepping.stepper import use_policy
from life_engine.store.store import store
from reference import cells_of, drawn, step, step_table
from small_budget import count_collections, in_16_megabytes, only_hashlife, step_array

GLIDER = drawn(".O. ..O OOO")


def hashlife_through_collections():
    only_hashlife()
    collections = count_collections()
    soup = life.random_fill((0, 0, 1800, 1800), 0.4, seed=1)
    assert soup.advance(390) == step_array(soup.to_array(), 390)
    assert len(collections) >= 2


def threads_draw_and_edit_through_collections():
    collections, stop, faults = count_collections(), threading.Event(), []
    held = life.random_fill((0, 0, 300, 300), 0.4, seed=2)
    picture, cells = held.shade(0, 0, 200, 200, 1), held.to_array()

    def draw(_):
        return np.array_equal(held.shade(0, 0, 200, 200, 1), picture)

    def edit(n):
        part = held.crop((0, 0, 99, 99)).shift(n, 3).rotate(90)
        return np.array_equal(part.to_array((-101, n, 99, 99)), np.rot90(cells[:99, :99], -1))

    def play(n):
        small = life.random_fill((n, 0, 12, 12), 0.5, seed=n)
        return cells_of(small.advance(20)) == step(cells_of(small), 20)

    def repeat(check):
        for n in range(10**9):
            try:
                assert check(n), check.__name__
            except Exception as error:
                faults.append(error)
            if stop.is_set():
                return

    threads = [threading.Thread(target=repeat, args=[check]) for check in (draw, edit, play)]
    soup = life.random_fill((0, 0, 900, 900), 0.4, seed=3)
    expected = soup.advance(3000)
    only_hashlife()
    for thread in threads:
        thread.start()
    results = []
    while len(collections) < 6:
        shift = len(results)
        results.append(soup.shift(shift, 0).advance(3000).shift(-shift, 0))
    stop.set()
    for thread in threads:
        thread.join()
    assert ({*results}, faults) == ({expected}, [])


def an_edit_does_not_wait_for_an_abandoned_collection():
    only_hashlife()

    def cancel_in_a_collection(_):
        if store._upkeep and collections:
            raise life.Cancelled

    collections, soup = count_collections(), life.random_fill((0, 0, 900, 900), 0.4, seed=4)
    dropped = cells_of(soup.crop((0, 0, 70, 70)).shift(5, 5))
    with pytest.raises(life.Cancelled), life.watching(cancel_in_a_collection):
        soup.advance(10**6)
    revived = life.from_cells(dropped)
    assert store._upkeep
    soup.advance(300)
    assert cells_of(revived) == dropped
    assert revived == life.from_cells(dropped)
    assert cells_of(revived.advance(9)) == step(dropped, 9)


def holders_are_asked_before_work_fails():
    class Hoard:
        def __init__(self):
            self.patterns, self.releases = [], 0

        def release(self):
            self.releases += 1
            return bool(self.patterns and self.patterns.pop(0))

    hoard, glider = Hoard(), life.from_cells(GLIDER)
    life.on_memory_pressure(hoard.release)
    for seed in range(8):
        hoard.patterns.append(life.random_fill((0, 0, 4000, 4000), 0.5, seed))
    assert hoard.releases >= 4
    kept, hoard.patterns = hoard.patterns, []
    populations = [pattern.to_array().sum() for pattern in kept]
    with pytest.raises(life.MemoryBudgetError, match="16 MB"):
        kept.extend(life.random_fill((0, 0, 4000, 4000), 0.5, seed) for seed in range(8, 16))
    assert [pattern.to_array().sum() for pattern in kept[: len(populations)]] == populations
    kept.clear()
    gc.collect()
    assert glider.advance(400) == glider.shift(100, 100)


def growth_past_the_budget_stops_and_a_larger_one_lets_it_on():
    seeds = life.random_fill((0, 0, 6000, 6000), 0.3, seed=5, rule="B2/S")
    with pytest.raises(life.MemoryBudgetError):
        seeds.advance(10**6)
    corner = cells_of(seeds.crop((0, 0, 30, 30)))
    life.set_memory_budget(256)
    window = life.Rect(-5, -5, 30, 30)
    expected = {cell for cell in step_table(corner, seeds.rule.table, 5) if window.contains(*cell)}
    assert cells_of(seeds.advance(5).crop(window)) == expected


def tiles_that_outgrow_the_budget_hand_over_to_hashlife():
    choice = Chooser(Method.TILES)
    use_policy(Policy(lambda task: choice))
    seeds = life.random_fill((0, 0, 1200, 1200), 0.2, seed=6, rule="B2/S")
    in_a_small_budget = seeds.advance(2200)
    assert choice.method is Method.HASHLIFE
    life.set_memory_budget(512)
    use_policy(always(Method.TILES))
    assert seeds.advance(2200) == in_a_small_budget


def a_grid_too_large_to_step_costs_no_one_their_patterns():
    class Holder:
        def release(self):
            raise AssertionError("releasing patterns cannot make room for tiles")

    holder = Holder()
    life.on_memory_pressure(holder.release)
    with pytest.raises(life.MemoryBudgetError, match="grid"):
        life.filled((-5000, -5000, 10_000, 10_000), "B3/S23:T10000").advance(1)


def labels_of_rules_are_reused_safely():
    only_hashlife()
    jumps._RULE_TAGS = 2
    for rule in ["B3/S23", "B2/S", "B34/S34", "B1/S1", "B3/S23"]:
        pattern = life.from_cells(GLIDER, rule)
        assert cells_of(pattern.advance(16)) == step_table(GLIDER, pattern.rule.table, 16)
    assert pickle.loads(pickle.dumps(pattern)) == pattern


def a_budget_lowered_below_what_is_alive_fails_and_keeps_it():
    life.set_memory_budget(256)
    kept = life.random_fill((0, 0, 9000, 9000), 0.4, seed=7)
    life.random_fill((0, 0, 12000, 12000), 0.4, seed=8)
    life.set_memory_budget(16)
    with pytest.raises(life.MemoryBudgetError):
        kept.shift(1, 1)
    life.set_memory_budget(256)
    assert kept == life.random_fill((0, 0, 9000, 9000), 0.4, seed=7)


def ctrl_c_at_any_moment_leaves_the_engine_usable():
    life.warm_up()
    sys.setswitchinterval(1e-5)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    glider = life.from_cells(GLIDER)

    def work_until_interrupted(seconds):
        threading.Timer(seconds, _thread.interrupt_main).start()
        for n in range(100_000):
            glider.shift(n, 1).advance(4)

    with ThreadPoolExecutor(1) as other_thread:
        for microseconds in range(100, 1100):
            with pytest.raises(KeyboardInterrupt):
                work_until_interrupted(microseconds / 1e6)
            assert other_thread.submit(glider.advance, 4).result(10) == glider.shift(1, 1)


@pytest.mark.parametrize(
    "scenario",
    [
        hashlife_through_collections,
        threads_draw_and_edit_through_collections,
        an_edit_does_not_wait_for_an_abandoned_collection,
        holders_are_asked_before_work_fails,
        growth_past_the_budget_stops_and_a_larger_one_lets_it_on,
        tiles_that_outgrow_the_budget_hand_over_to_hashlife,
        a_grid_too_large_to_step_costs_no_one_their_patterns,
        labels_of_rules_are_reused_safely,
        a_budget_lowered_below_what_is_alive_fails_and_keeps_it,
        ctrl_c_at_any_moment_leaves_the_engine_usable,
    ],
)
def test_in_a_small_budget(scenario):
    in_16_megabytes(scenario)


@pytest.mark.parametrize("megabytes", [0, 15, 10**6])
def test_a_budget_out_of_range_is_refused(megabytes):
    with pytest.raises(life.PatternError, match="memory budget"):
        life.set_memory_budget(megabytes)


def holders_give_way_by_rank_and_in_turn():
    class Holder:
        def __init__(self, name, rank, times):
            self.name, self.times = name, times
            life.on_memory_pressure(self.release, rank)

        def release(self):
            self.times -= 1
            asked.extend(self.name * (self.times >= 0))
            return self.times >= 0

    asked, rank = [], life.Rank
    ranks = {"u": rank.UNDO, "a": rank.CHECKPOINTS, "b": rank.CHECKPOINTS, "c": rank.CACHE}
    holders = [Holder(name, rank, 2) for name, rank in ranks.items()]
    with pytest.raises(life.MemoryBudgetError):
        _ = [life.random_fill((0, 0, 4000, 4000), 0.5, seed) for seed in range(8)]
    assert ("".join(asked), len(holders)) == ("ccababuu", 4)


def borrowed_memory_counts_until_it_is_given_back():
    spare = life.spare_bytes()
    with life.borrowing(spare - 1000):
        assert life.spare_bytes() == 1000
        with pytest.raises(life.MemoryBudgetError, match=r"the sums .* 16 MB"):
            life.borrowing(2000, "the sums").__enter__()
    assert life.spare_bytes() == spare


@pytest.mark.parametrize(
    "scenario",
    [holders_give_way_by_rank_and_in_turn, borrowed_memory_counts_until_it_is_given_back],
)
def test_the_accounts(scenario):
    in_16_megabytes(scenario)


def a_small_job_fits_an_address_space_that_the_budget_does_not():
    import resource

    life.warm_up()
    life.set_memory_budget(50_000)
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, [pages * resource.getpagesize() + 2**30] * 2)
    glider = life.from_cells(GLIDER)
    assert glider.advance(4000) == glider.shift(1000, 1000)
    with pytest.raises(life.MemoryBudgetError, match="set a smaller memory budget"):
        life.random_fill((0, 0, 9000, 9000), 0.5)
    life.set_memory_budget(128)
    assert life.random_fill((0, 0, 9000, 9000), 0.5).bounds == (0, 0, 9000, 9000)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space as Linux does")
def test_the_budget_is_reserved_only_when_it_is_needed():
    in_16_megabytes(a_small_job_fits_an_address_space_that_the_budget_does_not)
