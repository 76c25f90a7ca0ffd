"""From a rule's name to the rule.

A spelling, such as B3/S23, means what it says. Any other name means the nearest file of that name,
and only without one a built-in or well-known rule.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from life_engine.errors import PatternError
from life_engine.rules.built_in import BUILT_IN, built_in
from life_engine.rules.family import EXTENSIONS, Family
from life_engine.rules.folders import Folder, Search, file_stem
from life_engine.rules.grid import parse_grid
from life_engine.rules.notation import read_notation, read_wolfram
from life_engine.rules.presets import name_key, well_known
from life_engine.rules.ranged_notation import is_ranged, on_ranged_grid, read_ranged
from life_engine.rules.rule import Rule, extended, generations
from life_engine.rules.rule_file import RuleFile, first_looks, restyled
from life_engine.rules.sections import quoted
from life_engine.rules.tree_section import write_tree

MAX_LENGTH = 400
# Room for two digits of weight for each cell in range 500.
MAX_RANGED_LENGTH = 2_100_000


class UnknownRuleError(PatternError):
    """A name that is no spelling, and that no file or known rule has."""


def parse_rule(text: str, *, sources: Iterable[str] = (), folders: Iterable[Folder] = ()) -> Rule:
    """The rule that `text` spells or names, such as "B36/S23", "345/2/4" or "WireWorld:T30,20".

    `sources` are the texts of rule files that came with a pattern. After them `folders` are
    searched, then those of `add_rule_folder`, the user's own and an installed Golly's.
    """
    name, suffix = _parts(text)
    search = Search(sources, folders)
    try:
        rule = _spelled(name)
    except PatternError:
        # Such as Maples, or W3: a file's name may look like a spelling gone wrong.
        if not (rule := _from_file(name, search)):
            raise
        return _on_grid(rule, suffix)
    if rule:
        return _on_grid(_in_users_looks(rule, search), suffix)
    if not (rule := _from_file(name, search)) and (rule := _known(name)):
        rule = _in_users_looks(rule, search)
    if not (rule := rule or _from_file(name, search, any_case=True)):
        raise UnknownRuleError(
            f"unknown rule {name}: it is not spelled like B3/S23, "
            f"and there is no {file_stem(name)}.rule in {search}"
        )
    return _on_grid(rule, suffix)


def spelled_rule(text: str) -> Rule | None:
    """The rule that `text` rightly spells or is a known name of, if any. No file is looked for."""
    with suppress(PatternError):
        name, suffix = _parts(text)
        if rule := _spelled(name) or _known(name):
            return _on_grid(rule, suffix)
    return None


def unmistakable(rule: Rule, folder: Folder) -> Rule:
    """The rule to save there. A built-in one gets a source if another file has taken its name."""
    if rule.source or rule.spelling not in BUILT_IN:
        return rule
    with suppress(PatternError):
        if parse_rule(rule.spelling, folders=[folder]) == rule.unbounded():
            return rule
    colours = (f"{state} {r} {g} {b}\n" for state, (r, g, b) in enumerate(rule.colours))
    names = (f"{state} {name}\n" for state, name in enumerate(rule.state_names))
    sections = write_tree(rule.diagram, rule.states), "@COLORS\n", *colours, "@NAMES\n", *names
    return replace(rule, source="".join([f"@RULE {rule.spelling}\n", *sections]))


def _parts(text: str) -> tuple[str, str | None]:
    """The name, and the bounded grid after its colon."""
    limit = MAX_RANGED_LENGTH if is_ranged(text[:80].replace(" ", "")) else MAX_LENGTH
    if len(text) > limit:
        raise PatternError(f"the rule is longer than {limit:,} characters")
    name, colon, suffix = "".join(text.split()).partition(":")
    if not name:
        raise PatternError("the rule is empty; Life is B3/S23")
    if len(suffix) > MAX_LENGTH or not (name + suffix).isprintable():
        raise UnknownRuleError(f"unknown rule {quoted(text)}")
    return name, suffix if colon else None


def _on_grid(rule: Rule, suffix: str | None) -> Rule:
    if suffix is None:
        return rule
    if is_ranged(rule.spelling) and not rule.source:
        return on_ranged_grid(rule, suffix)
    return replace(rule, grid=parse_grid(suffix))


@lru_cache(maxsize=32)
def _spelled(name: str) -> Rule | None:
    if is_ranged(name):
        return read_ranged(name)
    if wolfram := read_wolfram(name):
        return Rule(wolfram[1], f"W{wolfram[0]}")
    plain, family = _without_extension(name)
    notation = read_notation("B3/S23" if family and plain.lower() == "life" else plain)
    if not notation:
        return None
    if not family:
        return generations(notation.table, notation.states)
    if notation.states > 2:
        raise PatternError(f"rule {name}: only a two-state rule has a {family.value} form")
    return extended(family, notation.table, notation.neighbourhood)


def _without_extension(name: str) -> tuple[str, Family | None]:
    for family in EXTENSIONS:
        if name.lower().endswith(family.value.lower()):
            return name[: -len(family.value)], family
    return name, None


def _known(name: str) -> Rule | None:
    if spelling := well_known().get(name_key(name)):
        return _spelled(spelling)
    plain, family = _without_extension(name)
    if family and (spelling := well_known().get(name_key(plain))):
        return _spelled(spelling + family.value)
    return built_in(name)


def _from_file(name: str, search: Search, any_case: bool = False) -> Rule | None:
    """The rule of the nearest file that has one. Nearer files, with looks alone, restyle it."""
    if len(name) > MAX_LENGTH:
        return None
    carried, files = list(search.carried(name)), []
    for file in chain(carried, search.stored(name, any_case)):
        files.append(file)
        if file.has_rule:
            break
    else:
        return None
    rule = file.rule()
    if file not in carried and (known := _known(name)) and _do_the_same(known, rule):
        # The name is then enough for a saved pattern, and looks alike with or without Golly.
        return restyled(known, first_looks(each for each in files if not each.is_gollys))
    looks = first_looks([*files, *_shared(file.name, search)])
    return replace(restyled(rule, looks), source=file.source(looks))


def _shared(name: str, search: Search) -> list[RuleFile]:
    """Foo-shared.rule has the looks that Foo-bar.rule lacks."""
    shared = f"{name.rpartition('-')[0]}-shared"
    return [*search.carried(shared), *search.stored(shared)] if "-" in name else []


def _do_the_same(known: Rule, rule: Rule) -> bool:
    if known.family in EXTENSIONS:
        return known.diagram.fingerprint() == rule.fingerprint
    return known == rule


def _in_users_looks(rule: Rule, search: Search) -> Rule:
    """A file with looks alone restyles a rule that needs none. Two states follow the theme."""
    name = rule.spelling
    if rule.states == 2 or len(name) > MAX_LENGTH:
        return rule
    files = chain(search.carried(name), search.stored(name))
    return restyled(rule, first_looks(file for file in files if not file.has_rule))
