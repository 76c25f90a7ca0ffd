"""From a pattern to one value a square."""

import numpy as np
from numpy.typing import NDArray

from life_engine import Pattern
from life_viewer.field.palettes import ALIVE, SHADES_PER_HALVING, SPARSEST
from life_viewer.field.view import Squares

Picture = NDArray[np.uint8]

OUTLINE = ALIVE - 9 * SHADES_PER_HALVING // 2
# Small objects are looked for in blocks of squares this wide, a row of which is one word.
BLOCK = 8
MOST_SMALL_SQUARES = 10  # in a block and the eight round it


def shade(pattern: Pattern, squares: Squares) -> Picture:
    """Each square's density: EMPTY, or SPARSEST to ALIVE.

    A live square beside an empty one is at least OUTLINE. So a lone glider, a stream and the edge
    of a breeder stay bright at any zoom, while a sparse interior is as dim as it is sparse.
    """
    column, row, width, height, scale_log2 = squares
    one_cell = ALIVE - 2 * scale_log2 * SHADES_PER_HALVING
    margin = int(one_cell < OUTLINE)
    x, y, _, _ = squares._replace(column=column - margin, row=row - margin).rect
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


def shade_states(pattern: Pattern, squares: Squares) -> Picture:
    x, y, _, _ = squares.rect
    return pattern.shade_states(x, y, squares.width, squares.height, squares.scale_log2)


def in_blocks(squares: Squares) -> Squares:
    """Grown to whole blocks and one more all round, so that `embolden` sees past the view."""
    column, row, width, height, scale_log2 = squares
    left, top = ((start // BLOCK - 1) * BLOCK for start in (column, row))
    right, bottom = ((2 + (end - 1) // BLOCK) * BLOCK for end in (column + width, row + height))
    return Squares(left, top, right - left, bottom - top, scale_log2)


def embolden(alive: NDArray[np.bool_], pictures: list[Picture], radius: int) -> None:
    """Spread the squares of small, lone objects, which would otherwise be a pixel each."""
    rows, columns = (side // BLOCK for side in alive.shape)
    by_column = alive.view(np.uint64).reshape(rows, BLOCK, columns).sum(axis=1, dtype=np.uint64)
    counts = (by_column * np.uint64(0x0101010101010101) >> np.uint64(56)).astype(np.uint16)
    near = counts[:-2] + counts[1:-1] + counts[2:]
    near = near[:, :-2] + near[:, 1:-1] + near[:, 2:]
    block_y, block_x = np.nonzero((counts[1:-1, 1:-1] > 0) & (near <= MOST_SMALL_SQUARES))
    blocks = alive.reshape(rows, BLOCK, columns, BLOCK)[block_y + 1, :, block_x + 1]
    block, y, x = np.nonzero(blocks)
    width, ways = columns * BLOCK, np.arange(-radius, radius + 1)
    places = ((block_y[block] + 1) * BLOCK + y) * width + (block_x[block] + 1) * BLOCK + x
    around = places[:, None] + (ways[:, None] * width + ways).ravel()
    for picture in pictures:
        flat = picture.reshape(-1)
        own = flat[places]
        flat[around] = own[:, None]
        flat[places] = own


def where_alive(picture: Picture, value: int, out: Picture) -> Picture:
    """`value` where the picture is not empty, and 0 elsewhere. Far quicker than `np.where`."""
    np.not_equal(picture, 0, out=out.view(np.bool_))
    out *= np.uint8(value)
    return out
