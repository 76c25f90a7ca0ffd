"""From a rule's tables to the data that `kernels.evolve` runs. Nothing here starts the compiler."""

from functools import lru_cache

import numpy as np

from life_engine.kernels import evolve
from life_engine.kernels.jit import Bytes, Ints
from life_engine.rules import LIFE
from life_engine.store.memory import reserve

_BLOCKS = np.arange(512)
_CENTRE = _BLOCKS >> 4 & 1
# The evaluators that count, each with the cells of the block that it adds up.
_COUNTERS = (
    (evolve.COUNTS, 0b111_111_111),
    (evolve.SOME_COUNTS, 0b110_111_011),
    (evolve.SOME_COUNTS, 0b010_111_010),
)


def _count_section(table: Bytes, counted: int) -> Ints | None:
    """None unless the table depends only on the centre and on how many counted cells are alive."""
    slots = 2 * np.bitwise_count(_BLOCKS & counted) + _CENTRE
    section = np.zeros(evolve.CORNERS_WORD + 1, np.int64)
    section[slots], section[evolve.CORNERS_WORD] = table, counted & 1
    return -section if np.array_equal(section[slots], table) else None


def _table_section(table: Bytes) -> Ints:
    quarters = table.reshape(evolve.RUNS, 4, 4) @ np.array([1, 2, 4, 8])
    distinct, runs = np.unique(quarters, axis=0, return_inverse=True)
    run_places = evolve.RUN_FUNCTIONS_START + runs.ravel() * evolve.LEAF_WORDS
    quarter_places = evolve.PAIR_FUNCTIONS_START + distinct.ravel() * evolve.LEAF_WORDS
    return np.concatenate([run_places, [len(distinct)], quarter_places])


def _sections(phases: tuple[bytes, ...]) -> tuple[int, list[Ints]]:
    if phases == LIFE.phases:
        return evolve.LIFE, []
    tables = [np.frombuffer(table, np.uint8) for table in (phases[0], phases[-1])]
    for kind, counted in _COUNTERS:
        even, odd = (_count_section(table, counted) for table in tables)
        if even is not None and odd is not None:
            return kind, [even, odd]
    return evolve.TABLE, [_table_section(table) for table in tables]


@lru_cache(maxsize=64)
def program_for(phases: tuple[bytes, ...]) -> Ints:
    """The program of a rule. It holds scratch space, so run it only under the store's lock."""
    program = reserve((evolve.PROGRAM_WORDS,), np.int64)
    program[0], sections = _sections(phases)
    for parity, section in enumerate(sections):
        start = evolve.SECTIONS_START + parity * evolve.SECTION_WORDS
        program[start : start + len(section)] = section
    return program
