"""Compiled kernels on disk.

numba's own cache keeps a kernel whose callee changed in another file, and trusts damaged files.
This one is keyed on all the sources that a kernel imports, and a missing, damaged or read-only
cache costs only time.
"""

import hashlib
import os
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

CHECKSUM_BYTES = hashlib.sha256().digest_size
# Kernels import each other only in this form, which a test checks.
_IMPORT = re.compile(rb"^from (life_engine\.kernels\.\w+) import", re.MULTILINE)


@cache
def processor() -> tuple[str, str, str]:
    """What the code is compiled for: the platform, the processor's name and its features."""
    platform, name, features = cpu_target.target_context.codegen().magic_tuple()
    return platform, name, features


@cache
def _source(module: str) -> bytes:
    return Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py").read_bytes()


def _imported_by(module: str) -> set[str]:
    """The module, and every module of kernels that it imports, directly or not."""
    found, waiting = set[str](), [module, "life_engine.geometry"]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += [each.decode() for each in _IMPORT.findall(_source(name))]
    return found


@cache
def _folder(module: str) -> Path:
    tools = (numba.__version__, sys.version, processor(), numba.config.BOUNDSCHECK)
    key = hashlib.sha256(repr(tools).encode())
    for name in sorted(_imported_by(module)):
        key.update(_source(name))
    root = os.environ.get("INFINITE_LIFE_CACHE") or platformdirs.user_cache_dir("infinite-life")
    return Path(root, f"kernels-{key.hexdigest()[:16]}")


class KernelCache(NullCache):  # type: ignore[misc]
    """One file a kernel: a checksum, then the pickled machine code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__name__

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = (_folder(self._module) / self._name).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        code, folder = dumps(result._reduce()), _folder(self._module)
        draft = folder / f"{uuid.uuid4()}.part"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(folder / self._name)
            finally:
                draft.unlink(missing_ok=True)
