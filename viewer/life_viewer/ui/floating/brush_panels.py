"""The panels at the field's left edge: the shapes, and the palette of a rule's states."""

from collections.abc import Hashable

import pygame

from life_viewer.editor.cells import states
from life_viewer.editor.editing.tools import SHAPES
from life_viewer.editor.editor import Editor
from life_viewer.editor.extension import Extension
from life_viewer.field import state_colours
from life_viewer.ui.floating.cards import BELOW_CONTEXT_BAR, EDGE
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.look import SMALL, Point, put
from life_viewer.ui.kit.widgets import FLOATING, Gui, Sheet, is_left_press

_PADDING = 6
_BUTTON, _GAP = 30, 7
_STRIP_WIDTH = _BUTTON + 2 * _PADDING
_TOOLS = ("draw line rectangle ellipse flood", "solid eraser symmetry")
_SWATCHES_WIDTH, _LIST_WIDTH, _HEADER, _NAMED_ROW = 208, 148, 28, 22
_MOST_NAMED = 8


def strip_subject(editor: Editor) -> bool | None:
    """The strip stays while any of its settings would otherwise surprise the pencil's user."""
    brush = editor.pointer.brush
    erases = not brush.state and editor.session.pattern.rule.states == 2
    return editor.pointer.tool in SHAPES or erases or brush.kaleidoscope is not None or None


class ShapeStrip(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, _: bool) -> None:
        look, groups = gui.look, [group.split() for group in _TOOLS]
        height = sum(_GAP + _BUTTON * len(group) for group in groups) - _GAP + 2 * _PADDING
        rect = look.rect(EDGE, BELOW_CONTEXT_BAR, _STRIP_WIDTH, height).move(field_rect.topleft)
        super().__init__(gui, editor, rect, FLOATING)
        card, y = self.add_card().surface, _PADDING
        for group in groups:
            for name in group:
                self.add_action(name, look.rect(_PADDING, y, _BUTTON, _BUTTON))
                y += _BUTTON
            if group is not groups[-1]:
                rule = look.rect(_PADDING + 5, y + 3, _BUTTON - 10, 0)
                card.fill(look.colours["line"], rule.move_to(height=look.hairline))
            y += _GAP


class _Folding(Extension):
    is_folded = False


def palette_subject(editor: Editor) -> Hashable | None:
    rule = editor.session.pattern.rule
    if rule.states == 2:
        return None
    return rule, rule.looks, strip_subject(editor), _Folding.of(editor).is_folded


class StatePalette(ActionPanel):
    """A few states are listed by name. More are swatches, and the one pointed at is named."""

    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, _: Hashable) -> None:
        look, folding = gui.look, _Folding.of(editor)
        self._rule = rule = editor.session.pattern.rule
        self._colours = state_colours(rule, look.theme)
        across = 1 if rule.states <= _MOST_NAMED else 8 if rule.states <= 64 else 16
        width = look.px(_LIST_WIDTH if across == 1 else _SWATCHES_WIDTH / across)
        height = look.px(_NAMED_ROW) if across == 1 else width
        padding, top = look.px(_PADDING), look.px(_PADDING + _HEADER)
        self._swatches = [
            pygame.Rect(padding + width * (n % across), top + height * (n // across), width, height)
            for n in range(0 if folding.is_folded else rule.states)
        ]
        bottom = self._swatches[-1].bottom if self._swatches else top
        left = EDGE + (_STRIP_WIDTH + _PADDING) * bool(strip_subject(editor))
        rect = look.rect(left, BELOW_CONTEXT_BAR, 0, 0).move(field_rect.topleft)
        rect.size = width * across + 2 * padding, bottom + padding
        super().__init__(gui, editor, rect, FLOATING)
        self.add_card()
        self._sheet = Sheet(self, self.area, height=2)
        button = look.rect(0, _PADDING, 26, 26).move_to(right=rect.width - padding)
        Button(
            self,
            button,
            lambda: setattr(folding, "is_folded", not folding.is_folded),
            icon="down" if folding.is_folded else "fold",
            style="@flat",
            tip="Show the states" if folding.is_folded else "Hide the states",
        )
        self.add_action("eyedropper", button.move(-button.width, 0))
        self._title_right = button.left - button.width

    def _state_at(self, position: Point) -> int | None:
        state = pygame.Rect(self._sheet.local(position), (1, 1)).collidelist(self._swatches)
        return state if state >= 0 else None

    def process_event(self, event: pygame.Event) -> bool:
        if is_left_press(event) and (state := self._state_at(event.pos)) is not None:
            self.editor.pointer.choose_state(state)
        return super().process_event(event)

    def refresh(self) -> None:
        super().refresh()
        chosen = self.editor.pointer.brush.state_under(self._rule)
        hovered = self._state_at(self.gui.mouse_position) if self._sheet.hovered else None
        if not self._sheet.changed((chosen, hovered)):
            return
        look, surface = self.look, self._sheet.blank()
        header = look.rect(_PADDING, _PADDING, 0, 26)
        header.width = self._title_right - header.x
        is_listed = self._swatches and self._rule.states <= _MOST_NAMED
        if is_listed:
            title = look.text("Draw with", size=13, bold=True)
            put(surface, title, midleft=(header.x + look.px(5), header.centery))
        else:
            self._draw_named(header, chosen if hovered is None else hovered)
        for state, rect in enumerate(self._swatches):
            if is_listed:
                if state in (chosen, hovered):
                    look.box(
                        surface, rect, "accent_wash" if state == chosen else "raised", radius=5
                    )
                self._draw_named(rect, state)
                continue
            if state in (chosen, hovered):
                surface.fill(look.colours["text" if state == chosen else "muted"], rect)
            self._draw_swatch(rect.inflate(-rect.width // 8 * 2, -rect.height // 8 * 2), state)

    def _draw_named(self, rect: pygame.Rect, state: int) -> None:
        look, surface = self.look, self._sheet.surface
        swatch = look.rect(0, 0, 14, 14).move_to(midleft=(rect.x + look.px(5), rect.centery))
        self._draw_swatch(swatch, state)
        x = swatch.right + look.px(7)
        if self._rule.state_names[state]:
            number = look.text(str(state), "muted", SMALL)
            x = put(surface, number, midleft=(x, rect.centery)).right + look.px(6)
        name = look.text(states.name_of(self._rule, state), size=SMALL, width=rect.right - x)
        put(surface, name, midleft=(x, rect.centery))

    def _draw_swatch(self, rect: pygame.Rect, state: int) -> None:
        self._sheet.surface.fill(self._colours[state], rect)
        if not state:
            pygame.draw.rect(self._sheet.surface, self.look.colours["faint"], rect, 1)
