"""What can be laid over the field, as data.

A colour is a name in the theme, or (r, g, b). A place is in cells, and whole numbers are the
middles of cells. Widths and offsets are in the interface's points, whatever the zoom.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from life_engine import Pattern, Rect
from life_viewer.field.palettes import Colour

Ink = str | Colour
Place = tuple[float, float]


@dataclass(frozen=True)
class Stencil:
    """The cells of a pattern, in one colour or, with none, in those of their states.

    They are drawn `offset` cells away. There, only those show that are `within` a rectangle, that
    lie on the cells of `over`, and that lie on none of `under`.
    """

    pattern: Pattern
    colour: Ink | None
    opacity: float = 1.0
    offset: tuple[int, int] = (0, 0)
    over: Pattern | None = None
    under: Pattern | None = None
    within: Rect | None = None


@dataclass(frozen=True, eq=False)
class Values:
    """An array [y, x] from the cell (x, y). Value n takes `colours[n - 1]`, and 0 is not drawn.

    Zoomed out, the greatest value shows. Keep the mark from frame to frame, and never change it.
    """

    x: int
    y: int
    values: NDArray[np.uint8]
    colours: Sequence[Ink]
    opacity: float = 1.0


@dataclass(frozen=True)
class Box:
    """A line round a rectangle of cells, `margin` away from it. `fill` is its inside's opacity."""

    rect: Rect
    colour: Ink = "selection"
    fill: float = 0.0
    margin: float = 0.0
    width: float = 1.0


@dataclass(frozen=True)
class Polyline:
    """Through two or more places. It crosses the seam if their coordinates run on past it."""

    places: Sequence[Place]
    colour: Ink = "selection"
    width: float = 1.0
    has_arrow: bool = False


@dataclass(frozen=True)
class Dot:
    """A disc, or a square such as a handle, with a rim in the field's colour."""

    place: Place
    colour: Ink = "selection"
    radius: float = 3.0
    is_square: bool = False


@dataclass(frozen=True)
class Plate:
    """Words on a small plate, whose `anchor` (such as "midtop") lies `offset` from the place.

    One that `stays_in_sight` is pushed inside the view.
    """

    text: str
    place: Place
    colour: Ink = "text"
    anchor: str = "center"
    offset: tuple[float, float] = (0, 0)
    size: int = 12
    stays_in_sight: bool = False


Mark = Stencil | Values | Box | Polyline | Dot | Plate
