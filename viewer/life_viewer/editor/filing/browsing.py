"""Opening and stamping what the library lists, paging through it, and adding to it."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import life_engine as life
from life_viewer import folders, library
from life_viewer.editor.asking.questions import CANCEL, Choice, Confirm, Prompt
from life_viewer.editor.extension import Extension
from life_viewer.editor.filing.files import MOST_CELLS_FOR_RLE
from life_viewer.editor.filing.shelves import LISTING, Item
from life_viewer.editor.session import FILES
from life_viewer.folders import PatternFile
from life_viewer.sources import Opened
from life_viewer.storage import stamps_folder

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor

LONGEST_STAMP_NAME = 60
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')


class _Page(NamedTuple):
    """One of the items that were listed together when it was opened."""

    items: Sequence[Item]
    number: int


def _read(item: Item) -> Opened:
    if isinstance(item, library.BundledPattern):
        return Opened(item.pattern())
    loaded = item.read()
    if item.member:
        named = loaded.pattern.with_notes(loaded.pattern.name or item.name)
        return Opened(named, None, loaded.notices)
    return Opened(loaded.pattern, item.path, loaded.notices, loaded.lossy)


def _page_of(path: Path) -> _Page:
    """The file among those beside it."""
    listed, _ = folders.list_files(path.parent, deep=False)
    files = [file for file in listed if not file.member]
    numbers = (number for number, file in enumerate(files) if file.path == path)
    return _Page(files, next(numbers, -1))


class Browsing(Extension):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._shelves = editor.workspace.shelves
        self._open: _Page | None = None
        # Paging goes on from here, so it neither waits for a slow file nor sticks at a bad one.
        self._asked: _Page | None = None

    @property
    def item(self) -> Item | None:
        """What the tab has open, if that came from the library."""
        return self._open.items[self._open.number] if self._open else None

    def opened(self) -> None:
        self._open = None
        if not self.session.jobs.active(FILES):
            self._asked = None

    def open(self, item: Item) -> None:
        items = self._shelves.items
        self._turn_to(_Page(items, items.index(item)) if item in items else _Page([item], 0))

    def turn(self, pages: int) -> None:
        """Along the list that the pattern came from, or else its file's folder, or the panel."""

        def from_file(page: _Page) -> None:
            if self.editor.files.path == path:
                self._turn_from(self._asked or self._open or page, pages)

        if page := self._asked or self._open:
            self._turn_from(page, pages)
        elif path := self.editor.files.path:
            self.session.jobs.start("list folder", partial(_page_of, path), from_file, lane=LISTING)
        else:
            self._turn_from(_Page(self._shelves.items, -1), 1)

    def _turn_from(self, page: _Page, pages: int) -> None:
        if 0 <= page.number + pages < len(page.items):
            self._turn_to(_Page(page.items, page.number + pages))
        else:
            self.session.say(f"There is no {'next' if pages > 0 else 'previous'} pattern here")

    def _turn_to(self, page: _Page) -> None:
        def arrived(tab: "Editor") -> None:
            Browsing.of(tab)._open = page
            if self._asked is page:
                self._asked = None

        self._asked, item = page, page.items[page.number]
        self.editor.files.load(f"open {item.name}", partial(_read, item), arrived)

    def stamp(self, item: Item) -> None:
        if isinstance(item, PatternFile):
            self.editor.ghost.stamp(item.name, lambda: item.read().pattern)
        else:
            self.editor.ghost.stamp(item.name, item.idle)

    def choose_stamp(self) -> None:
        def stamp(path: Path) -> None:
            self.editor.ghost.stamp(path.name, partial(life.load, path))

        self.editor.files.browse("Stamp a file", "Stamp", stamp)

    def choose_folder(self) -> None:
        title = "Add a folder or zip to the library"
        self.editor.files.browse(title, "Add", self._shelves.add, wants_folder=True)

    def save_stamp(self) -> None:
        def ask(cells: life.Pattern) -> None:
            if not cells:
                self.session.say("The selection has no cells")
                return
            hint = "It will be in the library under My stamps, and in parts lists."
            accept = partial(self._name_stamp, cells)
            self.session.questions.ask(Prompt("Save as a stamp", hint, "", "Save", accept))

        self.editor.selection.read("save a stamp").then(ask)

    def _name_stamp(self, cells: life.Pattern, typed: str) -> None:
        name = " ".join(typed.split())
        if not 0 < len(name) <= LONGEST_STAMP_NAME:
            raise life.PatternError(f"Type a name of up to {LONGEST_STAMP_NAME} characters.")
        suffix = ".mc" if cells.population > MOST_CELLS_FOR_RLE else ".rle"
        path = stamps_folder() / (_NOT_IN_FILE_NAMES.sub("_", name) + suffix)

        def write() -> None:
            # The generation matters only as the phase of a flashing background.
            part = cells.with_rule(cells.rule.unbounded()).with_notes(name, "", ())
            path.parent.mkdir(parents=True, exist_ok=True)
            life.save(part.with_generation(cells.generation % cells.rule.background_period), path)

        def saved(_: None) -> None:
            self._shelves.stamps_changed()
            self.session.say(f"Saved {name} in My stamps")

        save = partial(self.session.jobs.start, f"save {path.name}", write, saved, lane=FILES)
        if os.path.exists(path):  # noqa: PTH110
            message = f"You have a stamp named {path.stem}."
            choices = [CANCEL, Choice("Replace", save)]
            self.session.questions.ask(Confirm("Replace the stamp?", message, choices))
        else:
            save()
