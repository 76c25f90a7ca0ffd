"""The process that runs one script. Its arguments are the memory budget in MB, and rule folders."""

import os
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import IO

import life_engine as life
from life_viewer.scripting import channel


class Tab:
    """What a script's `run` is given."""

    # So that a misspelt name is an error, and not a change that silently does nothing.
    __slots__ = ("_answers", "_opened", "_pattern", "_selection", "_window")

    def __init__(
        self, start: channel.Start, window: IO[bytes], answers: SimpleQueue[bytes]
    ) -> None:
        self._pattern, self._selection = start.pattern, start.selection
        self._window, self._answers = window, answers
        self._opened: list[life.Pattern] = []

    @property
    def pattern(self) -> life.Pattern:
        return self._pattern

    @pattern.setter
    def pattern(self, pattern: life.Pattern) -> None:
        self._pattern = _checked(pattern, "tab.pattern")

    @property
    def selection(self) -> life.Rect | None:
        return self._selection

    @selection.setter
    def selection(self, rect: life.Rect | None) -> None:
        if rect is not None:
            life.empty().crop(rect)  # which says what is wrong with it, if anything is
            x, y, width, height = map(int, rect)
            sides = min(width, life.FIELD_SIDE), min(height, life.FIELD_SIDE)
            rect = life.Rect(life.wrap(x), life.wrap(y), *sides) if width and height else None
        self._selection = rect

    def say(self, text: object) -> None:
        channel.send(self._window, channel.Say(str(text)))

    def ask(self, question: object, default: object = "") -> str:
        channel.send(self._window, channel.Ask(str(question), str(default)))
        return str(channel.unpack(self._answers.get()))

    def open(self, pattern: life.Pattern) -> None:
        self._opened.append(_checked(pattern, "what tab.open is given"))


def _checked(pattern: object, what: str) -> life.Pattern:
    if not isinstance(pattern, life.Pattern):
        raise TypeError(f"{what} must be a Pattern, not {type(pattern).__name__}")
    return pattern


def _problem(error: BaseException, script: Path) -> str:
    """The error, at the innermost line that is the user's own."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        message = error.msg
    own = [
        f"{Path(file).name}, line {line}"
        for file, line in places
        if Path(file).is_relative_to(script.parent)
    ]
    kind = "" if isinstance(error, life.LifeError | SystemExit) else type(error).__name__
    return ": ".join(filter(None, (own[-1] if own else script.name, kind, message)))


def _run(start: channel.Start, tab: Tab) -> channel.Finished:
    os.chdir(start.script.parent)
    sys.path.append(str(start.script.parent))  # last, so that a script may be named copy.py
    sys.dont_write_bytecode = True
    module = sys.modules["user_script"] = ModuleType("user_script")
    module.__file__ = str(start.script)
    try:
        exec(compile(start.script.read_bytes(), start.script, "exec"), vars(module))
        run = getattr(module, "run", None)
        if not callable(run):
            raise life.LifeError("it has no function run(tab)")
        run(tab)
    except SystemExit as ending:
        if ending.code:
            raise
    changed = None if tab.pattern is start.pattern else tab.pattern
    return channel.Finished(changed, tab.selection, tab._opened)


def main() -> None:
    # The pipes move out of the way of the script's own `print` and `input`.
    incoming, window = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    letters: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        channel.read_into(letters, incoming)
        os._exit(0)  # a script does not outlive its window

    threading.Thread(target=listen, daemon=True).start()
    budget, *rule_folders = sys.argv[1:]
    life.set_memory_budget(int(budget))
    for folder in rule_folders:
        life.add_rule_folder(folder)
    start = channel.unpack(letters.get())
    try:
        ending: object = _run(start, Tab(start, window, letters))
    except BaseException as error:
        traceback.print_exc()
        ending = channel.Failed(_problem(error, start.script))
    sys.stdout.flush()
    channel.send(window, ending)


if __name__ == "__main__":
    main()
