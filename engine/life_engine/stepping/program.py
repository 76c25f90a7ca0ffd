"""From a rule to the program that the steppers run."""

import weakref

import numpy as np

from life_engine.geometry import LEAF_LEVEL, LEAF_SIDE
from life_engine.kernels import evolve, tile_states
from life_engine.kernels.diagram import step_small_leaves
from life_engine.kernels.heap import SMALL_LEAF_LEVEL
from life_engine.kernels.jit import Ints, address_of
from life_engine.kernels.program import BOARD_WIDTH, FACTS, SCRATCH_ROWS, Program
from life_engine.rules import LIFE, Family, Rule
from life_engine.stepping.rule_code import code_for
from life_engine.store.memory import new_record, reserve
from life_engine.store.planes import planes_for

_LIFE_GATES = 18
_WALKING_COST = 16
# These families step tiles by circuits alone. The others walk a diagram, for some cells or all.
_CIRCUITS = {
    Family.GENERATIONS: tile_states.step_generations,
    Family.HISTORY: tile_states.step_history,
}


def walks_diagram(rule: Rule) -> bool:
    """Whether tiles may have to step the rule a cell at a time."""
    return rule.states > 2 and rule.family not in _CIRCUITS


def tile_depth(rule: Rule) -> int:
    return planes_for(rule.states) + walks_diagram(rule)


def _words(rule: Rule) -> Ints:
    words = reserve((evolve.PROGRAM_WORDS,), np.int64)
    if rule.table and (rule.states > 2 or rule.stored_tables != LIFE.stored_tables):
        code = code_for(rule.stored_tables, rule.states == 2)
        words[0] = code.address
        weakref.finalize(words, id, code)  # which keeps the code for as long as its address
    return words


def relative_cost(rule: Rule) -> float:
    """About how many times as long as Life's a generation takes, in a board or a tile."""
    if rule.states > 2 or rule.stored_tables == LIFE.stored_tables:
        return _WALKING_COST if walks_diagram(rule) else 1
    return code_for(rule.stored_tables, True).gates / _LIFE_GATES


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
