"""Which dialog shows which kind of question."""

from life_viewer.editor.browser import Browser
from life_viewer.editor.editor import Editor
from life_viewer.editor.questions import Confirm, Help, Menu, Notes, Prompt, Question
from life_viewer.ui.dialog import Modal
from life_viewer.ui.file_dialog import FileDialog
from life_viewer.ui.help_dialog import HelpDialog
from life_viewer.ui.menu_popup import MenuPopup
from life_viewer.ui.notes_dialog import NotesDialog
from life_viewer.ui.small_dialogs import ConfirmDialog, PromptDialog
from life_viewer.ui.toolbar import Toolbar


def dialog_for(question: Question, editor: Editor, toolbar: Toolbar) -> Modal:
    gui, questions = toolbar.gui, editor.session.questions
    match question:
        case Menu():
            button = toolbar.buttons.get(question.action, toolbar.buttons["menu"]).rect
            corner = int(button.left), int(button.bottom) + gui.look.px(4)
            return MenuPopup(gui, questions, question, corner)
        case Confirm():
            return ConfirmDialog(gui, questions, question)
        case Prompt():
            return PromptDialog(gui, questions, question)
        case Notes():
            return NotesDialog(gui, questions, question)
        case Browser():
            return FileDialog(gui, questions, question)
    assert isinstance(question, Help)
    return HelpDialog(gui, questions, question)
