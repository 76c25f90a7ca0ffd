"""The base of the extensions of a tab that draw on the field."""

from collections.abc import Iterable

import life_engine as life
from life_viewer.editor.extension import Extension
from life_viewer.field.marks import Mark


class Overlay(Extension):
    """Both methods are called for each frame drawn, so they must not wait for the engine."""

    def marks(self) -> Iterable[Mark]:
        """Cells and values lie under the other marks. Otherwise, later is higher."""
        return ()

    def stand_in(self) -> life.Pattern | None:
        """A pattern to draw in place of the tab's own."""
        return None
