"""A digest of everything that decides a kernel's machine code.

numba copies helpers and global constants into a kernel, but its own cache key covers only the kernel's source file.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np

# numba has its own implementation of whatever a kernel calls in these, so numba's version stands for their code.
_LIBRARIES = ("builtins", "llvmlite", "math", "numba", "numpy")
# These are the constants whose `repr` is complete, and is the same in every process.
_PLAIN_VALUES = (int, float, complex, str, bytes, slice, type(None), Enum, np.generic, np.dtype, numba.types.Type)
# 128 bits rule out a collision, and keep paths short enough for Windows.
_HEX_DIGITS = 32
# This package decides how everything is compiled. It is read on import, as its files may change while a process runs.
_OWN_SOURCE = [hashlib.sha256(path.read_bytes()).digest() for path in sorted(Path(__file__).parent.glob("*.py"))]


def fingerprint(function: Callable[..., Any], argument_types: Iterable[Any], processor: object) -> str:
    """Identify the code that compiling `function` for these argument types and this processor would give."""
    versions = sys.version, numba.__version__, llvmlite.__version__
    settings = numba.config.OPT, numba.config.BOUNDSCHECK
    parts = [processor, versions, settings, _OWN_SOURCE, *_describe_types(argument_types), *_describe(function, set())]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_HEX_DIGITS]


def _describe_types(types: Iterable[Any]) -> Iterator[object]:
    """numba's name for a named tuple's type leaves out the fields, whose order is compiled into the kernel."""
    for each in types:
        yield str(each)
        if isinstance(each, numba.types.BaseTuple):
            yield getattr(each, "fields", ())
            yield from _describe_types(each)


def _describe(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """The bytecode and constants that compiling `value` would read, wherever they were defined."""
    value = getattr(value, "__wrapped__", value)
    if isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen and not _is_library(value.__module__):
            seen.add(value)
            captured = [cell.cell_contents for cell in value.__closure__ or ()]
            used_globals = list(_look_up(sorted(_names_used(value.__code__)), value.__globals__))
            yield from _describe([value.__code__, value.__defaults__, captured, used_globals], seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield getattr(value, "_fields", len(value))
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, type):
        yield value.__name__, getattr(value, "_fields", ()), getattr(value, "__members__", ())
    elif isinstance(value, BuiltinFunctionType | ModuleType | np.ufunc):
        yield value.__name__
    elif isinstance(value, frozenset):
        yield sorted(value, key=repr)
    elif isinstance(value, _PLAIN_VALUES):
        yield type(value).__name__, value


def _names_used(code: CodeType) -> set[str]:
    """The globals and attributes that this code and the functions nested in it mention."""
    nested = (_names_used(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*nested)


def _look_up(names: list[str], scope: dict[str, Any]) -> Iterator[Any]:
    """What these names mean in a module, and in the modules that they reach from it, like `package.module.helper`."""
    for name in names:
        value = scope.get(name)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            yield from _look_up([other for other in names if other != name], vars(value))
        # A kernel cannot call a plain function, so there the name is only that of an attribute. Following it could
        # lead to state that differs in every process.
        elif value is not None and not isinstance(value, FunctionType):
            yield name, value


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
