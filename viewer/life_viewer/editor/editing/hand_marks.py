"""The marks for what the user has in hand: carried cells, the selection, and the brush."""

from collections.abc import Iterator

import life_engine as life
from life_viewer.editor.cells.piece import PasteMode, Placement
from life_viewer.editor.cells.symmetry import Kaleidoscope
from life_viewer.editor.editing.drags import offset_text
from life_viewer.editor.editing.painting import Flooding, Sampling, Shaping, Stroke
from life_viewer.editor.editor import Editor
from life_viewer.field import View
from life_viewer.field.marks import Box, Dot, Mark, Plate, Polyline, Stencil

PREVIEW_OPACITY = 0.5
CARRIED_TINT = 0.3  # over cells of many states, which keep their own colours
SELECTION_OPACITY = 0.13
PICKED_MARGIN = 3
SMALLEST_HOVER_PIXELS = 8
_AIMED_AT_A_CELL = (Stroke, Shaping, Flooding, Sampling)


def beneath_hand(editor: Editor) -> life.Pattern | None:
    """The field without the cells that are being carried, if any are."""
    placement = editor.pointer.placement
    return placement.beneath if placement else None


def hand_marks(editor: Editor, shown: life.Pattern) -> Iterator[Mark]:
    pointer, view = editor.pointer, editor.camera.view
    if future := editor.preview.pattern:
        yield Stencil(future.alive(), "preview", PREVIEW_OPACITY, under=shown.alive())
    if placement := pointer.placement:
        yield from _carried(placement, shows_overlap=view.zoom >= 0)
    if (frame := editor.selection.frame) and not (placement and pointer.carrying):
        margin = PICKED_MARGIN + view.square_pixels / 2 if editor.selection.picked else 0
        yield Box(frame, fill=SELECTION_OPACITY, margin=margin)
        for place in pointer.handles.values():
            yield Dot(place, is_square=True)
    if pointer.carrying and placement:
        yield _beside_pointer(editor, offset_text(*placement.offset))
    yield from _brush(editor)


def _beside_pointer(editor: Editor, text: str) -> Mark:
    place = editor.camera.view.place_at(*editor.pointer.pixel)
    return Plate(text, place, anchor="topleft", offset=(14, 16), stays_in_sight=True)


def _brush(editor: Editor) -> Iterator[Mark]:
    pointer, view = editor.pointer, editor.camera.view
    if pointer.brush.kaleidoscope:
        yield from _mirrors(pointer.brush.kaleidoscope, view)
    if isinstance(pointer.drag, Shaping):
        if pointer.drag.mask:
            yield Stencil(pointer.drag.mask, "selection" if pointer.brush.state else "danger")
        yield _beside_pointer(editor, pointer.drag.caption)
    elif pointer.on_field and view.scale >= SMALLEST_HOVER_PIXELS:
        kind = pointer.drag_for()
        if kind and issubclass(kind, _AIMED_AT_A_CELL):
            yield Box(life.Rect(*pointer.cell, 1, 1), "muted", margin=-1)


def _mirrors(kaleidoscope: Kaleidoscope, view: View) -> Iterator[Mark]:
    hub, seen = kaleidoscope.hub, view.squares.rect
    x, y = hub.x + (hub.width - 1) / 2, hub.y + (hub.height - 1) / 2
    away = max(abs(life.wrap(hub.x - seen.x)), abs(life.wrap(hub.y - seen.y)))
    reach = min(away + max(seen.width, seen.height), life.FIELD_SIDE // 2)
    for dx, dy in filter(None, (motion.mirror for motion in kaleidoscope.motions)):
        for way in (reach, -reach):
            steps = way / max(abs(dx), abs(dy))
            yield Polyline([(x, y), (x + dx * steps, y + dy * steps)], "muted")
    yield Dot((x, y), "muted")


def _carried(placement: Placement, shows_overlap: bool) -> Iterator[Mark]:
    cells, offset = placement.piece.cells, placement.offset
    if placement.mode is PasteMode.COPY:
        yield Stencil(placement.beneath, "field", within=placement.rect)
    if cells.rule.states > 2:
        yield Stencil(cells, None, offset=offset)
    yield Stencil(cells, "selection", CARRIED_TINT if cells.rule.states > 2 else 1, offset)
    if placement.mode is not PasteMode.COPY and shows_overlap:
        yield Stencil(cells.alive(), "danger", offset=offset, over=placement.beneath.alive())
    yield Box(placement.rect)
