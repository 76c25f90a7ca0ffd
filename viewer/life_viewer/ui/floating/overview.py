"""What keeps the user from getting lost: a small map, and a signpost to the nearest cells."""

import math
import time

import pygame

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.editing.drags import Panning
from life_viewer.editor.editor import Editor
from life_viewer.editor.moving.camera import Camera
from life_viewer.editor.moving.navigator import Navigator
from life_viewer.field import paint_field
from life_viewer.ui.kit.look import Look, Point, put
from life_viewer.ui.kit.widgets import FLOATING, Gui, Panel, Sheet, is_left_press
from life_viewer.ui.surface.field_layer import surface_of

_LAYER = FLOATING - 10  # under the cards
_WIDEST_MAP, _MAP_SHAPE = 180, 2 / 3
_SECONDS_BETWEEN_MAPS = 0.25  # during a run
_SMALLEST_FRAME = 7
_SIGNPOST_SIZE, _SIGNPOST_INSET = (176, 32), (14, 66)


def map_subject(editor: Editor) -> bool | None:
    is_wanted = editor.settings.overview and not editor.is_welcoming
    return (is_wanted and Navigator.of(editor).needs_overview) or None


def signpost_subject(editor: Editor) -> bool | None:
    drag = editor.pointer.drag
    is_busy = editor.ghost.active or (drag and not isinstance(drag, Panning))
    return (not is_busy and Navigator.of(editor).nearest_unseen is not None) or None


def _is_click(panel: Panel, event: pygame.Event) -> bool:
    return is_left_press(event) and panel.covers(event.pos)


def map_rect(look: Look, field_rect: pygame.Rect) -> pygame.Rect:
    width = min(look.px(_WIDEST_MAP), max(field_rect.width // 4, look.px(60)))
    corner = field_rect.right - look.px(10), field_rect.bottom - look.px(10)
    return pygame.Rect(0, 0, width, round(width * _MAP_SHAPE)).move_to(bottomright=corner)


class Overview(Panel):
    """A click flies to that part of the pattern, and a drag moves the view with it."""

    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, _: object) -> None:
        look = gui.look
        super().__init__(gui, map_rect(look, field_rect), _LAYER)
        self._editor, self._home = editor, self.rect.copy()
        look.box(Sheet(self, self.area).blank(), self.area, "field", "line")
        self._sheet = Sheet(self, self.area.inflate(-look.px(8), -look.px(8)), "field", 2)
        self._camera = Camera(*self._sheet.surface.size)
        self._camera.toggle_fitting(editor.session.pattern)
        self._map = pygame.Surface(self._sheet.surface.size)
        self._mapped: life.Pattern | None = None
        self._mapped_at = -math.inf
        self._pressed_at: Point | None = None

    def process_event(self, event: pygame.Event) -> bool:
        if _is_click(self, event):
            self._pressed_at = event.pos
            self._go_to(event.pos, fly=True)
        elif event.type == pygame.MOUSEMOTION and self._pressed_at:
            if not event.buttons[0]:
                self._pressed_at = None
            elif math.dist(event.pos, self._pressed_at) > self.look.px(3):
                self._pressed_at = (-1, -1)  # a drag from now on, even where it began
                self._go_to(event.pos, fly=False)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._pressed_at = None
        return super().process_event(event)

    def make_way(self, card: Panel | None) -> None:
        rect = self._home
        if card and card.rect.colliderect(rect):
            rect = rect.move_to(right=card.rect.left - self.look.px(10), bottom=card.rect.bottom)
        self.move_to(rect.topleft)

    def _go_to(self, position: Point, fly: bool) -> None:
        spot = pygame.Rect(self._sheet.local(position), (1, 1)).clamp(self._map.get_rect())
        self._editor.camera.centre_on(*self._camera.view.place_at(*spot.topleft), fly)

    def refresh(self) -> None:
        session, view = self._editor.session, self._editor.camera.view
        is_due = time.monotonic() > self._mapped_at + _SECONDS_BETWEEN_MAPS
        if session.pattern != self._mapped and (is_due or not session.runner.running):
            self._mapped, self._mapped_at = session.pattern, time.monotonic()
            if not self._pressed_at:
                self._camera.follow(session.pattern, None)
            picture = paint_field(session.pattern, self._camera.view, self.look.theme)
            self._map.blit(surface_of(picture))
        if self._sheet.changed((self._mapped_at, view)):
            look, surface, small = self.look, self._sheet.surface, self._camera.view
            surface.blit(self._map)
            shrink, least = small.scale / view.scale, look.px(_SMALLEST_FRAME)
            size = [min(max(side * shrink, least), 1e6) for side in (view.width, view.height)]
            x, y = small.position_of(*view.place_at(*view.middle))
            frame = pygame.FRect((0, 0), size)
            frame.center = min(max(x, -1e6), 1e6), min(max(y, -1e6), 1e6)
            # A view that lies off the map shows at its edge.
            frame.clamp_ip(
                pygame.FRect(surface.get_rect()).inflate(*(2 * (s - least) for s in size))
            )
            outline = pygame.Rect(frame).clip(surface.get_rect())
            pygame.draw.rect(surface, look.colours["selection"], outline, look.px(1.5))


class Signpost(Panel):
    """It lies at the edge of an empty view, on the way to the nearest cells. A click goes there."""

    def __init__(self, gui: Gui, editor: Editor, field_rect: pygame.Rect, _: object) -> None:
        super().__init__(gui, gui.look.rect(0, 0, *_SIGNPOST_SIZE), _LAYER + 5)
        self._editor, self._field_rect = editor, field_rect
        self._sheet = Sheet(self, self.area)
        self.refresh()

    def process_event(self, event: pygame.Event) -> bool:
        if _is_click(self, event):
            Navigator.of(self._editor).go_to_nearest()
        return super().process_event(event)

    def refresh(self) -> None:
        look, view = self.look, self._editor.camera.view
        cell = Navigator.of(self._editor).nearest_unseen
        if cell is None or not self._sheet.changed((cell, view, self._sheet.hovered)):
            return
        dx, dy = (life.wrap(there - here) for there, here in zip(cell, view.centre, strict=True))
        way = pygame.Vector2(view.pixels_across(dx, dy))
        way = way.normalize() if way else pygame.Vector2(1, 0)
        room = (pygame.Vector2(self._field_rect.size) - self.area.size) / 2
        room -= tuple(map(look.px, _SIGNPOST_INSET))
        reach = max(min(room[axis] / max(abs(way[axis]), 1e-9) for axis in (0, 1)), 0)
        self.move_to(self.area.move_to(center=self._field_rect.center + way * reach).topleft)

        surface = self._sheet.blank()
        fill = "raised" if self._sheet.hovered else "card"
        look.box(surface, self.area, fill, "line", radius=_SIGNPOST_SIZE[1] / 2)
        middle = pygame.Vector2(look.px(19), self.area.centery)
        tip, colour = middle + way * look.px(8), look.colours["accent"]
        for turn, length in ((0, 16), (40, 7), (-40, 7)):
            end = tip - way.rotate(turn) * look.px(length)
            pygame.draw.aaline(surface, colour, tip, end, look.px(2))
        distance = wording.count(max(abs(dx), abs(dy)), 7)
        text = look.text(f"{distance} cells away", size=13, width=self.area.width - look.px(44))
        put(surface, text, center=(self.area.centerx + look.px(12), self.area.centery))
