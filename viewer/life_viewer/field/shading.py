"""From a pattern to one value a square."""

import numpy as np
from numpy.typing import NDArray

from life_engine import Pattern, wrap
from life_viewer.field.palettes import ALIVE, SHADES_PER_HALVING, SPARSEST
from life_viewer.field.view import FIRST_ROW, Squares

Picture = NDArray[np.uint8]

OUTLINE = ALIVE - 9 * SHADES_PER_HALVING // 2


def shade(pattern: Pattern, squares: Squares) -> Picture:
    """Each square's density: EMPTY, or SPARSEST to ALIVE.

    A live square beside an empty one is at least OUTLINE. So a lone glider, a stream and the edge
    of a breeder stay bright at any zoom, while a sparse interior is as dim as it is sparse.
    """
    column, row, width, height, scale_log2 = squares
    one_cell = ALIVE - 2 * scale_log2 * SHADES_PER_HALVING
    margin = int(one_cell < OUTLINE)
    x, y = wrap((column - margin) << scale_log2), wrap(((row - margin) << scale_log2) + FIRST_ROW)
    picture = pattern.shade(x, y, width + 2 * margin, height + 2 * margin, scale_log2)
    if not margin:
        return picture
    # All in one array, since fresh memory costs more than the arithmetic.
    inner = picture[1:-1, 1:-1]
    result: Picture = np.minimum(picture[:-2, 1:-1], picture[2:, 1:-1])
    np.minimum(result, picture[1:-1, :-2], out=result)
    np.minimum(result, picture[1:-1, 2:], out=result)
    np.equal(result, 0, out=result.view(np.bool_))  # 1 beside an empty square
    np.minimum(result, inner, out=result)
    result *= np.uint8(OUTLINE)
    np.maximum(result, inner, out=result)
    if one_cell < SPARSEST:
        np.maximum(result, where_alive(picture, SPARSEST, picture)[1:-1, 1:-1], out=result)
    return result


def where_alive(picture: Picture, value: int, out: Picture) -> Picture:
    """`value` where the picture is not empty, and 0 elsewhere. Far quicker than `np.where`."""
    np.not_equal(picture, 0, out=out.view(np.bool_))
    out *= np.uint8(value)
    return out
