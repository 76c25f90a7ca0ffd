"""Which known parts a machine is made of."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from life_engine.analysis.arguments import checked
from life_engine.analysis.scope import plane_rule
from life_engine.arguments import checked_int
from life_engine.building import from_cells
from life_engine.circuits.finding import find_poses
from life_engine.circuits.joins import folded_in, unrolled
from life_engine.circuits.matches import Copies, Matches, claimed
from life_engine.circuits.poses import Poses, landmarks_of, poses_of
from life_engine.circuits.shapes import MAX_PART_CELLS
from life_engine.circuits.survey import locate
from life_engine.geometry import Rect
from life_engine.pattern import Pattern
from life_engine.progress import portion

# A field of up to this many cells is also looked at these many generations on, for busy parts.
MAX_RUN_CELLS = 1_000_000
_WAITS = (8, 16, 24, 32, 48, 64, 96, 128)
# Smaller still lifes come and go in any reaction.
_LEAST_BUSY_CELLS = 16
# What a gun has fired beyond this many cells no longer leads to it.
_MUZZLE_RANGE = 256


class PartsList(NamedTuple):
    """The copies of each part that occurs, the commonest first, and the cells that are in none."""

    parts: dict[str, Matches]
    rest: Pattern

    def describe(self) -> str:
        """A line for each part, and one for the rest."""
        rows = [(f"{found.count:,}", name) for name, found in self.parts.items()]
        if rest := self.rest.population:
            rows.append((f"{rest:,}", f"cell{'s' * (rest != 1)} in no known part"))
        digits = max((len(count) for count, _ in rows), default=0)
        return "\n".join(f"{count:>{digits}}  {name}" for count, name in rows) or "no cells"


def parts_list(pattern: Pattern, known: Iterable[Pattern]) -> PartsList:
    """Count the known parts, by their names. What lies within a larger part is not counted again.

    Parts that share a name are counted together. Those under another rule are left out.
    """
    field = checked(pattern, "the pattern").alive()
    with portion(0, 0.2):
        parts = _possible(_usable(known, field), field)
    with portion(0.2, 0.2):
        poses = [poses_of(part, field.generation) for part in parts]
    with portion(0.2, 0.5):
        found = find_poses(field, poses)
    with portion(0.5, 0.7):
        _add_busy(found, field, poses)
    named = [(part.name, each) for part, own in zip(parts, found, strict=True) for each in own]
    by_name = dict[str, list[Copies]]()
    with portion(0.7, 1):
        kept, rest = claimed([copies for _, copies in named], field)
    for (name, _), copies in zip(named, kept, strict=True):
        if copies.mask:
            by_name.setdefault(name, []).append(copies)
    counted = [(name, Matches(pattern, copies, None)) for name, copies in by_name.items()]
    return PartsList(dict(sorted(counted, key=lambda pair: (-pair[1].count, pair[0]))), rest)


def _possible(parts: list[Pattern], field: Pattern) -> list[Pattern]:
    """Less those whose landmarks are nowhere. A gun has too many poses to make them in vain."""
    with portion(0, 0):
        landmarks = [landmarks_of(part, field.generation) for part in parts]
    if not (field and any(landmarks)) or (field.rule.grid and field.rule.grid.joins):
        return parts
    masks = iter(locate(field, [template for own in landmarks for template in own]))
    absent = [own and not any([*islice(masks, len(own))]) for own in landmarks]
    return [part for part, is_absent in zip(parts, absent, strict=True) if not is_absent]


def _add_busy(found: list[list[Copies]], field: Pattern, parts: Sequence[Poses]) -> None:
    """A still part with a signal in it is out of shape, but will soon be whole again."""
    still = [
        number
        for number, (each, period, *_) in enumerate(parts)
        if period == field.rule.background_period and len(each[0].shape.cells) >= _LEAST_BUSY_CELLS
    ]
    if not still or field.population > MAX_RUN_CELLS:
        return
    later = field
    for done, wait in enumerate(_WAITS):
        with portion(done / len(_WAITS), (done + 1) / len(_WAITS)):
            with portion(0, 0):
                later = later.advance(field.generation + wait - later.generation)
            if later == field and not done:
                return
            whole = find_poses(later, [parts[number] for number in still])
        for number, more in zip(still, whole, strict=True):
            by_pose = {id(each.pose): each for each in found[number]}
            for pose, mask in more:
                known = by_pose.get(id(pose))
                by_pose[id(pose)] = Copies(pose, known.mask | mask if known else mask)
            found[number] = list(by_pose.values())


def part_at(pattern: Pattern, x: int, y: int, known: Iterable[Pattern]) -> Pattern | None:
    """The largest known part that has the cell (x, y), as it lies there and under its name."""
    field = checked(pattern, "the pattern").alive()
    cell, parts = Rect(checked_int(x, "x"), checked_int(y, "y"), 1, 1), _usable(known, field)
    farthest = max((max(part.bounds[2:]) for part in parts if part.bounds), default=0)
    parts = _possible(parts, field.crop(cell.grow(farthest + _MUZZLE_RANGE)))
    poses = [poses_of(part, field.generation) for part in parts]
    reach = max((each.side for each in poses), default=0)
    around = unrolled(field, reach).crop(cell.grow(reach))
    best = None
    for part, found in zip(parts, find_poses(around, poses), strict=True):
        for copies in found:
            offsets = copies.from_mask(copies.pose.shape.cells)
            if best and len(offsets) <= best.population:
                continue
            if len(places := (copies.mask & from_cells(cell[:2] - offsets)).cells()):
                cells = folded_in(from_cells(offsets + places[0]), field.rule.grid)
                best = field.masked(cells).with_notes(part.name, "", ())
    return best


def _usable(known: Iterable[Pattern], field: Pattern) -> list[Pattern]:
    parts = (checked(part, "a part").alive() for part in known)
    rule = field.rule.unbounded()
    return [
        part.with_rule(plane_rule(field.rule))
        for part in parts
        if part.rule.unbounded() == rule and 0 < part.population <= MAX_PART_CELLS
    ]
