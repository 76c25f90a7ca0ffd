"""Opening, saving and quitting, in ways that lose no work."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import life_engine as life
from life_viewer import recovery
from life_viewer.editor import wording
from life_viewer.editor.browser import Browser
from life_viewer.editor.questions import CANCEL, Choice, Confirm
from life_viewer.editor.session import EXPORT, FILES, INPUT, Session
from life_viewer.field import View
from life_viewer.sources import STANDARD_INPUT, Opened, open_source

Then = Callable[[], object]

FORMATS = {each.title: each.suffixes[0] for each in life.SAVE_FORMATS.values()}
FORMATS |= {"gzipped RLE": ".rle.gz", "gzipped macrocell": ".mc.gz"}
LONGEST_SUGGESTED_NAME = 60
MOST_CELLS_FOR_RLE = 10**8  # for more, macrocell is suggested
_SAVING = "save"
_LOSS = "It holds more than was read from it, such as marker cells, and that would be lost."
_CHANGED = "Another window or program has changed it since, and those changes would be lost."


def _keeps_everything(path: Path) -> bool:
    try:
        return life.SAVE_FORMATS[life.format_for(path)].whole
    except life.PatternError:
        return False


def _stamp(path: Path) -> tuple[int, int] | None:
    """What changes when a file is written, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Files:
    """`opened` is called with the view to restore, if any, once a new pattern is in the runner."""

    def __init__(self, session: Session, opened: Callable[[View | None], object]) -> None:
        self.path: Path | None = None
        self.has_quit = False
        self._session = session
        self._opened = opened
        self._recovery = recovery.Recovery()
        self._saves_in_place = False
        self._stamp: tuple[int, int] | None = None  # of `path`, when it was read or written
        self._saved_generation = 0  # earlier ones cannot be had from the file
        self._lossy_paths: set[Path] = set()
        self._loading: life.Job | None = None
        self._last_save: tuple[life.Job, Path] | None = None
        self._postponed: Then | None = None
        self._openings = 0  # tells whether a slow save is still about the open pattern

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.pattern.name or "Untitled"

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
        browser = Browser(session.questions, session.jobs, title, verb, folder, accept, **more)
        session.dismiss_notices()  # they would cover its buttons
        session.questions.ask(browser)

    def new(self) -> None:
        rule = self._session.pattern.rule
        self.load("new pattern", lambda: Opened(life.empty(rule)))

    def choose_file(self) -> None:
        recent = [Path(path) for path in self._session.settings.values.recent]
        self.browse("Open a pattern", "Open", self.open_path, recent=recent)

    def open_path(self, path: Path) -> None:
        self.open_source(str(path.absolute()))

    def open_source(self, source: str) -> None:
        read = partial(open_source, source)
        if source == STANDARD_INPUT:  # which may never end, and must not hold up a save
            self._loading = self._session.jobs.start(
                "read standard input", read, self._replace, lane=INPUT
            )
        else:
            self.load(f"open {Path(source).name}", read)

    def load(self, label: str, read: Callable[[], Opened], then: Then = lambda: None) -> None:
        """Read first and ask afterwards, so that a bad file or an edit meanwhile loses nothing."""
        if self._loading:
            self._loading.cancel()
        self._postponed = None
        self._loading = self._session.jobs.start(
            label, read, lambda opened: self._replace(opened, then), lane=FILES
        )

    def _replace(
        self,
        opened: Opened,
        then: Then = lambda: None,
        work: recovery.Abandoned | None = None,
        origin: life.Pattern | None = None,
    ) -> None:
        stamp = _stamp(opened.path) if opened.path else None

        def begin() -> None:
            # The runner changes the pattern before `applied` hears of it. Until then the pattern
            # belongs to no file, or a save would write the new one over the old one's.
            self.path = self._last_save = None
            self._saved_generation = 0
            self._openings += 1
            runner = self._session.runner
            runner.replace(opened.pattern, origin=origin, unsaved=bool(work), applied=applied)

        def applied() -> None:
            self.path = path = opened.path and opened.path.absolute()
            self._saves_in_place = bool(path and not work and _keeps_everything(path))
            if work:
                self._recovery.adopt(work)
            elif path:
                self._stamp = stamp
                self._session.settings.remember(path)
                if opened.lossy:
                    self._lossy_paths.add(path.resolve())
            self._opened(work.view if work else None)
            for notice in opened.notices:
                self._session.say(notice)
            then()

        self._guard(begin)

    def _guard(self, proceed: Then) -> None:
        """Go on once the open pattern can be let go: no dialog is about it, and it is saved."""

        def check() -> None:
            if self._session.questions.top:
                self._postponed = proceed
            elif self._is_in_no_file(self._session.runner.snapshot):
                self._ask_to_save(proceed)
            else:
                proceed()

        self._session.after_edits(check)

    def _is_in_no_file(self, snapshot: life.Snapshot) -> bool:
        return snapshot.unsaved or snapshot.pattern.generation < self._saved_generation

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
        save = Choice("Save", lambda: self.save(lambda: self._guard(proceed)))
        choices = [Choice("Don’t save", proceed), CANCEL, save]
        self._session.questions.ask(Confirm("Save your edits?", message, choices))

    def save(self, then: Then = lambda: None) -> None:
        self._session.after_edits(partial(self._save_in_place, then))

    def _save_in_place(self, then: Then) -> None:
        path = self.path
        if self._last_save and self._last_save[0] in self._session.jobs.active(FILES):
            self._write(self._last_save[1], then)  # `path` may still be the file it is leaving
        elif not (path and self._saves_in_place):
            self.save_as(then)
        elif caution := self._caution(path) or self._change_in(path):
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

    def _change_in(self, path: Path) -> str:
        return "" if _stamp(path) in (self._stamp, None) else _CHANGED

    def _write(self, path: Path, then: Then) -> None:
        session = self._session
        snapshot, openings = session.runner.snapshot, self._openings

        def done(_: None) -> None:
            self._lossy_paths.discard(path.resolve())
            session.settings.remember(path)
            caveat = "; this format does not keep the generation or the exact place"
            session.say(f"Saved {path.name}" + caveat * (not _keeps_everything(path)))
            if self._openings == openings:
                self.path, self._saves_in_place, self._stamp = path, True, _stamp(path)
                self._saved_generation = snapshot.pattern.generation
                session.runner.mark_saved(snapshot)
                then()

        def failed(problem: str) -> None:
            session.warn(f"Not saved: {problem}")

        write = partial(life.save, snapshot.pattern, path)
        job = session.jobs.start(f"{_SAVING} {path.name}", write, done, failed=failed, lane=FILES)
        self._last_save = job, path

    def quit(self) -> None:
        session = self._session

        def leave() -> None:
            self.has_quit = True

        saves = [job for job in session.jobs.active(FILES) if job.label.startswith(_SAVING)]
        if saves or session.jobs.active(EXPORT):
            choices = [Choice("Quit anyway", lambda: self._guard(leave)), Choice("Wait")]
            session.questions.ask(Confirm("Quit now?", "A file is still being written.", choices))
        else:
            self._guard(leave)

    def offer_recovery(self) -> None:
        self._session.jobs.start("look for lost work", recovery.abandoned, self._offer, lane=FILES)

    def _offer(self, found: list[recovery.Abandoned]) -> None:
        if not found:
            return
        work, *others = found

        def discard() -> None:
            work.discard()
            self._offer(others)

        def restore() -> None:
            def done(patterns: tuple[life.Pattern, life.Pattern | None]) -> None:
                self._replace(Opened(patterns[0], work.path), work=work, origin=patterns[1])

            start = self._session.jobs.start
            start("restore", lambda: (work.load(), work.load_origin()), done, lane=FILES)
            for other in others:
                other.leave()
                self._session.say("There is more lost work: the next window will offer it")

        subject = work.path.name if work.path else "an unsaved pattern"
        message = (
            f"Infinite Life did not close properly. It kept {subject} "
            f"as it was on {work.saved_at:%d %B at %H:%M}."
        )
        choices = [Choice("Discard", discard), Choice("Later"), Choice("Restore", restore)]
        self._session.questions.ask(Confirm("Restore your work?", message, choices))

    def update(self, view: View) -> None:
        if self._postponed and not self._session.questions.top:
            proceed, self._postponed = self._postponed, None
            self._guard(proceed)
        snapshot = self._session.runner.snapshot
        snapshot = snapshot._replace(unsaved=self._is_in_no_file(snapshot))
        for notice in self._recovery.update(snapshot, self.path, view):
            self._session.say(*notice)

    def close(self) -> None:
        """The recovery copy goes only if the user chose to quit."""
        if self.has_quit:
            self._recovery.close()
