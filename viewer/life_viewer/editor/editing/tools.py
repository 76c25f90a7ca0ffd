"""What the pointer does on the field. Positions are pixels of the camera's view."""

import math
from dataclasses import replace
from enum import Enum
from itertools import product

import life_engine as life
from life_viewer.editor.cells.lattice import CellShape
from life_viewer.editor.cells.piece import Placement
from life_viewer.editor.cells.shapes import Cell
from life_viewer.editor.editing import painting
from life_viewer.editor.editing.drags import Drag, Moving, Panning, Selecting, resizing
from life_viewer.editor.editing.ghost import Ghost
from life_viewer.editor.editing.painting import Brush, Stroke
from life_viewer.editor.editing.selection import Selection
from life_viewer.editor.moving.camera import Camera
from life_viewer.editor.session import Session
from life_viewer.field.marks import Place
from life_viewer.field.view import Pixel

PICK_REACH_POINTS = 12
MOST_PICK_REACH_CELLS = 256
HANDLE_REACH_POINTS, HANDLE_REACH_INSIDE_POINTS = 9, 4
# On a shorter side than these, handles would leave no room to take hold of the cells.
POINTS_FOR_HANDLES, POINTS_FOR_MIDDLE_HANDLES = 28, 64
POINTS_TO_UNPIN = 32
RIM_POINTS = 12


class Tool(Enum):
    DRAW = "draw"
    LINE = "line"
    RECTANGLE = "rectangle"
    ELLIPSE = "ellipse"
    FLOOD = "flood"
    PICK = "pick"
    SELECT = "select"
    PAN = "pan"


SHAPES: dict[Tool, type[Drag]] = {
    Tool.LINE: painting.Lining,
    Tool.RECTANGLE: painting.Boxing,
    Tool.ELLIPSE: painting.Rounding,
    Tool.FLOOD: painting.Flooding,
}
_DRAGS: dict[Tool, type[Drag]] = {Tool.SELECT: Selecting, Tool.PAN: Panning, **SHAPES}


