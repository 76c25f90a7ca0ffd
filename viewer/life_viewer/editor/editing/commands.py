"""The edits that need more than the selection: cut and paste, turning, and the rule."""

from functools import partial
from typing import TYPE_CHECKING

import life_engine as life
from life_viewer.editor.asking.questions import Choice, Menu
from life_viewer.editor.cells.lattice import aligned
from life_viewer.editor.cells.piece import Change
from life_viewer.editor.cells.states import converted

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor


def transform(editor: "Editor", label: str, change: Change) -> None:
    """Change the ghost if there is one, and otherwise the selected cells."""
    (editor.ghost if editor.ghost.active else editor.selection).transform(label, change)


def nudge(editor: "Editor", dx: int, dy: int) -> None:
    dx, dy = aligned(editor.session.pattern.rule, dx, dy)
    if editor.ghost.active:
        editor.ghost.nudge(editor.pointer.cell, dx, dy)
    else:
        editor.selection.transform("move", lambda piece, _: piece.shifted(dx, dy))


def cut(editor: "Editor") -> None:
    copy = editor.clipboard.copy()
    editor.selection.clear_inside("cut", provided=lambda: copy.succeeded)


def paste(editor: "Editor") -> None:
    def make_room(_: object) -> None:
        """An empty field has nothing to keep in view, so a large ghost is shown whole."""
        held, view = editor.pointer.placement, editor.camera.goal
        if held and not held.beneath and (zoom := view.fit(held.rect).zoom) < view.zoom:
            editor.camera.fly_to(view.zoom_to(zoom))

    if read := editor.clipboard.contents():
        editor.ghost.carry("Paste", read).then(make_room)


def set_rule(editor: "Editor", text: str) -> life.Reply[life.Rule]:
    """The reply fails, with a notice, if the text is no rule. A table takes a while to read."""
    runner, path = editor.session.runner, editor.files.path

    def parse(snapshot: life.Snapshot) -> life.Rule:
        sources = filter(None, [snapshot.pattern.rule.source])
        return life.parse_rule(text, sources=sources, folders=[path.parent] if path else [])

    def change(pattern: life.Pattern) -> life.Edited:
        changed, losses = converted(pattern, rule.result() if rule.succeeded else pattern.rule)
        return life.Edited(changed, remarks=losses)

    rule = runner.query(parse, "read the rule")
    runner.edit(change, "rule change")
    return rule


def choose_rule(editor: "Editor") -> None:
    current = str(editor.session.pattern.rule)
    choices = [
        Choice(name, partial(set_rule, editor, text), text, text == current)
        for name, text in life.RULE_PRESETS.items()
    ]
    editor.session.questions.ask(Menu("rule_presets", choices))
