"""Labels and named places: showing them, and adding, changing and visiting them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import life_engine as life
from life_viewer.editor.asking.questions import Choice, Menu, Prompt
from life_viewer.editor.editing.drags import Drag
from life_viewer.editor.editing.tools import Pointer
from life_viewer.editor.overlay import Overlay
from life_viewer.field.marks import Dot, Mark, Place, Plate
from life_viewer.field.view import Pixel

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor

MOST_SHOWN = 1000  # of a pattern's signs; the rest are only in the list
MOST_AT_ONCE = 200
HIDDEN_BELOW = 1 / 256  # of the zoom that a label was made at
CROWDING = (36, 16)  # points across and down that no two signs share
CLICK_REACH_POINTS = 16
LONGEST_TEXT = 200


class Signs(Overlay):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._read_from: object = None
        self._directions = life.Directions()
        self._places: list[Place] = []

        class Labelling(Drag):
            """One click, which says where a label goes."""

            def end(self, cancelled: bool) -> None:
                self.pointer.borrowed = None
                if not cancelled:
                    Signs.of(editor).ask_for_label(self.pointer)

        self._labelling = Labelling

    @property
    def directions(self) -> life.Directions:
        pattern = self.session.pattern
        if (pattern.comments, pattern.anchor) != self._read_from:
            self._read_from = pattern.comments, pattern.anchor
            self._directions = life.directions(pattern)
            self._places = [(float(sign.x), float(sign.y)) for sign in self._directions.signs]
        return self._directions

    @property
    def is_labelling(self) -> bool:
        return self.editor.pointer.borrowed is self._labelling

    def _in_sight(self) -> Iterator[tuple[life.Sign, Place]]:
        """Where signs crowd, the first one shows."""
        view, generation = self.editor.camera.view, self.session.pattern.generation
        signs, taken = self.directions.signs[:MOST_SHOWN], set[Pixel]()
        middle, half = view.place_at(*view.middle), life.FIELD_SIDE / 2
        room = [self.editor.pointer.px(points) for points in CROWDING]
        for sign, place in zip(signs, self._places, strict=False):
            is_too_small = not sign.is_place and view.scale < (sign.zoom or 0) * HIDDEN_BELOW
            if is_too_small or not (sign.text and sign.shows_at(generation)):
                continue
            if any(sign.velocity):
                x, y = sign.at(generation)
                place = float(x), float(y)
            dx, dy = ((place[n] - middle[n] + half) % life.FIELD_SIDE - half for n in (0, 1))
            right, down = view.pixels_across(dx, dy)
            # Counted from the field's origin, so that panning changes nothing.
            across = view.pixels_across(*place)
            spot = int(across[0] // room[0]), int(across[1] // room[1])
            if abs(right) < view.width and abs(down) < view.height and spot not in taken:
                taken.add(spot)
                yield sign, place

    def _shown(self) -> Iterator[tuple[life.Sign, Place]]:
        return islice(self._in_sight(), MOST_AT_ONCE if self.editor.settings.labels else 0)

    def marks(self) -> Iterator[Mark]:
        for sign, place in self._shown():
            if sign.is_place:
                yield Dot(place, "preview")
                yield Plate(sign.text, place, "preview", "midbottom", (0, -7))
            else:
                yield Plate(sign.text, place, size=13)

    def start_label(self) -> None:
        advice = "Click where the label goes, or on a label to change it"
        self.editor.pointer.toggle_borrowed(self._labelling, advice)

    def ask_for_label(self, pointer: Pointer) -> None:
        view = self.editor.camera.view
        near = {
            math.dist(view.position_of(*place), pointer.pixel): sign
            for sign, place in self._shown()
        }
        if near and min(near) <= pointer.px(CLICK_REACH_POINTS):
            old = near[min(near)]
            self._ask("Change the label", "Leave it empty to remove it.", old, old)
        else:
            x, y = map(Fraction, pointer.cell)
            hint = "It is saved with the pattern, and shows in LifeViewer too."
            self._ask("Add a label", hint, life.Sign("", x, y, view.scale))

    def name_place(self) -> None:
        view = self.editor.camera.goal
        x, y = map(Fraction, view.centre)
        hint = "The view's middle and zoom are saved with the pattern, to come back to."
        self._ask("Name this place", hint, life.Sign("", x, y, view.scale, is_place=True))

    def _ask(self, title: str, hint: str, sign: life.Sign, old: life.Sign | None = None) -> None:
        def accept(text: str) -> None:
            text = text.strip().replace(r"\n", "\n")
            if len(text) > LONGEST_TEXT or not (text or old):
                raise life.PatternError(f"Give from 1 to {LONGEST_TEXT} characters.")
            x, y = sign.at(self.session.pattern.generation)
            self._change(old, [replace(sign, text=text, x=x, y=y)] if text else [])
            self.session.settings.change(labels=True)

        text = sign.text.replace("\n", r"\n")
        self.session.questions.ask(Prompt(title, hint, text, "Apply" if old else "Add", accept))

    def _change(self, old: life.Sign | None, new: list[life.Sign]) -> None:
        def change(pattern: life.Pattern) -> life.Pattern:
            return life.with_signs(life.without_sign(pattern, old) if old else pattern, new)

        self.session.runner.edit(change, "place" if (old or new[0]).is_place else "label")

    def visit(self, sign: life.Sign) -> None:
        camera = self.editor.camera
        view = camera.view.zoom_to(math.log2(sign.zoom)).rested() if sign.zoom else camera.view
        camera.fly_to(view.centre_on(*map(float, sign.at(self.session.pattern.generation))))

    def choose_place(self) -> None:
        self._choose("go_to_place", self.visit)

    def choose_to_remove(self) -> None:
        self._choose("remove_label", lambda sign: self._change(sign, []))

    def _choose(self, action: str, act: Callable[[life.Sign], None]) -> None:
        signs = sorted(self.directions.signs, key=lambda sign: not sign.is_place)
        choices = [
            Choice(
                " ".join(sign.text.split()) or f"Place {number + 1}",
                partial(act, sign),
                "{}, {}".format(*map(round, sign.at(self.session.pattern.generation))),
                starts_group=number > 0 and signs[number - 1].is_place != sign.is_place,
            )
            for number, sign in enumerate(signs)
        ]
        self.session.questions.ask(Menu(action, choices))
