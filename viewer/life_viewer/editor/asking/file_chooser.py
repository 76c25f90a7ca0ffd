"""Choosing a file to open or to write."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import life_engine as life
from life_viewer.editor import wording
from life_viewer.editor.asking.questions import CANCEL, Choice, Confirm, Question, Questions
from life_viewer.folders import is_zip, natural_order
from life_viewer.storage import why_unwritable

RECENT_SHOWN = 5
_LANE, _TYPED_LANE = "folders", "typed folders"
_FOLDER_TYPED = re.compile(rf".*[/{re.escape(os.sep)}]")


@dataclass(eq=False)
class Listed:
    """A row of the list. Sizes are read only for rows that are shown."""

    name: str
    folder: Path
    is_folder: bool
    is_recent: bool = False

    @property
    def path(self) -> Path:
        return self.folder / self.name

    @cached_property
    def detail(self) -> str:
        if self.is_recent:
            return str(self.folder)
        try:
            return "" if self.is_folder else wording.file_size(self.path.stat().st_size)
        except OSError:
            return ""


def _list_folder(folder: Path, recent: Sequence[Listed]) -> list[Listed]:
    def is_folder(entry: os.DirEntry[str]) -> bool:
        try:
            return entry.is_dir()
        except OSError:
            return False

    with os.scandir(folder) as entries:
        rows = [Listed(entry.name, folder, is_folder(entry)) for entry in entries]
    rows.sort(key=lambda row: (not row.is_folder, natural_order(row.name)))
    return [row for row in recent if os.path.isfile(row.path)] + rows  # noqa: PTH113


class FileChooser(Question):
    """Typing filters the list, or gives a name or a path, whose folder is then listed.

    With `formats`, which maps labels to suffixes, it chooses a file to write, and asks before
    replacing one. `caution` may add a sentence to that question, and `check` may refuse a name by
    raising a LifeError. With `wants_folder` it chooses a folder or a zip.
    """

    def __init__(
        self,
        questions: Questions,
        jobs: life.Jobs,
        title: str,
        verb: str,
        folder: Path,
        accept: Callable[[Path], object],
        *,
        name: str = "",
        recent: Sequence[Path] = (),
        formats: Mapping[str, str] | None = None,
        check: Callable[[Path], object] = lambda path: None,
        caution: Callable[[Path], str] = lambda path: "",
        wants_folder: bool = False,
    ) -> None:
        self.title, self.verb = title, verb
        # The folder last used may have gone since.
        self.folder = next(filter(os.path.isdir, (folder, *folder.parents)), folder)
        self.text = name
        self.formats = formats or {}
        self.wants_folder = wants_folder
        self.problem = ""
        self.rows: list[Listed] = []
        self._questions, self._jobs = questions, jobs
        self._accept, self._check, self._caution = accept, check, caution
        self._listing: list[Listed] = []
        self._filter = ""
        self._head = ""  # what is typed up to its last separator: the folder of `_listing`
        self._recent: Sequence[Listed] = ()
        recent_rows = [Listed(path.name, path.parent, False, True) for path in recent]
        self.enter(self.folder, recent_rows[:RECENT_SHOWN])

    def enter(self, folder: Path, recent: Sequence[Listed] = ()) -> None:
        def listed(rows: list[Listed]) -> None:
            self.folder, self._recent, self.problem = folder, recent, ""
            if self._head:  # typed meanwhile
                self._list_typed_folder()
            else:
                self._take(rows)

        def failed(problem: str) -> None:
            self.problem = problem

        if (self._filter or self._head) and not self.formats:
            self.text = ""
        self.text = self.text.removeprefix(self._head)
        self._filter = self._head = ""
        self._jobs.cancel(_TYPED_LANE)
        read = partial(_list_folder, folder, recent)
        self._jobs.start("list folder", read, listed, failed=failed, lane=_LANE, latest=True)

    def go_up(self) -> None:
        self.enter(self.folder.parent)

    def type(self, text: str) -> None:
        head = found[0] if (found := _FOLDER_TYPED.match(text)) else ""
        self.text, self._filter, self.problem = text, text[len(head) :], ""
        if head != self._head:
            self._head, self._listing = head, []
            self._list_typed_folder()
        self._show()

    def _list_typed_folder(self) -> None:
        head = self._head
        read = partial(_list_folder, self._path_of(head), () if head else self._recent)
        self._jobs.cancel(_TYPED_LANE)
        self._jobs.start("list folder", read, self._take, failed=lambda _: None, lane=_TYPED_LANE)

    def _take(self, listing: list[Listed]) -> None:
        self._listing = listing
        self._show()

    def _path_of(self, text: str) -> Path:
        typed = os.path.expanduser(text.strip().strip('"'))  # noqa: PTH111
        return Path(os.path.normpath(self.folder / typed))

    def complete(self, row: Listed | None) -> int:
        """Type out the row's name, or as much as all that begin as typed share. Gives the caret."""
        begun = self.stem[len(self._head) :]
        fitting = [row] if row else [each for each in self._shown(begun) if not each.is_recent]
        fitting = [e for e in fitting if e.name.lower().startswith(begun.lower())] or fitting
        if len(fitting) != 1:
            shared = os.path.commonprefix([each.name.lower() for each in fitting])  # noqa: RUF071
            if len(shared) <= len(begun) or not shared.startswith(begun.lower()):
                return len(self.stem)
            typed, suffix = self._head + fitting[0].name[: len(shared)], self.suffix
        elif fitting[0].is_folder:
            typed, suffix = self._head + fitting[0].name + os.sep, self.suffix
        else:
            only = fitting[0]
            typed, suffix = str(only.path) if only.is_recent else self._head + only.name, ""
        self.type(typed + suffix)
        return len(typed)

    def highlight(self, row: Listed) -> None:
        """When writing, a file that is highlighted lends its name."""
        if self.formats and not row.is_folder:
            self.text = self._head + row.name

    def use_format(self, suffix: str) -> None:
        """Put this suffix in place of the name's own."""
        self.text = self.stem + suffix
        self._show()  # new rows, of which none is highlighted

    @property
    def suffix(self) -> str:
        """The format's suffix that ends the name, if any does."""
        endings = (end for end in self.formats.values() if self.text.lower().endswith(end))
        return max(endings, key=len, default="")

    @property
    def stem(self) -> str:
        return self.text[: len(self.text) - len(self.suffix)]

    def submit(self, row: Listed | None = None, *, enters: bool = True) -> None:
        """Take the highlighted row, or else what was typed. A folder is entered, or chosen."""
        try:
            path = self._chosen(row)
            if path:
                with suppress(FileNotFoundError):
                    path.stat()  # exists() would hide any other cause
            if self.wants_folder and (path is None or (path.is_dir() and not enters)):
                self._finish(path or self.folder)
            elif path is None:
                self.problem = "Type a name." if self.formats else "Choose a file."
            elif path.is_dir():
                if row is None:
                    self.text = ""
                self.enter(path)
            elif self.formats:
                self._write(path)
            elif self.wants_folder and not is_zip(path.name):
                self.problem = f"{path.name} is neither a folder nor a zip."
            elif path.exists():
                self._finish(path)
            else:
                self.problem = f"There is no file named {path.name} here."
        except OSError as error:
            self.problem = f"{error.strerror}."
        except life.LifeError as error:
            self.problem = str(error)

    def _chosen(self, row: Listed | None) -> Path | None:
        if row:
            return row.path
        # A folder typed over the suggested name is still followed by the suggested suffix.
        names_folder = re.search(r"(^|[/\\])(\.\.|~)?$", self.stem)
        text = (self.stem if names_folder else self.text).strip().strip('"')
        if not text:
            return None
        path = self._path_of(text)
        first_match = not self.formats and self.rows and not path.exists()
        return self.rows[0].path if first_match else path

    def _write(self, path: Path) -> None:
        if not path.suffix and not path.exists():
            path = path.with_name(path.name + next(iter(self.formats.values())))
        # A whole name typed over the suggested one keeps its own suffix.
        typed = path.name[: len(path.name) - len(self.suffix)]
        if typed.lower().endswith(tuple(self.formats.values())) and not path.exists():
            path = path.with_name(typed)
        self._check(path)
        if reason := why_unwritable(path):
            self.problem = f"{wording.sentence(reason)}."
        elif path.exists():
            message = f"{path.name} already exists. {self._caution(path)}".strip()
            replace = Choice("Replace", lambda: self._finish(path))
            self._questions.ask(Confirm("Replace the file?", message, [CANCEL, replace]))
        else:
            self._finish(path)

    def _finish(self, path: Path) -> None:
        self._questions.close(self)
        self._accept(path)

    def _show(self) -> None:
        # The suggested suffix may still follow what is typed, and no folder has it.
        self.rows = self._shown(self._filter.removesuffix(self.suffix))

    def _shown(self, typed: str) -> list[Listed]:
        """The rows that have this in their names, those that begin with it first."""
        wanted = typed.casefold()
        rows = [
            row
            for row in self._listing
            if wanted in row.name.casefold()
            and (wanted.startswith(".") or not row.name.startswith("."))
            and not (wanted and row.is_recent and row.folder == self.folder)
            and (row.is_folder or is_zip(row.name) or not self.wants_folder)
        ]
        return sorted(rows, key=lambda row: not row.name.casefold().startswith(wanted))
