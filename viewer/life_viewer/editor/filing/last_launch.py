"""The files that were open when the window last closed, and where the user was in each."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from life_viewer.field import View
from life_viewer.settings import Settings
from life_viewer.storage import is_path

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor
    from life_viewer.editor.workspace import Workspace


class LastTab(NamedTuple):
    path: Path
    view: View | None
    generation: int
    in_front: bool


def tabs_in(settings: Settings) -> list[LastTab]:
    return [
        LastTab(
            Path(record["path"]),
            View.from_record(record.get("view")),
            record["generation"] if type(record.get("generation")) is int else 0,
            record.get("in_front") is True,
        )
        for record in settings.last_tabs
        if isinstance(record, dict) and is_path(record.get("path"))
    ]


def remember(workspace: "Workspace") -> None:
    """A launch that ends with no file open leaves the list as it was."""
    records = tuple(
        {
            "path": str(tab.files.path),
            "view": tab.camera.view.as_record(),
            "generation": tab.session.pattern.generation,
            "in_front": tab is workspace.editor,
        }
        for tab in workspace.tabs
        if tab.files.path
    )
    if records:
        workspace.settings.change(last_tabs=records)


def reopen(workspace: "Workspace") -> None:
    fronts: list[Editor] = []

    def return_to(last: LastTab, tab: "Editor") -> None:
        if last.view:
            tab.camera.show(last.view)
        if last.generation > tab.session.pattern.generation:
            tab.session.runner.go_to(last.generation)
        fronts.extend([tab] * last.in_front)
        for front in fronts:
            workspace.show(front)

    for last in workspace.last_tabs:
        workspace.editor.files.open_path(last.path, partial(return_to, last))
