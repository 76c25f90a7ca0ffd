"""LifeViewer's `[[ ]]` commands in a pattern's comments: labels, places, and how to start.

They are only ever read as data. Their coordinates count from the box of the pattern as it was
written, which `Pattern.anchor` remembers: labels from its first cell, and views from its middle.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from life_engine.geometry import FIELD_SIDE, HALF_FIELD, Rect
from life_engine.notes import Anchor
from life_engine.pattern import Pattern

MOST_WORDS = 50_000  # later ones are kept, but not read
LONGEST_TEXT = 200  # that is written
LABEL_ZOOMS = (1 / 16, 64)  # all that LifeViewer takes

Pair = tuple[Fraction, Fraction]
_STILL = Fraction(0), Fraction(0)
_AXES = ("X", "Y", "ZOOM")

_START = re.compile(r"(?<!\S)\[\[(?!\S)")
_WORD = re.compile(r'"(?:[^"\\]|\\.)*+"?|\S+')
_NUMBER = re.compile(r"[-+]?[\d.]{1,24}(/\d{1,12})?")
_ESCAPE = re.compile(r'\\([n"\\])|#(#)')
_EMPTIED = re.compile(r"\s*(\[\[\s+\]\])?\s*")


@dataclass(frozen=True)
class Sign:
    """A label on the field, or a named place to go to. Whole numbers are the middles of cells.

    `zoom` is in pixels a cell. It moves by `velocity` each generation after `since`, and shows from
    then up to `until`, if that is given.
    """

    text: str
    x: Fraction
    y: Fraction
    zoom: float | None = None
    is_place: bool = False
    velocity: Pair = _STILL
    since: int = 0
    until: int | None = None

    def at(self, generation: int) -> Pair:
        (dx, dy), age = self.velocity, generation - self.since
        return _wrapped(self.x + dx * age), _wrapped(self.y + dy * age)

    def shows_at(self, generation: int) -> bool:
        return self.until is None or self.since <= generation <= self.until


class Directions(NamedTuple):
    """What the commands ask for, in the field's own coordinates. None is left to the viewer."""

    signs: tuple[Sign, ...] = ()
    centre: Pair | None = None
    zoom: float | None = None
    step: int | None = None
    steps_per_second: float | None = None
    track: Pair | None = None


class _Word(NamedTuple):
    text: str
    line: int
    start: int


@dataclass
class _Stated:
    """A sign or the opening view as it is written: its words, and those of its X, Y and ZOOM."""

    sign: Sign
    words: list[_Word] = field(default_factory=list)
    numbers: dict[str, _Word] = field(default_factory=dict)


def directions(pattern: Pattern) -> Directions:
    return _read(pattern)[0]


def with_signs(pattern: Pattern, signs: Iterable[Sign]) -> Pattern:
    """With a line of comment for each sign, which then stands still at its x and y."""
    anchor = pattern.anchor or Anchor(pattern.bounds or Rect(0, 0, 0, 0), pattern.generation)
    lines = [_line(sign, anchor.frame) for sign in signs]
    if not lines:
        return pattern
    if any(sign.velocity != _STILL or sign.until for sign in directions(pattern).signs):
        lines.insert(0, "[[ LABELTRACK FIXED LABELT ALL ]]")  # or the new ones would do likewise
    return pattern.with_notes(comments=(*pattern.comments, *lines), anchor=anchor)


def without_sign(pattern: Pattern, sign: Sign) -> Pattern:
    """The other commands on its line stay."""
    words = next((each.words for each in _read(pattern)[1] if each.sign == sign), [])
    lines = _rewritten(pattern.comments, dict.fromkeys(words, ""))
    emptied = {word.line for word in words if _EMPTIED.fullmatch(lines[word.line])}
    return pattern.with_notes(comments=[line for n, line in enumerate(lines) if n not in emptied])


def comments_for(pattern: Pattern, frame: Rect) -> tuple[str, ...]:
    """The comments for a file that has the pattern in this box, so that its signs stay in place."""
    anchor, changes = Anchor(frame, pattern.generation), {}
    for stated in _read(pattern)[1] if pattern.anchor != anchor else ():
        sign = stated.sign
        place = sign.at(pattern.generation) if sign.until is None else (sign.x, sign.y)
        for axis, number in zip("XY", _stated_place(place, sign.is_place, frame), strict=True):
            if (word := stated.numbers.get(axis)) and _number(word.text) != number:
                changes[word] = _spelled(number)
    return _rewritten(pattern.comments, changes)


def _words(comments: tuple[str, ...]) -> Iterator[_Word]:
    """Those between [[ and ]], which may be lines apart. A quoted text is one word."""
    is_inside = False
    for number, line in enumerate(comments):
        at = 0
        while found := (_WORD if is_inside else _START).search(line, at):
            at = found.end()
            if is_inside and found[0] != "]]":
                yield _Word(found[0], number, found.start())
            else:
                is_inside = not is_inside


