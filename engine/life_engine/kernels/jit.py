"""The decorators that compile kernels, and the types that their annotations may use.

A function is compiled once, for the types in its annotations, so no later call can start the
compiler. `int` means int64. Kernels allocate nothing, check no bounds and release the GIL.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_args, get_origin, overload

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic
from numpy.typing import NDArray

from life_engine.kernels.cache import KernelCache, KernelName
from life_engine.kernels.compilers import compilers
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
_kernels: dict[KernelName, "_Kernel"] = {}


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


def _signature(function: Callable[..., Any]) -> Any:
    types = {name: numba_type(each) for name, each in function.__annotations__.items()}
    return types.pop("return")(*types.values())


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    """A dispatcher that compiles its annotated signature on first use, and no other."""

    # Kept apart from numba's OrderedDict, which turns a Ctrl+C during a look-up into a KeyError.
    _result: Any = None

    def prepare(self) -> Any:
        if self._result is None:
            with global_compiler_lock:
                if self._can_compile:
                    self.compile(_signature(self.py_func))
                    self.disable_compile()
                [self._result] = dict.values(self.overloads)
        return self._result

    def get_call_template(self, args: Any, kws: Any) -> Any:
        self.prepare()
        return super().get_call_template(args, kws)

    def _compile_for_args(self, *args: Any) -> Any:
        self.prepare()
        return self


class _Kernel(_Compiled):
    """Its code comes from the cache, which other processes fill. If they fail, this one does."""

    def __init__(self, function: Callable[..., Any], on_demand: bool) -> None:
        super().__init__(function, targetoptions=dict(_OPTIONS))
        self.name = KernelName(function.__module__, function.__name__)
        self._cache, _kernels[self.name] = KernelCache(self.name), self
        compilers.enrol(self.name, on_demand)

    def prepare(self) -> Any:
        # The compiler may be here for a kernel that calls this one, and must not wait.
        if self._result is None and not global_compiler_lock.is_locked():
            for _ in compilers.waiting_for([self.name]):
                pass
        return super().prepare()


@overload
def kernel(function: Function) -> Function: ...
@overload
def kernel(*, on_demand: bool) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, *, on_demand: bool = False) -> Any:
    """Compile a function that Python calls (other kernels may too), and cache it on disk.

    `warm_up` leaves out those that are `on_demand`, which many people never need.
    """
    if function is None:
        return partial(kernel, on_demand=on_demand)
    return _Kernel(function, on_demand)


def routine(function: Function, **options: bool) -> Function:
    """Compile a function that only other kernels call."""
    options |= _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Function, _Compiled(function, targetoptions=options))


def inline(function: Function) -> Function:
    """A routine that is copied into each caller, for small helpers in hot loops."""
    return routine(function, forceinline=True)


def unchecked(function: Function) -> Function:
    """A kernel without numba's check of its arguments' types, which takes microseconds.

    For the calls that every small step or edit makes, with arrays that the engine itself laid out.
    """
    compiled: Any = function
    entry_point: Function = (compiled._result or compiled.prepare()).entry_point
    return entry_point


def emitted(signature: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    """A function for kernels, whose code is written by `emit(context, builder, arguments)`."""

    def define(*_: Any) -> Any:
        return signature, lambda context, builder, _, arguments: emit(context, builder, arguments)

    names = [f"argument{n}" for n in range(1 + len(signature.args))]
    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
    define.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return cast(Callable[..., Any], intrinsic(define))


def address_of(function: Callable[..., Any]) -> int:
    """Where a kernel's machine code is, for a `by_address` function with the same annotations."""
    result = cast(_Compiled, function).prepare()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def by_address(prototype: Callable[..., Any]) -> Callable[..., Any]:
    """A function that takes a kernel's address, then the prototype's arguments, and calls it.

    The caller is compiled without the callee, so one loop serves rules that come much later.
    """
    callee = _signature(prototype)

    def emit(context: Any, builder: Any, arguments: list[Any]) -> Any:
        convention, types = context.call_conv, (callee.return_type, callee.args)
        code = builder.inttoptr(arguments[0], convention.get_function_type(*types).as_pointer())
        status, result = convention.call_function(builder, code, *types, arguments[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return emitted(callee.return_type(numba.int64, *callee.args), emit)


def require(*kernels: Callable[..., Any]) -> None:
    """Have these kernels ready to call. Unlike a first call, this can be cancelled.

    Use it before taking a lock or starting a clock, and for what the window's thread will call.
    """
    if missing := [each for each in cast(list[_Kernel], kernels) if each._result is None]:
        for _ in compilers.waiting_for([each.name for each in missing]):
            report()
        for each in missing:
            each.prepare()


def is_ready(function: Callable[..., Any]) -> bool:
    """Whether a kernel can be called without a wait. If not, it is compiled in the background."""
    wanted = cast(_Kernel, function)
    return wanted._result is not None or compilers.has_or_orders(wanted.name)


def warm_up(*, background: bool = False) -> None:
    """Compile what Life needs now, on all cores, or load it from the cache, reporting progress.

    With `background`, return as soon as patterns can be read, edited and drawn. Tiles are
    compiled next, and then all that other rules need, for as long as the program runs.
    """
    names = compilers.essentials(for_window=background)
    for fraction in compilers.waiting_for(names):
        report(fraction)
    for name in names:
        report()
        _kernels[name].prepare()
    if background:
        compilers.order_the_rest()
