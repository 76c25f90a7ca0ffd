"""What the pointer does on the field. Positions are pixels of the camera's view."""

from enum import Enum

import life_engine as life
from life_viewer.editor.camera import Camera, Pixel
from life_viewer.editor.ghost import Cell, Ghost
from life_viewer.editor.piece import Placement
from life_viewer.editor.selection import Selection
from life_viewer.editor.session import Session

PICK_REACH_PIXELS = 12
MOST_PICK_REACH_CELLS = 256
SLIP_PIXELS = 3  # a click that moves no further than this is not a drag


class Tool(Enum):
    DRAW = "draw"
    PICK = "pick"
    SELECT = "select"
    PAN = "pan"


def line(start: Cell, dx: int, dy: int) -> list[Cell]:
    """The cells from `start` to the one (dx, dy) away, each touching the one before."""
    steps = max(abs(dx), abs(dy), 1)
    return [
        (start[0] + round(dx * step / steps), start[1] + round(dy * step / steps))
        for step in range(steps + 1)
    ]


class Drag:
    """One press of a button, until its release. `dx` and `dy` are the cells travelled so far."""

    scrolls_at_edges = False

    def __init__(self, pointer: "Pointer") -> None:
        self.pointer = pointer
        self.start = self._cell = pointer.cell
        self.dx = self.dy = 0
        self.has_moved = False
        self._first_pixel = self._pixel = pointer.pixel

    def follow(self) -> None:
        """Count the way from the last place. Zoomed far out, it may be over half the torus."""
        pixel, cell, view = self.pointer.pixel, self.pointer.cell, self.pointer.camera.view
        steps = []
        for axis in (0, 1):
            expected = view.cells_across(pixel[0] - self._pixel[0], pixel[1] - self._pixel[1])[axis]
            steps.append(expected + life.wrap(cell[axis] - self._cell[axis] - expected))
            slipped = abs(pixel[axis] - self._first_pixel[axis]) > SLIP_PIXELS
            self.has_moved |= slipped or (pixel == self._pixel and cell != self._cell)
        self.dx, self.dy = self.dx + steps[0], self.dy + steps[1]
        last_cell, last_pixel = self._cell, self._pixel
        self._cell, self._pixel = cell, pixel
        self.moved(last_cell, last_pixel)

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        raise NotImplementedError

    def end(self, cancelled: bool) -> None:
        pass


class Panning(Drag):
    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        x, y = self.pointer.pixel
        self.pointer.camera.pan(last_pixel[0] - x, last_pixel[1] - y)


class Stroke(Drag):
    """The first cell decides between drawing and erasing."""

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        self._erases: bool | None = None
        pointer.session.runner.begin_gesture()
        self._paint([self.start])

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        view, cell = self.pointer.camera.view, self.pointer.cell
        dx, dy = life.wrap(cell[0] - last_cell[0]), life.wrap(cell[1] - last_cell[1])
        # A longer way than across the view means that the view has leapt, not the hand.
        is_stroke = max(abs(dx), abs(dy)) * view.scale <= 2 * max(view.width, view.height)
        if (dx or dy) and view.zoom >= 0 and is_stroke:
            self._paint(line(last_cell, dx, dy))

    def _paint(self, cells: list[Cell]) -> None:
        session = self.pointer.session

        def change(pattern: life.Pattern) -> life.Pattern:
            if self._erases is None:
                self._erases = self.start in pattern
            stroke = life.from_cells(cells, pattern.rule)
            return pattern - stroke if self._erases else pattern | stroke

        session.runner.edit(change, "drawing")
        grid = session.pattern.rule.grid
        if grid and not grid.rect.contains(*cells[-1]):
            session.say("Cells outside the bounded grid are dropped")

    def end(self, cancelled: bool) -> None:
        self.pointer.session.runner.end_gesture()


class Selecting(Drag):
    scrolls_at_edges = True

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        if self.has_moved:
            width, height = (min(abs(d) + 1, life.FIELD_SIDE) for d in (self.dx, self.dy))
            rect = life.Rect(*self.start, width, height).shift(min(self.dx, 0), min(self.dy, 0))
            self.pointer.selection.select(rect)

    def end(self, cancelled: bool) -> None:
        if cancelled or not self.has_moved:
            self.pointer.selection.select(None)


