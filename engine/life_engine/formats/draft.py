"""What readers fill in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from life_engine.errors import PatternError
from life_engine.formats.allowance import Allowance
from life_engine.formats.notes import FileNotes
from life_engine.geometry import Rect
from life_engine.kernels.jit import Ids, Rows
from life_engine.rules import LIFE, Rule, parse_rule


class Builder(Protocol):
    """Where cells go as they are read: a tree for each plane, which is one bit of the state.

    Leaves and nodes are laid out as in a `FlatTree`, with ids for children, and 0 for empty space.
    """

    def leaves(self, rows: Rows) -> Ids: ...

    def nodes(self, children: Rows) -> Ids: ...

    def adopt(self, roots: list[tuple[int, int]]) -> None:
        """Add the cells under each (plane, root). This ends the life of every id."""


@dataclass
class Draft:
    """What has been read of a file. Without a `builder`, readers stop where the cells begin.

    The rule is only spelled out until the end, since a rule file that defines it may come last.
    `packed_rules` gives the rule files in the pattern's zip that bear on a rule's name, and
    `given_rules` are those that the caller has at hand.
    """

    allowance: Allowance
    builder: Builder | None
    folders: Sequence[Path] = ()
    given_rules: Sequence[str] = ()
    packed_rules: Callable[[str], list[str]] = lambda name: []
    format: str = ""
    spelling: str = ""
    rule_line: int = 0
    rule_files: list[str] = field(default_factory=list)
    names_rule: bool = False
    has_prose: bool = False
    highest_state: int = 1
    frame: Rect | None = None
    generation: int = 0
    notices: list[str] = field(default_factory=list)
    lossy: bool = False

    def __post_init__(self) -> None:
        self.notes = FileNotes(self.allowance)

    def tell(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def lose(self, notice: str) -> None:
        """Tell the user that something in the file is not in the pattern."""
        self.tell(notice)
        self.lossy = True

    def name_rule(self, spelling: str, line: int) -> None:
        self.spelling, self.rule_line, self.names_rule = spelling.strip(), line, True

    def find_rule(self) -> Rule:
        """The rule, by what has been read so far."""
        if not (self.spelling or self.names_rule):
            return LIFE
        packed = self.packed_rules(self.spelling.partition(":")[0].strip())
        sources = [*self.rule_files, *packed, *self.given_rules]
        try:
            return parse_rule(self.spelling, sources=sources, folders=self.folders)
        except PatternError as error:
            raise type(error)(f"line {self.rule_line}: {error}") from None
