"""The parts that are known by name, and picking one whole."""

from functools import cache, lru_cache

import life_engine as life
from life_viewer import library

_KINDS = ("still lifes", "oscillators", "spaceships", "guns")
_COMMON_PERIODS = 5040  # a multiple of most that reflectors have


@cache
def known_parts() -> tuple[life.Pattern, ...]:
    return tuple(entry.pattern() for entry in library.entries() if entry.kind in _KINDS)


@lru_cache(maxsize=1)
def _standing(parts: tuple[life.Pattern, ...]) -> tuple[life.Pattern, ...]:
    """Ships and guns hold together, so `life.pick` takes them whole by itself."""
    return tuple(part for part in parts if part.advance(_COMMON_PERIODS) == part)


def first_cell(pattern: life.Pattern) -> tuple[int, int]:
    """In reading order, of a pattern that has one."""
    box = pattern.bounds
    row = box and pattern.crop(box._replace(height=1)).bounds
    assert row
    return row.x, row.y


def pick_at(pattern: life.Pattern, x: int, y: int, reach: int = 3) -> life.PickedObject | None:
    """Like `life.pick`, but a piece of a known part, such as a Snark's block, gives the part."""
    picked = life.pick(pattern, x, y, reach)
    if not (picked and picked.pattern):
        return picked
    piece = picked.pattern
    part = life.part_at(pattern, *first_cell(piece), _standing(known_parts()))
    if not part or piece.painted(part, 0) or (part == piece and picked.identity.name != "unknown"):
        return picked
    return life.PickedObject.of(part, part.name)
