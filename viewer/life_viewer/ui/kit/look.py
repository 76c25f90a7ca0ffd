"""One theme at one scale: colours, fonts, icons and rounded boxes, at the screen's density."""

import io
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pygame

from life_viewer.editor.wording import printable

Point = tuple[int, int]

BODY, SMALL, TITLE = 14, 12, 16
RADIUS = 6
_SUPERSAMPLING = 4
_LONGEST_LINE = 400  # characters; far more than fit across any panel


@cache
def _asset(name: str) -> dict[str, Any]:
    return tomllib.loads((files("life_assets") / name).read_text(encoding="utf-8"))


@cache
def _icon_shapes() -> dict[str, str]:
    sets = (_asset(f"icons/{file.name}") for file in (files("life_assets") / "icons").iterdir())
    return {name: shapes for icons in sets for name, shapes in icons.items()}


@cache
def _font(pixels: int, bold: bool) -> pygame.Font:
    """Noto Sans comes with pygame_gui, which is slow to import, and is wanted for nothing else."""
    package = find_spec("pygame_gui")
    assert package and package.origin
    name = f"NotoSans-{'Bold' if bold else 'Regular'}.ttf"
    return pygame.Font(Path(package.origin).with_name("data") / name, pixels)


@lru_cache(maxsize=512)
def _render(font: pygame.Font, text: str, colour: str, width: int | None) -> pygame.Surface:
    text = printable(text[:_LONGEST_LINE]) if width is None or width > 0 else ""
    natural = font.size(text)[0]
    if width is not None and natural > max(width, 0):
        text = text[: len(text) * width // natural + 1]
        while text and font.size(text + "…")[0] > width:
            text = text[:-1]
        text += "…"
    if not natural:  # rendering raises on text of no width, such as a lone joiner
        text = ""
    return font.render(text, True, colour)


@lru_cache(maxsize=16)
def _wrapped(font: pygame.Font, text: str, colour: str, width: int) -> pygame.Surface:
    return font.render(text, True, colour, wraplength=width)


@cache
def _icon(name: str, colour: str, side: int) -> pygame.Surface:
    shapes = _icon_shapes()[name].replace("INK", colour)
    svg = (
        f'<svg width="24" height="24" viewBox="0 0 24 24"><g fill="none" stroke="{colour}" '
        f'stroke-width="2" stroke-linecap="round" stroke-linejoin="round">{shapes}</g></svg>'
    )
    return pygame.image.load_sized_svg(io.BytesIO(svg.encode()), (side, side))


@cache
def _disc(fill: str, border: str, radius: int, thickness: int) -> pygame.Surface:
    """A smooth disc, whose quarters are the corners of a rounded box."""
    large = radius * _SUPERSAMPLING
    image = pygame.Surface((2 * large, 2 * large), pygame.SRCALPHA)
    image.fill((*pygame.Color(border)[:3], 0))
    pygame.draw.circle(image, border, (large, large), large)
    pygame.draw.circle(image, fill, (large, large), large - thickness * _SUPERSAMPLING)
    return pygame.transform.smoothscale(image, (2 * radius, 2 * radius))


class Look:
    """Lengths given to `px`, font sizes and radii are in points; all others are in pixels."""

    def __init__(self, theme: str, scale: float) -> None:
        self.theme = theme
        self.scale = scale
        self.colours: dict[str, str] = _asset("themes.toml")[theme]
        self.hairline = max(1, int(scale))

    def px(self, points: float) -> int:
        return round(points * self.scale)

    def rect(self, x: float, y: float, width: float, height: float) -> pygame.Rect:
        return pygame.Rect(self.px(x), self.px(y), self.px(width), self.px(height))

    def font(self, size: int = BODY, bold: bool = False) -> pygame.Font:
        return _font(self.px(size), bold)

    def text(
        self,
        text: str,
        colour: str = "text",
        size: int = BODY,
        bold: bool = False,
        width: int | None = None,
    ) -> pygame.Surface:
        """One line of any text, cut short with an ellipsis if it is wider than `width`."""
        return _render(self.font(size, bold), text, self.colours[colour], width)

    def whole_line(self, line: str, colour: str, size: int) -> pygame.Surface:
        """A line that is `editable`, however long."""
        return self.font(size).render(line, True, self.colours[colour])

    def editable(self, line: str) -> str:
        """The line as a text box can hold it, with a stand-in for each character of no width."""
        line = unicodedata.normalize("NFC", printable(line))
        if line.isascii():
            return line
        return "".join(c if self.font().size(c)[0] and c.isprintable() else "\ufffd" for c in line)

    def paragraph(
        self, text: str, width: int, colour: str = "text", size: int = BODY
    ) -> pygame.Surface:
        lines = "\n".join(map(self.editable, text.splitlines()))
        return _wrapped(self.font(size), lines, self.colours[colour], max(width, 1))

    def icon(self, name: str, colour: str = "text", size: int = 20) -> pygame.Surface:
        return _icon(name, self.colours[colour], self.px(size))

    def box(
        self,
        surface: pygame.Surface,
        rect: pygame.Rect,
        fill: str | None,
        border: str | None = None,
        radius: float = RADIUS,
    ) -> None:
        """A rounded box. With no fill it is an outline, which needs a transparent surface."""
        edge = self.colours[border or fill or "line"]
        inside = self.colours[fill] if fill else edge + "00"
        r = min(self.px(radius), rect.width // 2, rect.height // 2)
        middle, side = rect.inflate(-2 * r, 0), rect.inflate(0, -2 * r).move_to(width=r)
        inner, seen = rect.inflate(-2 * self.hairline, -2 * self.hairline), surface.get_rect()
        for band in (middle, side, side.move_to(right=rect.right)):
            if edge != inside:
                surface.fill(edge, band.clip(seen))
            surface.fill(inside, band.clip(seen if edge == inside else inner.clip(seen)))
        if r > 0:
            disc = _disc(inside, edge, r, self.hairline)
            for x, disc_x in ((rect.left, 0), (rect.right - r, r)):
                for y, disc_y in ((rect.top, 0), (rect.bottom - r, r)):
                    surface.blit(disc, (x, y), (disc_x, disc_y, r, r))


look_of = cache(Look)


def looks_at(scale: float) -> list[Look]:
    """One for each theme."""
    return [look_of(theme, scale) for theme in _asset("themes.toml")]


def put(surface: pygame.Surface, image: pygame.Surface, **anchor: Point) -> pygame.Rect:
    """Draw an image with one of its named points, such as `midleft`, at a place."""
    rect = image.get_rect(**anchor)
    surface.blit(image, rect)
    return rect
