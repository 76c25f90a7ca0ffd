"""The common names of objects in Conway's Life, and wherever else they behave the same."""

from functools import cache, lru_cache
from importlib.resources import files

from life_engine.analysis.cycles import phases
from life_engine.analysis.scope import has_objects
from life_engine.arguments import as_rule
from life_engine.files import parse
from life_engine.rules import LIFE, Rule

UNKNOWN = "unknown"


@cache
def life_names() -> dict[str, str]:
    """Names by apgcode."""
    lines = (files(__package__) / "names.tsv").read_text(encoding="utf-8").splitlines()
    return {code: name for name, code in (line.split("\t") for line in lines)}


def common_name(apgcode: str, rule: Rule | str = LIFE) -> str:
    """The object's name, or "unknown". Under another rule it must have all its phases of Life."""
    rule = as_rule(rule).base.unbounded()
    if apgcode in life_names() and (rule == LIFE or _behaves_as_in_life(apgcode, rule)):
        return life_names()[apgcode]
    return UNKNOWN


@lru_cache(maxsize=1024)
def _behaves_as_in_life(apgcode: str, rule: Rule) -> bool:
    if not has_objects(rule) or rule.background_period > 1:
        return False
    period = 1 if apgcode.startswith("xs") else int(apgcode[2:].partition("_")[0])
    known = parse(apgcode)
    pairs = zip(phases(known, period + 1), phases(known.with_rule(rule), period + 1), strict=True)
    return not any(one.differences(other) for one, other in pairs)
