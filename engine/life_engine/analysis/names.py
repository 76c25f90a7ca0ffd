"""The common names of objects in Conway's Life."""

from functools import cache
from importlib.resources import files

from life_engine.rules import LIFE, Rule

UNKNOWN = "unknown"


@cache
def life_names() -> dict[str, str]:
    """Names by apgcode."""
    lines = (files(__package__) / "names.tsv").read_text(encoding="utf-8").splitlines()
    return {code: name for name, code in (line.split("\t") for line in lines)}


def common_name(apgcode: str, rule: Rule = LIFE) -> str:
    """The object's name, or "unknown". Life's names are not lent to other rules."""
    return life_names().get(apgcode, UNKNOWN) if rule.unbounded() == LIFE else UNKNOWN
