"""Opening, saving and exporting."""

from life_viewer.editor import prompts
from life_viewer.editor.actions.action import Action, Area
from life_viewer.editor.editor import Editor

# fmt: off
AREA = Area("Files", [
    [
        Action("new", "New", "Ctrl+N", lambda e: e.files.new(), icon="file"),
        Action("open", "Open…", "Ctrl+O", lambda e: e.files.choose_file(), icon="folder"),
        Action("open_clipboard", "Open the clipboard", "Ctrl+Shift+O", Editor.open_clipboard),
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
    [Action("quit", "Quit", "Ctrl+Q", lambda e: e.files.quit(), also="exit")],
])
# fmt: on