class Pointer:
    """`carrying` outlasts its drag by the moment that the runner takes to make the move."""

    def __init__(
        self, session: Session, camera: Camera, selection: Selection, ghost: Ghost
    ) -> None:
        self.session, self.camera, self.selection, self.ghost = session, camera, selection, ghost
        self.tool = Tool.DRAW
        self.last_shape = Tool.LINE
        self.brush = Brush()
        self.pixel: Pixel = (camera.view.width // 2, camera.view.height // 2)
        self.interface_scale = 1.0  # as the window draws it, in pixels to a point
        self.on_field = False
        self.shift = False
        self.drag: Drag | None = None
        self.carrying: Moving | None = None
        self.borrowed: type[Drag] | None = None  # takes the place of the tool until one is chosen
        self._frame_when_chosen: life.Rect | None = None
        self._unpinned_pixel = self.pixel

    def px(self, points: float) -> int:
        return round(points * self.interface_scale)

    @property
    def cell(self) -> Cell:
        return self.camera.view.cell_at(*self.pixel)

    @property
    def placement(self) -> Placement | None:
        return self.carrying.placement if self.carrying else self.ghost.placement(self.cell)

    def choose(self, tool: Tool) -> None:
        self.tool, self.borrowed = tool, None
        self.last_shape = tool if tool in SHAPES else self.last_shape
        self._frame_when_chosen = self.selection.frame
        self.ghost.dismiss()

    def rest_brush(self) -> None:
        """A mirror or a state that suited one pattern would be a surprise in the next."""
        self.brush = Brush(is_solid=self.brush.is_solid)

    def suit_brush(self, rule: life.Rule) -> None:
        """Mirrors are put away when the cells change shape."""
        if self.brush.kaleidoscope and self.brush.kaleidoscope.shape is not CellShape.of(rule):
            self.brush = replace(self.brush, kaleidoscope=None)

    def toggle_borrowed(self, kind: type[Drag], advice: str = "") -> None:
        self.ghost.dismiss()
        self.borrowed = None if self.borrowed is kind else kind
        if self.borrowed and advice:
            self.session.say(advice)

    def choose_state(self, state: int) -> None:
        self.brush = replace(self.brush, state=state)
        self.choose(self.tool if self.tool in SHAPES else Tool.DRAW)

    @property
    def paints_in_selection(self) -> bool:
        """The pencil moves a selection that was made with it in hand, and draws in an older one."""
        is_older = self.selection.frame == self._frame_when_chosen
        return self.tool in SHAPES or (self.tool is Tool.DRAW and is_older)

    @property
    def handles(self) -> dict[Cell, Place]:
        """Each is named by its side on each axis: -1, 1, or 0 for the middle."""
        frame = self.selection.frame
        if not frame or self.selection.picked or self.ghost.active or self.paints_in_selection:
            return {}
        x, y, width, height = frame
        across, down = (side * self.camera.view.scale for side in (width, height))
        if max(across, down) < self.px(POINTS_FOR_HANDLES) or self.tool is Tool.PAN:
            return {}
        sides = (
            (-1, 0, 1) if pixels >= self.px(POINTS_FOR_MIDDLE_HANDLES) else (-1, 1)
            for pixels in (across, down)
        )
        return {
            (right, low): (x + (width * (right + 1) - 1) / 2, y + (height * (low + 1) - 1) / 2)
            for right, low in product(*sides)
            if right or low
        }

    @property
    def handle(self) -> Cell | None:
        """The one under the pointer."""
        distances = (
            (math.dist(self.camera.view.position_of(*place), self.pixel), sides)
            for sides, place in self.handles.items()
        )
        distance, sides = min(distances, default=(math.inf, None))
        if distance > self.px(HANDLE_REACH_POINTS):
            return None
        is_for_cells = distance > self.px(HANDLE_REACH_INSIDE_POINTS) and self._is_over_selection()
        return None if is_for_cells else sides

    def drag_for(self, shift: bool = False) -> type[Drag] | None:
        """What the main button would start here. None stands for landing the ghost, or picking."""
        if self.ghost.active:
            return None
        if shift:
            return Selecting
        if self.borrowed:
            return self.borrowed
        if handle := self.handle:
            return resizing(handle)
        if self.tool is not Tool.PAN and not self.paints_in_selection and self._is_over_selection():
            return Moving
        if self.tool is Tool.DRAW:
            return Stroke if self.camera.view.zoom >= 0 else Panning
        return _DRAGS.get(self.tool)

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
        if not self.ghost.pinned or math.dist(pixel, self._unpinned_pixel) > self.px(
            POINTS_TO_UNPIN
        ):
            self.ghost.pinned, self._unpinned_pixel = None, pixel
        if self.drag:
            self.drag.follow()

    def press(self, pixel: Pixel, *, pans: bool = False, shift: bool = False) -> None:
        self.release()
        self.move(pixel)
        self.shift = shift
        if kind := Panning if pans else self.drag_for(shift):
            self.drag = kind(self)
        elif self.ghost.active:
            self.ghost.land(self.cell, keep=shift)
        else:
            reach = round(self.px(PICK_REACH_POINTS) / self.camera.view.scale)
            self.camera.locked = False
            self.session.runner.begin_gesture()
            self.selection.pick(*self.cell, min(max(reach, 2), MOST_PICK_REACH_CELLS))
            self.drag = Moving(self)

    def release(self, cancelled: bool = False) -> None:
        drag, self.drag = self.drag, None
        if drag:
            drag.end(cancelled)

    def click_in_selection(self) -> None:
        """A press that moved nothing is the pencil's after all."""
        if self.tool is Tool.DRAW and self.camera.view.zoom >= 0:
            Stroke(self).end(cancelled=False)

    def overshoot(self) -> Pixel:
        """How far past the field's edges a drag has gone, if it is one that scrolls there."""
        if not (self.drag and self.drag.scrolls_at_edges):
            return 0, 0
        (x, y), view = self.pixel, self.camera.view
        # A window that fills the screen leaves no room beyond its edge, so the rim counts too.
        rim = self.px(RIM_POINTS) * self.drag.has_moved
        return (
            min(x - rim, 0) or max(x - view.width + rim, 0),
            min(y - rim, 0) or max(y - view.height + rim, 0),
        )
