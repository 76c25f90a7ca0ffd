"""The one tree that HashLife steps, to and from the planes that everything else uses."""

import weakref

from life_engine.kernels.jit import address_of
from life_engine.kernels.packing import PLANES_AT_ONCE, pack_square, unpack_square
from life_engine.store import edits
from life_engine.store.planes import Planes
from life_engine.store.store import EMPTY, Root, store


class Packer:
    """A single plane is its own packed tree. Stepping on from a result does not pack it again."""

    def __init__(self) -> None:
        # The last packed tree and the planes above the first, for as long as the first one lives.
        self._last: weakref.WeakKeyDictionary[Root, tuple[Root, Planes]]
        self._last = weakref.WeakKeyDictionary()

    def prepare(self) -> None:
        store.admit_small_leaves()
        address_of(pack_square)
        address_of(unpack_square)

    def pack(self, planes: Planes) -> Root:
        if len(planes) == 1:
            return planes[0]
        packed, higher = self._last.get(planes[0], (EMPTY, ()))
        if higher != planes[1:]:
            packed = EMPTY
            for first in range(0, len(planes), PLANES_AT_ONCE):
                parts = packed, *planes[first : first + PLANES_AT_ONCE]
                packed = edits.convert(pack_square, first, parts)
            self._remember(planes, packed)
        return packed

    def unpack(self, packed: Root, count: int) -> Planes:
        if count == 1:
            return (packed,)
        planes = tuple(edits.convert(unpack_square, plane, [packed]) for plane in range(count))
        self._remember(planes, packed)
        return planes

    def _remember(self, planes: Planes, packed: Root) -> None:
        self._last.clear()
        if planes[0] not in planes[1:] and planes[0] is not EMPTY:
            self._last[planes[0]] = packed, planes[1:]
