"""Scenarios that run in a process of their own, with its own small heap."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import life_engine as life
from life_engine.stepping.policy import Method, always
from life_engine.stepping.stepper import use_policy
from life_engine.store.store import store
from reference import BLOCK


def in_16_megabytes(scenario, *arguments):
    program = f"""if 1:
        import runpy, life_engine
        life_engine.set_memory_budget(16)
        runpy.run_path({scenario.__code__.co_filename!r})[{scenario.__name__!r}](*{arguments!r})
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(exec, program, {}).result(300)


def count_collections():
    collections, collect = [], store._collect
    store._collect = lambda keep_results: collections.append(keep_results) or collect(keep_results)
    return collections


def only_hashlife():
    use_policy(always(Method.HASHLIFE))


def step_array(cells, generations):
    cells = np.pad(cells, generations // 2 + 2).astype(np.uint8)
    for _ in range(generations):
        block = sum(np.roll(cells, offset, (0, 1)) for offset in BLOCK)
        cells = ((block == 3) | (cells == 1) & (block == 4)).astype(np.uint8)
    return life.from_array(cells, -(generations // 2) - 2, -(generations // 2) - 2)
