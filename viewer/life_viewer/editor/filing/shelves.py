"""What the library panel lists: the bundled patterns, and the files in folders and zips."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

import life_engine as life
from life_viewer import folders, library
from life_viewer.editor.notices import Notices
from life_viewer.folders import PatternFile
from life_viewer.settings import SettingsFile
from life_viewer.storage import stamps_folder

LISTING, SUMMARISING, SEARCHING = "folders", "synopses", "searching"  # lanes
SYNOPSES_A_JOB = 500


@dataclass(eq=False)
class Shelf:
    """A folder or zip in the library. Nothing is read from it until it is entered or searched."""

    title: str
    path: Path
    is_added: bool = False  # by the user, who may remove it
    files: list[PatternFile] | None = None
    job: life.Job | None = field(default=None, repr=False)


class ShelfFolder(NamedTuple):
    shelf: Shelf
    route: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.route[-1] if self.route else self.shelf.title

    @property
    def parent(self) -> "ShelfFolder | None":
        return ShelfFolder(self.shelf, self.route[:-1]) if self.route else None

    def files(self) -> list[PatternFile]:
        """Those in it, at any depth."""
        files, depth = self.shelf.files or [], len(self.route)
        return [file for file in files if file.route[:depth] == self.route] if depth else files


class Subfolder(NamedTuple):
    """A folder's row. The number of its patterns is None until it has been listed."""

    folder: ShelfFolder
    patterns: int | None


Item = library.BundledPattern | PatternFile
ShelfRow = Item | Subfolder | str  # a text is a heading


def _relisted(path: Path, known: list[PatternFile]) -> tuple[list[PatternFile], bool]:
    """Files that have not changed keep their synopses."""
    files, is_cut = folders.list_files(path)
    unchanged = {file: file for file in known}
    return [unchanged.get(file, file) for file in files], is_cut


