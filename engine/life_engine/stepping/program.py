"""From a rule's tables to the data that `kernels.evolve` runs. Nothing here starts the compiler."""

from functools import lru_cache

import numpy as np

from life_engine.kernels import evolve
from life_engine.kernels.jit import Bytes, Ints
from life_engine.rules import LIFE
from life_engine.store.memory import reserve

_BLOCKS = np.arange(512)
_COUNT_SLOTS = 2 * np.bitwise_count(_BLOCKS) + (_BLOCKS >> 4 & 1)


def _count_section(table: Bytes) -> Ints | None:
    """None unless the table depends only on the centre and on the number of live cells."""
    by_count = np.zeros(20, np.int64)
    by_count[_COUNT_SLOTS] = table
    return -by_count if np.array_equal(by_count[_COUNT_SLOTS], table) else None


def _table_section(table: Bytes) -> Ints:
    functions: Ints = table.reshape(-1, 4) @ np.array([1, 2, 4, 8])
    return evolve.FUNCTIONS_START + functions * evolve.LEAF_WORDS


@lru_cache(maxsize=64)
def program_for(phases: tuple[bytes, ...]) -> Ints:
    """The program of a rule. It holds scratch space, so run it only under the store's lock."""
    program = reserve((evolve.PROGRAM_WORDS,), np.int64)
    tables = [np.frombuffer(table, np.uint8) for table in (phases[0], phases[-1])]
    sections = [section for table in tables if (section := _count_section(table)) is not None]
    program[0] = evolve.LIFE if phases == LIFE.phases else evolve.COUNTS
    if len(sections) < len(tables):
        program[0], sections = evolve.TABLE, [_table_section(table) for table in tables]
    for parity, section in enumerate(sections):
        start = evolve.SECTIONS_START + parity * evolve.SECTION_WORDS
        program[start : start + len(section)] = section
    return program
