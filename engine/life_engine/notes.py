"""What a pattern carries beside its cells: a name, an author and comments."""

from collections.abc import Sequence
from typing import NamedTuple

from life_engine.geometry import Rect


class Anchor(NamedTuple):
    """The box and the generation that the coordinates in `[[ ]]` comments count from."""

    frame: Rect
    generation: int


class Notes(NamedTuple):
    """The anchor goes along with the cells, so that a label stays on what it names."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    anchor: Anchor | None = None

    def changed(
        self,
        name: str | None,
        author: str | None,
        comments: Sequence[str] | None,
    ) -> "Notes":
        """With those that are given, and no anchor."""
        if isinstance(comments, str):
            comments = comments.split("\n") if comments else []
        return Notes(
            self.name if name is None else str(name),
            self.author if author is None else str(author),
            self.comments if comments is None else tuple(map(str, comments)),
        )

    @property
    def needs_anchor(self) -> bool:
        return any("[[" in line for line in self.comments)

    def anchored(self, anchor: Anchor | None) -> "Notes":
        return self._replace(anchor=anchor)

    def moved(self, dx: int = 0, dy: int = 0, generations: int = 0) -> "Notes":
        """For cells that are put somewhere else, or given another generation, without running."""
        if not self.anchor:
            return self
        frame, generation = self.anchor
        return self.anchored(Anchor(frame.shift(dx, dy), generation + generations))
