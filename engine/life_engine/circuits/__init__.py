"""Questions about machines: their parts, and what ships do in them. See docs/circuits.md."""

from life_engine.circuits.colliding import Outcome, collisions, laid_out
from life_engine.circuits.finding import find
from life_engine.circuits.inventory import PartsList, part_at, parts_list
from life_engine.circuits.matches import Match, Matches
from life_engine.circuits.shapes import Orientation
from life_engine.circuits.snapping import Fit, snap
from life_engine.circuits.tracing import Trace, Turn, trace

__all__ = [
    "Fit",
    "Match",
    "Matches",
    "Orientation",
    "Outcome",
    "PartsList",
    "Trace",
    "Turn",
    "collisions",
    "find",
    "laid_out",
    "part_at",
    "parts_list",
    "snap",
    "trace",
]
