"""The copies of a part, held as masks, so that there may be any number of them."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import index, or_
from typing import Any, NamedTuple

import numpy as np

from life_engine.analysis.arguments import checked
from life_engine.analysis.cells import Cells
from life_engine.analysis.scope import plane_rule
from life_engine.arguments import checked_rect
from life_engine.building import empty
from life_engine.circuits.joins import folded_in, unrolled
from life_engine.circuits.poses import Pose
from life_engine.circuits.shapes import Orientation, Shape, stamped
from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect, wrap
from life_engine.pattern import Pattern
from life_engine.progress import portion, report

_EVERYWHERE = Rect(-HALF_FIELD, -HALF_FIELD, FIELD_SIDE, FIELD_SIDE)
_LISTED_AT_ONCE = 4096


class Match(NamedTuple):
    """A copy: the part after `phase` generations, in this orientation, with this box."""

    place: Rect
    orientation: Orientation
    phase: int

    def as_dict(self) -> dict[str, Any]:
        return self.place._asdict() | {"orientation": str(self.orientation), "phase": self.phase}


class Copies(NamedTuple):
    """Those in one pose. Each cell of `mask` is where one has its first picture's corner."""

    pose: Pose
    mask: Pattern

    def from_mask(self, cells: Cells) -> Cells:
        """Cells of the pose's shape, as offsets from the mask's."""
        return np.asarray(cells - self.pose.template.corners[0])

    @property
    def box(self) -> Rect:
        """A copy's box, from its cell in the mask."""
        return self.pose.shape.shift(-self.pose.template.corners[0]).box

    def cornered_in(self, rect: Rect) -> "Copies":
        """Those whose box has its top left cell in the rectangle."""
        x, y, _, _ = self.box
        return Copies(self.pose, self.mask.crop(rect.shift(-x, -y)))

    def cells(self) -> Pattern:
        return stamped(self.mask, self.from_mask(self.pose.shape.cells))

    def with_cells_in(self, rest: Pattern) -> "Copies":
        """Those whose core has a piece among these cells."""
        free, waiting = unrolled(rest, max(self.box[2:])).occupied(), self.mask
        for dx, dy in self.from_mask(self.pose.core.first_cells()).tolist():
            if not (waiting := (waiting.shift(dx, dy) - free).shift(-dx, -dy)):
                break
        return Copies(self.pose, self.mask - waiting)


def claimed(copies: Sequence[Copies], pattern: Pattern) -> tuple[list[Copies], Pattern]:
    """The copies, less those that lie within larger ones, and the cells that are in none.

    Two copies may share a piece.
    """
    kept = list(copies)
    order = sorted(range(len(kept)), key=lambda number: -len(kept[number].pose.shape.cells))
    for done, number in enumerate(order):
        report(done / len(order))
        with portion(done / len(order), done / len(order)):
            kept[number] = each = kept[number].with_cells_in(pattern)
            pattern = pattern.painted(folded_in(each.cells(), pattern.rule.grid), 0)
    return kept, pattern


class Matches:
    """The copies of a part in `pattern`, in the reading order of their boxes' corners.

    `period` is the number of phases that were looked for, or None if only the part as it was given.
    """

    def __init__(self, pattern: Pattern, copies: Sequence[Copies], period: int | None) -> None:
        self.pattern, self.period = pattern, period
        self._copies = [each for each in copies if each.mask]
        self.count = _count(self._copies)

    def __bool__(self) -> bool:
        return self.count > 0

    def __len__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        return f"<Matches: {self.count}>"

    def __iter__(self) -> Iterator[Match]:
        return _from(self._copies, _EVERYWHERE, 0)

    def __getitem__(self, number: int) -> Match:
        if not -self.count <= index(number) < self.count:
            raise IndexError(f"there are only {self.count:,} matches")
        return next(_from(self._copies, _EVERYWHERE, number % self.count))

    def within(self, rect: Rect) -> "Matches":
        """Those whose box has its top left cell in the rectangle."""
        rect = checked_rect(rect)
        return Matches(self.pattern, [each.cornered_in(rect) for each in self._copies], self.period)

    @cached_property
    def mask(self) -> Pattern:
        """The cells of all the copies."""
        cells = reduce(or_, (each.cells() for each in self._copies), empty())
        return folded_in(cells, self.pattern.rule.grid)

    def replaced(self, replacement: Pattern) -> Pattern:
        """The pattern with each copy taken out, and the replacement put in.

        The replacement is given where it belongs beside the part itself. For each copy it is run,
        turned and moved as the part was.
        """
        rule = self.pattern.rule
        new = checked(replacement, "the replacement").with_rule(plane_rule(rule))
        result = self.pattern.painted(self.mask, 0)
        shapes = {0: Shape.of(new)}
        for each in sorted(self._copies, key=lambda each: each.pose.phase):
            orientation, phase = each.pose.orientation, each.pose.phase
            if phase not in shapes:
                shapes[phase] = Shape.of(new.advance(phase))
            for state, cells in shapes[phase].turned(orientation).by_state().items():
                placed = stamped(each.mask, each.from_mask(cells))
                result = result.painted(folded_in(placed, rule.grid), state)
        return result


def _count(copies: Sequence[Copies]) -> int:
    return sum(each.mask.population for each in copies)


def _from(copies: Sequence[Copies], rect: Rect, skip: int) -> Iterator[Match]:
    """The copies, all cornered in `rect`, but the first `skip`. It halves rows, then columns."""
    report()
    x, y, width, height = rect
    if _count(copies) <= _LISTED_AT_ONCE or width == height == 1:
        yield from _listed(copies)[skip:]
        return
    if height > 1:
        first, second = (Rect(x, top, width, height // 2) for top in (y, y + height // 2))
    else:
        first, second = (Rect(left, y, width // 2, 1) for left in (x, x + width // 2))
    early = [each.cornered_in(first) for each in copies]
    if skip < _count(early):
        yield from _from([each for each in early if each.mask], first, skip)
    late = [
        Copies(each.pose, each.mask - gone.mask) for each, gone in zip(copies, early, strict=True)
    ]
    yield from _from([each for each in late if each.mask], second, max(skip - _count(early), 0))


def _listed(copies: Sequence[Copies]) -> list[Match]:
    found = []
    for each in copies:
        (dx, dy, width, height), pose = each.box, each.pose
        found += [
            Match(Rect(wrap(x + dx), wrap(y + dy), width, height), pose.orientation, pose.phase)
            for x, y in each.mask.cells().tolist()
        ]
    return sorted(found, key=lambda match: (match.place.y, match.place.x))
