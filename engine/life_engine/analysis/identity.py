"""What the analysis found, and the one way in which it is put into words."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from life_engine.analysis.cycles import Cycle
from life_engine.analysis.names import UNKNOWN, common_name
from life_engine.rules import Rule

Kind = Literal["empty", "still life", "oscillator", "spaceship", "soup", "unknown"]


@dataclass(frozen=True)
class Identity:
    """What a pattern is.

    `period`, `dx`, `dy` and `apgcode` are None unless it repeats as a whole. `settles_at` and
    `census` (counts by apgcode, the commonest first) are None unless it settles. Whenever something
    is missing because the search stopped, `limit_reached` says why.
    """

    kind: Kind
    rule: Rule = field(repr=False)
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    apgcode: str | None = None
    settles_at: int | None = None
    census: Counter[str] | None = field(default=None, hash=False)
    limit_reached: str | None = None

    @property
    def name(self) -> str:
        return common_name(self.apgcode, self.rule) if self.apgcode else UNKNOWN

    @property
    def speed(self) -> str | None:
        """A spaceship's speed: "c/4 diagonal", "17c/45 orthogonal" or "(2,1)c/6 oblique"."""
        if not (self.period and (self.dx or self.dy)):
            return None
        period, dx, dy = Cycle(self.period, self.dx or 0, self.dy or 0).velocity
        minor, major = sorted((abs(dx), abs(dy)))
        per = f"c/{period}" if period > 1 else "c"
        if 0 < minor < major:
            return f"({major},{minor}){per} oblique"
        return f"{major if major > 1 else ''}{per} {'diagonal' if minor else 'orthogonal'}"

    def summary(self) -> str:
        """One line."""
        if self.kind == "empty":
            return "empty"
        if self.kind == "unknown":
            return f"unknown: {self.limit_reached}"
        if self.kind == "soup":
            if self.census is None:
                return f"settles at generation {self.settles_at}"
            if not (count := self.census.total()):
                return f"dies out at generation {self.settles_at}"
            return f"settles at generation {self.settles_at}, as {_objects(count)}"
        facts = [f"unknown {self.kind}" if self.name == UNKNOWN else f"{self.name}: {self.kind}"]
        if self.kind != "still life":
            facts.append(f"period {self.period}")
        if self.speed:
            facts.append(f"speed {self.speed}")
        return ", ".join(facts)

    def describe(self) -> str:
        """The summary, then the details and the census, a line each."""
        lines = [self.summary()]
        if self.speed:
            lines.append(f"moves by ({self.dx}, {self.dy}) each period")
        if self.apgcode:
            lines.append(f"apgcode {self.apgcode}")
        if self.limit_reached and self.kind != "unknown":
            lines.append(f"note: {self.limit_reached}")
        if self.census and (self.kind == "soup" or self.census.total() > 1):
            if self.kind != "soup":
                lines.append(f"made of {_objects(self.census.total())}")
            rows = self.objects()
            digits = max(len(str(count)) for count, _, _ in rows)
            letters = max(len(name) for _, name, _ in rows)
            lines += [f"  {count:{digits}}  {name:{letters}}  {code}" for count, name, code in rows]
        return "\n".join(lines)

    def objects(self) -> list[tuple[int, str, str]]:
        """The census as rows of count, name and apgcode."""
        counts = self.census or Counter[str]()
        return [(count, common_name(code, self.rule), code) for code, count in counts.items()]

    def as_dict(self) -> dict[str, Any]:
        """Everything, as values that JSON can hold."""
        facts = {"name": self.name, "speed": self.speed, "rule": str(self.rule)}
        return vars(self) | facts | {"census": None if self.census is None else dict(self.census)}


def _objects(count: int) -> str:
    return "1 object" if count == 1 else f"{count} objects"
