"""Asking what the selection or the whole pattern is, and keeping the answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import life_engine as life
from life_viewer.editor.analysis import identity_words
from life_viewer.editor.analysis.period_map import PeriodMap, period_map
from life_viewer.editor.overlay import Overlay
from life_viewer.field.marks import Mark

if TYPE_CHECKING:
    from life_viewer.editor.editor import Editor


@dataclass(frozen=True, eq=False)
class Findings:
    """What identify said of the selection or the whole pattern, as it was at one generation."""

    subject: str
    generation: int
    revision: int  # the snapshot's, which names the last edit before that generation
    identity: life.Identity
    title: str
    rows: list[identity_words.IdentityRow]
    text: str
    map: PeriodMap

    @classmethod
    def of(cls, subject: str, pattern: life.Pattern, revision: int) -> "Findings":
        """All the work, so that none is left for the window's thread."""
        found = life.identify(pattern)
        words = identity_words.title(found), identity_words.rows(found), found.describe()
        return cls(subject, pattern.generation, revision, found, *words, period_map(found))


class Card(NamedTuple):
    findings: Findings
    is_stale: bool


class Identifier(Overlay):
    findings: Findings | None = None

    @property
    def is_stale(self) -> bool:
        """Whether the field no longer comes from what was identified by running alone."""
        revision = self.session.runner.snapshot.revision
        return self.findings is not None and self.findings.revision != revision

    def identify(self) -> None:
        selected = self.editor.selection.selected
        subject = "Whole pattern" if not selected else "Object" if selected.picked else "Selection"
        # No edit can come between two requests that are made together.
        revision = self.session.runner.query(lambda snapshot: snapshot.revision, "identify")

        def start(pattern: life.Pattern) -> None:
            def work() -> Findings:
                return Findings.of(subject, pattern, revision.result())

            self.session.analyse("identify", work, self._show)

        self.findings = None
        self.editor.selection.read("identify").then(start)

    def _show(self, findings: Findings) -> None:
        self.findings = findings

    def marks(self) -> Iterable[Mark]:
        findings = self.findings
        if not (findings and self.editor.settings.period_map) or self.is_stale:
            return ()
        pattern = self.session.pattern
        return findings.map.over(pattern) if pattern.generation >= findings.generation else ()

    def dismiss(self) -> None:
        self.findings = None


def card(editor: "Editor") -> Card | None:
    """What the panel is to show."""
    identifier = Identifier.of(editor)
    return Card(identifier.findings, identifier.is_stale) if identifier.findings else None
