"""Asking what a pattern is."""

from life_viewer.editor.actions.action import Action, Area, switch
from life_viewer.editor.analysis.findings import Identifier

# fmt: off
AREA = Area("Analysis", [
    [
        Action("identify", "Identify", "F6", lambda e: Identifier.of(e).identify(),
               icon="identify", also="census period speed growth gun puffer heat volatility mod"),
        switch("period_map", "Colour an identified oscillator by period", "Shift+F6"),
    ],
])
# fmt: on
