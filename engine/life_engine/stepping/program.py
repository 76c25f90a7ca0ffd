"""From a rule's tables to the data that `kernels.evolve` runs. Nothing here starts the compiler."""

from functools import lru_cache

import numpy as np

from life_engine.kernels import evolve
from life_engine.kernels.jit import Words
from life_engine.rules import LIFE
from life_engine.store.memory import reserve

Step = tuple[int, int, int]  # the boards of a selector, its choice for 1 and its choice for 0

_BLOCKS = np.arange(512)
_COUNT_SLOTS = 2 * np.bitwise_count(_BLOCKS) + (_BLOCKS >> 4 & 1)
# Orders in which a diagram may ask about the cells of the block; the shortest diagram is used.
_ORDERS = [
    (4, 0, 1, 2, 5, 8, 7, 6, 3),
    (0, 1, 2, 5, 8, 7, 6, 3, 4),
    (4, 1, 3, 5, 7, 0, 2, 6, 8),
    (1, 3, 5, 7, 0, 2, 6, 8, 4),
    (0, 2, 6, 8, 1, 3, 5, 7, 4),
    (0, 1, 3, 2, 6, 5, 7, 8, 4),
]


def _count_masks(table: bytes) -> list[int] | None:
    """The COUNTS section, if the table depends only on the centre and the number of live cells."""
    states, by_count = np.frombuffer(table, np.uint8), np.zeros(20, np.uint8)
    by_count[_COUNT_SLOTS] = states
    if (by_count[_COUNT_SLOTS] != states).any():
        return None
    return [int(state) * (2**64 - 1) for state in by_count]


def _diagram(table: bytes, order: tuple[int, ...]) -> list[Step]:
    steps: list[Step] = []
    boards = {b"\0": evolve.ALL_DEAD, b"\1": evolve.ALL_ALIVE}

    def board_of(outcomes: bytes, asked: int) -> int:
        if outcomes not in boards:
            half = len(outcomes) // 2
            zero, one = board_of(outcomes[:half], asked + 1), board_of(outcomes[half:], asked + 1)
            if zero == one:
                boards[outcomes] = zero
            elif (zero, one) == (evolve.ALL_DEAD, evolve.ALL_ALIVE):
                boards[outcomes] = order[asked]
            else:
                boards[outcomes] = evolve.FIRST_STEP + len(steps)
                steps.append((order[asked], one, zero))
        return boards[outcomes]

    answer = board_of(np.frombuffer(table, np.uint8).reshape([2] * 9).transpose(order).tobytes(), 0)
    return steps if answer >= evolve.FIRST_STEP else [(answer, answer, answer)]


def _diagram_section(table: bytes) -> list[int]:
    """The shortest diagram, with each board's room reused once no later step reads it."""
    steps = min((_diagram(table, order) for order in _ORDERS), key=len)
    last_read = {board: index for index, step in enumerate(steps) for board in step}
    room = {board: board for board in range(evolve.FIRST_STEP)}
    unused = list(range(evolve.FIRST_STEP + len(steps) - 1, evolve.FIRST_STEP - 1, -1))
    section = [len(steps)]
    for index, step in enumerate(steps):
        unused += {room[b] for b in step if b >= evolve.FIRST_STEP and last_read[b] == index}
        room[evolve.FIRST_STEP + index] = unused.pop()
        for board in (evolve.FIRST_STEP + index, *step):
            section.append(evolve.BOARDS_START + room[board] * evolve.BOARD_WORDS)
    return section


@lru_cache(maxsize=64)
def program_for(phases: tuple[bytes, ...]) -> Words:
    """The program of a rule. It holds scratch space, so run it only under the store's lock."""
    words = reserve((evolve.PROGRAM_WORDS,), np.uint64)
    tables = (phases[0], phases[-1])
    masks = [_count_masks(table) for table in tables]
    if phases == LIFE.phases:
        words[0], sections = evolve.LIFE, []
    elif masks[0] and masks[1]:
        words[0], sections = evolve.COUNTS, [masks[0], masks[1]]
    else:
        words[0], sections = evolve.DIAGRAM, [_diagram_section(table) for table in tables]
    for parity, section in enumerate(sections):
        start = evolve.SECTIONS_START + parity * evolve.SECTION_WORDS
        words[start : start + len(section)] = np.array(section, np.uint64)
    words[evolve.BOARDS_START :].reshape(-1, evolve.BOARD_WORDS)[evolve.ALL_ALIVE] = 2**64 - 1
    return words
