"""The kinds of rule."""

from enum import Enum

MAX_STATES = 256


class Family(Enum):
    """LIFE is every two-state rule on the 3x3 block, and RANGED is Larger than Life with HROT."""

    LIFE = "Life"
    HISTORY = "History"
    SUPER = "Super"
    INVESTIGATOR = "Investigator"
    GENERATIONS = "Generations"
    TABLE = "Table"
    RANGED = "Larger than Life"


# The families that are spelled as a two-state rule and then the family's name, with their states.
EXTENSIONS = {Family.HISTORY: 7, Family.SUPER: 26, Family.INVESTIGATOR: 21}
