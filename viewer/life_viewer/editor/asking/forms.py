"""The building commands that ask for numbers first."""

from functools import partial

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.asking.questions import Choice, Form, FormRow, Menu, Prompt
from life_viewer.editor.asking.typed_numbers import one_or_two, pair, percentage, signed, within
from life_viewer.editor.cells.symmetry import Symmetry, check_soup, symmetries_of
from life_viewer.editor.editing import building, commands
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.keymap import key_name

LONGEST_SOUP = 100_000


def move(editor: Editor) -> None:
    hint = "Cells to the right and down, such as 12, -5."
    editor.session.questions.ask(
        Prompt("Move by", hint, "", "Move", lambda text: commands.nudge(editor, *pair(text)))
    )


def retime(editor: Editor) -> None:
    def accept(text: str) -> None:
        generations = signed(text)
        commands.transform(editor, "rephase", lambda piece, rule: piece.retimed(generations, rule))

    hint = (
        "Generations for these cells alone: 40 forward, or -40 back. "
        "Ships, oscillators and still objects go back together."
    )
    editor.session.questions.ask(Prompt("Advance or rewind", hint, "", "Go", accept))


def repeat(editor: Editor) -> None:
    def accept(count: str, dx: str, dy: str, generations: str) -> None:
        copies = within(signed(count), 1, life.FIELD_SIDE, "The number of copies")
        right, down, later = (signed(text.strip() or "0") for text in (dx, dy, generations))
        commands.transform(
            editor, "repeat", lambda piece, rule: piece.repeated(copies, right, down, later, rule)
        )

    placement = editor.pointer.placement
    frame = placement.rect if placement else editor.selection.frame
    rows = [
        FormRow("Copies in all", "4"),
        FormRow("Right", str(frame.width if frame else 0)),
        FormRow("Down", "0"),
        FormRow("Generations on", "0"),
    ]
    hint = "Each copy is this far from the last. -30 generations makes a p30 stream of a glider."
    editor.session.questions.ask(Form("Repeat", hint, rows, "Repeat", accept))


def tile(editor: Editor) -> None:
    def accept(text: str) -> None:
        gaps = (within(gap, 0, life.FIELD_SIDE, "A gap") for gap in one_or_two(text))
        building.tile(editor, *gaps)

    hint = "The empty cells between copies of what is selected: 2, or across and down, as in 3, 1."
    editor.session.questions.ask(Prompt("Tile the selection", hint, "2", "Tile", accept))


def random_fill(editor: Editor) -> None:
    def accept(text: str) -> None:
        editor.session.settings.change(fill_density=percentage(text))
        building.fill(editor)

    again = key_name(editor.settings, "fill")
    hint = f"The percentage of cells to make alive. {again} fills again at the same density."
    density = f"{editor.settings.fill_density * 100:g}%"
    editor.session.questions.ask(Prompt("Random fill", hint, density, "Fill", accept))


def soup(editor: Editor) -> None:
    shape, settings = building.cell_shape(editor), editor.settings
    kinds = {kind.value: kind for kind in symmetries_of(shape)}

    def accept(size: str, density: str, seed: str, title: str) -> None:
        width, height = (within(side, 1, LONGEST_SOUP, "A side") for side in one_or_two(size))
        chosen = within(signed(seed), 0, 2**64, "A seed") if seed.strip() else None
        check_soup(width, height, kinds[title], shape)
        editor.session.settings.change(
            soup_size=(width, height),
            fill_density=percentage(density),
            soup_symmetry=kinds[title].name,
        )
        building.new_soup(editor, chosen)

    rows = [
        FormRow("Size", "{} × {}".format(*settings.soup_size)),
        FormRow("Density", f"{settings.fill_density * 100:g}%"),
        FormRow("Seed", "", hint="Any"),
        FormRow("Symmetry", building.soup_symmetry(editor).value, list(kinds)),
    ]
    hint = f"It replaces the field. {key_name(settings, 'soup')} makes another of the same kind."
    editor.session.questions.ask(Form("New random soup", hint, rows, "Make", accept))


def choose_symmetry(editor: Editor) -> None:
    kaleidoscope = editor.pointer.brush.kaleidoscope
    current = kaleidoscope.symmetry if kaleidoscope else Symmetry.C1
    shape, choose = building.cell_shape(editor), partial(building.set_symmetry, editor)
    choices = [
        Choice(kind.value, partial(choose, kind, shape), ticked=kind is current)
        for kind in symmetries_of(shape)
    ]
    editor.session.questions.ask(Menu("symmetry", choices))


def set_step(editor: Editor) -> None:
    runner = editor.session.runner

    def accept(text: str) -> None:
        step = within(signed(text), 1, 2**64, "A step")
        runner.set_speed(life.Speed.of(step, runner.speed.steps_per_second))

    hint = (
        "Generations at a time, such as 30 to hold a p30 gun still. "
        "Faster and slower keep to its multiples; 1 brings back the usual scale."
    )
    editor.session.questions.ask(Prompt("Step", hint, str(runner.speed.step), "Set", accept))


def set_generation(editor: Editor) -> None:
    def accept(text: str) -> None:
        if (generation := signed(text)) < 0:
            raise life.PatternError("A generation cannot be negative.")
        building.set_generation(editor, generation)

    now = wording.count(editor.session.pattern.generation)
    hint = f"The cells stay as they are at generation {now}, and the timeline starts again here."
    editor.session.questions.ask(Prompt("Set the generation", hint, "0", "Set", accept))
