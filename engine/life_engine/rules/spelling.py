"""The one spelling that each table is written in, which Golly reads too."""

import base64

import numpy as np

from life_engine.rules.neighbourhoods import (
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighbourhood,
    counted,
    lettered,
)
from life_engine.rules.rule import BLOCKS, CENTRE


def spell(table: bytes) -> str:
    """Counts if they can express the table, otherwise counts with letters, otherwise MAP."""
    birth, survival = (
        {block ^ centre for block in range(BLOCKS) if table[block] and block & CENTRE == centre}
        for centre in (0, CENTRE)
    )
    notations = (MOORE, False), (VON_NEUMANN, False), (HEXAGONAL, False), (MOORE, True)
    for neighbourhood, letters in notations:
        halves = [_spell_half(half, neighbourhood, letters) for half in (birth, survival)]
        if None not in halves:
            return f"B{halves[0]}/S{halves[1]}{neighbourhood.suffix}"
    # Always the full MAP: Golly 3.3 reads the short hexagonal one in another order.
    bits = np.packbits(np.frombuffer(table, np.uint8))
    return "MAP" + base64.b64encode(bits.tobytes()).decode().rstrip("=")


def _spell_half(arrangements: set[int], neighbourhood: Neighbourhood, letters: bool) -> str | None:
    terms = []
    for count in range(neighbourhood.size + 1):
        possible = counted(neighbourhood, count)
        chosen = possible & arrangements
        if chosen == possible:
            terms.append(str(count))
        elif chosen:
            classes = lettered(count)
            kept = "".join(letter for letter in classes if classes[letter] <= chosen)
            left_out = "".join(letter for letter in classes if not classes[letter] & chosen)
            if not letters or len(kept + left_out) < len(classes):
                return None
            terms.append(f"{count}{min(kept, '-' + left_out, key=len)}")
    return "".join(terms)
