"""What the analysis found, and the one way in which it is put into words."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any, Literal, NamedTuple

from life_engine.analysis.cycles import Cycle
from life_engine.analysis.laws import term
from life_engine.analysis.names import UNKNOWN, common_name
from life_engine.building import empty
from life_engine.pattern import Pattern
from life_engine.rules import Rule

Kind = Literal[
    "empty",
    "still life",
    "oscillator",
    "spaceship",
    "soup",
    "gun",
    "puffer",
    "rake",
    "growth",
    "unknown",
]


def _speed(cycle: Cycle) -> str | None:
    if not cycle.moves:
        return None
    period, dx, dy = cycle.velocity
    minor, major = sorted((abs(dx), abs(dy)))
    per = f"c/{period}" if period > 1 else "c"
    if 0 < minor < major:
        return f"({major},{minor}){per} oblique"
    return f"{major if major > 1 else ''}{per} {'diagonal' if minor else 'orthogonal'}"


def compass(dx: int, dy: int, rule: Rule) -> str | None:
    """The direction of a move, with north at the top of the screen."""
    if rule.is_hexagonal:  # Each row is drawn half a cell to the left of the one above.
        dx, dy = 2 * dx - dy, 2 * dy
    down, across = "south" if dy > 0 else "north", "east" if dx > 0 else "west"
    if not (dx and dy):
        return across if dx else down if dy else None
    nearer = [] if abs(dx) == abs(dy) else [across if abs(dx) > abs(dy) else down]
    return "-".join([*nearer, down, across])


class Emission(NamedTuple):
    """Objects of one kind and heading, of which a gun, puffer or rake makes so many each period."""

    number: int
    name: str
    apgcode: str | None
    speed: str | None
    direction: str | None
    velocity: tuple[Fraction, Fraction]  # cells a generation

    @classmethod
    def of(cls, number: int, apgcode: str | None, cycle: Cycle, rule: Rule) -> "Emission":
        period, dx, dy = cycle
        name = common_name(apgcode, rule) if apgcode else UNKNOWN
        velocity = Fraction(dx, period), Fraction(dy, period)
        return cls(number, name, apgcode, _speed(cycle), compass(dx, dy, rule), velocity)

    @property
    def heading(self) -> str:
        return f"{self.direction} at {self.speed}" if self.speed else ""

    def as_dict(self) -> dict[str, Any]:
        return self._asdict() | {"velocity": list(map(str, self.velocity))}


@dataclass(frozen=True)
class Identity:
    """What a pattern is. A figure that does not apply to its kind is None.

    Whenever something is missing because the search stopped, `limit_reached` says why.
    """

    kind: Kind
    rule: Rule = field(repr=False)
    # Of the whole if it repeats, and of the engine in a gun, puffer or rake.
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    apgcode: str | None = None
    settles_at: int | None = None
    # Counts by apgcode, the commonest first.
    census: Counter[str] | None = field(default=None, hash=False)
    limit_reached: str | None = None
    # The population is about coefficient * t**degree, as checked between two generations.
    degree: int | None = None
    coefficient: Fraction | None = None
    coefficient_range: tuple[Fraction, Fraction] | None = None
    checked_from: int | None = None
    checked_to: int | None = None
    emits: tuple[Emission, ...] | None = None
    heat: float | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    mod: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    label: str = ""  # a name that does not come from the apgcode
    # A mask of the cells that have each period, shortest first.
    cell_periods: dict[int, Pattern] | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of_cycle(cls, cycle: Cycle, pattern: Pattern) -> "Identity":
        return cls(cycle.kind, pattern.rule, *cycle, settles_at=pattern.generation)

    def noting(self, why: str) -> "Identity":
        """With one more reason why something is missing."""
        known = self.limit_reached
        if known and why not in known:
            return replace(self, limit_reached=f"{known}; {why}")
        return replace(self, limit_reached=known or why)

    @property
    def name(self) -> str:
        return self.label or (common_name(self.apgcode, self.rule) if self.apgcode else UNKNOWN)

    @property
    def cycle(self) -> Cycle:
        return Cycle(self.period or 1, self.dx or 0, self.dy or 0)

    @property
    def repeats(self) -> bool:
        """Whether the whole comes back after `period`, which a gun does not."""
        return self.kind in ("still life", "oscillator", "spaceship")

    @property
    def speed(self) -> str | None:
        """Such as "c/4 diagonal", "17c/45 orthogonal" or "(2,1)c/6 oblique"."""
        return _speed(self.cycle)

    @property
    def direction(self) -> str | None:
        return compass(self.dx or 0, self.dy or 0, self.rule)

    @property
    def law(self) -> str | None:
        """The population's leading term, such as "t/6" or "t^2/768"."""
        return term(self.coefficient, self.degree) if self.coefficient and self.degree else None

    @property
    def stator(self) -> Pattern | None:
        """The mask of the cells that are alive and never change."""
        return None if self.cell_periods is None else self.cell_periods.get(1, empty())

    @property
    def rotor(self) -> Pattern | None:
        """The mask of the cells that change."""
        if self.cell_periods is None:
            return None
        changing = (cells for period, cells in self.cell_periods.items() if period > 1)
        return reduce(or_, changing, empty())

    def cells_by_period(self) -> dict[int, int]:
        return {period: cells.population for period, cells in (self.cell_periods or {}).items()}

    def summary(self) -> str:
        """One line."""
        if self.kind == "empty":
            return "empty"
        if self.kind == "unknown":
            return f"unknown: {self.limit_reached}"
        if self.kind == "growth":
            return f"{'linear' if self.degree == 1 else 'quadratic'} growth, as {self.law}"
        if self.kind == "soup":
            if self.census is None:
                return f"settles at generation {self.settles_at}"
            if not (count := self.census.total()):
                return f"dies out at generation {self.settles_at}"
            return f"settles at generation {self.settles_at}, as {_objects(count)}"
        named = f"unknown {self.kind}" if self.name == UNKNOWN else f"{self.name}: {self.kind}"
        facts = [named if self.repeats or self.label else self.kind]
        if self.kind != "still life":
            facts.append(f"period {self.period}")
        if self.speed:
            facts.append(f"speed {self.speed}")
        if self.law:
            facts.append(f"grows as {self.law}")
        return ", ".join(facts)

    def describe(self) -> str:
        """The summary, then the details and the census, a line each."""
        lines = [self.summary()]
        if self.speed:
            lines.append(f"moves by ({self.dx}, {self.dy}) each period")
        if self.apgcode:
            lines.append(f"apgcode {self.apgcode}")
        lines += [*self._figures(), *self._growth()]
        if self.limit_reached and self.kind != "unknown":
            lines.append(f"note: {self.limit_reached}")
        if self.census and (self.kind == "soup" or self.census.total() > 1):
            if self.kind != "soup":
                lines.append(f"made of {_objects(self.census.total())}")
            lines += _table(self.objects())
        return "\n".join(lines)

    def _figures(self) -> list[str]:
        if self.heat is None or self.kind == "still life":
            return []
        least, most = self.min_population, self.max_population
        lines = [f"population {least}" + (f" to {most}" if least != most else "")]
        lines[0] += f", heat {_rounded(self.heat)}, mod {self.mod or UNKNOWN}"
        if self.volatility is not None and self.strict_volatility is not None:
            counts = self.cells_by_period()
            stator = counts.pop(1, 0)
            rotor = ", ".join(f"{count} of period {period}" for period, count in counts.items())
            lines += [
                f"volatility {_rounded(self.volatility)}, "
                f"strict volatility {_rounded(self.strict_volatility)}",
                f"cells: {stator} in the stator; in the rotor {rotor}",
            ]
        return lines

    def _growth(self) -> list[str]:
        if not (self.degree and self.coefficient_range):
            return []
        least, most = (term(each, self.degree) for each in self.coefficient_range)
        lines = [f"that is the mean: by phase, it is from {least} to {most}"] * (least != most)
        lines.append(
            f"checked from generation {self.checked_from} to {self.checked_to}, not proved"
        )
        if self.emits:
            lines.append("emits each period")
            lines += _table([(e.number, e.name, e.apgcode or "", e.heading) for e in self.emits])
        return lines

    def objects(self) -> list[tuple[int, str, str]]:
        """The census as rows of count, name and apgcode."""
        counts = self.census or Counter[str]()
        return [(count, common_name(code, self.rule), code) for code, count in counts.items()]

    def as_dict(self) -> dict[str, Any]:
        """Everything, as values that JSON can hold."""
        periods = {str(period): count for period, count in self.cells_by_period().items()}
        facts = {name: value for name, value in vars(self).items() if name != "label"}
        return facts | {
            "name": self.name,
            "speed": self.speed,
            "direction": self.direction,
            "rule": str(self.rule),
            "census": None if self.census is None else dict(self.census),
            "coefficient": self.coefficient and str(self.coefficient),
            "coefficient_range": self.coefficient_range and list(map(str, self.coefficient_range)),
            "emits": self.emits and [emission.as_dict() for emission in self.emits],
            "cell_periods": periods or None,
        }


def _objects(count: int) -> str:
    return "1 object" if count == 1 else f"{count} objects"


def _rounded(figure: float) -> str:
    return f"{figure:.2f}".rstrip("0").rstrip(".")


def _table(rows: list[Any]) -> list[str]:
    """Rows of a count and some words, in columns."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return [
        "".join(f"  {cell:{w}}" for cell, w in zip(row, widths, strict=True) if w).rstrip()
        for row in rows
    ]
