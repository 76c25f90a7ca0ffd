"""Splitting cells into parts that evolve independently, by following their lines of descent.

A live cell belongs with all the live cells around it a generation earlier. A dead cell ties parts
together only if one of them, left alone, would have brought it to life.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import Cells, Indices, connect, distinct, from_keys, inside, keys
from life_engine.analysis.cycles import Cycle
from life_engine.analysis.edges import copies, folded
from life_engine.analysis.room import hold
from life_engine.analysis.symmetry import neighbourhood
from life_engine.geometry import FIELD_SIDE
from life_engine.progress import report
from life_engine.rules import Rule

_DEAD = -1
_CELLS_IN_A_BAND = 1 << 16
# Working memory: for each live cell, each site in hand, and each row kept for `parts`.
_BYTES_A_CELL, _BYTES_A_SITE, _BYTES_A_ROW = 130, 250, 40


def _mixed(rows: Indices) -> NDArray[np.bool_]:
    """Which rows hold more than one label."""
    return np.asarray(((rows != _DEAD) & (rows != rows.max(axis=1, keepdims=True))).any(axis=1))


class Lineage:
    """Runs cells forward, keeping track of which of the first cells each one descends from."""

    def __init__(self, cells: Cells, rule: Rule, generation: int) -> None:
        self._rule, self._generation = rule, generation
        self._offsets, self._bits = neighbourhood(rule.table)
        self._first = self._cells = cells
        self._parts = self._ancestors = np.arange(len(cells))
        # By table: the ancestors around dead cells that had neighbours from several parts.
        self._shared: dict[bytes, list[NDArray[np.int32]]] = {}
        self._rows = 0

    def run(self, generations: int) -> "Lineage":
        for _ in range(generations):
            report()
            table = self._rule.stored_tables[self._generation % self._rule.background_period]
            states, born = np.frombuffer(table, np.bool_), []
            for sites, around in self._surroundings():
                alive, mixed = states[(around != _DEAD) @ self._bits], _mixed(around)
                self._join_rows(around[mixed & alive])
                dead = self._current(around[mixed & ~alive])
                self._keep(table, dead[_mixed(dead)].astype(np.int32))
                born.append((sites[alive], around.max(axis=1)[alive]))
            self._cells, ancestors = map(np.concatenate, zip(*born, strict=True))
            self._ancestors = self._parts[ancestors]
            self._generation += 1
        return self

    def close(self, cycle: Cycle) -> "Lineage":
        """Run one period, and tie each cell to the one whose place it has taken."""
        self.run(cycle.period)
        expected = self._first + np.array(cycle[1:])
        if self._rule.grid:
            expected = folded(expected, self._rule.grid)
        self._join(np.argsort(keys(expected)), self._ancestors)
        return self

    def parts(self) -> Indices:
        """A label for each of the first cells. Each part has evolved as it would have alone."""
        while True:
            needs = [
                self._needs(table, self._current(rows))
                for table, batches in self._shared.items()
                for rows in batches
            ]
            rows = np.concatenate(needs)
            if not len(rows):
                return self._parts
            # Between two parts there is no choice. Settling those first may satisfy the others.
            variety = (np.diff(np.sort(rows), prepend=_DEAD) != 0).sum(axis=1)
            self._join_rows(rows[variety == variety.min()])

    def latest_parts(self) -> Indices:
        """The same labels for the cells that are alive now, in the order of their keys."""
        return self.parts()[self._ancestors]

    def _keep(self, table: bytes, rows: NDArray[np.int32]) -> None:
        self._rows += len(rows)
        batches = self._shared.setdefault(table, [])
        if batches and len(batches[-1]) < _CELLS_IN_A_BAND // 16:
            rows = np.concatenate([batches.pop(), rows])
        batches.append(rows)

    def _needs(self, table: bytes, rows: Indices) -> Indices:
        """The rows in which some part alone would give life."""
        report()
        states = np.frombuffer(table, np.bool_)
        needy = np.zeros(len(rows), np.bool_)
        for part in rows.T:
            needy |= (part != _DEAD) & states[(rows == part[:, None]) @ self._bits]
        return rows[needy]

    def _surroundings(self) -> Iterator[tuple[Cells, Indices]]:
        """The cells next to life, in the order of their keys, and the ancestors around each.

        They come in bands of rows, to save memory.
        """
        cells, ancestors = self._cells, self._ancestors
        for copy in copies(self._rule.grid):
            ghosts = copy.image(self._cells)
            shown = inside(copy.ring, ghosts)
            cells = np.concatenate([cells, ghosts[shown]])
            ancestors = np.concatenate([ancestors, self._ancestors[shown]])
        self._hold(min(len(cells), _CELLS_IN_A_BAND))
        if len(cells) <= _CELLS_IN_A_BAND:
            yield self._around(cells, ancestors)
            return
        rows = cells[:, 1].astype(np.uint32)
        cuts = np.unique(np.sort(rows)[_CELLS_IN_A_BAND::_CELLS_IN_A_BAND]).tolist()
        for top, end in pairwise([0, *cuts, FIELD_SIDE]):
            report()
            close = rows - np.uint32((top - 1) % FIELD_SIDE) < end - top + 2
            sites, around = self._around(cells[close], ancestors[close])
            own = (sites[:, 1] - top) % FIELD_SIDE < end - top
            yield sites[own], around[own]

    def _around(self, cells: Cells, ancestors: Indices) -> tuple[Cells, Indices]:
        reached = [keys(cells - offset) for offset in self._offsets]
        places = distinct(np.concatenate(reached))
        self._hold(len(places))
        # Stored by columns, since numpy is slow along short rows.
        around = np.full((len(places), len(reached)), _DEAD, order="F")
        for column, neighbours in zip(around.T, reached, strict=True):
            column[np.searchsorted(places, neighbours)] = ancestors
        sites = from_keys(places)
        if self._rule.grid:
            on_grid = inside(self._rule.grid.rect, sites)
            return sites[on_grid], around[on_grid]
        return sites, around

    def _hold(self, sites: int) -> None:
        cells = max(len(self._first), len(self._cells))
        hold(self, _BYTES_A_CELL * cells + _BYTES_A_SITE * sites + _BYTES_A_ROW * self._rows)

    def _current(self, rows: Indices | NDArray[np.int32]) -> Indices:
        return np.where(rows == _DEAD, _DEAD, self._parts[rows])

    def _join_rows(self, rows: Indices) -> None:
        row, column = np.nonzero(rows != _DEAD)
        self._join(rows[row, column], rows.max(axis=1)[row])

    def _join(self, first: Indices, second: Indices) -> None:
        parts = self._parts
        self._parts = connect(len(parts), parts[first], parts[second])[parts]
