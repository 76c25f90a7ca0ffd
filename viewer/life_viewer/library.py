"""The catalogue of bundled patterns. Listing and searching it never calls the engine."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import life_engine as life

# Each kind is a folder of RLE files, named as here with hyphens for spaces.
KINDS = ("still lifes", "oscillators", "spaceships", "guns", "puffers", "methuselahs", "growth")

_ALIASES = "Also called: "


@dataclass(frozen=True)
class Entry:
    """A bundled pattern. `author` is empty where the discoverer is not on record."""

    name: str
    aliases: tuple[str, ...]
    kind: str
    author: str
    description: str
    width: int
    height: int
    text: str

    def pattern(self) -> "life.Pattern":
        return life.parse(self.text)

    def answers_to(self, name: str) -> bool:
        return _plain(name) in map(_plain, (self.name, *self.aliases))


@lru_cache(maxsize=1024)  # every search asks for all of the catalogue's texts
def _plain(text: str) -> str:
    """The text without the case, spaces and punctuation that people spell in many ways."""
    return re.sub(r"[\W_]", "", text.casefold())


def _read(kind: str, text: str) -> Entry:
    def tagged(tag: str) -> str:
        return " ".join(re.findall(rf"^#{tag} (.*)", text, re.MULTILINE))

    description, _, aliases = tagged("C").partition(f" {_ALIASES}")
    [(width, height)] = re.findall(r"^x = (\d+), y = (\d+)", text, re.MULTILINE)
    return Entry(
        name=tagged("N"),
        aliases=tuple(aliases.split(", ")) if aliases else (),
        kind=kind,
        author=tagged("O"),
        description=description,
        width=int(width),
        height=int(height),
        text=text,
    )


@cache
def entries() -> tuple[Entry, ...]:
    """Every entry, by kind, and the smallest first within a kind."""
    folder = files("life_assets") / "patterns"
    found = [
        _read(kind, file.read_text(encoding="utf-8"))
        for kind in KINDS
        for file in (folder / kind.replace(" ", "-")).iterdir()
        if file.name.endswith(".rle")
    ]
    return tuple(sorted(found, key=lambda e: (KINDS.index(e.kind), e.width * e.height, e.name)))


def search(query: str = "", kind: str | None = None) -> list[Entry]:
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


def find(name: str) -> Entry | None:
    """The entry with this name or alias, whatever its case, spacing and punctuation."""
    return next((entry for entry in entries() if entry.answers_to(name)), None)


def opening() -> Entry:
    """What the window shows when it is given nothing to open."""
    entry = find("Gosper glider gun")
    assert entry is not None
    return entry
