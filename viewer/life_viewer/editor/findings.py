"""Asking what the selection or the whole pattern is, and keeping the answer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import life_engine as life
from life_viewer.editor.part import Part
from life_viewer.editor.session import ANALYSIS

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor


@dataclass(frozen=True, eq=False)
class Findings:
    """What identify said of the selection or the whole pattern, as it was at one generation."""

    subject: str
    generation: int
    revision: int  # the snapshot's, which names the last edit before that generation
    identity: life.Identity


class Card(NamedTuple):
    findings: Findings
    is_stale: bool


class Identifier(Part):
    findings: Findings | None = None

    @property
    def is_stale(self) -> bool:
        """Whether the field no longer comes from what was identified by running alone."""
        revision = self.session.runner.snapshot.revision
        return self.findings is not None and self.findings.revision != revision

    def identify(self) -> None:
        selected, jobs = self.editor.selection.selected, self.session.jobs
        subject = "Whole pattern" if not selected else "Object" if selected.picked else "Selection"
        # No edit can come between two requests that are made together.
        revision = self.session.runner.query(lambda snapshot: snapshot.revision, "identify")

        def start(pattern: life.Pattern) -> None:
            def work() -> Findings:
                identity = life.identify(pattern)
                return Findings(subject, pattern.generation, revision.result(), identity)

            jobs.cancel(ANALYSIS)
            jobs.start("identify", work, self._show, lane=ANALYSIS)

        self.findings = None
        self.editor.selection.read("identify").then(start)

    def _show(self, findings: Findings) -> None:
        self.findings = findings

    def dismiss(self) -> None:
        self.findings = None

    def opened(self) -> None:
        self.session.jobs.cancel(ANALYSIS)
        self.dismiss()


def card(editor: "Editor") -> Card | None:
    """What the panel is to show."""
    identifier = Identifier.of(editor)
    return Card(identifier.findings, identifier.is_stale) if identifier.findings else None
