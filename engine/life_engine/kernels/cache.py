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
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

CHECKSUM_BYTES = hashlib.sha256().digest_size
# Kernels import each other only in this form, which a test checks.
_IMPORT = re.compile(rb"^from (life_engine\.kernels\.\w+) import", re.MULTILINE)
# These shape every kernel's code, though none imports them. Who compiles it, and when, does not.
_SHAPING = ("life_engine.geometry", "life_engine.kernels.compiling")
_SCHEDULING = "life_engine.kernels.compilers"


class KernelName(NamedTuple):
    module: str
    function: str


# Code that the disk would not take.
_unsaved: dict[KernelName, bytes] = {}


@cache
def processor() -> tuple[str, str, str]:
    """What the code is compiled for: the platform, the processor's name and its features."""
    platform, name, features = cpu_target.target_context.codegen().magic_tuple()
    return platform, name, features


@cache
def _source(module: str) -> bytes:
    return Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py").read_bytes()


@cache
def _imports(module: str) -> set[str]:
    return {each.decode() for each in _IMPORT.findall(_source(module))} - {_SCHEDULING}


@cache
def key(module: str) -> str:
    """A digest of all that a module's code depends on: the tools, and what it imports."""
    found, waiting = set[str](), [module, *_SHAPING]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += _imports(name)
    tools = (numba.__version__, sys.version, processor(), numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr(tools).encode())
    for name in sorted(found):
        digest.update(_source(name))
    return digest.hexdigest()[:16]


def _file(name: KernelName) -> Path:
    root = os.environ.get("INFINITE_LIFE_CACHE") or platformdirs.user_cache_dir("infinite-life")
    return Path(root, f"kernels-{key(name.module)}", name.function)


def fetch(name: KernelName) -> bytes | None:
    """A kernel's pickled code. Its file holds a checksum, and then that."""
    with suppress(OSError):
        stored = _file(name).read_bytes()
        checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() == checksum:
            return code
    return _unsaved.get(name)


def keep(name: KernelName, code: bytes) -> None:
    file = _file(name)
    draft = file.with_name(f"{os.urandom(16).hex()}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError:
        _unsaved[name] = code


def pickled(result: Any) -> bytes:
    return bytes(dumps(result._reduce()))


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's place in the cache, as numba asks for it."""

    def __init__(self, name: KernelName) -> None:
        self._name = name

    def load_overload(self, signature: Any, context: Any) -> Any:
        code = fetch(self._name)
        return CompileResult._rebuild(context, *pickle.loads(code)) if code else None

    def save_overload(self, signature: Any, result: Any) -> None:
        keep(self._name, pickled(result))
