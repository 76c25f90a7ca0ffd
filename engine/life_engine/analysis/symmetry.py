"""What a rule's table says about its geometry: which neighbours count, and its symmetries."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from life_engine.analysis.cells import Cells, Indices
from life_engine.rules.rule import BLOCKS, CENTRE

_OFFSETS = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
_BITS = BLOCKS >> np.arange(1, 10)


@lru_cache(maxsize=16)
def neighbourhood(table: bytes) -> tuple[Cells, Indices]:
    """The offsets of the centre and of the cells that can affect it, and their bits in a block."""
    states, blocks = np.frombuffer(table, np.uint8), np.arange(BLOCKS)
    counts = [bit == CENTRE or (states != states[blocks ^ bit]).any() for bit in _BITS]
    return _OFFSETS[counts], _BITS[counts]


@lru_cache(maxsize=16)
def symmetries(table: bytes) -> NDArray[np.int64]:
    """The matrices m for which `cells @ m` evolves as `cells` does.

    An isotropic rule has the square's 8, and a hexagonal one 12, since it allows shears.
    """
    states, blocks = np.frombuffer(table, np.uint8), np.arange(BLOCKS)
    offsets, bits = neighbourhood(table)
    bit_at = {tuple(offset): bit for offset, bit in zip(offsets.tolist(), bits, strict=True)}
    found = []
    for a, b, c, d in product((-1, 0, 1), repeat=4):
        matrix = np.array([[a, b], [c, d]])
        images = [bit_at.get(tuple(offset), 0) for offset in (offsets @ matrix).tolist()]
        if abs(a * d - b * c) == 1 and all(images):
            turned = (blocks[:, None] & bits > 0) @ np.array(images)
            if (states[turned] == states).all():
                found.append(matrix)
    return np.array(found)
