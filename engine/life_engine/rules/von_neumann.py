"""Von Neumann's 29 states, and the 32 of Renato Nobili's and Tim Hutton's extensions.

Arrows carry pulses, and are ordinary or special. A pulse into empty ground sensitises it, and the
pulses and gaps that follow spell the state that is built there. Confluent cells join, delay and fan
out pulses. Directions are 0 east, 1 north, 2 west and 3 south.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache

from life_engine.rules.diagram import Diagram, finished, folded
from life_engine.rules.looks import RED, YELLOW, Looks, gradient, listed
from life_engine.rules.neighbourhoods import E, N, S, W

GROUND, SENSITISED = 0, range(1, 9)
# An arrow's state is its kind, plus its direction, plus EXCITED while it holds a pulse.
ORDINARY, SPECIAL, EXCITED = 9, 17, 4
# A confluent cell adds 1 for a pulse that it has just taken in, and 2 for one that it gives out.
CONFLUENT = 25
# A crossing adds 1 for a pulse that goes sideways, and 2 for one that goes up or down.
CROSSING = 28

_SIDES = (E, N, W, S)
# What a sensitised cell becomes after a gap, and after a pulse.
_SPELLING = {
    1: (2, 3),
    2: (4, 5),
    3: (6, 7),
    4: (8, ORDINARY + 2),
    5: (ORDINARY + 3, SPECIAL),
    6: (SPECIAL + 1, SPECIAL + 2),
    7: (SPECIAL + 3, CONFLUENT),
    8: (ORDINARY, ORDINARY + 1),
}


class Link(IntEnum):
    """What a neighbour is to a cell. The first four are arrows that point at it."""

    IDLE, PULSE, SPECIAL_IDLE, SPECIAL_PULSE, OUTLET, CONFLUENT_PULSE, NOTHING = range(7)


IDLE, PULSE, SPECIAL_IDLE, SPECIAL_PULSE, OUTLET, CONFLUENT_PULSE, NOTHING = Link
_INLETS = (IDLE, PULSE, SPECIAL_IDLE, SPECIAL_PULSE)

# One for each direction.
Links = tuple[Link, ...]
# From the cell, its links and, for an arrow, the state that it points at, to its next state.
Step = Callable[[int, Links, int], int]
# A cell, and the link and state of each neighbour read so far.
Summary = tuple[int, tuple[tuple[Link, int], ...]]


def _direction(state: int) -> int | None:
    return (state - ORDINARY) % 4 if ORDINARY <= state < CONFLUENT else None


def _is_excited(arrow: int) -> bool:
    return bool((arrow - ORDINARY) & EXCITED)


def _link(side: int, state: int) -> Link:
    if (direction := _direction(state)) is not None:
        return _INLETS[(state - ORDINARY) // 4] if direction == (side + 2) % 4 else OUTLET
    gives = state in (CONFLUENT + 2, CONFLUENT + 3, CROSSING + 1 + side % 2, CROSSING + 3)
    return CONFLUENT_PULSE if gives else NOTHING


def _inputs(arrow: int, links: Links) -> set[Link]:
    """An arrow takes nothing from the side that it points at."""
    return {link for side, link in enumerate(links) if side != _direction(arrow)}


def _arrow(cell: int, links: Links) -> int:
    own, other = (PULSE, SPECIAL_PULSE) if cell < SPECIAL else (SPECIAL_PULSE, PULSE)
    if other in links:
        return GROUND
    is_fed = bool(_inputs(cell, links) & {own, CONFLUENT_PULSE})
    return cell + EXCITED * (is_fed - _is_excited(cell))


def _confluent(cell: int, links: Links) -> int:
    takes = PULSE in links and IDLE not in links
    return CONFLUENT + takes + 2 * (cell in (CONFLUENT + 1, CONFLUENT + 3))


def _crossing(links: Links) -> int:
    pulses = (PULSE in links[::2]) + 2 * (PULSE in links[1::2])
    return CROSSING + pulses if pulses else CONFLUENT


def _von_neumann(cell: int, links: Links, ahead: int) -> int:
    if cell < ORDINARY:
        pulse = PULSE in links or SPECIAL_PULSE in links
        return _SPELLING[cell][pulse] if cell else int(pulse)
    if cell < CONFLUENT:
        return _arrow(cell, links)
    return GROUND if SPECIAL_PULSE in links else _confluent(cell, links)


def _nobili(cell: int, links: Links, ahead: int) -> int:
    """A confluent cell lets two lines cross, and with no outlet it keeps its pulses."""
    if cell < CONFLUENT or SPECIAL_PULSE in links:
        return _von_neumann(cell, links, ahead)
    if all(
        OUTLET in axis and (IDLE in axis or PULSE in axis) for axis in (links[::2], links[1::2])
    ):
        return _crossing(links)
    if OUTLET not in links and cell <= CROSSING and (IDLE in links or PULSE not in links):
        return cell
    return _confluent(cell, links)


def _hutton(cell: int, links: Links, ahead: int) -> int:
    """One line of arrows can extend, turn, write and retract, all relative to its own direction."""
    if cell < ORDINARY:
        return _hutton_building(cell, links)
    if cell < CONFLUENT:
        return _hutton_arrow(cell, links, ahead)
    if SPECIAL_PULSE in links:
        return GROUND
    is_crossed = links.count(OUTLET) == 2 and sum(link in _INLETS for link in links) == 2
    if cell > CROSSING or (cell == CONFLUENT and is_crossed):
        return _crossing(links)
    return _confluent(cell, links)


def _hutton_building(cell: int, links: Links) -> int:
    is_ordinary = PULSE in links
    # Of several builders, the one that points most nearly east, going anticlockwise, counts.
    heading = next((d for d in range(4) if links[(d + 2) % 4] in (PULSE, SPECIAL_PULSE)), None)
    if cell == GROUND:
        return int(is_ordinary) if is_ordinary or heading is None else ORDINARY + heading
    if cell < 4 or (cell == 4 and not is_ordinary):
        return _SPELLING[cell][is_ordinary]
    # The last two cases arise in no working machine. They give what Hutton's table gives.
    if heading is None:
        return {5: 7, 6: SPECIAL, 7: ORDINARY + EXCITED + 2, 8: 8}[cell]
    if cell == 5 and is_ordinary and links[(heading + 2) % 4] is SPECIAL_PULSE:
        return CONFLUENT + heading
    if cell == 7 and is_ordinary:
        return CONFLUENT
    by_ordinary = {4: (ORDINARY, 2), 5: (SPECIAL, 0), 6: (SPECIAL, 2), 8: (ORDINARY, 1)}
    by_special = {5: (ORDINARY, 3), 6: (SPECIAL, 1), 7: (SPECIAL, 3), 8: (ORDINARY, 0)}
    kind, turns = (by_ordinary if is_ordinary else by_special)[cell]
    return kind + (heading + turns) % 4


def _hutton_arrow(cell: int, links: Links, ahead: int) -> int:
    usual, inputs = _arrow(cell, links), _inputs(cell, links)
    direction = (cell - ORDINARY) % 4
    if cell >= SPECIAL:
        if _is_excited(cell) and ahead == GROUND:
            return cell if SPECIAL_PULSE in inputs else cell - EXCITED
        # At the tip of an arm, a special pulse stands for a gap in the ordinary ones.
        if not (_is_excited(cell) and ahead in SENSITISED and inputs & {IDLE, PULSE}):
            return usual
        if ahead <= 4:
            return ORDINARY + EXCITED + direction if PULSE in inputs else cell
        return GROUND if PULSE in inputs else ORDINARY + direction
    if usual == GROUND:
        return usual
    was_excited, is_fed = _is_excited(cell), _is_excited(usual)
    if was_excited and ahead == 7:
        return int(is_fed)
    if is_fed:
        is_written = ahead in (4 if was_excited else 5, 8) or SPECIAL <= ahead < SPECIAL + EXCITED
        return GROUND if is_written else usual
    return SPECIAL + EXCITED + direction if was_excited and ahead < 4 else usual


def _diagram(states: int, step: Step) -> Diagram:
    @cache
    def seen(cell: int, side: int, state: int) -> tuple[Link, int]:
        """A neighbour's link and state, without the differences that no step looks at."""
        link = _link(side, state)
        if cell < CONFLUENT and link in (OUTLET, SPECIAL_IDLE):
            link = NOTHING
        if side != _direction(cell):
            return link, GROUND
        return link, min(state, SPECIAL if SPECIAL <= state < SPECIAL + EXCITED else ORDINARY)

    def add(summary: Summary, bit: int, state: int) -> Summary:
        cell, near = summary
        return (cell, (*near, seen(cell, _SIDES.index(bit), state))) if bit in _SIDES else summary

    def result(summary: Summary) -> int:
        cell, (north, west, east, south) = summary
        ahead = east[1] + north[1] + west[1] + south[1]
        return step(cell, (east[0], north[0], west[0], south[0]), ahead)

    return finished(folded(states, lambda cell: (cell, ()), add, result))


