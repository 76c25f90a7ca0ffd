"""What a pattern is, when it settles and what it leaves. The terms are in docs/analysis.md."""

from life_engine.analysis.errors import LimitError
from life_engine.analysis.identify import census, identify
from life_engine.analysis.identity import Emission, Identity
from life_engine.analysis.names import common_name
from life_engine.analysis.picked import PickedObject
from life_engine.analysis.picking import pick

__all__ = [
    "Emission",
    "Identity",
    "LimitError",
    "PickedObject",
    "census",
    "common_name",
    "identify",
    "pick",
]
