"""What becomes of the name, author and comments of pasted cells."""

import re

import life_engine as life

_VIEWER_COMMANDS = re.compile(r"(?<!\S)\[\[(?:\s.*?\]\]|\s.*|$)", re.DOTALL)


def _prose(cells: life.Pattern) -> list[str]:
    lines = _VIEWER_COMMANDS.sub("", "\n".join(cells.comments)).split("\n")
    return [line.rstrip() for line in lines if line.strip()]


def carried_over(source: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """The cells with the source's credit and prose. They lie otherwise, so its signs are left."""
    return cells.with_notes(source.name, source.author, _prose(source))


def adopted(field: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """A field that was empty takes them all."""
    comments = field.comments + cells.comments * (cells.comments != field.comments)
    name, author = field.name or cells.name, field.author or cells.author
    anchor = field.anchor or cells.with_generation(field.generation).anchor
    return field.with_notes(name, author, comments, anchor)


def appended(field: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """Among other cells, a post adds its credit, prose and signs, but not its view or speed."""
    lines = [] if cells.comments == field.comments else _prose(cells)
    if (cells.name, cells.author) not in (("", ""), (field.name, field.author)):
        credit = (cells.name or "a pattern") + f", by {cells.author}" * bool(cells.author)
        lines.insert(0, _VIEWER_COMMANDS.sub("", f"Pasted: {credit}"))
    if not set(lines) <= set(field.comments):
        field = field.with_notes(comments=(*field.comments, *lines))
    signs = [sign for sign in life.directions(cells).signs if sign.until is None]
    return life.with_signs(field, signs)
