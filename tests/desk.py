"""Works the editor's model directly, with no window."""

from driver import Onlooker
from life_viewer.editor.actions import ACTIONS
from life_viewer.editor.workspace import Workspace
from life_viewer.settings import SettingsFile


class TextClipboard:
    text = ""

    def get_text(self):
        return self.text

    def put_text(self, text):
        self.text = text


class Desk(Onlooker):
    """An editor, and short ways to work it."""

    def __init__(self):
        self.clipboard = TextClipboard()
        settings = SettingsFile()
        settings.change(motion=False)
        super().__init__(Workspace(settings, self.clipboard))

    def settle(self):
        for _ in range(4):  # one piece of work may start the next
            for tab in self.workspace.tabs:
                assert tab.session.runner.wait(30) and tab.session.jobs.wait(30)
            assert self.workspace.jobs.wait(30)
            self.workspace.update(0)

    def open(self, pattern):
        self.runner.replace(pattern)
        self.settle()

    def do(self, *names):
        """Without waiting in between, so that the edits queue up."""
        for name in names:
            ACTIONS[name].perform(self.editor)
        self.settle()

    def drag(self, start, *others, **how):
        pointer, view = self.editor.pointer, self.editor.camera.view
        pointer.press(view.pixel_of(*start), **how)
        for cell in others:
            pointer.move(view.pixel_of(*cell))
        pointer.release()
        self.settle()

    def choose(self, label):
        questions = self.session.questions
        [choice] = [choice for choice in questions.top.choices if choice.label == label]
        questions.choose(questions.top, choice)
        self.settle()
