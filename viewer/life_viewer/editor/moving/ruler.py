"""The ruler: the way between two cells, also as a glider would see it."""

from collections.abc import Iterator

from life_viewer.editor import wording
from life_viewer.editor.editing.drags import Drag
from life_viewer.editor.editor import Editor
from life_viewer.editor.overlay import Overlay
from life_viewer.field.marks import Dot, Mark, Plate, Polyline
from life_viewer.field.view import Pixel

TICKS_PER_HALF_DIAGONAL = 2
_HEADINGS = {(1, 1): "SE", (-1, 1): "SW", (1, -1): "NE", (-1, -1): "NW"}


def glider_reading(dx: int, dy: int) -> str:
    """For a glider on the diagonal nearest to the way. Lanes are half a diagonal apart."""
    east, south = (-1 if way < 0 else 1 for way in (dx, dy))
    lanes, ticks = dx * south - dy * east, TICKS_PER_HALF_DIAGONAL * (abs(dx) + abs(dy))
    side = f"{wording.counted(abs(lanes), 'lane')} to its {'left' if lanes > 0 else 'right'}"
    lane = side if lanes else "same lane"
    return f"Glider going {_HEADINGS[east, south]}: {lane}, {wording.counted(ticks, 'tick')}"


class Ruler(Overlay):
    """It takes the place of the tool. What it has measured stays until it is put away."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._measured: Drag | None = None
        ruler = self

        class Measuring(Drag):
            scrolls_at_edges = True

            def moved(self, last_cell: tuple[int, int], last_pixel: Pixel) -> None:
                ruler._measured = self

        self._measuring = Measuring

    @property
    def is_out(self) -> bool:
        return self.editor.pointer.borrowed is self._measuring

    def toggle(self) -> None:
        advice = "Drag from one cell to another to measure the way"
        self.editor.pointer.toggle_borrowed(self._measuring, advice)

    def opened(self) -> None:
        self._measured = None

    def update(self, seconds: float) -> None:
        if not self.is_out:
            self._measured = None

    def marks(self) -> Iterator[Mark]:
        if self._measured is None:
            return
        (x, y), dx, dy = self._measured.start, self._measured.dx, self._measured.dy
        end, rule = (x + dx, y + dy), self.session.pattern.rule
        yield Polyline([(x, y), (x + dx, y), end], "faint")
        yield Polyline([(x, y), end], "preview", 2)
        yield from (Dot((x, y), "preview"), Dot(end, "preview"))
        lines = [f"dx {wording.count(dx)}   dy {wording.count(dy)}"]
        if (dx or dy) and not rule.is_hexagonal and rule.base.states == 2:
            lines.append(glider_reading(dx, dy))
        anchor, down = ("midtop", 22) if dy >= 0 else ("midbottom", -12)
        yield Plate("\n".join(lines), end, "text", anchor, (0, down), 13, stays_in_sight=True)
