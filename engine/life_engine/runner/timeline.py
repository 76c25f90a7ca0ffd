"""What the field holds at every generation, given the edits made along the way."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from life_engine.pattern import Pattern
from life_engine.progress import portion, report
from life_engine.runner.checkpoints import Checkpoints, generation_of
from life_engine.runner.populations import Populations

# A jump into the unknown stops about this often, for the graph and for scrubbing.
STOPS_IN_A_JUMP = 16
SHORTEST_STOP_GENERATIONS = 64

_revisions = count()


@dataclass(frozen=True, eq=False)
class Edit:
    """A pattern that the user made or opened, which stepping alone would not give."""

    pattern: Pattern
    revision: int = field(default_factory=lambda: next(_revisions))

    @property
    def generation(self) -> int:
        return self.pattern.generation


# Edits in order, at most one a generation. Each holds until the next; the first is the start.
Edits = tuple[Edit, ...]


def edit_in_force(edits: Edits, generation: int) -> Edit:
    return edits_from(edits, generation)[0]


def edits_from(edits: Edits, generation: int) -> Edits:
    """Without the edits that only earlier generations need."""
    first = bisect_right(edits, generation, key=lambda edit: edit.generation) - 1
    return edits[max(first, 0) :]


def replay(start: Pattern, target: int, *, exploring: bool = False) -> Iterator[Pattern]:
    """The patterns at some stops on the way to generation `target`, which is the last.

    No hop is longer than what is left after it. So if the stops are kept, going back d generations
    from the target replays about d at most, however long the jump was. Hops are falling powers of
    two, which meet the nodes that HashLife would memoise in a single jump.
    """
    pattern, span = start, target - start.generation
    longest = max(span // STOPS_IN_A_JUMP, SHORTEST_STOP_GENERATIONS) if exploring else span
    while left := target - pattern.generation:
        hop = 1 << (max(min(left // 2, longest), 1).bit_length() - 1)
        with portion((span - left) / span, (span - left + hop) / span):
            pattern = pattern.advance(hop)
        yield pattern
        report()


class Timeline:
    """The edits, with the checkpoints and populations known to follow from them."""

    def __init__(self, patterns: Sequence[Pattern], end: int) -> None:
        self.edits: Edits = tuple(map(Edit, patterns))
        self.end = max(end, patterns[-1].generation)
        self.checkpoints = Checkpoints()
        self.populations = Populations()
        for pattern in patterns:
            self.populations.add(pattern.generation, pattern.population)

    @property
    def start(self) -> int:
        return self.edits[0].generation

    def nearest(self, generation: int, edits: Edits) -> Pattern:
        """The latest known pattern from which stepping alone gives `generation` of `edits`."""
        edit = edit_in_force(edits, generation)
        checkpoint = self.checkpoints.at_or_before(generation)
        if checkpoint is None or edit_in_force(self.edits, checkpoint.generation) is not edit:
            return edit.pattern
        return max(edit.pattern, checkpoint, key=generation_of)

    def visit(self, pattern: Pattern) -> None:
        """Remember a pattern that follows from the edits."""
        if pattern.generation >= self.start:
            self.checkpoints.add(pattern)
            self.populations.add(pattern.generation, pattern.population)

    def switch_to(self, edits: Edits, end: int) -> None:
        """Change to other edits, forgetting what does not follow from them."""
        fork = min((edit.generation for edit in set(edits) ^ set(self.edits)), default=end + 1)
        self.checkpoints.drop_from(min(fork, end + 1))
        self.populations.drop_from(min(fork, end + 1))
        self.edits, self.end = edits, end
        self.populations.add(self.start, edits[0].pattern.population)

    def forget_before(self, generation: int) -> None:
        """Start at the edit in force at this generation. There must be no checkpoints."""
        self.edits = edits_from(self.edits, generation)
        self.populations.drop_before(self.start)
