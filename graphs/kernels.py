"""How every numba kernel in the project is compiled, cached and run on threads."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic as numba_intrinsic
from numpy.typing import NDArray
from platformdirs import user_cache_path

Ints = NDArray[Any]
Floats = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

# Kernels never allocate, so they can drop reference counting, whose atomics make threads queue on shared arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_OWN_IMPORT = re.compile(rb"^from ((?:alphaembed|graphs|walks)\.[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk where possible."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # numba misses edits to a callee in another file, so each version of the sources gets a folder of its own.
    configured = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(Path(configured or user_cache_path("alphaembed")) / _digest(function.__module__))
    try:
        compiled.enable_caching()
        # The public loader first imports all of numba's library and scipy.linalg, which cached kernels never use.
        compiled._cache.load_overload = compiled._cache._load_overload
    except RuntimeError:  # no writable folder: compile in each process
        pass
    finally:
        numba.config.CACHE_DIR = configured
    return cast(Function, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause, once, when a kernel is not in the cache."""

    announced = False

    def on_start(self, happening: Any) -> None:
        if not self.announced and "_nrt" in happening.data["dispatcher"].targetoptions:
            self.announced = True
            logging.getLogger("graphs").info("Compiling for this machine; later runs skip this")

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def inline(function: Function) -> Function:
    """Compile a function that only kernels call."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    # Left alone, numba compiles it anew for each integer width and constant it is called with.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: resolve([_widen(kind) for kind in kinds], named)
    return cast(Function, compiled)


def _widen(kind: Any) -> Any:
    return numba.int64 if isinstance(kind, numba.types.Integer) else numba.types.unliteral(kind)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], numba_intrinsic(definition))


@cache
def _digest(module: str) -> str:
    """A hash of a module's source and of the project modules it imports."""
    path = Path(__file__).parents[1].joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_bytes() if path.is_file() else b""
    imported = "".join(_digest(name.decode()) for name in _OWN_IMPORT.findall(source))
    return hashlib.sha256(source + imported.encode()).hexdigest()[:16]


def thread_count(threads: int | None) -> int:
    """`threads`, or every core this process may use."""
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not 1 <= threads <= 1024:
        raise ValueError(f"threads must be between 1 and 1024, not {threads}")
    return threads


def parallel(work: Callable[[Item], Result], items: Iterable[Item], threads: int | None) -> list[Result]:
    """Map in order on Python threads: unlike numba's own pools, that is both fork-safe and thread-safe."""
    items = list(items)
    workers = min(thread_count(threads), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, items))


def spans(total: int, size: int) -> list[slice]:
    return [slice(begin, min(begin + size, total)) for begin in range(0, total, size)]


def offsets(lengths: Any) -> Ints:
    """Where each item starts when items of these lengths lie end to end, then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


@intrinsic
def mix(typing: Any, state: Any, value: Any) -> Any:
    """63 well-mixed bits (the SplitMix64 finaliser): both the hash function and the counter-based generator."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        bits = builder.mul(arguments[0], word(0xD1342543DE82EF95))
        bits = builder.add(bits, builder.mul(builder.add(arguments[1], word(1)), word(0x9E3779B97F4A7C15)))
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, word(shift))), word(factor))
        return builder.lshr(builder.xor(bits, builder.lshr(bits, word(31))), word(1))

    return numba.int64(numba.int64, numba.int64), generate


def _prefetch(array: Any, writing: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(function, [address, number(int(writing)), number(3), number(1)])

    return numba.void(array, numba.int64), generate


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start loading an element of a contiguous array, counted as if flat. Any position is safe."""
    return _prefetch(array, False)


@intrinsic
def prefetch_to_write(typing: Any, array: Any, position: Any) -> Any:
    return _prefetch(array, True)


@intrinsic
def popcount(typing: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


def take_rows(values: Ints, starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Select from items that lie end to end; returns the new values and offsets."""
    lengths = starts[rows + 1] - starts[rows]
    taken = offsets(lengths)
    result = np.empty(taken[-1], values.dtype)
    for part in spans(len(rows), 1 << 14):  # in pieces, to keep the index arrays in cache
        positions = np.arange(taken[part.start], taken[part.stop])
        result[positions] = values[positions + np.repeat(starts[rows[part]] - taken[part], lengths[part])]
    return result, taken


@intrinsic
def bit_length(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return numba.int64(numba.int64), generate


@inline
def halve(values: Ints, low: int, size: int, target: int) -> tuple[int, int]:
    """One branch-free step of a binary search of `values[low : low + size]`, which ends at a size of 1."""
    half = size >> 1
    return low + (half & (values[np.uint64(low + half)] - target - 1) >> 63), size - half
