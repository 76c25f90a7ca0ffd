"""The catalogue of bundled patterns, and the known parts. Searching never calls the engine."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import life_engine as life
from life_viewer.folders import PatternFile, list_files, plain
from life_viewer.storage import stamps_folder

# Each kind is a folder of RLE files, named as here with hyphens for spaces.
KINDS = (
    *("still lifes", "oscillators", "spaceships", "guns", "puffers", "methuselahs", "growth"),
    *("circuitry", "syntheses", "other rules"),
)
LARGEST_PART_BYTES = 1 << 16

_KINDS_OF_PARTS = ("still lifes", "oscillators", "spaceships", "guns", "circuitry")
_ALIASES = "Also called: "
_INPUT = re.compile(r" Input: (\d+) by (\d+) at \((\d+), (\d+)\)")
_VARIANT = re.compile(r" \(.*\)$")


@dataclass(frozen=True)
class BundledPattern:
    """A bundled pattern. `author` is empty where the discoverer is not on record.

    `signal` is the box, counted from the pattern's corner, of the input that shows it at work.
    """

    name: str
    aliases: tuple[str, ...]
    kind: str
    author: str
    description: str
    width: int
    height: int
    text: str
    signal: life.Rect | None = None

    def pattern(self) -> "life.Pattern":
        return life.parse(self.text)

    def idle(self) -> "life.Pattern":
        """Without its input, as it stands in a machine."""
        pattern = self.pattern()
        if not (self.signal and pattern.bounds):
            return pattern
        x, y, width, height = self.signal
        return pattern.clear(life.Rect(pattern.bounds.x + x, pattern.bounds.y + y, width, height))

    def answers_to(self, name: str) -> bool:
        return _plain(name) in map(_plain, (self.name, *self.aliases))


_plain = lru_cache(maxsize=2048)(plain)  # every search asks for all of the catalogue's texts


def _read(kind: str, text: str) -> BundledPattern:
    def tagged(tag: str) -> str:
        return " ".join(re.findall(rf"^#{tag} (.*)", text, re.MULTILINE))

    description, _, aliases = tagged("C").partition(f" {_ALIASES}")
    signal = None
    if found := _INPUT.search(description):
        across, down, x, y = map(int, found.groups())
        description, signal = description[: found.start()], life.Rect(x, y, across, down)
    [(width, height)] = re.findall(r"^x = (\d+), y = (\d+)", text, re.MULTILINE)
    return BundledPattern(
        name=tagged("N"),
        aliases=tuple(aliases.split(", ")) if aliases else (),
        kind=kind,
        author=tagged("O"),
        description=description,
        width=int(width),
        height=int(height),
        text=text,
        signal=signal,
    )


@cache
def entries() -> tuple[BundledPattern, ...]:
    """Every entry, by kind, and the smallest first within a kind."""
    folder = files("life_assets") / "patterns"
    found = [
        _read(kind, file.read_text(encoding="utf-8"))
        for kind in KINDS
        for file in (folder / kind.replace(" ", "-")).iterdir()
        if file.name.endswith(".rle")
    ]
    return tuple(sorted(found, key=lambda e: (KINDS.index(e.kind), e.width * e.height, e.name)))


def search(query: str = "", kind: str | None = None) -> list[BundledPattern]:
    """The entries that mention every word of the query, those with it in their name first."""
    words = [_plain(word) for word in query.split()]

    def mentions(*texts: str) -> bool:
        plain = " ".join(map(_plain, texts))
        return all(word in plain for word in words)

    found = [
        entry
        for entry in entries()
        if kind in (None, entry.kind)
        and mentions(entry.name, *entry.aliases, entry.kind, entry.author, entry.description)
    ]
    return sorted(found, key=lambda e: (not e.answers_to(query), not mentions(e.name, *e.aliases)))


def find(name: str) -> BundledPattern | None:
    """The entry with this name or alias, whatever its case, spacing and punctuation."""
    return next((entry for entry in entries() if entry.answers_to(name)), None)


def opening() -> BundledPattern:
    """What the window shows when it is given nothing to open."""
    entry = find("Gosper glider gun")
    assert entry is not None
    return entry


def parts() -> tuple[life.Pattern, ...]:
    """What is worth counting in a machine: bundled parts, idle, and the user's stamps.

    Each has its name, which variants share. The tuple is the same until the stamps change.
    """
    stamps, _ = list_files(stamps_folder())
    return _parts(tuple(stamp for stamp in stamps if stamp.size <= LARGEST_PART_BYTES))


@lru_cache(maxsize=1)
def _parts(stamps: tuple[PatternFile, ...]) -> tuple[life.Pattern, ...]:
    own = []
    for stamp in stamps:
        with suppress(life.PatternError):
            pattern = stamp.read().pattern
            own.append(pattern.with_notes(pattern.name or stamp.name))
    return (*_bundled_parts(), *own)


@cache
def _bundled_parts() -> tuple[life.Pattern, ...]:
    known = (entry for entry in entries() if entry.kind in _KINDS_OF_PARTS)
    return tuple(entry.idle().with_notes(_VARIANT.sub("", entry.name)) for entry in known)
