"""The pattern files in a folder or a zip, and what they say of themselves. Nothing here is run."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import life_engine as life

SUFFIXES = (".rle", ".mc", ".cells", ".lif", ".life", ".mcl")
MOST_FILES = 100_000
MOST_CHARACTERS_SEARCHED, MOST_CHARACTERS_SHOWN = 10_000, 400
_PUNCTUATION = re.compile(r"[^\w\s]|_")
_LONGEST_NUMBER = 24  # digits


def plain(text: str) -> str:
    """The text without the case, spaces and punctuation that people spell in many ways."""
    return re.sub(r"[\W_]+", "", text.casefold())


def natural_order(name: str) -> str:
    """A sort key that puts p2 before p10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(_LONGEST_NUMBER), name.casefold())


class Synopsis(NamedTuple):
    """The beginning of a file's notes. `problem` says why they could not be read."""

    title: str = ""
    author: str = ""
    rule: str = ""
    comments: str = ""
    problem: str = ""


@dataclass(frozen=True)
class PatternFile:
    """A file, or a `member` of a zip. `route` names the folders between it and the one listed.

    `names` and `words` are what a search looks through, made plain: its names, and all its text.
    """

    path: Path
    member: str
    size: int  # 0 for a member
    modified: int
    name: str = field(compare=False)
    route: tuple[str, ...] = field(compare=False)
    names: str = field(compare=False)
    words: str = field(compare=False)
    synopsis: Synopsis | None = field(compare=False, default=None)

    def read(self) -> life.Loaded:
        if not self.member:
            return life.read(self.path)
        with life.Archive(self.path) as archive:
            return archive.read(self.member)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_collection(path: Path) -> bool:
    """Whether it is a folder, or a zip of several patterns."""
    return os.path.isdir(path) or len(_members(path)) > 1  # noqa: PTH112


def list_files(top: Path, deep: bool = True) -> tuple[list[PatternFile], bool]:
    """The patterns in a folder or zip in natural order, and whether there were more than the most.

    What is hidden or cannot be read is left out.
    """
    found = list(islice(_files_in(top, deep), MOST_FILES + 1))
    folder_order = cache(lambda route: [natural_order(name) for name in route])
    found.sort(key=lambda file: (folder_order(file.route), natural_order(file.name)))
    return found[:MOST_FILES], len(found) > MOST_FILES


def _files_in(top: Path, deep: bool) -> Iterator[PatternFile]:
    if is_zip(top.name) and not os.path.isdir(top):  # noqa: PTH112
        with suppress(OSError):
            yield from _unzipped(top, _members(top), ())
        return
    waiting: list[tuple[Path, tuple[str, ...]]] = [(top, ())]
    visited = set()  # links may lead in a circle
    while waiting:
        folder, route = waiting.pop()
        if (real := os.path.realpath(folder)) in visited:
            continue
        visited.add(real)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                life.report()
                with suppress(OSError):
                    if entry.name.startswith("."):
                        pass
                    elif entry.is_file():
                        yield from _patterns_of(entry, folder, route)
                    elif deep and entry.is_dir():
                        waiting.append((folder / entry.name, (*route, entry.name)))


def _patterns_of(
    entry: os.DirEntry[str], folder: Path, route: tuple[str, ...]
) -> Iterator[PatternFile]:
    path = folder / entry.name
    members = _members(path)
    if len(members) > 1:
        yield from _unzipped(path, members, (*route, entry.name))
    elif members or entry.name.lower().removesuffix(".gz").endswith(SUFFIXES):
        status = entry.stat()
        yield _listed(path, "", status.st_size, status.st_mtime_ns, entry.name, route)


def _members(path: Path) -> tuple[str, ...]:
    if is_zip(path.name) and os.path.isfile(path):  # noqa: PTH113
        with suppress(life.LifeError), life.Archive(path) as archive:
            return archive.names
    return ()


def _unzipped(path: Path, members: Sequence[str], route: tuple[str, ...]) -> Iterator[PatternFile]:
    modified = path.stat().st_mtime_ns
    for member in members:
        *folders, name = member.split("/")
        yield _listed(path, member, 0, modified, name, (*route, *folders))


def _listed(
    path: Path, member: str, size: int, modified: int, file_name: str, route: tuple[str, ...]
) -> PatternFile:
    name = file_name.removesuffix(".gz").rpartition(".")[0] or file_name
    words = f"{plain(file_name)} {plain(''.join(route))}"
    return PatternFile(path, member, size, modified, name, route, plain(name), words)


def with_synopses(files: Sequence[PatternFile], most: int) -> list[PatternFile]:
    """The same files, of which up to `most` more have had their notes read."""
    result = list(files)
    unread = (index for index, file in enumerate(files) if file.synopsis is None)
    with ExitStack() as open_zips:
        archive = cache(lambda path: open_zips.enter_context(life.Archive(path)))

        def describe(file: PatternFile) -> life.Description:
            if file.member:
                return archive(file.path).describe(file.member)
            return life.describe(file.path)

        for index in islice(unread, most):
            life.report()
            result[index] = _summarised(files[index], partial(describe, files[index]))
    return result


def _summarised(file: PatternFile, describe: Callable[[], life.Description]) -> PatternFile:
    try:
        _, title, author, lines, rule = describe()
    except life.PatternError as error:
        return replace(file, synopsis=Synopsis(problem=str(error).removeprefix(f"{file.path}: ")))
    texts = [text[:MOST_CHARACTERS_SEARCHED] for text in (title, author, rule, " ".join(lines))]
    return replace(
        file,
        synopsis=Synopsis(*(" ".join(text.split())[:MOST_CHARACTERS_SHOWN] for text in texts)),
        names=f"{file.names} {plain(texts[0])}",
        words=f"{file.words} {plain(texts[0])} {_PUNCTUATION.sub('', ' '.join(texts).casefold())}",
    )


def search(files: Sequence[PatternFile], query: str) -> list[PatternFile]:
    """The files that mention every word of the query, those with all in their name first."""
    found, words = list(files), [plain(word) for word in query.split()]
    for word in words:
        life.report()
        found = [file for file in found if word in file.words]
    named = found
    for word in words:
        named = [file for file in named if word in file.names]
    if len(named) in (0, len(found)):
        return found
    first = set(map(id, named))
    return named + [file for file in found if id(file) not in first]
