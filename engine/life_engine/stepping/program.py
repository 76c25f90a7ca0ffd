"""From a rule to the program that the steppers run. Only many states can start the compiler."""

from functools import lru_cache

import numpy as np

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels import evolve, tile_states
from life_engine.kernels.diagram import step_small_leaves
from life_engine.kernels.heap import SMALL_LEAF_LEVEL
from life_engine.kernels.jit import Bytes, Ints, address_of
from life_engine.kernels.program import BOARD_WIDTH, FACTS, SCRATCH_ROWS, Program
from life_engine.rules import LIFE, Family, Rule
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import planes_for

# These families step tiles by circuits alone. The others walk a diagram, for some cells or all.
_CIRCUITS = {
    Family.GENERATIONS: tile_states.step_generations,
    Family.HISTORY: tile_states.step_history,
}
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


@lru_cache(maxsize=64)
def _sections(phases: tuple[bytes, ...]) -> tuple[int, list[Ints]]:
    tables = [np.frombuffer(table, np.uint8) for table in (phases[0], phases[-1])]
    for kind, counted in _COUNTERS:
        even, odd = (_count_section(table, counted) for table in tables)
        if even is not None and odd is not None:
            return kind, [even, odd]
    return evolve.TABLE, [_table_section(table) for table in tables]


def counts_neighbours(rule: Rule) -> bool:
    """Whether a two-state rule's evaluator is a cheap one."""
    return _sections(rule.phases)[0] != evolve.TABLE


def walks_diagram(rule: Rule) -> bool:
    """Whether tiles may have to step the rule a cell at a time."""
    return rule.states > 2 and rule.family not in _CIRCUITS


def tile_depth(rule: Rule) -> int:
    return planes_for(rule.states) + walks_diagram(rule)


def _words(rule: Rule) -> Ints:
    words = reserve((evolve.PROGRAM_WORDS,), np.int64)
    if rule.states == 2 and rule.phases == LIFE.phases:
        words[0] = evolve.LIFE
    elif rule.table:
        words[0], sections = _sections(rule.phases)
        for parity, section in enumerate(sections):
            start = evolve.SECTIONS_START + parity * evolve.SECTION_WORDS
            words[start : start + len(section)] = section
    return words


def new_program(rule: Rule, for_tiles: bool) -> Program:
    """A program for tiles or for HashLife. Neither waits for what only the other needs."""
    facts, diagram, offsets = new_record(FACTS), np.zeros(0, np.uint32), np.zeros(0, np.int64)
    facts["planes"], facts["depth"] = planes_for(rule.states), tile_depth(rule)
    facts["leaf_level"] = LEAF_LEVEL if rule.states == 2 else SMALL_LEAF_LEVEL
    if rule.states > 2:
        facts["last_state"], facts["neighbours"] = rule.states - 1, rule.neighbours
        if for_tiles:
            is_super = rule.family is Family.SUPER
            walker = tile_states.step_super if is_super else tile_states.step_by_diagram
            facts["step_tile"] = address_of(_CIRCUITS.get(rule.family, walker))
        else:
            facts["step_small_leaves"] = address_of(step_small_leaves)
        if walks_diagram(rule) or not for_tiles:
            facts["diagram_root"] = rule.diagram.root
            diagram = np.require(rule.diagram.entries, np.uint32, ["C", "W"])
            offsets = np.array([dy * BOARD_WIDTH + dx for dx, dy in rule.diagram.offsets], np.int64)
    scratch = np.zeros((SCRATCH_ROWS * (rule.states > 2), LEAF_SIDE), np.uint32)
    return Program(_words(rule), facts, diagram, offsets, scratch)
