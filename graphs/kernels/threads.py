"""Runs kernels on several cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """`threads`, or every core this process may use."""
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not 1 <= threads <= _MOST_THREADS:
        raise ValueError(f"threads must be between 1 and {_MOST_THREADS}, not {threads}")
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
    """Cut `range(total)` into slices of `size` items, of which the last may be shorter."""
    return [slice(begin, min(begin + size, total)) for begin in range(0, total, size)]
