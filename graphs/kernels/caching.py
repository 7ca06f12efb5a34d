"""Keeps compiled kernels on disk, each in a file that is named for all it was compiled from.

A changed kernel has another file name, so a stale one is never found. Each file begins with a checksum of the rest,
so one that is half written or damaged is never run.
"""

import hashlib
import logging
import pickle
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_dir

from graphs.kernels.fingerprints import fingerprint

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# After this many seconds of waiting for another process to compile a kernel, this one compiles it too.
_LONGEST_WAIT = 60


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's cache. numba calls `load_overload`, and if that finds nothing, compiles and calls `save_overload`.

    It also starts faster than numba's own, which first imports numba's whole library and scipy.linalg.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # This is held from a miss until the save, so that processes which start together compile the kernel once.
        self._lock = ExitStack()

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(signature, context)
        if path is None:
            _announce_compiling()
            return None
        if (compiled := _read(path, signature, context)) is not None:
            return compiled
        _announce_compiling()
        self._wait_for_lock(path)
        if (compiled := _read(path, signature, context)) is not None:
            self._lock.close()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path = self._path(signature, compiled.target_context)
        # A full disk costs the next run a compilation, and no more.
        with self._lock, suppress(OSError):
            # numba refers to a large global array by its address, which means nothing to another process.
            if path is not None and not compiled.library.has_dynamic_globals:
                _write(path, compiled)

    def _path(self, signature: Any, context: Any) -> Path | None:
        if (folder := _writable_folder()) is None:
            return None
        processor = context.codegen().magic_tuple()
        name = f"{self._function.__module__}.{self._function.__name__}".replace("<", "").replace(">", "")
        return folder / f"{name}-{fingerprint(self._function, signature, processor)}.kernel"

    def _wait_for_lock(self, path: Path) -> None:
        # The import is slow, and only a run that compiles needs it.
        from filelock import FileLock

        # The lock is still held if the last compilation raised an error.
        self._lock.close()
        # If the wait runs out or the file system has no locks, the worst outcome is that two processes compile.
        with suppress(OSError, NotImplementedError):
            self._lock.enter_context(FileLock(path.with_suffix(".lock"), _LONGEST_WAIT))


def _read(path: Path, signature: Any, context: Any) -> Any:
    """The compiled kernel in this file, or None if the file is missing, damaged or for other argument types."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if checksum != hashlib.sha256(pickled).digest():
        return None
    try:
        argument_types, parts = pickle.loads(pickled)
    except (AttributeError, ImportError):  # The class of a named tuple has moved since the file was written.
        return None
    # Private to numba: `_rebuild` and `_reduce` are its only way to turn machine code into bytes and back.
    return CompileResult._rebuild(context, *parts) if argument_types == tuple(signature) else None


def _write(path: Path, compiled: Any) -> None:
    pickled = dumps((tuple(compiled.signature.args), compiled._reduce()))
    path.write_bytes(hashlib.sha256(pickled).digest() + pickled)


@cache
def _writable_folder() -> Path | None:
    """The user's cache folder, or this package's own where there is no home to write to, as on some Spark workers."""
    preferred = Path(numba.config.CACHE_DIR or user_cache_dir("alphaembed"), "kernels")
    for folder in (preferred.absolute(), Path(__file__).parent / "__pycache__"):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


@cache
def _announce_compiling() -> None:
    logging.getLogger("graphs").info("Compiling for this machine; later runs skip this")
