"""Splitting cells into parts that evolve independently, by following their lines of descent.

A live cell belongs with all the live cells around it a generation earlier. A dead cell ties parts
together only if one of them, left alone, would have brought it to life.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import Cells, Indices, connect, flattened, inside, keys, wrapped
from life_engine.analysis.cycles import Cycle
from life_engine.analysis.edges import folded, replicas
from life_engine.analysis.room import hold
from life_engine.analysis.symmetry import neighbourhood
from life_engine.geometry import FIELD_LEVEL, FIELD_SIDE, HALF_FIELD, Rect
from life_engine.kernels import jit
from life_engine.kernels.lineage import ALIVE, BARREN, CONTESTED, DEAD, Heredity, descend
from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.rules.rule import BLOCKS

_ROWS_A_SLICE = 1 << 14
# Working memory: for each live cell, and each row kept for `parts`.
_BYTES_A_CELL, _BYTES_A_ROW = 130, 40


@lru_cache(maxsize=16)
def _fates(table: bytes) -> NDArray[np.uint8]:
    alive, blocks = np.frombuffer(table, np.bool_), np.arange(BLOCKS)
    fertile = alive.copy()
    for bit in 1 << np.arange(9):
        fertile |= fertile[blocks & ~bit]
    return np.select([alive, fertile], [ALIVE, CONTESTED], BARREN).astype(np.uint8)


def _places(offsets: Cells) -> Indices:
    return np.asarray((offsets[:, 1] << FIELD_LEVEL) + offsets[:, 0])


class Lineage:
    """Runs cells forward, keeping track of which of the first cells each one descends from."""

    def __init__(self, cells: Cells, rule: Rule, generation: int) -> None:
        self._rule, self._generation, self._first = rule, generation, cells
        self._held = self._rows = 0
        self._hold(len(cells))
        # Places count from here, so that the torus is cut far from all the cells.
        flat = flattened(cells)
        self._centre = (flat.min(axis=0) + flat.max(axis=0)) // 2
        self._parts = np.arange(len(cells))
        self._living = self._sorted(cells, self._parts)
        # By table: the parts around contested sites.
        self._shared: dict[bytes, list[NDArray[np.int32]]] = {}

    def run(self, generations: int) -> "Lineage":
        jit.require(descend)
        rule, (offsets, bits) = self._rule, neighbourhood(self._rule.table)
        area = rule.grid.rect if rule.grid else Rect(0, 0, FIELD_SIDE, FIELD_SIDE)
        steps, limits = _places(offsets), np.array(area.shift(*(-self._centre).tolist()))
        heredities = [Heredity(steps, bits, _fates(each), limits) for each in rule.stored_tables]
        for _ in range(generations):
            parity = self._generation % rule.background_period
            self._step(heredities[parity], rule.stored_tables[parity])
            self._generation += 1
        while ((above := self._parts[self._parts]) != self._parts).any():
            self._parts = above
        return self

    def close(self, cycle: Cycle) -> "Lineage":
        """Run one period, and tie each cell to the one whose place it has taken."""
        self.run(cycle.period)
        expected = self._first + np.array(cycle[1:])
        if self._rule.grid:
            expected = folded(expected, self._rule.grid)
        self._join(np.argsort(keys(expected)), self._ancestors())
        return self

    def parts(self) -> Indices:
        """A label for each of the first cells. Each part has evolved as it would have alone."""
        while needs := [
            needy
            for table, batches in self._shared.items()
            for rows in batches
            if len(needy := self._needs(table, rows))
        ]:
            rows = np.concatenate(needs)
            # Between two parts there is no choice. Settling those first may satisfy the others.
            variety = (np.diff(np.sort(rows), prepend=DEAD) != 0).sum(axis=1)
            rows = rows[variety == variety.min()]
            row, column = np.nonzero(rows != DEAD)
            self._join(rows[row, column], rows.max(axis=1)[row])
        return self._parts.copy()

    def latest_parts(self) -> Indices:
        """The same labels for the cells that are alive now, in the order of their keys."""
        return self.parts()[self._ancestors()]

    def _step(self, heredity: Heredity, table: bytes) -> None:
        living = self._with_ghosts() if replicas(self._rule.grid) else self._living
        self._hold(len(living))
        room, neighbours = min(2 * len(living) + 1, _ROWS_A_SLICE), len(heredity.steps)
        cursors, shared = np.zeros(neighbours, np.int64), np.empty((room, neighbours), np.int64)
        slices, is_done = [], False
        while not is_done:
            report()
            born = np.empty((room, 2), np.int64)
            births, kept, is_done = descend(living, heredity, self._parts, cursors, born, shared)
            slices.append(born[:births])
            if kept:
                self._keep(table, shared[:kept].astype(np.int32))
        self._living = np.concatenate(slices)

    def _sorted(self, cells: Cells, ancestors: Indices) -> Indices:
        """As the kernel takes them."""
        places = _places(wrapped(cells - self._centre))
        return np.column_stack([places, ancestors])[np.argsort(places)]

    def _cells(self) -> Cells:
        y, x = np.divmod(self._living[:, 0] + HALF_FIELD, FIELD_SIDE)
        return wrapped(np.column_stack([x - HALF_FIELD, y]) + self._centre)

    def _ancestors(self) -> Indices:
        return np.asarray(self._living[np.argsort(keys(self._cells())), 1])

    def _with_ghosts(self) -> Indices:
        """With the cells that are seen across a grid's joins."""
        cells, ancestors = [self._cells()], [self._living[:, 1]]
        for replica in replicas(self._rule.grid):
            ghosts = replica.image(cells[0])
            shown = inside(replica.ring, ghosts)
            cells.append(ghosts[shown])
            ancestors.append(ancestors[0][shown])
        return self._sorted(np.concatenate(cells), np.concatenate(ancestors))

    def _keep(self, table: bytes, rows: NDArray[np.int32]) -> None:
        self._rows += len(rows)
        batches = self._shared.setdefault(table, [])
        if batches and len(batches[-1]) < _ROWS_A_SLICE // 4:
            rows = np.concatenate([batches.pop(), rows])
        batches.append(rows)

    def _needs(self, table: bytes, kept: NDArray[np.int32]) -> Indices:
        """The rows in which some part alone would give life."""
        report()
        rows = np.where(kept == DEAD, DEAD, self._parts[kept])
        rows = rows[((rows != DEAD) & (rows != rows.max(axis=1, keepdims=True))).any(axis=1)]
        states, bits = np.frombuffer(table, np.bool_), neighbourhood(self._rule.table)[1]
        needy = np.zeros(len(rows), np.bool_)
        for part in rows.T if len(rows) else ():
            needy |= (part != DEAD) & states[(rows == part[:, None]) @ bits]
        return np.asarray(rows[needy])

    def _hold(self, cells: int) -> None:
        """A quarter more than is needed, so that the budget is seldom asked."""
        size = _BYTES_A_CELL * max(len(self._first), cells) + _BYTES_A_ROW * self._rows
        if size > self._held:
            self._held = size + size // 4
            hold(self, self._held)

    def _join(self, first: Indices, second: Indices) -> None:
        parts = self._parts
        self._parts = connect(len(parts), parts[first], parts[second])[parts]
