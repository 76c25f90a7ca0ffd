"""Finding a command by name, and the questions that search and explain commands."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from life_viewer.editor.actions import ACTIONS, AREAS, Action
from life_viewer.editor.asking.questions import Choice, Question
from life_viewer.editor.editor import Editor
from life_viewer.editor.filing.scripts import script_choices
from life_viewer.editor.keys import keymap
from life_viewer.editor.keys.chords import shown_key


class Command(NamedTuple):
    area: str
    action: Action


def _script_action(script: Choice) -> Action:
    """Its name comes from its file's, quoted to have no spaces, so that it can be given keys."""
    name = f"script:{quote(os.fsencode(script.detail))}"
    return Action(name, script.label, "", lambda _: script.act(), also=script.detail)


def commands(editor: Editor) -> list[Command]:
    """Those of the action table, then the user's scripts."""
    built_in = [Command(area.title, action) for area in AREAS for action in area.actions]
    return built_in + [Command("Your scripts", _script_action(s)) for s in script_choices(editor)]


def action_for(editor: Editor, chord: str) -> Action | None:
    name = keymap.of(editor.settings).name_for(chord)
    if name is None or name in ACTIONS:
        return ACTIONS.get(name or "")
    return next((action for _, action in commands(editor) if action.name == name), None)


def search(among: Sequence[Command], query: str, keys: keymap.Keymap) -> list[Command]:
    """Those that have every word of the query, or that have it as a key. The best come first."""
    words = query.casefold().split()
    phrase = " ".join(words)

    def rank(command: Command) -> int | None:
        action = command.action
        title = action.title.casefold()
        known_as = f"{title} {action.also} {command.area}".casefold()
        tests = (
            title == phrase,
            title.startswith(phrase),
            all(f" {word}" in f" {title}" for word in words),
            any(shown_key(chord).casefold() == phrase for chord in keys.chords(action.name)),
            all(f" {word}" in f" {known_as}" for word in words),
            all(word in known_as for word in words),
        )
        return tests.index(True) if any(tests) else None

    ranked = [(place, command) for command in among if (place := rank(command)) is not None]
    return [command for _, command in sorted(ranked, key=lambda pair: pair[0])]


@dataclass(eq=False)
class CommandSearch(Question):
    editor: Editor
    query: str = ""


@dataclass(eq=False)
class HelpPages(Question):
    """`row` is the command last chosen, to come back to once its keys are changed."""

    editor: Editor
    page: str = ""
    query: str = ""
    row: int | None = None
