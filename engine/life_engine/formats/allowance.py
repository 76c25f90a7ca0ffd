"""The memory that reading or writing one file may take."""

from life_engine.errors import PatternError


class TooLarge(PatternError):
    """A file or a pattern is past a limit of size."""


class Allowance:
    """Counts the bytes that are held: the unpacked text, and the nodes made from it."""

    def __init__(self, total_bytes: int) -> None:
        self._total = total_bytes
        self._spent = 0

    def check(self, byte_count: int) -> None:
        """Refuse the file unless this much more fits."""
        if self._spent + byte_count > self._total:
            raise TooLarge(
                f"too large: reading it takes more than the {self._total >> 20:,} MB "
                "that the memory budget allows a file"
            )

    def spend(self, byte_count: int) -> None:
        self.check(byte_count)
        self._spent += byte_count
