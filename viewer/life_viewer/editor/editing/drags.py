"""Presses of a mouse button on the field that move the view, a selection or its edges."""

from typing import TYPE_CHECKING

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells import lattice
from life_viewer.editor.cells.piece import Placement
from life_viewer.editor.cells.shapes import Cell
from life_viewer.field.view import Pixel

if TYPE_CHECKING:
    from life_viewer.editor.editing.tools import Pointer

SLIP_POINTS = 3  # a click that moves no further than this is not a drag


def offset_text(dx: int, dy: int) -> str:
    return f"dx {wording.count(dx)}, dy {wording.count(dy)}"


class Drag:
    """One press of a button, until its release. `dx` and `dy` are the cells travelled so far."""

    scrolls_at_edges = False
    cursor = "crosshair"

    def __init__(self, pointer: "Pointer") -> None:
        self.pointer = pointer
        self.start = self._cell = pointer.cell
        self.dx = self.dy = 0
        self.has_moved = False
        self._first_pixel = self._pixel = pointer.pixel

    @property
    def straight(self) -> Cell:
        """The way travelled; with Shift, the nearest along a row, a column or a diagonal."""
        dx, dy = self.dx, self.dy
        if not self.pointer.shift:
            return dx, dy
        if 5 * min(abs(dx), abs(dy)) < 2 * max(abs(dx), abs(dy)):
            return (dx, 0) if abs(dx) > abs(dy) else (0, dy)
        return self.diagonal

    @property
    def diagonal(self) -> Cell:
        side = (abs(self.dx) + abs(self.dy) + 1) // 2
        return -side if self.dx < 0 else side, -side if self.dy < 0 else side

    def box(self, dx: int, dy: int) -> life.Rect:
        """The rectangle from the first cell to the one (dx, dy) away."""
        width, height = (min(abs(d) + 1, life.FIELD_SIDE) for d in (dx, dy))
        return life.Rect(*self.start, width, height).shift(min(dx, 0), min(dy, 0))

    def follow(self) -> None:
        """Count the way from the last place. Zoomed far out, it may be over half the torus."""
        pixel, cell, view = self.pointer.pixel, self.pointer.cell, self.pointer.camera.view
        expected = view.cells_across(pixel[0] - self._pixel[0], pixel[1] - self._pixel[1])
        steps = []
        for axis in (0, 1):
            steps.append(expected[axis] + life.wrap(cell[axis] - self._cell[axis] - expected[axis]))
            slipped = abs(pixel[axis] - self._first_pixel[axis]) > self.pointer.px(SLIP_POINTS)
            self.has_moved |= slipped or (pixel == self._pixel and cell != self._cell)
        self.dx, self.dy = self.dx + steps[0], self.dy + steps[1]
        last_cell, last_pixel = self._cell, self._pixel
        self._cell, self._pixel = cell, pixel
        self.moved(last_cell, last_pixel)

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        pass

    def end(self, cancelled: bool) -> None:
        pass


class Panning(Drag):
    cursor = "hand"

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        x, y = self.pointer.pixel
        self.pointer.camera.pan(last_pixel[0] - x, last_pixel[1] - y)


def _reaching(start: int, length: int, place: int) -> tuple[int, int]:
    """A span on one axis of the torus, lengthened the shorter way round to hold a place."""
    beyond, before = (place - start) % life.FIELD_SIDE + 1, (start - place) % life.FIELD_SIDE
    if beyond <= length:
        return start, length
    return (start, beyond) if beyond - length <= before else (place, length + before)


class Selecting(Drag):
    """A click selects nothing, or with Shift extends the selection."""

    scrolls_at_edges = True

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        self._extended = pointer.selection.frame if pointer.shift else None

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        if self.has_moved:
            self.pointer.selection.select(self.box(self.dx, self.dy))

    def end(self, cancelled: bool) -> None:
        if self.has_moved and not cancelled:
            return
        rect = None
        if not cancelled and (old := self._extended) and old.width:
            x, width = _reaching(old.x, old.width, self.start[0])
            y, height = _reaching(old.y, old.height, self.start[1])
            rect = life.Rect(x, y, width, height)
        self.pointer.selection.select(rect)


class Resizing(Drag):
    """A handle takes its edges to the nearest grid lines. No cell changes."""

    scrolls_at_edges = True

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        frame, handle = pointer.selection.frame, pointer.handle
        assert frame and handle
        self._frame, self._sides, self._first_halves = frame, handle, self._halves()

    def _halves(self) -> list[bool]:
        """On each axis, whether the pointer is in the far half of its cell."""
        place = self.pointer.camera.view.place_at(*self.pointer.pixel)
        return [coordinate % 1 < 0.5 for coordinate in place]

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        spans = []
        for axis, travelled in enumerate((self.dx, self.dy)):
            change = travelled + self._halves()[axis] - self._first_halves[axis]
            low = self._frame[axis] + change * (self._sides[axis] < 0)
            high = self._frame[axis] + self._frame[axis + 2] + change * (self._sides[axis] > 0)
            spans.append((life.wrap(min(low, high)), min(abs(high - low) or 1, life.FIELD_SIDE)))
        (x, width), (y, height) = spans
        self.pointer.selection.select(life.Rect(x, y, width, height))

    def end(self, cancelled: bool) -> None:
        if cancelled:
            self.pointer.selection.select(self._frame)


class _ResizingAcross(Resizing):
    cursor = "across"


class _ResizingDown(Resizing):
    cursor = "down"


class _ResizingCorner(Resizing):
    cursor = "corner"


class _ResizingOtherCorner(Resizing):
    cursor = "other_corner"


def resizing(sides: Cell) -> type[Resizing]:
    if not all(sides):
        return _ResizingAcross if sides[0] else _ResizingDown
    return _ResizingCorner if sides[0] == sides[1] else _ResizingOtherCorner


class Moving(Drag):
    """The cells are only drawn at an offset until they are let go."""

    scrolls_at_edges = True
    cursor = "move"

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        pointer.session.runner.begin_gesture()
        pointer.carrying = self
        self._lifted = pointer.selection.lift()
        self._offset = (0, 0)

    @property
    def placement(self) -> Placement | None:
        lifted = self._lifted.result() if self._lifted.succeeded and self.has_moved else None
        return Placement(lifted.beneath, lifted.piece, self._offset) if lifted else None

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        if self.has_moved:
            self._offset = lattice.aligned(self.pointer.session.pattern.rule, *self.straight)
            self.pointer.camera.locked = False

    def end(self, cancelled: bool) -> None:
        def put_down(_: object = None) -> None:
            if self.pointer.carrying is self:
                self.pointer.carrying = None

        if self.has_moved and not cancelled:
            move = self.pointer.selection.transform
            move("move", lambda piece, _: piece.shifted(*self._offset)).then(put_down, put_down)
        else:
            put_down()
        self.pointer.session.runner.end_gesture()
        if not (self.has_moved or cancelled):
            self.pointer.click_in_selection()
