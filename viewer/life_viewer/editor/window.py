"""What the editor asks of the window that shows it."""

from typing import Protocol


class Window(Protocol):
    def toggle_full_screen(self) -> None: ...

    def make_room(self) -> None:
        """Grow until the interface fits at the size in the settings."""

    def type_rule(self) -> None:
        """Give the keys to the rule box."""

    def search_library(self) -> None:
        """Show the library, and give the keys to its search box."""


class NoWindow:
    """For an editor that nothing shows."""

    def toggle_full_screen(self) -> None: ...
    def make_room(self) -> None: ...
    def type_rule(self) -> None: ...
    def search_library(self) -> None: ...
