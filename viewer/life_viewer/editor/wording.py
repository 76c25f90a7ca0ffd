"""Numbers and users' text, as the window shows them."""

import math
import unicodedata
from decimal import Decimal

_FULL_DIGITS = 15


def printable(text: str) -> str:
    """The text with a stand-in for each control character or byte that was not valid UTF-8."""
    if text.isprintable():
        return text
    return "".join(
        " " if c.isspace() else "\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c
        for c in text
    )


def shortened(text: str, most: int = 400) -> str:
    """Without its middle: a message's cause comes last, after what may be a very long path."""
    return text if len(text) <= most else f"{text[: most // 4]}…{text[-most // 2 :]}"


def count(number: int, digits: int = _FULL_DIGITS) -> str:
    """In full, as 1,204, up to this many digits; beyond them as 1.204e30."""
    if abs(number) < 10**digits:
        return f"{number:,}"
    exponent = int(math.log10(abs(number)))
    leading = str(abs(number) // 10 ** max(exponent - 5, 0))
    exponent = max(exponent - 5, 0) + len(leading) - 1
    decimals = leading[1:4].rstrip("0")
    return f"{'-' * (number < 0)}{leading[0]}{'.' * bool(decimals)}{decimals}e{exponent}"


def counted(number: int, noun: str) -> str:
    return f"{count(number)} {noun}{'s' * (number != 1)}"


def dimensions(width: int, height: int) -> str:
    return f"{count(width)} × {count(height)}"


def file_size(size: int) -> str:
    for unit, bytes_in_unit in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= bytes_in_unit:
            return f"{size / bytes_in_unit:.1f} {unit}"
    return f"{size} B"


def rate(per_second: float) -> str:
    """To two figures, which is as steady as a measured rate gets."""
    rounded = float(f"{per_second:.2g}")
    return f"{rounded:g}" if rounded < 10 else count(int(Decimal(f"{rounded:.2g}")), 6)


def sentence(text: str) -> str:
    """With a capital, unless it starts with a name, such as a file's."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.isalpha() else text
