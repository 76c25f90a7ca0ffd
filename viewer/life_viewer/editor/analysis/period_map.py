"""The marks that colour each cell of an oscillator by its own period."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import life_engine as life
from life_viewer.editor.measuring import measured
from life_viewer.field.marks import Mark, Stencil, Values
from life_viewer.field.palettes import Colour

# A larger box shows only which cells are the rotor and which the stator.
MOST_CELLS_IN_BOX = 1 << 22
_VEIL = 0.55  # over the cells that are dead at the moment

_STATOR: Colour = (125, 135, 155)
# From the longest period down. Each stands out on both themes' fields.
_ROTOR: Sequence[Colour] = (
    (255, 120, 40),
    (50, 140, 255),
    (225, 70, 200),
    (235, 200, 20),
    (20, 190, 210),
    (150, 95, 255),
    (235, 55, 75),
    (120, 200, 40),
)


class PeriodMap(NamedTuple):
    marks: tuple[Mark, ...]
    colours: dict[int, Colour]  # by period
    cells: life.Pattern | None = None

    def over(self, pattern: life.Pattern) -> tuple[Mark, ...]:
        if self.cells is None:
            return ()
        return *self.marks, Stencil(self.cells, "field", _VEIL, under=pattern.alive())


def period_map(found: life.Identity) -> PeriodMap:
    """Not for the window's thread."""
    rotor, stator = found.rotor, found.stator
    if not (found.cell_periods and rotor) or stator is None:
        return PeriodMap((), {})
    both = rotor | stator
    for mask in (rotor, stator, both):
        measured(mask)
    box = both.bounds
    assert box
    if box.width * box.height > MOST_CELLS_IN_BOX:
        marks = Stencil(stator, _STATOR), Stencil(rotor, _ROTOR[0])
        return PeriodMap(marks, dict.fromkeys(found.cell_periods, _ROTOR[0]) | {1: _STATOR}, both)
    colours = {
        period: _ROTOR[place % len(_ROTOR)] if period > 1 else _STATOR
        for place, period in enumerate(reversed(found.cell_periods))
    }
    values = np.zeros((box.height, box.width), np.uint8)
    for value, cells in enumerate(found.cell_periods.values(), 1):
        values[cells.to_array(box) > 0] = value
    inks = [colours[period] for period in found.cell_periods]
    return PeriodMap((Values(box.x, box.y, values, inks),), colours, both)
