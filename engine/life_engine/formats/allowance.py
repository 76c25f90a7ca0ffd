"""The memory that reading or writing one file may take."""

from life_engine.errors import PatternError

LINE_BYTES = 64  # what a line of text takes beyond its characters

_LEAST_TEXT_BYTES = 4 << 20


class TooLarge(PatternError):
    """A file or a pattern is past a limit of size."""


class Allowance:
    """Counts the working memory, and sets every limit that follows from the budget.

    Readers and writers take their limits from here, so that what is saved can be loaded again.
    """

    def __init__(self, total_bytes: int) -> None:
        self.total_bytes = total_bytes
        self._spent = 0
        # The text that is in memory at once, and the notes that are kept from it.
        self.window_bytes = max(total_bytes // 8, _LEAST_TEXT_BYTES)
        self.note_bytes = self.window_bytes // 2
        # An 8x8 square takes 8 bytes in the heap, and up to 73 in a file.
        self.macrocell_bytes = 16 * total_bytes

    def macrocell_nodes(self, states: int) -> int:
        """A leaf of 128 bytes is up to 21 nodes in a file; with states, five leaves are 341."""
        return self.total_bytes // 6 if states == 2 else self.total_bytes // 2

    def check_carried(self, rule_file: str) -> None:
        """Refuse to write a rule file that could not be read back."""
        size = len(rule_file.encode()) + LINE_BYTES * rule_file.count("\n") // 2
        if size > self.window_bytes * 3 // 4:
            raise PatternError("the rule's file is too large to save under this memory budget")

    def check(self, byte_count: int) -> None:
        """Refuse the file unless this much more fits."""
        if self._spent + byte_count > self.total_bytes:
            raise too_large("reading it takes", self.total_bytes)

    def spend(self, byte_count: int) -> None:
        self.check(byte_count)
        self._spent += byte_count


def too_large(what_takes: str, limit_bytes: int) -> TooLarge:
    return TooLarge(
        f"too large: {what_takes} more than the {limit_bytes >> 20:,} MB "
        "that the memory budget allows"
    )
