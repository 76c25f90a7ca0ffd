"""The one spelling that each table is written in, which Golly reads too."""

import base64

import numpy as np

from life_engine.rules.neighbourhoods import (
    BLOCKS,
    CENTRE,
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighbourhood,
    counted,
    lettered,
)


def spell(table: bytes, states: int = 2, only: Neighbourhood | None = None) -> str:
    """Counts if they can express the table, otherwise counts with letters, otherwise MAP.

    More than two `states` make it a Generations rule. `only` is a neighbourhood that the spelling
    must name, because it matters beyond the table.
    """
    birth, survival = (
        {block ^ centre for block in range(BLOCKS) if table[block] and block & CENTRE == centre}
        for centre in (0, CENTRE)
    )
    notations = (MOORE, False), (VON_NEUMANN, False), (HEXAGONAL, False), (MOORE, True)
    for neighbourhood, letters in notations:
        born, survives = (_spell_half(half, neighbourhood, letters) for half in (birth, survival))
        if born is not None and survives is not None and only in (None, neighbourhood):
            counts = f"B{born}/S{survives}" if states == 2 else f"{survives}/{born}/{states}"
            return counts + neighbourhood.suffix
    # The full MAP where there is a choice: Golly 3.3 reads the hexagonal one in another order.
    bits = np.packbits(np.frombuffer(table, np.uint8)[(only or MOORE).blocks()])
    digits = base64.b64encode(bits.tobytes()).decode().rstrip("=")
    return f"MAP{digits}" if states == 2 else f"MAP{digits}/{states}"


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
