"""The @TREE section of a rule file."""

import re

import numpy as np

from life_engine.progress import report
from life_engine.rules.diagram import (
    MAX_ENTRIES,
    ORDER,
    Diagram,
    Indices,
    Layers,
    check_size,
    finished,
    reduced,
)
from life_engine.rules.family import MAX_STATES
from life_engine.rules.neighbourhoods import CENTRE
from life_engine.rules.sections import Line, Section

_SETTINGS = ("num_states", "num_neighbors", "num_nodes")
_SETTING = re.compile(r"(num_states|num_neighbors|num_nodes)\s*+=\s*+(\S*+)")


def read_tree(section: Section) -> tuple[int, Diagram]:
    """The number of states, and the diagram."""
    settings: dict[str, Line] = {}
    nodes = []
    for line in section.lines():
        if not nodes and (match := _SETTING.match(line.text)):
            settings[match[1]] = Line(line.number, match[2])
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
    layers = _layers(nodes, states, len(neighbours) + 1)
    return states, finished(_centre_first(layers), (CENTRE, *neighbours))


def _layers(nodes: list[Line], states: int, height: int) -> Layers:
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


def _centre_first(layers: Layers) -> Layers:
    """A tree reads the centre last, so each state of the centre gets a reduced copy of the rest."""
    *upper, lowest, results = layers
    stacks: list[list[Indices]] = [[] for _ in layers[1:]]
    # How many nodes each layer has so far. Results are not moved.
    filled = np.zeros(len(layers), np.int32)
    roots = []
    for centre, column in enumerate(results.T):
        report(centre / results.shape[1])
        part = reduced([*upper, column[lowest]])[0]
        roots.append(filled[0])
        for stack, layer, start in zip(stacks, part, filled[1:], strict=True):
            stack.append(layer + start)
        filled[:-1] += [len(layer) for layer in part]
        check_size(int(filled.sum()) * results.shape[1])
    return [np.array([roots], np.int32), *map(np.concatenate, stacks)]
