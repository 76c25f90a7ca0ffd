"""The colours and names of states."""

from typing import NamedTuple

from life_engine.rules.family import Family

Colour = tuple[int, int, int]

GROUND, WHITE, RED, YELLOW = (48, 48, 48), (255, 255, 255), (255, 0, 0), (255, 255, 0)


class Looks(NamedTuple):
    """A colour and a name for each state."""

    colours: tuple[Colour, ...]
    names: tuple[str, ...]


def gradient(first: Colour, last: Colour, count: int) -> list[Colour]:
    def mixed(channel: int, step: int) -> int:
        return first[channel] + round((last[channel] - first[channel]) * step / max(count - 1, 1))

    return [(mixed(0, step), mixed(1, step), mixed(2, step)) for step in range(count)]


def listed(*states: str) -> Looks:
    """The looks of states that are each written as "RRGGBB name"."""
    colours = [bytes.fromhex(state[:6]) for state in states]
    return Looks(tuple((r, g, b) for r, g, b in colours), tuple(state[7:] for state in states))


_FIXED = {
    Family.HISTORY: listed(
        *("303030 dead", "00FF00 alive", "000080 history", "D8FFD8 marked alive"),
        *("FF0000 marked dead", "FFFF00 start alive", "606060 boundary"),
    ),
    Family.SUPER: listed(
        *("303030 dead", "00FF00 alive", "0000A0 history", "FFD8FF marked alive"),
        *("FF0000 marked dead", "FFFF00 start alive", "606060 boundary"),
        *("FF69B4 second mark, alive", "800080 second mark, dead"),
        *("00BFFF blue trail, alive", "004080 blue trail, dead"),
        *("40E0D0 green trail, alive", "008040 green trail, dead"),
        *("FFFFFF no trail 1, alive", "FF6347 fading label", "FA8072 no trail 2, alive"),
        *("DB7093 fuse label", "FFA500 no trail 3, alive", "F5DEB3 cycling label 1"),
        *("00FFFF no trail 4, alive", "C0C0C0 cycling label 2", "C0FF80 no trail 5, alive"),
        *("FFB6C1 cycling label 3", "00FF7F no trail 6, alive", "010101 hidden label"),
        "FF007F no trail 7, alive",
    ),
    Family.INVESTIGATOR: listed(
        *("000000 dead", "00EC5B alive", "00C0FE killer, on", "FE0000 killer, off"),
        *("FEFEFE always on", "4B4B4B always off"),
        *("EF29FE blinking killer, on", "400080 blinking killer, off"),
        *("FEE600 spawner, on", "968000 spawner, off", "82C800 blinking, on"),
        *("007828 blinking, off", "FE8C00 blinking spawner, on", "8C4600 blinking spawner, off"),
        *("0000FE toggler", "C0C0C0 catalyst, on", "808080 killing catalyst, on"),
        *("FE708C on for births", "AE00A8 on for survival"),
        *("00987F blinking, on for births", "00493B blinking, on for survival"),
    ),
}


def usual_looks(family: Family, states: int) -> Looks:
    """The looks of a rule that has none of its own. The colours are those that Golly users know."""
    if family in _FIXED:
        return _FIXED[family]
    if states == 2:
        return Looks((GROUND, WHITE), ("dead", "alive"))
    ends = (YELLOW, RED) if family is Family.RANGED else (RED, YELLOW)
    dying = (f"dying {age}" if states > 3 else "dying" for age in range(1, states - 1))
    names = ("",) * states if family is Family.TABLE else ("dead", "alive", *dying)
    return Looks((GROUND, *gradient(*ends, states - 1)), names)
