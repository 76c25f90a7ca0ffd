"""`Pattern`: the one value that is drawn, edited, stepped, saved and analysed."""

import operator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.geometry import HALF_FIELD, LEAF_SIDE, TREE_LEFT, TREE_TOP, Rect, to_tree
from life_engine.kernels import rewrite
from life_engine.kernels.leaves import to_columns
from life_engine.kernels.shade import MAX_SCALE_LOG2
from life_engine.rules import LIFE, Rule, parse_rule
from life_engine.stepping.jumps import MAX_LOG2
from life_engine.stepping.stepper import advance
from life_engine.store import edits, reading, transfer
from life_engine.store.store import EMPTY, Root

MAX_ARRAY_CELLS = 1 << 31
MAX_LISTED_CELLS = 1 << 26


def whole(number: Any, what: str) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise PatternError(f"{what} must be an integer, not {number!r}") from None


def checked_rect(rect: Any) -> Rect:
    try:
        x, y, width, height = map(operator.index, rect)
    except (TypeError, ValueError):
        raise PatternError(f"expected integers x, y, width and height, not {rect!r}") from None
    if width < 0 or height < 0:
        raise PatternError(f"a rectangle cannot measure {width} by {height}")
    return Rect(x, y, width, height)


class Notes(NamedTuple):
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()


_NO_NOTES = Notes()


def _crop(root: Root, rect: Rect) -> Root:
    if not (rect.width and rect.height):
        return EMPTY
    return edits.crop(root, *to_tree(rect.x, rect.y), rect.width, rect.height)


