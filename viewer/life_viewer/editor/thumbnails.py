"""Small pictures of patterns, drawn in the background as they are first asked for."""

from functools import partial

import life_engine as life
from life_viewer.field import View, draw_field
from life_viewer.field.shading import Picture

MOST_KEPT = 500
FEWEST_CELLS_ACROSS = 7


def _draw(text: str, side: int) -> Picture:
    pattern = life.parse(text)
    view = View(side, side).fit(pattern.bounds or life.Rect(0, 0, 1, 1))
    closest = (side // FEWEST_CELLS_ACROSS).bit_length() - 1
    return draw_field(pattern, view.zoom_by(min(closest - view.zoom, 0)))


class Thumbnails:
    """`version` changes whenever a picture arrives."""

    def __init__(self, jobs: life.Jobs) -> None:
        self.version = 0
        self._jobs = jobs
        self._pictures: dict[tuple[str, int], Picture | None] = {}

    def get(self, text: str, side: int) -> Picture | None:
        """The picture of a pattern's text; None until it is ready, or if it cannot be read."""
        key = (text, side)
        if key not in self._pictures:
            if len(self._pictures) >= MOST_KEPT:
                self._pictures.clear()
            self._pictures[key] = None
            self._jobs.start(
                "thumbnail",
                partial(_draw, text, side),
                partial(self._keep, key),
                failed=lambda problem: None,
                lane="thumbnails",
            )
        return self._pictures[key]

    def _keep(self, key: tuple[str, int], picture: Picture) -> None:
        self._pictures[key] = picture
        self.version += 1
