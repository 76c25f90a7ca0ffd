"""From the text of a rule file to a rule."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from life_engine.errors import PatternError
from life_engine.rules.diagram import Diagram
from life_engine.rules.family import Family
from life_engine.rules.looks import Looks, gradient, usual_looks
from life_engine.rules.neighbourhoods import BLOCKS, HEXAGONAL, clockwise, offset_of
from life_engine.rules.rule import Rule, generations
from life_engine.rules.sections import Section, check_length, sections_of, tidied
from life_engine.rules.table_section import read_table
from life_engine.rules.tree_section import read_tree

_READERS = {"@TABLE": read_table, "@TREE": read_tree}
_LOOKS = ("@COLORS", "@NAMES")
_EVERY_BLOCK = (np.arange(BLOCKS)[:, None] >> np.arange(8, -1, -1) & 1).reshape(-1, 3, 3)


class RuleFile:
    """`label` says which file this is, in messages. `is_gollys` marks one that came with Golly."""

    def __init__(self, name: str, text: str, label: str, is_gollys: bool = False) -> None:
        check_length(len(text), label)
        self.is_gollys = is_gollys
        self.name, self.label, self._text = name, label, tidied(text)
        sections = sections_of(self._text)
        self._logic = next((each for key, each in sections.items() if key in _READERS), None)
        self.looks = {key: each for key, each in sections.items() if key in _LOOKS}

    @property
    def has_rule(self) -> bool:
        """Otherwise the file only restyles another."""
        return self._logic is not None

    def rule(self) -> Rule:
        """What the file does, in the usual looks."""
        assert self._logic
        try:
            return replace(_compiled(self._logic), spelling=self.name)
        except PatternError as error:
            joint = ", " if str(error).startswith("line ") else ": "
            raise PatternError(f"{self.label}{joint}{error}") from None

    def source(self, looks: dict[str, Section]) -> str:
        """The text under its right name, with looks from other files put in."""
        text = self._text.strip()
        heading = re.match(r"@RULE\b[ \t]*+\S*+", text)
        text = f"@RULE {self.name}" + (text[heading.end() :] if heading else f"\n{text}")
        for key, section in looks.items():
            if (own := self.looks.get(key)) is not section:
                text = text.replace(key + own.body.rstrip(), "", 1) if own else text
                text += f"\n\n{key}{section.body.rstrip()}"
        return text + "\n"


# Keyed by the text itself, so a file that has changed is never taken for what it was.
@lru_cache(maxsize=8)
def _compiled(section: Section) -> Rule:
    states, diagram = _READERS[section.heading.text](section)
    if diagram.results(_EVERY_BLOCK[0]):
        raise section.heading.error("empty space must stay empty, and under this rule it does not")
    return rule_of(diagram, states)


def rule_of(diagram: Diagram, states: int) -> Rule:
    """The nameless rule that a diagram describes, in the fastest family that has it."""
    rule = generations((diagram.results(_EVERY_BLOCK) == 1).tobytes(), states)
    fingerprint = diagram.fingerprint()
    if states == 2:
        return rule
    if diagram.results(_EVERY_BLOCK * 2).max() <= 3 and rule.diagram.fingerprint() == fingerprint:
        return replace(rule, own_looks=usual_looks(Family.TABLE, states))
    hexagons = set(diagram.offsets) == {(0, 0), *map(offset_of, clockwise(HEXAGONAL))}
    rule = Rule(b"", "", None, Family.TABLE, states, compiled=diagram, fingerprint=fingerprint)
    return replace(rule, drawn_as_hexagons=hexagons)


def first_looks(files: Iterable[RuleFile]) -> dict[str, Section]:
    """The colours of the first file that has any, and likewise the names."""
    return {key: each for file in reversed(list(files)) for key, each in file.looks.items()}


def restyled(rule: Rule, looks: dict[str, Section]) -> Rule:
    """The rule in these colours and names. Lines that make no sense are skipped, as in Golly."""
    if not looks:
        return rule
    colours, names = list(rule.colours), list(rule.state_names)
    for line in looks["@COLORS"].lines() if "@COLORS" in looks else ():
        leading = re.match(r"(?:[0-9]{1,9}+(?:[\s,]++|$)){4,6}", line.text)
        numbers = [int(word) for word in re.findall("[0-9]+", leading[0])] if leading else []
        match [min(number, 255) for number in numbers]:
            case [r, g, b, last_r, last_g, last_b]:
                colours[1:] = gradient((r, g, b), (last_r, last_g, last_b), rule.states - 1)
            case [state, r, g, b, *_] if numbers[0] < rule.states:
                colours[state] = r, g, b
    for line in looks["@NAMES"].lines(comments=True) if "@NAMES" in looks else ():
        named = re.match(r"([0-9]{1,3})\s++(.{1,80})", line.text)
        if named and int(named[1]) < rule.states:
            names[int(named[1])] = "".join(c if c.isprintable() else " " for c in named[2])
    return replace(rule, own_looks=Looks(tuple(colours), tuple(names)))
