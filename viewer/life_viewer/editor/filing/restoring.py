"""Offering back the work of a window that did not close properly."""

from functools import partial
from typing import TYPE_CHECKING

from life_viewer import recovery
from life_viewer.editor import wording
from life_viewer.editor.asking.questions import Choice, Confirm
from life_viewer.editor.session import FILES
from life_viewer.sources import Opened

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor
    from life_viewer.editor.workspace import Workspace

MOST_NAMED = 5


def look_for_lost_work(workspace: "Workspace") -> None:
    def keep(found: list[recovery.Abandoned]) -> None:
        workspace.lost_work = found
        offer_lost_work(workspace)

    workspace.editor.session.jobs.start("look for lost work", recovery.abandoned, keep, lane=FILES)


def _subject(work: recovery.Abandoned) -> str:
    name = wording.printable(work.name[:60]) or "an unsaved pattern"
    return f"{name}, as it was on {work.saved_at:%d %B at %H:%M}"


def offer_lost_work(workspace: "Workspace") -> None:
    found = workspace.lost_work

    def discard() -> None:
        while found:
            found.pop().discard()

    def restore() -> None:
        while found:
            _restore(workspace, found.pop())  # the latest last, so that it ends in front

    if not found:
        return
    lines = [_subject(work) for work in found[:MOST_NAMED]]
    lines += [f"and {len(found) - MOST_NAMED} more"] * (len(found) > MOST_NAMED)
    kept = f" {lines[0]}." if len(found) == 1 else "".join([":", *(f"\n{x}" for x in lines)])
    choices = [Choice("Discard", discard), Choice("Later"), Choice("Restore", restore)]
    message = f"Infinite Life did not close properly. It kept{kept}"
    workspace.questions.ask(Confirm("Restore your work?", message, choices))


def _restore(workspace: "Workspace", work: recovery.Abandoned) -> None:
    asking = workspace.editor

    def put(found: recovery.Recovered) -> None:
        def adopt(tab: "Editor") -> None:
            if found.problem:  # it may be no more than a smaller budget, so the copy stays
                tab.session.warn(f"Only a part was restored, and the copy is kept: {found.problem}")
            else:
                tab.files.recovery.adopt(work)

        workspace.vacant_tab().files.put(
            Opened(found.pattern, work.path),
            adopt,
            edits=found.edits,
            unsaved=True,
            view=work.view,
            title="" if found.pattern.name else work.name,
            takes_tab=True,
        )

    asking.session.jobs.start(
        "restore", work.load, lambda found: asking.files.when_free(partial(put, found)), lane=FILES
    )
