"""What is selected, as the value that travels in the runner's snapshots and undo entries."""

import math
from dataclasses import dataclass, replace

import life_engine as life
from life_viewer.editor.cells.piece import Piece
from life_viewer.editor.measuring import measured


@dataclass(frozen=True)
class Lifted:
    """`whole` taken apart into the selected cells and the others.

    While the field is still `whole`, the next move starts from these parts. So a selection that
    passes over other cells neither sweeps them up nor wipes them out.
    """

    piece: Piece
    beneath: life.Pattern
    whole: life.Pattern

    def measured(self) -> "Lifted":
        measured(self.beneath)
        self.piece.measured()
        return self


@dataclass(frozen=True)
class Selected:
    rect: life.Rect
    picked: life.PickedObject | None = None
    lifted: Lifted | None = None
    is_being_placed: bool = False

    def frame_at(self, generation: int) -> life.Rect:
        """The rectangle, which travels with a picked spaceship."""
        if not self.picked or generation == self.picked.pattern.generation:
            return self.rect
        x, y = self.picked.centre_at(generation)
        width, height = self.rect.width, self.rect.height
        corner = math.floor(x - width / 2 + 0.5), math.floor(y - height / 2 + 0.5)
        return life.Rect(0, 0, width, height).shift(*corner)

    def is_lifted_from(self, pattern: life.Pattern) -> bool:
        whole = self.lifted.whole if self.lifted else None
        return whole is not None and whole == pattern and whole.generation == pattern.generation

    def contents(self, pattern: life.Pattern) -> Piece:
        """All that is inside the rectangle, or the object alone."""
        if self.picked:
            return self.lift(pattern).piece
        return Piece.of(pattern.crop(self.rect), self.rect)

    def lift(self, pattern: life.Pattern) -> Lifted:
        if self.lifted and self.is_lifted_from(pattern):
            # Equal patterns may differ in their notes, which may have been edited since.
            notes = pattern.name, pattern.author, pattern.comments, pattern.anchor
            return replace(self.lifted, beneath=self.lifted.beneath.with_notes(*notes))
        own = self.picked.found_in(pattern) if self.picked else pattern.crop(self.rect)
        if own is None:
            raise life.PatternError("the object has changed; pick it again")
        return Lifted(Piece.of(own, None if self.picked else self.rect), pattern - own, pattern)
