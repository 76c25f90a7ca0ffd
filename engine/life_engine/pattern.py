"""`Pattern`: the one value that is drawn, edited, stepped, saved and analysed."""

from collections.abc import Callable, Container, Sequence
from functools import reduce
from itertools import zip_longest
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from life_engine.arguments import as_rule, checked_int, checked_rect
from life_engine.errors import PatternError
from life_engine.flat_tree import FlatTree
from life_engine.geometry import HALF_FIELD, LEAF_SIDE, TREE_LEFT, TREE_TOP, Rect, to_tree
from life_engine.kernels import rewrite
from life_engine.kernels.leaves import to_columns
from life_engine.kernels.shade import MAX_SCALE_LOG2
from life_engine.notes import Anchor, Notes
from life_engine.rules import LIFE, Rule
from life_engine.stepping.jumps import MAX_LOG2
from life_engine.stepping.stepper import advance
from life_engine.store import edits, reading, transfer
from life_engine.store import planes as states
from life_engine.store.planes import Planes, ids_of, planes_for
from life_engine.store.store import EMPTY, Root

MAX_ARRAY_CELLS = 1 << 31
MAX_LISTED_CELLS = 1 << 26


_NO_NOTES = Notes()


def _crop(root: Root, rect: Rect) -> Root:
    if not (rect.width and rect.height):
        return EMPTY
    return edits.crop(root, *to_tree(rect.x, rect.y), rect.width, rect.height)


def _viewport(x: int, y: int, width: int, height: int, scale_log2: int) -> reading.Viewport:
    x, y, width, height = checked_rect((x, y, width, height))
    if not 0 <= checked_int(scale_log2, "the scale") <= MAX_SCALE_LOG2:
        raise PatternError(f"scale_log2 must be from 0 to {MAX_SCALE_LOG2}")
    if (width + LEAF_SIDE) * (height + LEAF_SIDE) > MAX_ARRAY_CELLS:
        raise PatternError(f"an array of {width:,} by {height:,} is too large; crop it first")
    return reading.Viewport(*to_tree(x, y), width, height, int(scale_log2))


def _cells_of(root: Root, count: int) -> NDArray[np.int64]:
    listed = transfer.list_leaves(root, EMPTY, count)
    assert listed
    rows = transfer.leaf_rows(listed[1]).ravel()
    (occupied,) = rows.nonzero()
    bits = np.unpackbits(rows[occupied].view(np.uint8), bitorder="little").view(np.bool_)
    index, x = np.divmod(np.flatnonzero(bits), LEAF_SIDE)
    leaf, y = np.divmod(occupied[index], LEAF_SIDE)
    left, top = (LEAF_SIDE * to_columns(listed[0] >> axis)[leaf] for axis in range(2))
    cells = np.column_stack([left + x + TREE_LEFT, top + y + TREE_TOP])
    return cells.astype(np.int32).astype(np.int64)  # which wraps the tree's last row


def _state_changes(old: Rule, new: Rule) -> dict[int, int]:
    """What becomes of the states that mean nothing under a new rule: live ones are 1, others 0."""
    kept = 2 if old.has_markers and not new.has_markers else new.states
    return {state: state & old.has_markers for state in range(kept, old.states)}


