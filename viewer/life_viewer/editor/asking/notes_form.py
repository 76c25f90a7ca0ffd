"""The question that edits a pattern's notes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from life_viewer.editor.asking.questions import Question

# The text area lays out all that it holds on each key, so long comments come in pages.
PAGE_LINES, PAGE_CHARACTERS = 40, 2500


@dataclass(eq=False)
class NotesForm(Question):
    """The pattern's name, author and comments. Long comments are edited a page at a time."""

    name: str
    author: str
    accept: Callable[["NotesForm"], object]
    pages: list[str] = field(default_factory=lambda: [""])
    page: int = 0
    _joints: list[str] = field(default_factory=lambda: [""])
    _original: tuple[str, ...] = ()

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.name, self.author, self.comments

    @property
    def is_changed(self) -> bool:
        return self.texts != self._original

    def start_from(self, comments: str) -> None:
        self.fill_page(comments)
        self._original = self.texts

    @property
    def comments(self) -> str:
        return "".join(page + joint for page, joint in zip(self.pages, self._joints, strict=True))

    def fill_page(self, text: str) -> None:
        """Put text on the current page, and what does not fit on new pages after it."""
        pages, joints = _paginate(text)
        self.pages[self.page : self.page + 1] = pages
        self._joints[self.page : self.page] = joints[:-1]


def _paginate(text: str) -> tuple[list[str], list[str]]:
    """The pages, and what follows each: a line break, or nothing where a long line was cut."""
    pages: list[str] = []
    joints: list[str] = []
    start = 0
    while True:
        window = text[start : start + PAGE_CHARACTERS]
        lines = window.split("\n")
        if start + len(window) == len(text) and len(lines) <= PAGE_LINES:
            return [*pages, window], [*joints, ""]
        whole_lines = lines[:-1][:PAGE_LINES]
        pages.append("\n".join(whole_lines) if whole_lines else window)
        joints.append("\n" if whole_lines else "")
        start += len(pages[-1]) + len(joints[-1])
