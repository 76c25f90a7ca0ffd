"""The bar that floats over the field, and offers what can be done to a ghost or a selection."""

import pygame

from life_viewer.editor import wording
from life_viewer.editor.analysis import identity_words
from life_viewer.editor.editing.drags import Resizing, Selecting, offset_text
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.keymap import key_name
from life_viewer.ui.floating.cards import EDGE, show_caption
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.look import Look
from life_viewer.ui.kit.widgets import FLOATING, Gui, Sheet

_TURNS = "turn_left turn_right flip_x flip_y|phase_back phase_on retime"
_MAKING = "shrink repeat fill_with identify find_copies"
_GROUPS = {
    "ghost": f"{_TURNS}|snap paste_mode preview_further|stop",
    "object": f"copy clear|{_TURNS}|find_copies collide trace|lock preview_further|select_none",
    "selection": f"cut copy clear clear_outside|{_TURNS}|{_MAKING}|select_none",
}
# A narrow bar does without these, the first ones first. The menu still has them.
_SPARE = (
    *("collide", "repeat", "shrink", "retime", "trace", "fill_with"),
    *("find_copies", "snap", "clear_outside", "cut"),
)
_WIDTHS = {"paste_mode": 84, "preview_further": 96}
_BUTTON, _GAP, _HEIGHT, _CAPTION, _PADDING = 30, 7, 46, 210, 8
_LEAST_CAPTION = 150


def subject(editor: Editor) -> str | None:
    """Which of the bars is wanted."""
    if editor.ghost.active:
        return "ghost"
    frame = editor.selection.frame
    if not (frame and frame.width):
        return None
    return "object" if editor.selection.picked else "selection"


def _journey(editor: Editor) -> str:
    """How far the cells in hand have been moved and rephased, if at all."""
    selected, placement = editor.selection.selected, editor.pointer.placement
    if placement:
        piece, (dx, dy) = placement.piece, (0, 0) if editor.ghost.active else placement.offset
    elif selected and selected.lifted and selected.is_lifted_from(editor.session.pattern):
        piece, dx, dy = selected.lifted.piece, 0, 0
    else:
        return ""
    dx, dy, ticks = dx + piece.moved[0], dy + piece.moved[1], piece.ticks
    parts = [offset_text(dx, dy)] if dx or dy else []
    if ticks:
        parts.append(f"{wording.counted(abs(ticks), 'tick')} {'on' if ticks > 0 else 'back'}")
    return " · ".join(parts)


def caption(editor: Editor) -> tuple[str, str]:
    title, detail = _description(editor)
    return title, _journey(editor) or detail


def _description(editor: Editor) -> tuple[str, str]:
    if editor.ghost.active:
        placement = editor.pointer.placement
        size = f" · {wording.dimensions(*placement.rect[2:])}" if placement else ""
        if placement and editor.ghost.pinned:
            (x, y, _, _), key = placement.rect, key_name(editor.settings, "run")
            return editor.ghost.label + size, f"From {x}, {y} · {key} puts it down"
        return editor.ghost.label + size, "Click to put it down"
    if picked := editor.selection.picked:
        return identity_words.caption(picked.identity)
    x, y, width, height = editor.selection.frame or (0, 0, 0, 0)
    title, population = wording.dimensions(width, height), editor.selection.population
    title += f" · {wording.counted(population, 'cell')}" if population is not None else ""
    if isinstance(editor.pointer.drag, Selecting | Resizing):
        return title, f"From {x}, {y}"
    return title, "Drag to draw in it" if editor.pointer.paints_in_selection else "Drag to move"


def _layout(kind: str, room: float) -> tuple[list[list[str]], float, float]:
    """The groups of buttons that fit in so many points, the caption's width, and the bar's."""
    for count in range(len(_SPARE) + 1):
        named = (group.split() for group in _GROUPS[kind].split("|"))
        groups = [[name for name in group if name not in _SPARE[:count]] for group in named]
        groups = list(filter(None, groups))
        buttons = sum(_GAP + sum(_WIDTHS.get(name, _BUTTON) for name in g) for g in groups)
        if room - buttons - 2 * _PADDING >= _LEAST_CAPTION:
            break
    caption_width = min(_CAPTION, room - buttons - 2 * _PADDING)
    return groups, caption_width, caption_width + buttons + _PADDING


def _place(look: Look, field_rect: pygame.Rect, width: float) -> pygame.Rect:
    top = field_rect.centerx, field_rect.top + look.px(EDGE)
    return look.rect(0, 0, width, _HEIGHT).move_to(midtop=top)


class ContextBar(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, kind: str) -> None:
        look, self._kind = gui.look, kind
        groups, caption_width, width = self._layout = _layout(kind, field_rect.width / look.scale)
        rect = _place(look, field_rect, width)
        super().__init__(gui, editor, rect, FLOATING)
        card = self.add_card().surface
        self._caption = Sheet(self, look.rect(12, 3, max(caption_width - 12, 1), 40), "card", 2)
        x = caption_width
        for group in groups:
            card.fill(
                look.colours["line"], (look.px(x + 3), look.px(13), look.hairline, look.px(20))
            )
            x += _GAP
            for name in group:
                width = _WIDTHS.get(name, _BUTTON)
                label, style = (" ", "@chip") if name in _WIDTHS else ("", "@flat")
                self.add_action(name, look.rect(x, 8, width, _BUTTON), label, style)
                x += width

    def follow(self, rect: pygame.Rect) -> bool:
        if is_alike := _layout(self._kind, rect.width / self.look.scale) == self._layout:
            self.move_to(_place(self.look, rect, self._layout[2]).topleft)
        return is_alike

    def refresh(self) -> None:
        super().refresh()
        ahead = self.editor.preview.generations
        labels = {
            "paste_mode": f"Mode: {self.editor.ghost.mode.value}",
            "preview_further": f"Preview +{ahead}" if ahead else "No preview",
        }
        for name in labels.keys() & self.buttons.keys():
            self.buttons[name].text = labels[name]
        show_caption(self._caption, *caption(self.editor))
