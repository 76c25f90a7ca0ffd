"""What editing must know of states: their names, what another rule keeps, and markers.

Under History and Super, odd states are the live cells and even ones mark dead cells.
"""

from collections import Counter

import life_engine as life
from life_viewer.editor import wording

ALIVE, TRAIL, BOUNDARY = 1, 2, 6
# The mark that stays where a marked cell was, and what a cell on such a mark is.
_LEFT_BEHIND = {3: 4, 5: 4, 7: 8}
_ON_MARK = {4: 3, 8: 7}
MOST_STATES_NAMED = 3


def name_of(rule: life.Rule, state: int) -> str:
    return rule.state_names[state] or f"state {state}"


def converted(cells: life.Pattern, rule: life.Rule) -> tuple[life.Pattern, tuple[str, ...]]:
    """The cells under another rule, and remarks on what that loses."""
    old, lost = cells.rule, cells.lost_under(rule)
    unmarked = {state: count for state, count in lost.items() if old.has_markers and state % 2}
    dropped = {state: count for state, count in lost.items() if state not in unmarked}
    losses = [f"dropped {_listed(old, dropped)}"] if dropped else []
    losses += [f"made plain live cells of {_listed(old, unmarked)}"] if unmarked else []
    remarks = [f"{rule} lacks some states: {'; '.join(losses)}"] if losses else []
    everywhere = cells.with_rule(rule.unbounded())
    changed = everywhere.with_rule(rule)
    if rule.grid and (outside := (everywhere.occupied() - changed.occupied()).population):
        remarks.append(f"Dropped {wording.counted(outside, 'cell')} outside the bounded grid")
    return changed, tuple(remarks)


def _listed(rule: life.Rule, counts: dict[int, int]) -> str:
    named = Counter(counts).most_common(MOST_STATES_NAMED)
    parts = [f"{wording.count(count)} “{name_of(rule, state)}”" for state, count in named]
    others = sum(counts.values()) - sum(count for _, count in named)
    return ", ".join(parts) + (f" and {wording.counted(others, 'other')}" if others else "")


def live(cells: life.Pattern) -> life.Pattern:
    """A mask of the live cells."""
    return cells.alive().occupied()


def with_live(cells: life.Pattern, mask: life.Pattern) -> life.Pattern:
    """Under a rule with markers: just these cells are alive, and the marks stay where they are."""
    gone, new = cells.masked(live(cells) - mask), mask - live(cells)
    result = cells.painted(gone, 0).painted(new, ALIVE)
    for source, changes in ((gone, _LEFT_BEHIND), (cells.masked(new), _ON_MARK)):
        for state, becomes in changes.items():
            if state < cells.rule.states:
                result = result.painted(source.where(state), becomes)
    return result


def laid_over(field: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """Both together. No marker hides a live cell, and neither a trail nor plain life a mark."""
    if not field.rule.has_markers:
        return field | cells
    plain = cells.where(ALIVE, TRAIL)
    marks = cells.painted(plain, 0)
    together = field | (cells.masked(plain) - field) | marks.painted(live(field) - live(marks), 0)
    return with_live(together, live(field) | live(cells))


def toggled_by(field: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """The cells that only one of them has. Markers do not cancel."""
    if not field.rule.has_markers:
        return field ^ cells
    return with_live(laid_over(field, cells), live(field) ^ live(cells))


def inverted(cells: life.Pattern, rect: life.Rect, state: int) -> life.Pattern:
    """Of cells inside the rectangle: the live ones die, and the others take this state."""
    whole = life.filled(rect)
    if cells.rule.has_markers:
        return with_live(cells, whole - live(cells) - cells.where(BOUNDARY))
    return (cells - cells).painted(whole - cells.occupied(), state)
