"""The first page of the help: what Life is, for someone who has never met it."""

import pygame

from life_viewer.editor.keys.keymap import key_name
from life_viewer.settings import Settings
from life_viewer.ui.kit.look import SMALL, Look, put

IN_SHORT = (
    "Each generation, a live cell with 2 or 3 live neighbours survives, "
    "and an empty cell with exactly 3 comes alive. All others die or stay empty."
)

# A neighbourhood, whether its middle cell is alive next, and why.
EXAMPLES = (
    ("O.O ... .O.", True, "Born", "exactly 3"),
    ("..O .O. O..", True, "Survives", "2 or 3"),
    ("... .OO ...", False, "Dies", "fewer than 2"),
    ("OO. .OO .O.", False, "Dies", "more than 3"),
)
_CELL = 16


def _draw_cell(surface: pygame.Surface, look: Look, x: int, y: int, fill: str) -> None:
    side = look.px(_CELL - 2)
    look.box(surface, pygame.Rect(x, y, side, side), fill, radius=3)


def _draw_examples(surface: pygame.Surface, look: Look, top: int) -> int:
    pitch = look.px(_CELL)
    for place, (picture, lives, fate, count) in enumerate(EXAMPLES):
        left = place * surface.width // len(EXAMPLES)
        for y, row in enumerate(picture.split()):
            for x, cell in enumerate(row):
                fill = "line" if cell == "." else "accent" if x == y == 1 else "muted"
                _draw_cell(surface, look, left + x * pitch, top + y * pitch, fill)
        arrow = look.icon("right", "muted", 18)
        x = put(surface, arrow, midleft=(left + 3 * pitch, top + 3 * pitch // 2 - 1)).right
        _draw_cell(surface, look, x + look.px(2), top + pitch, "accent" if lives else "line")
        below = top + 3 * pitch + look.px(4)
        below = put(surface, look.text(fate, size=13, bold=True), topleft=(left, below)).bottom
        below = put(surface, look.text(count, "muted", SMALL), topleft=(left, below)).bottom
    return below


def draw_primer(surface: pygame.Surface, look: Look, settings: Settings) -> None:
    def paragraph(text: str, top: int) -> int:
        image = look.paragraph(text, surface.width, size=13)
        return put(surface, image, topleft=(0, top)).bottom + look.px(12)

    def key(name: str) -> str:
        return key_name(settings, name)

    top = paragraph(
        f"Life is played on a field of squares, where each cell has eight neighbours. {IN_SHORT}", 0
    )
    top = _draw_examples(surface, look, top + look.px(2)) + look.px(14)
    top = paragraph(
        "That rule is written B3/S23: born on 3, survives on 2 or 3. From it come shapes that "
        "stay still, blink, travel, and build others. The rule box takes other rules too.",
        top,
    )
    top = paragraph(
        f"Drag to draw some cells, and use {key('run')} to run them, or {key('next')} for one "
        f"generation. {key('undo')} undoes anything. The library has famous patterns to open, "
        f"and {key('identify')} tells you what a pattern does.",
        top,
    )
    paragraph(
        f"{key('commands')} finds any command by name. The pages at the left list them all: "
        "click one to change its keys.",
        top,
    )
