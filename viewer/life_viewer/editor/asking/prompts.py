"""The commands that ask for something first: a number, a place, notes, or a file to export to."""

from functools import partial
from pathlib import Path

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.asking.notes_form import NotesForm
from life_viewer.editor.asking.questions import Prompt
from life_viewer.editor.asking.typed_numbers import pair, signed
from life_viewer.editor.editor import Editor
from life_viewer.editor.session import EXPORT
from life_viewer.field import check_export, export_image


def go_to_generation(editor: Editor) -> None:
    runner = editor.session.runner

    def accept(text: str) -> None:
        snapshot = runner.snapshot
        relative = text.strip().startswith(("+", "-", "−"))
        target = signed(text) + snapshot.pattern.generation * relative
        if target < snapshot.start:
            start = wording.count(snapshot.start)
            raise life.PatternError(f"The timeline starts at generation {start}.")
        runner.go_to(target)

    hint = "Forward or back: 1103, 1e9 or 2^40. With a sign, as in +100 or -30, it counts from now."
    editor.session.questions.ask(Prompt("Go to generation", hint, "", "Go", accept))


def jump_to_coordinates(editor: Editor) -> None:
    def accept(text: str) -> None:
        editor.camera.centre_on(*pair(text))

    hint = "x, y, such as 120, -45 or 2^31, 0. The field wraps round after 2^32 cells."
    here = "{}, {}".format(*editor.camera.view.centre)
    editor.session.questions.ask(Prompt("Jump to coordinates", hint, here, "Jump", accept))


def edit_notes(editor: Editor) -> None:
    pattern = editor.session.pattern

    def accept(notes: NotesForm) -> None:
        texts = notes.texts
        editor.session.runner.edit(lambda pattern: pattern.with_notes(*texts), "comments")

    notes = NotesForm(pattern.name, pattern.author, accept)
    notes.start_from("\n".join(pattern.comments))
    editor.session.dismiss_notices()  # they would cover its buttons
    editor.session.questions.ask(notes)


def export_picture(editor: Editor) -> None:
    _choose_export(editor, "Export a picture", ".png", frames=1)


def export_animation(editor: Editor) -> None:
    def accept(text: str) -> None:
        frames = signed(text)
        check_export(Path("animation.gif"), editor.camera.view, frames)
        _choose_export(editor, "Export an animation", ".gif", frames)

    step = wording.counted(editor.session.runner.speed.step, "generation")
    hint = f"The GIF shows the view from now on, {step} to a frame, as the speed is set."
    editor.session.questions.ask(Prompt("How many frames?", hint, "60", "Next", accept))


def _choose_export(editor: Editor, title: str, suffix: str, frames: int) -> None:
    session, settings = editor.session, editor.session.settings.values
    pattern, view = session.pattern, editor.camera.view

    def accept(path: Path) -> None:
        work = partial(
            export_image,
            pattern,
            view,
            path,
            frames=frames,
            step=session.runner.speed.step,
            theme=settings.theme,
            grid_lines=settings.grid,
            activity=settings.activity,
        )
        label = f"export {path.name}"
        session.jobs.start(label, work, lambda _: session.say(f"Exported {path}"), lane=EXPORT)

    editor.files.browse(
        title,
        "Export",
        accept,
        name=editor.files.stem + suffix,
        formats={suffix: suffix},
        check=lambda path: check_export(Path(path.name), view, frames),
    )
