"""Rules by their well-known names."""

import re
from functools import cache
from importlib.resources import files

# A short menu. `parse_rule` takes these names, and the many others in names.tsv.
RULE_PRESETS = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "Life without Death": "B3/S012345678",
    "Maze": "B3/S12345",
    "2x2": "B36/S125",
    "Morley": "B368/S245",
    "Diamoeba": "B35678/S5678",
    "Replicator": "B1357/S1357",
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Hexagonal Life": "B2/S34H",
    "LifeHistory": "LifeHistory",
    "LifeSuper": "LifeSuper",
    "Brian's Brain": "/2/3",
    "Star Wars": "345/2/4",
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    "WireWorld": "WireWorld",
    "Langton's Loops": "Langtons-Loops",
}


def name_key(name: str) -> str:
    """What is left of a name without its case, blanks, apostrophes and inner hyphens."""
    plain = name.lower().replace("&", "and").replace("\N{MULTIPLICATION SIGN}", "x")
    return re.sub(r"[\s_'\N{RIGHT SINGLE QUOTATION MARK}]|(?<=\w)-(?=\w)", "", plain)


@cache
def well_known() -> dict[str, str]:
    """Spellings by `name_key`."""
    lines = files(__package__).joinpath("names.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {name_key(name): spelling for spelling, *names in rows for name in names}