class Shelves:
    """Where the user is in the library, and the `rows` there. All tabs share it."""

    def __init__(self, jobs: life.Jobs, settings: SettingsFile, notices: Notices) -> None:
        self.folder: ShelfFolder | None = None  # None is the top, with the bundled patterns
        self.query = ""
        self.kind: str | None = None
        self._jobs, self._settings, self._notices = jobs, settings, notices
        self._stamps = Shelf("My stamps", stamps_folder())
        self._has_stamps = os.path.isdir(self._stamps.path)  # noqa: PTH112
        gollys = (rules.with_name("Patterns") for rules in life.golly_folders()[1])
        first = islice(filter(os.path.isdir, gollys), 1)
        self._golly = [Shelf("Golly’s patterns", path) for path in first]
        self._added: dict[str, Shelf] = {}
        self._rows: list[ShelfRow] | None = None

    @property
    def shelves(self) -> list[Shelf]:
        for path in self._settings.values.library_folders:
            self._added.setdefault(path, Shelf(Path(path).name or path, Path(path), True))
        added = [self._added[path] for path in self._settings.values.library_folders]
        return [self._stamps] * self._has_stamps + added + self._golly

    @property
    def place(self) -> tuple[ShelfFolder | None, str, str | None]:
        """While this stays the same, new rows are only news of the same list."""
        return self.folder, self.query, self.kind

    @property
    def is_reading(self) -> bool:
        """Whether the rows may yet grow."""
        return any(shelf.job and (self.query or not shelf.files) for shelf in self._in_reach())

    @property
    def rows(self) -> list[ShelfRow]:
        """The same list until its content may have changed."""
        if self._rows is None:
            self._rows = self._searcher()() if self.query else self._contents()
        return self._rows

    @property
    def items(self) -> list[Item]:
        return [row for row in self.rows if isinstance(row, library.BundledPattern | PatternFile)]

    def _in_reach(self) -> list[Shelf]:
        return [self.folder.shelf] if self.folder else self.shelves

    def _searcher(self) -> Callable[[], list[ShelfRow]]:
        """A function for any thread that searches what is listed now."""
        folder, query, kind = self.place
        lists = [shelf.files or [] for shelf in self._in_reach()]

        def find() -> list[ShelfRow]:
            if folder:
                return [*folders.search(folder.files(), query)]
            files = folders.search([*chain(*lists)], query)
            return [*library.search(query, kind), *["In folders"] * bool(files), *files]

        return find

    def _refresh(self) -> None:
        """A search of many files is a job, and the old rows stay until it is done."""
        self._jobs.cancel(SEARCHING)
        if self.query and any(shelf.files for shelf in self._in_reach()):
            self._jobs.start("search", self._searcher(), self._show, lane=SEARCHING)
        else:
            self._rows = None

    def _show(self, rows: list[ShelfRow]) -> None:
        self._rows = rows

    def catch_up(self) -> None:
        """For a key that acts on the rows: make them those of the query now."""
        if self._jobs.active(SEARCHING):
            self._jobs.cancel(SEARCHING)
            self._rows = None

    def _contents(self) -> list[ShelfRow]:
        if self.folder is None:
            by_kind = groupby(library.search("", self.kind), lambda entry: entry.kind)
            bundled: list[ShelfRow] = [row for kind, group in by_kind for row in (kind, *group)]
            shelves = [] if self.kind else self.shelves
            counts = (None if shelf.files is None else len(shelf.files) for shelf in shelves)
            return [*map(Subfolder, map(ShelfFolder, shelves), counts), *bundled]
        (shelf, route), files = self.folder, self.folder.files()
        depth = len(route)
        below = Counter(file.route[depth] for file in files if len(file.route) > depth)
        inner = [
            Subfolder(ShelfFolder(shelf, (*route, name)), count) for name, count in below.items()
        ]
        return [*inner, *(file for file in files if len(file.route) == depth)]

    def search(self, query: str) -> None:
        query = query.strip()
        if query != self.query:
            for shelf in self._in_reach() * (not self.query):
                self._list(shelf)
            self.query, self.kind = query, None
            self._refresh()

    def choose_kind(self, kind: str) -> None:
        self.kind = None if kind == self.kind else kind
        self._refresh()

    def enter(self, folder: ShelfFolder | None) -> None:
        self.folder, self.query, self.kind = folder, "", None
        self._refresh()
        if folder:
            self._list(folder.shelf)

    def go_up(self) -> None:
        self.enter(self.folder.parent if self.folder else None)

    def add(self, path: Path) -> None:
        """Keep a folder or zip in the library, and show it."""
        path = Path(os.path.abspath(path))  # noqa: PTH100
        if path not in [shelf.path for shelf in self.shelves]:
            added = self._settings.values.library_folders
            self._settings.change(library_folders=(*added, str(path)))
        self._settings.change(library_open=True)
        self.enter(next(ShelfFolder(shelf) for shelf in self.shelves if shelf.path == path))

    def remove(self, shelf: Shelf) -> None:
        """From the library only."""
        if shelf.job:
            shelf.job.cancel()
        self._added = {path: other for path, other in self._added.items() if other is not shelf}
        self._settings.change(library_folders=tuple(self._added))
        self.enter(None)
        self._notices.say(f"{shelf.title} has left the library; its files are untouched", False)

    def stamps_changed(self) -> None:
        self._has_stamps = True
        self._refresh()
        self._list(self._stamps)

    def _list(self, shelf: Shelf) -> None:
        def listed(result: tuple[list[PatternFile], bool]) -> None:
            files, is_cut = result
            if is_cut and shelf.files is None:
                most = f"{folders.MOST_FILES:,}"
                self._notices.say(f"Only {most} of the files in {shelf.title} are listed", False)
            self._take(shelf, files)

        if shelf.job:
            shelf.job.cancel()
        work = partial(_relisted, shelf.path, shelf.files or [])
        shelf.job = self._jobs.start(
            "list", work, listed, failed=self._failing(shelf), lane=LISTING
        )

    def _take(self, shelf: Shelf, files: list[PatternFile]) -> None:
        shelf.files, shelf.job = files, None
        self._refresh()
        if any(file.synopsis is None for file in reversed(files)):
            shelf.job = self._jobs.start(
                "summarise",
                partial(folders.with_synopses, files, SYNOPSES_A_JOB),
                partial(self._take, shelf),
                failed=self._failing(shelf),
                lane=SUMMARISING,
            )

    def _failing(self, shelf: Shelf) -> Callable[[str], None]:
        def failed(problem: str) -> None:
            shelf.job = None
            self._notices.say(f"{shelf.title}: {problem}", True)

        return failed
