"""Draws the marks that keep their size at any zoom: boxes, lines, dots and text."""

import math
from functools import lru_cache
from itertools import pairwise

import pygame

from life_viewer.field import View
from life_viewer.field.marks import Box, Dot, Ink, Mark, Plate, Polyline
from life_viewer.field.view import Position
from life_viewer.ui.kit.look import Look

_SLACK = 32  # shapes are cut off this far outside the view, since pygame's have only 32 bits
_ARROW_POINTS = 9
_PLATE_ALPHA = 245
_WIDEST_TEXT = 420
_MOST_TEXT_LINES = 8


def _cut(shape: list[Position], size: tuple[int, int]) -> list[Position]:
    """The part of a convex polygon, or of a line between two points, that is near the view."""
    for axis in (0, 1):
        for limit, inward in ((-_SLACK, 1), (size[axis] + _SLACK, -1)):
            kept: list[Position] = []
            for start, end in pairwise(shape if len(shape) == 2 else shape + shape[:1]):
                first, second = (inward * (point[axis] - limit) for point in (start, end))
                if first >= 0:
                    kept.append(start)
                if (first >= 0) != (second >= 0):
                    share = first / (first - second)
                    x, y = (a + (b - a) * share for a, b in zip(start, end, strict=True))
                    kept.append((x, y))
                if len(shape) == 2 and second >= 0:
                    kept.append(end)
            shape = kept
    return shape


