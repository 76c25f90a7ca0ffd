"""The brush, and the presses that paint with it: strokes, shapes and flood fills."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells import flood, shapes
from life_viewer.editor.cells.shapes import Cell
from life_viewer.editor.cells.symmetry import Kaleidoscope
from life_viewer.editor.editing.drags import Drag, offset_text
from life_viewer.editor.editing.selected import Selected
from life_viewer.editor.measuring import measured
from life_viewer.field.view import Pixel

if TYPE_CHECKING:
    from life_viewer.editor.editing.tools import Pointer

_LANE = "shape"


@dataclass(frozen=True)
class Brush:
    """State 0 erases. `is_solid` fills rectangles and ellipses."""

    state: int = 1
    is_solid: bool = False
    kaleidoscope: Kaleidoscope | None = None

    def state_under(self, rule: life.Rule) -> int:
        return self.state if self.state < rule.states else 1

    def toggling(self, pattern: life.Pattern, cell: Cell) -> "Brush":
        """An eraser, if the cell is as this would make it."""
        is_same = pattern.state_at(*cell) == self.state_under(pattern.rule)
        return replace(self, state=0) if is_same else self

    def covered(self, mask: life.Pattern) -> life.Pattern:
        return self.kaleidoscope.completed(mask) if self.kaleidoscope else mask

    def paint(self, pattern: life.Pattern, mask: life.Pattern) -> life.Edited:
        mask, grid = self.covered(mask), pattern.rule.grid
        spills = grid and mask.clear(grid.rect)
        remarks = ("Cells outside the bounded grid are dropped",) if spills else ()
        return life.Edited(pattern.painted(mask, self.state_under(pattern.rule)), remarks=remarks)


class Stroke(Drag):
    """The first cell decides between drawing and erasing."""

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        self._brush, self._has_begun = pointer.brush, False
        pointer.session.runner.begin_gesture()
        self._paint(self.start, 0, 0)

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        view, cell = self.pointer.camera.view, self.pointer.cell
        dx, dy = life.wrap(cell[0] - last_cell[0]), life.wrap(cell[1] - last_cell[1])
        # A longer way than across the view means that the view has leapt, not the hand.
        is_stroke = max(abs(dx), abs(dy)) * view.scale <= 2 * max(view.width, view.height)
        if (dx or dy) and view.zoom >= 0 and is_stroke:
            self._paint(last_cell, dx, dy)

    def _paint(self, start: Cell, dx: int, dy: int) -> None:
        def change(pattern: life.Pattern) -> life.Edited:
            if not self._has_begun:
                self._brush, self._has_begun = self._brush.toggling(pattern, self.start), True
            return self._brush.paint(pattern, shapes.line(start, dx, dy))

        self.pointer.session.runner.edit(change, "drawing")

    def end(self, cancelled: bool) -> None:
        self.pointer.session.runner.end_gesture()


class Shaping(Drag):
    """`mask` shows the shape, a moment behind the pointer, until it is let go and painted."""

    scrolls_at_edges = True
    label = ""

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        self.mask: life.Pattern | None = None
        self._shown: object = None
        self.moved(self.start, pointer.pixel)

    @property
    def reach(self) -> Cell:
        return self.diagonal if self.pointer.shift else (self.dx, self.dy)

    @property
    def caption(self) -> str:
        return wording.dimensions(*self.box(*self.reach)[2:])

    def shape(self) -> Callable[[], life.Pattern]:
        """A function for another thread that makes the shape as it is now."""
        raise NotImplementedError

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        if self.reach == self._shown:
            return
        self._shown, make, brush = self.reach, self.shape(), self.pointer.brush

        def work() -> life.Pattern:
            return measured(brush.covered(make()))

        def show(mask: life.Pattern | None) -> None:
            self.mask = mask

        start = self.pointer.session.jobs.start
        start(self.label, work, show, failed=lambda _: show(None), lane=_LANE, latest=True)

    def end(self, cancelled: bool) -> None:
        session, make, brush = self.pointer.session, self.shape(), self.pointer.brush
        session.jobs.cancel(_LANE)
        if not cancelled:
            session.runner.edit(lambda pattern: brush.paint(pattern, make()), self.label)


class Lining(Shaping):
    label = "line"

    @property
    def reach(self) -> Cell:
        return self.straight

    @property
    def caption(self) -> str:
        return offset_text(*self.reach)

    def shape(self) -> Callable[[], life.Pattern]:
        return partial(shapes.line, self.start, *self.reach)


class Boxing(Shaping):
    label = "rectangle"

    def shape(self) -> Callable[[], life.Pattern]:
        return partial(shapes.rectangle, self.box(*self.reach), self.pointer.brush.is_solid)


class Rounding(Shaping):
    label = "ellipse"

    def shape(self) -> Callable[[], life.Pattern]:
        return partial(shapes.ellipse, self.box(*self.reach), self.pointer.brush.is_solid)


class Flooding(Drag):
    """It stays inside the selection, if it starts there, and inside a bounded grid."""

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        brush, cell = pointer.brush, self.start

        def change(pattern: life.Pattern, selected: Selected | None) -> life.Edited:
            grid = pattern.rule.grid
            limits = (selected and selected.frame_at(pattern.generation), grid and grid.rect)
            limit = next((rect for rect in limits if rect and rect.contains(*cell)), None)
            return brush.toggling(pattern, cell).paint(pattern, flood.region(pattern, cell, limit))

        pointer.session.runner.edit_selected(change, "flood fill")


class Sampling(Drag):
    """The eyedropper: the brush takes a cell's state, and the tool before comes back."""

    def end(self, cancelled: bool) -> None:
        pointer = self.pointer
        pointer.borrowed = None
        if not cancelled:
            pointer.choose_state(pointer.session.pattern.state_at(*pointer.cell))
