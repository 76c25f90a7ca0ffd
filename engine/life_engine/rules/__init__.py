"""Rules and the grids that they run on."""

from life_engine.rules.grid import Grid, Join
from life_engine.rules.rule import LIFE, Rule

__all__ = ["LIFE", "Grid", "Join", "Rule"]
