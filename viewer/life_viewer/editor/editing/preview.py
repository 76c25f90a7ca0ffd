"""The collision preview: what the field will have become with the carried cells in it."""

import life_engine as life
from life_viewer.editor.cells.piece import Placement
from life_viewer.editor.cells.states import BOUNDARY
from life_viewer.editor.measuring import measured
from life_viewer.editor.session import Session
from life_viewer.field import View

DISTANCES = (0, 8, 16, 32, 64, 128, 256, 512, 1024, 4096)  # in generations; 0 is no preview
_LANE = "preview"


def _future(placement: Placement, view: View, generations: int) -> life.Pattern:
    scene, _ = placement.piece.shifted(*placement.offset).landed_on(
        placement.beneath, placement.mode
    )
    if not (scene.rule.has_markers and scene.where(BOUNDARY)):  # which alone of the markers acts
        scene = scene.alive()
    if not scene.rule.grid:
        # The rest is too far away to reach the view in time.
        scene = scene.crop(view.squares.rect.grow(generations * scene.rule.reach + 1))
    return measured(scene.advance(generations).alive().occupied())


class Preview:
    """`pattern` is a mask, the latest answer. It may trail the pointer, but holds up no frame."""

    def __init__(self, session: Session) -> None:
        self.pattern: life.Pattern | None = None
        self._session = session
        self._asked: tuple[Placement, View, int] | None = None

    @property
    def generations(self) -> int:
        return self._session.settings.values.preview_generations

    def look_further(self, steps: int) -> None:
        place = sum(distance < self.generations for distance in DISTANCES) + steps
        self._session.settings.change(preview_generations=DISTANCES[place % len(DISTANCES)])

    def update(self, placement: Placement | None, view: View) -> None:
        jobs = self._session.jobs
        asked = (placement, view, self.generations) if placement and self.generations else None
        if asked == self._asked:
            return
        if asked is None:
            jobs.cancel(_LANE)
            self._asked = self.pattern = None
            return
        # While the field runs, every frame is a new question; let each answer finish.
        if self._session.runner.running and jobs.active(_LANE):
            return

        def show(pattern: life.Pattern | None) -> None:
            self.pattern = pattern

        self._asked = asked
        jobs.start(
            "preview",
            lambda: _future(*asked),
            show,
            failed=lambda problem: show(None),
            lane=_LANE,
            latest=True,
        )