def _read(pattern: Pattern) -> tuple[Directions, list[_Stated]]:
    if pattern.anchor is None:
        return Directions(), []
    frame, start = pattern.anchor
    words = list(islice(_words(pattern.comments), MOST_WORDS))
    numbers = [_number(word.text) for word in words]
    opening = _Stated(Sign("", *_STILL, is_place=True))
    view: _Stated | None = opening  # that X, Y and ZOOM are about; None in an animation
    stated: list[_Stated] = []
    carried: list[_Stated] = []  # labels that go along with TRACK
    pace: dict[str, Fraction] = {}
    track: Pair | None = None
    style = Sign("", *_STILL, since=start)  # of the labels that follow

    for index, word in enumerate(words):
        if numbers[index] is not None:
            continue
        match (command := word.text.upper()), numbers[index + 1 : index + 4]:
            case "LABEL", [Fraction(), Fraction(), Fraction()]:
                is_fixed = [each.text.upper() for each in words[index + 4 : index + 5]] == ["FIXED"]
                own = words[index : index + 5 + is_fixed]
                if own[-1].text.startswith('"') and words[index - 1].text[:4].upper() != "COLO":
                    sign = replace(style, text=_unquoted(own[-1].text))
                    names = dict(zip(_AXES, own[1:], strict=False))
                    stated.append(_Stated(sign, own, names))
                    carried += [] if is_fixed else stated[-1:]
            case "LABELTRACK", [Fraction() as dx, Fraction() as dy, *_]:
                style = replace(style, velocity=(dx, dy))
            case "LABELTRACK", _:
                style = replace(style, velocity=_STILL)
            case "LABELT", [Fraction() as first, Fraction() as last, *_]:
                style = replace(style, since=start + int(first), until=start + int(last))
            case "LABELT", _:
                style = replace(style, since=start, until=None)
            case "POI", _:
                view = _Stated(Sign("", *_STILL, is_place=True), [word])
                stated.append(view)
            case "T", [Fraction() as generation, *_] if generation:
                view = None
            case "X" | "Y" | "Z" | "ZOOM", [Fraction(), *_] if view:
                view.numbers.setdefault("ZOOM" if command == "Z" else command, words[index + 1])
                view.words += words[index : index + 2]
            case "STEP" | "GPS", [Fraction() as amount, *_] if view is opening and amount >= 1:
                pace.setdefault(command, amount)
            case ("TRACK", [Fraction() as dx, Fraction() as dy, *_]) | (
                "TRACKLOOP",
                [Fraction(), Fraction() as dx, Fraction() as dy],
            ):
                track = dx, dy
            case _ if view and word.text.startswith('"') and _names_a_view(words, index, stated):
                view.sign = replace(view.sign, text=_unquoted(word.text))
                view.words.append(word)

    for each in carried if track else ():
        (dx, dy), (more_x, more_y) = each.sign.velocity, track or _STILL
        each.sign = replace(each.sign, velocity=(dx + more_x, dy + more_y))
    for each in (opening, *stated):
        x, y, zoom = (_number(each.numbers[n].text) if n in each.numbers else 0 for n in _AXES)
        left, top = _origin(frame, each.sign.is_place)
        each.sign = replace(
            each.sign,
            x=_wrapped(left + (x or 0)),
            y=_wrapped(top + (y or 0)),
            zoom=float(zoom if zoom > 0 else -1 / zoom) if zoom else None,
        )
    found = Directions(
        tuple(each.sign for each in stated),
        (opening.sign.x, opening.sign.y) if {"X", "Y"} & opening.numbers.keys() else None,
        opening.sign.zoom,
        int(pace["STEP"]) if "STEP" in pace else None,
        float(pace["GPS"]) if "GPS" in pace else None,
        track,
    )
    return found, stated


def _names_a_view(words: list[_Word], index: int, stated: list[_Stated]) -> bool:
    """Whether a quoted text stands alone, and is not that of a label or a title."""
    is_labels = bool(stated) and stated[-1].words[-1] is words[index]
    return not is_labels and words[index - 1].text.upper() != "TITLE"


def _number(text: str) -> Fraction | None:
    if _NUMBER.fullmatch(text):
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(text)
    return None


def _spelled(number: Fraction | float) -> str:
    return f"{float(number):.3f}".rstrip("0").rstrip(".")


def _unquoted(word: str) -> str:
    text = word[1:].removesuffix('"')
    return _ESCAPE.sub(lambda found: "\n" if found[1] == "n" else found[1] or found[2], text)


def _wrapped(coordinate: Fraction) -> Fraction:
    return (coordinate + HALF_FIELD) % FIELD_SIDE - HALF_FIELD


def _origin(frame: Rect, is_view: bool) -> Pair:
    if is_view:
        return frame.x + Fraction(frame.width - 1, 2), frame.y + Fraction(frame.height - 1, 2)
    return Fraction(frame.x), Fraction(frame.y)


def _stated_place(place: Pair, is_view: bool, frame: Rect) -> Pair:
    left, top = _origin(frame, is_view)
    return _wrapped(place[0] - left), _wrapped(place[1] - top)


def _line(sign: Sign, frame: Rect) -> str:
    text = (
        re.sub(r'["\\]', r"\\\g<0>", sign.text[:LONGEST_TEXT])
        .replace("\n", r"\n")
        .replace("#", "##")
    )
    x, y = map(_spelled, _stated_place((sign.x, sign.y), sign.is_place, frame))
    scale = sign.zoom or 1
    if not sign.is_place:
        scale = min(max(scale, LABEL_ZOOMS[0]), LABEL_ZOOMS[1])
    zoom = _spelled(scale if scale >= 1 else -1 / scale)
    if sign.is_place:
        return f'[[ POI X {x} Y {y} ZOOM {zoom} "{text}" ]]'
    return f'[[ LABEL {x} {y} {zoom} FIXED "{text}" ]]'


def _rewritten(comments: tuple[str, ...], changes: dict[_Word, str]) -> tuple[str, ...]:
    """A word that becomes nothing takes the blank after it along."""
    lines = list(comments)
    for word in sorted(changes, key=lambda word: -word.start):
        line, end = lines[word.line], word.start + len(word.text) + (not changes[word])
        lines[word.line] = line[: word.start] + changes[word] + line[end:]
    return tuple(lines)
