"""What happens to an error that nothing expected."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import life_engine as life
from life_viewer.editor.notices import Notices


class Guard:
    """Lets errors through, so that tests see them, until `is_forgiving` is set for a real user."""

    def __init__(self, notices: Notices) -> None:
        self.is_forgiving = False
        self._notices = notices
        self._logged: set[str] = set()

    @contextmanager
    def __call__(self, clean_up: Callable[[], object] = lambda: None) -> Iterator[None]:
        """An error ends only the block, and becomes a notice."""
        try:
            yield
        except Exception as error:
            if not self.is_forgiving:
                raise
            self._report(error)
            with self():
                clean_up()

    def _report(self, error: Exception) -> None:
        text = f"Something went wrong, but your work is kept: {life.describe_error(error)}"
        # The same error may come in every frame.
        if life.Notice(text, is_error=True) not in self._notices.shown:
            self._notices.say(text, is_error=True)
        if text not in self._logged:
            self._logged.add(text)
            logging.getLogger(__name__).error("Unexpected error", exc_info=error)
