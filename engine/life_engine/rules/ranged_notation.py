"""The spellings of Larger than Life and HROT rules, and their neighbourhoods."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_engine.errors import PatternError
from life_engine.rules.family import MAX_STATES, Family
from life_engine.rules.grid import PLANE, TORUS, Grid, parse_grid
from life_engine.rules.looks import usual_looks
from life_engine.rules.ranged import Spans, holds, merged, normalised, total_bounds
from life_engine.rules.rule import Rule, generations
from life_engine.rules.sections import quoted

MAX_RANGE = 500
_MAX_RANGES = {"L": 250, "G": 50}

_NUMBER = r"[0-9]{1,10}+"
_LIST = r"[0-9,.-]*+"
_SPAN = re.compile(rf"({_NUMBER})(?:(?:-|\.\.)({_NUMBER}))?")
_EVANS = re.compile(",".join([f"({_NUMBER})"] * 5))
_FORM = re.compile(
    rf"R(?P<range>{_NUMBER}),C(?P<states>{_NUMBER})(?:,M(?P<middle>[01]))?"
    rf",S(?P<survival>{_LIST})B(?P<birth>{_LIST})(?:N(?P<shape>.++))?"
)
_CUSTOM = re.compile(r"([@W])([0-9A-F]++)([HL]?)(?:,([0-9A-F]++)([HL]?))?")

Offsets = NDArray[np.int32]
_SHAPES: dict[str, Callable[[Offsets, Offsets, int], NDArray[np.bool_]]] = {
    "M": lambda x, y, r: np.maximum(abs(x), abs(y)) <= r,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * r + r,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: (x * y == 0) | (x == y),
    "3": lambda x, y, r: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0)),
    "L": lambda x, y, r: (abs(y) <= r) & (abs(x) <= 2 * r - abs(y) + (y < 0)),
}


class _Outline(NamedTuple):
    weights: NDArray[np.int16]
    state_weights: tuple[int, ...]
    # H for hexagons, L for triangles, or nothing.
    tiling: str


def is_ranged(name: str) -> bool:
    """Whether `name` is meant as such a rule, rightly spelled or not."""
    return bool(re.match(r"[Rr][0-9]++,|[0-9]++,[0-9]++,", name))


def read_ranged(name: str) -> Rule:
    """A rule of range 1 keeps its spelling, but joins a faster family if it can."""
    if evans := _EVANS.fullmatch(name):
        name = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*evans.groups())
    match = _FORM.fullmatch(name.upper())
    if not match:
        raise _refusal("is not of a form like R5,C0,M1,S34..58,B34..45,NM or R2,C3,S3-5,7,B4,NN")
    reach, states = int(match["range"]), max(int(match["states"]), 2)
    shape_name, middle = match["shape"] or "M", int(match["middle"] or 0)
    most = _MAX_RANGES.get(shape_name, MAX_RANGE)
    if not 1 <= reach <= most:
        raise _refusal(f"needs a range from 1 to {most}")
    if states > MAX_STATES:
        raise _refusal(f"has more than {MAX_STATES} states")
    weights, state_weights, tiling = _shape(shape_name, reach, states, middle)
    greatest = total_bounds(weights, (0, *state_weights))[1]
    birth, survival = (_spans(match[half], greatest) for half in ("birth", "survival"))
    if middle and holds(survival, 0) and shape_name[0] != "W":
        raise _refusal("has S0, but with M1 a live cell counts itself")
    ranged = normalised(weights, state_weights, birth, survival, tiling == "L")
    if states > 2 and holds(ranged.birth, 0):
        raise _refusal("has B0, which needs two states")
    head = f"R{reach},C{states if states > 2 else 0}"
    if match["middle"] and len(birth) == len(survival) == 1:
        limits = ",S{}..{},B{}..{}".format(*survival[0], *birth[0])
        spelling = f"{head},M{middle}{limits},N{shape_name}"
    elif middle:
        raise _refusal("has M1, so S and B each need one span, such as S34..58")
    else:
        spelling = f"{head},S{_listed(survival)},B{_listed(birth)},N{shape_name}"
        spelling = spelling.removesuffix(",NM")
    if table := ranged.as_table():
        rule = replace(generations(table, states), own_looks=usual_looks(Family.RANGED, states))
    else:
        rule = Rule(b"", "", None, Family.RANGED, states, ranged=ranged)
    return replace(rule, spelling=spelling, drawn_as_hexagons=tiling == "H")


def _refusal(cause: str) -> PatternError:
    return PatternError(f"the Larger than Life rule {cause}")


def _spans(text: str, greatest: int) -> Spans:
    spans = []
    for item in filter(None, text.split(",")):
        if not (match := _SPAN.fullmatch(item)):
            raise _refusal(f"has {quoted(item)} where a count or a span such as 3-5 belongs")
        low, high = int(match[1]), int(match[2] or match[1])
        spans.append((low, high))
        if low > high:
            raise _refusal(f"has the span {low}-{high}, which runs backward")
        if high > greatest:
            raise _refusal(f"has the count {high}, but the most is {greatest}")
    return merged(spans)


def _listed(spans: Spans) -> str:
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in spans)


def _shape(name: str, reach: int, states: int, middle: int) -> _Outline:
    only_live = (0, 1) + (0,) * (states - 2)
    if name not in _SHAPES and name != "G":
        return _custom_shape(name, reach, only_live, middle)
    extent = 2 * reach if name == "L" else reach
    x = np.arange(-extent, extent + 1, dtype=np.int32)[None]
    if name == "G":
        weights = ((reach + 1 - abs(x)) * (reach + 1 - abs(x.T))).astype(np.int16)
        weights[extent, extent] += middle
    else:
        weights = _SHAPES[name](x, x.T, reach).astype(np.int16)
        weights[extent, extent] = middle
    return _Outline(weights, only_live, name if name in "HL" else "")


def _custom_shape(name: str, reach: int, state_weights: tuple[int, ...], middle: int) -> _Outline:
    match = _CUSTOM.fullmatch(name)
    if not match or (match[1] == "@" and match[4]):
        raise _refusal(f"has an unknown neighbourhood; there are {' '.join(_SHAPES)} G @ and W")
    side, digits = 2 * reach + 1, match[2]
    cells = side * side
    if match[1] == "@":
        if len(digits) != cells // 4:
            raise _refusal(f"needs {cells // 4} hexadecimal digits after @, not {len(digits)}")
        bits = np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8))
        weights = np.insert(bits, cells // 2, middle).astype(np.int16)
    else:
        if len(digits) not in (cells, 2 * cells):
            raise _refusal(f"needs {cells} or {2 * cells} digits after W, not {len(digits)}")
        sign = 8 if len(digits) == cells else 128
        padded = "0" + "0".join(digits) if sign == 8 else digits
        values = np.frombuffer(bytes.fromhex(padded), np.uint8).astype(np.int16)
        weights = np.where(values & sign, sign - values, values)
    if match[4]:
        if len(match[4]) != len(state_weights):
            raise _refusal(f"needs a weight for each of its {len(state_weights)} states")
        state_weights = tuple(int(digit, 16) for digit in match[4])
    return _Outline(weights.reshape(side, side), state_weights, match[3] or match[5] or "")


def on_ranged_grid(rule: Rule, suffix: str) -> Rule:
    """As in Golly, a side below twice the range is raised to that, even a side of 0."""
    grid = parse_grid(suffix) or Grid(0, 0, suffix[0].upper())
    if grid.topology not in (PLANE, TORUS) or grid.shift:
        raise _refusal("runs only on a plane or a plain torus, such as :T300,200")
    least = 2 * int(rule.spelling[1:].partition(",")[0])
    return replace(rule, grid=Grid(max(grid.width, least), max(grid.height, least), grid.topology))
