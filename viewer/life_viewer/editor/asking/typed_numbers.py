"""Numbers typed into a dialog. What cannot be used raises a line for the dialog to show."""

import re

import life_engine as life
from life_viewer.counts import parse_signed


def signed(text: str) -> int:
    try:
        return parse_signed(text)
    except ValueError as error:
        raise life.PatternError(str(error)) from None


def pair(text: str) -> tuple[int, int]:
    inner = text.strip().strip("()[]")
    # A comma before a space, or the only comma, parts the two; the others group digits.
    parts = re.split(r"\s*[,;]?\s+|\s*;", inner) if re.search(r"[\s;]", inner) else inner.split(",")
    if len(parts) != 2:
        raise life.PatternError("Give two numbers, x and y, such as 120, -45.")
    return signed(parts[0]), signed(parts[1])


def percentage(text: str) -> float:
    """As a share of 1."""
    number = text.strip().removesuffix("%").strip().replace(",", ".")
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", number) or float(number) > 100:
        raise life.PatternError("Give a percentage from 0 to 100.")
    return float(number) / 100


def within(number: int, low: int, high: int, what: str) -> int:
    if not low <= number <= high:
        raise life.PatternError(f"{what} is from {low:,} to {high:,}.")
    return number


def one_or_two(text: str) -> tuple[int, int]:
    """Two numbers, or one that stands for both."""
    try:
        return (signed(text),) * 2
    except life.PatternError:
        return pair(text.lower().replace("x", " ").replace("×", " "))
