"""What becomes of the name, author and comments of pasted cells."""

import re

import life_engine as life

_VIEWER_COMMANDS = re.compile(r"(?<!\S)\[\[(?:\s.*?\]\]|\s.*|$)", re.DOTALL)


def adopted(field: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """A field that was empty takes them all."""
    comments = field.comments + cells.comments * (cells.comments != field.comments)
    name, author = field.name or cells.name, field.author or cells.author
    anchor = field.anchor or cells.with_generation(field.generation).anchor
    return field.with_notes(name, author, comments, anchor)


def appended(field: life.Pattern, cells: life.Pattern) -> life.Pattern:
    """Among other cells, a post adds its credit, prose and signs, but not its view or speed."""
    comments = () if cells.comments == field.comments else cells.comments
    prose = _VIEWER_COMMANDS.sub("", "\n".join(comments)).split("\n")
    lines = [line.rstrip() for line in prose if line.strip()]
    if (cells.name, cells.author) not in (("", ""), (field.name, field.author)):
        credit = (cells.name or "a pattern") + f", by {cells.author}" * bool(cells.author)
        lines.insert(0, _VIEWER_COMMANDS.sub("", f"Pasted: {credit}"))
    if not set(lines) <= set(field.comments):
        field = field.with_notes(comments=(*field.comments, *lines))
    signs = [sign for sign in life.directions(cells).signs if sign.until is None]
    return life.with_signs(field, signs)