class Pattern:
    """Cells on the torus, under a rule. Immutable, hashable, picklable and thread-safe.

    Patterns are equal when they have the same states in the same places under the same rule (and,
    where the rule's background flashes, generations of the same parity). On a bounded grid, every
    operation drops the cells that it would put outside. A *mask* is a pattern that only says where:
    its rule is ignored, and every state but 0 counts alike.
    """

    __slots__ = (
        "__weakref__",
        "_bounds",
        "_generation",
        "_notes",
        "_occupied",
        "_planes",
        "_population",
        "_rule",
    )

    def __init__(
        self, planes: Planes = (), rule: Rule = LIFE, generation: int = 0, notes: Notes = _NO_NOTES
    ) -> None:
        if type(planes) is not tuple or (planes and type(planes[0]) is not Root):
            raise PatternError("make a pattern with parse, load, from_cells or from_array")
        self._planes = planes = planes or (EMPTY,) * planes_for(rule.states)
        self._rule, self._generation, self._notes = rule, generation, notes
        self._occupied = planes[0] if len(planes) == 1 else None
        self._population: int | None = None
        self._bounds: Rect | None = None

    @property
    def _root(self) -> Root:
        """The tree of the cells that are not in state 0."""
        if self._occupied is None:
            self._occupied = states.occupied(self._planes)
        return self._occupied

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

    @property
    def anchor(self) -> Anchor | None:
        return self._notes.anchor

    @classmethod
    def from_tree(cls, tree: FlatTree, rule: Rule | str = LIFE) -> "Pattern":
        return cls((transfer.import_tree(tree),)).with_rule(rule)

    def to_tree(self) -> FlatTree:
        if len(self._planes) > 1:
            raise PatternError("a tree holds two states; take one from each of planes()")
        return transfer.export_tree(self._root)

    @classmethod
    def from_planes(cls, masks: Sequence["Pattern"], rule: Rule | str) -> "Pattern":
        """The pattern whose states have bit n where `masks[n]` has a cell."""
        rule, given = as_rule(rule), tuple(mask._root for mask in masks) or (EMPTY,)
        strays = range(rule.states, 1 << min(len(given), 8))
        if any(plane.id for plane in given[8:]):
            raise PatternError("a state has at most 8 bits")
        if strays:
            for state, _ in states.by_state(given[:8], states.occupied(given), strays):
                raise PatternError(f"the rule {rule} has no state {state}")
        count = planes_for(rule.states)
        return cls(rule=rule)._on_grid((given + (EMPTY,) * count)[:count])

    def planes(self) -> tuple["Pattern", ...]:
        """A mask for each bit of the state, lowest first."""
        return tuple(map(self._mask, self._planes))

    def _mask(self, root: Root) -> "Pattern":
        return Pattern((root,), LIFE, self._generation)

    def _with_planes(self, planes: Planes, later_by: int = 0) -> "Pattern":
        return Pattern(planes, self._rule, self._generation + later_by, self._notes)

    def _each_plane(self, edit: Callable[[Root], Root]) -> Planes:
        return tuple([edit(plane) if plane.id else plane for plane in self._planes])

    def _on_grid(self, planes: Planes) -> "Pattern":
        pattern = self._with_planes(planes)
        return pattern.crop(self._rule.grid.rect) if self._rule.grid else pattern

    def with_rule(self, rule: Rule | str) -> "Pattern":
        """The same cells under another rule, less what `lost_under` counts."""
        rule, planes = as_rule(rule), self._planes
        if self._rule.has_markers and not rule.has_markers:
            return self.alive().with_rule(rule)
        if rule.states != self._rule.states:
            changes = _state_changes(self._rule, rule)
            planes = states.renumbered(planes, self._root, changes, planes_for(rule.states))
        return Pattern(planes, rule, self._generation, self._notes)._on_grid(planes)

    def lost_under(self, rule: Rule | str) -> dict[int, int]:
        """How many cells of each state another rule would drop or change, for lack of the state."""
        return self._counts(_state_changes(self._rule, as_rule(rule)))

    def with_generation(self, generation: int) -> "Pattern":
        if checked_int(generation, "a generation") < 0:
            raise PatternError("a generation cannot be negative")
        notes = self._notes.moved(generations=int(generation) - self._generation)
        return Pattern(self._planes, self._rule, int(generation), notes)

    def _with_notes(self, notes: Notes) -> "Pattern":
        return Pattern(self._planes, self._rule, self._generation, notes)

    def with_notes(
        self,
        name: str | None = None,
        author: str | None = None,
        comments: tuple[str, ...] | list[str] | str | None = None,
        anchor: Anchor | None = None,
    ) -> "Pattern":
        """Change the notes that are given, and keep the others. Comments are lines of text."""
        notes = self._notes.changed(name, author, comments)
        if notes.needs_anchor:
            here = anchor or self.anchor or Anchor(self.bounds or Rect(0, 0, 0, 0), self.generation)
            notes = notes.anchored(here)
        return self._with_notes(notes)

    def advance(self, generations: int) -> "Pattern":
        """The pattern so many generations later, for any number below 2^4096."""
        count = checked_int(generations, "the number of generations")
        if count < 0 or count.bit_length() > MAX_LOG2:
            raise PatternError(f"the number of generations must be from 0 to below 2^{MAX_LOG2}")
        return self._with_planes(advance(self._planes, self._rule, self._generation, count), count)

    def shift(self, dx: int, dy: int) -> "Pattern":
        dx, dy = checked_int(dx, "dx"), checked_int(dy, "dy")
        shifted = self._on_grid(self._each_plane(lambda plane: edits.shift(plane, dx, dy)))
        return shifted._with_notes(self._notes.moved(dx, dy)) if self.anchor else shifted

    def rotate(self, degrees: int) -> "Pattern":
        """Turned clockwise, as it is drawn, about the cell (0, 0): 90 sends (x, y) to (-y, x)."""
        turns, rest = divmod(checked_int(degrees, "an angle") % 360, 90)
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

        def mirrored(plane: Root) -> Root:
            plane = edits.mirror(plane, swap_axes, flip_x, flip_y)
            return edits.shift(plane, origin[0] - column, origin[1] - row)

        return self._on_grid(self._each_plane(mirrored))._with_notes(self._notes.anchored(None))

    def crop(self, rect: Rect) -> "Pattern":
        """Only the cells inside the rectangle."""
        rect = checked_rect(rect)
        return self._with_planes(self._each_plane(lambda plane: _crop(plane, rect)))

    def clear(self, rect: Rect) -> "Pattern":
        """Only the cells outside the rectangle."""
        return self - self.crop(rect)

    def masked(self, mask: "Pattern") -> "Pattern":
        """Only the cells inside the mask."""
        return self._with_planes(states.inside(self._planes, mask._root))

    def painted(self, mask: "Pattern", state: int) -> "Pattern":
        """With every cell of the mask in this state."""
        if not 0 <= checked_int(state, "a state") < self._rule.states:
            raise PatternError(f"the rule {self._rule} has no state {state}")
        return self._on_grid(states.painted(self._planes, mask._root, int(state)))

    def _combine(self, operation: int, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        if self.rule != other.rule:
            raise PatternError(f"cannot combine patterns under {self.rule} and {other.rule}")
        if len(self._planes) == 1:
            return self._with_planes((edits.combine(operation, self._root, other._root),))
        if operation == rewrite.INTERSECTION:
            return self.masked(other)
        planes = states.outside(self._planes, other._root)
        if operation == rewrite.UNION:
            planes = tuple(map(states.union, planes, other._planes))
        elif operation == rewrite.SYMMETRIC_DIFFERENCE:
            planes = tuple(map(states.union, planes, states.outside(other._planes, self._root)))
        return self._with_planes(planes)

    def __or__(self, other: "Pattern") -> "Pattern":
        """Where both have a cell, the other's state is taken."""
        return self._combine(rewrite.UNION, other)

    def __and__(self, other: "Pattern") -> "Pattern":
        """The states are this pattern's."""
        return self._combine(rewrite.INTERSECTION, other)

    def __xor__(self, other: "Pattern") -> "Pattern":
        return self._combine(rewrite.SYMMETRIC_DIFFERENCE, other)

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._combine(rewrite.DIFFERENCE, other)

    def alive(self) -> "Pattern":
        """Under History and Super, the live cells under the base rule; otherwise this pattern."""
        if not self._rule.has_markers:
            return self
        return Pattern(self._planes[:1], self._rule.base, self._generation, self._notes)

    def occupied(self) -> "Pattern":
        """The mask of the cells that are not in state 0."""
        return self._mask(self._root)

    def where(self, *wanted: int) -> "Pattern":
        """The mask of the cells in any of these states, none of which may be 0."""
        if 0 in wanted:
            raise PatternError("state 0 fills the torus; ask where the other states are")
        parts = states.by_state(self._planes, self._root, frozenset(wanted))
        return self._mask(reduce(states.union, (cells for _, cells in parts), EMPTY))

    def differences(self, other: "Pattern") -> "Pattern":
        """The mask of the cells whose states differ, whatever the rules."""
        parts = (
            edits.combine(rewrite.SYMMETRIC_DIFFERENCE, *pair)
            for pair in zip_longest(self._planes, other._planes, fillvalue=EMPTY)
        )
        return self._mask(reduce(states.union, parts))

    def _counts(self, wanted: Container[int]) -> dict[int, int]:
        parts = states.by_state(self._planes, self._root, wanted)
        return {state: reading.population(cells) for state, cells in parts}

    def state_counts(self) -> dict[int, int]:
        """How many cells there are in each state but 0 that occurs."""
        return self._counts(range(self._rule.states))

    @property
    def population(self) -> int:
        """The live cells: those of odd state under History and Super, else all but state 0."""
        if self._population is None:
            live = self._planes[0] if self._rule.has_markers else self._root
            self._population = reading.population(live)
        return self._population

    @property
    def bounds(self) -> Rect | None:
        """The smallest rectangle round all but state 0 that crosses either the seam or 0."""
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
        return reading.shade(self._root, _viewport(x, y, width, height, scale_log2))

    def shade_states(
        self, x: int, y: int, width: int, height: int, scale_log2: int
    ) -> NDArray[np.uint8]:
        """As `shade`, but a pixel is a state that occurs in its square, or 0 if that is empty.

        Live cells go before markers, and low states before high ones.
        """
        viewport = _viewport(x, y, width, height, scale_log2)
        return reading.shade_states(self._planes, viewport, self._rule.has_markers)

    def to_array(self, rect: Rect | None = None) -> NDArray[np.uint8]:
        """The states [y, x] in a rectangle, by default the bounds."""
        return self.shade_states(*(rect or self.bounds or (0, 0, 0, 0)), scale_log2=0)

    def state_at(self, x: int, y: int) -> int:
        return int(self.shade_states(checked_int(x, "x"), checked_int(y, "y"), 1, 1, 0)[0, 0])

    def cells(self) -> NDArray[np.int64]:
        """The x and y of every cell that is not in state 0, a row each, in no particular order."""
        count = self.occupied().population if self._rule.has_markers else self.population
        if count > MAX_LISTED_CELLS:
            raise PatternError(f"{count:,} cells are too many to list; crop them first")
        return _cells_of(self._root, count)

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return self.state_at(cell[0], cell[1]) != 0

    def __bool__(self) -> bool:
        return any(ids_of(self._planes))

    def _identity(self) -> tuple[tuple[int, ...], Rule, int]:
        return ids_of(self._planes), self.rule, self.generation % self.rule.background_period

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        lowest, *higher = map(transfer.export_tree, self._planes)
        return _unpickle, (lowest, self._rule, self._generation, self._notes, *higher)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        facts = f"population {self.population}, {self.rule}, generation {self.generation}"
        return f"<Pattern{name}: {facts}>"


# Stored pickles name this function and `Notes` as members of this module.
def _unpickle(
    lowest: FlatTree, rule: Rule, generation: int, notes: Notes, *higher: FlatTree
) -> Pattern:
    return Pattern(tuple(map(transfer.import_tree, (lowest, *higher))), rule, generation, notes)
