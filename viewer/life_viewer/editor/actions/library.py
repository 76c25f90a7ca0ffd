"""The library of patterns."""

from life_viewer.editor.actions.action import Action, Area, switch

# fmt: off
AREA = Area("Library", [
    [
        switch("library_open", "Pattern library", "Ctrl+L", icon="library"),
        Action("search", "Search the library", "Ctrl+F /", lambda e: e.window.search_library()),
    ],
])
# fmt: on
