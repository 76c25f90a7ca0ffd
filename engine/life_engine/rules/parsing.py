"""Rule strings, in all their spellings."""

import base64
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from life_engine.errors import PatternError
from life_engine.rules.grid import parse_grid
from life_engine.rules.neighbourhoods import (
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighbourhood,
    counted,
    lettered,
)
from life_engine.rules.presets import RULE_PRESETS
from life_engine.rules.rule import BLOCKS, CENTRE, Rule
from life_engine.rules.spelling import spell

MAX_LENGTH = 400

_NAMED = {name.replace(" ", "").lower(): text for name, text in RULE_PRESETS.items()}
_STATES_BY_SUFFIX = {"history": 7, "super": 26}
_MAP_BY_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
_BY_SUFFIX = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}

_TERM = r"[0-9]-?[aceijknqrtwyz]*"
_HALF = rf"(?:{_TERM})*"
_ENDING = r"(?:/[cg]?(?P<states>[0-9]+))?(?P<suffix>[hv]?)"
_LAYOUTS = [
    re.compile(layout + _ENDING)
    for layout in (
        rf"s?(?P<survival>{_HALF})/b?(?P<birth>{_HALF})",
        rf"b(?P<birth>{_HALF})(?:(?:/s|/|s)(?P<survival>{_HALF}))?",
        rf"s(?P<survival>{_HALF})(?:b(?P<birth>{_HALF}))?",
        rf"(?P<birth>{_HALF})/s(?P<survival>{_HALF})",
    )
]
_OTHER_FAMILIES = {
    r"r[0-9]+,.*|[0-9]+(,[0-9]+){4}": "a Larger than Life rule",
    r"g[0-9]+b.*s.*": "a multi-state Generations rule",
    r"w[0-9]+": "a one-dimensional Wolfram rule",
    r".+investigator": "a multi-state Investigator rule",
    r"b[0-6omp/s-]*[omp][0-6omp/s-]*h": "a non-totalistic hexagonal rule",
}


class FileRule(NamedTuple):
    """A file's rule, and how many states its cells have: History and Super rules add markers."""

    rule: Rule
    states: int


def parse_rule(text: str) -> Rule:
    """The rule that `text` spells, such as "B36/S23", "23/3", "B2-a/S12" or "Life:T30,20".

    A History or Super rule gives the two-state rule that its live cells follow.
    """
    return parse_file_rule(text).rule


@lru_cache(maxsize=64)
def parse_file_rule(text: str) -> FileRule:
    if len(text) > MAX_LENGTH:
        raise PatternError(f"the rule is longer than {MAX_LENGTH} characters")
    name, colon, suffix = "".join(text.split()).partition(":")
    if not name:
        raise PatternError("the rule is empty; Life is B3/S23")
    if not (name + suffix).isprintable():
        raise PatternError(f"unknown rule {text!r}")
    plain, states = name, 2
    for ending, count in _STATES_BY_SUFFIX.items():
        if name.lower().endswith(ending):
            plain, states = name[: -len(ending)], count
    if plain.lower().startswith("map"):
        table = _map_table(plain[3:], name)
    else:
        table = _counts_table(_NAMED.get(plain.lower(), plain).lower().replace("_", "/"), name)
    return FileRule(Rule(table, spell(table), parse_grid(suffix) if colon else None), states)


def _map_table(digits: str, name: str) -> bytes:
    digits = digits.removesuffix("==")
    neighbourhood = _MAP_BY_LENGTH.get(len(digits))
    if not neighbourhood or not re.fullmatch(r"[A-Za-z0-9+/]+", digits):
        raise PatternError(f"rule {name} needs 86, 22 or 6 base64 characters after MAP")
    bits = np.unpackbits(np.frombuffer(base64.b64decode(digits + "=="), np.uint8))
    results = dict(zip(neighbourhood.blocks(), bits, strict=True))
    return bytes(results[block & (neighbourhood.mask | CENTRE)] for block in range(BLOCKS))


def _counts_table(text: str, name: str) -> bytes:
    match = next(filter(None, (layout.fullmatch(text) for layout in _LAYOUTS)), None)
    if not match:
        for form, family in _OTHER_FAMILIES.items():
            if re.fullmatch(form, text):
                raise PatternError(f"{name} is {family}, which is not supported")
        raise PatternError(
            f"unknown rule {name}: rules look like B3/S23, and rule tables are not supported"
        )
    if int(match["states"] or 2) != 2:
        raise PatternError(f"{name} is a multi-state Generations rule, which is not supported")
    birth, survival = (
        _arrangements(match[half] or "", _BY_SUFFIX[match["suffix"]], name)
        for half in ("birth", "survival")
    )
    return bytes(
        block ^ CENTRE in survival if block & CENTRE else block in birth for block in range(BLOCKS)
    )


def _arrangements(half: str, neighbourhood: Neighbourhood, name: str) -> set[int]:
    chosen: set[int] = set()
    for term in re.findall(_TERM, half):
        count, letters = int(term[0]), term[1:].removeprefix("-")
        if count > neighbourhood.size:
            raise PatternError(
                f"neighbour count {count} in rule {name}: the most is {neighbourhood.size}"
            )
        classes = lettered(count) if neighbourhood == MOORE else {}
        if unknown := set(letters) - set(classes):
            raise PatternError(f"there is no arrangement {count}{min(unknown)} in rule {name}")
        named = {arrangement for letter in letters for arrangement in classes[letter]}
        chosen |= named if letters and "-" not in term else counted(neighbourhood, count) - named
    return chosen