class Moving(Drag):
    """The cells are only drawn at an offset until they are let go."""

    scrolls_at_edges = True

    def __init__(self, pointer: "Pointer") -> None:
        super().__init__(pointer)
        pointer.session.runner.begin_gesture()
        pointer.carrying = self
        self._lifted = pointer.selection.lift()

    @property
    def placement(self) -> Placement | None:
        lifted = self._lifted.result() if self._lifted.succeeded and self.has_moved else None
        return lifted and Placement(lifted.beneath, lifted.piece, (self.dx, self.dy))

    def moved(self, last_cell: Cell, last_pixel: Pixel) -> None:
        if self.has_moved:
            self.pointer.camera.locked = False

    def end(self, cancelled: bool) -> None:
        def put_down(_: object = None) -> None:
            if self.pointer.carrying is self:
                self.pointer.carrying = None

        if self.has_moved and not cancelled:
            move = self.pointer.selection.transform
            move("move", lambda piece, _: piece.shifted(self.dx, self.dy)).then(put_down, put_down)
        else:
            put_down()
        self.pointer.session.runner.end_gesture()


class Pointer:
    """`carrying` outlasts its drag by the moment that the runner takes to make the move."""

    def __init__(
        self, session: Session, camera: Camera, selection: Selection, ghost: Ghost
    ) -> None:
        self.session, self.camera, self.selection, self.ghost = session, camera, selection, ghost
        self.tool = Tool.DRAW
        self.pixel: Pixel = (camera.view.width // 2, camera.view.height // 2)
        self.on_field = False
        self.drag: Drag | None = None
        self.carrying: Moving | None = None
        self.borrowed: type[Drag] | None = None  # takes the place of the tool until one is chosen

    @property
    def cell(self) -> Cell:
        return self.camera.view.cell_at(*self.pixel)

    @property
    def placement(self) -> Placement | None:
        return self.carrying.placement if self.carrying else self.ghost.placement(self.cell)

    def drag_for(self, shift: bool = False) -> type[Drag] | None:
        """What the main button would start here. None stands for landing the ghost, or picking."""
        if self.ghost.active:
            return None
        if shift:
            return Selecting
        if self.borrowed:
            return self.borrowed
        if self.tool is not Tool.PAN and self._is_over_selection():
            return Moving
        if self.tool is Tool.DRAW:
            return Stroke if self.camera.view.zoom >= 0 else Panning
        return {Tool.SELECT: Selecting, Tool.PAN: Panning}.get(self.tool)

    def _is_over_selection(self) -> bool:
        frame = self.selection.frame
        if frame is None:
            return False
        view = self.camera.view
        left, top, width, height = view.pixel_rect(frame)
        x, y = self.pixel
        on_its_pixels = view.zoom < 0 and 0 <= x - left < width and 0 <= y - top < height
        return on_its_pixels or frame.contains(*self.cell)

    def move(self, pixel: Pixel) -> None:
        self.pixel, self.on_field = pixel, True
        if self.drag:
            self.drag.follow()

    def press(self, pixel: Pixel, *, pans: bool = False, shift: bool = False) -> None:
        self.release()
        self.move(pixel)
        if kind := Panning if pans else self.drag_for(shift):
            self.drag = kind(self)
        elif self.ghost.active:
            self.ghost.land(self.cell, keep=shift)
        else:
            reach = round(PICK_REACH_PIXELS / 2**self.camera.view.zoom)
            self.camera.locked = False
            self.session.runner.begin_gesture()
            self.selection.pick(*self.cell, min(max(reach, 2), MOST_PICK_REACH_CELLS))
            self.drag = Moving(self)

    def release(self, cancelled: bool = False) -> None:
        drag, self.drag = self.drag, None
        if drag:
            drag.end(cancelled)

    def overshoot(self) -> Pixel:
        """How far past the field's edges a drag has gone, if it is one that scrolls there."""
        if not (self.drag and self.drag.scrolls_at_edges):
            return 0, 0
        (x, y), view = self.pixel, self.camera.view
        return min(x, 0) or max(x - view.width, 0), min(y, 0) or max(y - view.height, 0)
