"""Cells that are being carried: a selection's contents, or a ghost. Every method is a writer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Literal

import life_engine as life
from life_viewer.editor import wording

PHASE_SEARCH_GENERATIONS = 4096


class PasteMode(Enum):
    OR = "Or"
    XOR = "Xor"
    COPY = "Copy"


def converted(cells: life.Pattern, rule: life.Rule) -> tuple[life.Pattern, tuple[str, ...]]:
    """The cells under another rule, and remarks on what that loses."""
    changed = cells.with_rule(rule)
    if dropped := cells.population - changed.population:
        return changed, (f"Dropped {wording.counted(dropped, 'cell')} outside the bounded grid",)
    return changed, ()


def _earlier(cells: life.Pattern, generations: int) -> life.Pattern:
    """What something that repeats was, so many generations ago."""
    rule = cells.rule
    # A ship on a bounded plane repeats only without the walls; an agar, only on its grid.
    for alone in dict.fromkeys((cells.with_rule(rule.unbounded()), cells)):
        found = life.identify(alone, PHASE_SEARCH_GENERATIONS)
        if found.period is None:
            continue
        laps, rest = divmod(-generations, found.period)
        earlier = alone.advance(rest).with_rule(rule.unbounded())
        earlier = earlier.shift(laps * (found.dx or 0), laps * (found.dy or 0))
        if not rule.grid:
            return earlier
        # What has left by one edge comes in by the opposite one. Other joins fail the check.
        _, _, width, height = rule.grid.rect
        earlier |= earlier.shift(width, 0) | earlier.shift(-width, 0)
        earlier |= earlier.shift(0, height) | earlier.shift(0, -height)
        earlier = earlier.with_rule(rule)
        if earlier.advance(generations) == cells:
            return earlier
    where = ", clear of the grid's edge," if rule.grid else ""
    raise life.PatternError(f"only something that repeats{where} can be moved back in phase")


@dataclass(frozen=True)
class Piece:
    """Cells and the frame around them. The rule is unbounded, so nothing is lost in transit."""

    cells: life.Pattern
    rect: life.Rect

    @classmethod
    def of(cls, cells: life.Pattern, rect: life.Rect | None = None) -> "Piece":
        """With no `rect`, the frame is tight."""
        rect = rect or cells.bounds or life.Rect(0, 0, 0, 0)
        return cls(cells.with_rule(cells.rule.unbounded()), rect)

    def shifted(self, dx: int, dy: int) -> "Piece":
        return Piece(self.cells.shift(dx, dy), self.rect.shift(dx, dy))

    def turned(self, degrees: Literal[90, -90]) -> "Piece":
        """Turned about its middle. Rounding toward zero makes opposite turns cancel exactly."""
        x, y, width, height = self.rect
        inset = int((width - height) / 2)
        rect = life.Rect(x, y, height, width).shift(inset, -inset)
        left, top = (-(y + height - 1), x) if degrees == 90 else (y, -(x + width - 1))
        return Piece(self.cells.rotate(degrees).shift(rect.x - left, rect.y - top), rect)

    def flipped(self, axis: Literal["x", "y"]) -> "Piece":
        x, y, width, height = self.rect
        dx, dy = (2 * x + width - 1, 0) if axis == "x" else (0, 2 * y + height - 1)
        return Piece(self.cells.flip(axis).shift(dx, dy), self.rect)

    def stepped(self, direction: Literal[1, -1], rule: life.Rule) -> "Piece":
        """Its next or previous phase, alone on the field. The frame moves rather than clip it."""
        # Under a flashing rule only every other generation matches the field's background.
        generations = len(rule.phases)
        cells = self.cells.with_rule(rule)
        cells = cells.advance(generations) if direction == 1 else _earlier(cells, generations)
        return Piece.of(cells, None if cells.clear(self.rect) else self.rect)

    def landed_on(
        self, pattern: life.Pattern, mode: PasteMode
    ) -> tuple[life.Pattern, tuple[str, ...]]:
        """The pattern with this piece in it, and remarks on the cells that it cannot hold."""
        cells, losses = converted(self.cells, pattern.rule)
        if mode is PasteMode.COPY:
            pattern = pattern.clear(self.rect)
        return pattern ^ cells if mode is PasteMode.XOR else pattern | cells, losses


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
