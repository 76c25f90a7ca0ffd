"""One tab's file: opening, saving and letting go of a pattern, in ways that lose no work."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import life_engine as life
from life_viewer import library, recovery
from life_viewer.editor import wording
from life_viewer.editor.asking.file_chooser import FileChooser
from life_viewer.editor.asking.questions import CANCEL, Choice, Confirm
from life_viewer.editor.filing import last_launch
from life_viewer.editor.session import EXPORT, FILES, INPUT
from life_viewer.field import View
from life_viewer.folders import is_collection
from life_viewer.sources import STANDARD_INPUT, Opened, open_source

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor

Then = Callable[[], object]
InTab = Callable[["Editor"], object]  # hears in which tab a pattern has opened

FORMATS = {each.title: each.suffixes[0] for each in life.SAVE_FORMATS.values()}
FORMATS |= {"gzipped RLE": ".rle.gz", "gzipped macrocell": ".mc.gz"}
LONGEST_SUGGESTED_NAME = 60
MOST_CELLS_FOR_RLE = 10**8  # for more, macrocell is suggested
_SAVING = "save"
_LOSS = "It holds more than was read from it, and that would be lost."
_CHANGED = "Another tab or program has changed it since, and those changes would be lost."


def _keeps_everything(path: Path) -> bool:
    try:
        return life.SAVE_FORMATS[life.format_for(path)].whole
    except life.PatternError:
        return False


def _version(path: Path) -> tuple[int, int] | None:
    """What changes when a file is written, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Files:
    def __init__(self, editor: "Editor") -> None:
        self.path: Path | None = None
        self._editor, self._session, self._workspace = editor, editor.session, editor.workspace
        self._title = ""  # for a pattern that has no file
        self._untitled = self._workspace.free_name("Untitled")
        self._is_taken = False  # by a pattern that was opened for a tab of its own
        self.recovery = recovery.Recovery()
        self._saves_in_place = False
        self._version: tuple[int, int] | None = None  # of `path`, when it was read or written
        self._saved_generation = 0  # earlier ones cannot be had from the file
        self._lossy_paths: set[Path] = set()
        self._loading: life.Job | None = None
        self._last_save: tuple[life.Job, Path] | None = None
        self._postponed: list[Then] = []
        self._is_waiting = False  # for edits, on behalf of the first that is postponed
        self._openings = 0  # tells whether a slow save is still about the open pattern

    @property
    def name(self) -> str:
        return (
            self.path.name
            if self.path
            else self._title or self._session.pattern.name or self._untitled
        )

    @property
    def holds_work(self) -> bool:
        """Whether what is shown, or an edit on the timeline, is in no file."""
        snapshot = self._session.runner.snapshot
        return snapshot.unsaved or snapshot.pattern.generation < self._saved_generation

    @property
    def is_vacant(self) -> bool:
        """Whether a file may open here, and not in a new tab."""
        return not (self.path or self._is_taken or self.holds_work)

    @property
    def is_writing(self) -> bool:
        jobs = self._session.jobs
        return any(job.label.startswith(_SAVING) for job in jobs.active(FILES)) or bool(
            jobs.active(EXPORT)
        )

    @property
    def stem(self) -> str:
        """A name to suggest for a new file."""
        if self.path:
            return Path(self.path.name.removesuffix(".gz")).stem
        words = re.findall(r"\w+", self.name[:LONGEST_SUGGESTED_NAME].lower())
        return "-".join(words) or "untitled"

    def browse(self, title: str, verb: str, accept: Callable[[Path], object], **more: Any) -> None:
        session = self._session
        folder = Path(session.settings.values.folder).absolute()
        if self.path and "formats" in more:
            folder = self.path.parent
        chooser = FileChooser(session.questions, session.jobs, title, verb, folder, accept, **more)
        session.questions.ask(chooser)

    def new(self) -> None:
        if self._loading:
            self._loading.cancel()
        self.let_go(lambda: self.put(Opened(life.empty(self._session.pattern.rule))))

    def choose_file(self) -> None:
        recent = [Path(path) for path in self._session.settings.values.recent]
        self.browse("Open a pattern", "Open", self.open_path, recent=recent)

    def open_path(self, path: Path, then: InTab = lambda tab: None) -> None:
        self.open_source(str(path.absolute()), then)

    def open_source(self, source: str, then: InTab = lambda tab: None) -> None:
        """In a tab of its own. A file that is open already comes to the front.

        A folder, or a zip of several patterns, is shown in the library instead.
        """

        def read() -> Opened | None:
            is_listed = source and not library.find(source) and is_collection(Path(source))
            return None if is_listed else open_source(source)

        def place(opened: Opened | None) -> None:
            if opened is None:
                self._workspace.shelves.add(Path(source))
                return
            twin = self._workspace.tab_of(opened.path) if opened.path else None
            if twin is None:
                self._workspace.vacant_tab().files.put(opened, then, takes_tab=True)
                return
            self._workspace.show(twin)
            if not twin.files.holds_work and twin.files._is_changed_outside():
                twin.files.put(opened, then)
            else:
                self._session.say(f"{twin.files.name} is open already")

        label, lane = f"open {Path(source).name}", FILES
        if source == STANDARD_INPUT:  # which may never end, and must not hold up a save
            label, lane = "read standard input", INPUT
        self._session.jobs.start(
            label,
            read,
            lambda opened: self.when_free(partial(place, opened)),
            lane=lane,
        )

    def load(self, label: str, read: Callable[[], Opened], then: InTab = lambda tab: None) -> None:
        """For browsing: in this tab, unless it holds work. Only the latest request counts."""

        def place(opened: Opened) -> None:
            if not job.cancelled:
                tab = self._workspace.add_tab() if self.holds_work else self._editor
                tab.files.put(opened, then)

        if self._loading:
            self._loading.cancel()
        job = self._loading = self._session.jobs.start(
            label, read, lambda opened: self.when_free(partial(place, opened)), lane=FILES
        )

    def put(
        self,
        opened: Opened,
        then: InTab = lambda tab: None,
        *,
        edits: Sequence[life.Pattern] = (),
        unsaved: bool = False,
        view: View | None = None,
        title: str = "",
        takes_tab: bool = False,
    ) -> None:
        """Start afresh on this pattern, with no question asked. `edits` are its timeline's."""
        version = _version(opened.path) if opened.path else None

        def applied(_: life.Snapshot) -> None:
            self.path = path = opened.path and opened.path.absolute()
            self._saves_in_place = bool(path and not unsaved and _keeps_everything(path))
            self._version, self._title = version, title
            if path and not unsaved:
                self._session.settings.remember(path)
                if opened.lossy:
                    self._lossy_paths.add(path.resolve())
            self._editor.opened(view)
            for notice in opened.notices:
                self._session.say(notice)
            then(self._editor)
            if path:
                last_launch.remember(self._workspace)

        # The runner changes the pattern before `applied` hears of it. Until then the pattern
        # belongs to no file, or a save would write the new one over the old one's.
        self.path = self._last_save = None
        self._saved_generation = 0
        self._openings += 1
        self._is_taken = takes_tab
        self._session.runner.replace(opened.pattern, edits=edits, unsaved=unsaved).then(applied)

    def when_free(self, proceed: Then) -> None:
        """Go on, in turn, once the edits asked for are made and no dialog is about the pattern."""
        self._postponed.append(proceed)
        self._take_up_postponed()

    def _take_up_postponed(self) -> None:
        def proceed() -> None:
            self._is_waiting = False
            if not self._session.questions.top:
                self._postponed.pop(0)()
                self._take_up_postponed()

        def cancelled() -> None:
            self._is_waiting = False
            self._postponed.clear()

        if self._postponed and not (self._is_waiting or self._session.questions.top):
            self._is_waiting = True
            self._session.after_edits(proceed, cancelled)

    def let_go(self, proceed: Then) -> None:
        """Go on once the pattern is in a file, or the user has said that it need not be."""
        self.when_free(lambda: self._ask_to_save(proceed) if self.holds_work else proceed())

    def _ask_to_save(self, proceed: Then) -> None:
        snapshot = self._session.runner.snapshot
        message = f"{self.name} has edits that are not saved."
        if not snapshot.unsaved:
            message = (
                f"{self.name} was saved at generation {wording.count(self._saved_generation)}, "
                "so it does not hold the earlier one shown."
            )
        elif (last := max(snapshot.edited_at, default=0)) > snapshot.pattern.generation:
            message += (
                f" The last is later on the timeline, at generation {wording.count(last)}, "
                "and saving keeps only the generation shown."
            )
        elif snapshot.origin.generation < snapshot.pattern.generation:
            message += (
                " It has run on since, and saving keeps only the generation shown. "
                f"The last edit is at generation {wording.count(snapshot.origin.generation)}."
            )
        save = Choice("Save", lambda: self.save(lambda: self.let_go(proceed)))
        choices = [Choice("Don’t save", proceed), CANCEL, save]
        self._workspace.show(self._editor)
        self._session.questions.ask(Confirm("Save your edits?", message, choices))

    def save(self, then: Then = lambda: None) -> None:
        self._session.after_edits(partial(self._save_in_place, then))

    def _save_in_place(self, then: Then) -> None:
        path = self.path
        if self._last_save and self._last_save[0] in self._session.jobs.active(FILES):
            self._write(self._last_save[1], then)  # `path` may still be the file it is leaving
        elif not (path and self._saves_in_place):
            self.save_as(then)
        elif caution := self._caution(path) or _CHANGED * self._is_changed_outside():
            overwrite = Choice("Overwrite", partial(self._write, path, then))
            choices = [overwrite, CANCEL, Choice("Save as…", partial(self.save_as, then))]
            self._session.questions.ask(Confirm(f"Overwrite {path.name}?", caution, choices))
        else:
            self._write(path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        path, pattern = self.path, self._session.pattern
        name = path.name if path and _keeps_everything(path) else f"{self.stem}.rle"
        if pattern.population > MOST_CELLS_FOR_RLE and life.format_for(name) == "rle":
            name = f"{self.stem}.mc"
        self.browse(
            "Save the pattern",
            "Save",
            lambda chosen: self._session.after_edits(partial(self._write, chosen, then)),
            name=name,
            formats=FORMATS,
            check=lambda chosen: life.format_for(chosen.name, pattern.rule),
            caution=self._caution,
        )

    def _caution(self, path: Path) -> str:
        return _LOSS if path.resolve() in self._lossy_paths else ""

    def _is_changed_outside(self) -> bool:
        return self.path is not None and _version(self.path) not in (self._version, None)

    def _write(self, path: Path, then: Then) -> None:
        session = self._session
        snapshot, openings = session.runner.snapshot, self._openings

        def done(_: None) -> None:
            self._lossy_paths.discard(path.resolve())
            session.settings.remember(path)
            caveat = "; this format does not keep the generation or the exact place"
            session.say(f"Saved {path.name}" + caveat * (not _keeps_everything(path)))
            if self._openings == openings:
                self.path, self._saves_in_place, self._version = path, True, _version(path)
                self._saved_generation = snapshot.pattern.generation
                session.runner.mark_saved(snapshot)
                then()

        def failed(problem: str) -> None:
            session.warn(f"Not saved: {problem}")

        write = partial(life.save, snapshot.pattern, path)
        job = session.jobs.start(f"{_SAVING} {path.name}", write, done, failed=failed, lane=FILES)
        self._last_save = job, path

    def update(self) -> None:
        """Call once a frame, whether the tab is in sight or not."""
        snapshot = self._session.runner.snapshot._replace(unsaved=self.holds_work)
        for notice in self.recovery.update(
            snapshot, self.path, self.name, self._editor.camera.view
        ):
            self._session.say(*notice)
        self._take_up_postponed()
