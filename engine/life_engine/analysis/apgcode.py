"""Writing apgcodes: one canonical word for an object, whatever its place, phase and heading."""

import re
from collections.abc import Iterable

import numpy as np

from life_engine.analysis.cells import Cells
from life_engine.analysis.cycles import Cycle
from life_engine.analysis.symmetry import symmetries
from life_engine.rules import Rule

# Catagolue's bounds on a phase's box (with a margin of one cell) and on its code.
MAX_AREA = 40_000
_MAX_LENGTH = 1280

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_CHARACTERS = np.frombuffer(_DIGITS.encode(), np.uint8)
_STRIP_HEIGHT = 5
_GAPS = {2: "w", 3: "x"} | {4 + value: f"y{digit}" for value, digit in enumerate(_DIGITS)}
_GAP = re.compile(f"0{{2,{max(_GAPS)}}}")


def _prefix(cycle: Cycle, population: int) -> str:
    if cycle.moves:
        return f"q{cycle.period}"
    return f"s{population}" if cycle.period == 1 else f"p{cycle.period}"


def shapeless_code(cycle: Cycle, population: int) -> str:
    """The code of an object whose shape cannot be written: `ov_` and its class."""
    return f"ov_{_prefix(cycle, population)}"


def _strips(cells: Cells) -> str:
    """The extended Wechsler form of cells whose box starts at (0, 0)."""
    x, y = cells.T
    width, height = cells.max(axis=0) + 1
    strips = np.zeros((-(-height // _STRIP_HEIGHT), width), np.int64)
    np.add.at(strips, (y // _STRIP_HEIGHT, x), 1 << y % _STRIP_HEIGHT)
    text = "z".join(strip.tobytes().decode().rstrip("0") for strip in _CHARACTERS[strips])
    return _GAP.sub(lambda gap: _GAPS[len(gap[0])], text)


def apgcode(phases: Iterable[Cells], cycle: Cycle, rule: Rule, generation: int) -> str:
    """The code of an object, given its flattened cells over one period from `generation` on."""
    forms = []
    for number, cells in enumerate(phases, generation):
        width, height = (np.ptp(cells, axis=0) + 3).tolist()
        # Under a flashing rule, only even generations have a dead background.
        if width * height <= MAX_AREA and number % rule.background_period == 0:
            images = cells @ symmetries(rule.table)
            images -= images.min(axis=1, keepdims=True)
            forms.append(min(map(_strips, images), key=_rank))
    best = min(forms, key=_rank, default="")
    if 0 < len(best) <= _MAX_LENGTH:
        return f"x{_prefix(cycle, len(cells))}_{best}"
    return shapeless_code(cycle, len(cells))


def _rank(form: str) -> tuple[int, str]:
    return len(form), form
