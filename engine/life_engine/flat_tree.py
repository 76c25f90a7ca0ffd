"""A quadtree as plain arrays: what file formats and pickles exchange with the store."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class FlatTree(NamedTuple):
    """The whole torus, in tree coordinates (see `geometry.to_tree`).

    `leaves` has shape (n, 32): bit x of `leaves[i, y]` is the cell in column x and row y.
    `layers` has one array of shape (m, 4) for each level from 6 to 32. A row holds a node's
    children (nw, ne, sw, se) as row numbers in the layer below, or in `leaves` for level 6.
    Row 0 of every array is all zero and stands for empty space. The root is the last row of the
    last layer. On the way into the store, rows may repeat or go unused; on the way out, none does.
    """

    leaves: NDArray[np.uint32]
    layers: list[NDArray[np.uint32]]
