"""The spellings of rules on the 3x3 block: counts, letters, MAP, Generations and Wolfram's."""

import base64
import re
from typing import NamedTuple

import numpy as np

from life_engine.errors import PatternError
from life_engine.rules.family import MAX_STATES
from life_engine.rules.neighbourhoods import (
    BLOCKS,
    CENTRE,
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighbourhood,
    counted,
    lettered,
)

_MAP_BY_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
_BY_SUFFIX = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}

# Every repeat is possessive, so matching takes linear time.
_TERM = r"[0-9]-?+[aceijkmnopqrtwyz]*+"
_HALF = rf"(?:{_TERM})*+"
_ENDING = r"(?:/[cg]?(?P<states>[0-9]++))?(?P<suffix>[hv]?)"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        rf"s?(?P<survival>{_HALF})/b?(?P<birth>{_HALF}){_ENDING}",
        rf"b(?P<birth>{_HALF})(?:(?:/s|/|s)(?P<survival>{_HALF}))?{_ENDING}",
        rf"s(?P<survival>{_HALF})(?:b(?P<birth>{_HALF}))?{_ENDING}",
        rf"(?P<birth>{_HALF})/s(?P<survival>{_HALF}){_ENDING}",
        rf"g(?P<states>[0-9]++)b(?P<birth>{_HALF})s(?P<survival>{_HALF})(?P<suffix>[hv]?)",
    )
]


class Notation(NamedTuple):
    """What a spelling says. More than two states make it a Generations rule."""

    table: bytes
    neighbourhood: Neighbourhood
    states: int = 2


def read_notation(name: str) -> Notation | None:
    """None if `name` has none of these forms; an error if it has one but makes no sense."""
    if name.lower().startswith("map"):
        return _read_map(name)
    text = name.lower().replace("_", "/")
    match = next(filter(None, (layout.fullmatch(text) for layout in _LAYOUTS)), None)
    if not match:
        return None
    neighbourhood = _BY_SUFFIX[match["suffix"]]
    birth, survival = (
        _arrangements(match[half] or "", neighbourhood, name) for half in ("birth", "survival")
    )
    table = bytes(
        block ^ CENTRE in survival if block & CENTRE else block in birth for block in range(BLOCKS)
    )
    return Notation(table, neighbourhood, _states(match["states"], name))


def read_wolfram(name: str) -> tuple[int, bytes] | None:
    """The number and table of a rule like W30, under which a row grows its history downward."""
    if not re.fullmatch(r"[Ww][0-9]++", name):
        return None
    number = int(name[1:])
    if number > 254 or number % 2:
        raise PatternError(f"rule {name}: Wolfram's rules are the even numbers from W0 to W254")
    return number, bytes(bool(b & CENTRE or number >> (b >> 6) & 1) for b in range(BLOCKS))


def _states(digits: str | None, name: str) -> int:
    states = int(digits or 2)
    if not 2 <= states <= MAX_STATES:
        raise PatternError(f"rule {name} needs from 2 to {MAX_STATES} states")
    return states


def _read_map(name: str) -> Notation:
    # The digits may hold a slash, so their length tells where a number of states begins.
    for length, neighbourhood in _MAP_BY_LENGTH.items():
        if match := re.fullmatch(rf"([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/([0-9]++))?", name[3:]):
            bits = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
            results = dict(zip(neighbourhood.blocks(), bits, strict=True))
            table = bytes(results[b & (neighbourhood.mask | CENTRE)] for b in range(BLOCKS))
            return Notation(table, neighbourhood, _states(match[2], name))
    raise PatternError(f"rule {name} needs 86, 22 or 6 base64 characters after MAP")


def _arrangements(half: str, neighbourhood: Neighbourhood, name: str) -> set[int]:
    chosen: set[int] = set()
    terms = re.findall(_TERM, half)
    for term in terms:
        count, letters = int(term[0]), term[1:].removeprefix("-")
        # 33 and 2a2c each mean one thing. 2-a2-e and 22a could mean several.
        alike = {other for other in terms if other[0] == term[0]}
        if len(alike) > 1 and not all(other[1:].isalpha() for other in alike):
            raise PatternError(f"neighbour count {count} is given twice in rule {name}")
        if count > neighbourhood.size:
            raise PatternError(
                f"neighbour count {count} in rule {name}: the most is {neighbourhood.size}"
            )
        classes = lettered(count, neighbourhood)
        if unknown := set(letters) - set(classes):
            raise PatternError(f"there is no arrangement {count}{min(unknown)} in rule {name}")
        shapes = {arrangement for letter in letters for arrangement in classes[letter]}
        possible = counted(neighbourhood, count)
        named = {block for block in possible if block & neighbourhood.mask in shapes}
        chosen |= named if letters and "-" not in term else possible - named
    return chosen
