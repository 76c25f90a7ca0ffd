"""The base of what a tab may gain beyond its core, such as a search or a comparison."""

from typing import TYPE_CHECKING, Self, cast

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor


class Extension:
    """Each tab has its own, made when `of` first asks for it. The tab calls the other methods."""

    def __init__(self, editor: "Editor") -> None:
        self.editor = editor
        self.session = editor.session

    @classmethod
    def of(cls, editor: "Editor") -> Self:
        if cls not in editor.extensions:
            editor.extensions[cls] = cls(editor)
        return cast(Self, editor.extensions[cls])

    def update(self, seconds: float) -> None:
        """Once a frame, while the tab is in sight."""

    def opened(self) -> None:
        """Another pattern has taken the place of the tab's."""
        self.dismiss()

    def dismiss(self) -> None:
        """Esc, with nothing left to stop: put away what is shown."""

    def hidden(self) -> None:
        """Another tab has come to the front."""
