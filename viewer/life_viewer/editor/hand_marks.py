"""The marks for what the user has in hand: carried cells, their preview, and the selection."""

from collections.abc import Iterator

import life_engine as life
from life_viewer.editor.editor import Editor
from life_viewer.editor.piece import PasteMode, Placement
from life_viewer.editor.tools import Stroke
from life_viewer.field.marks import Box, Cells, Mark

PREVIEW_OPACITY = 0.5
CARRIED_TINT = 0.3  # over cells of many states, which keep their own colours
SELECTION_OPACITY = 0.13
PICKED_MARGIN = 3
SMALLEST_HOVER_PIXELS = 8


def beneath_hand(editor: Editor) -> life.Pattern | None:
    """The field without the cells that are being carried, if any are."""
    placement = editor.pointer.placement
    return placement.beneath if placement else None


def hand_marks(editor: Editor, shown: life.Pattern) -> Iterator[Mark]:
    pointer, view = editor.pointer, editor.camera.view
    if future := editor.preview.pattern:
        yield Cells(future.alive(), "preview", PREVIEW_OPACITY, under=shown.alive())
    if placement := pointer.placement:
        yield from _carried(placement, shows_overlap=view.zoom >= 0)
    if (frame := editor.selection.frame) and not (placement and pointer.carrying):
        margin = PICKED_MARGIN + view.square_pixels / 2 if editor.selection.picked else 0
        yield Box(frame, fill=SELECTION_OPACITY, margin=margin)
    if pointer.on_field and view.scale >= SMALLEST_HOVER_PIXELS and pointer.drag_for() is Stroke:
        yield Box(life.Rect(*pointer.cell, 1, 1), "muted", margin=-1)


def _carried(placement: Placement, shows_overlap: bool) -> Iterator[Mark]:
    cells, offset = placement.piece.cells, placement.offset
    if placement.mode is PasteMode.COPY:
        yield Cells(placement.beneath, "field", within=placement.rect)
    if cells.rule.states > 2:
        yield Cells(cells, None, offset=offset)
    yield Cells(cells, "selection", CARRIED_TINT if cells.rule.states > 2 else 1, offset)
    if placement.mode is not PasteMode.COPY and shows_overlap:
        yield Cells(cells, "danger", offset=offset, over=placement.beneath.alive())
    yield Box(placement.rect)
