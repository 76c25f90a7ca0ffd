"""Compiled kernels on disk.

numba's own cache keeps a kernel whose callee changed in another file, and trusts damaged files.
This one is keyed on all the sources, and a missing, damaged or read-only cache costs only time.
"""

import hashlib
import os
import pickle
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


@cache
def _folder() -> Path:
    here = Path(__file__).parent
    processor = cpu_target.target_context.codegen().magic_tuple()
    tools = (numba.__version__, sys.version, processor, numba.config.BOUNDSCHECK)
    key = hashlib.sha256(repr(tools).encode())
    for source in [*sorted(here.rglob("*.py")), here.parent / "geometry.py"]:
        key.update(source.read_bytes())
    root = os.environ.get("INFINITE_LIFE_CACHE") or platformdirs.user_cache_dir("infinite-life")
    return Path(root, f"kernels-{key.hexdigest()[:16]}")


class KernelCache(NullCache):  # type: ignore[misc]
    """One file a kernel: a checksum, then the pickled machine code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = (_folder() / self._name).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        code = dumps(result._reduce())
        draft = _folder() / f"{uuid.uuid4()}.part"
        with suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(_folder() / self._name)
            finally:
                draft.unlink(missing_ok=True)