def _looks(states: int) -> Looks:
    arrows = {
        "6A6AFF": "ordinary {}",
        "24C824": "ordinary {}, excited",
        "FF4949": "special {}",
        "BF49FF": "special {}, excited",
    }
    ways = ("east", "north", "west", "south")
    pulses = ("", " 0", " 1", " 00", " 01", " 10", " 11", " 000")
    shades = (bytes(colour).hex() for colour in gradient(RED, YELLOW, len(pulses)))
    every = (
        "303030 ground",
        *(f"{shade} sensitised{after}" for shade, after in zip(shades, pulses, strict=True)),
        *(f"{colour} {name.format(way)}" for colour, name in arrows.items() for way in ways),
        *("00FF80 confluent", "FF8040 confluent, taking", "FFFF80 confluent, giving"),
        *("21D7D7 confluent, taking and giving", "1BB0B0 crossing, sideways"),
        *("189C9C crossing, upright", "158989 crossing, both ways"),
    )
    return listed(*every[:states])


def jvn29() -> tuple[Diagram, Looks]:
    return _diagram(29, _von_neumann), _looks(29)


def nobili32() -> tuple[Diagram, Looks]:
    return _diagram(32, _nobili), _looks(32)


def hutton32() -> tuple[Diagram, Looks]:
    return _diagram(32, _hutton), _looks(32)
