"""What floats at the foot of the field: notices, and the first hint."""

import pygame

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.keys import keymap
from life_viewer.editor.workspace import Workspace
from life_viewer.ui.dialogs.primer import IN_SHORT
from life_viewer.ui.kit.command_list import key_cap
from life_viewer.ui.kit.look import Look, put
from life_viewer.ui.kit.widgets import Panel


def _card(look: Look, width: int, height: int, border: str = "line") -> pygame.Surface:
    card = pygame.Surface((width, height), pygame.SRCALPHA)
    look.box(card, card.get_rect(), "card", border, radius=8)
    return card


def _notice_card(look: Look, notice: life.Notice, room: int) -> pygame.Surface:
    text = wording.shortened(notice.text)
    image = look.paragraph(wording.sentence(text), min(room, look.px(620)) - look.px(48))
    width = image.get_bounding_rect().right + look.px(28)
    card = _card(look, width, image.height + look.px(16), "danger" if notice.is_error else "line")
    card.blit(image, (look.px(14), look.px(8)))
    return card


def _hint_card(look: Look, keys: keymap.Keymap) -> pygame.Surface:
    first_keys = (
        (keys.shown("run"), "run or pause"),
        ("Drag", "draw"),
        ("Right drag", "pan"),
        ("Wheel", "zoom"),
        (keys.shown("help"), "help"),
    )
    images = [
        (image, look.px(gap))
        for key, meaning in first_keys
        if key
        for image, gap in ((key_cap(look, key), 6), (look.text(meaning, "muted", 13), 16))
    ]
    x = look.px(14)
    width = x + sum(image.width + gap for image, gap in images)
    rules = look.paragraph(IN_SHORT, width - 2 * x, size=13)
    card = _card(look, width, rules.height + look.px(48))
    card.blit(rules, (x, look.px(10)))
    for image, gap in images:
        x = put(card, image, midleft=(x, card.height - look.px(20))).right + gap
    return card


def _stacked(cards: list[pygame.Surface], x: int, bottom: int, gap: int) -> list[pygame.Rect]:
    """A place for each card, from the newest and lowest up."""
    places = []
    for card in reversed(cards):
        places.append(card.get_rect(midbottom=(x, bottom - gap)))
        bottom = places[-1].top
    return places


def _clear_of(
    dialog: pygame.Rect, places: list[pygame.Rect], window: pygame.Rect
) -> list[pygame.Rect]:
    """As many of the newest as fit below or above the dialog; failing that, one at the very top."""
    for count in range(len(places), 0, -1):
        stack = places[0].unionall(places[:count])
        for moved in (stack.move_to(top=dialog.bottom + 2), stack.move_to(bottom=dialog.top - 2)):
            if window.top <= moved.top and moved.bottom <= window.bottom:
                return [place.move(0, moved.y - stack.y) for place in places[:count]]
    return [places[0].move_to(top=window.top)]


class NoticeCards:
    """They take no clicks. They make way for a dialog, and never cover its buttons."""

    def __init__(self, look: Look, workspace: Workspace) -> None:
        self._look, self._workspace = look, workspace
        self._shown: object = None
        self._cards: list[pygame.Surface] = []

    def draw(
        self,
        window: pygame.Surface,
        field_rect: pygame.Rect,
        bottom: int,
        dialog: Panel | None = None,
    ) -> None:
        look, editor = self._look, self._workspace.editor
        has_hint = editor.is_welcoming and not editor.session.questions.top
        shown = (editor.session.notices, has_hint, field_rect.width, editor.settings.keys)
        if shown != self._shown:
            self._shown = shown
            self._cards = [_notice_card(look, notice, field_rect.width) for notice in shown[0]]
            self._cards += [_hint_card(look, keymap.of(editor.settings))] if has_hint else []
        places = _stacked(self._cards, field_rect.centerx, bottom, look.px(10))
        if dialog and dialog.rect.collidelist(places) >= 0:
            places = _clear_of(dialog.rect, places, window.get_rect())
        window.blits(list(zip(reversed(self._cards), places, strict=False)))
