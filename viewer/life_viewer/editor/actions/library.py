"""The library of patterns."""

from life_viewer.editor.actions.action import Action, Area, needs_selection, switch
from life_viewer.editor.filing.browsing import Browsing

# fmt: off
AREA = Area("Library", [
    [
        switch("library_open", "Pattern library", "Ctrl+L", icon="library"),
        Action("search", "Search the library", "Ctrl+F /", lambda e: e.window.search_library()),
        Action("add_folder", "Add a folder or zip…", "", lambda e: Browsing.of(e).choose_folder(),
               icon="add_folder", also="collection directory browse"),
    ],
    [
        Action("next_pattern", "Next pattern in the folder", "PageDown",
               lambda e: Browsing.of(e).turn(1), repeats=True, also="file"),
        Action("previous_pattern", "Previous pattern in the folder", "PageUp",
               lambda e: Browsing.of(e).turn(-1), repeats=True, also="file"),
    ],
    [
        Action("stamp_file", "Stamp a file…", "Ctrl+Shift+L",
               lambda e: Browsing.of(e).choose_stamp(), also="insert import paste"),
        Action("save_stamp", "Save the selection as a stamp…", "Ctrl+Shift+C",
               lambda e: Browsing.of(e).save_stamp(), obstacle=needs_selection, also="part"),
    ],
])
# fmt: on
