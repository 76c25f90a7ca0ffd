"""The torus, and rectangles on it."""

from typing import NamedTuple

FIELD_LEVEL = 32
FIELD_SIDE = 1 << FIELD_LEVEL
HALF_FIELD = FIELD_SIDE // 2

LEAF_LEVEL = 5
LEAF_SIDE = 1 << LEAF_LEVEL

# The cell in the tree's column 0 and row 0. The extra row matches the macrocell format, whose root
# is one row off centre, so that those files load and save with no shift.
TREE_LEFT = -HALF_FIELD
TREE_TOP = -HALF_FIELD + 1


def wrap(coordinate: int) -> int:
    """The same place on the torus, in -2^31 .. 2^31-1."""
    return (coordinate + HALF_FIELD) % FIELD_SIDE - HALF_FIELD


def to_tree(x: int, y: int) -> tuple[int, int]:
    """A cell's column and row in the tree, each in 0 .. 2^32-1."""
    return (x - TREE_LEFT) % FIELD_SIDE, (y - TREE_TOP) % FIELD_SIDE


class Rect(NamedTuple):
    """The cells from (x, y) rightward and downward. It may run on across the seam."""

    x: int
    y: int
    width: int
    height: int

    def contains(self, x: int, y: int) -> bool:
        return (x - self.x) % FIELD_SIDE < self.width and (y - self.y) % FIELD_SIDE < self.height

    def shift(self, dx: int, dy: int) -> "Rect":
        return Rect(wrap(self.x + dx), wrap(self.y + dy), self.width, self.height)

    def grow(self, margin: int) -> "Rect":
        """Larger by `margin` cells on every side, up to the whole torus."""
        width, height = (min(side + 2 * margin, FIELD_SIDE) for side in (self.width, self.height))
        return Rect(wrap(self.x - margin), wrap(self.y - margin), width, height)
