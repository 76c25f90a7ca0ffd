"""The decorators that compile kernels, and the types that their annotations may use.

A function is compiled once, for the types in its annotations, so no later call can start the
compiler. `int` means int64. Kernels allocate nothing, check no bounds and release the GIL.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numpy.typing import NDArray

from life_engine.kernels.cache import KernelCache
from life_engine.progress import report

Function = TypeVar("Function", bound=Callable[..., Any])


class ArrayOf(NamedTuple):
    """Marks an annotation as a C-contiguous array."""

    dtype: Any
    dimensions: int = 1
    readonly: bool = False


Text = Annotated[NDArray[np.uint8], ArrayOf(np.uint8, readonly=True)]
Bytes = Annotated[NDArray[np.uint8], ArrayOf(np.uint8)]
Pixels = Annotated[NDArray[np.uint8], ArrayOf(np.uint8, 2)]
Ids = Annotated[NDArray[np.uint32], ArrayOf(np.uint32)]
Rows = Annotated[NDArray[np.uint32], ArrayOf(np.uint32, 2)]
Ints = Annotated[NDArray[np.int64], ArrayOf(np.int64)]
IntRows = Annotated[NDArray[np.int64], ArrayOf(np.int64, 2)]

# numba's `int()` keeps a number's type, and a variable that is now uint64 and now int64 becomes a
# float. An unsigned index saves the test for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64, None: numba.void}
# Without numba's runtime (_nrt), passing an array costs no reference counting.
_OPTIONS: dict[str, Any] = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_kernels: list["_Compiled"] = []


def numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        mark = annotation.__metadata__[0]
        if isinstance(mark, ArrayOf):
            element = numba.from_dtype(np.dtype(mark.dtype))
            return numba.types.Array(element, mark.dimensions, "C", readonly=mark.readonly)
        return numba.from_dtype(mark) if isinstance(mark, np.dtype) else mark
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([numba_type(part) for part in get_args(annotation)])
    if hasattr(annotation, "_fields"):
        fields = [numba_type(part) for part in annotation.__annotations__.values()]
        return numba.types.BaseTuple.from_types(fields, annotation)
    return _SCALARS[annotation]


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    """A dispatcher that compiles its annotated signature on first use, and no other."""

    def prepare(self) -> None:
        with global_compiler_lock:
            if self._can_compile:
                types = {name: numba_type(a) for name, a in self.py_func.__annotations__.items()}
                result = types.pop("return")
                self.compile(result(*types.values()))
                self.disable_compile()

    def get_call_template(self, args: Any, kws: Any) -> Any:
        self.prepare()
        return super().get_call_template(args, kws)

    def _compile_for_args(self, *args: Any) -> Any:
        self.prepare()
        return self


def kernel(function: Function) -> Function:
    """Compile a function that Python calls (other kernels may too), and cache it on disk."""
    compiled = _Compiled(function, targetoptions=dict(_OPTIONS))
    compiled._cache = KernelCache(function)
    _kernels.append(compiled)
    return cast(Function, compiled)


def routine(function: Function, **options: bool) -> Function:
    """Compile a function that only other kernels call."""
    options |= _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Function, _Compiled(function, targetoptions=options))


def inline(function: Function) -> Function:
    """A routine that is copied into each caller, for small helpers in hot loops."""
    return routine(function, forceinline=True)


@cache
def _entry_point(compiled: _Compiled) -> Any:
    compiled.prepare()
    return next(iter(compiled.overloads.values())).entry_point


def unchecked(function: Function) -> Function:
    """A kernel without numba's check of its arguments' types, which takes microseconds.

    For the calls that every small step or edit makes, with arrays that the engine itself laid out.
    """
    return cast(Function, _entry_point(function))


def warm_up() -> None:
    """Compile every kernel now, or load it from the cache, reporting progress."""
    for done, compiled in enumerate(_kernels):
        report(done / len(_kernels))
        compiled.prepare()
