"""Whole numbers as people type them."""

import re
from fractions import Fraction

LIMIT_LOG2 = 4096
MOST_CHARACTERS = 2000

_DIGITS = r"\d{1,3}(?:[, ]\d{3})+|\d+(?:_\d+)*"
_COUNT = re.compile(
    rf"(?P<digits>{_DIGITS})"
    r"|(?P<base>\d+) ?(?:\^|\*\*) ?(?P<power>\d+)"
    r"|(?P<mantissa>\d+(?:\.\d+)?)e\+?(?P<tens>\d+)",
    re.IGNORECASE,
)


def parse_count(text: str) -> int:
    """Read 1000, 1,000, 1e9, 2.5e6 or 2^40, exactly. Raises ValueError with a line for the user."""
    shown = repr(text if len(text) <= 40 else f"{text[:37]}...")
    too_large = ValueError(f"{shown} is too large: the limit is 2^{LIMIT_LOG2} - 1")
    if len(text) > MOST_CHARACTERS:
        raise too_large
    match = _COUNT.fullmatch(text.strip().removeprefix("+"))
    if not match:
        raise ValueError(f"{shown} is not a whole number from 0 up, such as 1000, 1e9 or 2^40")
    if match["digits"]:
        count = Fraction(re.sub(r"\D", "", match["digits"]))
    else:
        base, power = int(match["base"] or 10), int(match["power"] or match["tens"])
        if (base.bit_length() - 1) * power > LIMIT_LOG2:
            raise too_large
        count = Fraction(match["mantissa"] or 1) * base**power
    if count.denominator != 1:
        raise ValueError(f"{shown} is not a whole number")
    if count.numerator.bit_length() > LIMIT_LOG2:
        raise too_large
    return count.numerator


def parse_signed(text: str) -> int:
    """A count, or one with a minus before it."""
    text = text.strip().replace("−", "-")
    return -parse_count(text[1:]) if text.startswith("-") else parse_count(text)
