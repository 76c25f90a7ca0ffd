"""Where templates lie in a pattern. The cost follows the distinct nodes, not the cells."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise

import numpy as np

from life_engine.building import empty, from_cells
from life_engine.circuits.templates import Template, first_pictures, index_of, pictures_of
from life_engine.flat_tree import FlatTree
from life_engine.geometry import FIELD_SIDE, LEAF_SIDE, TREE_LEFT, TREE_TOP
from life_engine.kernels import match
from life_engine.kernels.jit import Rows
from life_engine.kernels.leaves import DEPTH
from life_engine.pattern import Pattern
from life_engine.progress import portion, report
from life_engine.store.store import borrowing, store

_SPLITS_A_SLICE = 20_000
_SCANS_A_SLICE = 2_000
_CHECKS_A_SLICE = 20_000
_FIRST_HIT_ROWS = 1 << 15
# Up to this many places are checked one by one. More are narrowed on the tree.
_FEW_PLACES = 1 << 16
_SUBJECT = "the search"


def locate(pattern: Pattern, templates: Sequence[Template]) -> list[Pattern]:
    """For each template, the mask of the places where its first picture's corner lies."""
    with ExitStack() as loans:
        with portion(0, 0.2):
            survey = _Survey(pattern, loans)
        with portion(0.2, 0.9):
            masks = list(survey.masks(first_pictures(templates)))
        report(0.9)
        with portion(0.9, 0.9):
            pairs = zip(masks, templates, strict=True)
            return [mask and survey.narrowed(mask, template) for mask, template in pairs]


class _Survey:
    """The pattern's distinct windows (see `kernels.match`), as a tree of their own."""

    def __init__(self, pattern: Pattern, loans: ExitStack) -> None:
        self._pattern = pattern  # which keeps the ids alive
        self._roots = np.array([plane.id for plane in pattern._planes], np.uint32)
        self._board = np.empty((len(self._roots) + 1, 2 * LEAF_SIDE), np.int64)
        # Four copies of the root make a window, since the field is a torus.
        windows = np.array([0 * self._roots, self._roots]).repeat(4, axis=1)
        self._layers: list[Rows] = []
        for depth in range(DEPTH):
            report(depth / DEPTH)
            loans.enter_context(borrowing(16 * len(windows), _SUBJECT))
            windows = self._split(windows)
        loans.enter_context(borrowing(windows.nbytes, _SUBJECT))
        self._windows = windows

    def _split(self, windows: Rows) -> Rows:
        most, words = 4 * len(windows) + 1, windows.shape[1]
        with borrowing(windows.nbytes + 4 * most * (words + 2), _SUBJECT):
            below = match.Layer(np.zeros((most, words), np.uint32), np.zeros(2 * most, np.uint32))
            children, count = np.empty((len(windows), 4), np.uint32), 1
            for start in range(0, len(windows), _SPLITS_A_SLICE):
                report()
                some = slice(start, start + _SPLITS_A_SLICE)
                units = store.heap.units
                count = match.split_windows(units, windows[some], children[some], below, count)
            self._layers.insert(0, children)
            return below.windows[:count].copy()

    def masks(self, pictures: match.Pictures) -> Iterator[Pattern]:
        """Where each picture's corner lies."""
        with ExitStack() as loans:
            with portion(0, 0.7):
                hits = self._hits(pictures, loans)
            hits = hits[np.argsort(hits[:, match.PICTURE], kind="stable")]
            cuts = np.searchsorted(hits[:, match.PICTURE], np.arange(1, len(pictures.rows)))
            nowhere = empty()
            for done, (start, end) in enumerate(pairwise([0, *cuts.tolist(), len(hits)])):
                if start < end:
                    report(0.7 + 0.3 * done / len(pictures.rows))
                yield self._mask(hits[start:end]) if start < end else nowhere

    def _hits(self, pictures: match.Pictures, loans: ExitStack) -> Rows:
        index = index_of(pictures, self._pattern.rule.is_hexagonal)
        room, batches, done = np.empty((_FIRST_HIT_ROWS, 4), np.uint32), [], 0
        most = max(_SCANS_A_SLICE * 64 // max(len(pictures.rows), 64), 16)
        while done < len(self._windows):
            report(done / len(self._windows))
            units, windows = store.heap.units, self._windows[done : done + most]
            searched, count = match.scan_windows(units, windows, pictures, index, self._board, room)
            # They are copied twice: once to join the batches, and once to sort them.
            loans.enter_context(borrowing(3 * room[:count].nbytes, _SUBJECT))
            room[:count, match.WINDOW] += done
            batches.append(room[:count].copy())
            done += searched
            if not searched:
                room = np.empty((2 * len(room), 4), np.uint32)
        return np.concatenate(batches)

    def _mask(self, hits: Rows) -> Pattern:
        """The tree of windows, less those with no hit below them, is the mask's tree."""
        kept, leaf = np.unique(hits[:, match.WINDOW], return_inverse=True)
        with borrowing(4 * (LEAF_SIDE + 8) * len(kept) + 8 * len(self._windows), _SUBJECT):
            leaves = np.zeros((len(kept) + 1, LEAF_SIDE), np.uint32)
            np.bitwise_or.at(leaves, (leaf + 1, hits[:, match.ROW]), 1 << hits[:, match.COLUMN])
            layers, below = [], len(self._windows)
            for children in self._layers:
                report()
                row_of = np.zeros(below, np.uint32)
                row_of[kept] = np.arange(1, len(kept) + 1)
                rows, below = row_of.take(children), len(children)
                halves = rows.view(np.uint64)
                kept = np.flatnonzero(halves[:, 0] | halves[:, 1]).astype(np.uint32)
                layers.append(rows.take(np.append(0, kept), axis=0))
            with portion(0, 0):
                return Pattern.from_tree(FlatTree(leaves, layers))

    def narrowed(self, mask: Pattern, template: Template) -> Pattern:
        """Those places of a template's first picture at which the others lie too."""
        rows, offsets = template.rows[1:], template.corners[1:] - template.corners[0]
        while len(rows) and mask.population > _FEW_PLACES:
            [others] = self.masks(pictures_of(rows[:1]))
            mask &= others.shift(*(-offsets[0]).tolist())
            rows, offsets = rows[1:], offsets[1:]
        if not (len(rows) and mask):
            return mask
        cells, pictures = mask.cells(), pictures_of(rows)
        places = np.ascontiguousarray((cells - (TREE_LEFT, TREE_TOP)) % FIELD_SIDE)
        verdicts, leaves = np.empty(len(cells), np.uint8), self._roots.repeat(4)
        most = max(_CHECKS_A_SLICE // len(rows), 16)
        for start in range(0, len(cells), most):
            report()
            some, units = slice(start, start + most), store.heap.units
            match.check_places(
                units,
                self._roots,
                pictures,
                offsets,
                places[some],
                leaves,
                self._board,
                verdicts[some],
            )
        return from_cells(cells[verdicts != 0])
