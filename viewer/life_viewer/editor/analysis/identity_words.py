"""What the window says of an identity: a title, a caption, and the rows of its card."""

import re
from typing import NamedTuple

import life_engine as life
from life_viewer.editor import wording

_UNKNOWN = "unknown"


class Fact(NamedTuple):
    label: str
    value: str


class Heading(NamedTuple):
    text: str


class Remark(NamedTuple):
    text: str
    is_warning: bool = False


class Objects(NamedTuple):
    number: int
    name: str
    apgcode: str
    detail: str


class CellsOfPeriod(NamedTuple):
    period: int
    number: int


IdentityRow = Fact | Heading | Remark | Objects | CellsOfPeriod


def title(found: life.Identity) -> str:
    words: str = found.kind
    if found.name != _UNKNOWN:
        words = found.name
    elif found.kind == "soup":
        words = "it dies out" if found.census is not None and not found.census else "it settles"
    elif found.kind == "growth":
        words = "linear growth" if found.degree == 1 else "quadratic growth"
    elif len(names := {each.name for each in found.emits or ()}) == 1 and _UNKNOWN not in names:
        words = f"{names.pop()} {found.kind}"
    return words[0].upper() + words[1:]


def caption(found: life.Identity) -> tuple[str, str]:
    """Two short lines for a picked object."""
    if found.period is None:
        return title(found) if found.label else "Unknown object", "It does not repeat"
    name = f"Unknown {found.kind}" if found.repeats and found.name == _UNKNOWN else title(found)
    if found.kind == "still life":
        return name, "Still life"
    manner = found.speed or (f"grows as {_law(found.law)}" if found.law else found.kind)
    return name, f"Period {found.period} · {manner}"


def _law(term: str) -> str:
    return term.replace("^2", "²")


def _figure(value: float | None) -> str | None:
    return None if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


def _facts(found: life.Identity) -> list[IdentityRow]:
    changes = found.heat is not None and found.kind != "still life"
    extremes = dict.fromkeys(filter(None, (found.min_population, found.max_population)))
    is_soup = found.kind == "soup" and found.settles_at is not None
    volatility, strict = _figure(found.volatility), _figure(found.strict_volatility)
    facts = {
        "Kind": found.period and title(found).lower() != found.kind and found.kind,
        "Name": found.repeats and found.name == _UNKNOWN and _UNKNOWN,
        "Period": found.period and wording.count(found.period),
        "Speed": found.speed,
        "Moves by": found.speed and f"{found.dx}, {found.dy} ({found.direction})",
        "Population": f"grows as {_law(found.law)}"
        if found.law
        else " to ".join(map(wording.count, extremes)),
        "Heat": changes and _figure(found.heat),
        "Volatility": changes and volatility and f"{volatility} (strict {strict})",
        "Mod": changes and (wording.count(found.mod) if found.mod else _UNKNOWN),
        "apgcode": found.apgcode,
        "At generation": is_soup and wording.count(found.settles_at or 0),
    }
    return [Fact(label, str(value)) for label, value in facts.items() if value]


def _sort_of(apgcode: str) -> str:
    """What the code tells of an object that has no name."""
    if not (prefix := re.match(r"x([spq])(\d+)_", apgcode)):
        return _UNKNOWN
    letter, number = prefix.groups()
    sorts = {"s": "{}-cell still life", "p": "period {} oscillator", "q": "period {} spaceship"}
    return sorts[letter].format(number)


def rows(found: life.Identity) -> list[IdentityRow]:
    """Not for the window's thread: under another rule than Life, finding a name runs the object."""
    shown = _facts(found)
    if found.coefficient_range and len(set(found.coefficient_range)) > 1:
        least, most = found.coefficient_range
        shown.append(Remark(f"That is the mean: by phase, the factor is from {least} to {most}."))
    if found.checked_from is not None and found.checked_to is not None:
        span = f"{wording.count(found.checked_from)} to {wording.count(found.checked_to)}"
        shown.append(Remark(f"Checked from generation {span}; not proved."))
    if found.limit_reached:
        shown.append(Remark(f"{wording.sentence(found.limit_reached)}.", is_warning=True))
    if found.emits:
        shown.append(Heading("Emits each period"))
        shown += [
            Objects(each.number, each.name, each.apgcode or "", each.heading or each.apgcode or "")
            for each in found.emits
        ]
    if found.kind == "oscillator" and (periods := found.cells_by_period()):
        shown.append(Heading("Cells by period"))
        shown += [CellsOfPeriod(*each) for each in reversed(periods.items())]
    if found.census and (found.kind == "soup" or found.census.total() > 1):
        verb = "Leaves" if found.kind == "soup" else "Made of"
        shown.append(Heading(f"{verb} {wording.counted(found.census.total(), 'object')}"))
        shown += [
            Objects(number, _sort_of(code) if name == _UNKNOWN else name, code, code)
            for number, name, code in found.objects()
        ]
    return shown
