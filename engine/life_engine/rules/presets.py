"""Well-known rules by name. `parse_rule` takes these names too."""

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
}
