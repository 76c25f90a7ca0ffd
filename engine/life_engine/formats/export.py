"""What writers take."""

from typing import NamedTuple

from life_engine.flat_tree import FlatTree
from life_engine.formats.notes import FileNotes
from life_engine.geometry import Rect
from life_engine.rules import Rule


class Export(NamedTuple):
    """A pattern to write, with a tree for each plane. `bounds` is its place, with any margins.

    Formats that go row by row get trees in which it starts at `corner` and crosses no seam.
    `population` counts all the cells that are not state 0.
    """

    planes: list[FlatTree]
    corner: tuple[int, int]
    bounds: Rect
    rule: Rule
    generation: int
    population: int
    notes: FileNotes
