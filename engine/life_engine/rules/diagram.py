"""Decision diagrams: a rule of many states as one look-up for each cell that it reads.

While it is built, a diagram is a list of layers, one for each of `ORDER`. A layer has a row for
each node and a column for each state. Entries are rows of the next layer, and in the last, results.
"""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.progress import report
from life_engine.rules.family import MAX_STATES
from life_engine.rules.neighbourhoods import CENTRE, NE, NW, SE, SW, E, N, S, W, offset_of

# The centre decides most, so reading it first keeps diagrams small. The rest is a @TREE's order.
ORDER = (CENTRE, NW, NE, SW, SE, N, W, E, S)
MAX_ENTRIES = 2**24
# A diagram that would be larger than this reads the centre again at the end.
ROOMY_ENTRIES = 2**21

Indices = NDArray[np.int32]
Layers = list[Indices]
Summary = TypeVar("Summary", bound=Hashable)

_MIXERS = np.frombuffer(hashlib.shake_128().digest(8 * MAX_STATES), "<i8") | 1


class Diagram(NamedTuple):
    """The new state of the cell at (x, y) is `at` after

        at = root
        for dx, dy in offsets:
            at = entries[at + cell(x + dx, y + dy)]

    The centre is read first, and other cells only if they matter. Equal nodes are shared, and
    rules that do the same have the same diagram, unless it is so large that it reads the centre
    last as well.
    """

    offsets: tuple[tuple[int, int], ...]
    entries: NDArray[np.uint32]
    root: int

    def fingerprint(self) -> bytes:
        return hashlib.sha256(repr(self.offsets).encode() + self.entries.tobytes()).digest()

    def results(self, cells: NDArray[np.integer]) -> NDArray[np.uint32]:
        """The new centres of blocks, whose rows and columns are the last two axes of `cells`."""
        at = np.full(cells.shape[:-2], self.root, np.uint32)
        for dx, dy in self.offsets:
            at = self.entries[at + cells[..., 1 + dy, 1 + dx]]
        return at


class TooIntricateError(PatternError):
    """A diagram has outgrown its limit."""


def check_size(entries: int, most: int = MAX_ENTRIES) -> None:
    if entries > most:
        raise TooIntricateError(f"the rule is too intricate: it needs over {most:,} entries")


def distinct_rows(layer: Indices) -> tuple[Indices, Indices]:
    """Each row once, in an order that depends only on their contents, and where each row went."""
    hashes = np.einsum("ij,j->i", layer, _MIXERS[: layer.shape[1]])
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    rows = layer[firsts]
    if not np.array_equal(rows[places], layer):
        rows, places = np.unique(layer, axis=0, return_inverse=True)
    return rows, places.ravel().astype(np.int32)


def reduced(layers: Layers) -> tuple[Layers, Indices]:
    """The same functions with equal nodes shared, and where each row of the top layer went."""
    rows, places = distinct_rows(layers[-1])
    shared = [rows]
    for layer in reversed(layers[:-1]):
        report()
        rows, places = distinct_rows(places[layer])
        shared.append(rows)
    return shared[::-1], places


def folded(
    states: int,
    start: Callable[[int], Summary],
    add: Callable[[Summary, int, int], Summary],
    result: Callable[[Summary], int],
) -> Layers:
    """The layers of a function that keeps a summary of the cells that it has read.

    `start(centre)` is the first summary, and `add(summary, neighbour's bit, its state)` the next.
    """
    found: dict[Summary, int] = {}
    layers = [[[found.setdefault(start(state), len(found)) for state in range(states)]]]
    for cell in ORDER[1:]:
        report()
        summaries, found = found, {}
        layers.append(
            [
                [found.setdefault(add(summary, cell, state), len(found)) for state in range(states)]
                for summary in summaries
            ]
        )
    arrays = [np.array(layer, np.int32) for layer in layers]
    arrays[-1] = np.array([result(summary) for summary in found], np.int32)[arrays[-1]]
    return reduced(arrays)[0]


def paired(
    first: Layers,
    second: Layers,
    roots: tuple[Indices, Indices],
    result: Callable[[Indices, Indices], Indices],
    settled: Sequence[NDArray[np.bool_]] = (),
    most_entries: int = MAX_ENTRIES,
) -> tuple[Layers, Indices]:
    """The functions `result(first's, second's)`, one for each pair of roots, and their roots.

    `settled` marks, in each layer of `first`, the nodes below which `second` makes no difference.
    """
    (ours, theirs), layers, size = roots, [], 0
    for depth, (our_layer, their_layer) in enumerate(zip(first, second, strict=True)):
        report()
        size += len(ours) * our_layer.shape[1]
        check_size(size, most_entries)
        ours, theirs = our_layer[ours], their_layer[theirs]
        if depth + 1 == len(first):
            layers.append(result(ours, theirs))
            break
        if settled:
            theirs[settled[depth + 1][ours]] = 0
        width = len(second[depth + 1])
        pairs, places = _numbered(ours.astype(np.int64) * width + theirs)
        layers.append(places)
        ours, theirs = (part.astype(np.int32) for part in np.divmod(pairs, width))
    return reduced(layers)


def _numbered(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], Indices]:
    """The distinct keys, and the place of each key among them."""
    # Most entries of a node repeat the one before, and need no sorting.
    flat = keys.ravel()
    starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))
    distinct, places = np.unique(flat[starts], return_inverse=True)
    lengths = np.diff(starts, append=len(flat))
    return distinct, np.repeat(places.astype(np.int32), lengths).reshape(keys.shape)


def remembering_centre(states: int, depth: int) -> Layers:
    """Layers whose result is the centre's state."""
    every = np.arange(states, dtype=np.int32)
    return [every[None], *[np.repeat(every[:, None], states, axis=1)] * (depth - 1)]


def with_centre(layers: Layers, cells: Sequence[int], endings: Indices) -> Diagram:
    """The diagram of layers whose results are rows of `endings`, to be indexed by the centre."""
    root, centres = np.zeros(1, np.int32), remembering_centre(endings.shape[1], len(layers))
    try:
        whole, _ = paired(
            layers,
            centres,
            (root, root),
            lambda row, centre: endings[row, centre],
            (),
            ROOMY_ENTRIES,
        )
    except TooIntricateError:
        used, rows = _numbered(layers[-1].astype(np.int64))
        return finished([*layers[:-1], rows, endings[used]], [*cells, CENTRE])
    return finished(whole, cells)


def finished(layers: Layers, cells: Sequence[int] = ORDER) -> Diagram:
    """The diagram of layers that read `cells`, and whose nodes all hang from one root."""
    layers, cells = reduced(layers)[0], list(cells)
    for depth in range(len(layers) - 1, 0, -1):
        if (layers[depth] == layers[depth][:, :1]).all():
            layers[depth - 1] = layers.pop(depth)[:, 0][layers[depth - 1]]
            del cells[depth]
    layers = reduced(layers)[0]
    states = layers[0].shape[1]
    ends = np.cumsum([layer.size for layer in layers])
    check_size(ends[-1])
    linked = [layer * states + end for layer, end in zip(layers[:-1], ends, strict=False)]
    entries = np.concatenate([*linked, layers[-1]]).astype(np.uint32).ravel()
    return Diagram(tuple(map(offset_of, cells)), entries, 0)
