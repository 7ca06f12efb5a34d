"""Keeps compiled kernels on disk, under a key that covers all they were compiled from."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from platformdirs import user_cache_dir

# Other people's code is covered by numba's version, which is in the key.
_LIBRARIES = ("builtins", "llvmlite", "math", "numba", "numpy")
_LONGEST_WAIT = 60
# By a kernel's plain function: what to do, once, if it turns out not to be cached.
before_compiling: dict[Callable[..., Any], Callable[[], None]] = {}


def cache_on_disk(compiled: Any) -> None:
    configured = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = configured or user_cache_dir("alphaembed")
    with suppress(RuntimeError):  # no writable folder: compile in each process
        compiled._cache = _KernelCache(compiled.py_func)
    numba.config.CACHE_DIR = configured


class _CheckedFiles:
    """numba's cache files, with each kernel's key stored beside its code and compared on loading.

    numba writes its index before the code, and reuses the code's file name after the source changes. So a write that
    fails or is killed leaves the new key pointing at the old kernel.
    """

    def __init__(self, files: Any) -> None:
        self._files = files

    def save(self, key: Any, code: Any) -> None:
        self._files.save(key, (key, code))

    def load(self, key: Any) -> Any:
        saved = self._files.load(key)
        return saved[1] if saved and saved[0] == key else None

    def flush(self) -> None:
        self._files.flush()


class _KernelCache(FunctionCache):  # type: ignore[misc]
    _turn: Any = None
    _cache_file: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self._cache_file)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (loaded := self._load(signature, context)) is not None:
            return loaded
        from filelock import FileLock

        _announce()
        before_compiling.pop(self._py_func, lambda: None)()
        # If another process is compiling this kernel, wait for its result.
        self._turn = FileLock(Path(self.cache_path, f"{self._impl.filename_base}.lock"), _LONGEST_WAIT)
        with suppress(OSError, NotImplementedError):  # the wait is over, or this file system has no locks
            self._turn.acquire()
        if (loaded := self._load(signature, context)) is not None:
            self._turn.release()
        return loaded

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            # As numba does, but without first importing its whole library and scipy.linalg, which no kernel uses.
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            try:
                self.flush()
            except OSError:
                self.disable()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # a full disk costs the next run a compilation, and no more
            super().save_overload(signature, result)
        self._turn.release()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # numba's key misses a change to numba itself, to a callee, to a constant, or to the order of a tuple's fields.
        parts = [numba.__version__, _plumbing(), *_ingredients(self._py_func, set()), *_field_names(signature)]
        return super()._index_key(signature, codegen), hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def _plumbing() -> list[bytes]:
    """This package decides how everything is compiled."""
    return [hashlib.sha256(path.read_bytes()).digest() for path in sorted(Path(__file__).parent.glob("*.py"))]


@cache
def _announce() -> None:
    logging.getLogger("graphs").info("Compiling for this machine; later runs skip this")


def _field_names(kinds: Any) -> Iterator[Any]:
    for kind in kinds:
        if isinstance(kind, numba.types.BaseTuple):
            yield getattr(kind, "fields", ())
            yield from _field_names(kind)


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[Any]:
    """The bytecode and constants that compiling `value` would read, wherever they were defined."""
    value = getattr(value, "__wrapped__", value)
    if isinstance(value, FunctionType):
        yield value.__qualname__
        if value not in seen and not _is_library(value.__module__):
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            named = list(_named(value.__globals__, sorted(_names(value.__code__))))
            yield from _ingredients([value.__code__, value.__defaults__, cells, named], seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield getattr(value, "_fields", len(value))
        for item in value:
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, type):
        yield value.__name__, getattr(value, "_fields", ()), getattr(value, "__members__", ())
    elif isinstance(value, frozenset):
        yield sorted(value, key=repr)
    elif isinstance(value, int | float | str | bytes | np.generic | np.dtype):
        yield value


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _named(scope: dict[str, Any], names: list[str]) -> Iterator[Any]:
    """What these names mean in a module, and in the modules that they reach from there."""
    for name in names:
        value = scope.get(name)
        if not isinstance(value, ModuleType):
            yield value
        elif not _is_library(value.__name__):
            yield from _named(vars(value), [other for other in names if other != name])


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
