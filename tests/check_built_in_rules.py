"""Check the built-in rules against rule files, on every input.

Usage: python tests/check_built_in_rules.py FOLDER

FOLDER holds WireWorld.rule, Langtons-Ant.rule, Langtons-Loops.rule, JvN29.rule, Nobili32.rule and
Hutton32.rule, as Golly and the Rule Table Repository publish them.
"""

import sys
from pathlib import Path

import numpy as np

import life_engine as life
from life_engine.rules.built_in import BUILT_IN, built_in


def outcomes(rule, centre):
    """The new state for every neighbourhood, with an axis for each neighbour that is read."""
    at = rule.diagram.entries[rule.diagram.root + centre]
    for _ in rule.diagram.offsets[1:]:
        at = rule.diagram.entries[np.add.outer(at, np.arange(rule.states))]
    return at


def main(folder):
    failed = False
    for name in BUILT_IN:
        text = Path(folder, f"{name}.rule").read_text("utf-8", "replace")
        ours, theirs = built_in(name), life.parse_rule(name, sources=[text])
        assert theirs.source, f"{name}.rule was not used"
        assert (ours.states, ours.diagram.offsets) == (theirs.states, theirs.diagram.offsets), name
        wrong = [c for c in range(ours.states) if (outcomes(ours, c) != outcomes(theirs, c)).any()]
        inputs = ours.states ** len(ours.diagram.offsets)
        print(
            f"{name}: differs for centres {wrong}" if wrong else f"{name}: {inputs:,} inputs agree"
        )
        failed |= bool(wrong)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
