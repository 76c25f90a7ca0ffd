"""Picking the object at a cell. Only its surroundings are read, so the field may be any size."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from life_engine.analysis.identify import refined
from life_engine.analysis.identity import Identity
from life_engine.analysis.machines import HORIZONS, SECONDS, is_catalyst, machines
from life_engine.analysis.oscillation import with_figures
from life_engine.analysis.patience import Patience
from life_engine.analysis.picked import PickedObject, placed
from life_engine.analysis.scene import MAX_PERIOD, MAX_RADIUS, Found, Scene, around, unfolded
from life_engine.analysis.scope import plane_rule
from life_engine.arguments import checked_int
from life_engine.errors import MemoryBudgetError, PatternError
from life_engine.geometry import wrap
from life_engine.pattern import Pattern


def pick(pattern: Pattern, x: int, y: int, reach: int = 3) -> PickedObject | None:
    """The whole object with the live cell nearest to (x, y), or None if none is within `reach`.

    It is identified as it would behave alone. Raises LimitError if it is too large to pick.
    """
    if not 0 <= checked_int(reach, "the reach") <= MAX_RADIUS:
        raise PatternError(f"the reach must be from 0 to {MAX_RADIUS} cells: {reach}")
    place, live = np.array([wrap(checked_int(x, "x")), wrap(checked_int(y, "y"))]), pattern.alive()
    nearby = around(live, pattern.rule.grid, place, reach)
    if not len(nearby):
        return None
    place += nearby[np.argmin((nearby**2).sum(axis=1))]
    cells, identity = _find(Scene(live, place))
    if pattern.rule.has_markers:
        assert cells.bounds
        cells = unfolded(pattern, place, max(cells.bounds[2:])).masked(cells)
    alone = cells.shift(*place.tolist()).with_rule(plane_rule(pattern.rule))
    if identity.repeats:
        identity = refined(identity, lambda known: with_figures(known, alone.alive()))
    return PickedObject(replace(identity, rule=pattern.rule), placed(alone, pattern.rule), alone)


def _find(scene: Scene) -> Found:
    # A ship may be slipping past something, near enough to be in its cluster.
    likely = chain(scene.neighbourhoods(), filter(scene.is_modest, scene.entangled(4)))
    found = next(filter(None, map(scene.periodic, likely)), None)
    if found and not is_catalyst(found, scene):
        return found
    with Patience(SECONDS), suppress(MemoryBudgetError):
        for machine in machines(scene, found):
            found = machine  # The latest stands if patience runs out.
    if found:
        return found
    touched = map(scene.whole_clusters, scene.entangled(HORIZONS[0]))
    why = f"it does not repeat within {MAX_PERIOD} generations"
    return Found(
        scene.part(next(filter(scene.is_modest, touched), scene.own)),
        Identity("unknown", scene.pattern.rule, limit_reached=why),
    )
