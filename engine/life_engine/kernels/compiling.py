"""A process that compiles kernels for another, and never runs them.

It reads lines of `module function`, and answers each with `compiled KEY CODE`, in base64.
Since numba is this process's alone, the steps that kernels do not need are taken out of it.
"""

import base64
import importlib
import os
import sys
import threading
import time
from typing import Any

from numba.core import codegen
from numba.core.compiler_lock import global_compiler_lock

from life_engine.kernels.cache import KernelCache, key, pickled

_PULSE_SECONDS = 0.1
_writing = threading.Lock()


def _send(line: bytes) -> None:
    with _writing:
        try:
            sys.stdout.buffer.write(line + b"\n")
            sys.stdout.buffer.flush()
        except OSError:  # The other process has been killed.
            os._exit(0)


def _pulse() -> None:
    """Notice that by writing. On Windows, a thread that waited to read would block imports."""
    while True:
        time.sleep(_PULSE_SECONDS)
        _send(b"")


def _skip(*_: Any) -> None:
    pass


def _simplify_functions(library: Any, module: Any) -> None:
    """As numba does, but with no passes set up for what is only declared."""
    module.data_layout = library.codegen._data_layout
    for function in module.functions:
        if not function.is_declaration:
            passes, builder = library.codegen._function_pass_manager()
            passes.run(function, builder)


def _trim_numba() -> None:
    """A routine is linked into its callers as LLVM's code, so its own machine code is never used.

    numba would also optimise it with all that it calls, and again in each caller up to the kernel.
    """
    library, generator = codegen.JITCodeLibrary, codegen.JITCPUCodegen
    generator._add_module = generator.set_env = _skip
    library._finalize_specific = library._optimize_final_module = _skip
    library._optimize_functions = _simplify_functions
    KernelCache.load_overload = KernelCache.save_overload = _skip  # type: ignore[assignment]


def _machine_code(kernel: Any) -> bytes:
    with global_compiler_lock:
        result = kernel.prepare()
        library = result.library
        codegen.CPUCodeLibrary._optimize_final_module(library)
        library._shared_module = None  # a copy for linking, which may be from before that
        library.codegen._engine.add_module(library._final_module)
        library.codegen._engine.finalize_object()
        return pickled(result)


def serve() -> None:
    threading.Thread(target=_pulse, daemon=True).start()
    _trim_numba()
    for line in sys.stdin:
        module, function = line.split()
        code = _machine_code(getattr(importlib.import_module(module), function))
        _send(b"\ncompiled %s %s" % (key(module).encode(), base64.b64encode(code)))
    os._exit(0)
