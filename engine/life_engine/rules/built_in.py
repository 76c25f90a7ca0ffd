"""The rules with tables of their own that need no file. States are numbered as in Golly."""

from dataclasses import replace
from functools import cache

from life_engine.rules.diagram import Diagram, finished, folded
from life_engine.rules.looks import Looks, listed
from life_engine.rules.neighbourhoods import E, N, S, W
from life_engine.rules.presets import name_key
from life_engine.rules.rule import Rule
from life_engine.rules.rule_file import rule_of
from life_engine.rules.von_neumann import hutton32, jvn29, nobili32

_CLOCKWISE = (N, E, S, W)
# A square as its own ant will leave it, and the headings of the ants that step onto it.
_Arrivals = tuple[int, tuple[int, ...]]

# The changes in Langton's "Self-reproduction in cellular automata" (1984), which has no shorter
# law. From one state to another, they list the four neighbours, clockwise from any side.
_LOOP_CHANGES = {
    (0, 1): "0007 1232 1242 1262 1272 1275 1422 1432 1442 1472 1625 1722 1752 1762 1772 2527",
    (0, 2): "0001 0011 0012 0013 0021 0026 0027 0062 0072 0102 0232 0522",
    (0, 3): "0006",
    (0, 5): "0052 0212 1252 1725",
    (1, 0): "0271",
    (1, 2): "1152",
    (1, 3): "0226",
    (1, 4): "0024 0124 0224 0242 0264 1124 1224 1242 2224 2243 2324",
    (1, 5): "2425 2527",
    (1, 6): "0202 0262",
    (1, 7): "0007 0027 0127 0227 0232 0267 0272 0542 1127 1227 1272 2227 2254 2327 2426",
    (2, 0): "0025 0252",
    (2, 1): "0007 0232 0552 1126",
    (2, 3): "0042 0207",
    (2, 5): "0057 0572",
    (2, 6): "0032 0321 0322",
    (2, 7): "0051",
    (3, 0): "0122",
    (3, 1): "0004 0042 0102 0251",
    (3, 2): "0002 0062",
    (3, 6): "0007",
    (4, 0): "0112 0122 0125 0212 0252",
    (4, 1): "0222 0322",
    (4, 6): "0232",
    (5, 0): "0052 0222 1222",
    (5, 2): "0002 0023 0027 0202 0212 0215 0272 1212 1242 1272",
    (5, 4): "0224",
    (6, 0): "0212",
    (6, 1): "0001 0002 1213",
    (6, 5): "1212 1222",
    (7, 0): "0112 0122 0125 0212 0272",
    (7, 1): "0222 0225 0232",
    (7, 5): "0252",
}


def _wireworld() -> tuple[Diagram, Looks]:
    """A head becomes a tail, and a tail wire. Wire becomes a head beside one or two heads."""
    empty, head, tail, wire = range(4)

    def count_heads(summary: tuple[int, int], bit: int, state: int) -> tuple[int, int]:
        return summary[0], summary[1] + (state == head)

    def result(summary: tuple[int, int]) -> int:
        cell, heads = summary
        return (empty, tail, wire, head if heads in (1, 2) else wire)[cell]

    layers = folded(4, lambda cell: (cell, 0), count_heads, result)
    return finished(layers), listed("303030 empty", "0080FF head", "FFFFFF tail", "FF8000 wire")


def _langtons_ant() -> tuple[Diagram, Looks]:
    """An ant turns right on 0 and left on 1, flips its square and steps. Ants that meet vanish.

    The state of an ant is 2, plus 4 times its square, plus its heading, clockwise from north.
    """

    def note_arrival(summary: _Arrivals, bit: int, state: int) -> _Arrivals:
        square, heading = divmod(state - 2, 4)
        heading = (heading + (-1 if square else 1)) % 4
        arrives = state >= 2 and bit == _CLOCKWISE[heading - 2]
        return (summary[0], (*summary[1], heading)) if arrives else summary

    def result(summary: _Arrivals) -> int:
        square, arrivals = summary
        return 2 + 4 * square + arrivals[0] if len(arrivals) == 1 else square

    layers = folded(
        10, lambda cell: (cell if cell < 2 else int(cell < 6), ()), note_arrival, result
    )
    ants = (
        f"{colour} ant facing {way}, on {square}"
        for colour, square in (("FF4040", "blank"), ("FFB030", "ink"))
        for way in ("north", "east", "south", "west")
    )
    return finished(layers), listed("303030 blank", "A0A8B8 ink", *ants)


def _langtons_loops() -> tuple[Diagram, Looks]:
    changes = {
        f"{cell}{ring[turn:]}{ring[:turn]}": new
        for (cell, new), rings in _LOOP_CHANGES.items()
        for ring in rings.split()
        for turn in range(4)
    }

    def result(read: str) -> int:
        cell, north, west, east, south = tuple(read)
        return changes.get(cell + north + east + south + west, int(cell))

    layers = folded(
        8, str, lambda read, bit, state: read + str(state) * (bit in _CLOCKWISE), result
    )
    return finished(layers), listed(
        *("000000 empty", "0000FF core", "FF0000 sheath", "00FF00 turning", "FFFF00 turn left"),
        *("FF00FF cut off", "FFFFFF new arm", "00FFFF grow"),
    )


BUILT_IN = {
    "WireWorld": _wireworld,
    "Langtons-Ant": _langtons_ant,
    "Langtons-Loops": _langtons_loops,
    "JvN29": jvn29,
    "Nobili32": nobili32,
    "Hutton32": hutton32,
}
_OLD_NAMES = {"JvN-32": "Nobili32", "modJvN-32": "Hutton32", "Langton's Loop": "Langtons-Loops"}
_BY_KEY = {name_key(name): _OLD_NAMES.get(name, name) for name in (*BUILT_IN, *_OLD_NAMES)}


def built_in(name: str) -> Rule | None:
    proper = _BY_KEY.get(name_key(name))
    return _built(proper) if proper else None


@cache
def _built(name: str) -> Rule:
    diagram, looks = BUILT_IN[name]()
    return replace(rule_of(diagram, len(looks.colours)), spelling=name, own_looks=looks)