class Pattern:
    """Live cells on the torus, under a rule. Immutable, hashable, picklable and thread-safe.

    Patterns are equal when they have the same cells in the same place under the same rule (and,
    where the rule's background flashes, generations of the same parity). On a bounded grid, every
    operation drops the cells that it would put outside.
    """

    __slots__ = ("__weakref__", "_bounds", "_generation", "_notes", "_population", "_root", "_rule")

    def __init__(
        self, root: Root = EMPTY, rule: Rule = LIFE, generation: int = 0, notes: Notes = _NO_NOTES
    ) -> None:
        if type(root) is not Root:
            raise PatternError("make a pattern with parse, load, from_cells or from_array")
        self._root, self._rule, self._generation, self._notes = root, rule, generation, notes
        self._population: int | None = None
        self._bounds: Rect | None = None

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def name(self) -> str:
        return self._notes.name

    @property
    def author(self) -> str:
        return self._notes.author

    @property
    def comments(self) -> tuple[str, ...]:
        return self._notes.comments

    @classmethod
    def from_tree(cls, tree: FlatTree, rule: Rule | str = LIFE) -> "Pattern":
        return cls(transfer.import_tree(tree)).with_rule(rule)

    def to_tree(self) -> FlatTree:
        return transfer.export_tree(self._root)

    def _with_root(self, root: Root, later_by: int = 0) -> "Pattern":
        return Pattern(root, self._rule, self._generation + later_by, self._notes)

    def _on_grid(self, root: Root) -> "Pattern":
        return self._with_root(_crop(root, self.rule.grid.rect) if self.rule.grid else root)

    def with_rule(self, rule: Rule | str) -> "Pattern":
        rule = rule if isinstance(rule, Rule) else parse_rule(str(rule))
        return Pattern(self._root, rule, self._generation, self._notes)._on_grid(self._root)

    def with_generation(self, generation: int) -> "Pattern":
        if whole(generation, "a generation") < 0:
            raise PatternError("a generation cannot be negative")
        return Pattern(self._root, self._rule, int(generation), self._notes)

    def with_notes(
        self,
        name: str | None = None,
        author: str | None = None,
        comments: tuple[str, ...] | list[str] | str | None = None,
    ) -> "Pattern":
        """Change the notes that are given, and keep the others. Comments are lines of text."""
        if isinstance(comments, str):
            comments = comments.split("\n") if comments else []
        notes = Notes(
            self.name if name is None else str(name),
            self.author if author is None else str(author),
            self.comments if comments is None else tuple(map(str, comments)),
        )
        return Pattern(self._root, self._rule, self._generation, notes)

    def advance(self, generations: int) -> "Pattern":
        """The pattern so many generations later, for any number below 2^4096."""
        count = whole(generations, "the number of generations")
        if count < 0 or count.bit_length() > MAX_LOG2:
            raise PatternError(f"the number of generations must be from 0 to below 2^{MAX_LOG2}")
        return self._with_root(advance(self._root, self._rule, self._generation, count), count)

    def shift(self, dx: int, dy: int) -> "Pattern":
        return self._on_grid(edits.shift(self._root, whole(dx, "dx"), whole(dy, "dy")))

    def rotate(self, degrees: int) -> "Pattern":
        """Turned clockwise, as it is drawn, about the cell (0, 0): 90 sends (x, y) to (-y, x)."""
        turns, rest = divmod(whole(degrees, "an angle") % 360, 90)
        if rest:
            raise PatternError(f"a pattern turns by multiples of 90 degrees, not {degrees}")
        return self._mirror(turns in (1, 3), turns in (1, 2), turns in (2, 3)) if turns else self

    def flip(self, axis: Literal["x", "y"]) -> "Pattern":
        """With "x", each cell's x becomes -x (left for right); with "y", y becomes -y."""
        if axis not in ("x", "y"):
            raise PatternError(f'the axis to flip is "x" or "y", not {axis!r}')
        return self._mirror(False, axis == "x", axis == "y")

    def _mirror(self, swap_axes: bool, flip_x: bool, flip_y: bool) -> "Pattern":
        # The tree mirrors about its own middle, which is between cells; put (0, 0) back.
        column, row = origin = to_tree(0, 0)
        if swap_axes:
            column, row = row, column
        column, row = ~column if flip_x else column, ~row if flip_y else row
        mirrored = edits.mirror(self._root, swap_axes, flip_x, flip_y)
        return self._on_grid(edits.shift(mirrored, origin[0] - column, origin[1] - row))

    def crop(self, rect: Rect) -> "Pattern":
        """Only the cells inside the rectangle."""
        return self._with_root(_crop(self._root, checked_rect(rect)))

    def clear(self, rect: Rect) -> "Pattern":
        """Only the cells outside the rectangle."""
        return self - self.crop(rect)

    def _combine(self, operation: int, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        if self.rule != other.rule:
            raise PatternError(f"cannot combine patterns under {self.rule} and {other.rule}")
        return self._with_root(edits.combine(operation, self._root, other._root))

    def __or__(self, other: "Pattern") -> "Pattern":
        return self._combine(rewrite.UNION, other)

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._combine(rewrite.INTERSECTION, other)

    def __xor__(self, other: "Pattern") -> "Pattern":
        return self._combine(rewrite.SYMMETRIC_DIFFERENCE, other)

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._combine(rewrite.DIFFERENCE, other)

    @property
    def population(self) -> int:
        if self._population is None:
            self._population = reading.population(self._root)
        return self._population

    @property
    def bounds(self) -> Rect | None:
        """The smallest rectangle round the live cells that crosses either the seam or 0."""
        if self._bounds is None and self:
            (x, width), (y, height) = self._extent(False, TREE_LEFT), self._extent(True, TREE_TOP)
            self._bounds = Rect(x, y, width, height)
        return self._bounds

    def _extent(self, rows: bool, first_line: int) -> tuple[int, int]:
        gap, length = reading.extent(self._root, rows, -HALF_FIELD - first_line)
        if length > HALF_FIELD:
            start, length_from_zero = reading.extent(self._root, rows, -first_line)
            if length_from_zero < length:
                return start, length_from_zero
        return gap - HALF_FIELD, length

    def shade(self, x: int, y: int, width: int, height: int, scale_log2: int) -> NDArray[np.uint8]:
        """Pixels [y, x], each a square of side 2^scale_log2, from the one that holds cell (x, y).

        Squares start at x = 0 and y = 1, modulo their side. A pixel is 0 if its square is empty,
        and otherwise about 255 + 8 * log2(density), but at least 1.
        """
        x, y, width, height = checked_rect((x, y, width, height))
        if not 0 <= whole(scale_log2, "the scale") <= MAX_SCALE_LOG2:
            raise PatternError(f"scale_log2 must be from 0 to {MAX_SCALE_LOG2}")
        if (width + LEAF_SIDE) * (height + LEAF_SIDE) > MAX_ARRAY_CELLS:
            raise PatternError(f"an array of {width:,} by {height:,} is too large; crop it first")
        return reading.shade(self._root, *to_tree(x, y), width, height, int(scale_log2))

    def to_array(self, rect: Rect | None = None) -> NDArray[np.uint8]:
        """Ones and zeros [y, x] for a rectangle, by default the bounds."""
        cells = self.shade(*(rect or self.bounds or (0, 0, 0, 0)), scale_log2=0)
        cells &= 1
        return cells

    def cells(self) -> NDArray[np.int64]:
        """The x and y of every live cell, a row each, in no particular order."""
        if self.population > MAX_LISTED_CELLS:
            raise PatternError(f"{self.population:,} cells are too many to list; crop them first")
        listed = transfer.list_leaves(self._root, EMPTY, self.population)
        assert listed
        rows = transfer.leaf_rows(listed[1]).ravel()
        (occupied,) = rows.nonzero()
        bits = np.unpackbits(rows[occupied].view(np.uint8), bitorder="little").view(np.bool_)
        index, x = np.divmod(np.flatnonzero(bits), LEAF_SIDE)
        leaf, y = np.divmod(occupied[index], LEAF_SIDE)
        left, top = (LEAF_SIDE * to_columns(listed[0] >> axis)[leaf] for axis in range(2))
        cells = np.column_stack([left + x + TREE_LEFT, top + y + TREE_TOP])
        return cells.astype(np.int32).astype(np.int64)  # which wraps the tree's last row

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return bool(self.shade(whole(cell[0], "x"), whole(cell[1], "y"), 1, 1, 0)[0, 0])

    def __bool__(self) -> bool:
        return self._root.id != 0

    def _identity(self) -> tuple[int, Rule, int]:
        return self._root.id, self.rule, self.generation % len(self.rule.phases)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_tree(), self._rule, self._generation, self._notes)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        facts = f"population {self.population}, {self.rule}, generation {self.generation}"
        return f"<Pattern{name}: {facts}>"


def _unpickle(tree: FlatTree, *details: Any) -> Pattern:
    return Pattern(transfer.import_tree(tree), *details)
