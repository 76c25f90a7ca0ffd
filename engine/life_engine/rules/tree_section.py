"""The @TREE section of a rule file."""

import re

import numpy as np

from life_engine.progress import report
from life_engine.rules.diagram import (
    MAX_ENTRIES,
    ORDER,
    Diagram,
    Layers,
    distinct_rows,
    reduced,
    with_centre,
)
from life_engine.rules.family import MAX_STATES
from life_engine.rules.neighbourhoods import CENTRE
from life_engine.rules.sections import RuleLine, Section

_SETTINGS = ("num_states", "num_neighbors", "num_nodes")
_SETTING = re.compile(r"(num_states|num_neighbors|num_nodes)\s*+=\s*+(\S*+)")


def read_tree(section: Section) -> tuple[int, Diagram]:
    """The number of states, and the diagram."""
    settings: dict[str, RuleLine] = {}
    nodes: list[RuleLine] = []
    for line in section.lines():
        if not nodes and (match := _SETTING.match(line.text)):
            settings[match[1]] = RuleLine(line.number, match[2])
        else:
            nodes.append(line)
    if missing := [key for key in _SETTINGS if key not in settings]:
        raise (nodes[0] if nodes else section.heading).error(f"the tree needs {missing[0]}= first")
    count, shape, size = (settings[key] for key in _SETTINGS)
    states = count.integer(count.text, "num_states", 2, MAX_STATES)
    if shape.text not in ("4", "8"):
        raise shape.error("num_neighbors must be 4 or 8")
    if size.integer(size.text, "num_nodes", 1, MAX_ENTRIES // states) != len(nodes):
        raise size.error(f"num_nodes is {size.text}, but the tree has {len(nodes):,}")
    neighbours = ORDER[-int(shape.text) :]
    *layers, endings = reduced(_layers(nodes, states, len(neighbours) + 1))[0]
    any_centre = np.zeros((1, states), np.int32)
    return states, with_centre([any_centre, *layers], (CENTRE, *neighbours), endings)


def _layers(nodes: list[RuleLine], states: int, height: int) -> Layers:
    """The nodes that hang from the last one, level by level."""
    levels: list[int] = []
    rows = np.empty((len(nodes), states), np.int32)
    for number, line in enumerate(nodes):
        report()
        first, *words = line.text.split()
        level = line.integer(first, "a node's level", 1, height)
        if len(words) != states:
            raise line.error(f"a node needs {states} entries, and this has {len(words)}")
        what, limit = ("a state", states) if level == 1 else ("an earlier node's number", number)
        values = {word: line.integer(word, what, 0, limit - 1) for word in set(words)}
        if level > 1 and any(levels[child] != level - 1 for child in values.values()):
            raise line.error(f"a node of level {level} must name nodes of level {level - 1}")
        rows[number] = [values[word] for word in words]
        levels.append(level)
    if levels[-1] != height:
        raise nodes[-1].error(f"the last node is the root, and must have level {height}")
    layers, layer = [], rows[-1:]
    for _ in range(height - 1):
        children, places = np.unique(layer, return_inverse=True)
        layers.append(places.reshape(layer.shape).astype(np.int32))
        layer = rows[children]
    return [*layers, layer]


def write_tree(diagram: Diagram, states: int) -> str:
    """The section for a diagram that reads the centre and then 4 or 8 neighbours."""
    every = np.arange(states)
    # A node of the tree is the diagram's node for each state of the centre.
    nodes, layers = diagram.entries[None, diagram.root + every].astype(np.int32), []
    for _ in diagram.offsets[1:]:
        below = diagram.entries[nodes[:, None, :] + every[:, None]].astype(np.int32)
        nodes, places = distinct_rows(below.reshape(-1, states))
        layers.append(places.reshape(-1, states))
    lines: list[str] = []
    first_below = 0
    for level, layer in enumerate([nodes, *reversed(layers)], 1):
        rows, first_below = (layer + first_below).tolist(), len(lines)
        lines += [" ".join(map(str, [level, *row])) for row in rows]
    settings = zip(_SETTINGS, (states, len(layers), len(lines)), strict=True)
    return "\n".join(["@TREE", *(f"{key}={value}" for key, value in settings), *lines, ""])