@lru_cache(maxsize=512)
def _plate(look: Look, text: str, colour: Ink, size: int) -> pygame.Surface:
    width = look.px(_WIDEST_TEXT)
    ink = colour if isinstance(colour, str) else "text"
    lines = [
        look.text(line, ink, size, width=width) for line in text.split("\n")[:_MOST_TEXT_LINES]
    ]
    across, down = max(line.width for line in lines), look.font(size).get_linesize()
    plate = pygame.Surface((across + look.px(12), down * len(lines) + look.px(4)), pygame.SRCALPHA)
    look.box(plate, plate.get_rect(), "card", "line", radius=4)
    for row, line in enumerate(lines):
        if not isinstance(colour, str):
            line = line.copy()
            line.fill((0, 0, 0), special_flags=pygame.BLEND_RGB_MULT)
            line.fill(colour, special_flags=pygame.BLEND_RGB_ADD)
        plate.blit(line, ((plate.width - line.width) // 2, look.px(2) + row * down))
    plate.set_alpha(_PLATE_ALPHA)
    return plate


class MarkPen:
    def __init__(self, surface: pygame.Surface, view: View, look: Look) -> None:
        self._surface, self._view, self._look = surface, view, look

    def draw(self, mark: Mark) -> None:
        match mark:
            case Box() if self._view.hexagonal:
                self._slanted_box(mark)
            case Box():
                self._box(mark)
            case Polyline():
                self._line(mark)
            case Dot():
                self._dot(mark)
            case Plate():
                self._text(mark)

    def _colour(self, ink: Ink) -> pygame.Color:
        return pygame.Color(self._look.colours[ink] if isinstance(ink, str) else ink)

    def _thickness(self, points: float) -> int:
        return max(int(points * self._look.scale), 1)

    def _near(self, position: Position, reach: float) -> Position:
        """Itself, or if it is far outside the view, somewhere `reach` outside."""
        (x, y), (width, height) = position, self._surface.size
        return min(max(x, -reach), width + reach), min(max(y, -reach), height + reach)

    def _box(self, box: Box) -> None:
        left, top, width, height = self._view.pixel_rect(box.rect)
        colour, margin = self._colour(box.colour), self._look.px(box.margin)
        x, y = self._near((left - margin, top - margin), _SLACK)
        right, bottom = self._near((left + width + margin, top + height + margin), _SLACK)
        area = pygame.Rect(x, y, right - x, bottom - y)
        if box.fill and (inside := area.clip(self._surface.get_rect())):
            # Two fills are several times quicker than a translucent blit.
            kept, tint = [round(255 * (1 - box.fill))] * 3, pygame.Color(0).lerp(colour, box.fill)
            self._surface.fill(kept, inside, pygame.BLEND_RGB_MULT)
            self._surface.fill(tint, inside, pygame.BLEND_RGB_ADD)
        if box.width:
            thickness = self._thickness(box.width)
            outline = area.inflate(2 * thickness, 2 * thickness)
            pygame.draw.rect(self._surface, colour, outline, thickness)

    def _slanted_box(self, box: Box) -> None:
        view, colour, margin = self._view, self._colour(box.colour), self._look.px(box.margin) + 1
        if box.rect[2:] == (1, 1):
            (x, y), half = view.position_of(box.rect.x, box.rect.y), view.scale / 2 + margin
            tips = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
            corners = [(x + dx * half, y + dy * half / math.sqrt(3)) for dx, dy in tips]
        else:
            margin += round(view.scale / 6)  # for the hexagons' tips
            outward = ((-0.6, -1), (1.7, -1), (0.6, 1), (-1.7, 1))
            corners = [
                (x + dx * margin, y + dy * margin)
                for (x, y), (dx, dy) in zip(view.corners(box.rect), outward, strict=True)
            ]
        corners = _cut(corners, self._surface.size)
        if len(corners) < 3:
            return
        if box.fill:
            (left, top), (right, bottom) = (
                [int(pick(point[axis] for point in corners)) for axis in (0, 1)]
                for pick in (min, max)
            )
            wash = pygame.Surface((right - left + 1, bottom - top + 1), pygame.SRCALPHA)
            tint = (*colour[:3], round(255 * box.fill))
            pygame.draw.polygon(wash, tint, [(x - left, y - top) for x, y in corners])
            self._surface.blit(wash, (left, top))
        for start, end in pairwise([*corners, corners[0]]) if box.width else ():
            pygame.draw.aaline(self._surface, colour, start, end, self._thickness(box.width))

    def _line(self, line: Polyline) -> None:
        if len(line.places) < 2:
            return
        # The repeat of the line whose middle is nearest.
        xs, ys = zip(*line.places, strict=True)
        middle_x, middle_y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        left, top = self._view.position_of(middle_x, middle_y)
        ways = (self._view.pixels_across(x - middle_x, y - middle_y) for x, y in line.places)
        points = [(left + dx - 0.5, top + dy - 0.5) for dx, dy in ways]
        colour, thickness = self._colour(line.colour), self._thickness(line.width)
        for segment in pairwise(points):
            if seen := _cut(list(segment), self._surface.size):
                pygame.draw.aaline(self._surface, colour, seen[0], seen[-1], thickness)
        tip = pygame.Vector2(points[-1])
        back = points[-2] - tip
        if line.has_arrow and back and self._near(points[-1], _SLACK) == points[-1]:
            back = back.normalize() * self._look.px(_ARROW_POINTS)
            for turn in (-30, 30):
                pygame.draw.aaline(self._surface, colour, tip, tip + back.rotate(turn), thickness)

    def _dot(self, dot: Dot) -> None:
        radius = self._look.px(dot.radius)
        x, y = self._near(self._view.position_of(*dot.place), radius + _SLACK)
        for ink, reach in (("field", radius + self._look.hairline), (dot.colour, radius)):
            if dot.is_square:
                square = pygame.Rect(round(x) - reach, round(y) - reach, 2 * reach, 2 * reach)
                pygame.draw.rect(self._surface, self._colour(ink), square)
            else:
                pygame.draw.aacircle(self._surface, self._colour(ink), (x, y), reach)

    def _text(self, text: Plate) -> None:
        look, position = self._look, self._view.position_of(*text.place)
        x, y = self._near(position, look.px(_WIDEST_TEXT) + _SLACK)
        if (x, y) != position and not text.stays_in_sight:
            return
        plate = _plate(look, text.text, text.colour, text.size)
        dx, dy = map(look.px, text.offset)
        rect = plate.get_rect(**{text.anchor: (round(x) + dx, round(y) + dy)})
        if text.stays_in_sight:
            rect.clamp_ip(self._surface.get_rect().inflate(-look.px(8), -look.px(8)))
        self._surface.blit(plate, rect)
