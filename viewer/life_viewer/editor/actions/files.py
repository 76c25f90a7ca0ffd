"""Opening, saving and exporting."""

from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.asking import prompts
from life_viewer.editor.editor import Editor
from life_viewer.editor.filing import last_launch, restoring


def _needs_last_tabs(editor: Editor) -> str:
    return "" if editor.workspace.last_tabs else "No files were open at the last launch"


def _needs_lost_work(editor: Editor) -> str:
    return "" if editor.workspace.lost_work else "No work is waiting to be restored"


# fmt: off
AREA = Area("Files", [
    [
        Action("new", "New", "Ctrl+N", lambda e: e.files.new(), icon="file"),
        Action("open", "Open…", "Ctrl+O", lambda e: e.files.choose_file(), icon="folder"),
        Action("open_clipboard", "Open the clipboard", "Ctrl+Shift+O", Editor.open_clipboard),
        Action("reopen", "Reopen the last launch’s files", "Ctrl+Shift+T",
               lambda e: last_launch.reopen(e.workspace), obstacle=_needs_last_tabs,
               also="session"),
        Action("restore", "Restore lost work…", "",
               lambda e: restoring.offer_lost_work(e.workspace), obstacle=_needs_lost_work,
               also="recover crash"),
    ],
    [
        Action("save", "Save", "Ctrl+S", lambda e: e.files.save(), icon="save"),
        Action("save_as", "Save as…", "Ctrl+Shift+S", lambda e: e.files.save_as()),
        Action("export_picture", "Export a picture…", "Ctrl+E", prompts.export_picture,
               also="png image"),
        Action("export_animation", "Export an animation…", "Ctrl+Shift+E",
               prompts.export_animation, also="gif"),
        Action("comments", "Name and comments…", "I", prompts.edit_notes, icon="comments"),
    ],
    [Action("quit", "Quit", "Ctrl+Q", lambda e: e.workspace.quit(), also="exit")],
])
# fmt: on
