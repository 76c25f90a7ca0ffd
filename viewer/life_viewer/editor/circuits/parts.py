"""Picking a part whole, where the library knows it."""

from functools import lru_cache

import life_engine as life
from life_viewer import library
from life_viewer.editor.cells.shapes import first_cell

_MOST_CELLS = 10_000
_CHECKS = (2, 60, 840, 5040)  # multiples of the periods that most reflectors have


@lru_cache(maxsize=4096)
def _stands(part: life.Pattern) -> bool:
    """Ships and guns do not, but they hold together, so `life.pick` takes them whole by itself."""
    if part.population > _MOST_CELLS:
        return False
    # A stamp may be anything, and one that explodes is not run for long.
    for generations in _CHECKS:
        later = part.advance(generations)
        if later == part or later.population > 4 * part.population + 100:
            break
    return later == part


def _fires_like(part: life.Pattern, found: life.Identity) -> bool:
    """Only a gun of the same period can lend its name to the one that was picked."""
    if found.kind != "gun" or not found.period or found.period > _CHECKS[-1]:
        return False
    is_gun = (entry := library.find(part.name)) and entry.kind == "guns"
    return bool(is_gun) and not part - part.advance(found.period)


def pick_at(pattern: life.Pattern, x: int, y: int, reach: int = 3) -> life.PickedObject | None:
    """Like `life.pick`, but a piece of a known part, such as a Snark's block, gives the part."""
    picked = life.pick(pattern, x, y, reach)
    if not (picked and picked.pattern):
        return picked
    piece, found = picked.pattern, picked.identity
    known = [part for part in library.parts() if _stands(part) or _fires_like(part, found)]
    part = life.part_at(pattern, *first_cell(piece), known)
    if not part or piece.painted(part, 0) or (part == piece and found.name != "unknown"):
        return picked
    return life.PickedObject.of(part, part.name)
