"""The shuttle, gun, puffer or rake that a picked cell is a part of."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from life_engine.analysis.cycles import Cycle, find_cycle, growth_limit
from life_engine.analysis.emitters import is_steady, with_sparks
from life_engine.analysis.errors import LimitError
from life_engine.analysis.identify import identity_of_law
from life_engine.analysis.laws import find_law
from life_engine.analysis.moves import holds_cells
from life_engine.analysis.scene import (
    LEAP,
    MAX_GROUP,
    MAX_PERIOD,
    MAX_RADIUS,
    Found,
    Scene,
    Subset,
)
from life_engine.analysis.scope import has_objects
from life_engine.pattern import Pattern
from life_engine.progress import report

# The parts of a machine are those that act on each other within so many generations.
HORIZONS = (32, 64, 128, 256, 512, 1024)
SECONDS = 2.0

_GLANCE, _STAGE, _RECOVERY = 5, 64, 128  # generations
_AGES = (MAX_PERIOD, 2048, 4096)
_CROWD = 400  # cells
# Most moving parts of most machines are back after one of these: multiples of 30 and of 46.
_RETURNS = (120, 138)


class _Trial(NamedTuple):
    """A part, and the rest of a scene, run apart and together."""

    alone: Pattern
    rest: Pattern
    together: Pattern

    @classmethod
    def of(cls, part: Found, scene: Scene) -> "_Trial":
        return cls(part.cells, scene.pattern - part.cells, scene.pattern)

    def advance(self, generations: int) -> "_Trial":
        report()
        return _Trial(*(each.advance(generations) for each in self))

    @property
    def has_acted(self) -> bool:
        return self.together - self.alone != self.rest - self.alone


def is_catalyst(part: Found, scene: Scene) -> bool:
    """Whether a periodic part soon acts on the rest of the scene, and lives through it."""
    if part.cells == scene.pattern or scene.is_ash:
        return False
    trial = _Trial.of(part, scene)
    for _ in range(0, HORIZONS[-1], _STAGE):
        if (later := trial.advance(_STAGE)).has_acted:
            break
        trial = later
    else:
        return False
    while not trial.has_acted and trial.alone.generation < later.alone.generation:
        trial = trial.advance(_GLANCE)
    for time in range(0, _RECOVERY, _GLANCE):
        trial = trial.advance(_GLANCE)
        if time >= 2 * _GLANCE and holds_cells(trial.together, trial.alone):
            return True
    return False


def machines(first: Scene, part: Found | None) -> Iterator[Found]:
    """Ever larger machines with the origin in them, until one leaves its surroundings alone.

    A shuttle may be a gun's catalyst, and one gun may thin or eat the stream of another.
    """
    for scene, chosen in _candidates(first):
        if not (part and part.identity.cycle.moves) and _is_turmoil(scene, chosen):
            return
        if not scene.is_modest(chosen):
            continue
        is_emitter = bool(part and part.identity.emits)
        machine = (None if is_emitter else _shuttle(scene, chosen)) or _emitter(scene, chosen)
        if machine and (0, 0) in machine.cells and (not part or _keeps(machine, part)):
            yield (part := machine)
            if not (_is_disturbed if machine.identity.emits else is_catalyst)(machine, scene):
                return


def _candidates(scene: Scene) -> Iterator[tuple[Scene, Subset]]:
    """Ever larger sets of cells that may be a machine."""
    if not has_objects(scene.pattern.rule):
        yield from ((scene, chosen) for chosen in scene.neighbourhoods())
        return
    tried = set()
    while len(scene.cells) <= 2 * MAX_GROUP:
        for chosen in scene.entangled(*HORIZONS, lasting=True):
            if (shape := (scene.is_modest(chosen), scene.cells[chosen].tobytes())) not in tried:
                tried.add(shape)
                yield scene, chosen
            if chosen.sum() > MAX_GROUP:
                return
            if scene.extent(chosen) > scene.radius * 3 // 4 and scene.radius < MAX_RADIUS:
                scene = scene.widened()
                break
        else:
            return


def _is_turmoil(scene: Scene, chosen: Subset) -> bool:
    """Whether the cells are many, and few of them are there again later as a machine's are."""
    if chosen.sum() < _CROWD:
        return False
    part, around = scene.part(chosen), scene.with_margin(max(_RETURNS))
    return all(3 * (around.advance(wait) & part).population < part.population for wait in _RETURNS)


def _is_disturbed(emitter: Found, scene: Scene) -> bool:
    trial = _Trial.of(emitter, scene).advance(_late(emitter.identity.cycle).period)
    return trial.together != trial.alone | trial.rest


def _shuttle(scene: Scene, chosen: Subset) -> Found | None:
    """The chosen cells as something periodic, with the sparks that it has thrown off."""
    cells = scene.part(chosen)
    if not (found := find_cycle(cells, LEAP, growth_limit(cells.population))):
        return None
    period, dx, dy = found.cycle
    laps = -((cells.generation - found.pattern.generation) // period)
    whole_phase = cells.advance(laps * period).shift(-laps * dx, -laps * dy)
    if not (holds_cells(whole_phase, cells) and holds_cells(scene.pattern, whole_phase)):
        return None
    return scene.periodic(scene.subset(whole_phase)) if (0, 0) in whole_phase else None


def _emitter(scene: Scene, chosen: Subset) -> Found | None:
    """The chosen cells as a gun, puffer or rake, if that is what they become."""
    later = cells = scene.part(chosen)
    for age in _AGES:
        earlier, later = later, later.advance(cells.generation + age - later.generation)
        if later.population > 4 * cells.population + 8 * age:
            return None
    if later.population == earlier.population or not later:
        return None
    with suppress(LimitError):
        law = find_law(later, cells.generation, 1, SECONDS)
        if law and (identity := identity_of_law(law, cells)).emits:
            return Found(with_sparks(cells, identity.cycle, scene.pattern), identity)
    return None


def _keeps(machine: Found, part: Found) -> bool:
    """Whether an object is a lasting part of a machine, not its fuel or its signal."""
    is_alongside = machine.identity.cycle.velocity == part.identity.cycle.velocity
    if machine.cells == part.cells or not is_alongside:
        return False
    late = _late(machine.identity.cycle)
    if part.identity.emits:
        return holds_cells(machine.cells, part.cells) and is_steady(machine.cells, late)
    return holds_cells(machine.cells.advance(late.period), part.cells.advance(late.period))


def _late(cycle: Cycle) -> Cycle:
    """Enough laps for a machine to have used up whatever it is going to."""
    laps = 2 * MAX_PERIOD // cycle.period + 1
    return Cycle(*(laps * each for each in cycle))
