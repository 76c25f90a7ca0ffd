"""The common names of objects in Conway's Life."""

from functools import cache
from importlib.resources import files

from life_engine.rules import LIFE, Rule, parse_rule

UNKNOWN = "unknown"


@cache
def life_names() -> dict[str, str]:
    """Names by apgcode."""
    lines = (files(__package__) / "names.tsv").read_text(encoding="utf-8").splitlines()
    return {code: name for name, code in (line.split("\t") for line in lines)}


def common_name(apgcode: str, rule: Rule | str = LIFE) -> str:
    """The object's name, or "unknown". Life's names are not lent to other rules."""
    rule = rule if isinstance(rule, Rule) else parse_rule(rule)
    return life_names().get(apgcode, UNKNOWN) if rule.unbounded() == LIFE else UNKNOWN
