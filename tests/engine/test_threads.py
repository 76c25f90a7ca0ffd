"""Results never depend on the number of threads."""

import math
import os
import threading
import warnings
from unittest.mock import patch

import numpy as np
import pytest

import life_engine as life
from life_engine import crew
from life_engine.stepping import jumps, tiler
from life_engine.stepping.policy import Method, always
from life_engine.stepping.stepper import use_policy
from life_engine.store import collector
from small_budget import count_collections, in_16_megabytes, step_array


def use_all(workers):
    """Keep so many workers on everything, however few the cores. Gives the crews' sizes."""
    life.set_threads(workers)
    patch.object(crew, "_REVIEW_SECONDS", math.inf).start()
    patch.object(jumps, "_NODES_BEFORE_HELP", 0).start()
    patch.multiple(tiler, _TILES_BEFORE_HELP=0, _FEWEST_FOR_HELP=0).start()
    patch.multiple(collector, _SLOTS_A_SLICE=5000, _NODES_A_SLICE=3000).start()
    sizes, work = set(), crew.Crew.work
    patch.object(crew.Crew, "work", lambda *of: sizes.add(of[1]) or work(*of)).start()
    return sizes


def with_cancelling_readers_and_a_fork(workers, method):
    sizes, collections = use_all(workers), count_collections()
    use_policy(always(Method[method]))
    soup = life.random_fill((0, 0, 900, 900), 0.4, seed=workers)
    expected, picture = step_array(soup.to_array(), 200), soup.shade(0, 0, 450, 450, 1)
    stop, faults = threading.Event(), []

    def read():
        while not stop.wait(0.005):
            faults.append(not np.array_equal(soup.shade(0, 0, 450, 450, 1), picture))

    def cancel_after(reports):
        def watcher(_):
            if next(left, None) is None:
                raise life.Cancelled

        left = iter(range(reports))
        return life.watching(watcher)

    reader = threading.Thread(target=read)
    reader.start()
    for shift in range(6):
        with pytest.raises(life.Cancelled), cancel_after(shift):
            soup.shift(0, shift).advance(10**5)
        assert soup.shift(shift, 0).advance(200) == expected.shift(shift, 0)
    stop.set()
    reader.join()
    assert faults and not any(faults)
    assert max(sizes) == workers
    assert collections or method == "TILES"
    if hasattr(os, "fork"):
        warnings.simplefilter("ignore", DeprecationWarning)
        if not (child := os.fork()):
            os._exit(soup.shift(9, 9).advance(200) != expected.shift(9, 9))
        assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("method", ["HASHLIFE", "TILES", "STREAMS"])
@pytest.mark.parametrize("workers", [1, 2, 8])
def test_life_in_a_small_budget(workers, method):
    in_16_megabytes(with_cancelling_readers_and_a_fork, workers, method)


def snapshots_through_collections(workers):
    use_all(workers)
    collections, kept = count_collections(), []
    use_policy(always(Method.TILES))
    patch.object(tiler, "_FOUND_A_SLICE", 100).start()
    soup = pattern = life.random_fill((0, 0, 900, 900), 0.4, seed=workers)
    for _ in range(200):
        pattern = pattern.advance(1)
        kept = [*kept[-2:], pattern]
        assert kept[0].population == len(kept[0].cells())
    assert pattern == step_array(soup.to_array(), 200)
    assert collections


@pytest.mark.parametrize("workers", [1, 2, 8])
def test_single_steps_in_a_small_budget(workers):
    in_16_megabytes(snapshots_through_collections, workers)


def every_family_agrees_with_one_worker():
    rules = ["B3/S2-i34q", "B03/S23", "345/2/4:T500,400", "LifeHistory", "LifeInvestigator"]
    random, sizes = np.random.default_rng(1), use_all(8)
    for rule in map(life.parse_rule, rules):
        cells = random.integers(rule.states, size=(400, 400)) * (random.random((400, 400)) < 0.6)
        soup, results = life.from_array(cells, -200, -200, rule), set()
        for workers, method in (8, Method.HASHLIFE), (8, Method.TILES), (1, Method.TILES):
            life.set_threads(workers)
            use_policy(always(method))
            results.add(soup.advance(40))
        assert len(results) == 1, rule
    assert 8 in sizes


def helpers():
    return [thread for thread in threading.enumerate() if thread.name.startswith("helper")]


def small_jobs_start_no_threads():
    life.set_threads(8)
    glider = life.parse("bo$2bo$3o!")
    assert glider.advance(10**6).population == 5
    assert life.random_fill((0, 0, 64, 64), 0.4, seed=1).advance(100)
    assert not helpers()


def one_thread_means_no_helper():
    life.set_memory_budget(200)
    life.set_threads(1)
    assert life.random_fill((0, 0, 2000, 2000), 0.4, seed=1).advance(10**4)
    assert not helpers()


@pytest.mark.parametrize(
    "scenario",
    [every_family_agrees_with_one_worker, small_jobs_start_no_threads, one_thread_means_no_helper],
)
def test_in_a_process_of_its_own(scenario):
    in_16_megabytes(scenario)


@pytest.mark.parametrize(
    ("cores", "useful", "size"), [(7.5, 90, 8), (4.2, 90, 4), (1.1, 100, 1), (7.5, 15, 1)]
)
def test_a_crew_shrinks_on_a_busy_machine_or_a_narrow_pattern(cores, useful, size, monkeypatch):
    monkeypatch.setattr(crew._pool, "threads", 8)
    team = crew.Crew()
    team._core_seconds.append(cores)
    team.note_repeats(useful, 100)
    team._account(8, 1.0)
    assert team.size == size
    team._account(size, 10.0 * (size < 8))
    assert team.size == 8


@pytest.mark.parametrize("count", [0, -1, 1000])
def test_a_number_of_threads_out_of_range_is_refused(count):
    with pytest.raises(life.PatternError, match="threads"):
        life.set_threads(count)
