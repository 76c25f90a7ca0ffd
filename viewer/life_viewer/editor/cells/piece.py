"""Cells that are being carried: a selection's contents, or a ghost. Every method is a writer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Literal

import life_engine as life
from life_viewer.editor.cells import lattice, shapes, states
from life_viewer.editor.cells.retiming import retimed
from life_viewer.editor.measuring import measured

MOST_UNLIKE_COPIES = 4096


class PasteMode(Enum):
    OR = "Or"
    XOR = "Xor"
    COPY = "Copy"


@dataclass(frozen=True)
class Piece:
    """Cells and the frame around them. The rule is unbounded, so nothing is lost in transit.

    `moved` and `ticks` say how far it has been shifted and rephased since it was taken up.
    """

    cells: life.Pattern
    rect: life.Rect
    moved: tuple[int, int] = field(default=(0, 0), compare=False)
    ticks: int = field(default=0, compare=False)
    is_repeated: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, cells: life.Pattern, rect: life.Rect | None = None) -> "Piece":
        """With no `rect`, the frame is tight."""
        rect = rect or cells.bounds or life.Rect(0, 0, 0, 0)
        return cls(cells.with_rule(cells.rule.unbounded()), rect)

    def measured(self) -> "Piece":
        measured(self.cells)
        return self

    def shifted(self, dx: int, dy: int) -> "Piece":
        moved = life.wrap(self.moved[0] + dx), life.wrap(self.moved[1] + dy)
        return replace(
            self, cells=self.cells.shift(dx, dy), rect=self.rect.shift(dx, dy), moved=moved
        )

    def turned(self, degrees: Literal[90, -90]) -> "Piece":
        """Turned about its middle. Rounding toward zero makes opposite turns cancel exactly."""
        if lattice.has_triangles(self.cells.rule):
            raise life.PatternError("triangles have no quarter turn, but they can be flipped")
        if self.cells.rule.is_hexagonal:
            return self._tight_round(lattice.moved_on_hexagons(self.cells, degrees))
        x, y, width, height = self.rect
        inset = int((width - height) / 2)
        rect = life.Rect(x, y, height, width).shift(inset, -inset)
        left, top = (-(y + height - 1), x) if degrees == 90 else (y, -(x + width - 1))
        cells = self.cells.rotate(degrees).shift(rect.x - left, rect.y - top)
        return replace(self, cells=cells, rect=rect)

    def flipped(self, axis: Literal["x", "y"]) -> "Piece":
        if self.cells.rule.is_hexagonal:
            return self._tight_round(lattice.moved_on_hexagons(self.cells, axis))
        x, y, width, height = self.rect
        dx, dy = (2 * x + width - 1, 0) if axis == "x" else (0, 2 * y + height - 1)
        aside = 0
        # Triangles must land on their like, or on the other kind if they are now upside down.
        if lattice.has_triangles(self.cells.rule) and (dx + dy) % 2 != (axis == "y"):
            aside = -1 if x % 2 else 1  # so that a second flip brings it back
        cells = self.cells.flip(axis).shift(dx + aside, dy)
        return replace(self, cells=cells, rect=self.rect.shift(aside, 0))

    def _tight_round(self, cells: life.Pattern) -> "Piece":
        return replace(self, cells=cells, rect=cells.bounds or self.rect)

    def stepped(self, direction: Literal[1, -1], rule: life.Rule) -> "Piece":
        """Its next or previous phase."""
        # Under a flashing rule only every other generation matches the field's background.
        return self.retimed(direction * rule.background_period, rule)

    def retimed(self, generations: int, rule: life.Rule) -> "Piece":
        """So many generations on or back, as if alone on the field."""
        cells = retimed(self.cells.with_rule(rule), generations)
        return replace(self._holding(cells), ticks=self.ticks + generations)

    def repeated(self, count: int, dx: int, dy: int, generations: int, rule: life.Rule) -> "Piece":
        """So many in all, each (dx, dy) from the last and so many generations further on."""
        # Once a copy is the first again, but for its place, the rest follow by doubling.
        copies = [self.cells.with_rule(rule.unbounded())]
        dx, dy = lattice.aligned(rule, dx, dy)
        while len(copies) < count:
            following = retimed(copies[-1], generations).shift(dx, dy)
            if (lap := _shift_between(copies[0], following)) or not following:
                break
            if len(copies) == MOST_UNLIKE_COPIES:
                raise life.PatternError(f"at most {MOST_UNLIKE_COPIES:,} copies can all differ")
            copies.append(following)
        else:
            lap = None
        cells = copies[0] - copies[0]
        for place, copy in enumerate(copies):
            laps = -(-(count - place) // len(copies))
            cells = states.laid_over(cells, shapes.repeated(copy, laps, *lap) if lap else copy)
        return replace(self._holding(cells), is_repeated=True)

    def _holding(self, cells: life.Pattern) -> "Piece":
        """The frame moves rather than clip them."""
        piece = Piece.of(cells, None if cells.clear(self.rect) else self.rect)
        return replace(self, cells=piece.cells, rect=piece.rect)

    def landed_on(
        self, pattern: life.Pattern, mode: PasteMode
    ) -> tuple[life.Pattern, tuple[str, ...]]:
        """The pattern with this piece in it, and remarks on the cells that it cannot hold."""
        cells, losses = states.converted(self.cells, pattern.rule)
        if mode is PasteMode.COPY:
            return pattern.clear(self.rect) | cells, losses
        combine = states.toggled_by if mode is PasteMode.XOR else states.laid_over
        return combine(pattern, cells), losses


def _shift_between(first: life.Pattern, second: life.Pattern) -> tuple[int, int] | None:
    if not (first.bounds and second.bounds):
        return None
    dx, dy = second.bounds.x - first.bounds.x, second.bounds.y - first.bounds.y
    return (dx, dy) if first.shift(dx, dy) == second else None


Change = Callable[[Piece, life.Rule], Piece]


@dataclass(frozen=True)
class Placement:
    """A piece held over a pattern, `offset` cells from where its own coordinates put it."""

    beneath: life.Pattern
    piece: Piece
    offset: tuple[int, int]
    mode: PasteMode = PasteMode.OR

    @property
    def rect(self) -> life.Rect:
        return self.piece.rect.shift(*self.offset)
