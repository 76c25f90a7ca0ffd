"""Running the user's scripts on a tab. A script is one edit, and takes its turn among them."""

from collections import deque
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any

import life_engine as life
from life_viewer.editor.asking.questions import Choice, Confirm, Menu, Prompt
from life_viewer.editor.editing.selected import Selected
from life_viewer.editor.editor import Editor
from life_viewer.editor.extension import Extension
from life_viewer.editor.notices import MOST_NOTICES
from life_viewer.scripting import channel
from life_viewer.scripting.folder import Script, scripts
from life_viewer.scripting.process import wait_for
from life_viewer.sources import Opened
from life_viewer.storage import scripts_folder

LONGEST_TEXT = 400


def script_choices(editor: Editor) -> list[Choice]:
    """One for each script. Since one may be about to run, its process is started."""
    found, workspace = scripts(), editor.workspace
    if found:
        workspace.jobs.start("prepare for a script", workspace.launcher.prepare, lane="scripts")
    run = Scripts.of(editor).run
    return [Choice(script.name, partial(run, script), script.path.name) for script in found]


def choose_script(editor: Editor) -> None:
    questions = editor.session.questions
    if choices := script_choices(editor):
        questions.ask(Menu("scripts", choices))
        return

    def make_folder() -> None:
        make = partial(scripts_folder().mkdir, parents=True, exist_ok=True)
        copy = partial(editor.clipboard.put_text, str(scripts_folder()))
        editor.session.jobs.start("make the folder", make, lambda _: copy())

    message = (
        "A script is a Python file with a function run(tab), which may read and set "
        f"tab.pattern and tab.selection. Put yours in\n{scripts_folder()}"
    )
    choices = [Choice("Close"), Choice("Copy the folder’s path", make_folder)]
    questions.ask(Confirm("There are no scripts yet", message, choices))


class Scripts(Extension):
    """A script talks from the runner's thread, and is heard in `update`."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._said: deque[str] = deque(maxlen=MOST_NOTICES)
        self._asked: deque[Callable[[], None]] = deque()
        self._prompt: Prompt | None = None

    def run(self, script: Script) -> None:
        workspace, opened = self.editor.workspace, list[life.Pattern]()

        def change(pattern: life.Pattern, selected: Any) -> life.Edited:
            frame = selected.frame_at(pattern.generation) if selected else None
            start = channel.Start(script.path, pattern, frame)
            ending = workspace.launcher.take().run(
                start, self._said.append, partial(self._ask, script)
            )
            opened.extend(ending.opened)
            result = life.Edited(pattern if ending.pattern is None else ending.pattern)
            if ending.selection == frame:
                return result
            return result._replace(selection=ending.selection and Selected(ending.selection))

        def done(_: life.Snapshot) -> None:
            self.update(0)
            for pattern in opened:
                workspace.add_tab().files.put(Opened(pattern), unsaved=True, takes_tab=True)

        workspace.last_script = script
        self.session.runner.edit_selected(change, script.name).then(done, self._stop_asking)

    def _ask(self, script: Script, ask: channel.Ask) -> str:
        answers: SimpleQueue[str] = SimpleQueue()

        def accept(text: str) -> None:
            self._prompt = None
            answers.put(text)

        def show() -> None:
            self._prompt = Prompt(
                script.name, ask.question[:LONGEST_TEXT], ask.default, "OK", accept
            )
            self.session.questions.ask(self._prompt)
            self.session.touch()

        self._asked.append(show)
        return wait_for(answers)

    def _stop_asking(self) -> None:
        self._asked.clear()
        if self._prompt:
            self.session.questions.close(self._prompt)
        self._prompt = None

    def update(self, seconds: float) -> None:
        questions = self.session.questions
        while self._said:
            if text := self._said.popleft()[:LONGEST_TEXT].strip():
                self.session.say(text)
        if self._prompt and self._prompt not in questions.stack:  # closed with no answer
            self._prompt = None
            self.session.runner.cancel()
        if self._asked and not questions.top:
            self._asked.popleft()()
