"""Shares a batch of rows among threads."""

from collections.abc import Callable
from typing import TypeVar

from graphs.kernels import parallel, thread_count

Result = TypeVar("Result")
# Fewer rows than this spend too much of their time in Python, and more no longer fit the processor's cache.
_LEAST_ROWS, _MOST_ROWS = 96, 512
# A task takes this much of one thread's share of the rows that are left.
_SHARE_OF_REST = 0.75


def in_tasks(work: Callable[[slice], list[Result]], count: int, threads: int | None) -> list[Result]:
    """The results for all `count` rows, in order.

    Tasks shrink towards the end, so that threads finish together and seldom want the GIL at the same time.
    """
    workers, tasks, begin = thread_count(threads), [], 0
    while begin < count:
        size = min(max(int(_SHARE_OF_REST * (count - begin) / workers), _LEAST_ROWS), _MOST_ROWS)
        tasks.append(slice(begin, begin + size))
        begin += size
    return [result for part in parallel(work, tasks, threads) for result in part]
