"""What the editor can ask of the user. The window shows the newest open question as a dialog.

A question holds all that has been typed into it, so its dialog can be rebuilt at any time.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


class Question:
    """The base of all questions."""


@dataclass(frozen=True)
class Choice:
    label: str
    act: Callable[[], object] = lambda: None
    detail: str = ""
    ticked: bool = False
    enabled: bool = True
    starts_group: bool = False


CANCEL = Choice("Cancel")


@dataclass(eq=False)
class Confirm(Question):
    """Enter takes the last choice. Esc takes none."""

    title: str
    message: str
    choices: Sequence[Choice]


@dataclass(eq=False)
class Menu(Question):
    """The choices that the action with this name offers."""

    action: str
    choices: Sequence[Choice]


@dataclass(eq=False)
class Prompt(Question):
    """One line of text. `accept` raises a LifeError if it is unusable, and the question stays."""

    title: str
    hint: str
    text: str
    verb: str
    accept: Callable[[str], object]
    problem: str = ""


@dataclass
class FormRow:
    """A line of text, or one of `choices`."""

    label: str
    text: str
    choices: Sequence[str] = ()
    hint: str = ""


@dataclass(eq=False)
class Form(Question):
    """`accept` gets each row's text. It raises a LifeError if one is unusable."""

    title: str
    hint: str
    rows: Sequence[FormRow]
    verb: str
    accept: Callable[..., object]
    problem: str = ""


@dataclass
class Questions:
    """The open questions, oldest first."""

    stack: list[Question] = field(default_factory=list)

    @property
    def top(self) -> Question | None:
        return self.stack[-1] if self.stack else None

    def ask(self, question: Question) -> None:
        self.stack.append(question)

    def close(self, question: Question) -> None:
        if question in self.stack:
            self.stack.remove(question)

    def choose(self, question: Question, choice: Choice) -> None:
        if choice.enabled and question in self.stack:
            self.close(question)
            choice.act()
