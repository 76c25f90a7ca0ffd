"""Edits that build: inverting, tiling, soups, and the History form."""

import secrets
from dataclasses import replace
from typing import TYPE_CHECKING

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.cells import lattice, states, symmetry
from life_viewer.editor.cells.lattice import CellShape
from life_viewer.editor.cells.symmetry import Kaleidoscope, Symmetry
from life_viewer.editor.editing.selected import Selected
from life_viewer.editor.keys.keymap import key_name

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor

SEEDS = 10**9


def _ink(editor: "Editor") -> int:
    return editor.pointer.brush.state_under(editor.session.pattern.rule) or 1


def invert(editor: "Editor") -> None:
    state = _ink(editor)

    def change(cells: life.Pattern, rect: life.Rect) -> life.Pattern:
        return states.inverted(cells, rect, state)

    editor.selection.rewrite("invert", change)


def fill(editor: "Editor") -> None:
    state, density = _ink(editor), editor.settings.fill_density

    def change(cells: life.Pattern, rect: life.Rect) -> life.Pattern:
        return (cells - cells).painted(life.random_fill(rect, density), state)

    editor.selection.rewrite("random fill", change)


def repaint(editor: "Editor") -> None:
    """Give the selected live cells the brush's state."""
    state = _ink(editor)
    editor.selection.transform(
        "repaint",
        lambda piece, _: replace(piece, cells=piece.cells.painted(states.live(piece.cells), state)),
    )


def tile(editor: "Editor", gap_x: int, gap_y: int) -> None:
    """Cover the selection with copies of what is in it. The first stays where it is."""

    def change(cells: life.Pattern, rect: life.Rect) -> life.Pattern:
        if not cells.bounds:
            raise life.PatternError("there are no cells in the selection to tile it with")
        x, y, width, height = cells.bounds
        unit = life.Rect(x, y, width + gap_x, height + gap_y)
        return lattice.tiled(cells, unit, rect)

    editor.selection.rewrite("tile", change)


def tile_with_clipboard(editor: "Editor") -> None:
    """The margins that were copied with the cells keep them apart."""
    if not (read := editor.clipboard.contents()):
        return

    def change(pattern: life.Pattern, selected: Selected) -> life.Edited:
        loaded, rect = read(), selected.frame_at(pattern.generation)
        cells, losses = states.converted(loaded.pattern, pattern.rule.unbounded())
        if not cells.bounds:
            raise life.PatternError("there are no cells on the clipboard to tile with")
        unit = loaded.frame or cells.bounds
        dx, dy = lattice.aligned(pattern.rule, rect.x - unit.x, rect.y - unit.y)
        sheet = lattice.tiled(cells.shift(dx, dy), unit.shift(dx, dy), rect)
        sheet, spills = states.converted(sheet, pattern.rule)
        return life.Edited(pattern.clear(rect) | sheet, Selected(rect), losses + spills)

    editor.selection.edit("tile", change)


def cell_shape(editor: "Editor") -> CellShape:
    return CellShape.of(editor.session.pattern.rule)


def soup_symmetry(editor: "Editor") -> Symmetry:
    """The one last chosen, if this rule's cells have it."""
    offered = {kind.name: kind for kind in symmetry.symmetries_of(cell_shape(editor))}
    return offered.get(editor.settings.soup_symmetry, Symmetry.C1)


def new_soup(editor: "Editor", seed: int | None = None) -> None:
    """In place of the whole field, at generation 0. Its comments say how to make it again."""
    (width, height), density = editor.settings.soup_size, editor.settings.fill_density
    kind, chosen = soup_symmetry(editor), secrets.randbelow(SEEDS) if seed is None else seed
    rect = life.Rect(-(width // 2), -(height // 2), width, height)
    facts = f"{wording.dimensions(width, height)}, {density * 100:g}%, seed {chosen}"
    facts += f", symmetry: {kind.value.lower()}" * (kind is not Symmetry.C1)
    undo_key, shape = key_name(editor.settings, "undo"), cell_shape(editor)

    def change(pattern: life.Pattern) -> life.Edited:
        cells = symmetry.soup(rect, density, kind, shape, chosen)
        soup, losses = states.converted(cells, pattern.rule)
        displaces = pattern and not pattern.name.startswith("Soup ")
        remarks = (f"The soup replaces the pattern; {undo_key} brings it back",) * bool(displaces)
        return life.Edited(soup.with_notes(f"Soup {chosen}", "", [facts]), None, remarks + losses)

    editor.ghost.dismiss()
    reply = editor.session.runner.edit(change, "new soup")
    reply.then(lambda _: editor.camera.fit_rect(rect.grow(max(width, height) // 4)))


def set_symmetry(editor: "Editor", kind: Symmetry, shape: CellShape) -> None:
    """About the middle of the selection, or else of the view."""
    pointer = editor.pointer
    rect = editor.selection.frame or life.Rect(*editor.camera.view.centre, 1, 1)
    kaleidoscope = Kaleidoscope.about(kind, shape, rect)
    pointer.brush = replace(
        pointer.brush, kaleidoscope=kaleidoscope if kaleidoscope.motions else None
    )
    pointer.choose_state(pointer.brush.state)


def toggle_history(editor: "Editor") -> None:
    def change(pattern: life.Pattern) -> life.Edited:
        rule = pattern.rule
        cells, losses = states.converted(
            pattern, rule.base if rule.has_markers else rule.with_history()
        )
        return life.Edited(cells, remarks=losses)

    editor.session.runner.edit(change, "rule change")


def clear_trail(editor: "Editor") -> None:
    """Forget where life has been, in the selection or else everywhere."""

    def change(pattern: life.Pattern, selected: Selected | None) -> life.Pattern:
        part = pattern.crop(selected.frame_at(pattern.generation)) if selected else pattern
        return pattern.painted(part.where(states.TRAIL), 0) if pattern.rule.has_markers else pattern

    editor.session.runner.edit_selected(change, "clear the envelope")


def set_generation(editor: "Editor", generation: int) -> None:
    def change(pattern: life.Pattern, selected: Selected | None) -> life.Edited:
        if (generation - pattern.generation) % pattern.rule.background_period:
            raise life.PatternError("under a flashing rule, the generation stays even or odd")
        # A picked object is timed by the old count.
        kept = selected and Selected(selected.frame_at(pattern.generation))
        return life.Edited(pattern.with_generation(generation), kept)

    editor.session.runner.edit_selected(change, "set the generation")
