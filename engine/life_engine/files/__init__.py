"""Patterns to and from files and text. The formats themselves are in `life_engine.formats`."""

from life_engine.files.loading import Archive, Description, Loaded, describe, load, parse, read
from life_engine.files.saving import SAVE_FORMATS, format_for, save, to_text

__all__ = [
    "SAVE_FORMATS",
    "Archive",
    "Description",
    "Loaded",
    "describe",
    "format_for",
    "load",
    "parse",
    "read",
    "save",
    "to_text",
]
