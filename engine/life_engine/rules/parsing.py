"""From a rule's name to the rule."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from life_engine.errors import PatternError
from life_engine.rules.family import EXTENSIONS
from life_engine.rules.grid import parse_grid
from life_engine.rules.notation import read_notation, read_wolfram
from life_engine.rules.presets import RULE_PRESETS
from life_engine.rules.rule import Rule, extended, generations

MAX_LENGTH = 400

_NAMED = {name.replace(" ", "").lower(): text for name, text in RULE_PRESETS.items()}


def parse_rule(
    text: str, *, sources: Iterable[str] = (), folders: Iterable[str | os.PathLike[str]] = ()
) -> Rule:
    """The rule that `text` spells, such as "B36/S23", "345/2/4", "LifeHistory" or "Life:T30,20"."""
    if len(text) > MAX_LENGTH:
        raise PatternError(f"the rule is longer than {MAX_LENGTH} characters")
    name, colon, suffix = "".join(text.split()).partition(":")
    if not name:
        raise PatternError("the rule is empty; Life is B3/S23")
    if not (name + suffix).isprintable():
        raise PatternError(f"unknown rule {text!r}")
    rule = _spelled(name)
    if not rule:
        raise PatternError(f"unknown rule {name}: rules look like B3/S23")
    return replace(rule, grid=parse_grid(suffix)) if colon else rule


@lru_cache(maxsize=64)
def _spelled(name: str) -> Rule | None:
    for family in EXTENSIONS:
        if name.lower().endswith(family.value.lower()):
            plain = name[: -len(family.value)]
            base = read_notation(_NAMED.get(plain.lower(), plain))
            if base and base.states == 2:
                return extended(family, base.table, base.neighbourhood)
    if wolfram := read_wolfram(name):
        return Rule(wolfram[1], f"W{wolfram[0]}")
    notation = read_notation(_NAMED.get(name.lower(), name))
    return generations(notation.table, notation.states) if notation else None


class FileRule(NamedTuple):
    rule: Rule
    states: int


def parse_file_rule(text: str) -> FileRule:
    """The two-state rule that a file's live cells follow, and how many states the file has."""
    rule = parse_rule(text)
    if rule.base.states > 2:
        raise PatternError(f"{rule} is a multi-state {rule.family.value} rule")
    return FileRule(rule.base, rule.states)
