"""Finding every copy of a part, or of many parts at once."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from life_engine.analysis.arguments import checked
from life_engine.analysis.cells import inside
from life_engine.analysis.edges import folded
from life_engine.analysis.scope import has_triangles, plane_rule
from life_engine.building import from_cells, tiled
from life_engine.circuits.joins import unrolled
from life_engine.circuits.matches import Copies, Matches, claimed
from life_engine.circuits.poses import Poses, poses_of, triangle_parity
from life_engine.circuits.survey import locate
from life_engine.errors import PatternError
from life_engine.geometry import LEAF_SIDE, TREE_LEFT, TREE_TOP, Rect
from life_engine.pattern import Pattern
from life_engine.progress import portion
from life_engine.rules import Grid


def find(pattern: Pattern, part: Pattern) -> Matches:
    """Every copy of the part, in any orientation and phase, whose neighbouring cells are empty.

    The part is taken under the pattern's rule. Markers are ignored, unless it has nothing else.
    """
    field = checked(pattern, "the pattern")
    part = checked(part, "the part").with_rule(plane_rule(field.rule))
    if not part:
        raise PatternError("the part to find has no cells")
    if part.alive():
        field, part = field.alive(), part.alive()
    with portion(0, 0):
        poses = poses_of(part, field.generation)
    [copies] = find_poses(field, [poses])
    if poses.emits and len(copies) > 1:
        with portion(1, 1):
            copies, _ = claimed(copies, field)
    return Matches(pattern, copies, poses.period)


def find_poses(field: Pattern, parts: Sequence[Poses]) -> list[list[Copies]]:
    """The copies of each part, from one pass over the field."""
    poses, grid = [pose for part in parts for pose in part.each], field.rule.grid
    if not (poses and field):
        return [[] for _ in parts]
    if grid:
        with portion(0, 0):
            field = unrolled(field, max(part.side for part in parts))
    masks = locate(field, [pose.template for pose in poses])
    copies = (Copies(*pair) for pair in zip(poses, masks, strict=True))
    if has_triangles(field.rule):
        copies = (_right_way_up(each) for each in copies)
    found = [[each for each in islice(copies, len(part.each)) if each.mask] for part in parts]
    return [_once_each(each, grid) for each in found] if grid and grid.joins else found


def _right_way_up(copies: Copies) -> Copies:
    """Elsewhere the same cells are triangles that point the other way, and act differently."""
    pose, mask = copies
    parity = triangle_parity(pose, pose.template.corners[0])
    return Copies(pose, mask & _even_cells().shift(parity, 0))


def _even_cells() -> Pattern:
    leaf = [0x55555555 << (row + TREE_LEFT + TREE_TOP) % 2 for row in range(LEAF_SIDE)]
    return tiled(leaf)


def _once_each(copies: list[Copies], grid: Grid) -> list[Copies]:
    """A copy that lies across a join is seen from both sides of it, and only one view is kept."""
    seen: set[frozenset[tuple[int, ...]]] = set()
    kept = []
    x, y, width, height = grid.rect
    for each in copies:
        offsets, box = each.from_mask(each.pose.shape.cells), each.box
        spare_x = width - box.width + 1 if grid.width else width
        spare_y = height - box.height + 1 if grid.height else height
        within = each.cornered_in(Rect(x, y, max(spare_x, 0), max(spare_y, 0))).mask
        across = []
        for place in (each.mask - within).cells():
            cells = offsets + place
            home = frozenset(map(tuple, folded(cells, grid).tolist()))
            if inside(grid.rect, cells).any() and len(home) == len(cells) and home not in seen:
                seen.add(home)
                across.append(place)
        kept.append(Copies(each.pose, within | from_cells(np.array(across))))
    return kept
