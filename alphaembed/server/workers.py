"""Shares the processor between requests, so that a small one never waits for a large one."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from graphs.kernels import spans

Result = TypeVar("Result")
MAX_LARGE_REQUESTS = 16
SLICE_ROWS = 256


class Workers:
    """One thread each for small batches, large batches and files. Nothing is begun for a client that has left."""

    def __init__(self) -> None:
        self._small, self._large, self._files = (ThreadPoolExecutor(1) for _ in range(3))
        self._admitted = 0

    async def on_file(self, request: Request, work: Callable[[], Result]) -> Result:
        with self._place():
            return await _run(self._files, request, work)

    async def on_rows(self, request: Request, count: int, work: Callable[[slice], Result]) -> AsyncIterator[Result]:
        """Work on a slice of the rows at a time. Large batches take turns, slice by slice."""
        if count <= SLICE_ROWS:
            yield await _run(self._small, request, partial(work, slice(0, count)))
            return
        with self._place():
            for rows in spans(count, SLICE_ROWS):
                yield await _run(self._large, request, partial(work, rows))

    @contextmanager
    def _place(self) -> Iterator[None]:
        if self._admitted >= MAX_LARGE_REQUESTS:
            detail = f"the server is busy with {MAX_LARGE_REQUESTS} large requests; try again shortly"
            raise HTTPException(503, detail, {"Retry-After": "5"})
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1


async def _run(thread: ThreadPoolExecutor, request: Request, work: Callable[[], Result]) -> Result:
    """Raises `ClientDisconnect` as soon as the client leaves, which also takes the work out of the queue."""
    done: asyncio.Future[Any] = asyncio.get_running_loop().run_in_executor(thread, work)
    left = asyncio.create_task(_leaving(request))
    try:
        await asyncio.wait((done, left), return_when=asyncio.FIRST_COMPLETED)
        if left.done():
            raise ClientDisconnect
        result: Result = done.result()
        return result
    finally:
        done.cancel()
        left.cancel()


async def _leaving(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
